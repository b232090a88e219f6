"""Digests of code and of what it reaches, blind to layout, comments, docstrings and the names of variables."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from scanner.extract.python.modules import (
    Module,
    Modules,
    flatten,
    imported_as,
    names_touched,
)
from scanner.extract.python.syntax import Definition, spelling
from scanner.extract.python.tokens import body_of, is_tool_function, parameter_names, tokens_of
from scanner.model.contract import Span

MAX_HOPS = 6  # From a tool to a helper, to its helper...
Code = tuple[Module, ast.AST]


@dataclass
class _Shape:
    """A piece of code with its outside names taken out, and the code that those stand for."""

    text: str
    reaches: list[Code] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # Every name and attribute that it spells.
    methods: set[Code] = field(default_factory=set)  # Of the objects that it makes. Each counts if it is named.
    tables: set[Code] = field(default_factory=set)  # Dictionaries of functions. An entry counts if it may be picked.
    spans: set[Span] = field(default_factory=set)


class _Reached(NamedTuple):
    digest: str
    files: set[str]
    names: set[str]
    methods: set[Code]
    tables: set[Code]
    spans: set[Span]  # Of the code that speaks of agents or tools.


class Digests:
    """Shared by every file of a revision: each piece of code is walked once, however many tools reach it."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._shape = cache(self._shape_of)
        self._digest = cache(self._digest_of)

    def of(self, pieces: Iterable[Code], files: set[str], spans: set[Span]) -> str:
        """Adds to `files` those that it consulted, and to `spans` the code that may build an agent."""
        digests = []
        for module, node in pieces:
            whole = self._digest(module.original, node, MAX_HOPS)
            chosen = self._chosen(whole, node)
            digests += [whole.digest, *sorted(each.digest for each in chosen)]
            files.update(whole.files, *(each.files for each in chosen))
            spans.update(whole.spans, *(each.spans for each in chosen))
        return hashed(digests) if digests else ""

    def _chosen(self, whole: _Reached, tool: ast.AST) -> list[_Reached]:
        """What a tool uses of the objects and tables that it reaches.

        Of an object, the methods that it names, or all if it uses `getattr`.
        Of a table, the entries whose keys it passes to a call, or all if it passes none.
        """
        names, methods, tables = set(whole.names), set(whole.methods), set(whole.tables)
        found, done = list[_Reached](), set[Code]()
        while due := {code for code in methods - done if names & {vars(code[1])["name"], "getattr"}} | (tables - done):
            done |= due
            for code in due:
                for reached in self._entries(*code, tool) if code in tables else [self._digest(*code, MAX_HOPS - 2)]:
                    found.append(reached)
                    names |= reached.names
                    methods |= reached.methods
                    tables |= reached.tables
        return found

    def _entries(self, module: Module, assignment: ast.AST, tool: ast.AST) -> Iterator[_Reached]:
        table = vars(assignment)["value"]
        entries = {key.value: value for key, value in zip(table.keys, table.values, strict=True)}
        for key in entries.keys() & _strings_passed(tool) or entries:
            reached = self._digest(module, entries[key], MAX_HOPS - 2)
            yield reached._replace(digest=hashed([repr(key), reached.digest]))

    def _digest_of(self, module: Module, node: ast.AST, hops: int) -> _Reached:
        shape = self._shape(module, node, hops == MAX_HOPS)
        reached = [self._digest(*code, hops - 1) for code in shape.reaches] if hops else []
        return _Reached(
            hashed([shape.text, *(each.digest for each in reached)]),
            shape.files.union([module.path], *(each.files for each in reached)),
            shape.names.union(*(each.names for each in reached)),
            shape.methods.union(*(each.methods for each in reached)),
            shape.tables.union(*(each.tables for each in reached)),
            shape.spans.union(*(each.spans for each in reached)),
        )

    def _shape_of(self, module: Module, root: ast.AST, is_tool: bool) -> _Shape:
        """A tool's signature and decorators are left out: they are its schema."""
        if isinstance(root, ast.Assign | ast.AnnAssign) and root in module.tree.body and _is_table(root.value):
            return _Shape("table", tables={(module, root)})
        shape, tokens, numbers = _Shape(""), [], dict[str, int]()
        # A module stands for a block of statements, such as one branch of a dispatcher.
        scopes = (*_enclosing_scopes(module.tree).get(root.body[0] if isinstance(root, ast.Module) else root, ()), root)
        words = tokens_of(root, is_tool, tuple(module.matched_lines))
        shape.names = set(words.attributes)
        for word in words.all:
            if isinstance(word, str):
                tokens.append(word)
                continue
            node, chain = word
            name, *rest = chain
            shape.names.update(chain)
            if name in ("self", "cls") and rest:
                shape.reaches += self._of_class(module, scopes, rest[0], shape)
            elif name not in words.bound:
                found, rest = self._resolve(module, scopes, chain, shape)
                is_only_listed = not rest and node not in words.run
                found = [
                    code for code in found if not (is_only_listed and is_tool_function(code[1], code[0].matched_lines))
                ]
                shape.reaches += _made(found, shape) if node in words.called and not rest else found
                name = ""
            tokens += [str(numbers.setdefault(name, len(numbers))) if name else "^", *rest]
        shape.text = hashed(tokens)
        if "'tools'" in tokens or any("agent" in name.lower() for name in shape.names):
            first, last = (root.body[0], root.body[-1]) if isinstance(root, ast.Module) else (root, root)
            shape.spans.add((module.path, vars(first)["lineno"], vars(last)["end_lineno"]))
        shape.reaches = [code for code in shape.reaches if code[1] is not root]
        return shape

    def _resolve(
        self, module: Module, scopes: tuple[ast.AST, ...], chain: list[str], shape: _Shape, hops: int = MAX_HOPS
    ) -> tuple[list[Code], list[str]]:
        """The statements behind a dotted name, and the parts of the name that are left over."""
        for owner in [*reversed(scopes), module.tree]:
            if isinstance(owner, Definition | ast.Module):
                if statements := _touching(owner, chain[0]):
                    break
                if isinstance(owner, Definition) and chain[0] in parameter_names(owner):
                    return [], chain[1:]
        if not statements:
            stars = _touching(module.tree, "*") if hops else []
            found = (self._imported(module, star, chain, shape, hops) for star in stars)
            return next((answer for answer in found if answer[0]), ([], chain))
        if isinstance(statements[0], ast.Import | ast.ImportFrom) and hops:
            return self._imported(module, statements[0], chain, shape, hops)
        if isinstance(statements[0], ast.ClassDef) and len(chain) > 1 and _touching(statements[0], chain[1]):
            return self._of_class(module, (statements[0],), chain[1], shape), chain[2:]
        return [(module, node) for node in statements if not _only_registers(node)], chain[1:]

    def _imported(
        self, module: Module, node: ast.stmt, chain: list[str], shape: _Shape, hops: int
    ) -> tuple[list[Code], list[str]]:
        assert isinstance(node, ast.Import | ast.ImportFrom)
        alias = next((alias for alias in node.names if imported_as(alias) == chain[0]), None)
        named = chain[0] if alias is None else alias.name if alias.asname else imported_as(alias)
        parts = [*filter(None, (getattr(node, "module", None) or "").split(".")), *named.split("."), *chain[1:]]
        level = getattr(node, "level", 0)
        for count in range(len(parts) - 1, -1 if level else 0, -1):
            stem = self.modules.locate(".".join(parts[:count]), level, module.path)
            if stem is not None and (path := self.modules.file_of(stem)):
                shape.files.add(path)
                if source := self.modules.get(path):
                    return self._resolve(source, (), parts[count:], shape, hops - 1)
        return [], parts

    def _of_class(self, module: Module, scopes: tuple[ast.AST, ...], name: str, shape: _Shape) -> list[Code]:
        """What `self.name` may be: a method, or whatever is assigned to it."""
        classes = [(module, node) for node in scopes if isinstance(node, ast.ClassDef)][-1:]
        for _, (module, cls) in zip(range(MAX_HOPS * 2), classes, strict=False):  # The list grows as it is read.
            if found := [*_touching(cls, name), *_attribute_assignments(cls).get(name, [])]:
                return [(module, node) for node in found]
            for base in cls.bases:
                reached, _ = self._resolve(module, (), spelling(base).split("."), shape)
                classes += [(source, node) for source, node in reached if isinstance(node, ast.ClassDef)]
        return []


def hashed(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def _is_table(node: ast.expr | None) -> bool:
    def is_code(value: ast.expr) -> bool:
        return isinstance(value, ast.Name | ast.Attribute | ast.Lambda) or _is_table(value)

    return (
        isinstance(node, ast.Dict)
        and bool(node.keys)
        and all(isinstance(key, ast.Constant) for key in node.keys)
        and all(map(is_code, node.values))
    )


@lru_cache(maxsize=2**8)
def _strings_passed(root: ast.AST) -> set[object]:
    calls = (node for node in ast.walk(root) if isinstance(node, ast.Call))
    arguments = (each for call in calls for each in (*call.args, *(keyword.value for keyword in call.keywords)))
    return {each.value for each in arguments if isinstance(each, ast.Constant) and isinstance(each.value, str)}


def _touching(owner: ast.Module | ast.ClassDef | Definition, name: str) -> list[ast.stmt]:
    return _statements_by_name(owner).get(name, [])


@lru_cache(maxsize=2**15)
def _statements_by_name(owner: ast.Module | ast.ClassDef | Definition) -> dict[str, list[ast.stmt]]:
    found: dict[str, list[ast.stmt]] = {}
    for node in flatten(owner.body):
        for name in set(names_touched(node)):
            found.setdefault(name, []).append(node)
    return found


def _made(found: list[Code], shape: _Shape) -> list[Code]:
    """What a call surely reaches. A class with a base is kept whole, since the base may call any method."""
    reached: list[Code] = []
    for module, node in found:
        if not isinstance(node, ast.ClassDef) or node.bases:
            reached.append((module, node))
            continue
        for member in body_of(node):
            if isinstance(member, Definition) and not member.name.startswith("__") and not member.decorator_list:
                shape.methods.add((module, member))
            else:
                reached.append((module, member))
    return reached


def _only_registers(node: ast.stmt) -> bool:
    """`server.add_tool(other)` must not tie each tool that mentions the server to all the others."""
    return isinstance(node, ast.Expr) and "tool" in spelling(node.value).rpartition(".")[2]


@lru_cache(maxsize=2**11)
def _enclosing_scopes(tree: ast.Module) -> dict[ast.AST, tuple[ast.AST, ...]]:
    """For each statement, the functions and classes around it, outermost first."""
    found: dict[ast.AST, tuple[ast.AST, ...]] = {}
    waiting: list[tuple[list[ast.stmt], tuple[ast.AST, ...]]] = [(tree.body, ())]
    while waiting:
        block, scopes = waiting.pop()
        for statement in flatten(block):
            found[statement] = scopes
            if isinstance(statement, Definition | ast.ClassDef):
                waiting.append((statement.body, (*scopes, statement)))
    return found


@lru_cache(maxsize=2**12)
def _attribute_assignments(cls: ast.ClassDef) -> dict[str, list[ast.stmt]]:
    found: dict[str, list[ast.stmt]] = {}
    for method in cls.body:
        for node in flatten(method.body) if isinstance(method, Definition) else []:
            for target in node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", None)]:
                if isinstance(target, ast.Attribute) and spelling(target.value) == "self":
                    found.setdefault(target.attr, []).append(node)
    return found
