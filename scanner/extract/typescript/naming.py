"""The name of a tool that has none of its own and that no agent binds: its key, or else its export's."""

import re
from functools import partial
from pathlib import PurePosixPath

from tree_sitter import Node

from scanner.extract.typescript import members, modules, reach
from scanner.extract.typescript.operations import is_known_text, origin_of
from scanner.extract.typescript.sites import mentions
from scanner.extract.typescript.syntax import (
    FUNCTIONS,
    WRAPPERS,
    Place,
    ancestors,
    bare,
    field,
    own_name,
    parts,
    spelling,
    text,
)
from scanner.extract.typescript.values import Binding, Evaluation, Module, Value

TOOL_NAME = re.compile(r"!?[\w./:-]{1,128}")
_PASSING = WRAPPERS | {"call_expression", "await_expression", "ternary_expression"}


def adapted_from(description: Value, site: Place) -> tuple[Place, str] | None:
    """An adapter makes its tool of `{ name: "...", description: "..." }`, which is then the real definition."""
    origin = origin_of(description)
    pair = origin.node.parent if origin and origin.node else None
    if not (origin and pair and pair.parent and own_name(pair) == "description") or site.holds(origin):
        return None
    name = _stated_name(pair.parent)
    return (Place(origin.path, pair.parent), name) if name else None


def holder_name(place: Place, run: Evaluation) -> str | None:
    module, stem = run.modules[place.path], PurePosixPath(place.path).stem
    for holder in ancestors(place.node) if place.node else ():
        if (put := put_into_map(holder)) and put[1].type == "string":
            return spelling(put[1])
        if named := _name_beside(holder):
            return named
        name = own_name(holder)
        if not name and holder.type == "pair" and (scope := reach.try_scope_at(holder, module)):
            key = run.attempt(partial(members.key_of, field(holder, "key"), scope))
            name = str(key) if is_known_text(key) else None
        if name and holder.type in ("pair", "assignment_expression"):
            return stem if name in ("default", "exports") else name
        if name and (holder.type in FUNCTIONS or not _is_returned(name, holder)):
            return _public_name(name, module)
        if holder.type == "export_statement":
            return stem
    return None


def _name_beside(member: Node) -> str | None:
    """In `{ name: "rain", build: () => tool({ ... }) }` the record names what it builds."""
    is_maker = (field(member, "value") or member).type in FUNCTIONS and member.parent and member.parent.type == "object"
    return _stated_name(member.parent) if is_maker else None


def _stated_name(literal: Node | None) -> str | None:
    named = next((field(part, "value") for part in parts(literal) if own_name(part) == "name"), None)
    return spelling(named) if named and named.type == "string" and TOOL_NAME.fullmatch(spelling(named)) else None


def is_factory(name: str, place: Place) -> bool:
    """Whether the name is only that of a function around the definition."""
    return (
        any(each.type in FUNCTIONS and own_name(each) == name for each in ancestors(place.node))
        if place.node
        else False
    )


def put_into_map(node: Node) -> tuple[str, Node] | None:
    """The map and the key of `tools.set(key, value)`."""
    called = field(node, "function") if node.type == "call_expression" else None
    if not (called and called.type == "member_expression" and text(field(called, "property")) == "set"):
        return None
    given = parts(field(node, "arguments"))
    return (text(field(called, "object"))[-100:].rpartition(".")[2], given[0]) if len(given) == 2 else None


def keys_given_to(name: str, place: Place, module: Module) -> list[str]:
    """Where the way to an agent cannot be followed, `{ [Names.Rain]: rainTool }` still tells what the model sees."""
    run, keys = module.run, []
    is_top_level = name in module.scope.declared and not any(
        each.type == "pair" for each in ancestors(place.node or module.file.root)
    )
    nearby = [module.file.path] if is_factory(name, place) else []  # A method, as in `{ rain: this.rainTool() }`.
    for path in run.project.sources.containing(name) if is_top_level else nearby:
        other = modules.load(path, run)
        if other and (other is module or _imports(other, name, module)):
            found = (run.attempt(partial(_key_at, mention, other)) for mention in mentions(other.file, name))
            keys += [str(key) for key in found if is_known_text(key) and TOOL_NAME.fullmatch(str(key))]
    return list(dict.fromkeys(keys))


def _imports(importer: Module, name: str, source: Module) -> bool:
    declaration = importer.scope.declared.get(name)
    if declaration is None or declaration.type not in modules.IMPORTS:
        return False
    binding = importer.run.attempt(partial(modules.imported, declaration, importer.scope))
    return (
        not isinstance(binding, Binding)
        or binding.declaration is None
        or binding.scope in (None, source.scope)
        or binding.declaration.type in modules.IMPORTS
    )


def _key_at(mention: Node, module: Module) -> Value:
    """The key under which a tool, or what a factory makes, is put into an object."""
    if mention.type == "shorthand_property_identifier":
        return text(mention)
    is_method = mention.parent is not None and field(mention.parent, "property") == mention
    value, is_called = mention.parent if is_method and mention.parent else mention, False
    while (outer := value.parent) and (outer.type in _PASSING or outer.type == "arguments"):
        is_called |= field(outer, "function") == mention
        value = outer
    holder = value.parent
    if holder is None or value not in (field(holder, "value"), field(holder, "right")):
        return None
    scope, target = reach.scope_at(holder, module), field(holder, "left")
    if holder.type == "pair":  # `{ name: "rain", tool: rainTool }` says it outright.
        named = (field(part, "value") for part in parts(holder.parent) if own_name(part) == "name")
        return scope.evaluate(stated) if (stated := next(named, None)) else members.key_of(field(holder, "key"), scope)
    if target and target.type == "subscript_expression":
        return scope.evaluate(field(target, "index"))
    is_member = target is not None and target.type == "member_expression" and "exports" not in text(target)
    return own_name(holder) if is_member or (is_called and holder.type == "variable_declarator") else None


def _is_returned(name: str, declarator: Node) -> bool:
    """`const made = tool(...); return made` is known by the name of the function."""
    block = next((each for each in ancestors(declarator) if each.type == "statement_block"), None)
    returns = (statement for statement in parts(block) if statement.type == "return_statement")
    return any(_passes_on(value, name) for statement in returns for value in parts(statement))


def _public_name(local: str, module: Module) -> str:
    """For `export const search = cached(createSearch)`, where `createSearch` is private, it is `search`."""
    if exported := modules.exported_as(module, local):
        return exported
    for other, declaration in module.scope.declared.items():
        value = field(declaration, "value")
        if value and _passes_on(value, local) and (exported := modules.exported_as(module, other)):
            return exported
    return local


def _passes_on(value: Node, name: str) -> bool:
    value = bare(value)
    used = (
        [field(value, "function"), *parts(field(value, "arguments"))[:1]]
        if value.type == "call_expression"
        else [value]
    )
    return any(node and node.type == "identifier" and text(node) == name for node in used)
