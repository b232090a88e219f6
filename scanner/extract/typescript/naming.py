"""The name of a tool that has none of its own and that no agent binds: its key, or else its export's."""

import re
from pathlib import PurePosixPath

from tree_sitter import Node

from scanner.extract.typescript import modules
from scanner.extract.typescript.operations import origin_of
from scanner.extract.typescript.syntax import FUNCTIONS, Place, ancestors, bare, field, own_name, parts, spelling, text
from scanner.extract.typescript.values import Evaluation, Module, Value

TOOL_NAME = re.compile(r"[\w./:-]{1,128}")


def adapted_from(description: Value, site: Place) -> tuple[Place, str] | None:
    """An adapter makes its tool of `{ name: "...", description: "..." }`, which is then the real definition."""
    origin = origin_of(description)
    pair = origin.node.parent if origin and origin.node else None
    if not (origin and pair and pair.parent and own_name(pair) == "description") or site.holds(origin):
        return None
    named = next((field(part, "value") for part in parts(pair.parent) if own_name(part) == "name"), None)
    if named and named.type == "string" and TOOL_NAME.fullmatch(spelling(named)):
        return Place(origin.path, pair.parent), spelling(named)
    return None


def holder_name(place: Place, run: Evaluation) -> str | None:
    module, stem = run.modules[place.path], PurePosixPath(place.path).stem
    for holder in ancestors(place.node) if place.node else ():
        name = own_name(holder)
        if name and holder.type in ("pair", "assignment_expression"):
            return stem if name in ("default", "exports") else name
        if name and (holder.type in FUNCTIONS or not _is_returned(name, holder)):
            return _public_name(name, module)
        if holder.type == "export_statement":
            return stem
    return None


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
