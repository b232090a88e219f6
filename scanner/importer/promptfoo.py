"""promptfoo's tests: those of a config, with the files that it names, or a file of tests alone."""

import csv
import glob
import io
import re
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

from scanner import files
from scanner.config.placeholders import as_text
from scanner.errors import UsageError
from scanner.importer import assertions
from scanner.importer.conversation import MALFORMED, Conversation, Exchange, Skips
from scanner.importer.messages import add_messages, is_message
from scanner.importer.records import opened, records
from scanner.model.base import Json
from scanner.model.case import Expect

MOST_COMBINATIONS = 100  # Of the values that one test lists for its variables.

_FILE = "file://"
_VARIABLE = re.compile(r"{{-?\s*([\w.-]+?)\s*(?:\|\s*(?:dump|trim|safe)\s*)*-?}}")
_WORDS = ("query", "question", "message", "input", "prompt", "user_input", "user_message", "user_query", "text")


def is_config(record: Json) -> bool:
    return ("tests" in record or "scenarios" in record) and any(
        key in record for key in ("prompts", "providers", "targets", "defaultTest")
    )


def is_test(record: Json) -> bool:
    return "vars" in record or isinstance(record.get("assert"), list)


def read(config: Json, path: Path, place: str, skips: Skips) -> Iterator[Conversation]:
    prompt = _prompt(config.get("prompts"), path.parent)
    default = _loaded(config.get("defaultTest"), path.parent) or {}
    tests: list[tuple[Json, Json]] = [({}, test) for test in _tests(config.get("tests"), path.parent, place, skips)]
    for scenario in _listed(_loaded(config.get("scenarios"), path.parent)):
        scenario = _loaded(scenario, path.parent)
        listed = list(_tests(scenario.get("tests"), path.parent, place, skips))
        tests += product(_listed(scenario.get("config")) or [{}], listed)
    for number, (shared, test) in enumerate(tests, 1):
        where = f"{place} (test {number})" if len(tests) > 1 else place
        try:
            layers = [default, shared, test]
            if (test.get("options") or {}).get("disableDefaultAsserts"):
                layers[0] = default | {"assert": []}
            yield from _read_test(layers, prompt, config, path.parent, where, skips)
        except MALFORMED:
            skips.add("broken", where)


def rows(path: Path) -> Iterator[Json]:
    """The tests of a CSV file: a column for each variable, and `__expected` ones."""
    with opened(path) as file:
        text = file.read(files.MAX_BYTES + 1)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    try:
        lines = [
            row for row in csv.reader(io.StringIO(text), delimiter=delimiter, strict=True) if any(map(str.strip, row))
        ]
    except csv.Error as error:
        raise UsageError(f"{path}: not valid CSV ({error}). Close each quote.") from None
    names = [name.lower() if name.startswith("__") else name for name in map(str.strip, lines[0])] if lines else []
    if len(text) > files.MAX_BYTES or not any(re.fullmatch(r"__expected\d*", name) for name in names):
        raise UsageError(
            f"{path}:1: promptfoo's tests need a first row that names the columns, `__expected` among them, "
            f"and at most {files.MAX_BYTES // 2**20} MiB."
        )
    for number, row in enumerate(lines[1:], 1):
        if any(map(str.strip, row[len(names) :])):
            raise UsageError(f"{path}: test {number} has more cells than there are columns. Quote text with commas.")
        cells = dict(zip(names, map(str.strip, row), strict=False))
        checks = [cell for name, cell in cells.items() if name.startswith("__expected") and cell]
        yield {
            "description": cells.get("__description"),
            "vars": {name: cell for name, cell in cells.items() if name and not name.startswith("__")},
            "assert": list(map(assertions.from_cell, checks)),
        }


def _read_test(
    layers: list[Json], prompt: Any, config: Json, folder: Path, place: str, skips: Skips
) -> Iterator[Conversation]:
    given = {name: value for layer in layers for name, value in (_loaded(layer.get("vars"), folder) or {}).items()}
    options = {name: value for layer in layers for name, value in (layer.get("options") or {}).items()}
    checks = [_referred(check, config) for layer in layers for check in _listed(layer.get("assert"))]
    expands = not options.get("disableVarExpansion")
    choices = [
        value if expands and isinstance(value, list) and value and isinstance(value[0], str) else [value]
        for value in given.values()
    ]
    for values in islice(product(*choices), MOST_COMBINATIONS):
        variables = {name: _loaded(value, folder) for name, value in zip(given, values, strict=True)}
        variables = _rendered(variables, variables)
        title = str(layers[-1].get("description") or "")
        conversation = Conversation(place, background=[variables], title=title, expect=Expect())
        add_messages(conversation, _messages(prompt, variables))
        conversation.exchanges = conversation.exchanges or [Exchange("")]
        for exchange in conversation.exchanges:
            exchange.calls.clear()  # Those in a prompt's history are not expected again.
        for check in checks:
            assertions.add(conversation, _rendered(check, variables), skips, is_reply="transform" not in options)
        yield conversation


def _messages(prompt: Any, variables: Json) -> list[Json]:
    """The prompt as the provider would get it. Without a usable one, the variable that holds the customer's words."""
    if isinstance(prompt, str) and not re.search(r"{{|{%", _VARIABLE.sub("", prompt)):
        prompt = [{"role": "user", "content": prompt}]
    if isinstance(prompt, list) and all(map(is_message, prompt)):
        messages: list[Json] = _rendered(prompt, variables)
        if not re.search(r"{{|{%", as_text([one.get("content") for one in messages if one.get("role") == "user"])):
            return messages
    for value in variables.values():
        if isinstance(value, list) and value and all(map(is_message, value)) and len(variables) == 1:
            return value
    names = list(variables) if len(variables) == 1 else [name for name in variables if name.lower() in _WORDS]
    return [{"role": "user", "content": as_text(variables[names[0]])}] if len(names) == 1 else []


def _rendered(template: Any, variables: Json) -> Any:
    """Only variables are filled in. A template is never run."""

    def value_of(found: re.Match[str]) -> str:
        value: Any = variables
        for step in found[1].split("."):
            if not isinstance(value, dict) or step not in value:
                return found[0]
            value = value[step]
        return as_text(value)

    if isinstance(template, dict):
        return {key: _rendered(value, variables) for key, value in template.items()}
    if isinstance(template, list):
        return [_rendered(value, variables) for value in template]
    return _VARIABLE.sub(value_of, template) if isinstance(template, str) else template


def _prompt(prompts: Any, folder: Path) -> Any:
    """The first. None if code makes it."""
    first = next(iter(prompts if isinstance(prompts, list | dict) else [prompts]), None)
    first = first.get("raw") or first.get("id") if isinstance(first, dict) else first
    if isinstance(first, str) and re.fullmatch(r"(file://.*|[\w./*-]+\.\w{2,5}(:\w+)?)", first):
        path = next(iter(_paths(first, folder)), None)
        if not path or path.suffix not in (".txt", ".md", ".j2", ".json", ".yaml", ".yml"):
            return None
        first = re.split(r"(?m)^---\s*$", _text(path))[0].strip() if path.suffix == ".txt" else _text(path)
    if isinstance(first, str) and re.match(r"\s*(\[|---|- role)", first):
        try:  # A JSON template is YAML too, once its bare variables are text.
            quoted = re.sub(r"(?m)(:\s*)({{[^{}\"]*}})(?=\s*(?:[,}]|$))", r'\1"\2"', first)
            return files.parse_yaml(quoted.encode(), "")
        except UsageError:
            return None
    return first


def _tests(given: Any, folder: Path, place: str, skips: Skips, depth: int = 0) -> Iterator[Json]:
    for item in _listed(given):
        name = item.get("path") if isinstance(item, dict) else item
        if not name:
            yield item
            continue
        paths = [path for path in _paths(str(name), folder) if path.suffix in (".csv", *_DATA) and depth < 3]
        if not paths:
            skips.add("reference", place, str(name))
        for path in paths:
            inner = list(rows(path)) if path.suffix == ".csv" else _data(path, skips)
            yield from _tests(inner, path.parent, place, skips, depth + 1)


_DATA = (".yaml", ".yml", ".json", ".jsonl")


def _data(path: Path, skips: Skips) -> Any:
    if path.suffix in (".yaml", ".yml"):
        return files.read_yaml(path)
    values = [value for _, value in records(path, skips)]
    return values[0] if len(values) == 1 else values


def _loaded(value: Any, folder: Path) -> Any:
    """What a `file://` names. Raises ValueError if that is code or a picture, or is missing."""
    if not (isinstance(value, str) and value.startswith(_FILE)):
        return value
    [path] = _paths(value, folder)
    if path.suffix not in (*_DATA, ".txt", ".md"):
        raise ValueError(path)
    return _data(path, Skips()) if path.suffix in _DATA else _text(path)


def _paths(name: str, folder: Path) -> list[Path]:
    found = glob.glob(name.removeprefix(_FILE), root_dir=folder, recursive=True)  # noqa: PTH207 - It may be absolute.
    return sorted(filter(Path.is_file, (folder / path for path in found)))


def _text(path: Path) -> str:
    with opened(path) as file:
        return file.read(files.MAX_BYTES).strip()


def _referred(check: Json, config: Json) -> Any:
    if not str(check.get("$ref")).startswith("#/"):
        return check
    found: Any = config
    for step in check["$ref"].split("/")[1:]:
        found = found[step]
    return found


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
