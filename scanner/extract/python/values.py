"""What an expression can stand for, and the names in view. Strings, numbers, None, lists and dicts are themselves."""

from __future__ import annotations

import ast
import math
from bisect import bisect_right, insort
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from scanner.extract.python.modules import Module
from scanner.extract.python.syntax import Definition, spelling

Value = Any
MISSING = object()
BindingTime = tuple[float, float]  # The position of a statement in its module or class, then a count of bindings.
MAX_OPTIONS = 40
MAX_LENGTH = 1_000_000  # Of a string or list: a few lines that double one would otherwise fill the memory.


class Place(NamedTuple):
    path: str
    line: int
    column: int = 0


class IncompleteText(str):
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
class CallResult:
    """The result of calling something from outside the repository."""

    name: str
    arguments: Arguments
    place: Place


@dataclass(eq=False)
class Generic:
    origin: Value
    arguments: list[Value]
    scope: Namespace  # Where quoted names among the arguments are looked up.


@dataclass(eq=False)
class Function:
    node: Definition | ast.Lambda
    scope: Namespace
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
    body: Namespace
    ancestors: Lazy  # Classes and Externals, in the order that attributes are looked up.
    attributes: dict[str, Value] = field(default_factory=dict)
    is_adopted: bool = False  # Its base classes have had their say.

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


@dataclass(eq=False)
class Frame:
    """One module, class body or call.

    The statements of a module or class are followed only when a name that they touch is asked for.
    A value that is worked out late must still see names as they were, so every binding is kept.
    """

    module: Module
    node: ast.AST
    parent: Namespace | None
    root: str  # The file whose code led here.
    function: Function | None = None
    calls: int = 0  # How many lie between the file's own code and here.
    cls: Class | None = None
    history: dict[str, list[tuple[BindingTime, Value]]] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)
    followed: set[int] = field(default_factory=set)
    shared: set[str] = field(default_factory=set)  # Declared `global`.
    returns: list[tuple[bool, Value]] = field(default_factory=list)  # Each with whether it is unlikely.
    yields: list[Value] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Namespace:
    """A frame as one statement sees it."""

    frame: Frame
    position: float = math.inf
    clock: float = math.inf
    likely: bool | None = None  # In a branch that is decided at run time: whether the defaults take it.

    @property
    def module(self) -> Module:
        return self.frame.module

    @property
    def parent(self) -> Namespace | None:
        return self.frame.parent

    def place(self, node: ast.stmt | ast.expr) -> Place:
        return Place(self.module.path, node.lineno, node.col_offset)

    def now(self) -> Namespace:
        return Namespace(self.frame, self.position, min(self.clock, len(self.frame.log)), self.likely)

    def child(self, node: ast.AST) -> Namespace:
        return Namespace(Frame(self.module, node, self, self.frame.root, calls=self.frame.calls))

    def bind(self, name: str, value: Value) -> None:
        frame = self.frame
        frame.log.append(name)
        insort(frame.history.setdefault(name, []), ((self.position, len(frame.log)), value), key=itemgetter(0))

    def get(self, name: str) -> Value:
        history = self.frame.history.get(name, [])
        count = bisect_right(history, (self.position, self.clock), key=itemgetter(0))
        return history[count - 1][1] if count else MISSING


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
    return value is None or (
        isinstance(value, str | int | float | list | dict) and not isinstance(value, IncompleteText)
    )


def truth(value: Value) -> bool | None:
    """None if it cannot be told."""
    if isinstance(value, Either):
        verdicts = set(map(truth, value.options))
        return verdicts.pop() if len(verdicts) == 1 else None
    if isinstance(value, Unknown | External | CallResult):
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
    return IncompleteText(f"{{{last_part(label) or 'value'}}}")


def join(parts: list[str], separator: str = "", frame: str = "{}") -> str:
    if sum(map(len, parts)) + len(separator) * len(parts) > MAX_LENGTH:
        return IncompleteText("{text}")
    joined = frame.format(separator.join(parts))
    return IncompleteText(joined) if any(isinstance(part, IncompleteText) for part in parts) else joined


def dotted(value: Value) -> str:
    """The name by which a class or function is imported."""
    if isinstance(value, External | CallResult):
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
