"""A piece of code reduced to what it does: no layout, comments, docstrings, annotations or imports."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from scanner.extract.python.modules import changes_its_receiver, first_line, lines_within
from scanner.extract.python.syntax import Definition

_IGNORED = {"ctx", "annotation", "returns", "type_comment", "type_params", "kind", "type_ignores"}


@dataclass
class Tokens:
    """A piece of code in order, before its names are looked up."""

    all: list[str | tuple[ast.AST, list[str]]] = field(default_factory=list)  # A dotted name comes with its node.
    bound: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)  # Taken of something that is no name.
    called: set[ast.AST] = field(default_factory=set)
    run: set[ast.AST] = field(default_factory=set)  # What is called, or handed to something that may call it.


@lru_cache(maxsize=2**15)  # Both revisions have most of the code.
def tokens_of(root: ast.AST, is_tool: bool, matched_lines: tuple[int, ...]) -> Tokens:
    tokens, shared = Tokens(), set[str]()
    waiting: list[Any] = [root]
    if is_tool and isinstance(root, Definition):
        waiting, tokens.bound = [body_of(root)], {root.name, *parameter_names(root)}
    while waiting:
        node = waiting.pop()
        kind: Any = type(node)  # Far quicker than `match`.
        if kind is list:
            tokens.all.append(f"[{len(node)}")
            waiting += node[::-1]
        elif (kind is ast.Name or kind is ast.Attribute) and (chain := _chain(node)):
            tokens.all.append((node, chain))
            if kind is ast.Name and type(node.ctx) is ast.Store:
                tokens.bound.add(node.id)
        elif not issubclass(kind, ast.AST):
            tokens.all.append(repr(node))
        else:
            if kind is ast.Call:
                tokens.called.add(node.func)
                tokens.run.update([node.func, *([] if changes_its_receiver(node) else node.args)])
            elif kind is ast.Attribute:
                tokens.attributes.add(node.attr)
            elif kind is ast.Global:
                shared.update(node.names)
            elif kind in _NAMED:
                tokens.bound.add(node.name)
                if node is not root and is_tool_function(node, matched_lines):
                    continue
            tokens.all.append(kind.__name__.removeprefix("Ann"))
            waiting += _PARTS[kind](node)[::-1] if kind in _PARTS else [getattr(node, name) for name in _fields(kind)]
    tokens.bound -= shared
    return tokens


@cache
def _fields(kind: type[ast.AST]) -> list[str]:
    """Last first."""
    return [name for name in reversed(kind._fields) if name not in _IGNORED]


_NAMED = {ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef}
_PARTS: dict[type, Callable[[Any], list[object]]] = {
    ast.Constant: lambda node: [node.value],
    ast.FunctionDef: lambda node: [node.args, body_of(node)],
    ast.AsyncFunctionDef: lambda node: [node.args, body_of(node)],
    ast.ClassDef: lambda node: [node.bases, body_of(node)],
    ast.arg: lambda node: [ast.Name(node.arg, ast.Store())],
    ast.ExceptHandler: lambda node: [node.type, node.name and ast.Name(node.name, ast.Store()), node.body],
    ast.AnnAssign: lambda node: [[node.target], node.value],
}


def is_tool_function(node: ast.AST, matched_lines: Sequence[int]) -> bool:
    """A tool that reaches a registry of the others does not run them."""
    if not isinstance(node, Definition) or not node.decorator_list:
        return False
    return bool(lines_within(matched_lines, first_line(node), node.lineno - 1))


def _chain(node: ast.expr) -> list[str]:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return [node.id, *reversed(parts)] if isinstance(node, ast.Name) else []


def body_of(node: ast.AST) -> list[ast.stmt]:
    silent = (ast.Import, ast.ImportFrom)
    return [
        statement
        for statement in vars(node)["body"]
        if not isinstance(statement, silent)
        and not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]


def parameter_names(node: Definition) -> set[str]:
    return {part.arg for part in ast.iter_child_nodes(node.args) if isinstance(part, ast.arg)}
