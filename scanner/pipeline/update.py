"""What the case files of a working tree should hold: the pass, with no gate at its end."""

import asyncio
from dataclasses import dataclass, field, replace
from pathlib import Path

from scanner import git
from scanner.cases import store, suites
from scanner.cases.propose import propose
from scanner.cases.refresh import refresh
from scanner.cases.update import edits
from scanner.errors import TargetError, UsageError
from scanner.llm.client import open_models
from scanner.model.case import Case
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source, read_both, read_whole

DEFAULT_BRANCHES = ("origin/HEAD", "main", "master", "origin/main", "origin/master")
STEADY_RUNS = 3


@dataclass(frozen=True)
class Update:
    cases: list[Case]  # The stored ones, refreshed, and then the new ones.
    unreadable: list[str]  # Source files whose tools' cases were left alone.
    untried: list[Case]  # Generated cases that the default branch does not hold yet.
    steady: dict[str, bool] = field(default_factory=dict)  # By name, for those of them that were tried.


def find_base(root: Path, ref: str | None) -> git.Commit | None:
    """Where this branch left `ref`, or the default branch. None in a folder with no commit."""
    forks = (git.merge_base(root, "HEAD", branch) for branch in ([ref] if ref else DEFAULT_BRANCHES))
    found = next(filter(None, forks), None) or ref or git.resolve(root, "HEAD")
    return git.Commit(root, found) if found else None


def update(policy: Policy, base: git.Commit | None, head: git.Folder, *, offline: bool) -> Update:
    """`offline` asks neither a model nor the target."""
    source = _read(policy, base, head)
    cases = source.cases + asyncio.run(_new_cases(policy, source, offline))
    added = [case for edit in edits(head, policy.config, cases) for case in edit.added]
    found = Update(cases, source.diff.head.unreadable, added + _unmerged(source))
    if offline or not (policy.options.names_target and found.untried):
        return found
    steady = asyncio.run(_steadiness(policy, replace(source, cases=found.untried, base=None)))
    marked = [
        store.stamped(c.model_copy(update={"advisory": True})) if not steady.get(c.name, True) else c for c in cases
    ]
    return replace(found, cases=marked, steady=steady)


def _read(policy: Policy, base: git.Commit | None, head: git.Folder) -> Source:
    if base:
        source = read_both(policy.config, base, head, thorough=True)
    else:
        source = read_whole(policy, head)
        source = replace(source, cases=refresh(source.cases, source.diff, policy.config, thorough=True))
    if not (source.diff.head.tools or source.diff.changes):
        raise UsageError(f"No tools were found in {head.root}. `agent-evals scan` shows what could not be resolved.")
    return source


async def _new_cases(policy: Policy, source: Source, offline: bool) -> list[Case]:
    cases, diff, config = source.cases, source.diff, policy.config
    keyless = await propose(cases, diff.head, config, diff=diff)
    if offline:
        return keyless
    async with open_models(config, policy.host.env, needed=False) as models:
        if models is None:
            return keyless
        # A model is paid only for tools that are about to get cases.
        added = (case for edit in edits(source.head, config, cases + keyless) for case in edit.added)
        lacking = {case.tool for case in added if case.tool and case.suite == "tools"}
        written = await propose(cases, diff.head, config, models, lacking, diff)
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


async def _steadiness(policy: Policy, source: Source) -> dict[str, bool]:
    """Whether each case passes every time. One that is held back is left out; an error raises TargetError."""
    from scanner.pipeline.agents import open_agents
    from scanner.run.runner import Selection, run_cases

    policy.require_variables()
    steady: dict[str, bool] = {}
    async with open_agents(policy, source) as agents:
        if agents.head is None and agents.problems:
            raise TargetError(agents.problems[0].sentence)
        for _ in range(STEADY_RUNS):
            remaining = [case for case in source.cases if steady.get(case.name, True)]
            results = (await run_cases(agents, Selection(remaining, remaining), None, policy.rule)).results
            if unjudged := [result.reason for result in results if result.status in ("error", "unobserved")]:
                raise TargetError(str(unjudged[0]))
            steady |= {result.case: result.status == "passed" for result in results if result.is_judged}
    return steady
