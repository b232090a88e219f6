"""Getting the evaluator to a site: through the functions around it and, when that is not enough, their callers."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from tree_sitter import Node

from scanner.extract.typescript import calls, expressions, members, modules, statements
from scanner.extract.typescript.calls import UNKNOWN_ARGUMENTS
from scanner.extract.typescript.operations import forced, is_primitive, options
from scanner.extract.typescript.sites import mentions
from scanner.extract.typescript.syntax import (
    CALLS,
    CLASSES,
    FUNCTIONS,
    WRAPPERS,
    ancestors,
    field,
    has_keyword,
    own_name,
    text,
)
from scanner.extract.typescript.values import Class, Func, Module, Obj, Scope, Unknown, Value

MAX_CALLER_LEVELS = 4  # Beyond the direct callers.
_BLOCKS = ("statement_block", "switch_body", "for_statement")


def evaluate_at(node: Node, module: Module) -> None:
    """Evaluate `node` at least once, with as much known as the code around it tells."""
    run = module.run
    modules.start(module)
    for site in module.sites.get(node.id, ()) if node == module.file.root else ():
        run.record(site, [run.attempt(partial(members.entries, module, module.scope))], module.scope)
    around = list(ancestors(node))[::-1]
    declarator = next((each for each in around[:4] if each.type == "variable_declarator"), None)
    if declarator and module.scope.declared.get(name := text(field(declarator, "name"))) == declarator:
        run.attempt(partial(forced, statements.lookup(name, module.scope)))
    for enclosing in [*around, node]:
        if enclosing.type in CLASSES:
            run.attempt(partial(_instances, enclosing, module))
        elif enclosing.type in FUNCTIONS:
            run.attempt(partial(_call_pending, enclosing, module))
    if node.id not in run.visited:
        run.attempt(lambda: expressions.evaluate(node, scope_at(node, module)))


def call_inner(node: Node, module: Module) -> None:
    """Call the closures around `node` that were made since the last time, and that nothing has called."""
    for enclosing in list(ancestors(node))[::-1]:
        if enclosing.type in FUNCTIONS:
            module.run.attempt(partial(_call_pending, enclosing, module))


def _call_pending(node: Node, module: Module) -> None:
    run = module.run
    functions = _functions(node, module)
    first, run.tried[node.id] = run.tried.get(node.id, 0), len(functions)
    for function in functions[first:]:
        # The first is called in any case, to learn whether the site depends on its parameters.
        is_due = calls.identity(function) not in run.called or (function is functions[0] and _name_of(node))
        if is_due and (key := (node.id, id(function.this), *_captured(function.scope))) not in run.tried_with:
            run.tried_with.add(key)
            run.attempt(partial(calls.call, function, UNKNOWN_ARGUMENTS, module.scope))


def _captured(scope: Scope) -> Iterator[Hashable]:
    """What tells two closures of one function apart: the parameters and loop variables around them."""
    while scope.parent:
        yield id(scope.frame.this) if isinstance(scope.frame.this, Obj) else None
        for name, binding in scope.bindings.items():
            if name not in scope.declared:
                yield name, tuple(map(_told_by, options(binding.value)))
        scope = scope.parent


def _told_by(value: Value) -> Hashable:
    if isinstance(value, Unknown) and not value.package:
        return value.label, value.open
    return repr(value) if is_primitive(value) else id(value)


def _functions(node: Node, module: Module) -> list[Func]:
    """The closures made of a function so far, or a method bound to each instance. At least one."""
    owner = _class_of(node)
    if owner and not has_keyword(node, "static"):
        classes = ((this, this.cls.lineage()) for this in _instances(owner, module) if this.cls)
        return [Func(node, cls.scope, this, cls) for this, lineage in classes for cls in lineage if cls.node == owner]
    if not module.run.closures[node.id]:
        _value_of(node, module)
    return module.run.closures[node.id]


def _instances(node: Node, module: Module) -> list[Obj]:
    run = module.run
    if node.id not in run.visited:
        run.visited.add(node.id)
        cls = _value_of(node, module)
        if isinstance(cls, Class):
            calls.instantiate(cls, UNKNOWN_ARGUMENTS)
    return run.instances[node.id]


def _value_of(node: Node, module: Module) -> Value:
    scope = scope_at(node, module)
    declared = statements.lookup(text(field(node, "name")), scope)
    return declared.get() if declared and declared.declaration == node else expressions.evaluate(node, scope)


def scope_at(node: Node, module: Module) -> Scope:
    """The names visible at a node, with parameters unknown and each variable at its first value."""
    known, scope = module.run.scopes, module.scope
    for enclosing in list(ancestors(node))[::-1]:
        if enclosing.id not in known:
            known[enclosing.id] = _scope_inside(enclosing, scope)
        scope = known[enclosing.id]
    return scope


def try_scope_at(node: Node, module: Module) -> Scope | None:
    """None when it takes too many steps."""
    scope = module.run.attempt(partial(scope_at, node, module))
    return scope if isinstance(scope, Scope) else None


def _class_of(method: Node) -> Node | None:
    return method.parent.parent if method.parent and method.parent.type == "class_body" else None


def _scope_inside(node: Node, scope: Scope) -> Scope:
    if node.type in _BLOCKS:
        return scope.inner(node)
    if node.type in FUNCTIONS:
        owner = _class_of(node)
        this = next(iter(scope.run.instances[owner.id]), None) if owner else None
        return calls.enter(Func(node, scope, this), UNKNOWN_ARGUMENTS)
    if node.type in ("for_in_statement", "catch_clause"):
        scope = scope.inner()
        statements.bind(field(node, "left") or field(node, "parameter"), Unknown("item", open=True), scope)
    return scope


def callers(node: Node, module: Module) -> Iterator[tuple[Node, Module]]:
    """Where the functions and classes around `node` may be called or extended, judging by name."""
    _assume_methods(node, module)
    for name in _names_around(node, module):
        for path in module.run.project.sources.containing(name):
            if other := modules.load(path, module.run):
                yield from ((use, other) for use in _uses(name, other))


def _assume_methods(node: Node, module: Module) -> None:
    """`server.addReadTool(...)` is taken to call the method of that name, when `server` is a parameter."""
    for method in (each for each in ancestors(node) if each.type in FUNCTIONS):
        name = _name_of(method)
        if name and "tool" in name.lower() and method.type != "function_declaration":
            functions = module.run.attempt(partial(_functions, method, module))
            if isinstance(functions, list) and functions:
                module.run.assumed_methods[name] = functions[0]


def _names_around(node: Node, module: Module) -> list[str]:
    names = []
    for enclosing in [node, *ancestors(node)]:
        if enclosing.type in FUNCTIONS | CLASSES and not _is_callback(enclosing):
            names.append(_name_of(enclosing))
            if enclosing.parent and has_keyword(enclosing.parent, "default"):
                names.append(PurePosixPath(module.file.path).stem)
    return [name for name in dict.fromkeys(names) if name and name != "constructor"]


def _is_callback(function: Node) -> bool:
    """As `execute` in `stream({ execute() {} })`: its name leads only to namesakes."""
    kinds = [each.type for each in islice(ancestors(function), 3)]
    return kinds == ["pair", "object", "arguments"] or kinds[:2] == ["object", "arguments"]


def _name_of(definition: Node) -> str | None:
    holder = next((each for each in ancestors(definition) if each.type not in WRAPPERS), definition)
    return own_name(definition) or (own_name(holder) if holder.type not in FUNCTIONS else None)


def _uses(name: str, module: Module) -> Iterator[Node]:
    names = {name, *(local for local, node in module.scope.declared.items() if _imports(node, name))}
    for local in sorted(names):
        for mention in mentions(module.file, local):
            if use := _use_around(mention):
                yield use


def _imports(declaration: Node, name: str) -> bool:
    if declaration.type == "import_specifier":
        return text(field(declaration, "name")) == name
    clause = declaration.parent if declaration.type == "identifier" else None
    source = field(clause.parent, "source") if clause and clause.parent else None
    return source is not None and PurePosixPath(text(source)[1:-1]).stem == name


def _use_around(mention: Node) -> Node | None:
    """The call that a name takes part in, or the class that extends it."""
    for holder in ancestors(mention):
        if holder.type in CALLS:
            return holder
        if holder.type == "class_heritage":
            return holder.parent
        if holder.type.endswith(("statement", "declaration", "definition", "declarator", "annotation")):
            break
    return None


def result_of(function: Value, scope: Scope) -> Value:
    """What a function gives when nothing is known about its arguments. Any other value stands for itself."""
    if isinstance(function, Func):
        return scope.run.attempt(partial(calls.call, function, UNKNOWN_ARGUMENTS, scope))
    return function
