"""Which files import or name which others. `git grep` narrows, and the readers' own resolvers decide."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from scanner.errors import UsageError
from scanner.extract.languages import SUFFIXES, language_of
from scanner.extract.scanned import is_ours
from scanner.extract.sources import RevisionSources
from scanner.git import Revision
from scanner.scope.kinds import MANIFESTS, UNREAD_SUFFIXES, import_name

if TYPE_CHECKING:  # Each loads its whole reader, which most pull requests do without.
    from scanner.extract.python.modules import Modules
    from scanner.extract.typescript.resolve import Resolver

SOURCE_GLOBS = [f"*{suffix}" for suffixes in SUFFIXES.values() for suffix in suffixes]
_READER_GLOBS = [
    *SOURCE_GLOBS,
    *(f"*{suffix}" for suffix in UNREAD_SUFFIXES),
    "*.yaml",
    "*.yml",
    "*.toml",
    "*.json",
    "*.md",
]
_LAUNCHER_GLOBS = ["*Dockerfile*", "*Procfile", "*.sh"]
_PATH = re.compile(r"(?:\w+://)?[\w@~#$*{}\[\]./\\-]+")
_JOIN = re.compile(r"""["'] ?/ ?["']""")  # Of two steps, by pathlib.
COMMENT = re.compile(r"\s*(#|//(?!go:embed)|/\*|\*\s)")
_STARTS_A_PROGRAM = re.compile(r"""(?m)^.*\b(start|dev|serve|main|command)[\w:-]*["']?\s*[:=].*""")
_PLACEHOLDER = re.compile(r"[*{$]")
_OPENS_A_FOLDER = re.compile(
    r"""path|dir|folder|root|glob|join|resolve|walk|load|read|open|env|index|ingest|[/=] ?["'`]""", re.IGNORECASE
)
_QUOTES = ('"', "'", "`")


class Mentions:
    def __init__(self, revision: Revision, sources: RevisionSources) -> None:
        self._revision, self._sources = revision, sources

    def of(self, paths: Iterable[str], folders: dict[str, str], packages: list[str]) -> Iterator[tuple[str, str]]:
        """Each file that imports or names a path, with that path.

        `folders` stand for a path inside each, and `packages` are further names by which one may be imported.
        """
        wanted = _Wanted(paths, folders, packages)
        globs = [*_READER_GLOBS, *(_LAUNCHER_GLOBS if wanted.has_programs else [])]
        for file in sorted(self._revision.grep(wanted.words, globs)):
            try:
                text = self._revision.read(file).decode(errors="replace")
            except UsageError:
                continue  # Data too large to be code or settings.
            if _lists_everything(file):
                text = "\n".join(line[0] for line in _STARTS_A_PROGRAM.finditer(text))
            found = {*self._imported_by_python(file, text, wanted)} if language_of(file) == "python" else set()
            for token, line in _tokens(text, wanted.pattern):
                if file.endswith(".md") and token.strip("./") not in wanted.nested:
                    continue  # Prose names a file only by its whole path.
                is_quoted = any(quote + token + quote in line for quote in _QUOTES)
                found.update(wanted.named_by(token, line, file, is_quoted or _is_whole_value(token, line)))
                if is_quoted and language_of(file) == "typescript":
                    found.add(self._resolver.resolve(token, file, set()) or "")
                elif is_quoted and re.fullmatch(r"\w+(\.\w+)+", token):  # As `import_module` takes it.
                    found.update(self._python_files(token, 0, file))
            yield from ((file, path) for path in sorted(found & wanted.paths - {file}))

    @cached_property
    def _resolver(self) -> "Resolver":
        from scanner.extract.typescript.resolve import Resolver

        return Resolver(self._sources)

    @cached_property
    def _modules(self) -> "Modules":
        from scanner.extract.python.modules import Modules

        return Modules(self._sources, {})

    def _imported_by_python(self, file: str, text: str, wanted: "_Wanted") -> Iterator[str]:
        if not any(re.search(rf"\b{re.escape(name)}\b", text) for name in wanted.python_names if name in text):
            return
        from scanner.extract.python.syntax import tree_of

        try:
            tree = tree_of(file, self._revision.read(file))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            yield from (path for path in wanted.paths if path.endswith(".py"))  # It may import any of them.
            return
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    dotted = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
                    yield from self._python_files(dotted, getattr(node, "level", 0), file)

    def _python_files(self, dotted: str, level: int, importer: str) -> Iterator[str]:
        """Importing a module runs the packages above it too."""
        steps = dotted.split(".")
        for count in range(0 if level else 1, len(steps) + 1):
            stem = self._modules.locate(".".join(steps[:count]), level, importer)
            if stem is not None and (path := self._modules.file_of(stem)):
                yield path


class _Wanted:
    """The paths to look for, and the words without which a file cannot refer to them."""

    def __init__(self, paths: Iterable[str], folders: dict[str, str], packages: list[str]) -> None:
        self.paths = set(paths)
        self._folders = folders
        self.nested = {path for path in self.paths if "/" in path}
        self.has_programs = any(language_of(path) or path.endswith(".sh") for path in self.paths)
        self.python_names = {import_name(path) for path in self.paths if path.endswith(".py")}
        self._by_name: dict[str, list[tuple[str, str]]] = {}
        for place, path in [*((path, path) for path in self.paths), *folders.items()]:
            self._by_name.setdefault(posixpath.basename(place), []).append((place, path))
        self.words = sorted(
            {*self._by_name, *packages, *(import_name(path) for path in self.paths if language_of(path))}
        )
        self.pattern = re.compile("|".join(map(re.escape, self.words)))

    def named_by(self, token: str, line: str, file: str, stands_alone: bool) -> Iterator[str]:
        """A lone word counts only in quotes, and a folder's only where the line looks like opening it."""
        steps = _fixed_steps(token)
        for place, path in self._by_name.get(steps[-1], []) if steps and "://" not in token else []:
            named = "/".join(steps)
            # It may start from a folder inside the repository, or from one above it, as in a container.
            is_suffix = f"/{place}".endswith(f"/{named}") or (token.startswith("/") and named.endswith(f"/{place}"))
            if place == path:
                is_meant = (stands_alone and named != "__init__.py") or len(steps) > 1
            else:  # `/docs` alone is an address.
                is_meant = (
                    stands_alone and token != f"/{steps[-1]}" and bool("/" in token or _OPENS_A_FOLDER.search(line))
                )
                parent = posixpath.dirname(place)  # From afar, "content" does not mean docs/content.
                is_meant &= len(steps) > 1 or parent not in self._folders or file.startswith(f"{parent}/")
            if is_suffix and is_meant:
                yield path


def _lists_everything(file: str) -> bool:
    """Such settings name a package's readme, tests and scripts, without the agent reading any."""
    name = posixpath.basename(file)
    return name in (*MANIFESTS, "package-lock.json") or name.startswith("tsconfig") or is_ours(file)


def _tokens(text: str, words: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """What looks like a path and holds one of the words, with its line."""
    for line in text.splitlines():
        if words.search(line) and not COMMENT.match(line) and not line.startswith("import type {"):
            joined = _JOIN.sub("/", line)
            yield from ((token, joined) for token in _PATH.findall(joined) if words.search(token))


def _is_whole_value(token: str, line: str) -> bool:
    """As YAML has them, without quotes."""
    return line.rstrip().endswith((f": {token}", f"- {token}", f"embed {token}"))


def _fixed_steps(token: str) -> list[str]:
    """Of `${root}/docs/*.md`, only `docs`."""
    steps: list[str] = []
    for step in re.split(r"[/\\]", token.rstrip(".")):
        if _PLACEHOLDER.search(step):
            if steps:
                break
        elif step.strip(".[]"):
            steps.append(step)
    return steps
