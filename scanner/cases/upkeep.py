"""What the case files of a working tree should hold."""

import asyncio
import os

from scanner import git
from scanner.cases import store
from scanner.cases.propose import propose
from scanner.cases.refresh import refresh
from scanner.cases.update import edits
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.changes import read_diff
from scanner.extract.contract import extract
from scanner.llm.client import open_models
from scanner.log import say
from scanner.model.case import Case
from scanner.model.contract import Diff

DEFAULT_BRANCHES = ("origin/HEAD", "main", "master", "origin/main", "origin/master")


def upkeep(head: git.Folder, base: str | None, config: Config, use_model: bool) -> list[Case]:
    """The stored cases, refreshed, and then the new ones."""
    stored = store.load(head, config)
    diff = _diff(head, base, config)
    for path in diff.head.unreadable:
        say(f"{path} could not be parsed, so the cases of its tools were left alone.")
    if not diff.head.tools and not diff.changes:
        raise UsageError(f"No tools were found in {head.root}. `agent-evals scan` shows what could not be resolved.")
    cases = refresh(stored, diff, config, thorough=True)
    proposed = asyncio.run(propose(cases, diff.head, config, diff=diff))
    # A model is paid only for tools that are about to get cases.
    added = (case for edit in edits(head, config, cases + proposed) for case in edit.added) if use_model else ()
    if lacking := {case.tool for case in added if case.tool and case.suite == "tools"}:
        written = asyncio.run(_with_model(cases, diff, config, lacking))
        proposed = [case for case in written if case.tool in lacking] + [c for c in proposed if c.tool not in lacking]
    return cases + proposed


def with_advisory(cases: list[Case], names: set[str]) -> list[Case]:
    return [store.stamped(case.model_copy(update={"advisory": True})) if case.name in names else case for case in cases]


def _diff(head: git.Folder, base: str | None, config: Config) -> Diff:
    if base is None:
        forks = (git.merge_base(head.root, "HEAD", branch) for branch in DEFAULT_BRANCHES)
        base = next(filter(None, forks), None) or git.resolve(head.root, "HEAD")
    else:
        base = git.merge_base(head.root, "HEAD", base) or base
    if base is None:
        contract = extract(head, config)
        return Diff(base=contract, head=contract)
    return read_diff(git.Commit(head.root, base), head, config)


async def _with_model(cases: list[Case], diff: Diff, config: Config, tools: set[str]) -> list[Case]:
    async with open_models(config, os.environ, needed=False) as models:
        return await propose(cases, diff.head, config, models, tools, diff)
