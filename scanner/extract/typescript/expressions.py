"""The value of an expression."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress

from tree_sitter import Node

from scanner.extract.typescript import builtins, calls, members, statements
from scanner.extract.typescript.operations import (
    defaulted,
    either,
    equal,
    is_known_text,
    is_nullish,
    joined,
    options,
    truth,
    unknown_from,
    written,
)
from scanner.extract.typescript.syntax import (
    CALLS,
    CLASSES,
    FUNCTIONS,
    WRAPPERS,
    bare,
    field,
    has_keyword,
    parts,
    spelling,
    text,
    unescape,
)
from scanner.extract.typescript.values import (
    MAX_DEPTH,
    NULL,
    Class,
    Either,
    Evaluator,
    Func,
    Method,
    Obj,
    OutOfSteps,
    Scope,
    Text,
    Unknown,
    Value,
)

_ARITHMETIC: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "**": operator.pow,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LOGICAL = ("&&", "||", "??")


def evaluate(node: Node | None, scope: Scope) -> Value:
    if node is None:
        return None
    run = scope.run
    run.steps -= 1  # `spend`, without the call.
    run.spent += 1
    if run.steps < 0:
        raise OutOfSteps
    read = _READERS.get(node.type)
    if read is None or run.depth > MAX_DEPTH:
        return Unknown()
    run.depth += 1
    value = read(node, scope)
    run.depth -= 1
    return value


def _identifier(node: Node, scope: Scope) -> Value:
    name = text(node)
    binding = statements.lookup(name, scope)
    return binding.get() if binding else builtins.global_value(name, scope)


def _number(node: Node, scope: Scope) -> Value:
    source = text(node).replace("_", "").removesuffix("n")
    try:
        return _tidy(float(int(source, 0) if source[1:2].lower() in ("x", "o", "b") else source))
    except (ValueError, OverflowError):
        return Unknown()


def _tidy(number: Value) -> Value:
    return int(number) if isinstance(number, float) and number.is_integer() and abs(number) <= 2**53 else number


def _template(node: Node, scope: Scope) -> Value:
    source, offset, position = node.text or b"", node.start_byte, 1
    pieces: list[Value] = []
    for part in node.named_children:
        if part.type == "template_substitution":
            pieces.append(unescape(source[position : part.start_byte - offset].decode(errors="replace")))
            pieces += (evaluate(inner, scope) for inner in parts(part))
            position = part.end_byte - offset
    result = joined([*pieces, unescape(source[position:-1].decode(errors="replace"))])
    if isinstance(result, Text) and not any(isinstance(p, Text) and 2 * len(p) > len(result) for p in pieces):
        result.origin = scope.place(node)
    return result


def _object(node: Node, scope: Scope) -> Value:
    result = Obj(place=scope.place(node))
    for part in parts(node):
        if part.type == "pair":
            members.put(result, members.key_of(field(part, "key"), scope), evaluate(field(part, "value"), scope))
        elif part.type == "shorthand_property_identifier":
            members.put(result, text(part), _identifier(part, scope))
        elif part.type == "spread_element":
            members.merge(result, evaluate(parts(part)[0], scope), scope)
        elif part.type == "method_definition" and not has_keyword(part, "set"):
            members.put(result, members.key_of(field(part, "name"), scope), calls.property_of(part, result, scope))
    for each in result.props.values():
        if type(each) is Func and each.literal is None and node.start_byte < each.node.start_byte < node.end_byte:
            each.literal = result
    scope.run.visited.add(node.id)
    for site in scope.module.sites.get(node.id, ()):
        hit = scope.run.record(site, [result], scope)
        if site.rule.named_by_key and result.hit is None and "name" not in result.props:
            result.hit = hit
    return result


def _member(node: Node, scope: Scope) -> Value:
    holder, key = field(node, "object"), text(field(node, "property"))
    if holder and holder.type == "super":
        parent = scope.frame.home.parent if scope.frame.home else None
        return (isinstance(parent, Class) and members.method_of(parent, key, scope.frame.this)) or Unknown(key)
    return members.member(evaluate(holder, scope), key, scope)


def _subscript(node: Node, scope: Scope) -> Value:
    return members.indexed(evaluate(field(node, "object"), scope), evaluate(field(node, "index"), scope), scope)


def _binary(node: Node, scope: Scope) -> Value:
    chain = []
    left: Node | None = node
    while left and left.type == "binary_expression":  # A long `a + b + c` nests too deep for recursion.
        chain.append(left)
        left = field(left, "left")
    value = evaluate(left, scope)
    for link in reversed(chain):
        value = combine(text(field(link, "operator")), value, field(link, "right"), scope)
    return value


def combine(sign: str, left: Value, right_node: Node | None, scope: Scope) -> Value:
    if sign in _LOGICAL:
        return _logical(sign, left, right_node, scope)
    right = evaluate(right_node, scope)
    if sign in ("===", "==", "!==", "!="):
        same = either(equal(one, other, len(sign) == 2) for one in options(left) for other in options(right))
        return (same == sign.startswith("=")) if isinstance(same, bool) else unknown_from(left, right)
    if sign == "+" and any(isinstance(option, str) for option in (*options(left), *options(right))):
        return joined([left, right])
    if sign in _ARITHMETIC and isinstance(left, int | float) and isinstance(right, int | float):
        with suppress(ArithmeticError):
            result = _tidy(_ARITHMETIC[sign](float(left), float(right)))
            return Unknown() if isinstance(result, complex) else result
    if sign == "instanceof" and isinstance(right, Class) and not isinstance(left, Unknown | Either):
        return isinstance(left, Obj) and left.cls is not None and right in left.cls.lineage()
    if sign == "in" and is_known_text(left) and isinstance(right, Obj) and not right.cls:
        return left in right.props or (right.gap or False)
    return unknown_from(left, right)


def _logical(sign: str, left: Value, right_node: Node | None, scope: Scope) -> Value:
    def stays(value: Value) -> bool | None:
        if sign == "??":
            return None if isinstance(value, Unknown) else not is_nullish(value)
        verdict = truth(value)
        return None if verdict is None else verdict == (sign == "||")

    verdicts = [stays(option) for option in options(left)]
    if all(verdicts):
        return left
    if all(verdict is False for verdict in verdicts):
        return evaluate(right_node, scope)
    with scope.run.conditionally():
        right = evaluate(right_node, scope)
    if sign == "&&":
        return either([right, False])
    kept = [option for option, verdict in zip(options(left), verdicts, strict=True) if verdict]
    return either([*kept, defaulted(left, right) if None in verdicts else right])


def _ternary(node: Node, scope: Scope) -> Value:
    verdict = truth(evaluate(field(node, "condition"), scope))
    if verdict is not None:
        return evaluate(field(node, "consequence" if verdict else "alternative"), scope)
    with scope.run.conditionally():
        return either([evaluate(field(node, name), scope) for name in ("consequence", "alternative")])


def _unary(node: Node, scope: Scope) -> Value:
    sign, value = text(field(node, "operator")), evaluate(field(node, "argument"), scope)
    if sign == "void":
        return None
    if sign == "!" and (verdict := truth(value)) is not None:
        return not verdict
    if sign in ("-", "+") and isinstance(value, int | float):
        return -value if sign == "-" else value
    if sign == "typeof" and not isinstance(value, Unknown | Either):
        kinds = [(str, "string"), (bool, "boolean"), (int | float, "number"), (Func | Class | Method, "function")]
        return next(
            (name for kind, name in kinds if isinstance(value, kind)), "object" if value is not None else "undefined"
        )
    if sign == "delete" and (target := field(node, "argument")) and not scope.run.conditions:
        holder = evaluate(field(target, "object"), scope)
        if isinstance(holder, Obj):
            holder.props.pop(text(field(target, "property")), None)
    return unknown_from(value)


def _assignment(node: Node, scope: Scope) -> Value:
    value = evaluate(field(node, "right"), scope)
    statements.assign(field(node, "left"), value, scope)
    return value


def _augmented(node: Node, scope: Scope) -> Value:
    target, sign = field(node, "left"), text(field(node, "operator"))[:-1]
    old = evaluate(target, scope)
    binding = statements.lookup(text(target), scope)
    if binding and sign == "+" and isinstance(old, str) and scope.run.conditions > binding.conditions:
        # One text with an optional part, where two options would double at each such line.
        binding.value = joined([old, Either((evaluate(field(node, "right"), scope), ""))])
        return binding.value
    value = combine(sign, old, field(node, "right"), scope)
    statements.assign(target, value, scope)
    return value


def _update(node: Node, scope: Scope) -> Value:
    target = field(node, "argument")
    old = evaluate(target, scope)
    step = 1 if has_keyword(node, "++") else -1
    statements.assign(target, old + step if isinstance(old, int) else unknown_from(old), scope)
    return old


def _regex(node: Node, scope: Scope) -> Value:
    source = re.sub(r"\\/", "/", text(field(node, "pattern")))
    return Obj({"source": source, "flags": text(field(node, "flags"))}, gap=Unknown("pattern"))


_READERS: dict[str, Callable[[Node, Scope], Value]] = {
    **dict.fromkeys(FUNCTIONS, calls.closure),
    **dict.fromkeys(CLASSES, calls.define_class),
    **dict.fromkeys(WRAPPERS, lambda node, scope: evaluate(bare(node), scope) if parts(node) else None),
    **dict.fromkeys(CALLS, calls.evaluate_call),
    **dict.fromkeys(("await_expression", "sequence_expression"), lambda n, s: members.spread_out(parts(n), s)[-1]),
    "identifier": _identifier,
    "shorthand_property_identifier": _identifier,
    "this": lambda node, scope: scope.frame.this,
    "string": lambda node, scope: written(spelling(node), scope.place(node)),
    "template_string": _template,
    "number": _number,
    "true": lambda node, scope: True,
    "false": lambda node, scope: False,
    "null": lambda node, scope: NULL,
    "undefined": lambda node, scope: None,
    "regex": _regex,
    "array": lambda node, scope: members.spread_out(parts(node), scope),
    "object": _object,
    "member_expression": _member,
    "subscript_expression": _subscript,
    "binary_expression": _binary,
    "ternary_expression": _ternary,
    "unary_expression": _unary,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _augmented,
    "update_expression": _update,
    "meta_property": lambda node, scope: builtins.global_value(text(node), scope),
}


EVALUATOR = Evaluator(evaluate, statements.execute, calls.call, statements.lookup, members.member)
