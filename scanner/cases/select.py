"""Choose the cases that a change could affect, and record why."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from scanner.cases import store
from scanner.cases.rivals import Rivalry, terms_of
from scanner.model.case import Case
from scanner.model.contract import Change, Diff, Tool
from scanner.model.reason import Reason, ReasonKind

CORE_TAG = "core"
_UNSEEN_BY_THE_MODEL = {"implementation", "annotations"}  # These cannot take a request from another tool.
_NO_EDIT = ("id", "tags", "fix", "stale")  # They change neither what is said nor what passes.


@dataclass(frozen=True)
class Edits:
    """What a change does to the cases themselves."""

    reasons: dict[str, Reason]  # By name, for each added or edited case.
    base_forms: list[Case]  # Of each edited or deleted one.


def select(cases: list[Case], reasons: "Reasons", edits: Edits | None = None) -> list[Case]:
    edited, base_forms = (edits.reasons, edits.base_forms) if edits else ({}, [])
    explained = ((case, reasons.of(case) or edited.get(case.name)) for case in cases if case.refreshed != "retired")
    return [case.selected(reason) for case, reason in explained if reason] + base_forms


def edits(cases: list[Case], base_cases: list[Case]) -> Edits | None:
    """Both lists must have been refreshed, so that a migration does not look like an edit."""
    was = {case.name: case for case in base_cases}
    same = {case.name for case in cases if was.get(case.name) is case}  # Read once, from a file that did not change.
    now, before = (
        [(_essence(case), case) for case in side if case.name not in same and case.refreshed != "retired"]
        for side in (cases, base_cases)
    )
    kept, older, successors = dict(now), dict(before), {case.name: case for _, case in now}
    edited = {
        case.name: Reason(kind="case_edited" if case.name in was else "case_added", file=case.file, line=case.line)
        for essence, case in now
        if essence not in older and not case.stale
    }
    lost = [case for essence, case in older.items() if essence not in kept]
    # A case that this change makes stale still runs; one that was stale before has nothing left to protect.
    base_forms = [_base_form(c, successors.get(c.name)) for c in lost if not c.stale or c.refreshed == "stale"]
    return Edits(edited, base_forms) if edited or base_forms else None


def _essence(case: Case) -> tuple[str | None, bool, str]:
    return case.tool, bool(case.stale), store.digest(case, without=_NO_EDIT)


def _base_form(case: Case, successor: Case | None) -> Case:
    if successor:
        return case.selected(Reason(kind="edited_base_form", file=successor.file, line=successor.line), origin="base")
    return case.selected(Reason(kind="deleted_base_form", file=case.file), origin="base")


class Reasons:
    """Why the changes to the agent concern a case, the most direct reason first."""

    def __init__(self, diff: Diff, cases: list[Case]) -> None:
        self._changed = {change.tool: change for change in diff.changes}
        self._rivalled: dict[str, Change] = {}
        competing = [change for change in diff.changes if set(change.kinds) - _UNSEEN_BY_THE_MODEL]
        self._competing = {change.tool: change for change in competing}
        if competing:
            rivalry = Rivalry(diff.head.tools, (case for case in cases if case.is_live))
            for change in competing:
                for rival in _threatened(change, rivalry):
                    self._rivalled.setdefault(rival.name, change)
        whole = (Reason(kind="agent", detail=c.detail, file=c.file, line=c.line) for c in diff.agent_changes)
        self.everything = next(whole, None)

    def concern(self, tool: str) -> bool:
        return bool(self.everything or tool in self._changed or tool in self._rivalled)

    def of(self, case: Case) -> Reason | None:
        own = [case.tool, *sorted(case.expected_tools)]
        if change := next((self._changed[name] for name in own if name in self._changed), None):
            return _reason("own_tool", change)
        if case.stale:
            return None
        if case.is_simulated:
            aimed_at = (change for name, change in self._changed.items() if case.expect.forbids(name) and not case.tool)
            return next((_reason("own_tool", change) for change in aimed_at), self.everything)
        if change := next((change for name, change in self._competing.items() if case.expect.forbids(name)), None):
            return _reason("forbidden_tool", change)
        if change := next((self._rivalled[name] for name in own[1:] or own if name in self._rivalled), None):
            return _reason("rival", change)
        if self.everything:
            return self.everything
        if self._changed and CORE_TAG in case.tags:
            return _reason("core", next(iter(self._changed.values())))
        return None


def _threatened(change: Change, rivalry: Rivalry) -> Iterator[Tool]:
    if now := change.head or change.base:
        yield from rivalry.nearest(terms_of(now), change.tool)
    if change.base and change.head:
        # One new sentence can claim a distant tool's requests, and is lost among the old words.
        gained = Counter(terms_of(change.head).keys() - terms_of(change.base).keys())
        yield from rivalry.nearest(gained, change.tool, most=2)


def _reason(kind: ReasonKind, change: Change) -> Reason:
    return Reason(
        kind=kind,
        tool=change.tool,
        changed=change.kinds,
        previous_name=change.previous_name,
        file=change.file,
        line=change.line,
    )
