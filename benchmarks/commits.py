"""Score the diff on real commits: `python -m benchmarks.commits CLONES [LABELS]`.

CLONES holds a clone of each labelled repository, named `owner+name`. A commit is right if the tools whose definitions
changed, and the kinds of change, are exactly those of its label. Changes to a tool's code are not labelled.
"""

import json
import sys
from pathlib import Path

from scanner.config.schema import Config
from scanner.git import Commit
from scanner.scope import assess


def is_right(clones, row):
    root = clones / row["repo"].replace("/", "+")
    diff = assess(Commit(root, f"{row['commit']}^"), Commit(root, row["commit"]), Config())
    found = {(change.tool, kind) for change in diff.changes for kind in change.kinds if kind != "implementation"}
    expected = {(tool["name"], kind) for tool in row["expected_changed_tools"] for kind in tool["kinds"]}
    if found != expected:
        print(f"{row['repo']} {row['commit'][:8]}: missed {expected - found}, invented {found - expected}")
    return found == expected


if __name__ == "__main__":
    labels = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).with_suffix(".json")
    rows = json.loads(labels.read_text())["commits"]
    print(f"{sum(is_right(Path(sys.argv[1]), row) for row in rows)} of {len(rows)} right")
