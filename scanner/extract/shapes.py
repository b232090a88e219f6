"""What a tool looks like when no framework defines it: the words for its parts, in any language or file format."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

from scanner.model.base import Json

Part = Literal["name", "description", "parameters", "handler"]
# `SearchTool`, `SearchAction`, `SearchCommand`, `SearchAgent`, `Search`. People give commands as often as models do.
Kind = Literal["tool", "near", "command", "other"] | None

# Likeliest first. `get_tool_name`, `toolName` and `NAME` are all `name`.
_PARTS: dict[Part, list[str]] = {
    "name": ["name", "names", "id", "identifier", "slug"],
    "description": ["description", "desc", "docstring", "doc", "usage_description", "describe", "purpose"],
    "parameters": [
        *("parameters", "input_schema", "args_schema", "parameters_schema", "parameter_schema", "params_schema"),
        *("parameters_json_schema", "param_schema", "argument_schema", "arguments_schema", "args_model", "input_model"),
        *("param_model", "params_model", "parameters_model", "args_class", "args_type", "params", "schema"),
        *("json_schema", "arguments", "args", "inputs", "input", "properties"),
    ],
    "handler": [
        *("execute", "run", "call", "invoke", "handler", "handle", "apply", "forward", "func", "fn", "function"),
        *("perform", "impl"),
        *("callback", "exec", "arun", "aexecute", "acall", "ainvoke", "run_async", "execute_async", "use"),
    ],
}
_PART_BY_KEY = {key: part for part, keys in _PARTS.items() for key in keys}
# Keys under which a definition may keep its parts.
WRAPPERS = ("definition", "metadata", "meta", "spec", "declaration", "function", "config", "identity")
NEAR_WORDS = ("action", "skill", "ability", "capability", "function", "func")
_FILLER_WORDS = {"base", "spec", "def", "definition", "info", "config", "schema", "meta", "metadata", "impl"}
_FILLER_WORDS |= {"descriptor", "declaration", "interface", "class", "abc", "mixin", "entry", "decorator", "handler"}
_FILLER_WORDS |= {"description"}
_ABOUT_TOOLS = {"call", "on", "before", "after", "trace", "track", "log", "render"}  # `call_tool`, `onTool`
_VERBS = {"register", "define", "add", "create", "make"}
# These have a name, a description and often a schema too, and no model calls them.
_OTHER_WORDS = {"agent", "toolkit", "toolset", "prompt", "resource", "param", "parameter", "argument", "arg"}
_OTHER_WORDS |= {"field", "property", "option", "workflow", "node", "component", "trigger", "evaluator", "metric"}
_OTHER_WORDS |= {"step", "route", "endpoint", "job", "scorer"}
_CONTAINERS = {"list", "map", "mapping", "dict", "registry", "table", "set", "sets"}
_ON_SCREEN = {"icon", "shortcut", "hotkey", "keybinding", "href", "onClick"}
_NAME = re.compile(r"!?(?=.*[A-Za-z])[\w.:/-]{1,64}", re.ASCII)
TRANSLATIONS = re.compile(r"(^|/)(locales?|i18n)/")  # They repeat a tool in each language.
_JSON_TYPES = {
    **dict.fromkeys(("string", "str", "text", "enum"), "string"),
    **dict.fromkeys(("integer", "int"), "integer"),
    **dict.fromkeys(("number", "float"), "number"),
    **dict.fromkeys(("boolean", "bool"), "boolean"),
    **dict.fromkeys(("array", "list"), "array"),
    **dict.fromkeys(("object", "dict"), "object"),
}


def words(identifier: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", identifier)]


def keys_for(part: Part, keys: Iterable[Any]) -> list[str]:
    """Those of `keys` that may hold the part, likeliest first."""
    wanted = _PARTS[part]
    plain = {key: _plain(key) for key in keys if isinstance(key, str)}
    return sorted((key for key in plain if plain[key] in wanted), key=lambda key: wanted.index(plain[key]))


def parts_among(keys: Iterable[str]) -> list[Part]:
    return [part for key in keys if (part := _PART_BY_KEY.get(_plain(key)))]


@lru_cache(maxsize=2**14)
def _plain(key: str) -> str:
    return re.sub(r"^(get_)?(tool_)?((action|skill|function|fn)_)?", "", "_".join(words(key)))


def kind_of(identifier: str) -> Kind:
    """What a class, decorator or function calls itself, by its last noun: `ToolSpec` is a tool, `ToolResult` is not."""
    owner, _, name = identifier.rpartition(".")
    nouns = [word for word in words(name) if word not in _FILLER_WORDS]
    if owner and set(nouns) <= _VERBS:  # `tools.register`, `Tool.define`
        nouns = [word.removesuffix("s") for word in words(owner) if word not in ("registry", "manager")]
    last = nouns[-1] if nouns else ""
    if _ABOUT_TOOLS & set(nouns[:1]) and name[:1].islower():
        return "other"
    if last == "tool" or (last in NEAR_WORDS and "tool" in nouns[-2:]):
        return "tool"
    if last == "command":
        return "command"
    return "near" if last in NEAR_WORDS else "other" if last in _OTHER_WORDS else None


def kind_among(identifiers: Iterable[str]) -> Kind:
    """For a class and its bases, nearest first."""
    kinds = [kind for kind in map(kind_of, identifiers) if kind]
    return "tool" if "tool" in kinds else next(iter(kinds), None)


def holds_tools(identifier: str) -> bool:
    """`SHOP_TOOLS` and `toolRegistry` do, and `tool_calls` and `tool` do not."""
    return kind_of_holder(identifier) == "tool" and _is_many(identifier)


def lists_functions(identifier: str) -> str | None:
    """The noun, where the collection's name is reason enough to take plain functions in it for tools."""
    if holds_tools(identifier):
        return "tools"
    return "functions" if "function" in _nouns(identifier)[-1:] and _is_many(identifier) else None


@lru_cache(maxsize=2**14)
def kind_of_holder(identifier: str) -> Kind:
    """What a collection or a folder says that it holds."""
    return kind_of("_".join(_nouns(identifier)))


def _nouns(identifier: str) -> list[str]:
    nouns = (re.sub("ies$", "y", word).removesuffix("s") for word in words(identifier) if word not in _CONTAINERS)
    return [re.sub("^tool(kit|box)$", "tool", noun) for noun in nouns]


def _is_many(identifier: str) -> bool:
    return any(word.endswith("s") or word in _CONTAINERS for word in words(identifier)[-1:])


def is_shown(keys: Iterable[str]) -> bool:
    return not _ON_SCREEN.isdisjoint(keys)


def ending_of(name: str) -> str:
    """What stands for the base class that `SearchTool` lacks."""
    return f"*{words(name)[-1].title()}" if kind_of(name) else ""


def label(callee: str) -> str:
    return ".".join(callee.removeprefix("self.").removeprefix("this.").split(".")[-2:])


def is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(_NAME.fullmatch(value))


def likeliest_name(texts: Iterable[str]) -> str | None:
    """`{id: "sql.query", name: "Query"}` has a name for the model and a title for people."""
    return min(texts, key=lambda text: (not is_name(text), text.isalpha() and text.istitle()), default=None)


def is_sentence(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not is_name(value)


def is_tool(kind: Kind, name: str | None, *, described: bool, has_schema: bool, has_handler: bool) -> bool:
    """The less that its class or maker says, the more parts it must have."""
    if kind == "tool":
        return name is not None and (described or has_schema)
    return is_name(name) and described and has_schema and (kind == "near" or (kind != "other" and has_handler))


def schema_from(value: Any) -> Json | None:
    """A JSON Schema, a list of parameters, or a table of them by name. None for anything else."""
    if isinstance(value, dict) and (isinstance(value.get("properties"), dict) or value.get("type") == "object"):
        return value
    if isinstance(value, list) and all(isinstance(item, dict) and is_name(item.get("name")) for item in value):
        value = {item["name"]: item for item in value}
    if not isinstance(value, dict) or not all(is_name(key) and isinstance(value[key], dict | str) for key in value):
        return None
    specs = {name: _as_spec(spec) for name, spec in value.items()}
    # Where some say that they are required, the rest are not.
    usual = not any(spec.get("required") is True for spec in specs.values())
    required = [name for name, spec in specs.items() if _is_required(spec, usual)]
    properties = {name: _property(spec) for name, spec in specs.items()}
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _as_spec(spec: Json | str) -> Json:
    return spec if isinstance(spec, dict) else {"type" if spec.lower() in _JSON_TYPES else "description": spec}


def _is_required(spec: Json, usual: bool) -> bool:
    if isinstance(spec.get("required"), bool):
        return bool(spec["required"])
    return usual and not spec.get("optional") and not spec.get("nullable") and spec.get("default") is None


def _property(spec: Json) -> Json:
    stated = next((spec[key] for key in spec if "type" in words(str(key))), None)
    kind = _JSON_TYPES.get(next(iter(words(stated)), "")) if isinstance(stated, str) else None
    description = next((spec[key] for key in keys_for("description", spec) if isinstance(spec[key], str)), None)
    kept = {key: spec.get(key) for key in ("enum", "items", "properties", "default", "minimum", "maximum")}
    return {key: item for key, item in ({"type": kind, "description": description} | kept).items() if item is not None}


def folder_of(path: str) -> str:
    """The shape of a definition that nothing makes, by which its like are confirmed or dropped together."""
    return f"{posixpath.dirname(path) or '.'}/"
