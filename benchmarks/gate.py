"""False alarms, detection and cost of the gate, on simulated pull requests.

The real evaluation, checks, trials and verdict run; only the wire is replaced, by an agent that passes each case
at a set rate. Usage: gate.py [PULL_REQUESTS] [BASE...]
"""

import random
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from scanner.config.options import Options
from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.model.case import Case
from scanner.model.contract import AgentChange, Contract, Diff, Tool
from scanner.model.transcript import Call, Turn
from scanner.pipeline import Host, evaluate
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source

TOOLS = [Tool(name=f"get_{name}", effect="read", partial=True) for name in ("order", "parcel", "invoice", "points")]
CONTRACT = Contract(tools=TOOLS)
DIFF = Diff(base=CONTRACT, head=CONTRACT, agent_changes=[AgentChange(kind="prompt", detail="the prompt changed")])
CASES = [
    Case(id=str(n), group=tool.name, tool=tool.name, turns=[str(5 * at + n)], expect={"calls": [{"tool": tool.name}]})
    for at, tool in enumerate(TOOLS)
    for n in range(5)
]
REVISION = SimpleNamespace(root=Path(), commit=None, paths=())


def simulate(rng, base_rates, head_rates, base):
    rates = {"http://base": base_rates, "http://head": head_rates}

    @asynccontextmanager
    async def open_target(config, *_):
        async def reply(session):
            text = session.turns[0].text
            number = int(text) if text.isdigit() else 0
            passed = rng.random() < rates[config.url][number]
            return Turn(role="assistant", text="Done.", calls=[Call(name=TOOLS[(number // 5 + (not passed)) % 4].name)])

        yield SimpleNamespace(reply=reply)

    def run(url, baseline=None, stored=None):
        config = Config(target=TargetConfig(url=url, sandboxed=True), baseline=baseline)
        policy = Policy("check", config, Options(), Host(env={}), baseline=stored)
        return evaluate(policy, Source(REVISION, DIFF, CASES))

    with mock.patch("scanner.pipeline.agents.open_target", open_target):
        if base == "live":
            return run("http://head", baseline=TargetConfig(url="http://base", sandboxed=True))
        return run("http://head", stored=run("http://base") if base == "stored" else None)


def tau_bench(rng):
    return [rng.betavariate(0.64, 0.86) for _ in CASES]


def falling(count, to):
    def rates(rng):
        others = tau_bench(rng)[count:]
        return [0.95] * count + others, [to] * count + others

    return rates


# The rates on base and head, and how many of the first cases carry the fault.
SCENARIOS = {
    "unchanged, tau-bench rates: blocked": (lambda rng: [tau_bench(rng)] * 2, 0),
    "unchanged, steady 90%: blocked": (lambda rng: [[0.9] * 20] * 2, 0),
    "one case 95% to 0%: caught": (falling(1, 0), 1),
    "five-case tool 95% to 50%: caught": (falling(5, 0.5), 5),
}


def measure(scenario, base, pull_requests):
    """The share blocked (for a fault, by the faulty cases themselves), and conversations per case."""
    rates, faulty = SCENARIOS[scenario]
    rng, hits, conversations = random.Random(f"{scenario} {base}"), 0, 0
    for _ in range(pull_requests):
        report = simulate(rng, *rates(rng), base)
        hits += any(result.blocking for result in report.results[:faulty]) if faulty else report.gate.exit_code != 0
        conversations += report.usage.conversations
    return hits / pull_requests, conversations / pull_requests / len(CASES)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 5000
    for base in sys.argv[2:] or ("live", "stored", "none"):
        for scenario in SCENARIOS:
            share, cost = measure(scenario, base, count)
            print(f"{base:7}{scenario:38}{share:8.2%}  {cost:.2f} conversations a case", flush=True)
