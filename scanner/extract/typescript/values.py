"""What the evaluator computes with, its names and its bounds. Arrays and sets are lists; `undefined` is None.

Values are made so often that `frozen` would cost, so even those that are never altered go without it.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tree_sitter import Node

from scanner.extract.typescript.project import Project
from scanner.extract.typescript.sites import Site
from scanner.extract.typescript.syntax import File, Place
from scanner.model.base import Json

Value: TypeAlias = Any  # A number, bool, str, list, None, NULL or one of the classes below.
MAX_TEXT = 400_000
MAX_ITEMS = 50_000
MAX_DEPTH = 170
STEPS = 40_000  # For one attempt. It grows with the size of the files loaded.
BYTES_PER_STEP = 4
TOTAL_STEPS = 300_000  # For a run, besides one attempt's.
FEW_STEPS = 2_000
FRUITLESS_STEPS = 60_000  # For following callers, since one last told us something.
STALLED_STEPS = 100_000  # For one caller, since it last reached the site or a new one. It grows with the largest file.
STEPS_AFTER_STALL = 20_000  # For the remaining callers, since one last told us something.
T = TypeVar("T")


class Null(Enum):
    NULL = "null"


NULL = Null.NULL


@dataclass(eq=False, slots=True)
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
    literal: Obj | None = None  # The object that it is written in, which is `this` unless a call gives another.


@dataclass(eq=False, slots=True)
class Class:
    node: Node
    scope: Scope
    parent: Value
    methods: dict[str, Node] = field(default_factory=dict)
    statics: Obj = field(default_factory=Obj)

    def lineage(self) -> list[Class]:
        return [self, *self.parent.lineage()] if isinstance(self.parent, Class) else [self]


@dataclass(eq=False, slots=True)
class Method:
    """A built-in method, with its receiver."""

    receiver: Value
    name: str


@dataclass(eq=False, slots=True)
class Either:
    """One of several values, chosen at run time."""

    options: tuple[Value, ...]


@dataclass(eq=False, slots=True)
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
    conditions: int = 0

    def get(self) -> Value:
        if compute := self.compute:
            self.compute, self.value = None, CIRCULAR
            try:
                self.value = compute()
            except BaseException:
                self.compute = compute
                raise
        return self.value


@dataclass(frozen=True, eq=False)
class BoundSite:
    """`server.tool.bind(server)`: each call of it arrives at the site."""

    sites: list[Site]


class OutOfSteps(Exception):
    """An attempt ran out of steps."""


@dataclass(eq=False)
class Hit:
    """One arrival at a site. An object or an instance is its own only argument."""

    site: Site
    arguments: list[Value]
    scope: Scope
    callers: tuple[Place, ...]  # Outermost first.


@dataclass(eq=False)
class Module:
    file: File
    run: Evaluation
    sites: dict[int, list[Site]]  # By node id.
    commonjs: Obj = field(default_factory=lambda: Obj({"exports": Obj()}))
    started: bool = False
    scope: Scope = field(init=False)

    @property
    def all_sites(self) -> list[Site]:
        return [site for sites in self.sites.values() for site in sites]


@dataclass(eq=False, slots=True)
class Frame:
    """One call of a function."""

    this: Value
    home: Class | None = None
    conditions: int = 0
    returns: list[Value] = field(default_factory=list)


class Scope:
    __slots__ = ("bindings", "conditions", "declared", "frame", "module", "parent", "run")

    def __init__(self, module: Module, parent: Scope | None, frame: Frame, declared: dict[str, Node]) -> None:
        self.module, self.run, self.parent, self.frame = module, module.run, parent, frame
        self.declared = declared  # Bound on first use.
        self.bindings: dict[str, Binding] = {}
        self.conditions = module.run.conditions if parent else 0

    def inner(self, block: Node | None = None, frame: Frame | None = None) -> Scope:
        declared = self.run.project.declarations(block) if block else {}
        return Scope(self.module, self, frame or self.frame, declared)

    def place(self, node: Node) -> Place:
        return Place(self.module.file.path, node)

    def evaluate(self, node: Node | None) -> Value:
        return self.run.evaluator.evaluate(node, self)

    def call(self, callee: Value, arguments: list[Value]) -> Value:
        return self.run.evaluator.call(callee, arguments, self)


class Evaluator(NamedTuple):
    """The operations that recur through one another. A module reaches those of a higher module through this."""

    evaluate: Callable[[Node | None, Scope], Value]
    execute: Callable[[Node | None, Scope], object]
    call: Callable[[Value, list[Value], Scope], Value]
    lookup: Callable[[str, Scope], Binding | None]
    member: Callable[[Value, str, Scope], Value]


class Evaluation:
    """Evaluation mutates objects, so each located file gets a run of its own and shares only syntax."""

    def __init__(self, project: Project, evaluator: Evaluator) -> None:
        self.project, self.evaluator = project, evaluator
        self.modules: dict[str, Module] = {}
        self.files: set[str] = set()  # Every file read.
        self.broken: set[str] = set()
        self.hits: dict[Site, list[Hit]] = defaultdict(list)
        self.sure_hits = 0  # How many hits are no guess.
        self.closures: dict[int, list[Func]] = defaultdict(list)  # By node id, as are the next four.
        self.instances: dict[int, list[Obj]] = defaultdict(list)
        self.scopes: dict[int, Scope] = {}
        self.tried: dict[int, int] = {}  # How many of a function's closures have been called with unknown arguments.
        self.visited: set[int] = set()
        self.tried_with: set[tuple[object, ...]] = set()  # What each closure so called had captured.
        self.called: set[tuple[int, Scope, int]] = set()
        self.unknown_argument_calls: dict[
            tuple[int, Scope, int, int, bool], Value
        ] = {}  # Results for unknown arguments.
        self.assumed_methods: dict[str, Func] = {}  # Methods that a parameter of unknown class is taken to have.
        self.callers: list[Place] = []  # The calls under way, outermost first.
        self.active: list[int] = []  # The node ids of the functions and classes under way.
        self.conditions = 0  # How many undecided conditions enclose the code being evaluated.
        self.allowance, self.steps, self.depth, self.spent = STEPS, 0, 0, 0
        self._limit = sys.maxsize
        self._awaited: Site | None = None
        self._stalls_at, self._patience = sys.maxsize, STALLED_STEPS

    @property
    def is_over_budget(self) -> bool:
        """Past this point callers are not followed, and each attempt gets only a few steps."""
        return self.spent > TOTAL_STEPS + self.allowance

    @property
    def is_stalled(self) -> bool:
        return self.spent > self._stalls_at

    def allow_for(self, file: File) -> None:
        earned = len(file.data) // BYTES_PER_STEP
        self.allowance += earned
        self.steps += earned
        if (more := STALLED_STEPS + earned - self._patience) > 0:
            self._patience += more
            self._stalls_at += more

    def spend(self, steps: int) -> None:
        self.steps -= steps
        self.spent += steps
        if self.steps < 0 or self.spent > self._stalls_at:
            raise OutOfSteps

    def attempt(self, work: Callable[[], T]) -> T | Unknown:
        """Bounded work, which leaves the run usable when it is cut short."""
        saved = self.steps, self.depth, self.conditions, self.callers, self.active
        self.steps = FEW_STEPS if self.is_over_budget else min(self.allowance, self._limit - self.spent)
        self.conditions, self.callers, self.active = 0, [], []
        try:
            return work()
        except (OutOfSteps, RecursionError):
            return Unknown()
        finally:
            self.steps, self.depth, self.conditions, self.callers, self.active = saved

    @contextmanager
    def seeking(self, site: Site, limit: int) -> Iterator[None]:
        """A caller may run the whole program. Its attempts end when `spent` reaches the limit, or when they stall."""
        self._limit, self._awaited, self._stalls_at = limit, site, self.spent + self._patience
        try:
            yield
        finally:
            self._limit, self._awaited, self._stalls_at = sys.maxsize, None, sys.maxsize

    @contextmanager
    def conditionally(self) -> Iterator[None]:
        self.conditions += 1
        try:
            yield
        finally:
            self.conditions -= 1

    def record(self, site: Site, arguments: list[Value], scope: Scope) -> Hit:
        hit = Hit(site, arguments, scope, tuple(self.callers))
        if self._awaited and (site is self._awaited or not self.hits[site]):
            self._stalls_at = self.spent + self._patience
        self.hits[site].append(hit)
        self.sure_hits += not site.rule.is_guess
        return hit
