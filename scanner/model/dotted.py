"""Dotted paths into JSON: `data.answer`, `messages.-1.content`, `steps.*.calls`, `events[type=call].name`."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

_STEP = re.compile(r"\.|(?P<key>[^.\[\]]+)|\[(?P<inside>[^\[\]]+)\]")
_POSITION = re.compile(r"-?[0-9]{1,9}|\*")


class Filter(NamedTuple):
    """`[path=value]`, `[path!=value]`, or `[path=*]` for a value that is neither missing, null nor false."""

    path: str
    value: str
    negated: bool

    def keeps(self, item: Any) -> bool:
        found = values_at(item, self.path)
        return any(map(self._matches, found)) != self.negated

    def _matches(self, found: Any) -> bool:
        if self.value == "*":
            return found is not None and found is not False
        return self.value == (found if isinstance(found, str) else json.dumps(found))


@lru_cache(maxsize=1024)
def parse(path: str) -> tuple[str | Filter, ...]:
    """Raises ValueError for brackets that do not pair."""
    path = re.sub(r"^\$(?=[.\[]|$)", "", path.strip())  # As JSONPath starts.
    if _STEP.sub("", path):
        raise ValueError("its brackets do not pair. Write a path such as `data.answer` or `events[type=call].name`")
    return tuple(step["key"] or _bracketed(step["inside"]) for step in _STEP.finditer(path) if step[0] != ".")


def _bracketed(inside: str) -> str | Filter:
    if inside.startswith("?"):
        raise ValueError("write a filter as `[type=call]`")
    path, *tested = (part.strip("'\" ") for part in re.split(r"(!=|==?)", inside, maxsplit=1))
    return Filter(path, tested[1], negated=tested[0] == "!=") if tested else path


def values_at(body: Any, path: str) -> list[Any]:
    if isinstance(body, dict):
        if path in body:
            return [body[path]]
        if path.isidentifier():  # A plain key. Each reply is asked for dozens that it lacks.
            return []
    values = [body]
    for step in parse(path):
        values = [child for value in values for child in _children(value, step)]
    return values


def values_in_stream(events: list[Any], path: str) -> list[Any]:
    """From each event in turn, unless the path starts by choosing one, as `-1.answer` does."""
    first = next(iter(parse(path)), None)
    if isinstance(first, str) and _POSITION.fullmatch(first):
        return values_at([event for event in events if event != {"type": "[DONE]"}], path)
    return [value for event in events for value in values_at(event, path)]


def places(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Each plain value, with its path."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(item, (*path, str(key)))
    else:
        yield ".".join(path), value


def _children(value: Any, step: str | Filter) -> list[Any]:
    if isinstance(step, Filter):
        return list(filter(step.keeps, value if isinstance(value, list) else [value]))
    if isinstance(value, dict):
        return [value[step]] if step in value else []
    if not (isinstance(value, list) and _POSITION.fullmatch(step)):
        return []
    return value if step == "*" else [value[int(step)]] if -len(value) <= int(step) < len(value) else []
