"""What the evaluator computes with. Arrays and sets are lists; `undefined` is None."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeAlias

from tree_sitter import Node

from scanner.extract.typescript.syntax import Place
from scanner.model.base import Json

if TYPE_CHECKING:
    from scanner.extract.typescript.scopes import Hit, Scope

Value: TypeAlias = Any  # A number, bool, str, list, None, NULL or one of the classes below.
MAX_TEXT = 400_000
MAX_ITEMS = 50_000
MAX_OPTIONS = 16


class Null(Enum):
    NULL = "null"


NULL = Null.NULL


@dataclass(frozen=True, eq=False, slots=True)
class Unknown:
    """Known only at run time."""

    label: str = "value"  # The property, function or parameter that it came from, never a local variable.
    open: bool = False  # It came from a parameter, so a caller may know it.
    package: str = ""  # Where it was imported from, or "global".
    path: tuple[str, ...] = ()  # The members taken since.
    arguments: tuple[Value, ...] = ()  # Of the call that gave it.
    added: dict[str, Func] | None = None  # Methods that the code has put on the result of a call.


CIRCULAR = Unknown("circular")  # What a variable holds while its own value is being computed.


class Text(str):
    """A string that remembers where it was written."""

    origin: Place | None = None
    owner: Obj | None = None  # The first object to hold it as its name.
    whole = True  # False when a part of it reads `{label}`.
    open = False


@dataclass(eq=False, slots=True)
class Obj:
    props: dict[str, Value] = field(default_factory=dict)  # A value may be a Binding, computed on first use.
    place: Place | None = None
    gap: Unknown | None = None  # Why it may have more properties than these.
    cls: Class | None = None
    is_map: bool = False
    hit: Hit | None = None  # Set when it is the tool that a site made.


@dataclass(eq=False, slots=True)
class Func:
    node: Node
    scope: Scope
    this: Value = None
    home: Class | None = None  # The class of a method.


@dataclass(eq=False, slots=True)
class Class:
    node: Node
    scope: Scope
    parent: Value
    methods: dict[str, Node] = field(default_factory=dict)
    statics: Obj = field(default_factory=Obj)

    def lineage(self) -> list[Class]:
        return [self, *self.parent.lineage()] if isinstance(self.parent, Class) else [self]


@dataclass(frozen=True, eq=False, slots=True)
class Method:
    """A built-in method, with its receiver."""

    receiver: Value
    name: str


@dataclass(frozen=True, eq=False, slots=True)
class Either:
    """One of several values, chosen at run time."""

    options: tuple[Value, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Schema:
    """A zod schema. Values inside `json` may be Schemas too."""

    json: Json
    optional: bool = False
    gap: Unknown | None = None
    shape: dict[str, Schema] | None = None
    code: tuple[Func, ...] = ()  # Refinements and transforms: behaviour that JSON Schema does not show.


@dataclass(eq=False, slots=True)
class Binding:
    """A variable, or a property that is computed on first use."""

    value: Value = None
    compute: Callable[[], Value] | None = None
    declaration: Node | None = None
    scope: Scope | None = None
    doubt: int = 0

    def get(self) -> Value:
        if compute := self.compute:
            self.compute, self.value = None, CIRCULAR
            try:
                self.value = compute()
            except BaseException:
                self.compute = compute
                raise
        return self.value


def forced(value: Value) -> Value:
    return value.get() if isinstance(value, Binding) else value


def options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


def either(values: Iterable[Value]) -> Value:
    distinct: dict[Any, Value] = {}
    for value in values:
        for option in options(value):
            plain = isinstance(option, str | int | float)
            key = "unknown" if isinstance(option, Unknown) else (type(option) is bool, option) if plain else id(option)
            distinct.setdefault(key, option)
    kept = list(distinct.values())
    if any(isinstance(option, Obj | Func | Class | Schema | list) for option in kept):
        kept = [option for option in kept if truth(option) is not False]  # What may exist counts as existing.
    if len(kept) > MAX_OPTIONS:
        return Unknown()
    return Either(tuple(kept)) if len(kept) > 1 else kept[0] if kept else None


def settled(value: Value) -> Value:
    """The one known option, where the others are unknown or absent."""
    if not isinstance(value, Either):
        return value
    known = [option for option in value.options if not (isinstance(option, Unknown) or is_nullish(option))]
    return known[0] if len(known) == 1 else value


def plain_name(value: Value) -> Value:
    """Of `prefix ? prefix + name : name`, the name that holds when nothing is set."""
    known = list(filter(is_known_text, options(value)))
    return known[0] if len(known) == 1 else value


def is_nullish(value: Value) -> bool:
    return value is None or value is NULL


def is_known_text(value: Value) -> bool:
    return isinstance(value, str) and getattr(value, "whole", True)


def is_primitive(value: Value) -> bool:
    return is_nullish(value) or isinstance(value, int | float) or is_known_text(value)


def is_open(value: Value) -> bool:
    return any(isinstance(option, Unknown | Text) and option.open for option in options(value))


def truth(value: Value) -> bool | None:
    if isinstance(value, Unknown):
        return None
    if isinstance(value, Either):
        verdicts = {truth(option) for option in value.options}
        return verdicts.pop() if len(verdicts) == 1 else None
    if isinstance(value, str | int | float):
        return bool(value)
    return not is_nullish(value)


def unknown_from(*values: Value) -> Unknown:
    label = next((value.label for value in values if isinstance(value, Unknown)), "value")
    return Unknown(label, any(map(is_open, values)))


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
