"""Tools in an application's own YAML or JSON, told by their shape."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from scanner.extract import shapes
from scanner.model.base import Json
from scanner.model.contract import Tool

DECLARES_TOOLS = re.compile(rb"""(tools|functions|actions)"?:(?:\s|#.*+)*+(?:-|\[\s*\{|\{\s*"|[\w&-]+:)""")
MAX_NESTING = 5
_ONE_EACH = re.compile(r"(^|/)(plugins|skills|functions)/[^/]+$")
_NOT_LOADED = re.compile(r"(^|/)(docs?|\.(?!agent)[^/]+)/")
_NOT_DECLARATIONS = {"example", "examples", "properties", "components", "paths", "definitions", "$defs"}
_SCRIPTS = {"command", "cmd", "script", "statement", "query", "sql"}
_RUNS = {*_SCRIPTS, "endpoint", "method", "module", "entrypoint", "code"}
_PLACEHOLDER = re.compile(r"\{\{-?\s*(\w+)\s*(\|\s*default)?")


def is_named_for_tools(path: str) -> bool:
    return any(shapes.holds_tools(step.partition(".")[0]) for step in path.split("/")[-2:])


def may_be_one(path: str, data: bytes) -> bool:
    return bool(_ONE_EACH.search(path)) and b"parameters" in data


def declared_tools(value: Any, path: str) -> list[Tool]:
    if _NOT_LOADED.search(path) or shapes.TRANSLATIONS.search(path):
        return []
    entries = [*_entries(value, 0)]
    if not entries and is_named_for_tools(path):  # The file is one tool, or nothing but a list of them.
        entries = [("tool", value, None), *_entries({"tools": value}, 0)]
    elif not entries and _ONE_EACH.search(path) and isinstance(value, dict) and "parameters" in value:
        entries = [("near", value, None)]
    tools = (_tool(entry, key, kind, path) for kind, entry, key in entries if isinstance(entry, dict))
    return list({tool.name: tool for tool in tools if tool}.values())


def _entries(value: Any, depth: int) -> Iterator[tuple[str, Any, Any]]:
    """Each entry of a list or table whose key speaks of tools, with the entry's own key."""
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children if depth < MAX_NESTING else ():
        kind = shapes.kind_of(str(key).removesuffix("s")) if str(key).endswith("s") else None
        if kind in ("tool", "near") and isinstance(child, dict):
            yield from ((kind, entry, name) for name, entry in child.items())
        elif kind in ("tool", "near") and isinstance(child, list):
            yield from ((kind, entry, None) for entry in child)
        if key not in _NOT_DECLARATIONS and kind != "tool":
            yield from _entries(child, depth + 1)


def _tool(entry: Json, key: Any, kind: str, path: str) -> Tool | None:
    inner = [entry[key] for key in shapes.WRAPPERS if isinstance(entry.get(key), dict)]
    entry = {key: item for each in [*inner[::-1], entry] for key, item in each.items()}
    parts = {part: shapes.keys_for(part, entry) for part in ("name", "description", "parameters")}
    name = next(filter(shapes.is_name, [*(entry[each] for each in parts["name"]), key]), None)
    texts = (entry[each].get("llm") if isinstance(entry[each], dict) else entry[each] for each in parts["description"])
    description = next((each for each in texts if isinstance(each, str)), None)
    schema = next(filter(None, (shapes.schema_from(entry[each]) for each in parts["parameters"])), None)
    rest = {str(key): entry[key] for key in entry if not any(key in keys for keys in parts.values())}
    rest = {key: item for key, item in rest.items() if not (isinstance(item, dict) and "description" in item)}
    runs = bool(_RUNS & rest.keys() or shapes.keys_for("handler", rest) or "signature" in rest)
    # A catalogue of software has names and descriptions too.
    if not name or description is None or not (schema or (kind == "tool" and runs)):
        return None
    is_written_out = bool(_SCRIPTS & rest.keys())  # Code that is only named may take anything.
    return Tool(
        name=name,
        description=description.strip(),
        parameters={"type": "object", "properties": {}} | (schema or _from_placeholders(rest)),
        framework="custom",
        implementation=hashlib.sha256(repr(sorted(rest.items())).encode(errors="replace")).hexdigest()[:16],
        partial=not (schema or is_written_out),
        guess="tool",
        shape=path,
    )


def _from_placeholders(entry: Json) -> Json:
    """`mailctl count {{ folder }}` takes a folder."""
    found = [match for item in entry.values() if isinstance(item, str) for match in _PLACEHOLDER.findall(item)]
    properties = {name: {"type": "string"} for name, _ in found}
    required = [name for name in properties if all(not default for each, default in found if each == name)]
    return {"properties": properties} | ({"required": required} if required else {})
