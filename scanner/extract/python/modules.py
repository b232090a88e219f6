"""Parse a revision's files, once each, and find the file behind an import."""

import ast
import copy
import posixpath
import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from scanner.errors import UsageError
from scanner.extract.found import Match, Sources
from scanner.extract.python.syntax import Definition, spelling, tree_of

Index = dict[str, list[int]]  # The positions in a block of the statements that set or change each name.
MAX_WRAPPERS = 4
_CALL = re.compile(rb"(?<!def )(?<!class )\b(\w+)\(")
_WORD = re.compile(rb"(\w+)")
_CHANGES = re.compile(r"\.(append|extend|insert|update|setdefault|pop|remove|add\w*|register\w*)$")


class Module:
    def __init__(self, path: str, data: bytes, matches: list[Match]) -> None:
        self.path, self.data, self.matches = path, data, matches
        self.tree = tree_of(path, data)
        self.name = stem_of(f"/{path}".rpartition("/src/")[2].lstrip("/")).replace("/", ".")
        self.matched_lines = sorted({match.line for match in matches})
        self.original, self._wrappers = self, frozenset[str]()
        self._indexes: dict[ast.AST, Index] = {}

    def calling(self, wrappers: frozenset[str]) -> "Module":
        """The same file, where the uses of these names count as located too."""
        module = copy.copy(self)
        module._wrappers = wrappers
        vars(module).pop("_relevant_lines", None)
        return module

    def has_shape(self, start: int, end: int) -> bool:
        return bool(lines_within(self._shape_lines, start, end))

    @cached_property
    def _shape_lines(self) -> list[int]:
        shaped = (match for match in self.matches if match.metadata.get("kind") == "shape")
        return sorted(match.line for match in shaped if "in_family" not in match.metadata)

    def is_decorator(self, node: ast.expr) -> bool:
        return self._lines[node.lineno - 1].lstrip().startswith(b"@")

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.data.splitlines()

    def starts_match(self, node: ast.expr) -> bool:
        return (node.lineno, node.col_offset, node.end_col_offset) in self._spans

    @cached_property
    def _spans(self) -> set[tuple[int, int, int]]:
        def column(offset: int) -> int:
            return offset - self.data.rfind(b"\n", 0, offset) - 1

        return {(match.line, column(match.start), column(match.end)) for match in self.matches}

    def index(self, owner: ast.Module | ast.ClassDef | Definition) -> Index:
        if owner not in self._indexes:
            index = self._indexes[owner] = {}
            for position, statement in enumerate(owner.body):
                for name in {name for inner in flatten([statement]) for name in names_touched(inner)}:
                    index.setdefault(name, []).append(position)
        return self._indexes[owner]

    def is_relevant(self, node: ast.stmt | ast.expr) -> bool:
        """Whether following this code may lead to a place that a rule located."""
        return bool(lines_within(self._relevant_lines, first_line(node), node.end_lineno))

    def has_relevant_body(self, node: Definition) -> bool:
        return bool(lines_within(self._relevant_lines, first_line(node.body[0]), node.end_lineno))

    def is_called(self, name: str) -> bool:
        return name in self._uses

    @cached_property
    def _uses(self) -> dict[str, list[int]]:
        uses = defaultdict(list)
        for number, line in enumerate(self._lines, 1):
            for name in (_WORD if line.lstrip().startswith((b"@", b"class ")) else _CALL).findall(line):
                uses[name.decode()].append(number)
        return uses

    @cached_property
    def _relevant_lines(self) -> list[int]:
        """The matched lines, and those that call a function of this file which holds one."""
        lines = sorted({*self.matched_lines, *(line for name in self._wrappers for line in self._uses.get(name, []))})
        functions = list(definitions(self.tree.body)) if lines else []
        for _ in range(MAX_WRAPPERS):
            names = {node.name for node in functions if lines_within(lines, first_line(node.body[0]), node.end_lineno)}
            lines = sorted({*lines, *(line for name in names - {"__init__"} for line in self._uses.get(name, []))})
        return lines


class Modules:
    def __init__(self, sources: Sources, matches: dict[str, list[Match]]) -> None:
        self.sources, self.matches = sources, matches
        self.failures: dict[str, tuple[str, int]] = {}  # Why a file cannot be parsed, and at which line.
        self._parsed: dict[str, Module | None] = {}

    def get(self, path: str) -> Module | None:
        """None for a file that cannot be parsed."""
        if path not in self._parsed:
            try:
                self._parsed[path] = Module(path, self.sources.read(path), self.matches.get(path, []))
            except (SyntaxError, ValueError, RecursionError, MemoryError, UsageError) as error:
                self._parsed[path] = None
                version = "{}.{}".format(*sys.version_info)
                cause = getattr(error, "msg", None) or error
                self.failures[path] = f"Python {version} cannot parse it: {cause}", getattr(error, "lineno", 1) or 1
        return self._parsed[path]

    def file_of(self, stem: str) -> str | None:
        return next(filter(self.sources.exists, (posixpath.join(stem, "__init__.py"), f"{stem}.py")), None)

    def locate(self, name: str, level: int, importer: str) -> str | None:
        """The stem of an imported module, if it is in the repository."""
        tail, folder = name.replace(".", "/"), posixpath.dirname(importer)
        if level:
            stem = posixpath.normpath(posixpath.join(folder, *[".."] * (level - 1), tail))
            return "" if stem == "." else stem
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        stems = [
            stem_of(path)
            for suffix in (f"{tail}/__init__.py", f"{tail}.py")
            for path in self.sources.ending_with(suffix)
            if path != importer and self._is_on_path(stem_of(path).removesuffix(tail), importer, "." in name)
        ]
        return max(stems, key=lambda stem: len(posixpath.commonprefix([stem, importer])), default=None)

    def _is_on_path(self, root: str, importer: str, is_dotted: bool) -> bool:
        if root and self.sources.exists(f"{root}__init__.py"):
            return importer.startswith(root) and (is_dotted or root == f"{posixpath.dirname(importer)}/")
        return is_dotted or importer.startswith(root) or root.endswith(("src/", "lib/"))


def stem_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("__init__").rstrip("/")


def first_line(node: ast.stmt | ast.expr) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def lines_within(lines: Sequence[int], start: int, end: int | None) -> range:
    return range(bisect_left(lines, start), bisect_left(lines, (end or start) + 1))


def flatten(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Every statement of one scope."""
    waiting = block[::-1]
    while waiting:
        statement = waiting.pop()
        yield statement
        if not isinstance(statement, Definition | ast.ClassDef):
            clauses = [statement, *getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
            parts = ("body", "orelse", "finalbody")
            waiting += [inner for clause in clauses for part in parts for inner in getattr(clause, part, [])][::-1]


def definitions(block: list[ast.stmt]) -> Iterator[Definition]:
    for statement in flatten(block):
        if isinstance(statement, Definition):
            yield statement
        if isinstance(statement, Definition | ast.ClassDef):
            yield from definitions(statement.body)


def changes_its_receiver(call: ast.expr) -> bool:
    return isinstance(call, ast.Call) and bool(_CHANGES.search(spelling(call.func)))


def imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def names_touched(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return list(map(imported_as, aliases))
        case ast.Assign(targets=targets):
            return [name for target in targets for name in _roots(target)]
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target) | ast.For(target=target):
            return _roots(target)
        case ast.With(items=items):
            return [name for item in items if item.optional_vars for name in _roots(item.optional_vars)]
        case ast.Expr(value=call) if changes_its_receiver(call):
            return _roots(call)
    if type(statement).__name__ == "TypeAlias":  # Python 3.11 has no such node.
        return _roots(vars(statement)["name"])
    return []


def _roots(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _roots(part)]
    return [spelling(target).partition(".")[0]]
