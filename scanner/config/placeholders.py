"""`{{name}}` in a target's requests. A value is put in once, and is never searched for placeholders itself."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

SAID = ("message", "messages")  # What the customer said: the latest message, and the whole conversation.
OURS = (*SAID, "session")
_PLACEHOLDER = re.compile(r"(?P<escaped>\\)?\{\{(?P<name>[^{}]*)\}\}")
_UNKNOWN = object()


def names_in(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield from (found["name"].strip() for found in _PLACEHOLDER.finditer(template) if not found["escaped"])
    elif isinstance(template, dict):
        yield from names_in([*template, *template.values()])
    elif isinstance(template, list):
        for item in template:
            yield from names_in(item)


def holds_message(template: Any) -> bool:
    return any(name in SAID for name in names_in(template))


def tidied(text: str) -> str:
    """`{{ name }}` as `{{name}}`, which an address can hold."""
    return _PLACEHOLDER.sub(lambda found: found[0] if found["escaped"] else f"{{{{{found['name'].strip()}}}}}", text)


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A placeholder on its own becomes the value, whatever its type. What waits for a value is left out."""
    if isinstance(template, dict):
        pairs = ((fill_text(key, values) if isinstance(key, str) else key, item) for key, item in template.items())
        filled = {key: fill(item, values) for key, item in pairs if key is not None}
        return {key: item for key, item in filled.items() if item is not _UNKNOWN}
    if isinstance(template, list):
        return [filled for item in template if (filled := fill(item, values)) is not _UNKNOWN]
    if not isinstance(template, str):
        return template
    if (alone := _PLACEHOLDER.fullmatch(template)) and not alone["escaped"]:
        return values.get(alone["name"].strip(), _UNKNOWN)
    return _UNKNOWN if (text := fill_text(template, values)) is None else text


def fill_text(template: str, values: Mapping[str, Any]) -> str | None:
    """None while a value is not known."""
    if not all(name in values for name in names_in(template)):
        return None
    return _PLACEHOLDER.sub(
        lambda found: found[0][1:] if found["escaped"] else as_text(values[found["name"].strip()]), template
    )


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
