"""Every file that a file may import, from its text alone. Where a reader picks one, this keeps all candidates."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from scanner.extract.languages import SUFFIXES, language_of
from scanner.git import Revision

_FROM = re.compile(r"from[ \t]*([\w.]+)[ \t]+import\b[ \t]*(\((?:[^)#]|#.*)*+|.*)")
_IMPORT = re.compile(r"import[ \t]+([\w., \t]+)")
_SPECIFIER = re.compile(r"""(?:from|import|require)\s*\(?\s*["'`]([^"'`\s?]+)""")
_ALIAS = re.compile(r'"([^"*]+)"\s*:\s*\[([^\]]*)\]')
_PACKAGE_NAME = re.compile(r'"name"\s*:\s*"([^"]+)"')
_NODE_SUFFIXES = (*SUFFIXES["typescript"], ".json")


class Imports:
    def __init__(self, revision: Revision, deleted: Iterable[str]) -> None:
        self._revision = revision
        self._paths = {*revision.paths, *deleted}

    def of(self, path: str, text: str) -> Iterator[str]:
        return self._of_python(path, text) if language_of(path) == "python" else self._of_typescript(path, text)

    def through_indexes(self, path: str, text: str) -> set[str]:
        """What the text imports, and what any `__init__.py` or `index.ts` among that passes on."""
        found, waiting = set[str](), list(self.of(path, text))
        while waiting:
            if (file := waiting.pop()) not in found:
                found.add(file)
                if posixpath.basename(file).startswith(("__init__.", "index.")) and file in self._revision.paths:
                    waiting += self.of(file, text_of(self._revision, file))
        return found

    @cached_property
    def _by_last_step(self) -> dict[str, list[tuple[str, str]]]:
        modules = defaultdict(list)
        for path in self._paths:
            if path.endswith((".py", *_NODE_SUFFIXES)):
                module = _module(path)
                modules[posixpath.basename(module)].append((module, path))
        return modules

    def _at(self, module: str, suffixes: tuple[str, ...], *, anywhere: bool) -> Iterator[str]:
        for known, path in self._by_last_step.get(posixpath.basename(module), []):
            if path.endswith(suffixes) and (known == module or (anywhere and known.endswith(f"/{module}"))):
                yield path

    def _of_python(self, path: str, text: str) -> Iterator[str]:
        text = re.sub(r"\\\r?\n", " ", text)
        for source, names in _FROM.findall(text):
            dots = len(source) - len(source.lstrip("."))
            start = posixpath.join(path, *[".."] * dots) if dots else ""
            module = posixpath.join(start, source[dots:].replace(".", "/"))
            for name in ("", *re.findall(r"\w+", names)):
                yield from self._at(posixpath.normpath(posixpath.join(module, name)), (".py",), anywhere=not dots)
        for names in _IMPORT.findall(_FROM.sub("", text)):
            for name in re.findall(r"[\w.]+", names):
                steps = name.split(".")
                for length in range(1, len(steps) + 1):
                    yield from self._at("/".join(steps[:length]), (".py",), anywhere=True)

    def _of_typescript(self, path: str, text: str) -> Iterator[str]:
        for specifier in set(_SPECIFIER.findall(text)):
            if specifier.startswith("."):
                yield from self._beside(path, specifier)
            elif specifier.startswith("#"):  # Mapped by package.json, to anything.
                yield from (path for path in self._paths if path.endswith(_NODE_SUFFIXES))
            else:
                # An alias such as `@/lib/db` keeps the last step; one without a wildcard, or a workspace, need not.
                yield from self._at(posixpath.basename(_module(specifier)), _NODE_SUFFIXES, anywhere=True)
                steps = specifier.split("/")
                for name in {specifier, steps[0], "/".join(steps[:2])}:
                    yield from self._named.get(name, [])

    def _beside(self, path: str, specifier: str) -> Iterator[str]:
        return self._at(
            _module(posixpath.normpath(posixpath.join(path, "..", specifier))), _NODE_SUFFIXES, anywhere=False
        )

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        """The files behind each tsconfig alias and workspace package."""
        named: dict[str, list[str]] = defaultdict(list)
        for path in self._revision.paths:
            folder, name = posixpath.split(path)
            if name.startswith(("tsconfig", "jsconfig")) and name.endswith(".json"):
                for alias, targets in _ALIAS.findall(text_of(self._revision, path)):
                    for target in re.findall(r'"([^"]+)"', targets):
                        named[alias] += self._at(posixpath.basename(_module(target)), _NODE_SUFFIXES, anywhere=True)
            elif name == "package.json":
                inside = posixpath.join(folder, "")
                for package in _PACKAGE_NAME.findall(text_of(self._revision, path)):
                    named[package] += (p for p in self._paths if p.startswith(inside) and p.endswith(_NODE_SUFFIXES))
        return named


def text_of(revision: Revision, path: str) -> str:
    return revision.read(path).decode(errors="replace")


def _module(path: str) -> str:
    """`a/b.ts`, `a/b.js`, `a/b/index.ts` and `a/b/__init__.py` are all `a/b`."""
    stem = posixpath.splitext(path)[0] if path.endswith((".py", *_NODE_SUFFIXES)) else path
    folder, name = posixpath.split(stem)
    is_folder = name == "__init__" or (name == "index" and not path.endswith(".py"))
    return (folder or ".") if is_folder else stem
