"""How the CPU time of `scan` and `diff` grows with the number of tools: `python -m benchmarks.extraction`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.large_repository import create

SIZES = (300, 750, 1500, 3000)
COMMAND = Path(sys.executable).with_name("agent-evals")


def measure(root, cache, *args):
    """The command's JSON and its CPU seconds, Semgrep's and git's included."""
    before = os.times()
    env = os.environ | {"XDG_CACHE_HOME": str(cache)}
    done = subprocess.run([COMMAND, *args, "--json"], cwd=root, env=env, capture_output=True, check=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return json.loads(done.stdout), seconds


def row(tools, scratch):
    repo, cache = create(scratch / "repo", tools), scratch / "cache"
    found, cold = measure(repo.root, cache, "scan")
    assert len(found["tools"]) == tools
    _, warm = measure(repo.root, cache, "scan")

    edited = repo.root / "app/tools/retail_order.py"
    edited.write_text(edited.read_text().replace("Get a customer's", "Fetch a customer's"))
    diff, one = measure(repo.root, scratch / "empty", "diff", "--base", "main")
    assert [change["tool"] for change in diff["changes"]] == ["get_retail_order"]

    # The worst case for pairing: no name and no description is left as it was.
    for file in (repo.root / "app/tools").glob("*.py"):
        text = file.read_text().replace("a customer's", "the customer's")
        for line in text.splitlines():
            if line.startswith("def "):
                name = line[4 : line.index("(")]
                text = text.replace(f"\n{line}", f'(name_override="{name}_v2")\n{line}')
        file.write_text(text)
    diff, every = measure(repo.root, cache, "diff", "--base", "main")
    assert sum(change["tool"] == f"{change['previous_name']}_v2" for change in diff["changes"]) == tools
    return cold, warm, one, every


if __name__ == "__main__":
    print("| Tools | scan | scan, cached | diff, one edited | diff, all renamed |\n|---|---|---|---|---|")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {size} |", *(f"{seconds:.1f} s |" for seconds in row(size, Path(folder))), flush=True)
