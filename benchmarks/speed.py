"""Whole-process time and memory against pydantic-evals, taken in turns: `python -m benchmarks.speed PEER_PYTHON`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

from benchmarks.large_repository import create

ROUNDS = int(os.environ.get("ROUNDS", 7))
HERE = Path(__file__).parent
COMMAND = Path(sys.executable).with_name("agent-evals")
TOOL = '''from agents import function_tool


@function_tool
def get_order(order_id: str) -> dict:
    """Look up an order."""
'''
CASE = """  - id: case-{0}
    turns: ["Where is order A-{0}?"]
    expect:
      calls: [{{tool: get_order}}]
      reply: {{contains: [shipped]}}
"""


class Timer:
    def __init__(self, scratch, address):
        self.scratch, self.address, self.contenders = scratch, address, {}

    def add(self, name, *command, cwd=HERE, cached=True, until_first_request=False, exits=(0,)):
        self.contenders[name] = list(map(str, command)), cwd, cached, until_first_request, exits

    def once(self, command, cwd, cached, until_first_request, exits):
        cache = self.scratch / "cache" if cached else tempfile.mkdtemp(dir=self.scratch)
        env = os.environ | {"XDG_CACHE_HOME": str(cache)}
        self.first_request()
        started = time.time()
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        ended = self.first_request() if until_first_request else time.time()
        assert os.waitstatus_to_exitcode(status) in exits, command
        return ended - started, usage.ru_maxrss / 1024

    def first_request(self):
        with urlopen(f"{self.address}/first") as response:
            return json.load(response)

    def report(self, edit):
        """Medians. The first round only warms the caches; `edit` makes each round's change a new one."""
        rounds = []
        for number in range(ROUNDS + 1):
            edit(number)
            rounds.append({name: self.once(*how) for name, how in self.contenders.items()})
        for name in self.contenders:
            seconds, megabytes = map(statistics.median, zip(*(each[name] for each in rounds[1:]), strict=True))
            print(f"| {name} | {seconds:.2f} s | {megabytes:.0f} MB |")


def suite(root, count):
    (root / ".agent-evals/cases").mkdir(parents=True)
    (root / "tools.py").write_text(TOOL)
    cases = "".join(map(CASE.format, range(count)))
    (root / ".agent-evals/cases/get_order.yaml").write_text(f"tool: get_order\ncases:\n{cases}")
    return root


def compare(scratch, address, peer_python):
    timer, url = Timer(scratch, address), f"{address}/chat"
    for label, count, query in [("1", 1, ""), ("1,000", 1000, ""), ("1,000, 200 ms agent", 1000, "?ms=200")]:
        timer.add(f"pydantic-evals, {label}", peer_python, "speed_peer.py", url + query, count)
        root = suite(scratch / label, count)
        timer.add(f"run, {label}", COMMAND, "run", "-c", 50, "--target-url", url + query, cwd=root)
    timer.add("run, 10,000", COMMAND, "run", "-c", 50, "--target-url", url, cwd=suite(scratch / "many", 10_000))

    repo = create(scratch / "large", 300)
    subprocess.run([COMMAND, "update"], cwd=repo.root, check=True, stdout=subprocess.DEVNULL)
    base = repo.commit()
    check = [COMMAND, "check", "--base", base, "--target-url", url, "--sandboxed", "--head"]
    unrelated = {"docs": {"README.md": "A typo less.\n"}, "source": {"scripts/tidy.py": "print('tidy')\n"}}
    for name, files in unrelated.items():
        repo.git("checkout", "-q", base)
        timer.add(f"check, unrelated {name}, no cache", *check, repo.commit(files), cwd=repo.root, cached=False)
    one_tool = {"cwd": repo.root, "until_first_request": True, "exits": (0, 1, 3)}
    timer.add("check, one tool, to the first request", *check, "HEAD", **one_tool)
    timer.add("check, one tool, to the first request, no cache", *check, "HEAD", cached=False, **one_tool)

    def edit(number):
        repo.git("checkout", "-q", base)
        file = "app/tools/retail_order.py"
        repo.commit({file: (repo.root / file).read_text().replace("Get a customer's", f"Fetch customer {number}'s")})

    timer.report(edit)


if __name__ == "__main__":
    agent = subprocess.Popen([sys.executable, HERE / "speed_agent.py"], stdout=subprocess.PIPE, text=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            compare(Path(folder), f"http://127.0.0.1:{int(agent.stdout.readline())}", Path(sys.argv[1]).absolute())
    finally:
        agent.terminate()
