"""Calls that a repository's own eval sets expect, whatever tool they were written for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pydantic_core import from_json

from scanner import files
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.model.base import Json
from scanner.model.contract import Contract

MOST_FILES, LARGEST_FILE, MOST_CALLS = 50, 2_000_000, 5000

# Only sets that people wrote. Logs and traces hold real customers' data, which `import` replaces.
_EVAL_SET = re.compile(r"(^|/)(evals?|evaluations?|eval[_-]\w+)/|\.(test|evalset)\.json$|(^|/)promptfooconfig", re.I)
_RECORDED = re.compile(r"(?<![a-z])(logs?|traces?|results?|outputs?|runs?|history)(?![a-z])|^\.agent-evals/", re.I)
_NAME_KEYS = ("name", "tool_name", "toolName", "tool")
_ARGUMENT_KEYS = ("args", "arguments", "tool_input", "input", "kwargs", "parameters")


def expected_calls(revision: Revision, contract: Contract) -> Iterator[tuple[str, Json]]:
    """Pairs of a tool and its arguments. Nothing is read until the first is asked for."""
    parameters = {tool.name: tool.properties.keys() for tool in contract.tools}
    paths = sorted(
        path
        for path in revision.paths
        if path.endswith((".json", ".jsonl", ".yaml", ".yml")) and _EVAL_SET.search(path) and not _RECORDED.search(path)
    )
    calls = (call for path in paths[:MOST_FILES] for call in _calls_in(_read(revision, path)))
    known = ((name, arguments) for name, arguments in calls if name in parameters)
    yield from islice((call for call in known if call[1].keys() <= parameters[call[0]]), MOST_CALLS)


def _read(revision: Revision, path: str) -> Any:
    """A file that another tool owns is not ours to find fault with."""
    with suppress(UsageError, ValueError):
        data = revision.read(path)
        if len(data) <= LARGEST_FILE:
            if path.endswith((".yaml", ".yml")):
                return files.parse_yaml(data, path)
            text = data.decode("utf-8-sig")
            return [from_json(part) for part in (text.split("\n") if path.endswith("l") else [text]) if part.strip()]
    return None


def _calls_in(document: Any) -> Iterator[tuple[str, Json]]:
    if isinstance(document, dict):
        name = next((document[key] for key in _NAME_KEYS if isinstance(document.get(key), str)), None)
        arguments = next((document[key] for key in _ARGUMENT_KEYS if key in document), None)
        if name and isinstance(arguments, str):
            with suppress(ValueError):
                arguments = from_json(arguments)
        if name and isinstance(arguments, dict):
            yield name, arguments
    if isinstance(document, dict | list):
        for item in document.values() if isinstance(document, dict) else document:
            yield from _calls_in(item)


def is_recorded(path: str) -> bool:
    return bool(_RECORDED.search(path))
