"""Tool lists in JSON or YAML: the way in for other languages, and for tools that are built at run time."""

import json
import re
from functools import lru_cache
from typing import Any

from scanner import files
from scanner.errors import UsageError
from scanner.extract.declared import DECLARES_TOOLS, declared_tools, is_named_for_tools, may_be_one
from scanner.extract.scanned import ScannedFiles
from scanner.extract.sources import as_stored, unreadable
from scanner.git import Revision
from scanner.model.base import Json
from scanner.model.contract import Contract, Tool

LIST_SUFFIXES = (".json", ".yaml", ".yml", ".JSON", ".YAML", ".YML")
_SCHEMA_KEYS = {"inputSchema": "mcp", "input_schema": "anthropic", "parameters": "openai"}
_MARKERS = [*_SCHEMA_KEYS, "function", "tools:", 'tools"', "actions:", '"actions"']
# OpenAPI, CI and chart files have `parameters` too. These spare us parsing them, and reporting them when they fail to.
_SURELY_TOOLS = re.compile(rb"""input(?:S|_s)chema["']?\s*:|type["']?\s*:\s*["']?function\b""")
_MAYBE_TOOLS = re.compile(rb"""parameters["']?\s*:\s*\{?\s*["']?(type|properties|required|additionalProperties)\b""")
_NAME = re.compile(r"""\bname["']?\s*:\s*["']?([^"'\n,}#]+)""")
_KEY = re.compile(r"""^\s*["']?([\w.-]+)["']?\s*:\s*\{?\s*$""")
_SAVED_REPORT = re.compile(rb'\{\s*"format":\s*\d+,\s*"gate"')
_OUR_OUTPUT_KEYS = {"gate", "unresolved"}  # A saved report, and what `scan --json` prints.


def tools_in(value: Any) -> list[Tool]:
    """From a list, one tool, a request body or a `tools/list` response. Entries that are no tool are passed over."""
    if isinstance(value, dict):
        if _OUR_OUTPUT_KEYS & value.keys():
            return []
        holder = next((key for key in ("tools", "functions", "result") if key in value), None)
        return tools_in(value[holder]) if holder else tools_in([value])
    entries = value if isinstance(value, list) else []
    return [tool for entry in entries if isinstance(entry, dict) and (tool := _tool(entry))]


def read_lists(revision: Revision, scanned: ScannedFiles) -> dict[str, Contract]:
    if not any(path.endswith(LIST_SUFFIXES) for path in revision.paths):
        return {}
    named = (path for path in revision.paths if path.endswith(LIST_SUFFIXES) and is_named_for_tools(path))
    marked = sorted({*named, *revision.grep(_MARKERS, [f"*{suffix}" for suffix in LIST_SUFFIXES])})
    return {path: contract for path in marked if path in scanned and (contract := read_list(revision, path))}


def read_list(revision: Revision, path: str, *, expected: bool = False) -> Contract | None:
    """None for a file that is something else. One that is `expected` to be a list is reported if it fails to parse."""
    try:
        data = revision.read(path)
        if _SAVED_REPORT.match(data):  # Spares parsing megabytes on every run.
            return None
        is_sure, may_be = _signs(data)
        expected = expected or is_sure
        value = _parse(data, path) if expected or may_be or is_named_for_tools(path) or may_be_one(path, data) else None
        is_ours = isinstance(value, dict) and _OUR_OUTPUT_KEYS & value.keys()
        tools = [] if is_ours else tools_in(value) or _declared(value, path)
    except UsageError as error:
        place = re.match(rf"{re.escape(path)}(?::(\d+))?(?::\d+)?: ", str(error))
        reason, line = (str(error)[place.end() :], int(place[1] or 1)) if place else (str(error), 1)
        return unreadable(path, reason, line) if expected else None
    lines = _name_lines(data.decode(errors="replace")) if tools else {}
    for tool in tools:
        tool.file, tool.line = path, lines.get(tool.name, 1)
    return as_stored(Contract(tools=tools)) if tools else None


def _declared(value: Any, path: str) -> list[Tool]:
    return [tool.model_copy(update={"parameters": inlined(tool.parameters)}) for tool in declared_tools(value, path)]


@lru_cache(maxsize=64)  # Each revision asks about the same files, which may be megabytes of data.
def _signs(data: bytes) -> tuple[bool, bool]:
    """Whether it surely holds tools, and whether it may."""
    return bool(_SURELY_TOOLS.search(data)), bool(_MAYBE_TOOLS.search(data) or DECLARES_TOOLS.search(data))


def _parse(data: bytes, path: str) -> Any:
    if not path.lower().endswith(".json"):
        return files.parse_yaml(data, path)
    try:
        value = json.loads(data)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: not valid JSON: {error.msg}.") from None
    except RecursionError:
        value = None
    except ValueError as error:
        raise UsageError(f"{path}: not valid JSON: {error}.") from None
    if value is None or _is_too_deep(value):
        raise UsageError(f"{path}: past the limit of {files.MAX_DEPTH} levels. Flatten it.")
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(files.MAX_DEPTH):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
    return bool(level)


def _tool(entry: Json) -> Tool | None:
    declared = entry.get("type") == "function"
    if isinstance(entry.get("function"), dict):
        entry = entry["function"]
    key = next((key for key in _SCHEMA_KEYS if key in entry), "parameters")
    name, schema, annotations = entry.get("name"), entry.get(key), entry.get("annotations")
    is_schema = isinstance(schema, dict) and (key != "parameters" or "properties" in schema or "type" in schema)
    # `arguments` marks a recorded call, and `inputs` a smart contract's function.
    if not (isinstance(name, str) and name and (declared or is_schema)) or entry.keys() & {"arguments", "inputs"}:
        return None
    return Tool(
        name=name,
        description=str(entry.get("description") or ""),
        parameters={"type": "object", "properties": {}} | (inlined(schema) if isinstance(schema, dict) else {}),
        framework=_SCHEMA_KEYS[key],
        annotations={str(key): value for key, value in annotations.items()} if isinstance(annotations, dict) else {},
    )


def as_keyword(key: Any, value: Any) -> Any:
    """Gemini's schemas spell their types in capitals."""
    is_a_type = key == "type" and value in ("OBJECT", "ARRAY", "STRING", "NUMBER", "INTEGER", "BOOLEAN")
    return value.lower() if is_a_type else value


def inlined(root: Json) -> Any:
    """Local references replaced by what they name. They multiply, so recursive ones and those past a budget stay."""
    budget, kept = 1000, False

    def inline(value: Any, inside: tuple[str, ...]) -> Any:
        nonlocal budget, kept
        if isinstance(value, list):
            return [inline(item, inside) for item in value]
        if not isinstance(value, dict):
            return value
        reference = value.get("$ref")
        if isinstance(reference, str) and (target := _target(root, reference)) is not None:
            if budget and reference not in inside and len(inside) < 8:
                budget -= 1
                return inline(
                    target | {key: item for key, item in value.items() if key != "$ref"}, (*inside, reference)
                )
            kept = True
        return {str(key): as_keyword(key, inline(item, inside)) for key, item in value.items()}

    definitions = {key: root[key] for key in ("$defs", "definitions") if key in root}
    result = inline({key: item for key, item in root.items() if key not in definitions}, ())
    return result | definitions if kept else result


def _target(root: Json, reference: str) -> Json | None:
    target: Any = root if reference.startswith("#/") else None
    for step in reference.split("/")[1:]:
        target = target.get(step) if isinstance(target, dict) else None
    return target if isinstance(target, dict) else None


def _name_lines(text: str) -> dict[str, int]:
    lines: dict[str, int] = {}
    for pattern in (_NAME, _KEY):
        for number, line in enumerate(text.split("\n"), 1):
            for name in pattern.findall(line):
                lines.setdefault(name.strip(), number)
    return lines
