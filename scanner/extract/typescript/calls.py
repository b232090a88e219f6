"""Calling functions and constructing classes, and noting each arrival at a site."""

import re
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from scanner.extract.typescript import builtins, inlined, members, methods, statements, zod
from scanner.extract.typescript.convert import as_json_schema
from scanner.extract.typescript.operations import either, is_open, options, package_of, settled
from scanner.extract.typescript.sites import Site
from scanner.extract.typescript.syntax import bare, field, has_keyword, parts, remembered, text
from scanner.extract.typescript.values import (
    Binding,
    BoundSite,
    Class,
    Either,
    Frame,
    Func,
    Method,
    Obj,
    Schema,
    Scope,
    Unknown,
    Value,
)

MAX_RECURSION = 6
UNKNOWN_ARGUMENTS = [Unknown("", open=True)] * 8  # Each takes its label from the parameter that receives it.
_LOGS = re.compile(r"(?:\b_?log|[lL]ogger)\??\.(?:trace|debug|info|warn|error|fatal|log)$")
_PARAMETER_PROPERTY = ("accessibility_modifier", "readonly")


def evaluate_call(node: Node, scope: Scope) -> Value:
    first, *links = _chain(node)
    value = _call_at(first, _callee(first, scope), scope)
    for link in links:
        scope.run.spend(2)
        value = _call_at(link, members.member(value, link.member, scope), scope)
    return value


class _Call(NamedTuple):
    """What the syntax says of a call, which is evaluated many times over."""

    node: Node
    target: Node
    kind: str  # Of the target.
    name: str
    member: str
    arguments: list[Node]
    template: Node | None
    is_log: bool


@remembered
def _chain(node: Node) -> list[_Call]:
    chain = [node]  # A long `a.b().c().d()` nests too deep for recursion.
    while (target := field(chain[-1], "function")) and target.type == "member_expression":
        receiver = field(target, "object")
        if receiver is None or receiver.type != "call_expression":
            break
        chain.append(receiver)
    return [_call(each) for each in reversed(chain)]


def _call(node: Node) -> _Call:
    target, given = target_of(node), field(node, "arguments")
    is_log = target.type == "member_expression" and bool(_LOGS.search(text(target)[-40:]))
    template = given if given and given.type == "template_string" else None
    member = text(field(target, "property"))
    return _Call(node, target, target.type, _last_name(target), member, parts(given), template, is_log)


def target_of(node: Node) -> Node:
    return field(node, "function") or field(node, "constructor") or node.children[0]


def _call_at(written: _Call, callee: Value, scope: Scope) -> Value:
    run, node = scope.run, written.node
    run.visited.add(node.id)
    if written.is_log:
        return None  # A project's own logger can take more steps than all the rest, and defines nothing.
    if written.template:
        return builtins.tagged(callee, scope.evaluate(written.template))
    arguments = members.spread_out(written.arguments, scope)
    if written.kind == "super":
        if isinstance(scope.frame.this, Obj) and scope.frame.home:
            _construct_parent(scope.frame.home, scope.frame.this, arguments)
        return None
    if arguments and isinstance(schema := settled(arguments[0]), Schema) and zod.CONVERTER.search(written.name):
        return as_json_schema(schema)
    if known := inlined.recognised(callee, arguments, scope):
        return known
    run.callers.append(scope.place(node))
    sites = scope.module.sites.get(node.id)
    if not sites:
        result = call(callee, arguments, scope)
    elif (indirect := written.member) == "bind":
        result = BoundSite(sites)
    else:
        passed = arguments[1:] if indirect in ("call", "apply") else arguments
        passed = members.items(passed[0], scope) if indirect == "apply" and passed else passed
        result = _arrive(sites, callee, arguments, passed, scope)
    run.callers.pop()
    return result


def _arrive(sites: list[Site], callee: Value, arguments: list[Value], passed: list[Value], scope: Scope) -> Value:
    run = scope.run
    hits_before = run.sure_hits
    result = call(callee, arguments, scope)
    if run.sure_hits > hits_before:  # A local function that reached a site of its own is only a wrapper.
        return result
    for site in sites:
        if site.rule.accepts(package_of(callee)) and len(passed) >= site.rule.min_arguments:
            hit = run.record(site, passed, scope)
            if site.rule.kind == "tool" and not isinstance(callee, Func) and not site.rule.by_shape:
                result = members.entries(next((each for each in passed if isinstance(each, Obj)), None), scope)
                result.gap, result.hit = Unknown("tool"), hit
    return result


def _last_name(target: Node) -> str:
    named = bare(target)
    named = parts(named)[-1] if named.type == "sequence_expression" else named  # `(0, module.name)`
    return text(field(named, "property") or named) if named.type in ("identifier", "member_expression") else ""


def _callee(written: _Call, scope: Scope) -> Value:
    if written.kind == "import":
        return builtins.global_value("require", scope)
    name = written.name
    if name.startswith("_") and (helper := re.sub(r"^_+|\$?\d+$", "", name)) in builtins.COMPILER_HELPERS:
        return Unknown(helper, package="compiler", path=(helper,))
    return scope.evaluate(written.target)


def call(callee: Value, arguments: list[Value], scope: Scope) -> Value:
    if isinstance(callee, Func):
        return _call_function(callee, arguments)
    if isinstance(callee, Class):
        return instantiate(callee, arguments)
    if isinstance(callee, Method):
        return methods.call_method(callee.receiver, callee.name, arguments, scope)
    if isinstance(callee, BoundSite):
        return _arrive(callee.sites, Unknown(), arguments, arguments, scope)
    if isinstance(callee, Either):
        with scope.run.conditionally():
            return either([call(option, arguments, scope) for option in callee.options])
    return builtins.call_outside(callee if isinstance(callee, Unknown) else Unknown(), arguments, scope)


def identity(function: Func) -> tuple[int, Scope, int]:
    return function.node.id, function.scope, id(function.this)


def _call_function(function: Func, arguments: list[Value]) -> Value:
    run, node = function.scope.run, function.node
    # With nothing known about its arguments, a second call would only repeat the first.
    blind = bool(arguments) and all(isinstance(each, Unknown) and not each.package for each in arguments)
    key = (*identity(function), len(arguments), any(map(is_open, arguments)))
    if blind and key in run.unknown_argument_calls:
        return run.unknown_argument_calls[key]
    if run.active.count(node.id) >= (1 if blind else MAX_RECURSION) or node.type.startswith("generator"):
        return Unknown(text(field(node, "name")) or "value")
    run.called.add(identity(function))
    run.active.append(node.id)
    result = _run_body(node, enter(function, arguments))
    run.active.pop()
    if blind and not any(isinstance(option, Obj | list | Func) for option in options(result)):
        run.unknown_argument_calls[key] = result
    return result


def _run_body(node: Node, scope: Scope) -> Value:
    body = field(node, "body")
    if body and body.type != "statement_block":
        return scope.evaluate(body)
    if not statements.execute(body, scope):
        scope.frame.returns.append(None)
    return either(scope.frame.returns) if scope.frame.returns else Unknown()


def enter(function: Func, arguments: list[Value]) -> Scope:
    """The scope of one call, with the parameters bound."""
    node, outer = function.node, function.scope.frame
    if node.type == "arrow_function":
        frame = Frame(outer.this, outer.home)
    else:
        this = function.literal if function.this is None else function.this
        frame = Frame(Unknown("this", True) if this is None else this, function.home)
    frame.conditions = function.scope.run.conditions
    scope = function.scope.inner(frame=frame)
    lone = field(node, "parameter")
    declared = [lone] if lone else [p for p in parts(field(node, "parameters")) if text(field(p, "pattern")) != "this"]
    for index, parameter in enumerate(declared):
        pattern = field(parameter, "pattern")
        if pattern and pattern.type == "rest_pattern":
            statements.bind(pattern, arguments[index:], scope)
        else:
            statements.bind(parameter, arguments[index] if index < len(arguments) else None, scope)
        if pattern and any(has_keyword(parameter, keyword) for keyword in _PARAMETER_PROPERTY):
            members.put(frame.this, text(pattern), scope.evaluate(pattern))
    return scope


def define_class(node: Node, scope: Scope) -> Class:
    heritage = next((parts(part)[0] for part in parts(node) if part.type == "class_heritage" and parts(part)), None)
    inner = scope.inner()
    cls = Class(node, inner, scope.evaluate(heritage and field(heritage, "value")))
    inner.bindings[text(field(node, "name"))] = Binding(cls)
    static = inner.inner(frame=Frame(cls))
    for part in parts(field(node, "body")):
        key = members.key_of(field(part, "name"), inner)
        if not isinstance(key, str):
            continue
        if part.type == "class_static_block":
            statements.execute(field(part, "body"), static)
        elif not has_keyword(part, "static"):
            if part.type == "method_definition" and not has_keyword(part, "set"):
                cls.methods[key] = part
        elif part.type == "method_definition":
            cls.statics.props[key] = property_of(part, cls, inner)
        elif value := field(part, "value"):
            cls.statics.props[key] = Binding(compute=partial(static.evaluate, value))
    return cls


def instantiate(cls: Class, arguments: list[Value]) -> Value:
    run = cls.scope.run
    if run.active.count(cls.node.id) > 1:
        return Unknown("instance")
    this = Obj(place=cls.scope.place(cls.node), cls=cls)
    if arguments is UNKNOWN_ARGUMENTS:  # No code constructed it, so a caller or a subclass may set more fields.
        this.gap = Unknown("this", open=True)
    run.active.append(cls.node.id)
    _construct(cls, this, arguments)
    run.active.pop()
    for each in cls.lineage():
        run.instances[each.node.id].append(this)
        for site in each.scope.module.sites.get(each.node.id, ()):
            if site.rule.accepts(package_of(each.parent)):
                hit = run.record(site, [this], each.scope)
                this.hit = (this.hit or hit) if site.rule.by_shape else hit
    return this


def _construct(cls: Class, this: Obj, arguments: list[Value]) -> None:
    constructor = cls.methods.get("constructor")
    if constructor is None or cls.parent is None:
        _construct_parent(cls, this, arguments)
    if constructor:
        _call_function(Func(constructor, cls.scope, this, cls), arguments)


def _construct_parent(cls: Class, this: Obj, arguments: list[Value]) -> None:
    """`super(...)`, after which the class's own fields are set."""
    if isinstance(cls.parent, Class):
        _construct(cls.parent, this, arguments)
    elif cls.parent is not None:
        this.gap = this.gap or Unknown("inherited")
        if arguments and isinstance(arguments[0], Obj):  # A library's base class keeps the fields that it is given.
            this.props.update(arguments[0].props)
    scope = cls.scope.inner(frame=Frame(this, cls))
    for part in parts(field(cls.node, "body")):
        if part.type == "public_field_definition" and field(part, "value") and not has_keyword(part, "static"):
            key = members.key_of(field(part, "name"), scope)
            members.put(this, key, scope.evaluate(field(part, "value")))


def property_of(method: Node, holder: Value, scope: Scope) -> Value:
    function = closure(method, scope)
    if not has_keyword(method, "get"):
        return function
    return Binding(compute=lambda: call(Func(method, scope, holder), [], scope))


def closure(node: Node, scope: Scope) -> Func:
    function = Func(node, scope)
    scope.run.closures[node.id].append(function)
    return function
