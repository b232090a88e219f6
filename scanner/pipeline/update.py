"""What the case files of a working tree should hold: the pass, with no gate at its end."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path

from scanner import git
from scanner.cases import store, suites
from scanner.cases.propose import propose
from scanner.cases.refresh import refresh
from scanner.cases.update import Edit, edits
from scanner.errors import TargetError, UsageError
from scanner.llm.client import open_models
from scanner.log import say
from scanner.model.case import Case
from scanner.model.contract import Diff
from scanner.model.report import Baseline, Result
from scanner.model.tally import Tally
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source, as_running, read_both, read_whole
from scanner.run import kept_tallies
from scanner.run.stored import Key, Stored, key_of

DEFAULT_BRANCHES = ("origin/HEAD", "main", "master", "origin/main", "origin/master")


@dataclass(frozen=True)
class Update:
    cases: list[Case]  # The stored ones, refreshed, and then the new ones.
    unreadable: list[str]  # Source files whose tools' cases were left alone.
    untried: list[Case]  # Generated cases that the default branch does not hold yet.
    results: list[Result]  # Of the cases that were counted afresh.
    advisory: set[str]  # The names of those that were marked so.
    tallies: Edit | None


def find_base(root: Path, ref: str | None) -> git.Commit | None:
    """Where this branch left `ref`, or the default branch. None in a folder with no commit."""
    forks = (git.merge_base(root, "HEAD", branch) for branch in ([ref] if ref else DEFAULT_BRANCHES))
    found = next(filter(None, forks), None) or ref or git.resolve(root, "HEAD")
    return git.Commit(root, found) if found else None


def update(policy: Policy, base: git.Commit | None, head: git.Folder, *, offline: bool) -> Update:
    """`offline` asks neither a model nor the target."""
    source = _read(policy, base, head, offline)
    cases = source.cases + asyncio.run(_new_cases(policy, source, offline))
    added = [case for edit in edits(head, policy.config, cases) for case in edit.added]
    untried, kept = added + _unmerged(source), kept_tallies.load(head, policy.config)
    path = kept_tallies.path(policy.config)
    before = head.read(path) if path in head.paths else None
    results: list[Result] = []
    if policy.options.names_target and not offline:
        from scanner.pipeline.counting import count

        new = {case.name for case in untried}
        worth_trying = [case for case in cases if case.is_live and (case.name in new or not case.is_costly)]
        results = asyncio.run(count(policy, source, worth_trying, kept))
    failing = {result.case for result in results if _mostly_fails(result)} & {case.name for case in untried}
    marked = [store.stamped(c.model_copy(update={"advisory": True})) if c.name in failing else c for c in cases]
    text = kept_tallies.dump(_tallies(cases, kept, results))
    edit = Edit(path, before, text.encode()) if text != kept_tallies.dump(kept) else None
    return Update(marked, source.diff.head.unreadable, untried, results, failing, edit)


def _mostly_fails(result: Result) -> bool:
    """A case that passes half the time can block all the same, since its tally says so."""
    return result.status != "held_back" and (not result.passes or 2 * result.passes < result.trials)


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


async def _new_cases(policy: Policy, source: Source, offline: bool) -> list[Case]:
    cases, diff, config = source.cases, source.diff, policy.config
    keyless = await propose(cases, diff.head, config, diff=diff, calls=source.real_calls)
    if offline:
        return keyless
    async with open_models(config, policy.host.env, needed=False) as models:
        if models is None:
            return keyless
        # A model is paid only for tools that are about to get cases.
        added = (case for edit in edits(source.head, config, cases + keyless) for case in edit.added)
        lacking = {case.tool for case in added if case.tool and case.suite == "tools"}
        written = await propose(cases, diff.head, config, models, lacking, diff, source.real_calls)
        new = [case for case in written if case.tool in lacking] + [c for c in keyless if c.tool not in lacking]
        return new + await suites.propose(cases + new, diff.head, config, models, None)


def _unmerged(source: Source) -> list[Case]:
    """Generated cases that this branch has already written. One that the base holds keeps its right to block."""
    known = {key for case in source.base_cases for key in (case.name, *case.turns)}
    return [
        case
        for case in source.cases
        if case.is_live and not case.advisory and not case.refreshed
        if known.isdisjoint([case.name, *case.turns]) and store.is_unedited(case)
    ]
