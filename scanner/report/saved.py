"""The JSON report, written and read."""

import json
from collections.abc import Container
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from scanner import files
from scanner.errors import UsageError
from scanner.model.base import Json
from scanner.model.report import Report, Result

M = TypeVar("M", Report, Result)

FORMAT = 1
MAX_BYTES = 512 * 2**20
# A result leaves out what has its default value, except these, which scripts rely on.
ALWAYS_WRITTEN = ("case", "tool", "selected_because", "status", "trials", "passes", "blocking", "severity")
_HOW = "Give a file that `agent-evals run` or `check` wrote with `-o`."


def dump(report: Report) -> str:
    """One result to a line, so that a large report stays small, and grep and diff work on it."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    whole = report.model_dump(mode="json", exclude={"results"})
    results = (encode(_sparse(result)) for result in report.results)
    sections = [f'"{key}":{encode(value)}' for key, value in whole.items()]
    return "{" + ",\n".join([*sections, '"results":[\n' + ",\n".join(results)]) + "\n]}\n"


def _sparse(result: Result) -> Json:
    return {key: getattr(result, key) for key in ALWAYS_WRITTEN} | result.model_dump(mode="json", exclude_defaults=True)


def load(path: Path, transcripts_of: Container[str] | None = None) -> Report:
    """With `transcripts_of`, the other passing cases come without theirs, which is most of a large report."""
    return parse(files.read(path, MAX_BYTES), str(path), transcripts_of)


def parse(data: bytes, name: str, transcripts_of: Container[str] | None = None) -> Report:
    try:
        return _report(json.loads(data), name, transcripts_of)
    except json.JSONDecodeError as error:
        raise UsageError(f"{name}:{error.lineno}:{error.colno}: not valid JSON ({error.msg}). {_HOW}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{name}: not JSON text, or nested too deeply to be a report. {_HOW}") from None


def _report(value: Any, name: str, transcripts_of: Container[str] | None) -> Report:
    version = value.get("format") if isinstance(value, dict) else None
    if not isinstance(version, int):
        raise UsageError(f"{name}: not an agent-evals report, for it has no `format` number. {_HOW}")
    if version > FORMAT:
        raise UsageError(f"{name}: a report of format {version}, and this release reads {FORMAT}. Upgrade agent-evals.")
    results = value.get("results")
    to_jsonable_python(value | {"results": None})  # Refuses what is too deep to be written out again.
    for at, result in enumerate(results if isinstance(results, list) else ()):  # In place, so that each is held once.
        is_passed = transcripts_of is not None and isinstance(result, dict) and result.get("status") == "passed"
        if is_passed and str(result.get("case")) not in (transcripts_of or ()):
            result.pop("transcript", None)
        results[at] = _validated(Result, to_jsonable_python(result), name, f"results.{at}.")
    return _validated(Report, value, name)


def _validated(model: type[M], value: Json, name: str, within: str = "") -> M:
    try:
        # A later release may add keys without raising the format.
        return model.model_validate(value, extra="ignore")
    except ValidationError as error:
        fault = error.errors()[0]
        place = within + ".".join(map(str, fault["loc"]))
        raise UsageError(f"{name}: a damaged report (`{place}`: {fault['msg']}). {_HOW}") from None
