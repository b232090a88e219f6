"""Score the scope of real commits: `python -m benchmarks.scopes CLONES [LABELS]`.

CLONES holds a clone of each labelled repository, named `owner+name`. A commit is `unrelated`, changes `one_tool` or the
`whole_agent`, or `must_run` some cases, with no telling how many.
"""

import json
import sys
from pathlib import Path

from scanner.config.schema import Config
from scanner.git import Commit
from scanner.scope import assess, scope_of

# Each column counts the commits of these scopes, among those with these labels.
COLUMNS = {
    "Wrongly skipped": ({"none"}, {"one_tool", "must_run", "whole_agent"}),
    "Needless `all`": ({"all"}, {"one_tool", "unrelated"}),
    "Whole agent, and `all`": ({"all"}, {"whole_agent"}),
    "Unrelated, and skipped": ({"none"}, {"unrelated"}),
}


def row(name, verdicts):
    among = {column: [scope for label, scope in verdicts if label in labels] for column, (_, labels) in COLUMNS.items()}
    cells = (
        f"{sum(scope in COLUMNS[column][0] for scope in found)} of {len(found)}" for column, found in among.items()
    )
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def scope(root, commit):
    return scope_of(assess(Commit(root, f"{commit}^"), Commit(root, commit), Config()))


if __name__ == "__main__":
    labels = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).with_suffix(".json")
    print(f"| Application | {' | '.join(COLUMNS)} |\n|---|---|---|---|---|")
    everything = []
    for repository, commits in json.loads(labels.read_text())["commits"].items():
        root = Path(sys.argv[1], repository.replace("/", "+"))
        verdicts = [(label, scope(root, commit)) for commit, label in commits.items()]
        row(repository, verdicts)
        everything += verdicts
    row("**Together**", everything)
