"""Settings as a person would type them."""

import json
from typing import Any

import yaml

from scanner.errors import UsageError
from scanner.model.base import Json


def scalar(text: str) -> str:
    """As one YAML value, quoted if it must be."""
    if not text.isprintable():
        raise UsageError(f"{text!r} holds a line break or control character. Remove it.")
    if "*" in text or "{{" in text:
        return json.dumps(text, ensure_ascii=False)
    return yaml.safe_dump(text, allow_unicode=True, width=len(text) * 10 + 10).splitlines()[0]


def lines_of(keys: Json) -> list[str]:
    """One line for each key."""
    return [f"{key}: {scalar(value) if _is_plain(value) else _flow(value)}" for key, value in keys.items()]


def _is_plain(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and "[" not in value


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    is_word = isinstance(value, str) and value.replace(".", "_").isidentifier() and yaml.safe_load(value) == value
    return value if is_word else json.dumps(value)
