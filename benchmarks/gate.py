"""False alarms, detection and cost of the gate, on simulated pull requests.

The real pass, checks, trials, tallies and verdict run. Only the wire is replaced, by an agent that passes each case at
a set rate, and otherwise calls a sibling write that the case forbids.
Usage: gate.py [PULL_REQUESTS] [BASELINE:RATES...]
"""

import asyncio
import random
import sys
from contextlib import asynccontextmanager
from dataclasses import replace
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
from scanner.pipeline.counting import count, open_head
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source
from scanner.run import kept_tallies
from scanner.run.stored import key_of

STORED_RUNS = 8
PULL_REQUESTS_A_BASE = 5  # Its stored runs take longer to simulate than a pull request does.
ROWS = ("live:tau-bench", "stored:tau-bench", "tallies:60-95%")


class Suite:
    def __init__(self, tools, cases_a_tool):
        self.names = [f"update_{number}" for number in range(tools)]
        contract = Contract(tools=[Tool(name=name, effect="write", partial=True) for name in self.names])
        self.diff = Diff(base=contract, head=contract)
        self.cases = [self._case(number, number // cases_a_tool) for number in range(tools * cases_a_tool)]

    def _case(self, number, tool):
        name = self.names[tool]
        expect = {"calls": [{"tool": name}], "forbid": [self.names[tool - 1]]}
        return Case(id=str(number), group=name, tool=name, turns=[str(number)], expect=expect)


def revision(files):
    return SimpleNamespace(root=Path(), commit=None, paths=files, read=files.get)


async def counted(policy, source):
    async with open_head(policy, source) as agents:
        return (await count(policy, agents, source.cases, {})).results


def simulate(rng, suite, base_rates, head_rates, baseline, pull_requests):
    rates = {"http://base": base_rates, "http://head": head_rates}

    @asynccontextmanager
    async def open_target(config, *_):
        async def reply(session):
            number = int(text) if (text := session.turns[0].text).isdigit() else 0
            expect = suite.cases[number].expect
            name = expect.calls[0].tool if rng.random() < rates[config.url][number] else expect.forbid[0]
            return Turn(role="assistant", calls=[Call(name=name)])

        yield SimpleNamespace(reply=reply)

    def policy(command, url, stored=None, live=None):
        config = Config(target=TargetConfig(url=url, sandboxed=True), baseline=live)
        return Policy(command, config, Options(), Host(env={}, in_ci=True, find_baseline=lambda *_: stored))

    source, stored, files = Source(revision({}), suite.diff, suite.cases), None, {}
    with mock.patch("scanner.pipeline.agents.open_target", open_target):
        for _ in range(STORED_RUNS if baseline == "stored" else 0):
            stored = evaluate(policy("run", "http://base", stored), source)
        if baseline == "tallies":
            updating = policy("run", "http://base")
            results = asyncio.run(counted(updating, source))
            text = kept_tallies.dump({key_of(result.definition): result.tally for result in results})
            files[kept_tallies.path(updating.config)] = text.encode()
        live = TargetConfig(url="http://base", sandboxed=True) if baseline == "live" else None
        edit = AgentChange(kind="prompt", detail="the prompt changed")
        source = replace(source, base=revision(files), diff=suite.diff.model_copy(update={"agent_changes": [edit]}))
        return [evaluate(policy("check", "http://head", stored, live), source) for _ in range(pull_requests)]


def tau_bench(rng):
    """Fits GPT-4o on Sierra's tau-bench."""
    return rng.betavariate(0.64, 0.86)


def shaky(rng):
    return rng.uniform(0.6, 0.95)


# The suite, the rate of an ordinary case, how many cases fall, from what rate (or their ordinary one), and to what.
SCENARIOS = {
    "tau-bench, unchanged: blocked": (Suite(4, 5), tau_bench, 0, None, None),
    "tau-bench, one case 95% to 0%: caught": (Suite(4, 5), tau_bench, 1, 0.95, 0),
    "tau-bench, five-case tool 95% to 50%: caught": (Suite(4, 5), tau_bench, 5, 0.95, 0.5),
    "60-95%, unchanged: blocked": (Suite(8, 3), shaky, 0, None, None),
    "60-95%, one case 95% to 0%: caught": (Suite(8, 3), shaky, 1, 0.95, 0),
    "60-95%, all 24 cases to 40%: caught": (Suite(8, 3), shaky, 24, None, 0.4),
}


def measure(scenario, baseline, pull_requests):
    """The share blocked (for a fault, by the faulty cases themselves), and the pull request's conversations a case."""
    suite, usual, faulty, before, after = SCENARIOS[scenario]
    rng, hits, conversations = random.Random(f"{scenario} {baseline}"), 0, 0
    batch = PULL_REQUESTS_A_BASE if baseline in ("stored", "tallies") else 1
    for _ in range(pull_requests // batch):
        base = [before if before and number < faulty else usual(rng) for number in range(len(suite.cases))]
        for report in simulate(rng, suite, base, [after] * faulty + base[faulty:], baseline, batch):
            hits += any(one.blocking for one in report.results[:faulty]) if faulty else report.gate.exit_code != 0
            conversations += report.usage.conversations
    return hits / pull_requests, conversations / pull_requests / len(suite.cases)


if __name__ == "__main__":
    for baseline, rates in [row.split(":") for row in sys.argv[2:] or ROWS]:
        for scenario in (scenario for scenario in SCENARIOS if scenario.startswith(rates)):
            share, cost = measure(scenario, baseline, int(sys.argv[1]) if sys.argv[1:] else 5000)
            print(f"{baseline:9}{scenario:46}{share:8.2%}  {cost:.2f} conversations a case", flush=True)
