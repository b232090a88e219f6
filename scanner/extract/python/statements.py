"""The second layer of the evaluator: statements, names and imports.

A branch that is decided at run time is followed both ways, and an assignment is worked out only if it is used.
"""

import ast
import builtins
import math
import posixpath
from abc import abstractmethod
from functools import partial
from typing import Literal

from scanner.extract.python.expressions import Expressions, as_key
from scanner.extract.python.modules import Modules, changes_its_receiver, flatten, imported_as, names_touched
from scanner.extract.python.syntax import Definition, spelling
from scanner.extract.python.values import (
    MISSING,
    External,
    File,
    Frame,
    Lazy,
    Namespace,
    Package,
    Unknown,
    Value,
    either,
    first,
    force,
    options,
    truth,
)

Exit = Literal["return", "break", "continue"] | None


class Statements(Expressions):
    def __init__(self, modules: Modules, wrappers: frozenset[str]) -> None:
        super().__init__()
        self.modules, self.wrappers = modules, wrappers
        self.texts: dict[str, str] = {}  # The files that the code reads, by their text.
        self.files: set[str] = set()  # Every file that was consulted.
        self._scopes: dict[str, Namespace | None] = {}
        self._searching: set[tuple[str, str]] = set()

    @abstractmethod
    def define(self, node: Definition | ast.ClassDef, scope: Namespace) -> Value: ...

    @abstractmethod
    def declared(self, label: str, annotation: ast.expr | None, scope: Namespace) -> Value: ...

    def module(self, path: str) -> Namespace | None:
        if path not in self._scopes:
            self.files.add(path)
            module = self.modules.get(path)
            module = module.calling(self.wrappers) if module and self.wrappers else module
            self._scopes[path] = Namespace(Frame(module, module.tree, None, path)) if module else None
        return self._scopes[path]

    @property
    def parsed(self) -> list[str]:
        return list(self._scopes)

    def lookup(self, name: str, scope: Namespace) -> Value:
        while (value := self.local(name, scope)) is MISSING and scope.parent:
            scope = scope.parent
        if value is not MISSING:
            return value
        if name == "__file__":
            return File(f"/{scope.module.path}")
        return Unknown(name) if name == "__name__" else self._starred(name, scope)

    def local(self, name: str, scope: Namespace) -> Value:
        owner = scope.frame.node
        if not isinstance(owner, ast.Module | ast.ClassDef):
            return scope.get(name)
        for position in scope.module.index(owner).get(name, []):
            if position <= scope.position:
                self.follow(position, scope)
        value = scope.get(name)
        if value is MISSING and scope.position < math.inf and scope.parent is None:
            return self.local(name, Namespace(scope.frame))  # A forward reference in an annotation.
        return value

    def follow(self, position: int, scope: Namespace) -> None:
        """One statement of a module or class, once."""
        if position not in scope.frame.followed:
            scope.frame.followed.add(position)
            self.execute([vars(scope.frame.node)["body"][position]], Namespace(scope.frame, position))

    def execute(self, block: list[ast.stmt], scope: Namespace) -> Exit:
        for statement in block:
            if self.depth == 0:
                self.reset_budget()
            if leaving := self._execute(statement, scope):
                return leaving
        return None

    def _execute(self, node: ast.stmt, scope: Namespace) -> Exit:
        match node:
            case ast.Assign():
                value = (self.evaluate if _reads_its_target(node) else self.defer)(node.value, scope)
                for target in node.targets:
                    self.assign(target, value, scope)
            case ast.AnnAssign(value=ast.expr() as source):
                self.assign(node.target, self.defer(source, scope), scope)
            case ast.AugAssign():
                old, new = self.defer(node.target, scope), self.defer(node.value, scope)
                self.assign(node.target, self.combine(node.op, force(old), force(new), scope), scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                defined = Lazy(partial(self.define, node, scope.now()))
                scope.bind(node.name, defined)
                if scope.module.is_relevant(node):
                    defined.get()
            case ast.Import() | ast.ImportFrom():
                for alias in node.names:
                    scope.bind(imported_as(alias), Lazy(partial(self._import, node, alias, scope)))
            case ast.Expr():
                self._effect(node.value, scope)
            case ast.Return():
                scope.frame.returns.append((scope.likely is False, node.value and self.defer(node.value, scope)))
                return "return"
            case ast.Raise():
                return "return"
            case ast.Break():
                return "break"
            case ast.Continue():
                return "continue"
            case ast.Global():
                scope.frame.shared.update(node.names)
            case ast.If() | ast.For() | ast.AsyncFor() | ast.While() | ast.Match() if _matters(node, scope):
                return self._control(node, scope)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    value = self.defer(item.context_expr, scope)
                    if item.optional_vars:
                        self.assign(item.optional_vars, value, scope)
                return self.execute(node.body, scope)
            case ast.Try() | ast.TryStar():
                fallbacks = [clause.body for clause in node.handlers if any(map(scope.module.is_relevant, clause.body))]
                leaving = self._branch([node.body + node.orelse, *fallbacks], scope)
                return self.execute(node.finalbody, scope) or leaving
            case _ if type(node).__name__ == "TypeAlias":
                self.assign(vars(node)["name"], self.defer(vars(node)["value"], scope), scope)
        return None

    def _effect(self, node: ast.expr, scope: Namespace) -> None:
        if isinstance(node, ast.Yield) and node.value:
            scope.frame.yields.append(self.evaluate(node.value, scope))
        elif isinstance(node, ast.YieldFrom):
            scope.frame.yields += self.items(self.evaluate(node.value, scope))
        elif scope.module.is_relevant(node) or _has_effect(node):
            self.evaluate(node, scope)

    def _control(self, node: ast.stmt, scope: Namespace) -> Exit:
        match node:
            case ast.If():
                test = self.evaluate(node.test, scope)
                blocks = [node.orelse, node.body] if truth(first(test)) is False else [node.body, node.orelse]
                # A tool behind a switch that is off today is still a tool.
                switched_off = self.depth == 0 and (
                    any(map(scope.module.is_relevant, blocks[1])) or _guards_a_definition(node, scope)
                )
                return self._branch(blocks if truth(test) is None or switched_off else blocks[:1], scope)
            case ast.For() | ast.AsyncFor():
                for item in self.loop_items(node.iter, node, scope):
                    self.step()
                    self.assign(node.target, item, scope)
                    if (leaving := self.execute(node.body, scope)) in ("return", "break"):
                        return leaving if leaving == "return" else None
            case ast.While():
                self._branch([node.body, []], scope)
            case ast.Match():
                return self._branch([*(case.body for case in node.cases), []], scope)
        return None

    def _branch(self, blocks: list[list[ast.stmt]], scope: Namespace) -> Exit:
        """Follow each block from the same start, likeliest first, then merge what they bound."""
        if len(blocks) == 1:
            return self.execute(blocks[0], scope)
        before, log = scope.now(), scope.frame.log
        exits, outcomes = [], []
        for block in blocks:
            start, likely = len(log), block is blocks[0] and scope.likely is not False
            exits.append(self.execute(block, Namespace(scope.frame, scope.position, likely=likely)))
            bound = {name: scope.get(name) for name in log[start:]}
            bound = {name: value for name, value in bound.items() if value is not before.get(name)}
            for name in bound:
                scope.bind(name, before.get(name))
            if exits[-1] != "return":
                outcomes.append(bound)
        for name in {name: None for bound in outcomes for name in bound}:
            values = [bound.get(name, before.get(name)) for bound in outcomes]
            scope.bind(name, Lazy(partial(either, [value for value in values if value is not MISSING])))
        return exits[0] if all(exits) else None

    def assign(self, target: ast.expr, value: Value, scope: Namespace) -> None:
        match target:
            case ast.Name():
                shared = target.id in scope.frame.shared and self.module(scope.module.path)
                (shared or scope).bind(target.id, value)
            case ast.Tuple() | ast.List():
                for position, part in enumerate(target.elts):
                    self.assign(part, Lazy(partial(_unpack, value, position, target)), scope)
            case ast.Starred():
                self.assign(target.value, value, scope)
            case ast.Attribute():
                for owner in options(self.evaluate(target.value, scope)):
                    self.set_attribute(owner, target.attr, value, scope)
            case ast.Subscript():
                if isinstance(owner := first(self.evaluate(target.value, scope)), dict):
                    _store(owner, as_key(self.evaluate(target.slice, scope)), value, scope)

    def set_attribute(self, owner: Value, name: str, value: Value, scope: Namespace) -> None:
        if isinstance(attributes := getattr(owner, "attributes", None), dict):
            _store(attributes, name, value, scope)

    def _import(self, node: ast.Import | ast.ImportFrom, alias: ast.alias, scope: Namespace) -> Value:
        if isinstance(node, ast.Import):
            return self.package(alias.name if alias.asname else imported_as(alias), 0, scope)
        source = self.package(node.module or "", node.level, scope)
        if isinstance(source, Package):
            return self.member(source, alias.name)
        return self.package(f"{source.name}.{alias.name}", 0, scope)  # A folder needs no `__init__.py`.

    def package(self, name: str, level: int, scope: Namespace) -> Package | External:
        stem = self.modules.locate(name, level, scope.module.path)
        return External(name) if stem is None else Package(stem, stem.replace("/", ".") if level else name)

    def member(self, package: Package, name: str) -> Value:
        value = self._exported(package, name)
        if value is not MISSING:
            return value
        stem = posixpath.join(package.stem, name)
        return (
            Package(stem, f"{package.name}.{name}")
            if self.modules.file_of(stem)
            else External(f"{package.name}.{name}")
        )

    def _exported(self, package: Package, name: str) -> Value:
        path = self.modules.file_of(package.stem)
        if path is None or (path, name) in self._searching or not (scope := self.module(path)):
            return MISSING
        if _imports_own_module(scope, name):
            return MISSING
        self._searching.add((path, name))
        try:
            return force(self.lookup(name, scope))
        finally:
            self._searching.discard((path, name))

    def _starred(self, name: str, scope: Namespace) -> Value:
        tree, outside = scope.module.tree, MISSING
        for node in flatten([tree.body[position] for position in scope.module.index(tree).get("*", [])]):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                source = self.package(node.module or "", node.level, scope)
                if isinstance(source, Package) and (value := self._exported(source, name)) is not MISSING:
                    return value
                if isinstance(source, External) and not hasattr(builtins, name):
                    outside = External(f"{source.name}.{name}")
        return outside


def _imports_own_module(scope: Namespace, name: str) -> bool:
    """`from . import name` in an `__init__.py`."""
    tree = scope.module.tree
    statements = [tree.body[position] for position in scope.module.index(tree).get(name, [])]
    return (
        len(statements) == 1
        and isinstance(node := statements[0], ast.ImportFrom)
        and ((node.module, node.level) == (None, 1) and any(alias.name == name for alias in node.names))
    )


def _reads_its_target(node: ast.Assign) -> bool:
    """`f.__doc__ = f.__doc__.format()` cannot wait: only names remember what they were."""
    target = node.targets[0]
    if isinstance(target, ast.Attribute):
        return any(getattr(part, "attr", None) == target.attr for part in ast.walk(node.value))
    root = spelling(target).partition(".")[0] if isinstance(target, ast.Subscript) else None
    return bool(root) and any(getattr(part, "id", None) == root for part in ast.walk(node.value))


def _has_effect(node: ast.expr) -> bool:
    parts = spelling(node).split(".")
    sets_attributes = parts == ["setattr"] or parts[-1] in ("__init__", "update_wrapper")
    return sets_attributes or changes_its_receiver(node) or (len(parts) == 2 and parts[0] == "self")


def _matters(node: ast.stmt, scope: Namespace) -> bool:
    """Code that only logs, checks or raises is passed over, along with whatever its condition would import."""
    return scope.module.is_relevant(node) or any(
        names_touched(inner)
        or isinstance(inner, ast.Return | ast.Break | ast.Continue)
        or (isinstance(inner, ast.Expr) and (isinstance(inner.value, ast.Yield) or _has_effect(inner.value)))
        for inner in flatten([node])
    )


def _unpack(value: Value, position: int, target: ast.Tuple | ast.List) -> Value:
    value = first(value)
    star = next((at for at, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
    spare = len(value) - len(target.elts) if isinstance(value, list) else -2
    if spare < -1 or (star is None and spare):
        return Unknown()
    if position == star:
        return value[position : position + spare + 1]
    return value[position + spare if star is not None and position > star else position]


def _store(entries: dict[Value, Value], key: Value, value: Value, scope: Namespace) -> None:
    if scope.likely is not None and key in entries:
        value = Lazy(partial(either, [value, entries[key]] if scope.likely else [entries[key], value]))
    elif scope.likely is False:
        value = NonDefault(value)
    entries[key] = value


class NonDefault(Lazy):
    """Set only in a branch that the defaults do not take, so that a class's own value comes before it."""

    def __init__(self, value: Value) -> None:
        super().__init__(lambda: value)


def _guards_a_definition(node: ast.If, scope: Namespace) -> bool:
    """`if not self.files: return`, above a tool. What an object holds when it is new says little about later."""
    function, is_exit = scope.frame.function, isinstance(node.body[-1], ast.Return | ast.Raise)
    if not (function and function.owner and is_exit and isinstance(function.node, Definition)):
        return False
    below = (each for each in function.node.body if each.lineno > node.lineno)
    return any(map(scope.module.is_relevant, below)) and "self." in ast.unparse(node.test)
