"""Imports and exports, in ES modules and CommonJS."""

import json
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from scanner.errors import UsageError
from scanner.extract.languages import language_of
from scanner.extract.typescript.convert import from_json
from scanner.extract.typescript.operations import origin_of, written
from scanner.extract.typescript.project import declared_by
from scanner.extract.typescript.syntax import Place, ancestors, field, has_keyword, parts, spelling, text
from scanner.extract.typescript.values import (
    Binding,
    Evaluation,
    Frame,
    Module,
    Obj,
    Scope,
    Unknown,
    Value,
)

IMPORTS = ("identifier", "import_specifier")  # The nodes that declare an imported name.


def load(path: str, run: Evaluation) -> Module | None:
    if path not in run.modules:
        run.files.add(path)
        file = run.project.file(path)
        if file is None or file.broken:
            run.broken.add(path)
        if file is None:
            return None
        module = run.modules[path] = Module(file, run, run.project.sites(file))
        module.scope = Scope(module, None, Frame(Unknown("this")), run.project.declarations(file.root))
        run.allow_for(file)
    return run.modules[path]


def start_with_imports(root: Module, only_for_effects: bool) -> None:
    """A module may add itself to a registry when it is imported, though nothing uses its exports."""
    pending, seen = [root], {root}
    for module in pending:
        for statement in parts(module.file.root):
            source = field(statement, "source")
            if source and not (only_for_effects and (len(parts(statement)) > 1 or has_keyword(statement, "export"))):
                other = module.run.attempt(partial(_source, spelling(source), module.scope))
                if isinstance(other, Module) and other not in seen:
                    seen.add(other)
                    pending.append(other)
    for module in reversed(pending):
        start(module)


def start(module: Module) -> None:
    """Evaluate the top-level statements, once. Declarations wait until they are used."""
    if module.started:
        return
    module.started = True
    for statement in parts(module.file.root):
        if not (statement.type.endswith(("_declaration", "export_statement")) or _runs_main(statement, module)):
            module.run.attempt(partial(module.run.evaluator.execute, statement, module.scope))


def _runs_main(statement: Node, module: Module) -> bool:
    """`main().catch(...)` can reach the whole program, so it is evaluated only for a site that needs it."""
    node = statement
    while node.type in ("expression_statement", "call_expression", "member_expression"):
        node = node.named_children[0]
    declaration = module.scope.declared.get(text(node)) if node.type == "identifier" else None
    return declaration is not None and has_keyword(declaration, "async")


def require(specifier: str, scope: Scope) -> Value:
    source = _source(specifier, scope)
    if isinstance(source, Module):
        start(source)
    return source


def _source(specifier: str, scope: Scope) -> Value:
    run, label = scope.run, specifier.rpartition("/")[2]
    path = run.project.resolver.resolve(specifier, scope.module.file.path, run.files)
    if path is None:
        return Unknown(label, package=specifier.removeprefix("node:"))
    if language_of(path) is None:
        content = read_text(path, run)
        return parse_json(content) if path.endswith(".json") else content
    module = load(path, run)
    if module is None:
        return Unknown(label)
    if module.file.broken or any(_exports(module)) or _has_imports(module):
        return module
    start(module)
    return module.commonjs.props["exports"]


def _has_imports(module: Module) -> bool:
    return any(statement.type == "import_statement" for statement in parts(module.file.root))


def read_text(path: str, run: Evaluation) -> Value:
    try:
        if run.project.sources.exists(path):
            run.files.add(path)
            content = run.project.sources.read(path).decode("utf-8-sig", "replace")
            return written(content.replace("\r\n", "\n"), Place(path))
    except UsageError:
        run.broken.add(path)
    return Unknown(path.rpartition("/")[2])


def parse_json(content: Value) -> Value:
    try:
        return from_json(json.loads(content), origin_of(content))
    except (TypeError, ValueError):
        return Unknown("json")


def imported(node: Node, scope: Scope) -> Value:
    """What an import or a re-export names: the other module's Binding, where there is one."""
    holder = next(ancestor for ancestor in ancestors(node) if field(ancestor, "source"))
    source = _source(spelling(field(holder, "source")), scope)
    if node.type.endswith("_specifier"):
        name = spelling(field(node, "name"))
    elif node.parent and node.parent.type == "import_clause":
        name = "default"
    else:
        return source
    if isinstance(source, Module):
        return exported(source, name) or Unknown(name)
    if name == "default" and not (isinstance(source, Obj) and name in source.props):
        return source
    found = scope.run.evaluator.member(source, name, scope)
    return Unknown(name) if found is None else found


def exported(module: Module, name: str, seen: set[Module] | None = None) -> Binding | None:
    named, stars = _exports(module)
    if node := named.get(name):
        start(module)
        return _binding(node, name, module.scope)
    seen = seen or set()
    seen.add(module)
    start(module)
    outside = None
    # A barrel of many files would otherwise have each parsed, and an edit to any would outdate all its importers.
    for source in _starred(sorted(stars, key=lambda star: not _may_export(name, star, module)), module):
        if isinstance(source, Module):
            if source not in seen and (binding := exported(source, name, seen)):
                return binding
        elif isinstance(source, Obj) and name in source.props:
            return Binding(module.run.evaluator.member(source, name, module.scope))
        elif isinstance(source, Unknown):
            outside = Binding(module.run.evaluator.member(source, name, module.scope))
    return outside


def _may_export(name: str, star: Node, module: Module) -> bool:
    project = module.run.project
    path = project.resolver.resolve(spelling(star), module.file.path, module.run.files)
    return path is not None and not project.words_exported(path).isdisjoint((name.encode(), b"*"))


def export_names(module: Module, seen: set[Module] | None = None) -> list[str]:
    named, stars = _exports(module)
    names, seen = set(named), seen or set()
    seen.add(module)
    for source in _starred(stars, module):
        if isinstance(source, Module) and source not in seen:
            names.update(name for name in export_names(source, seen) if name != "default")
    return sorted(names)


def exported_as(module: Module, local: str) -> str | None:
    named, _ = _exports(module)
    if local in named:
        return local
    if not named:
        commonjs = module.commonjs.props["exports"]
        return local if isinstance(commonjs, Obj) and local in commonjs.props else None
    aliases = (name for name, node in named.items() if text(field(node, "name") or node) == local)
    return next((local if name == "default" else name for name in aliases), None)


def export_aliases(module: Module, name: str) -> list[str]:
    """The other names under which a module exports the same variable: `export { a as b }` or `export const b = a`."""

    def variable(local: str) -> str:
        value = field(declaration, "value") if (declaration := module.scope.declared.get(local)) else None
        return text(value) if value and value.type == "identifier" else local

    named, _ = _exports(module)
    variables = {each: variable(text(field(node, "name"))) for each, node in named.items() if each != "default"}
    own = variables.pop(name, None)
    return [each for each, other in variables.items() if own and other == own]


def _starred(stars: list[Node], module: Module) -> Iterator[Value]:
    return (_source(spelling(star), module.scope) for star in stars)


def _binding(node: Node, name: str, scope: Scope) -> Binding | None:
    statement = node.parent.parent if node.parent and node.type == "export_specifier" else node.parent
    if statement and field(statement, "source"):
        target = imported(node, scope)
        return target if isinstance(target, Binding) else Binding(target)
    if node.type == "export_specifier":
        return scope.run.evaluator.lookup(text(field(node, "name")), scope)
    if name != "default":
        return scope.run.evaluator.lookup(name, scope)
    if local := text(node if node.type == "identifier" else field(node, "name")):
        return scope.run.evaluator.lookup(local, scope)
    unnamed = Binding(compute=lambda: scope.evaluate(node), declaration=node, scope=scope)
    return scope.bindings.setdefault("default", unnamed)


def _exports(module: Module) -> tuple[dict[str, Node], list[Node]]:
    """Exports by name, and the sources of `export *`."""
    known = module.run.project.exports
    if module.file.path not in known:
        named: dict[str, Node] = {}
        stars: list[Node] = []
        for statement in parts(module.file.root):
            if statement.type == "export_statement":
                _add_export(statement, named, stars)
        known[module.file.path] = named, stars
    return known[module.file.path]


def _add_export(statement: Node, named: dict[str, Node], stars: list[Node]) -> None:
    inner = [part for part in parts(statement) if part.type != "decorator"]
    if not inner:
        return
    if has_keyword(statement, "default") or has_keyword(statement, "="):
        named["default"] = inner[0]
    elif inner[0].type == "export_clause":
        named.update((spelling(field(each, "alias") or field(each, "name")), each) for each in parts(inner[0]))
    elif inner[0].type == "namespace_export":
        named.update((spelling(name), inner[0]) for name in parts(inner[0]))
    elif inner[0].type == "string":
        stars.append(inner[0])
    else:
        named.update(declared_by(inner[0]))
