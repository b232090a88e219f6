"""What one file defines."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

from scanner.extract.found import EVERY_MATCH, Match, Sources
from scanner.extract.typescript import modules, reach
from scanner.extract.typescript.agents import Definitions, agent_name, is_forced, merged, read_hit
from scanner.extract.typescript.digest import Code, Digests
from scanner.extract.typescript.dispatch import Dispatch
from scanner.extract.typescript.expressions import EVALUATOR
from scanner.extract.typescript.naming import is_factory, keys_given_to
from scanner.extract.typescript.project import Project
from scanner.extract.typescript.settings import settings_digest
from scanner.extract.typescript.sites import Site
from scanner.extract.typescript.syntax import CLASSES, field, parts
from scanner.extract.typescript.tools import ToolResult
from scanner.extract.typescript.unused import is_imported_whole, unused_sites
from scanner.extract.typescript.values import (
    FRUITLESS_STEPS,
    STEPS_AFTER_STALL,
    Evaluation,
    Hit,
    Module,
    Unknown,
    Value,
)
from scanner.model.contract import Agent, Contract, Span, Tool, Unresolved

_TOO_MUCH = "it takes too much code to work out the tools here"


class TypeScriptReader:
    def __init__(self, sources: Sources) -> None:
        self._project = Project(sources)

    def read(self, matches: dict[str, list[Match]], path: str) -> tuple[Contract, set[str]]:
        self._project.matches = matches
        run = Evaluation(self._project, EVALUATOR)
        module = modules.load(path, run)
        contract = _FileReader(module).read() if module else Contract()
        contract.unreadable = sorted(run.broken)
        return contract, run.files - {path}


class _FileReader:
    def __init__(self, module: Module) -> None:
        self._module, self._run = module, module.run
        self._sites = module.all_sites
        self._digests = Digests(module.run)
        self._given_up: list[Site] = []
        self._with_callers: set[Site] = set()
        self._readings: dict[Hit, Definitions] = {}

    def read(self) -> Contract:
        contract = Contract()
        skipped, file = unused_sites(self._module), self._module.file
        if (whole := self._module.sites.get(file.root.id)) and is_imported_whole(file, self._run):
            skipped.update(whole)  # The importer shows what it makes of the module.
        sites = [site for site in self._sites if site.rule.kind != "dispatcher" and site not in skipped]
        if sites:
            modules.start_with_imports(self._module, only_for_effects=not self._has("list"))
        for site in sites:
            reach.evaluate_at(site.node, self._module)
        for site in (site for site in sites if not site.rule.by_shape):
            self._ask_callers(site)
        found = [ToolResult(site.place, problem=_TOO_MUCH) for site in self._given_up]
        claimed = self._claimed()
        for site in (site for site in sites if not (site.rule.is_guess and site.node.id in claimed)):
            readings = self._best_readings(site)
            found += (each for _, reading in readings for each in reading.found)
            for _, reading in readings:
                contract.prompts += (prompt for prompt in reading.prompts if prompt not in contract.prompts)
                contract.models += (model for model in reading.models if model not in contract.models)
            contract.agents += self._agents(site, readings) if site.rule.kind == "agent" else []
        found = _distinct(found)
        found = [named for each in found for named in self._likely_names(each)]
        contract.tools = [self._finished(each.tool, each) for each in found if each.tool]
        problems = dict.fromkeys((each.place.path, each.place.line, each.problem) for each in found if each.problem)
        contract.unresolved = [Unresolved(file=file, line=line, reason=reason) for file, line, reason in problems]
        return contract

    def _likely_names(self, found: ToolResult) -> list[ToolResult]:
        """For a tool that nothing here binds: the keys that other code gives it, or else each name that exports it."""
        tool, path = found.tool, self._module.file.path
        if not (tool and found.unnamed and tool.file == path and tool.name == tool.defined_as) or found.bound:
            return [found]
        names = keys_given_to(tool.name, found.place, self._module)
        is_adapter = found.vague and not tool.properties and (tool.partial or is_factory(tool.name, found.place))
        if is_adapter or (tool.guess == "tool" and not names and is_factory(tool.name, found.place)):
            return [ToolResult(found.place, problem="the tools that are made here are known only at run time")]
        if not names and (aliases := modules.export_aliases(self._module, tool.name)):
            may_be_bound = self._files_with("agent", "list") or set(self._files_with("toolset")) - {path}
            names = [] if may_be_bound else [tool.name, *aliases]
        return [replace(found, tool=tool.model_copy(update={"name": name})) for name in names] or [found]

    def _files_with(self, *kinds: str) -> list[str]:
        self._run.files.add(EVERY_MATCH)
        matches = self._run.project.matches
        return [path for path in matches if any(match.metadata.get("kind") in kinds for match in matches[path])]

    def _claimed(self) -> set[int]:
        """The objects given straight to a framework, which a guess need not read again."""
        claimed: set[int] = set()
        for site in self._sites:
            found = (each for hit in list(self._run.hits[site]) for each in self._reading(hit).found)
            if site.rule.kind == "tool" and not site.rule.by_shape and any(each.tool for each in found):
                claimed.update(argument.id for argument in parts(field(site.node, "arguments")))
        return claimed

    def _reading(self, hit: Hit) -> Definitions:
        if hit not in self._readings:
            reading = self._run.attempt(partial(read_hit, hit))
            too_much = ToolResult(hit.site.place, problem=_TOO_MUCH)
            self._readings[hit] = Definitions([too_much]) if isinstance(reading, Unknown) else reading
        return self._readings[hit]

    def _ask_callers(self, site: Site) -> None:
        """While the site depends on a parameter, evaluate the calls of the function that has it. Also any subclass."""
        hits = self._run.hits[site]
        is_open = any(self._reading(hit).open for hit in list(hits))
        is_class = site.node.type in CLASSES
        pending = [(site.node, self._module, 0)] if is_open or is_class else []
        # A guess has its name already, and the file that registers it evaluates the whole way down.
        levels = 0 if site.rule.is_guess and not site.rule.named_by_key else reach.MAX_CALLER_LEVELS
        seen: set[int] = set()
        # Every path through a program may end in its request to a model. What is missed there, the sample tests.
        patience = FRUITLESS_STEPS if site.rule.kind in ("agent", "prompt") else sys.maxsize
        limit = self._run.spent + patience
        for node, module, level in pending:
            for use, other in reach.callers(node, module):
                if self._run.is_over_budget:
                    self._given_up.append(site)
                    return
                if self._run.spent >= limit:
                    return
                if use.id in seen or not (is_open or use.type in CLASSES):
                    continue
                seen.add(use.id)
                self._with_callers.add(site)
                known = len(hits)
                with self._run.seeking(site, limit):
                    reach.evaluate_at(use, other)
                    reach.call_inner(site.node, self._module)
                    if self._run.is_stalled and patience > FRUITLESS_STEPS:
                        self._given_up.append(site)
                        patience, limit = STEPS_AFTER_STALL, self._run.spent + STEPS_AFTER_STALL
                if any(self._reading(hit).tells_something for hit in hits[known:]):
                    limit = self._run.spent + patience
                for hit in hits if site.rule.kind == "list" else ():  # The caller may have added to the list.
                    self._readings.pop(hit, None)
                goes_on = (is_class and use.type in CLASSES) or any(self._reading(hit).open for hit in hits[known:])
                if goes_on and level < levels:
                    pending.append((use, other, level + 1))

    def _best_readings(self, site: Site) -> list[tuple[Hit, Definitions]]:
        """What was found with unknown arguments counts only if no caller supplied real ones."""
        readings = [(hit, self._reading(hit)) for hit in list(self._run.hits[site])]
        if any(reading.prompts and not reading.open for _, reading in readings):
            readings = [(hit, replace(reading, prompts=[]) if reading.open else reading) for hit, reading in readings]
        found = [each for _, reading in readings for each in reading.found]
        if site.rule.kind == "list" and readings and not found:
            return [
                (
                    readings[0][0],
                    Definitions([ToolResult(site.place, problem="this list of tools is filled at run time")]),
                )
            ]
        if site not in self._with_callers or not any(each.tool for each in found):
            return readings
        elsewhere = any(each.tool and each.place != site.place for each in found) and site.rule.kind == "tool"

        def counts(each: ToolResult) -> bool:
            return not each.open or (each.tool is not None and not (elsewhere and each.place == site.place))

        return [(hit, replace(reading, found=list(filter(counts, reading.found)))) for hit, reading in readings]

    def _finished(self, tool: Tool, found: ToolResult) -> Tool:
        code = list(found.code)
        if not code or self._has("list"):
            code += self._dispatch.serving(tool.name)
        if not code and self._has("list"):
            code = self._dispatch.roots
        # A file's own definition gives way to what a file that binds or registers it says.
        plain = tool.file == self._module.file.path and not found.bound
        spans: set[Span] = set()
        changes = {"implementation": self._digests.of(code, tool, spans), "reaches": sorted(spans)}
        return tool.model_copy(update=changes | {"defined_as": None if plain else tool.defined_as})

    def _has(self, kind: str) -> bool:
        return kind in self._kinds

    @cached_property
    def _kinds(self) -> set[str]:
        return {site.rule.kind for site in self._sites}

    @cached_property
    def _dispatch(self) -> Dispatch:
        """A server's dispatcher may be in another file. Without a server, any switch in this file may be one."""
        if not self._has("list"):
            return Dispatch([Code(self._module.file.root, self._module.scope)], self._digests)
        roots = list(self._dispatchers(self._module))
        if not roots:
            for path in self._files_with("dispatcher"):
                other = modules.load(path, self._run)
                roots += self._dispatchers(other) if other else ()
        return Dispatch(roots, self._digests)

    def _dispatchers(self, module: Module) -> Iterator[Value]:
        for site in (site for site in module.all_sites if site.rule.kind == "dispatcher"):
            reach.evaluate_at(site.node, module)
            yield from (hit.arguments[-1] for hit in self._run.hits[site][-1:] if hit.arguments)

    def _agents(self, site: Site, readings: list[tuple[Hit, Definitions]]) -> Iterator[Agent]:
        """One for each name. A request without tools, such as for a title, is no agent."""
        by_name: dict[str, dict[Hit, Definitions]] = defaultdict(dict)
        for hit, reading in readings:
            by_name[agent_name(hit)][hit] = reading
        for name, named in by_name.items():
            own = {hit for hit, reading in named.items() if reading.found or site.node.type == "new_expression"}
            if not own:
                continue
            whole = merged(named.values())
            yield Agent(
                name=name,
                file=site.path,
                line=site.place.line,
                tools=list(dict.fromkeys(each.tool.name for each in whole.found if each.tool)),
                partial=not all(each.tool for each in whole.found),
                is_forced=all(map(is_forced, own)),
                model=next(iter(whole.models), None),
                digest=settings_digest(own),
                given_in=sorted({place.path for hit in own for place in hit.callers} - {site.path}),
            )


def _distinct(found: list[ToolResult]) -> list[ToolResult]:
    """One definition can be reached in several ways: keep the best reading, under the names that bind it."""
    best: dict[tuple[str, int, str], ToolResult] = {}
    superseded: set[tuple[str, int, str | None]] = set()
    for each in sorted(found, key=_rank):
        place = each.place.path, each.place.line
        name = each.tool.name if each.tool else each.problem
        if each.bound or (*place, name) not in superseded:
            best.setdefault((*place, name), each)
        if each.tool:
            superseded.add((*place, each.tool.defined_as))
    return [best[key] for key in sorted(best)]


def _rank(found: ToolResult) -> tuple[bool, ...]:
    partial_schema = found.tool is None or found.tool.partial
    return (
        found.tool is None,
        found.guess,
        bool(found.tool and found.tool.guess == "tool"),
        partial_schema,
        found.vague,
        bool(found.problem),
        not found.bound,
    )
