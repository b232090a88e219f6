"""What the case files of a working tree should hold: the pass, with no gate at its end."""

import asyncio
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from scanner import git
from scanner.cases import store
from scanner.cases.propose import UNREACHABLE
from scanner.cases.reachable import require_entry
from scanner.cases.refresh import refresh
from scanner.cases.update import Edit, Snapshot, edits
from scanner.errors import TargetError, UsageError
from scanner.log import say
from scanner.model.base import Json
from scanner.model.case import Case
from scanner.model.contract import Diff
from scanner.model.report import Baseline, Result
from scanner.model.tally import Tally
from scanner.pipeline import new_cases
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source, as_running, read_both, read_whole
from scanner.run import kept_tallies
from scanner.run.stored import Key, Stored, key_of

if TYPE_CHECKING:
    from scanner.run.agent import Agents

DEFAULT_BRANCHES = ("origin/HEAD", "main", "master", "origin/main", "origin/master")


@dataclass(frozen=True)
class Update:
    cases: list[Case]  # The stored ones, refreshed, and then the new ones.
    edits: list[Edit]  # To the case files.
    unreadable: list[str]  # Source files whose tools' cases were left alone.
    unreachable: list[str]
    gaps: list[Case]
    made_up_ids: list[str]  # The `fixtures` that this branch's generated cases lack.
    tallies: Edit | None
    fixtures: Json = field(default_factory=dict)  # Those that the target gave.
    results: list[Result] = field(default_factory=list)  # Of the cases that were counted afresh.
    advisory: set[str] = field(default_factory=set)  # The names of those that were marked so.
    obstacle: str | None = None  # What kept the rest from being tried.

    @staticmethod
    def fails(result: Result | Tally) -> bool:
        """A case that passes half the time can block all the same, since its tally says so."""
        was_tried = not isinstance(result, Result) or result.status != "held_back"
        return was_tried and (not result.passes or 2 * result.passes < result.trials)


def find_base(root: Path, ref: str | None) -> git.Commit | None:
    """Where this branch left `ref`, or the default branch. None in a folder with no commit."""
    forks = (git.merge_base(root, "HEAD", branch) for branch in ([ref] if ref else DEFAULT_BRANCHES))
    found = next(filter(None, forks), None) or ref or git.resolve(root, "HEAD")
    return git.Commit(root, found) if found else None


def update(policy: Policy, base: git.Commit | None, head: Snapshot, *, offline: bool) -> Update:
    """`offline` asks neither a model nor the target."""
    source = _read(policy, base, head, offline)
    require_entry(source.diff.head, policy.config)

    async def run() -> Update:
        if offline or not policy.has_own_target:
            return await _update(policy, source, None, offline)
        from scanner.pipeline.counting import open_head

        try:
            async with open_head(policy, source) as agents:
                return await _update(policy, source, agents, offline)
        except TargetError as error:
            if policy.options.names_target:
                raise
            say(f"The cases could not be tried. {error}")  # Writing them needs no agent.
            return await _update(policy, source, None, offline)

    return asyncio.run(run())


async def _update(policy: Policy, source: Source, agents: "Agents | None", offline: bool) -> Update:
    config, kept, fixtures = policy.config, kept_tallies.load(source.head, policy.config), {}
    plain, drafts = await new_cases.improvable(source, config), await new_cases.keyless(source, config)
    wanted = {name for case in [*plain.values(), *drafts] if not case.gap for name in case.made_up_ids}
    wanted -= config.fixtures.keys()
    if wanted and agents and agents.head and agents.head.config.is_sandboxed:
        from scanner.pipeline.real_ids import real_ids

        if fixtures := await real_ids(agents, source, wanted):
            config = config.model_copy(update={"fixtures": config.fixtures | fixtures})
            policy, drafts = replace(policy, config=config), await new_cases.keyless(source, config)
    source = replace(source, cases=await new_cases.with_fixtures(source, config, plain))
    proposed = drafts if offline else await new_cases.with_model(policy, source, drafts)
    cases = source.cases + proposed
    changes = edits(source.head, config, cases)
    added = [case for edit in changes for case in edit.added]
    found = Update(
        cases,
        changes,
        unreadable=source.diff.head.unreadable,
        unreachable=[case.tool for case in proposed if case.tool and case.gap == UNREACHABLE],
        gaps=new_cases.gaps(source, config, proposed),
        made_up_ids=sorted(wanted - fixtures.keys()) if changes or agents else [],
        tallies=None,
        fixtures=fixtures,
    )
    if agents:
        found = await _tried(policy, source, agents, found, added, kept)
    text, path = kept_tallies.dump(_tallies(cases, kept, found.results)), kept_tallies.path(config)
    before = source.head.read(path) if path in source.head.paths else None
    return replace(found, tallies=Edit(path, before, text.encode()) if text != kept_tallies.dump(kept) else None)


async def _tried(
    policy: Policy, source: Source, agents: "Agents", found: Update, added: list[Case], kept: dict[Key, Tally]
) -> Update:
    """This branch's generated cases that fail are marked advisory."""
    from scanner.pipeline.counting import count

    new = {case.name for case in [*added, *new_cases.unmerged(source)] if not case.advisory}
    cases = [case for case in [*source.cases, *added] if case.is_live and (case.name in new or not case.is_costly)]
    standing = {key: tally for key, tally in kept.items() if key[0] not in new or not Update.fails(tally)}
    results, obstacle = await count(policy, agents, cases, standing)
    failing = {result.case for result in results if Update.fails(result)} & new
    marked = [
        store.stamped(case.model_copy(update={"advisory": True, "refreshed": case.refreshed or "advisory"}))
        if case.name in failing
        else case
        for case in found.cases
    ]
    changes = edits(source.head, policy.config, marked) if failing else found.edits
    return replace(found, cases=marked, edits=changes, results=results, advisory=failing, obstacle=obstacle)


def _tallies(cases: list[Case], kept: dict[Key, Tally], results: list[Result]) -> dict[Key, Tally]:
    """Those of cases that are gone, or were reworded, are dropped."""
    stored, counted = Stored(Baseline(kind="tallies"), kept), {result.case: result.tally for result in results}
    found = ((case, counted.get(case.name) or stored.find(case)[0]) for case in cases if kept or results)
    return {key_of(case): tally for case, tally in found if tally and case.refreshed != "retired"}


def _read(policy: Policy, base: git.Commit | None, head: git.Folder, offline: bool) -> Source:
    if base:
        source = read_both(policy.config, base, head, thorough=True)
    else:
        source = read_whole(policy, head)
        source = replace(source, cases=refresh(source.cases, source.diff, policy.config, thorough=True))
    target = policy.config.target
    if target and target.is_proxied:
        if offline:
            return source
        source = as_running(policy, source, asyncio.run(_met(policy, source)), thorough=True)
    if not (source.diff.head.tools or source.diff.changes):
        raise UsageError(f"No tools were found in {head.root}. `agent-evals scan` shows what could not be resolved.")
    return source


async def _met(policy: Policy, source: Source) -> Diff:
    """With the tools that only the running agent shows."""
    from scanner.pipeline.agents import open_agents

    is_changed = source.base and git.changed_paths(source.base, source.head)
    async with open_agents(policy, source if is_changed else replace(source, base=None)) as agents:
        if obstacle := next((problem.sentence for problem in agents.problems if problem.is_red), None):
            if policy.options.names_target or not source.diff.head.tools:
                raise TargetError(obstacle)
            say(f"Only the tools in source get cases. {obstacle}")
        return agents.diff
