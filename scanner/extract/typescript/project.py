"""What every run on one revision shares: syntax trees, and facts that follow from syntax alone."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from scanner.errors import UsageError
from scanner.extract.found import Match, Sources
from scanner.extract.typescript import syntax
from scanner.extract.typescript.resolve import Resolver
from scanner.extract.typescript.sites import Site, sites_in
from scanner.extract.typescript.syntax import File, field, parts, pattern_names, text

_EXPORT = re.compile(rb"export(?:\s*\{[^}]*|[^\n(=]*)")
_NAMED = (syntax.FUNCTIONS | syntax.CLASSES | {"enum_declaration", "internal_module"}) - {"method_definition"}


class Project:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.resolver = Resolver(sources)
        self.matches: dict[str, list[Match]] = {}
        self._files: dict[str, File | None] = {}
        self._exported: dict[str, set[bytes]] = {}
        self._sites: dict[str, dict[int, list[Site]]] = {}
        self._declarations: dict[int, dict[str, Node]] = {}
        self.exports: dict[str, tuple[dict[str, Node], list[Node]]] = {}  # By path, as is `words`.
        self.words: dict[str, Counter[str]] = {}
        self.used_by_name: dict[str, bool] = {}  # Whether a folder holds a tool that another file imports by name.

    def file(self, path: str) -> File | None:
        if path not in self._files:
            try:
                self._files[path] = syntax.parse(path, self.sources.read(path))
            except UsageError:
                self._files[path] = None
        return self._files[path]

    def words_exported(self, path: str) -> set[bytes]:
        """Every name that the file may export, and more, without parsing it. `*` stands for any."""
        if path not in self._exported:
            self._exported[path] = set()
            with suppress(UsageError):
                for found in _EXPORT.finditer(self.sources.read(path)):
                    self._exported[path].update(re.findall(rb"[\w$]+|\*", found[0]))
        return self._exported[path]

    def sites(self, file: File) -> dict[int, list[Site]]:
        if file.path not in self._sites:
            self._sites[file.path] = sites_in(file, self.matches.get(file.path, []))
        return self._sites[file.path]

    def declarations(self, block: Node) -> dict[str, Node]:
        if block.id not in self._declarations:
            self._declarations[block.id] = dict(pair for statement in parts(block) for pair in declared_by(statement))
        return self._declarations[block.id]


def declared_by(statement: Node) -> Iterator[tuple[str, Node]]:
    """Each name that a statement declares, with the node that gives it its value."""
    kind = statement.type
    if kind in ("lexical_declaration", "variable_declaration"):
        for declarator in parts(statement):
            yield from ((name, declarator) for name in pattern_names(field(declarator, "name")))
    elif kind in _NAMED:
        if name := text(field(statement, "name")):
            yield name, statement
    elif kind in ("export_statement", "expression_statement", "switch_case", "switch_default"):
        for inner in parts(statement):
            yield from declared_by(inner)
    elif kind in ("import_statement", "import_clause", "named_imports", "namespace_import", "import_require_clause"):
        for inner in parts(statement):
            if inner.type in ("identifier", "import_specifier"):
                yield text(field(inner, "alias") or field(inner, "name") or inner), inner
            else:
                yield from declared_by(inner)
