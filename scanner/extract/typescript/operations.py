"""Comparing, choosing between and printing values, any of which may be unknown."""

from collections.abc import Iterable
from typing import Any

from scanner.extract.typescript.syntax import Place
from scanner.extract.typescript.values import (
    MAX_TEXT,
    NULL,
    Binding,
    Class,
    Either,
    Func,
    Obj,
    Schema,
    Text,
    Unknown,
    Value,
)

MAX_OPTIONS = 16
# Written in place, a union is built anew on each call.
_PLAIN, _THINGS = str | int | float, Obj | Func | Class | Schema | list


def forced(value: Value) -> Value:
    return value.get() if isinstance(value, Binding) else value


def options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


def either(values: Iterable[Value]) -> Value:
    distinct: dict[Any, Value] = {}
    for value in values:
        for option in options(value):
            plain = isinstance(option, _PLAIN)
            key = "unknown" if isinstance(option, Unknown) else (type(option) is bool, option) if plain else id(option)
            distinct.setdefault(key, option)
    kept = list(distinct.values())
    if len(kept) > 1 and any(isinstance(option, _THINGS) for option in kept):
        kept = [option for option in kept if truth(option) is not False]  # What may exist counts as existing.
    if len(kept) > MAX_OPTIONS:
        return Unknown()
    return Either(tuple(kept)) if len(kept) > 1 else kept[0] if kept else None


def settled(value: Value) -> Value:
    """The one known option, where the others are unknown or absent."""
    if not isinstance(value, Either):
        return value
    known = [option for option in value.options if not (isinstance(option, Unknown) or is_nullish(option))]
    is_stand_in = known[1:] == [] and any(isinstance(each, Obj) and not (each.props or each.cls) for each in known)
    return known[0] if len(known) == 1 and not is_stand_in else value  # The `{}` of `given ?? {}` tells nothing.


def plain_name(value: Value) -> Value:
    """Of `prefix ? prefix + name : name`, the name that holds when nothing is set."""
    known = list(filter(is_known_text, options(value)))
    return known[0] if len(known) == 1 else value


def is_nullish(value: Value) -> bool:
    return value is None or value is NULL


def is_known_text(value: Value) -> bool:
    return isinstance(value, str) and getattr(value, "whole", True)


def is_primitive(value: Value) -> bool:
    return getattr(value, "whole", True) if isinstance(value, _PLAIN) else is_nullish(value)


def is_open(value: Value) -> bool:
    return any(map(is_open, value.options)) if isinstance(value, Either) else getattr(value, "open", False)


def truth(value: Value) -> bool | None:
    if isinstance(value, Unknown):
        return None
    if isinstance(value, Either):
        verdicts = {truth(option) for option in value.options}
        return verdicts.pop() if len(verdicts) == 1 else None
    if isinstance(value, _PLAIN):
        return bool(value)
    return not is_nullish(value)


def unknown_from(*values: Value) -> Unknown:
    result = Unknown()
    for value in reversed(values):
        result.label = value.label if isinstance(value, Unknown) else result.label
        result.open = result.open or is_open(value)
    return result


def padded(arguments: list[Value]) -> list[Value]:
    """An argument that a call leaves out is `undefined`. No built-in reads more than three."""
    return [*arguments, None, None, None]


def origin_of(value: Value) -> Place | None:
    return value.origin if isinstance(value, Text) else None


def written(content: str, origin: Place | None) -> Text:
    result = Text(content)
    result.origin = origin
    return result


def derived(content: str, *sources: Value) -> Text | Unknown:
    """A string made from others is as sure as they are, and stands where the main one does."""
    if len(content) > MAX_TEXT:
        return Unknown("text")
    texts = [source for source in sources if isinstance(source, Text)]
    result = written(content, max(texts, key=len).origin if texts else None)
    result.owner = next((source.owner for source in texts if source.owner), None)
    result.whole = all(map(is_primitive, sources))
    result.open = any(map(is_open, sources))
    return result


def as_text(value: Value) -> str:
    """As JavaScript prints it. What is unknown reads `{label}`, and a choice `{this | that}`."""
    if isinstance(value, str):
        return value
    if isinstance(value, Either):
        return "{" + " | ".join(filter(None, (as_text(o) for o in value.options if not is_nullish(o)))) + "}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    if isinstance(value, list) and all(map(is_primitive, value)):
        return ",".join(map(as_text, value))[: MAX_TEXT + 1]
    if is_nullish(value):
        return "null" if value is NULL else "undefined"
    return "{" + (value.label if isinstance(value, Unknown) else "value") + "}"


def joined(pieces: list[Value], separator: str = "") -> Text | Unknown:
    texts, size = [], 0
    for piece in pieces:
        texts.append(as_text(piece))
        if (size := size + len(texts[-1]) + len(separator)) > MAX_TEXT:
            return Unknown("text")
    return derived(separator.join(texts), *pieces)


def equal(left: Value, right: Value, loose: bool = False) -> Value:
    for one, other in ((left, right), (right, left)):
        # Open text is only a parameter's default: a caller may give another.
        unsure = isinstance(one, Text) and (one.open or not one.whole) and isinstance(other, str)
        if unsure or isinstance(one, Unknown | Either):
            return unknown_from(left, right)
    if is_nullish(left) and is_nullish(right):
        return loose or left is right
    return bool(left == right) if is_primitive(left) and is_primitive(right) else left is right


def defaulted(given: Value, default: Value) -> Value:
    """An unknown setting with a default in the source. Text reads as the default; a flag or list stays undecided."""
    if isinstance(default, str) and default:
        result = derived(default, default)
        if isinstance(result, Text):
            result.open = result.open or is_open(given)
        return result
    unknown = unknown_from(*options(given))
    if isinstance(default, Obj | list) or not is_primitive(default):
        return either([default, unknown])
    return unknown


def package_of(value: Value) -> str:
    return value.package if isinstance(value, Unknown) else ""
