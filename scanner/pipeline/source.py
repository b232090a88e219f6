"""What the repository says: how the agent changed, and which cases it keeps."""

import threading
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING

from scanner import files
from scanner.config.schema import Config
from scanner.git import Revision, changed_paths
from scanner.model.case import Case
from scanner.model.contract import AgentChange, Diff
from scanner.pipeline.policy import Policy

if TYPE_CHECKING:
    from scanner.cases.select import Edits


@dataclass(frozen=True)
class Source:
    head: Revision
    diff: Diff
    cases: list[Case]  # The head's, refreshed.
    base: Revision | None = None
    base_cases: list[Case] = field(default_factory=list)  # As the base stores them.
    edits: "Edits | None" = None  # What the change does to the cases themselves.


def read_change(policy: Policy, base: Revision, head: Revision) -> Source | None:
    """None if nothing that affects the agent changed."""
    from scanner.extract.reach import reaches_agent

    config, changed = policy.config, policy.changed
    edits_cases = any(path.startswith(f"{config.cases_folder}/") for path in changed)
    unexplained = _unexplained(head, changed, config)
    if not (policy.setup or edits_cases or unexplained or reaches_agent(base, head, changed, config)):
        return None
    _preload(config)
    source = read_both(config, base, head, changed)
    source.diff.agent_changes += unexplained
    return source if policy.setup or source.diff.changes or source.diff.agent_changes or source.edits else None


def read_both(
    config: Config, base: Revision, head: Revision, changed: set[str] | None = None, thorough: bool = False
) -> Source:
    from scanner.extract.changes import read_diff

    changed = changed_paths(base, head) if changed is None else changed
    return _with_cases(config, base, head, changed, read_diff(base, head, config), thorough)


def as_running(policy: Policy, source: Source, diff: Diff) -> Source:
    """With what the running agents added to the diff, such as a rename that cases must follow."""
    if source.base is None or diff.changes == source.diff.changes:
        return replace(source, diff=diff)
    return _with_cases(policy.config, source.base, source.head, policy.changed, diff, thorough=False)


def _with_cases(
    config: Config, base: Revision, head: Revision, changed: set[str], diff: Diff, thorough: bool
) -> Source:
    from scanner.cases import select, store
    from scanner.cases.refresh import refresh

    stored = store.load(head, config)
    base_cases = [case for case in stored if case.file not in changed] + store.load_from_base(base, config, changed)
    cases = refresh(stored, diff, config, thorough=thorough)
    return Source(head, diff, cases, base, base_cases, select.edits(cases, refresh(base_cases, diff, config)))


def read_whole(policy: Policy, head: Revision) -> Source:
    _preload(policy.config)
    from scanner.cases import store
    from scanner.extract.contract import extract

    contract, path = extract(head, policy.config), policy.options.cases
    if path is None:
        cases = store.load(head, policy.config)
    elif path.suffix.lower() in (".yaml", ".yml"):
        cases = store.parse(files.read(path), str(path))
    else:
        from scanner.cases.guardrails import rows

        cases = rows.load(path)
    return Source(head, Diff(base=contract, head=contract), cases)


def _unexplained(head: Revision, changed: set[str], config: Config) -> list[AgentChange]:
    """An agent that has cases, but no source that we can read, may be changed by anything."""
    from scanner.extract.reach import unexplained_change

    has_cases = config.suites.any_listed or any(path.startswith(f"{config.cases_folder}/") for path in head.paths)
    file = unexplained_change(head, changed, config) if has_cases else None
    detail = "no tool definition was found and `scan.watch` is empty, so the agent may have changed"
    return [AgentChange(kind="watched", detail=detail, file=file)] if file else []


def _preload(config: Config) -> None:
    """The HTTP client reads certificates as it is imported, which can go on while we wait for git and Semgrep."""
    if config.target:
        threading.Thread(target=import_module, args=["aiohttp"]).start()
