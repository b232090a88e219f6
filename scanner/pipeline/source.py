"""What the repository says: how the agent changed, and which cases it keeps."""

import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from scanner import files
from scanner.config.schema import Config
from scanner.git import Revision, changed_paths
from scanner.model.case import Case
from scanner.model.contract import Diff
from scanner.model.scope import Scope
from scanner.pipeline.policy import Policy
from scanner.scope import assess, scope_of

if TYPE_CHECKING:
    from scanner.cases.material import Material
    from scanner.cases.select import Edits


@dataclass(frozen=True)
class Source:
    head: Revision
    diff: Diff
    cases: list[Case]  # The head's, refreshed.
    base: Revision | None = None
    base_cases: list[Case] = field(default_factory=list)  # As the base stores them.
    edits: "Edits | None" = None  # What the change does to the cases themselves.

    @property
    def scope(self) -> Scope:
        return scope_of(self.diff, cases_changed=self.edits is not None) if self.base else "all"

    @cached_property
    def material(self) -> "Material":
        from scanner.cases.material import material_of

        return material_of(self.head, self.diff.head)


def read_change(policy: Policy, base: Revision, head: Revision) -> Source:
    config, changed = policy.config, policy.changed
    edits_cases = any(path.startswith(f"{config.cases_folder}/") for path in changed)
    diff = assess(base, head, config, needs_tools=policy.setup or edits_cases)
    if scope_of(diff) == "none" and not (policy.setup or edits_cases):
        return Source(head, diff, [], base)
    _preload(config)
    return _with_cases(config, base, head, changed, diff, thorough=False)


def read_both(config: Config, base: Revision, head: Revision, thorough: bool = False) -> Source:
    diff = assess(base, head, config, needs_tools=True)
    return _with_cases(config, base, head, changed_paths(base, head), diff, thorough)


def as_running(policy: Policy, source: Source, diff: Diff, thorough: bool = False) -> Source:
    """With what the running agents added to the diff, such as a rename that cases must follow."""
    if source.base is None or (diff.changes == source.diff.changes and not thorough):
        return replace(source, diff=diff)
    changed = policy.changed or changed_paths(source.base, source.head)
    return _with_cases(policy.config, source.base, source.head, changed, diff, thorough)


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


def _preload(config: Config) -> None:
    """The HTTP client reads certificates as it is imported, which can go on while we read the cases."""
    if config.target:
        threading.Thread(target=import_module, args=["aiohttp"]).start()
