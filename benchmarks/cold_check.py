"""CPU seconds of a cold `check`, against another release: `python -m benchmarks.cold_check CLONES OTHER [NAME…]`.

CLONES holds a clone of each repository, named `owner+name`, and OTHER is the other release's `agent-evals`.
Each repository gives the last commits that change its Python or TypeScript, up to the one named here.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import COMMAND
from scanner.git import git

COMMITS = 4
UP_TO = {
    "TauricResearch/TradingAgents": "85946c2f60768ab2dae23a5a36cd927662feef94",
    "virattt/dexter": "823052ed687a6f3ef0e48b5e7025c73e86d95775",
    "midday-ai/midday": "47d252aab7e3ab28a0027376cfdd6ee83d2e5ccf",
    "HKUDS/nanobot": "3852956a71a907e0db546e5cde05ffd5b8097671",
    "elie222/inbox-zero": "4f70dcefc55c65f2664ec27a19e118003138fb5f",
    "google-gemini/gemini-cli": "5411f113cafae26161b4969b0237b8e1e024e2c2",
    "MODSetter/SurfSense": "b4d57e9b471891962a24bbd5c77620983509abfa",
    "Mail-0/Zero": "0f0b8e1fce8337eac4eaf8dd2cd556678bfce939",
}


def seconds(command, root, commit):
    with tempfile.TemporaryDirectory() as cache:
        before, arguments = os.times(), ["check", "--base", f"{commit}^", "--head", commit]
        variables = os.environ | {"XDG_CACHE_HOME": cache}
        done = subprocess.run([command, *arguments], cwd=root, env=variables, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return sum(os.times()[2:4]) - sum(before[2:4])


def row(clones, other, repository):
    with tempfile.TemporaryDirectory() as root:
        git(clones, "clone", "--shared", "--no-checkout", repository.replace("/", "+"), root)
        commits = git(root, "rev-list", "--no-merges", f"-{COMMITS}", UP_TO[repository], "--", "*.py", "*.ts").split()
        times = [(seconds(other, root, commit), seconds(COMMAND, root, commit)) for commit in commits]
    theirs, ours = (sum(each) / len(each) for each in zip(*times, strict=True))
    print(f"| {repository} | {theirs:.1f} s | {ours:.1f} s | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    print("| Application | Other release | This one | Ratio |\n|---|---|---|---|")
    for repository in sys.argv[3:] or UP_TO:
        row(Path(sys.argv[1]), Path(sys.argv[2]).absolute(), repository)
