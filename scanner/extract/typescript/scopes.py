"""Names, and the state and bounds of one run of the evaluator."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from tree_sitter import Node

from scanner.extract.typescript.syntax import File, Place
from scanner.extract.typescript.values import Binding, Class, Func, Obj, Unknown, Value

if TYPE_CHECKING:
    from scanner.extract.typescript.project import Project
    from scanner.extract.typescript.sites import Site

T = TypeVar("T")
STEPS = 40_000  # For one attempt. It grows with the size of the files loaded.
BYTES_PER_STEP = 4
TOTAL_STEPS = 300_000  # For a run, besides one attempt's.
FEW_STEPS = 2_000
MAX_DEPTH = 170


class Exhausted(Exception):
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
    run: Run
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
    doubt: int = 0
    returns: list[Value] = field(default_factory=list)


class Scope:
    __slots__ = ("bindings", "declared", "doubt", "frame", "module", "parent", "run")

    def __init__(self, module: Module, parent: Scope | None, frame: Frame, declared: dict[str, Node]) -> None:
        self.module, self.run, self.parent, self.frame = module, module.run, parent, frame
        self.declared = declared  # Bound on first use.
        self.bindings: dict[str, Binding] = {}
        self.doubt = module.run.doubt if parent else 0

    def inner(self, block: Node | None = None, frame: Frame | None = None) -> Scope:
        declared = self.run.project.declarations(block) if block else {}
        return Scope(self.module, self, frame or self.frame, declared)

    def place(self, node: Node) -> Place:
        return Place(self.module.file.path, node)


class Run:
    """Evaluation mutates objects, so each located file gets a run of its own and shares only syntax."""

    def __init__(self, project: Project) -> None:
        self.project = project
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
        self.called: set[tuple[int, Scope, int]] = set()
        self.blind_calls: dict[tuple[int, Scope, int, int, bool], Value] = {}  # Results for unknown arguments.
        self.stand_ins: dict[str, Func] = {}  # Methods that a parameter of unknown class is taken to have.
        self.callers: list[Place] = []  # The calls under way, outermost first.
        self.active: list[int] = []  # The node ids of the functions and classes under way.
        self.doubt = 0  # How many undecided conditions enclose the code being evaluated.
        self.allowance, self.steps, self.depth, self.spent = STEPS, 0, 0, 0

    @property
    def is_over_budget(self) -> bool:
        """Past this point callers are not followed, and each attempt gets only a few steps."""
        return self.spent > TOTAL_STEPS + self.allowance

    def spend(self, steps: int) -> None:
        self.steps -= steps
        self.spent += steps
        if self.steps < 0:
            raise Exhausted

    def attempt(self, work: Callable[[], T]) -> T | Unknown:
        """Bounded work, which leaves the run usable when it is cut short."""
        saved = self.steps, self.depth, self.doubt, self.callers, self.active
        self.steps = FEW_STEPS if self.is_over_budget else self.allowance
        self.doubt, self.callers, self.active = 0, [], []
        try:
            return work()
        except (Exhausted, RecursionError):
            return Unknown()
        finally:
            self.steps, self.depth, self.doubt, self.callers, self.active = saved

    @contextmanager
    def doubting(self) -> Iterator[None]:
        self.doubt += 1
        try:
            yield
        finally:
            self.doubt -= 1

    def record(self, site: Site, arguments: list[Value], scope: Scope) -> Hit:
        hit = Hit(site, arguments, scope, tuple(self.callers))
        self.hits[site].append(hit)
        self.sure_hits += not site.rule.is_guess
        return hit
