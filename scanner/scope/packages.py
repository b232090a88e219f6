"""Which packages of a repository may share a process with the agent."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property

from scanner.extract.languages import SUFFIXES, language_of
from scanner.git import Revision
from scanner.scope.kinds import MANIFESTS, Layout, folders_above
from scanner.scope.mentions import COMMENT, SOURCE_GLOBS
from scanner.scope.texts import content

_NAME = re.compile(rb"""\bname"?\s*[:=]\s*["']([^"'\s]+)""")
_DRAWS_PAGES = re.compile(rb'"(react|vue|svelte|astro|solid-js|@angular/core)"')
_TSCONFIG = re.compile(r"(^|/)[tj]sconfig[^/]*\.json$")
_UPWARD = re.compile(r"""(?<=["'])(?:\.\./)+[\w-][\w./-]*/""")
_ALIAS = re.compile(r'"([^"]+)"\s*:\s*\[\s*"([^"]+)"')


def draws_pages(revision: Revision, package: str) -> bool:
    return bool(_DRAWS_PAGES.search(content(revision, f"{package}/package.json")))


def names_of(revision: Revision, package: str) -> Iterator[str]:
    for manifest in (posixpath.join(package, name) for name in MANIFESTS):
        if found := _NAME.search(content(revision, manifest)):
            yield found[1].decode(errors="replace")


class Packages:
    def __init__(self, revision: Revision, layout: Layout, agent_files: set[str], runs: Callable[[str], bool]) -> None:
        """`runs` says whether a file is part of its package's program, as a test is not."""
        self._revision, self._layout, self._runs = revision, layout, runs
        self._of_agent = {(layout.package_of(path), language_of(path)) for path in agent_files}
        self._verdicts: dict[str, bool] = {}

    def is_apart(self, package: str) -> bool:
        """No package uses both this one and the agent's, at any remove."""
        if package not in self._verdicts:
            homes = {home for home, _ in self._of_agent}
            holds_agent = not package or any(package in (home, *folders_above(home)) for home in homes)
            # Twice over, since the first look usually settles it, and the hosts take several searches.
            self._verdicts[package] = (
                not holds_agent
                and homes.isdisjoint(self._users({package}, self._words_naming, SOURCE_GLOBS))
                and self._hosts.isdisjoint(self._users({package}, self._words_naming, SOURCE_GLOBS))
            )
        return self._verdicts[package]

    @cached_property
    def _hosts(self) -> set[str]:
        """The packages that import the agent's, and so may be the ones that run it."""
        hosts = set[str]()
        for language, suffixes in SUFFIXES.items():
            homes = {home for home, its_language in self._of_agent if its_language in (language, None)}
            hosts.update(self._users(homes, self._words_importing, [f"*{suffix}" for suffix in suffixes]))
        return hosts

    def _users(self, packages: set[str], words_of: Callable[[str], Iterator[str]], globs: list[str]) -> Iterator[str]:
        """The packages themselves, those whose code holds one of their words, and so on."""
        found = set[str]()
        while packages:
            yield from sorted(packages)
            found |= packages
            words = sorted({word for package in packages for word in words_of(package)})
            packages = set()
            for file in filter(self._runs, self._revision.grep(words, globs)):
                user = self._layout.package_of(file)
                if user not in found and user not in packages and self._refers(file, words):
                    packages.add(user)

    def _refers(self, file: str, words: list[str]) -> bool:
        """Not in a comment, and not by a path such as `../lib/` that leads to a folder of the file's own package."""
        if not (text := content(self._revision, file).decode(errors="replace")):
            return True  # It is too large to read.
        held = [word for word in words if word in text]
        lines = (line for line in text.splitlines() if any(word in line for word in held) and not COMMENT.match(line))
        outward = (_UPWARD.sub(lambda path: "" if self._stays(path[0], file) else path[0], line) for line in lines)
        return any(word in line for line in outward for word in held)

    def _stays(self, folder: str, file: str) -> bool:
        target = posixpath.normpath(posixpath.join(file, "..", folder))
        return target in self._folders and self._layout.package_of(f"{target}/") == self._layout.package_of(file)

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self._revision.paths for folder in folders_above(path)}

    def _words_importing(self, package: str) -> Iterator[str]:
        for name in self._names(package):
            for quote in "\"'":  # Its name alone may be the product's, which any page shows.
                yield from (f"{quote}{name}/", *(f"{lead}{quote}{name}{quote}" for lead in ("from ", "import ", "(")))
        for module in self._top_level(package):
            yield from (f"from {module} ", f"from {module}.", f"import {module}")
        yield from [f"../{posixpath.basename(package)}/", f"../{package}"] if package else ["../src/", "../lib/"]

    def _words_naming(self, package: str) -> Iterator[str]:
        """Code may also start another package's program, read its files or call it as a service."""
        yield from self._words_importing(package)
        yield from (f"{quote}{name}{quote}" for name in self._names(package) for quote in "\"'")
        for name in {package, posixpath.basename(package)} - {""}:
            for quote in "\"'`":
                yield from (f"{quote}{name}/", f"{quote}./{name}")
                yield from (f"{join}{quote}{name}{quote}" for join in ("/ ", "/", "Path(", "), ", f"..{quote}, "))
        yield from [f"/{package}/"] if "/" in package else []
        if package and not draws_pages(self._revision, package):
            host = posixpath.basename(package)
            settings = [
                f"{host.replace('-', '_')}_{part}" for part in ("url", "base_url", "api_url", "host", "address")
            ]
            yield from (f"//{host}:", f"//{host}/", *settings, *map(str.upper, settings))

    def _names(self, package: str) -> Iterator[str]:
        yield from names_of(self._revision, package)
        yield from (alias for alias, target in self._aliases if package and f"{target}/".startswith(f"{package}/"))

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        """The names that a tsconfig gives to what lies in another package, each with its path."""
        aliases = []
        for config in (path for path in self._revision.paths if _TSCONFIG.search(path)):
            for alias, target in _ALIAS.findall(content(self._revision, config).decode(errors="replace")):
                path = posixpath.normpath(posixpath.join(config, "..", target))
                is_setting = alias in ("include", "exclude", "files")
                if not is_setting and self._layout.package_of(f"{path}/") != self._layout.package_of(config):
                    aliases.append((alias.rstrip("/*"), path))
        return aliases

    def _top_level(self, package: str) -> set[str]:
        """The names under which its Python can be imported."""
        inside = (path for path in self._revision.paths if path.endswith(".py") and path.startswith(package))
        own = (path for path in inside if self._layout.package_of(path) == package and self._runs(path))
        relative = (path[len(package) :].lstrip("/").removeprefix("src/") for path in own)
        names = {path.split("/")[0].removesuffix(".py") for path in relative}
        return names | {package.replace("/", ".")} - {""} if names else names
