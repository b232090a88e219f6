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
from scanner.scope.texts import content

if TYPE_CHECKING:
    from tree_sitter import Node

_LOGS = re.compile(r"_?(log(ger|ging)?|print|warnings|console)\b", re.IGNORECASE)
# `SystemPromptEditor` and `[systemPrompt, setSystemPrompt]` belong to a page.
_OF_A_PAGE = re.compile(r"[A-Z][a-z]|\W|(use|set|handle|on)[A-Z]")
_DEFINITIONS = ("variable_declarator", "function_declaration", "method_definition", "public_field_definition")


class _String(NamedTuple):
    text: str
    line: int
    is_prompt: bool


def untraced_prompt_changes(
    base: Revision, head: Revision, changed: set[str], diff: Diff, config: Config
) -> Iterator[AgentChange]:
    """Over all changed files together, so that moving or renaming a prompt changes nothing."""
    scanned = ScannedFiles(config)
    paths = sorted(path for path in changed if language_of(path) and path in scanned)
    paths = [path for path in paths if any(PROMPT_NAME.search(content(side, path)) for side in (base, head))]
    before, after = ([(path, each) for path in paths for each in _strings(side, path)] for side in (base, head))
    places: dict[str, int] = {}
    for one, other, contract in ((after, before, diff.head), (before, after, diff.base)):
        kept, traced = {each.text for _, each in other}, unwrapped(contract.prompt)
        for path, each in one:
            if each.is_prompt and " " in each.text and each.text not in kept and each.text not in traced:
                places.setdefault(path, each.line)
    for path, line in places.items():
        yield AgentChange(kind="prompt", detail="a system prompt changed", file=path, line=line)


def _strings(revision: Revision, path: str) -> list[_String]:
    data = content(revision, path)
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if language_of(path) == "python":
            from scanner.extract.python.syntax import tree_of

            return list(_in_python(tree_of(path, data), False))
        from scanner.extract.typescript.syntax import parse

        return list(_in_typescript(parse(path, data).root, False))
    return []


def _in_python(node: ast.AST, is_prompt: bool) -> Iterator[_String]:
    match node:
        case ast.Constant(value=str() as text):
            yield _String(unwrapped(text), node.lineno, is_prompt)
        case ast.Raise() | ast.Expr(value=ast.Constant()):
            return
        case ast.Expr(value=ast.Call(func=called)) if _LOGS.match(ast.unparse(called)):
            return
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            is_prompt |= _is_prompt_name(name)
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            is_prompt |= _is_prompt_name(ast.unparse(target))
    for child in ast.iter_child_nodes(node):
        yield from _in_python(child, is_prompt)


def _in_typescript(node: "Node", is_prompt: bool) -> Iterator[_String]:
    from scanner.extract.typescript.syntax import field, text

    if node.type == "string_fragment":
        yield _String(unwrapped(text(node)), node.start_point[0] + 1, is_prompt)
    elif node.type == "throw_statement" or (node.type == "expression_statement" and _LOGS.match(text(node))):
        return
    elif node.type in _DEFINITIONS and not _OF_A_PAGE.match(name := text(field(node, "name"))):
        is_prompt |= _is_prompt_name(name)
    for child in node.named_children:
        yield from _in_typescript(child, is_prompt)


def _is_prompt_name(name: str) -> bool:
    return bool(PROMPT_NAME.search(name.encode()))
