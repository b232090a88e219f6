"""What the case files of a working tree should hold."""

import asyncio
import os

from scanner import git
from scanner.cases import store, suites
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
    return cases + asyncio.run(_new_cases(head, cases, diff, config, use_model))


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


async def _new_cases(head: git.Folder, cases: list[Case], diff: Diff, config: Config, use_model: bool) -> list[Case]:
    keyless = await propose(cases, diff.head, config, diff=diff)
    if not use_model:
        return keyless
    async with open_models(config, os.environ, needed=False) as models:
        if models is None:
            return keyless
        # A model is paid only for tools that are about to get cases.
        added = (case for edit in edits(head, config, cases + keyless) for case in edit.added)
        lacking = {case.tool for case in added if case.tool and case.suite == "tools"}
        written = await propose(cases, diff.head, config, models, lacking, diff)
        new = [case for case in written if case.tool in lacking] + [c for c in keyless if c.tool not in lacking]
        return new + await suites.propose(cases + new, diff.head, config, models, None)
