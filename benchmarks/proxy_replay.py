"""The agent's model calls over a seeded series of pull requests: `python -m benchmarks.proxy_replay [SEED]`.

Each pull request is checked as in CI: with an empty cache, and the default branch's last report.
"""

import json
import os
import random
import shlex
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from aiohttp import web

from scanner import git, pipeline
from scanner.config.options import Options
from scanner.llm.messages import new_call_id
from scanner.model.transcript import Call
from scanner.proxy.apis.chat import ChatCompletions
from scanner.resources import TEMPLATES
from tests.support import Repo, Servers

NOUNS = """
    address balance basket bonus branch contract coupon courier deposit discount invoice licence limit loan meter
    mortgage parcel pension permit quota receipt reminder salary savings statement tariff ticket voucher wallet warranty
""".split()  # noqa: SIM905
REQUESTS = ("What is the {} of account A-1001?", "Tell me the {} for A-2002, please.", "I forgot my {}. I am A-3003.")
MISSES = 0.04  # How often the model answers without its call.
TOOL = '''import store
from agents import function_tool


@function_tool
def get_{0}(account_id: str) -> dict:
    """Show the {0} of an account."""
    return store.find("{0}", account_id)
'''
STORE = """def find(kind, account_id):
    return {"account": account_id, "kind": kind, "value": 7 * 6}
"""
AGENT = """from agents import Agent
{imports}

agent = Agent(name="Bank", instructions="You help a bank's customers.", model="gpt-5.4-mini", tools=[{tools}])
"""
# How many of each, whether the model can see it, and the edit: a file, a text, and what takes its place.
HARMLESS = {
    "docs and tests": (14, False, "README.md", "\n", "\nMore on {n}.\n"),
    "other source": (9, False, "server.py", "\nclass Chat", "\nLIMIT_{n} = {n}\nclass Chat"),
    "shared helper, refactored": (3, False, "store.py", "    return", "    kind = kind[:{n}00]\n    return"),
    "tool body, refactored": (
        8,
        False,
        "tools/{noun}.py",
        "    return",
        "    account_id = account_id[:{n}00]\n    return",
    ),
    "description": (7, True, "tools/{noun}.py", '."""', '. It is current to {n} days."""'),
    "prompt": (3, True, "agent.py", '", model', ' Use {n}0 words at most.", model'),
}
FAULTS = {
    "body raises": (1, True, "tools/{noun}.py", "store.find", "store.fnid"),
    "body gives an error": (1, True, "tools/{noun}.py", "return store", 'return {{"error": "denied"}} or store'),
    "body emptied": (1, True, "tools/{noun}.py", "return store", "return {{}} and store"),
    "helper gives a wrong value": (1, True, "store.py", "7 * 6", "7 + 6"),
    "description loses its requests": (1, True, "tools/{noun}.py", "Show the {noun}", "Show a detail"),
    "tool unbound": (1, True, "agent.py", " get_{noun},", ""),
}


class Model:
    def __init__(self, seed):
        self.calls, self._random = 0, random.Random(seed)

    async def complete(self, request):
        self.calls += 1
        body = await request.json()
        last, text, call = body["messages"][-1], "I cannot help with that.", None
        said = last["content"].replace("?", " ").replace(".", " ").replace(",", " ").split()
        tools = [tool["function"] for tool in body["tools"]]
        fitting = [tool["name"] for tool in tools if set(NOUNS) & set(said) & set(tool["description"].split())]
        account = next((word for word in said if word.startswith("A-")), None)
        if last["role"] == "tool":
            text = f"Here it is: {last['content']}"
        elif fitting and account and self._random.random() > MISSES:
            call = Call(name=fitting[0], arguments={"account_id": account}, id=new_call_id())
        return web.json_response(ChatCompletions().make(body["model"], text, call))


def create(root):
    root.mkdir()
    repo = Repo(root)
    repo.git("init", "-q", "-b", "main")
    shutil.copy(TEMPLATES / "demo/main/server.py", root)
    for noun in NOUNS:
        expect = {"calls": [{"tool": f"get_{noun}"}], "reply": {"contains": ["42"]}}
        cases = [{"id": f"n{n}", "turns": [words.format(noun)], "expect": expect} for n, words in enumerate(REQUESTS)]
        stored = json.dumps({"tool": f"get_{noun}", "cases": cases})
        repo.write({f"tools/{noun}.py": TOOL.format(noun), f".agent-evals/cases/get_{noun}.yaml": stored})
    imports = "\n".join(f"from tools.{noun} import get_{noun}" for noun in NOUNS)
    agent = AGENT.format(imports=imports, tools="".join(f" get_{noun}," for noun in NOUNS))
    repo.commit({"agent.py": agent, "store.py": STORE, "README.md": "Bank\n"})
    return repo


def series(seed):
    chosen = random.Random(seed)
    kinds = [kind for kind, (times, *_) in (HARMLESS | FAULTS).items() for _ in range(times)]
    chosen.shuffle(kinds)
    return [(kind, {"n": number, "noun": chosen.choice(NOUNS)}) for number, kind in enumerate(kinds, 1)]


def main(seed, scratch, address, model):
    repo, stored = create(scratch / "bank"), scratch / "main.json"
    env = {"PATH": os.defpath, "PYTHONPATH": str(TEMPLATES / "demo/site"), "OPENAI_BASE_URL": address}
    host, options = pipeline.Host(env=env), Options(start=f"{shlex.quote(sys.executable)} server.py", sandboxed=True)

    def counted(job, *revisions, **flags):
        env["XDG_CACHE_HOME"], before = tempfile.mkdtemp(dir=scratch), model.calls
        return job(*revisions, options.model_copy(update=flags), host), model.calls - before

    def run_default_branch():
        report, calls = counted(pipeline.run, git.Commit(repo.root, "main"))
        stored.write_text(report.model_dump_json())
        return calls

    suite = 2 * len(NOUNS) * len(REQUESTS)  # A call and a reply for each case.
    runs, rows = [run_default_branch()], defaultdict(list)
    for kind, slots in series(seed):
        _, is_visible, *edit = (HARMLESS | FAULTS)[kind]
        path, old, new = (text.format(**slots) for text in edit)
        before = (repo.root / path).read_text()
        assert old in before
        repo.write({path: before.replace(old, new, 1)})
        report, calls = counted(pipeline.check, git.Commit(repo.root, "main"), git.Folder(repo.root), baseline=stored)
        rows[kind].append((calls, report.gate.status in ("failed", "incomplete")))
        repo.commit({path: before} if kind in FAULTS else {})
        if is_visible and kind in HARMLESS:
            runs.append(run_default_branch())

    print("| Pull requests | Number | Model calls | Red |\n|---|---|---|---|")
    for kind in HARMLESS | FAULTS:
        print(f"| {kind} | {len(rows[kind])} | {sum(n for n, _ in rows[kind])} | {sum(red for _, red in rows[kind])} |")
    pulls = [row for found in rows.values() for row in found]
    spent, whole = sum(calls for calls, _ in pulls), suite * len(pulls)
    print(f"\n{spent:,} calls: {spent / whole:.1%} of the {whole:,} that the suite would cost once for each.")
    print(f"The {len(runs)} runs of the default branch that made the recordings took {sum(runs):,} more.")
    assert spent <= whole / 4
    assert all(red for kind in FAULTS for _, red in rows[kind])
    assert not any(calls for kind, (_, is_visible, *_) in HARMLESS.items() if not is_visible for calls, _ in rows[kind])


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 1
    model = Model(seed)
    with tempfile.TemporaryDirectory() as scratch, Servers() as servers:
        main(seed, Path(scratch), f"{servers.start(model.complete)}/v1", model)
