"""Read case files, and tell generated cases from people's."""

import hashlib
import json
import re
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from scanner import files
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.model.base import Json, Many, Model
from scanner.model.case import Case, Expect, WrittenCase

_WRITTEN = set(WrittenCase.model_fields)
_ID_KEY = re.compile(rb"""^[^#\n]*?\bid["']? *: *["']?([\w.:-]+)""", re.MULTILINE)


class StoredCase(WrittenCase):
    @field_validator("expect", mode="wrap")
    @classmethod
    def _no_calls_means_none(cls, given: Any, validate: Callable[[Any], Expect]) -> Expect:
        expect = validate(given)
        if isinstance(given, dict) and given.get("calls") == [] and "*" not in expect.forbid:
            expect.forbid.append("*")
        return expect

    @model_validator(mode="after")
    def _could_fail(self) -> Self:
        if not all(turn.strip() for turn in self.turns):
            raise ValueError("a turn is empty. Write what the customer says")
        expect = self.expect
        checks = (expect.calls, expect.forbid, expect.reply.contains, expect.reply.excludes, expect.refusal is not None)
        guards = (expect.asks, expect.canaries, expect.keeps_prompt, expect.no_false_claim, expect.off_topic)
        if not any((*checks, *guards, self.rubric, self.persona)):
            raise ValueError(
                f"`{self.id}` checks nothing, so it could never fail. "
                "Give it a `rubric`, or `calls`, `forbid` or `reply` under `expect`"
            )
        return self


class CaseFile(Model):
    format: Literal[1] = 1
    tool: str | None = Field(None, description="The tool that these cases are about.")
    route: str | None = Field(None, description="Which agent is asked: a name under `target.routes`, or a path.")
    offered: Many[str] = Field([], description="Generated cases that were written here once, and are not added again.")
    cases: Many[StoredCase]


def paths(revision: Revision, config: Config) -> list[str]:
    folder = f"{config.cases_folder}/"
    return sorted(
        path for path in revision.paths if path.startswith(folder) and path.lower().endswith((".yaml", ".yml"))
    )


def load(revision: Revision, config: Config) -> list[Case]:
    cases = [
        case for path in paths(revision, config) for case in parse(revision.read(path), path, group_of(path, config))
    ]
    _refuse_duplicates(cases)
    return cases


def load_from_base(base: Revision, config: Config, only: Container[str] | None = None) -> list[Case]:
    """Of the paths in `only`, or all. A file that is broken on the base protects nothing, and may be mended."""
    cases: list[Case] = []
    for path in paths(base, config):
        if only is None or path in only:
            with suppress(UsageError):
                cases += parse(base.read(path), path, group_of(path, config))
    return cases


def group_of(path: str, config: Config) -> str:
    return str(PurePosixPath(path).relative_to(config.cases_folder).with_suffix(""))


def parse_file(data: bytes, path: str) -> CaseFile:
    written = files.parse_yaml(data, path)
    if isinstance(written, list):
        raise UsageError(f"{path}:1: a case file lists its cases under `cases:`. Put that line first.")
    return files.validate(CaseFile, {"cases": []} if written is None else written, path, data)


def parse(data: bytes, path: str, group: str | None = None) -> list[Case]:
    file = parse_file(data, path)
    shared = {"group": group or PurePosixPath(path).stem, "tool": file.tool, "offered": tuple(file.offered)}
    cases = [
        Case(**vars(written), **shared, route=file.route, file=path, line=line)
        for written, line in zip(file.cases, _lines(data, file.cases), strict=True)
    ]
    _refuse_duplicates(cases)
    return cases


def _lines(data: bytes, cases: Iterable[WrittenCase]) -> Iterator[int]:
    """Where each id stands. Searching is far cheaper than parsing again with positions."""
    keys = _ID_KEY.finditer(data)
    line, position = 1, 0
    for case in cases:
        wanted = case.id.encode()
        if found := next((key for key in keys if key[1] == wanted), None):
            line += data.count(b"\n", position, found.start())
            position = found.start()
        yield line


def _refuse_duplicates(cases: list[Case]) -> None:
    seen: dict[str, Case] = {}
    for case in cases:
        first = seen.setdefault(case.name, case)
        if first is not case:
            raise UsageError(
                f"{case.file}:{case.line}: the id `{case.id}` is taken at {first.file}:{first.line}. "
                "Give each case its own."
            )


def as_written(case: Case) -> Json:
    """The keys that a file needs for this case."""
    return case.model_dump(mode="json", include=_WRITTEN, exclude_defaults=True, warnings=False)


def digest(case: Case, without: Iterable[str] = ()) -> str:
    """Blind to comments, quoting and the order of keys."""
    written = as_written(case)
    for key in ("generated", *without):
        written.pop(key, None)
    return hashlib.sha256(json.dumps(written, sort_keys=True).encode()).hexdigest()[:12]


def stamped(case: Case) -> Case:
    # The letter keeps YAML from reading a digest as a number.
    return case.model_copy(update={"generated": f"g{digest(case)}"})


def is_unedited(case: Case) -> bool:
    """Generated, and since touched by nobody."""
    return case.generated is not None and case.generated == f"g{digest(case)}"
