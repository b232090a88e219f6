"""The file in which `update` keeps how each case did."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Literal

import yaml
from pydantic import Field

from scanner import files
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.model.base import Model
from scanner.model.report import Baseline
from scanner.model.tally import Tally
from scanner.run.stored import Key, Stored

_HEADER = "# How each case did. `agent-evals update` writes this, and pull requests are compared with it.\n"
_ONE_LINE = 2**30


class KeptTally(Tally):
    words: str = Field(description="A digest of the case's id and turns. Other words need another tally.")


class TalliesFile(Model):
    format: Literal[1] = 1
    cases: dict[str, KeptTally] = {}


def path(config: Config) -> str:
    return str(PurePosixPath(config.cases_folder).with_name("tallies.yaml"))


def load(revision: Revision, config: Config) -> dict[Key, Tally]:
    name = path(config)
    if name not in revision.paths:
        return {}
    data = revision.read(name)
    file = files.validate(TalliesFile, files.parse_yaml(data, name) or {}, name, data)
    return {(case, kept.words): kept for case, kept in file.cases.items()}


def load_from_base(base: Revision, config: Config) -> Stored | None:
    """A file that is broken on the base excuses nothing, and must not stop the pull request that mends it."""
    with suppress(UsageError):
        if tallies := load(base, config):
            return Stored(Baseline(kind="tallies"), tallies)
    return None


def dump(tallies: Mapping[Key, Tally]) -> str:
    """A case to a line, so that branches merge."""
    lines = []
    for (case, words), tally in sorted(tallies.items()):
        counts = {"words": words, "passes": tally.passes, "trials": tally.trials}
        entry = {case: counts | tally.model_dump(include={"endings", "shapes"}, exclude_defaults=True)}
        flow = yaml.dump(
            entry,
            Dumper=yaml.CSafeDumper,
            default_flow_style=True,
            width=_ONE_LINE,
            sort_keys=False,
            allow_unicode=True,
        )
        lines.append(f"  {flow.strip()[1:-1]}\n")
    return f"{_HEADER}format: 1\ncases:{'' if lines else ' {}'}\n{''.join(lines)}"
