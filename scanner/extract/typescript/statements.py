"""Variables and control flow. Where a condition is unknown, both ways are taken."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from tree_sitter import Node

from scanner.extract.typescript import members, modules
from scanner.extract.typescript.operations import (
    as_text,
    defaulted,
    either,
    equal,
    forced,
    is_open,
    options,
    truth,
)
from scanner.extract.typescript.syntax import (
    bare,
    field,
    first_part,
    has_keyword,
    parent_of,
    parts,
    pattern_names,
    spelling,
    text,
)
from scanner.extract.typescript.values import MAX_DEPTH, Binding, Obj, Scope, Unknown, Value

Exit = Literal["return", "break", "continue"] | None
Store = Callable[[Node, Value], None]
MAX_TURNS = 5_000


def lookup(name: str, scope: Scope) -> Binding | None:
    holder: Scope | None = scope
    while holder:
        if binding := holder.bindings.get(name):
            return binding
        if node := holder.declared.get(name):
            _declare(name, node, holder)
            return holder.bindings[name]
        holder = holder.parent
    return None


def _declare(name: str, node: Node, scope: Scope) -> None:
    pattern = field(node, "name") if node.type == "variable_declarator" else None
    whole = Binding(None, partial(_declared_value, name, node, scope), node, scope, scope.conditions)
    if pattern is None or pattern.type == "identifier":
        scope.bindings[name] = whole
        return

    def unpacked() -> dict[str, Value]:
        found: dict[str, Value] = {}
        unpack(pattern, whole.get(), scope, lambda target, value: found.update({text(target): value}))
        return found

    def part(name: str) -> Value:
        found = together.get()
        return found.get(name) if isinstance(found, dict) else found

    together = Binding(compute=unpacked)
    for each in pattern_names(pattern):
        scope.bindings[each] = Binding(None, partial(part, each), node, scope, scope.conditions)


def _declared_value(name: str, node: Node, scope: Scope) -> Value:
    run = scope.run
    # First use may come under any condition, on which the declaration does not depend.
    conditions, run.conditions = run.conditions, scope.conditions
    try:
        if node.type in modules.IMPORTS:
            return forced(modules.imported(node, scope))
        if node.type == "enum_declaration":
            return _enum(node, scope)
        if node.type == "internal_module":
            inner = scope.inner(field(node, "body"))
            return Obj({each: lookup(each, inner) for each in inner.declared})
        if node.type != "variable_declarator":
            return scope.evaluate(node)
        if value := field(node, "value"):
            return scope.evaluate(value)
        return None if scope.parent else Unknown(name)  # Any function may have set a module's variable.
    finally:
        run.conditions = conditions


def _enum(node: Node, scope: Scope) -> Obj:
    result, value = Obj(), -1
    for part in parts(field(node, "body")):
        if part.type == "enum_assignment":
            value = scope.evaluate(field(part, "value"))
        elif isinstance(value, int):
            value += 1
        result.props[spelling(field(part, "name") or part)] = value
    return result


def bind(pattern: Node | None, value: Value, scope: Scope) -> None:
    def store(target: Node, part: Value) -> None:
        name = text(target)
        part = Unknown(name, True) if isinstance(part, Unknown) and not part.label else part
        scope.bindings[name] = Binding(part, declaration=parent_of(target), conditions=scope.run.conditions)

    unpack(pattern, value, scope, store)


def assign(pattern: Node | None, value: Value, scope: Scope) -> None:
    def store(target: Node, part: Value) -> None:
        if holder := field(target, "object"):
            index = field(target, "index")
            key = scope.evaluate(index) if index else text(field(target, "property"))
            members.put(scope.evaluate(holder), key, part, scope.run.conditions > scope.frame.conditions)
        elif binding := lookup(text(target), scope):
            # `E || (E = {})` is how a compiled enum begins.
            is_first = isinstance(part, Obj) and _is_unset(binding)
            binding.value = (
                either([binding.get(), part]) if scope.run.conditions > binding.conditions and not is_first else part
            )
            binding.compute = None

    unpack(pattern, value, scope, store)


def _is_unset(binding: Binding) -> bool:
    node = binding.declaration
    is_bare = node is not None and node.type == "variable_declarator" and not field(node, "value")
    return is_bare and isinstance(binding.get(), Unknown)


def unpack(pattern: Node | None, value: Value, scope: Scope, store: Store) -> None:
    if pattern is None:
        return
    kind = (pattern := bare(pattern)).type
    if kind in ("assignment_pattern", "object_assignment_pattern"):
        unpack(field(pattern, "left"), _or_default(value, field(pattern, "right"), scope), scope, store)
    elif kind in ("required_parameter", "optional_parameter"):
        unpack(field(pattern, "pattern"), _or_default(value, field(pattern, "value"), scope), scope, store)
    elif kind == "object_pattern":
        _unpack_object(pattern, value, scope, store)
    elif kind == "array_pattern":
        _unpack_array(pattern, value, scope, store)
    elif kind == "rest_pattern":
        unpack(parts(pattern)[0], value, scope, store)
    else:
        store(pattern, value)


def _or_default(value: Value, default: Node | None, scope: Scope) -> Value:
    if default is None:
        return value
    if value is None:
        return scope.evaluate(default)
    if isinstance(value, Unknown):
        fallback = scope.evaluate(default)
        return value if isinstance(fallback, Obj) and not fallback.props else defaulted(value, fallback)
    return value


def _unpack_object(pattern: Node, value: Value, scope: Scope, store: Store) -> None:
    taken = []
    for part in parts(pattern):
        if part.type == "rest_pattern":
            rest = members.entries(value, scope)
            rest.props = {key: item for key, item in rest.props.items() if key not in taken}
            unpack(part, rest, scope, store)
            continue
        key = members.key_of(field(part, "key") or field(part, "left") or part, scope)
        taken.append(as_text(key))
        target = field(part, "value") if part.type == "pair_pattern" else part
        unpack(target, members.indexed(value, key, scope), scope, store)


def _unpack_array(pattern: Node, value: Value, scope: Scope, store: Store) -> None:
    index = 0
    for part in pattern.children:
        if part.type == ",":
            index += 1
        elif part.type == "rest_pattern":
            unpack(part, members.items(value, scope)[index:], scope, store)
        elif part.is_named and not part.is_extra:
            item = members.member(value, str(index), scope)
            unpack(part, Unknown("", True) if isinstance(value, Unknown) and is_open(item) else item, scope, store)


def execute(node: Node | None, scope: Scope) -> Exit:
    run = scope.run
    if node is None or (perform := _STATEMENTS.get(node.type)) is None or run.depth > MAX_DEPTH:
        return None
    run.spend(1)
    run.depth += 1
    outcome = perform(node, scope)
    run.depth -= 1
    return outcome


def _sequence(nodes: list[Node], scope: Scope) -> Exit:
    for node in nodes:
        if outcome := execute(node, scope):
            return outcome
    return None


def _expression(node: Node, scope: Scope) -> Exit:
    members.spread_out(parts(node), scope)
    return None


def _declaration(node: Node, scope: Scope) -> Exit:
    for declarator in parts(node):
        for name in pattern_names(field(declarator, "name")):
            forced(lookup(name, scope))
    return None


def _return(node: Node, scope: Scope) -> Exit:
    scope.frame.returns.append(scope.evaluate(first_part(node)))
    return "return"


def _any_of(ways: list[Callable[[], Exit]], scope: Scope) -> Exit:
    """Control leaves only if it leaves on every way."""
    with scope.run.conditionally():
        outcomes = [way() for way in ways]
    return None if None in outcomes else "return" if set(outcomes) == {"return"} else "continue"


def _if(node: Node, scope: Scope) -> Exit:
    verdict = truth(scope.evaluate(field(node, "condition")))
    branches = field(node, "consequence"), first_part(field(node, "alternative"))
    if verdict is None:
        return _any_of([partial(execute, branch, scope) for branch in branches], scope)
    return execute(branches[not verdict], scope)


def _switch(node: Node, scope: Scope) -> Exit:
    subject, body = scope.evaluate(field(node, "value")), field(node, "body")
    inner, cases = scope.inner(body), parts(body)

    def enter(index: int) -> Exit:
        outcome = _sequence([part for case in cases[index:] for part in case.children_by_field_name("body")], inner)
        return None if outcome == "break" else outcome

    possible: list[int] = []
    for index, case in enumerate(cases):
        if label := field(case, "value"):
            value = inner.evaluate(label)
            verdict = truth(either(equal(option, value) for option in options(subject)))
            if verdict and not possible:
                return enter(index)
            if verdict is not False:
                possible.append(index)
    default = next((index for index, case in enumerate(cases) if case.type == "switch_default"), len(cases))
    return _any_of([partial(enter, index) for index in [*possible, default]], scope) if possible else enter(default)


def _for_each(node: Node, scope: Scope) -> Exit:
    source = scope.evaluate(field(node, "right"))
    if has_keyword(node, "in"):
        keyed = members.entries(source, scope)
        source = [*keyed.props, *([keyed.gap] if keyed.gap else [])]
    for item in members.items(source, scope):
        inner = scope.inner()
        bind(field(node, "left"), item, inner)
        turn = partial(execute, field(node, "body"), inner)
        outcome = _any_of([turn, lambda: None], scope) if isinstance(item, Unknown) else turn()
        if outcome in ("return", "break"):
            return "return" if outcome == "return" else None
    return None


def _loop(node: Node, scope: Scope) -> Exit:
    """Counting loops are followed. Any other body is evaluated once, as something that may happen."""
    inner, body, step = scope.inner(node), field(node, "body"), field(node, "increment")
    execute(field(node, "initializer"), inner)
    for _ in range(MAX_TURNS):
        verdict = truth(inner.evaluate(field(node, "condition"))) if step else None
        if verdict is None:
            with scope.run.conditionally():
                inner.evaluate(step)
                execute(body, inner)
        if not verdict:
            break
        turn = inner.inner()
        turn.bindings = {name: Binding(binding.get()) for name, binding in inner.bindings.items()}
        if (outcome := execute(body, turn)) in ("return", "break"):
            return "return" if outcome == "return" else None
        inner.evaluate(step)
    return None


def _try(node: Node, scope: Scope) -> Exit:
    outcome = execute(field(node, "body"), scope)
    finalizer = field(node, "finalizer")
    return execute(finalizer and field(finalizer, "body"), scope) or outcome


_STATEMENTS: dict[str, Callable[[Node, Scope], Exit]] = {
    "expression_statement": _expression,
    "lexical_declaration": _declaration,
    "variable_declaration": _declaration,
    "statement_block": lambda node, scope: _sequence(parts(node), scope.inner(node)),
    "labeled_statement": lambda node, scope: execute(field(node, "body"), scope) and None,
    "return_statement": _return,
    "throw_statement": lambda node, scope: "return",
    "break_statement": lambda node, scope: "break",
    "continue_statement": lambda node, scope: "continue",
    "if_statement": _if,
    "switch_statement": _switch,
    "for_in_statement": _for_each,
    "try_statement": _try,
    **dict.fromkeys(("for_statement", "while_statement", "do_statement"), _loop),
}
