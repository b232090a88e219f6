"""Names, and what each was bound to at each moment."""

from __future__ import annotations

import ast
import math
from bisect import bisect_right, insort
from dataclasses import dataclass, field
from operator import itemgetter

from scanner.extract.python.modules import Module
from scanner.extract.python.values import Class, Function, Place, Value

MISSING = object()
Moment = tuple[float, float]  # The position of a statement in its module or class, then a count of bindings.


@dataclass(eq=False)
class Frame:
    """One module, class body or call.

    The statements of a module or class are followed only when a name that they touch is asked for.
    A value that is worked out late must still see names as they were, so every binding is kept.
    """

    module: Module
    node: ast.AST
    parent: Scope | None
    root: str  # The file whose code led here.
    function: Function | None = None
    calls: int = 0  # How many lie between the file's own code and here.
    cls: Class | None = None
    history: dict[str, list[tuple[Moment, Value]]] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)
    followed: set[int] = field(default_factory=set)
    shared: set[str] = field(default_factory=set)  # Declared `global`.
    returns: list[tuple[bool, Value]] = field(default_factory=list)  # Each with whether it is unlikely.
    yields: list[Value] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Scope:
    """A frame as one statement sees it."""

    frame: Frame
    position: float = math.inf
    clock: float = math.inf
    likely: bool | None = None  # In a branch that is decided at run time: whether the defaults take it.

    @property
    def module(self) -> Module:
        return self.frame.module

    @property
    def parent(self) -> Scope | None:
        return self.frame.parent

    def place(self, node: ast.stmt | ast.expr) -> Place:
        return Place(self.module.path, node.lineno, node.col_offset)

    def now(self) -> Scope:
        return Scope(self.frame, self.position, min(self.clock, len(self.frame.log)), self.likely)

    def child(self, node: ast.AST) -> Scope:
        return Scope(Frame(self.module, node, self, self.frame.root, calls=self.frame.calls))

    def bind(self, name: str, value: Value) -> None:
        frame = self.frame
        frame.log.append(name)
        insort(frame.history.setdefault(name, []), ((self.position, len(frame.log)), value), key=itemgetter(0))

    def get(self, name: str) -> Value:
        history = self.frame.history.get(name, [])
        count = bisect_right(history, (self.position, self.clock), key=itemgetter(0))
        return history[count - 1][1] if count else MISSING
