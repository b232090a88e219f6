"""What one file defines: survey it, widen the survey where other files complete it, and gather the answer."""

import re
from functools import cached_property

from scanner.extract.found import EVERY_MATCH, Match, Sources
from scanner.extract.python.agents import Agents
from scanner.extract.python.apis import Catalog, apis_of, built_in_apis
from scanner.extract.python.digests import Digests
from scanner.extract.python.dispatch import Handlers
from scanner.extract.python.expressions import TooComplex
from scanner.extract.python.guesses import Guesser
from scanner.extract.python.modules import Modules, definitions, flatten, names_touched
from scanner.extract.python.mounts import mounted, prefix_of
from scanner.extract.python.relatives import Relatives
from scanner.extract.python.sites import OwnApis, Site
from scanner.extract.python.tools import ToolResult, Tools
from scanner.extract.python.values import Class, Function
from scanner.extract.sources import unreadable
from scanner.model.contract import Contract, Unresolved

MAX_WIDENINGS = 2  # A wrapper, and a wrapper of that.
MAX_CALLERS = 200
_REGISTERS = re.compile(r"tool|regist|action|command|skill", re.IGNORECASE)


class PythonReader:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._revision: _Revision | None = None

    def read(self, matches: dict[str, list[Match]], path: str) -> tuple[Contract, set[str]]:
        if self._revision is None or self._revision.modules.matches is not matches:
            self._revision = _Revision(self._sources, matches)
        return self._revision.read(path)


class _Revision:
    """What the files of a revision share. Values are not shared, so that no answer depends on the order of reading."""

    def __init__(self, sources: Sources, matches: dict[str, list[Match]]) -> None:
        self.modules = Modules(sources, matches)
        self.digests = Digests(self.modules)
        rules, self.own = dict(built_in_apis()), OwnApis()
        self.dispatchers: list[str] = []
        for path, found in matches.items():
            for match in found:
                if match.rule not in rules:
                    rules[match.rule] = apis_of(match.metadata)
                for api in rules[match.rule] if "apis" not in match.metadata else []:
                    if api.kind == "dispatcher":
                        self.dispatchers.append(path)
                    elif not api.names and api.kind != "shape":
                        self.own.setdefault(path, {})[match.line] = api
        self.catalog = Catalog([api for apis in rules.values() for api in apis])

    def read(self, path: str) -> tuple[Contract, set[str]]:
        if self.modules.get(path) is None:
            return unreadable(path, *self.modules.failures[path]), set()
        try:
            reader = _FileReader(self, path, frozenset(), [])
            for _ in range(MAX_WIDENINGS):
                wrappers = reader.finder.wrappers | reader.wrappers()
                callers = {file for name in wrappers for file in self._users(name)}
                if wrappers == reader.finder.wrappers or len(callers) > MAX_CALLERS:
                    break
                reader = _FileReader(self, path, wrappers, sorted(callers - {path}))
            return reader.answer()
        except TooComplex:
            return unreadable(path, "it takes too many steps to follow. Commit its tool list as JSON"), {EVERY_MATCH}

    def _users(self, name: str) -> set[str]:
        uses = (f"{name}(", f"@{name}", f".{name}\n", f".{name}\r", f"({name}")
        return {path for use in uses for path in self.modules.sources.containing(use)}


class _FileReader:
    def __init__(self, revision: _Revision, path: str, wrappers: frozenset[str], callers: list[str]) -> None:
        self.path = path
        is_family = any(match.metadata.get("in_family") for match in revision.modules.matches[path])
        self.finder = finder = (Relatives if is_family else Guesser)(
            revision.modules, revision.catalog, revision.own, wrappers
        )
        finder.survey([*callers, path])
        self.mounts = [site for site in self._sites("mount") if prefix_of(site) is not None]
        if self.mounts:  # Any file may add tools to a server that is mounted here.
            finder.survey(sorted(revision.modules.matches))
            finder.files.add(EVERY_MATCH)
        self.tools = Tools(finder, revision.digests, Handlers(finder, revision.dispatchers))
        self.agents = Agents(self.tools)
        for site in self._sites("agent", "prompt", "dict"):
            self.agents.read(site)
        sites = self._sites("decorator", "tool", "class", "toolset", "dict")
        self.outcomes = [outcome for site in sites for outcome in self.tools.of(site)] + self.agents.outcomes
        for decorator in finder.found.decorators:
            site = decorator.site
            if not decorator.applied and self._is_mine(site) and site.api.kind == "decorator":
                reason = "the function that is registered here is known only at run time"
                self.outcomes.append(
                    ToolResult(site, None, Unresolved(file=site.place.path, line=site.place.line, reason=reason))
                )

    def _is_mine(self, site: Site) -> bool:
        return self.path in (site.scope.frame.root, site.place.path)

    def _sites(self, *kinds: str) -> list[Site]:
        return [site for site in self.finder.found.sites if site.api.kind in kinds and self._is_mine(site)]

    def wrappers(self) -> frozenset[str]:
        """The functions and classes whose callers may supply what is missing here."""
        names = set()
        for site in (
            outcome.site for outcome in self.outcomes if outcome.is_open and outcome.site.place.path == self.path
        ):
            if site.api.kind == "class":
                names |= {site.subject.node.name} if isinstance(site.subject, Class) else set()
            elif site.api.kind != "dict":
                names |= _names_of(site.entry) if site.entry else set()
                names |= self._collectors if self.finder.found.loops_over_nothing else set()
        return frozenset(names)

    @cached_property
    def _collectors(self) -> set[str]:
        """Functions that put what they are given into a registry."""
        names = set()
        for module in filter(None, map(self.finder.modules.get, sorted(self.finder.parsed))):
            shared = {"self", "cls", *module.index(module.tree)}
            for node in definitions(module.tree.body):
                bodies = [node.body, *(inner.body for inner in definitions(node.body))]
                touched = {name for body in bodies for each in flatten(body) for name in names_touched(each)}
                if _REGISTERS.search(node.name) and touched & shared:
                    names.add(node.name)
        return names

    def _lacks_callers(self, site: Site) -> bool:
        """Whether a wrapper was followed by itself. What a caller in another file leaves open is a real gap."""
        return site.entry is not None and site.entry.place.path == self.path

    def answer(self) -> tuple[Contract, set[str]]:
        contract, finder = self.agents.contract, self.finder
        outcomes = _without_copies(self.outcomes, finder.found.sites)
        contract.tools = [outcome.tool for outcome in outcomes if outcome.tool]
        for guess in finder.guesses(self.path):
            guessed = self.tools.at(guess.site, guess.site.place, guess.code)
            if guessed.tool:
                contract.tools.append(guessed.tool.model_copy(update={"guess": "tool", "shape": guess.shape}))
            contract.unresolved += [guessed.gap] if guessed.gap else []
        contract.tools += mounted(self.mounts, self.tools, self.agents.listed_by)
        resolved = {outcome.site.place for outcome in self.outcomes if outcome.tool}
        contract.unresolved += [
            outcome.gap
            for outcome in outcomes
            if outcome.gap
            and (outcome.tool or self.path == outcome.gap.file)
            and (outcome.tool or not self._lacks_callers(outcome.site) or outcome.site.place not in resolved)
        ]
        contract.unreadable = sorted(finder.files & finder.modules.failures.keys())
        elsewhere = {EVERY_MATCH} if self.tools.handlers.searched_elsewhere else set()
        return contract, (finder.files | elsewhere) - {self.path}


def _names_of(entry: Function) -> set[str]:
    """How other files reach a function: by its name, its class's or that of the function which returns it."""
    while entry.scope.frame.function:
        entry = entry.scope.frame.function
    names = {entry.name, *([entry.owner.node.name] if entry.owner else [])}
    return {name for name in names if not name.startswith("__") and name != "main"}


def _without_copies(outcomes: list[ToolResult], sites: list[Site]) -> list[ToolResult]:
    """A declaration that is converted from one format to another is still one tool."""
    originals: dict[int, Site] = {}
    for site in sorted(sites, key=lambda site: site.subject is None):
        if isinstance(schema := site.get(site.api.parameters), dict):
            originals.setdefault(id(schema), site)
    kept = []
    for outcome in outcomes:
        site, tool = outcome.site, outcome.tool
        original = originals.get(id(site.get(site.api.parameters)), site) if site.subject is None else site
        is_copy = original is not site and original.get(original.api.name) == site.get(site.api.name)
        if not (tool and is_copy):
            kept.append(outcome)
    return kept
