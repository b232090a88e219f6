"""The first layer of the evaluator: expressions."""

import ast
import builtins
import operator
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from scanner.extract.python.syntax import spelling
from scanner.extract.python.values import (
    MAX_LENGTH,
    MISSING,
    Arguments,
    CallResult,
    Class,
    Either,
    External,
    File,
    Function,
    Generic,
    IncompleteText,
    Instance,
    Lazy,
    Member,
    Namespace,
    Unknown,
    Value,
    assumed,
    dotted,
    either,
    first,
    force,
    is_data,
    join,
    options,
    plain,
    text,
    truth,
)

MAX_DEPTH = 70
MAX_STEPS = 3_000_000  # For one file.
STEP_BUDGET = 8_000  # Steps between one sign of progress and the next.
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
EMPTY, OTHER_TYPE = "inspect.Parameter.empty", "inspect.Parameter.annotation"
PLAIN_TYPES = {name: f"builtins.{name}" for name in ("str", "int", "float", "bool", "list", "dict")}
_CLASSES = {EMPTY, OTHER_TYPE, *PLAIN_TYPES.values()}
_ORDER: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_DEFINES = re.compile(r"(get|list|load|build|create)_\w*(tools|prompt|instructions?)$")  # Other awaits are I/O.
_PERCENT = re.compile(r"%(?:\((\w+)\))?[-.\d]*([sdrf%])")


class TooComplex(Exception):
    pass


class Expressions(ABC):
    def __init__(self) -> None:
        self.steps = self.depth = 0
        self.budget = STEP_BUDGET

    @abstractmethod
    def lookup(self, name: str, scope: Namespace) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value, scope: Namespace) -> None: ...

    @abstractmethod
    def attribute(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value: ...

    def reset_budget(self) -> None:
        self.budget = STEP_BUDGET

    def step(self) -> bool:
        self.steps += 1
        self.budget -= 1
        if self.steps > MAX_STEPS:
            raise TooComplex
        return self.budget > 0 and self.depth < MAX_DEPTH

    def evaluate(self, node: ast.expr, scope: Namespace) -> Value:
        if isinstance(node, ast.Constant):
            return Unknown("bytes") if isinstance(node.value, bytes | complex) else node.value
        if not self.step():
            return Unknown()
        self.depth += 1
        try:
            return force(self._evaluate(node, scope))
        finally:
            self.depth -= 1

    def defer(self, node: ast.expr, scope: Namespace) -> Value:
        if isinstance(node, ast.Constant) or scope.module.is_relevant(node):
            return self.evaluate(node, scope)
        then = scope.now()
        return Lazy(lambda: self.evaluate(node, then))

    def _evaluate(self, node: ast.expr, scope: Namespace) -> Value:
        match node:
            case ast.Name():
                value = self.lookup(node.id, scope)
                if value is MISSING:
                    return External(f"builtins.{node.id}") if hasattr(builtins, node.id) else Unknown(node.id)
                return value
            case ast.Attribute():
                return either(self.attribute(owner, node.attr) for owner in options(self.evaluate(node.value, scope)))
            case ast.Call():
                callee, arguments = self.evaluate(node.func, scope), self.arguments(node, scope)
                return self.call(callee, arguments, node, scope)
            case ast.Subscript():
                owner = self.evaluate(node.value, scope)
                return either(self._subscript(option, node.slice, scope) for option in options(owner))
            case ast.List() | ast.Tuple() | ast.Set():
                return list(map(force, self._spread(node.elts, scope)))
            case ast.Dict():
                return self.dictionary(node, scope)
            case ast.JoinedStr():
                return join([text(self.evaluate(part, scope)) for part in node.values])
            case ast.FormattedValue():
                value = plain(self.evaluate(node.value, scope))
                return repr(value) if node.conversion == ord("r") and type(value) is str else value
            case ast.Await() if scope.module.is_relevant(node) or _DEFINES.search(spelling(node)):
                return self.evaluate(node.value, scope)
            case ast.BinOp():
                return self._chain(node, scope)
            case ast.BoolOp():
                return self._boolean(node, scope)
            case ast.UnaryOp():
                return _unary(node.op, self.evaluate(node.operand, scope))
            case ast.Compare(ops=[op], comparators=[right]):
                return _compare(op, self.evaluate(node.left, scope), self.evaluate(right, scope))
            case ast.IfExp():
                test = self.evaluate(node.test, scope)
                ordered = [node.orelse, node.body] if truth(first(test)) is False else [node.body, node.orelse]
                return either(self.evaluate(branch, scope) for branch in ordered[: 2 if truth(test) is None else 1])
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return [self.evaluate(node.elt, inner) for inner in self._rounds(node.generators, node, scope)]
            case ast.DictComp():
                rounds = self._rounds(node.generators, node, scope)
                return {as_key(self.evaluate(node.key, at)): self.evaluate(node.value, at) for at in rounds}
            case ast.Lambda():
                return Function(node, scope)
            case ast.NamedExpr():
                value = self.evaluate(node.value, scope)
                self.assign(node.target, value, scope)
                return value
        return Unknown()

    def arguments(self, node: ast.Call, scope: Namespace) -> Arguments:
        arguments = Arguments(self._spread(node.args, scope))
        for keyword in node.keywords:
            if keyword.arg:
                arguments.keywords[keyword.arg] = self.defer(keyword.value, scope)
                continue
            for key, value in entries(self.evaluate(keyword.value, scope)).items():
                if isinstance(key, str):
                    arguments.keywords[key] = value
                else:
                    arguments.open = True
        return arguments

    def dictionary(self, node: ast.Dict, scope: Namespace) -> Value:
        result: dict[Value, Value] = {}
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                result.update(entries(self.evaluate(value, scope)))
            else:
                result[as_key(self.evaluate(key, scope))] = self.evaluate(value, scope)
        return result

    def items(self, value: Value) -> list[Value]:
        """What a loop would visit. An Unknown stands for the part that cannot be told."""
        found: list[Value] = []
        for option in options(value):
            if isinstance(option, Class) and option.is_enum:
                names = [name for name in option.body.module.index(option.node) if not name.startswith("_")]
                found += [member for name in names if isinstance(member := self.attribute(option, name), Member)]
            elif isinstance(option, list | dict):
                seen = set(map(id, found))
                found += [force(item) for item in option if id(item) not in seen]
        if found or isinstance(first(value), list | dict):
            return found
        return [first(value) if isinstance(first(value), Unknown) else Unknown(dotted(first(value)) or "item")]

    def loop_items(self, node: ast.expr, body: ast.stmt | ast.expr, scope: Namespace) -> list[Value]:
        return self.items(self.evaluate(node, scope))

    def _spread(self, nodes: list[ast.expr], scope: Namespace) -> list[Value]:
        values = []
        for node in nodes:
            starred = isinstance(node, ast.Starred)
            values += self.items(self.evaluate(vars(node)["value"], scope)) if starred else [self.defer(node, scope)]
        return values if len(values) <= MAX_LENGTH else [Unknown()]

    def _rounds(self, loops: list[ast.comprehension], whole: ast.expr, scope: Namespace) -> Iterator[Namespace]:
        if not loops:
            yield scope
            return
        for item in self.loop_items(loops[0].iter, whole, scope):
            if not self.step():
                yield scope.child(loops[0])  # With its variables unknown, in place of the rest.
                return
            inner = scope.child(loops[0])
            self.assign(loops[0].target, item, inner)
            if all(truth(self.evaluate(test, inner)) is not False for test in loops[0].ifs):
                yield from self._rounds(loops[1:], whole, inner)

    def _subscript(self, owner: Value, index: ast.expr, scope: Namespace) -> Value:
        if isinstance(index, ast.Slice):
            parts = (index.lower, index.upper, index.step)
            bounds: list[Value] = [part and plain(self.evaluate(part, scope)) for part in parts]
            known = is_data(owner) and all(isinstance(bound, int | None) for bound in bounds) and bounds[2] != 0
            return owner[slice(*bounds)] if known and isinstance(owner, str | list) else Unknown()
        if isinstance(owner, Class | Generic | External) and dotted(owner) != "os.environ":
            return Generic(owner, self._spread(index.elts if isinstance(index, ast.Tuple) else [index], scope), scope)
        key = as_key(self.evaluate(index, scope))
        if isinstance(owner, dict) and key in owner:
            return owner[key]
        if isinstance(owner, dict) and isinstance(key, Unknown) and (rows := any_row(owner)):
            return either(rows)
        if isinstance(owner, list | str) and isinstance(key, int) and -len(owner) <= key < len(owner):
            return owner[key]
        return Unknown(key if isinstance(key, str) else spelling(index))

    def _chain(self, node: ast.BinOp, scope: Namespace) -> Value:
        """Without recursion, since a long text is often a sum of hundreds of lines."""
        links = [node]
        while isinstance(links[-1].left, ast.BinOp):
            links.append(links[-1].left)
        value = self.evaluate(links[-1].left, scope)
        for link in reversed(links):
            value = self.combine(link.op, value, self.evaluate(link.right, scope), scope)
        return value

    def combine(self, op: ast.operator, one: Value, other: Value, scope: Namespace) -> Value:
        left, right = plain(one), plain(other)
        if isinstance(op, ast.Add | ast.BitOr) and (isinstance(left, list) or isinstance(right, list)):
            joined = self.items(one) + self.items(other)
            return joined if len(joined) <= MAX_LENGTH else Unknown()
        if isinstance(op, ast.BitOr):
            if isinstance(left, dict) or isinstance(right, dict):
                return entries(left) | entries(right)
            return Generic(External("typing.Union"), [left, right], scope)
        if isinstance(op, ast.Add) and (isinstance(left, str) or isinstance(right, str)):
            return join([text(left), text(right)])
        if isinstance(op, ast.Mod) and isinstance(left, str):
            return _percent(left, right)
        if isinstance(op, ast.Div) and isinstance(left, File) and is_data(right):
            return File(posixpath.join(left.path, text(right)))
        if isinstance(op, ast.Mult) and isinstance(left, str) and isinstance(right, int) and right < 1000:
            return join([left] * right)
        if all(isinstance(side, int | float) and abs(side) < 2**64 for side in (left, right)):
            if isinstance(op, ast.Pow) and isinstance(right, int) and 0 <= right <= 64 and isinstance(left, int):
                return left**right
            if type(op) in _ARITHMETIC and (right or not isinstance(op, ast.Div | ast.FloorDiv)):
                return _ARITHMETIC[type(op)](left, right)
        return Unknown()

    def _boolean(self, node: ast.BoolOp, scope: Namespace) -> Value:
        stops_at = isinstance(node.op, ast.Or)
        found: list[Value] = []
        for part in node.values[:-1]:
            value = self.evaluate(part, scope)
            found += [option for option in options(value) if truth(option) in (stops_at, None)]
            if truth(value) is stops_at:
                return either(found)
        last = self.evaluate(node.values[-1], scope)
        # Of `given or "default"`, the default is the part that can be read.
        vague = [option for option in found if truth(option) is None and is_data(first(last))]
        return either([*(option for option in found if truth(option) is not None or not vague), last, *vague])


def as_key(value: Value) -> Value:
    value = plain(value)
    return Unknown() if isinstance(value, list | dict) else value


def any_row(table: dict[Value, Value]) -> list[Value]:
    """What a table of functions, or of lists of them, may give for a key that is chosen at run time."""
    return [row for row in map(force, table.values()) if isinstance(row, Function | Class | list)]


def entries(value: Value) -> dict[Value, Value]:
    """An Unknown key stands for the entries that cannot be told."""
    value = first(value)
    return value if isinstance(value, dict) else {Unknown(): Unknown()}


def _unary(op: ast.unaryop, value: Value) -> Value:
    if isinstance(op, ast.Not):
        return either(Unknown() if truth(option) is None else not truth(option) for option in options(value))
    value = plain(value)
    return -value if isinstance(op, ast.USub) and isinstance(value, int | float) else Unknown()


def _compare(op: ast.cmpop, one: Value, other: Value) -> Value:
    verdict = _holds(op, plain(one), plain(other))
    if verdict is None:
        return Unknown()
    verdict ^= isinstance(op, ast.IsNot | ast.NotEq | ast.NotIn)
    return assumed(verdict) if isinstance(one, Either) or isinstance(other, Either) else verdict


def _holds(op: ast.cmpop, left: Value, right: Value) -> bool | None:
    if isinstance(op, ast.Is | ast.IsNot) and isinstance(left, CallResult) and left is right:  # A sentinel.
        return True
    known = [side.name for side in (left, right) if isinstance(side, External) and side.name in _CLASSES]
    is_comparable = len(known) == 2 or (known == [EMPTY] and any(map(is_data, (left, right))))
    if is_comparable and isinstance(op, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
        return len(known) == 2 and known[0] == known[1]
    if any(isinstance(side, Unknown | CallResult | External | IncompleteText) for side in (left, right)):
        return None
    if isinstance(op, ast.In | ast.NotIn):
        if isinstance(left, str) and isinstance(right, str):
            return left in right
        if not isinstance(right, list | dict) or isinstance(left, list | dict):
            return None
        members = right if isinstance(right, dict) else list(map(plain, right))
        return left in members or (None if any(isinstance(member, Unknown) for member in members) else False)
    if type(op) in _ORDER:
        numbers = isinstance(left, int | float) and isinstance(right, int | float)
        return bool(_ORDER[type(op)](left, right)) if numbers else None
    if isinstance(left, list | dict | Instance) and type(left) is type(right):
        return None
    return bool(left == right)


def _percent(template: str, given: Value) -> str:
    values = iter(given if isinstance(given, list) else [given])
    parts = _PERCENT.split(template)
    pieces = [parts[0]]
    for name, kind, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        value = "%" if kind == "%" else entries(given).get(name, Unknown(name)) if name else next(values, Unknown())
        pieces += [text(value), after]
    return join(pieces)
