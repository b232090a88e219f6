"""The file that an import names: relative paths, tsconfig aliases, package.json imports and workspace packages."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from scanner.errors import UsageError
from scanner.extract.found import Sources
from scanner.extract.languages import SUFFIXES
from scanner.model.base import Json

MAX_EXTENDS = 8
_COMPILED = re.compile(r"(\.d)?\.[mc]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"^(\./)?(dist|build|lib|out)/((esm|cjs|src)/)?")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])')


class Resolver:
    """Each method adds the settings files that it consulted to `read`."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._settings: dict[str, Json] = {}
        self._found_above: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        self._resolved: dict[tuple[str, str], tuple[str | None, set[str]]] = {}

    def resolve(self, specifier: str, importer: str, read: set[str]) -> str | None:
        key = specifier.partition("?")[0], importer.rpartition("/")[0]
        if key not in self._resolved:
            consulted: set[str] = set()
            self._resolved[key] = self._resolve(*key, consulted), consulted
        path, consulted = self._resolved[key]
        read |= consulted
        return path

    def _resolve(self, specifier: str, folder: str, read: set[str]) -> str | None:
        if specifier.startswith("."):
            return self._file(posixpath.join(folder, specifier))
        if specifier.startswith("node:"):
            return None
        return next(filter(None, map(self._file, self._candidates(specifier, folder, read))), None)

    def declared_version(self, package: str, importer: str, read: set[str]) -> str:
        """As the nearest package.json that lists the package writes it."""
        for path in self._above(posixpath.dirname(importer), "package.json"):
            for key in ("dependencies", "devDependencies", "peerDependencies"):
                if version := _section(self._read(path, read), key).get(package):
                    return str(version)
        return ""

    def package_folder(self, path: str) -> str:
        return posixpath.dirname(next(self._above(posixpath.dirname(path), "package.json"), ""))

    def _file(self, path: str) -> str | None:
        path = posixpath.normpath(path)
        stem, folder = _COMPILED.sub("", path), "" if path == "." else f"{path}/"
        endings = SUFFIXES["typescript"]
        spellings = [path, *(stem + ending for ending in endings), *(f"{folder}index{ending}" for ending in endings)]
        return next(filter(self._sources.exists, [*spellings, f"{path}.json"]), None)

    def _candidates(self, specifier: str, folder: str, read: set[str]) -> Iterator[str]:
        for config in self._above(folder, "tsconfig.json", "jsconfig.json"):
            yield from self._aliases(specifier, config, read)
        for manifest in self._above(folder, "package.json"):
            root = posixpath.dirname(manifest)
            if specifier.startswith("#"):
                yield from _sources_of(root, _mapped(_section(self._read(manifest, read), "imports"), specifier))
            elif specifier.startswith(("@/", "~/")):  # Set in a bundler's config, which is code.
                yield from (posixpath.join(root, base, specifier[2:]) for base in ("src", ""))
        yield from self._in_workspace(specifier, read)

    def _aliases(self, specifier: str, config: str, read: set[str]) -> Iterator[str]:
        pending, base, paths, paths_root = [config], None, None, ""
        for _ in range(MAX_EXTENDS):
            if not pending:
                break
            path = pending.pop()
            settings, folder = self._read(path, read), posixpath.dirname(path)
            compiler = _section(settings, "compilerOptions")
            if base is None and isinstance(compiler.get("baseUrl"), str):
                base = posixpath.join(folder, compiler["baseUrl"])
            if paths is None and "paths" in compiler:
                paths, paths_root = _section(compiler, "paths"), folder
            parents = (self._file(posixpath.join(folder, name)) for name in _strings(settings.get("extends")))
            pending += filter(None, parents)
        for target in _mapped(paths or {}, specifier):
            yield posixpath.join(paths_root if base is None else base, target)
        if base is not None:
            yield posixpath.join(base, specifier)

    def _in_workspace(self, specifier: str, read: set[str]) -> Iterator[str]:
        steps = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        package, rest = "/".join(steps[:length]), "/".join(steps[length:])
        for path in self._sources.ending_with("package.json"):
            # Only the one that answers is recorded: in a large workspace, some manifest changes every day.
            if "node_modules/" not in path and self._read(path, set()).get("name") == package:
                manifest = self._read(path, read)
                exports, subpath = manifest.get("exports"), f"./{rest}" if rest else "."
                targets = _mapped(_section(manifest, "exports"), subpath)
                if not rest:
                    targets = targets or _strings([exports, manifest.get("module"), manifest.get("main")])
                yield from _sources_of(posixpath.dirname(path), [*targets, f"src/{rest}", rest])

    def _above(self, folder: str, *names: str) -> Iterator[str]:
        if (folder, names) not in self._found_above:
            here = filter(self._sources.exists, (posixpath.join(folder, name) for name in names))
            self._found_above[folder, names] = [
                *here,
                *(self._above(posixpath.dirname(folder), *names) if folder else ()),
            ]
        return iter(self._found_above[folder, names])

    def _read(self, path: str, read: set[str]) -> Json:
        read.add(path)
        if path not in self._settings:
            try:
                source = self._sources.read(path).decode("utf-8-sig")
                settings = json.loads(_STRING_OR_LAST_COMMA.sub(r"\1", _STRING_OR_COMMENT.sub(r"\1", source)))
            except (UsageError, ValueError, RecursionError):
                settings = None  # What needed it is then reported as unresolved.
            self._settings[path] = settings if isinstance(settings, dict) else {}
        return self._settings[path]


def _section(settings: Json, key: str) -> Json:
    section = settings.get(key)
    return section if isinstance(section, dict) else {}


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [string for item in (value.values() if isinstance(value, dict) else value) for string in _strings(item)]
    return [value] if isinstance(value, str) else []


def _mapped(patterns: Json, specifier: str) -> list[str]:
    """The targets of the longest pattern that matches. A pattern may hold one `*`."""
    for pattern in sorted(patterns, key=lambda pattern: -len(pattern.partition("*")[0])):
        head, star, tail = pattern.partition("*")
        if specifier == pattern or (star and specifier.startswith(head) and specifier.endswith(tail)):
            middle = specifier[len(head) : len(specifier) - len(tail)]
            return [target.replace("*", middle) for target in _strings(patterns[pattern])]
    return []


def _sources_of(root: str, targets: list[str]) -> Iterator[str]:
    """A manifest points at build output, which is not committed."""
    for target in targets:
        yield posixpath.join(root, _BUILD_FOLDER.sub("src/", target))
        yield posixpath.join(root, target)
