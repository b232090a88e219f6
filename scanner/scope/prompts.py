"""System prompts that only their names give away, as when an agent's class is picked from a registry at run time."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from scanner.config.schema import Config
from scanner.extract.languages import language_of
from scanner.extract.scanned import ScannedFiles
from scanner.git import Revision
from scanner.model.contract import AgentChange, Diff
from scanner.model.words import unwrapped
from scanner.scope.kinds import PROMPT_NAME
from scanner.scope.mentions import SOURCE_GLOBS
from scanner.scope.texts import content

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_FILES = 50  # Changed ones, in which to look for a part of another file's prompt.
_LOGS = re.compile(r"_?(log(ger|ging)?|print|warnings|console)\b", re.IGNORECASE)
# `SystemPromptEditor` and `[systemPrompt, setSystemPrompt]` belong to a page.
_OF_A_PAGE = re.compile(r"[A-Z][a-z]|\W|(use|set|handle|on)[A-Z]")
_DEFINITIONS = ("variable_declarator", "function_declaration", "method_definition", "public_field_definition")
_PROMPT = "<prompt>"  # The owner of whatever stands under a prompt's name.


class _Piece(NamedTuple):
    text: str
    line: int
    owner: str  # The name of the file's own definition that holds it.
    is_name: bool = False  # Or else it is a string.


def untraced_prompt_changes(
    base: Revision, head: Revision, changed: set[str], diff: Diff, config: Config
) -> Iterator[AgentChange]:
    """Over all changed files together, so that moving or renaming a prompt changes nothing."""
    scanned = ScannedFiles(config)
    paths = sorted(path for path in changed if language_of(path) and path in scanned)
    if len(paths) > MAX_FILES:
        paths = [path for path in paths if any(PROMPT_NAME.search(content(side, path)) for side in (base, head))]
    before, after = ({path: _pieces(side, path) for path in paths} for side in (base, head))
    places: dict[str, int] = {}
    for side, one, other, contract in ((head, after, before, diff.head), (base, before, after, diff.base)):
        kept, traced = {each.text for pieces in other.values() for each in pieces}, unwrapped(contract.prompt)
        edited = [(path, each) for path in paths for each in one[path] if " " in each.text and each.text not in kept]
        edited = [(path, each) for path, each in edited if each.text not in traced]
        shared = _in_other_prompts({each.owner for _, each in edited if each.owner.isupper()}, side, scanned)
        parts = {path: _parts(one[path], shared) for path in {path for path, _ in edited}}
        for path, each in edited:
            if each.owner in parts[path]:
                places.setdefault(path, each.line)
    for path, line in places.items():
        yield AgentChange(kind="prompt", detail="a system prompt changed", file=path, line=line)


def _parts(pieces: list[_Piece], shared: set[str]) -> set[str]:
    """The definitions that a file's prompts are built from, at any remove."""
    found = {_PROMPT, *shared}
    while more := {each.text for each in pieces if each.is_name and each.owner in found} - found:
        found |= more
    return found


def _in_other_prompts(constants: set[str], revision: Revision, scanned: ScannedFiles) -> set[str]:
    holders = revision.grep(sorted(constants), SOURCE_GLOBS) if constants else ()
    users = (path for path in holders if path in scanned and PROMPT_NAME.search(content(revision, path)))
    return {name for path in users for name in _parts(_pieces(revision, path), set()) & constants}


def _pieces(revision: Revision, path: str) -> list[_Piece]:
    data = content(revision, path)
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if language_of(path) == "python":
            from scanner.extract.python.syntax import tree_of

            return list(_in_python(tree_of(path, data), ""))
        from scanner.extract.typescript.syntax import parse

        return list(_in_typescript(parse(path, data).root, ""))
    return []


def _in_python(node: ast.AST, owner: str) -> Iterator[_Piece]:
    match node:
        case ast.Constant(value=str() as text):
            yield _Piece(unwrapped(text), node.lineno, owner)
        case ast.Name(id=name) | ast.Attribute(attr=name, value=ast.Name(id="self" | "cls")):
            yield _Piece(name, node.lineno, owner, is_name=True)
        case ast.Raise() | ast.Expr(value=ast.Constant()):
            return
        case ast.Expr(value=ast.Call(func=called)) if _LOGS.match(ast.unparse(called)):
            return
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            owner = _owner(name, owner)
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            owner = _owner(ast.unparse(target), owner)
    for child in ast.iter_child_nodes(node):
        yield from _in_python(child, owner)


def _in_typescript(node: "Node", owner: str) -> Iterator[_Piece]:
    from scanner.extract.typescript.syntax import field, text

    if node.type == "string_fragment":
        yield _Piece(unwrapped(text(node)), node.start_point[0] + 1, owner)
    elif node.type == "identifier" or (node.type == "property_identifier" and _is_of_this(node)):
        yield _Piece(text(node), node.start_point[0] + 1, owner, is_name=True)
    elif node.type == "throw_statement" or (node.type == "expression_statement" and _LOGS.match(text(node))):
        return
    elif node.type in _DEFINITIONS:
        name = text(field(node, "name"))
        owner = owner or name if _OF_A_PAGE.match(name) else _owner(name, owner)
    for child in node.named_children:
        yield from _in_typescript(child, owner)


def _is_of_this(member: "Node") -> bool:
    return (before := member.prev_named_sibling) is not None and before.type == "this"


def _owner(name: str, outer: str) -> str:
    return _PROMPT if PROMPT_NAME.search(name.encode()) else outer or name
