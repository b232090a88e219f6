"""Choose the cases that a change could affect, and record why."""

from collections import Counter
from collections.abc import Iterator

from scanner.cases import store
from scanner.cases.rivals import Rivalry, terms_of
from scanner.cases.words import listed
from scanner.model.case import Case
from scanner.model.contract import Change, Diff, Tool

CORE_TAG = "core"
_UNSEEN_BY_THE_MODEL = {"implementation", "annotations"}  # These cannot take a request from another tool.
_NO_EDIT = ("id", "tags", "fix", "stale")  # They change neither what is said nor what passes.


def select(cases: list[Case], base_cases: list[Case], diff: Diff) -> list[Case]:
    """Both lists must have been refreshed against `diff`, so that a migration does not look like an edit."""
    cases = [case for case in cases if case.refreshed != "retired"]
    edited, base_forms = _edits([case for case in cases if case.origin == "committed"], base_cases)
    reasons = _Reasons(diff, cases)
    explained = ((case, reasons.of(case) or edited.get(case.name)) for case in cases)
    return [case.model_copy(update={"selected_because": reason}) for case, reason in explained if reason] + base_forms


def _edits(cases: list[Case], base_cases: list[Case]) -> tuple[dict[str, str], list[Case]]:
    """Why each added or edited case runs, and the base's form of each edited or deleted one."""
    shared = set(map(id, cases)) & set(map(id, base_cases))  # Read once, from a file that did not change.
    now = [(_essence(case), case) for case in cases if id(case) not in shared]
    before = {_essence(case): case for case in base_cases if id(case) not in shared and case.refreshed != "retired"}
    known = {case.name for case in base_cases}
    edited = {
        case.name: f"it was {'edited' if case.name in known else 'added'} at {_place(case.file, case.line)}"
        for essence, case in now
        if essence not in before and not case.stale
    }
    kept, successors = dict(now), {case.name: case for _, case in now}
    lost = [case for essence, case in before.items() if essence not in kept]
    # A case that this change makes stale still runs; one that was stale before has nothing left to protect.
    return edited, [_base_form(c, successors.get(c.name)) for c in lost if not c.stale or c.refreshed == "stale"]


def _essence(case: Case) -> tuple[str | None, bool, str]:
    return case.tool, bool(case.stale), store.digest(case, without=_NO_EDIT)


def _base_form(case: Case, successor: Case | None) -> Case:
    how = f"edited at {_place(successor.file, successor.line)}" if successor else f"deleted from `{case.file}`"
    reason = f"it was {how}, and its form on the base branch must still hold"
    return case.model_copy(update={"origin": "base", "selected_because": reason})


class _Reasons:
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
        self._everything = next((f"{c.detail}{_at(c.file, c.line)}" for c in diff.agent_changes), None)

    def of(self, case: Case) -> str | None:
        own = [case.tool, *sorted(case.expected_tools)]
        if change := next((self._changed[name] for name in own if name in self._changed), None):
            return _happened(change, "its tool")
        if case.stale:
            return None
        if case.is_simulated:
            aimed_at = (self._changed[name] for name in case.expect.forbid if name in self._changed and not case.tool)
            return next((_happened(change, "its tool") for change in aimed_at), self._everything)
        if change := next((self._competing[name] for name in case.expect.forbid if name in self._competing), None):
            return _happened(change, "the forbidden tool")
        if change := next((self._rivalled[name] for name in own[1:] or own if name in self._rivalled), None):
            return _happened(change, "its rival")
        if self._everything:
            return self._everything
        if self._changed and CORE_TAG in case.tags:
            return f"it is a core guardrail, and {_happened(next(iter(self._changed.values())), 'the tool')}"
        return None


def _threatened(change: Change, rivalry: Rivalry) -> Iterator[Tool]:
    if now := change.head or change.base:
        yield from rivalry.nearest(terms_of(now), change.tool)
    if change.base and change.head:
        # One new sentence can claim a distant tool's requests, and is lost among the old words.
        gained = Counter(terms_of(change.head).keys() - terms_of(change.base).keys())
        yield from rivalry.nearest(gained, change.tool, most=2)


def _happened(change: Change, role: str) -> str:
    subject, at = f"{role} `{change.tool}`", _at(change.file, change.line)
    if "removed" in change.kinds:
        return f"{subject} was removed" + (f" from `{change.file}`" if change.file else "")
    if "added" in change.kinds:
        return f"{subject} was added{at}"
    if "renamed" in change.kinds:
        return f"{subject} was renamed from `{change.previous_name}`{at}"
    return f"the {listed(change.kinds)} of {subject} changed{at}"


def _at(file: str, line: int) -> str:
    return f" at {_place(file, line)}" if file else ""


def _place(file: str, line: int) -> str:
    return f"`{file}:{line}`"
