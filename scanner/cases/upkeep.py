"""What the case files of a working tree should hold."""

import asyncio
import os
from pathlib import Path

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


def find_base(root: Path, ref: str | None) -> git.Commit | None:
    """Where this branch left `ref`, or the default branch. None in a folder with no commit."""
    forks = (git.merge_base(root, "HEAD", branch) for branch in ([ref] if ref else DEFAULT_BRANCHES))
    found = next(filter(None, forks), None) or ref or git.resolve(root, "HEAD")
    return git.Commit(root, found) if found else None


def upkeep(head: git.Folder, base: git.Commit | None, config: Config, use_model: bool) -> list[Case]:
    """The stored cases, refreshed, and then the new ones."""
    stored = store.load(head, config)
    diff = _diff(head, base, config)
    for path in diff.head.unreadable:
        say(f"{path} could not be parsed, so the cases of its tools were left alone.")
    if not diff.head.tools and not diff.changes:
        raise UsageError(f"No tools were found in {head.root}. `agent-evals scan` shows what could not be resolved.")
    cases = refresh(stored, diff, config, thorough=True)
    return cases + asyncio.run(_new_cases(head, cases, diff, config, use_model))


def unproven(cases: list[Case], base: git.Commit | None, config: Config) -> list[Case]:
    """Generated cases that this branch has already written. One that the base holds keeps its right to block."""
    older = store.load_from_base(base, config) if base else []
    known = {key for case in older for key in (case.name, *case.turns)}
    return [
        case
        for case in cases
        if case.origin == "committed" and case.is_live and not case.advisory and not case.refreshed
        if known.isdisjoint([case.name, *case.turns]) and store.is_unedited(case)
    ]


def with_advisory(cases: list[Case], names: set[str]) -> list[Case]:
    return [store.stamped(case.model_copy(update={"advisory": True})) if case.name in names else case for case in cases]


def _diff(head: git.Folder, base: git.Commit | None, config: Config) -> Diff:
    if base is None:
        contract = extract(head, config)
        return Diff(base=contract, head=contract)
    return read_diff(base, head, config)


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
