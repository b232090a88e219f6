"""What an expression can stand for. Strings, numbers, None, lists and dicts stand for themselves."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from scanner.extract.python.scope import Scope

Value = Any
Definition = ast.FunctionDef | ast.AsyncFunctionDef
MAX_OPTIONS = 40
MAX_LENGTH = 1_000_000  # Of a string or list: a few lines that double one would otherwise fill the memory.


class Place(NamedTuple):
    path: str
    line: int
    column: int = 0


class Holed(str):
    """Text with parts that are known only at run time, each written `{name}`."""


@dataclass(frozen=True)
class Unknown:
    label: str = "value"  # Where it came from, which outlives the renaming of a local variable.
    annotation: str = ""  # The dotted name of its declared class, if that is from another package.


@dataclass(eq=False)
class Either:
    """Decided at run time. The first option is what the defaults give."""

    options: list[Value]


class Lazy:
    """Worked out on first use, so that imports which no tool needs are never opened."""

    def __init__(self, compute: Callable[[], Value]) -> None:
        self._compute: Callable[[], Value] | None = compute
        self._value: Value = Unknown()  # What a value that depends on itself reads as.

    def get(self) -> Value:
        if compute := self._compute:
            self._compute = None
            self._value = force(compute())
        return self._value


@dataclass(eq=False)
class Arguments:
    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    open: bool = False  # There may be more, which could not be resolved.

    def get(self, position: int | None, *names: str, default: Value = None) -> Value:
        if position is not None and position < len(self.positional):
            return force(self.positional[position])
        given = (force(self.keywords[name]) for name in names if name in self.keywords)
        return next((value for value in given if value is not None), default)

    def then(self, later: Arguments) -> Arguments:
        return Arguments(self.positional + later.positional, self.keywords | later.keywords, self.open or later.open)


@dataclass(eq=False)
class External:
    """A name from outside the repository, or a method of `owner` that is defined there."""

    name: str
    owner: Value = None


@dataclass(eq=False)
class Made:
    """The result of calling something from outside the repository."""

    name: str
    arguments: Arguments
    place: Place


@dataclass(eq=False)
class Generic:
    origin: Value
    arguments: list[Value]
    scope: Scope  # Where quoted names among the arguments are looked up.


@dataclass(eq=False)
class Function:
    node: Definition | ast.Lambda
    scope: Scope
    owner: Class | None = None
    receiver: Value = None
    attributes: dict[str, Value] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "<lambda>")

    @property
    def place(self) -> Place:
        return self.scope.place(self.node)

    def is_marked(self, *decorators: str) -> bool:
        return any(last_part(spelling(node)) in decorators for node in getattr(self.node, "decorator_list", []))


@dataclass(eq=False)
class Partial:
    function: Value
    arguments: Arguments
    attributes: dict[str, Value] = field(default_factory=dict)


@dataclass(eq=False)
class Class:
    node: ast.ClassDef
    body: Scope
    ancestors: Lazy  # Classes and Externals, in the order that attributes are looked up.
    attributes: dict[str, Value] = field(default_factory=dict)

    @property
    def lineage(self) -> list[Class | External]:
        ancestors = self.ancestors.get()
        return [self, *ancestors] if isinstance(ancestors, list) else [self]

    @property
    def classes(self) -> list[Class]:
        return [ancestor for ancestor in self.lineage if isinstance(ancestor, Class)]

    @property
    def place(self) -> Place:
        return self.body.place(self.node)

    def inherits(self, *names: str) -> bool:
        return any(last_part(dotted(ancestor)) in names for ancestor in self.lineage)

    @property
    def is_enum(self) -> bool:
        return self.inherits("Enum", "StrEnum", "IntEnum")


@dataclass(eq=False)
class Instance:
    cls: Class
    place: Place
    arguments: Arguments | None  # Those for `__init__`, until it has been followed.
    root: str = ""  # The file whose code made it.
    attributes: dict[str, Value] = field(default_factory=dict)


@dataclass(eq=False)
class Super:
    after: Class
    receiver: Value


@dataclass(frozen=True)
class Member:
    name: str
    value: Value


@dataclass(frozen=True)
class Package:
    """A module or folder of the repository."""

    stem: str  # Its path, less `.py` or `/__init__.py`.
    name: str


@dataclass(frozen=True)
class File:
    """A path, or the file opened at it."""

    path: str


def force(value: Value) -> Value:
    return value.get() if isinstance(value, Lazy) else value


def options(value: Value) -> list[Value]:
    value = force(value)
    return value.options if isinstance(value, Either) else [value]


def either(values: Iterable[Value]) -> Value:
    distinct = {id(option): option for value in values for option in options(value)}.values()
    known = [option for option in distinct if not isinstance(option, Unknown)][:MAX_OPTIONS]
    found = known + [option for option in distinct if isinstance(option, Unknown)][:1]
    return Either(found) if len(found) > 1 else found[0] if found else None


def assumed(value: Value, label: str = "value") -> Value:
    """A default that a caller or a setting may replace."""
    return either([value, Unknown(label)])


def first(value: Value) -> Value:
    return options(value)[0]


def plain(value: Value) -> Value:
    value = first(value)
    return value.value if isinstance(value, Member) else value


def is_data(value: Value) -> bool:
    return value is None or (isinstance(value, str | int | float | list | dict) and not isinstance(value, Holed))


def truth(value: Value) -> bool | None:
    """None if it cannot be told."""
    if isinstance(value, Either):
        verdicts = set(map(truth, value.options))
        return verdicts.pop() if len(verdicts) == 1 else None
    if isinstance(value, Unknown | External | Made):
        return None
    return bool(value)


def text(value: Value) -> str:
    """As an f-string would show it."""
    value = plain(value)
    if isinstance(value, str):
        return value
    if isinstance(value, File):
        return value.path
    if value is None or isinstance(value, int | float):
        return str(value)
    if isinstance(value, list) and all(isinstance(item, str | int | float) for item in value):
        return join([repr(item) for item in value], ", ", "[{}]")
    label = value.label if isinstance(value, Unknown) else dotted(value)
    return Holed(f"{{{last_part(label) or 'value'}}}")


def join(parts: list[str], separator: str = "", frame: str = "{}") -> str:
    if sum(map(len, parts)) + len(separator) * len(parts) > MAX_LENGTH:
        return Holed("{text}")
    joined = frame.format(separator.join(parts))
    return Holed(joined) if any(isinstance(part, Holed) for part in parts) else joined


def dotted(value: Value) -> str:
    """The name by which a class or function is imported."""
    if isinstance(value, External | Made):
        return value.name
    if isinstance(value, Generic):
        return dotted(value.origin)
    if isinstance(value, Class):
        return f"{value.body.module.name}.{value.node.name}"
    if isinstance(value, Function) and value.scope.parent is None:
        return f"{value.scope.module.name}.{value.name}"
    return ""


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def spelling(node: ast.AST) -> str:
    """`a.b.c` for `a.b(x)[0].c`."""
    parts = []
    while isinstance(node, ast.Attribute | ast.Call | ast.Subscript | ast.Await):
        if isinstance(node, ast.Attribute):
            parts.append(node.attr)
        node = node.func if isinstance(node, ast.Call) else node.value
    return ".".join([getattr(node, "id", ""), *reversed(parts)])
