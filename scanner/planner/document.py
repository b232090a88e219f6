"""Read an agent's contract from Markdown, text, JSON or YAML."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from scanner import files
from scanner.cases.words import split
from scanner.errors import UsageError
from scanner.extract.lists import tools_in
from scanner.model.base import Json
from scanner.model.contract import Contract, Prompt, Tool
from scanner.planner.markdown import TOOL_NAME, parts_of
from scanner.planner.parts import Part, part_named
from scanner.planner.validate import names

MAX_BYTES = 2**20
_OWN_TOOL_KEYS = {"name", "function", "parameters", "input_schema", "inputSchema"}


@dataclass
class ContractFile:
    contract: Contract
    name: str | None = None
    scope: str | None = None
    excluded: list[str] = field(default_factory=list)


def parse(data: bytes, path: str) -> ContractFile:
    try:
        text = "\n".join(unicodedata.normalize("NFC", data.decode("utf-8-sig")).splitlines())
    except UnicodeDecodeError:
        raise UsageError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    if not text.strip():
        raise UsageError(f"{path}: the contract is empty. Give the agent's system prompt and tools.")
    if path.lower().endswith((".yaml", ".yml")):
        parts = _structured(files.parse_yaml(text.encode(), path), path)
    elif path.lower().endswith(".json") or re.match(r'\s*(\{\s*"|\[\s*\{)', text):
        parts = _structured(_json(text, path), path)
    else:
        parts = parts_of(text, path)
    tools = {tool.name: tool for listed in parts.get("tools", []) for tool in _tools(listed, path)}
    prompts = [Prompt(text=text, file=path) for text in _texts(parts.get("prompt"))]
    return ContractFile(
        Contract(tools=list(tools.values()), prompts=prompts, policies=_texts(parts.get("policies"))),
        name=next(iter(_texts(parts.get("name"))), None),
        scope="; ".join(text.rstrip(".") for text in _texts(parts.get("scope"))) or None,
        excluded=_texts(parts.get("excluded")),
    )


def _json(text: str, path: str) -> Any:
    try:
        return from_json(text)
    except ValueError as error:
        raise UsageError(f"{path}: not valid JSON: {error}. Mend it there.") from None


def _structured(value: Any, path: str) -> dict[Part, list[Any]]:
    if isinstance(value, list):
        return {"tools": [value]}
    parts: dict[Part, list[Any]] = {}
    for key, item in value.items() if isinstance(value, dict) else ():
        if split(str(key)) in (["agent"], ["agente"], ["result"]) and isinstance(item, dict):
            for inner, found in _structured(item, path).items():
                parts.setdefault(inner, []).extend(found)
        elif (part := part_named(str(key))) and item is not None:
            parts.setdefault(part, []).append(item)
    if not parts:
        raise UsageError(f"{path}: found no `tools`, `system_prompt` or `scope` at the top. Add one of them.")
    return parts


def _texts(value: Any) -> list[str]:
    """The text in a value of any shape. A prompt may be given as {text: ...}, a gate as {name: ..., rule: ...}."""
    if isinstance(value, dict):
        if isinstance(value.get("text"), str):
            return _texts(value["text"])
        return [text for item in value.values() for text in _texts(item)]
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value.strip()] if isinstance(value, str) and value.strip() else []


def _tools(listed: Any, path: str) -> list[Tool]:
    if isinstance(listed, str):
        listed = names(listed)
    elif isinstance(listed, dict):
        listed = listed.get("tools") or [{name: body} for name, body in listed.items()]
    entries = listed if isinstance(listed, list) else [listed]
    return [tool for number, entry in enumerate(entries, 1) for tool in _entry(entry, f"{path}: tool {number}")]


def _entry(entry: Any, place: str) -> list[Tool]:
    if isinstance(entry, Tool):
        return [entry]
    if isinstance(entry, str) and TOOL_NAME.fullmatch(entry.strip()):
        return [Tool(name=entry.strip(), partial=True)]
    if isinstance(entry, dict):
        entry = {key.lower() if str(key).istitle() or str(key).isupper() else key: item for key, item in entry.items()}
        if (found := tools_in([entry])) and found[0].name.strip():
            return [_with_stated_effect(found[0], entry)]
        if isinstance(entry.get("name"), str) and entry["name"].strip():
            tool = Tool(name=entry["name"], description=str(entry.get("description") or ""), partial=True)
            return [_with_stated_effect(tool, entry)]
        if isinstance(entry.get("function"), dict):
            return _entry({**entry["function"], "type": "function"}, place)
        is_own = entry.get("type") in ("function", "custom") or bool(entry.keys() & _OWN_TOOL_KEYS)
        if "type" in entry and not is_own:  # Hosted by the model's provider, as web search is.
            return []
        if len(entry) == 1 and not is_own:
            [(name, body)] = entry.items()
            return _entry({**(body if isinstance(body, dict) else {"description": body}), "name": str(name)}, place)
    raise UsageError(f"{place} has no usable name. Give a name such as `get_order`, or an object with `name`.")


def _with_stated_effect(tool: Tool, entry: Json) -> Tool:
    if entry.get("effect") in ("read", "write"):
        tool.annotations["readOnlyHint"] = entry["effect"] == "read"
    return tool
