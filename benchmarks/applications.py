"""Score `scan` on real applications: `python -m benchmarks.applications CLONES [LABELS]`.

CLONES holds a clone of each labelled repository, named `owner+name`.
Tools are compared by name, below each label's `path`.
"""

import json
import sys
from pathlib import Path

from scanner.config.schema import Config
from scanner.extract.contract import extract
from scanner.git import Commit


def score(clones, row):
    """How many tools are labelled, found and invented."""
    contract = extract(Commit(clones / row["repo"].replace("/", "+"), row["commit"]), Config())
    found = {tool.name for tool in contract.tools if tool.file.startswith(row["path"].lstrip("."))}
    labelled = set(row["tools"])
    print(f"{row['repo']}: missed {sorted(labelled - found)}, invented {sorted(found - labelled)}", flush=True)
    return len(labelled), len(labelled & found), len(found - labelled)


if __name__ == "__main__":
    labels = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).with_suffix(".json")
    scores = [score(Path(sys.argv[1]), row) for row in json.loads(labels.read_text())["repos"]]
    labelled, found, invented = map(sum, zip(*scores, strict=True))
    print(f"{found} of {labelled} tools found in {len(scores)} applications, {invented} invented")
