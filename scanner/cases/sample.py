"""The safety net for a change that we cannot trace to a tool: one case for each tool, nearest first."""

from collections.abc import Iterable
from itertools import islice

from scanner.model.case import Case
from scanner.model.reason import Reason
from scanner.model.scope import ChangedFile


def sample(cases: Iterable[Case], nearest: dict[str, ChangedFile], file: ChangedFile, most: int) -> list[Case]:
    """`nearest` lists the tools to try. Where no case is about a tool, any will do, and runs because of `file`."""
    usable = sorted((case for case in cases if case.is_live), key=_cost)
    by_tool: dict[str, Case] = {}
    for case in usable:
        for tool in case.exercised if not case.is_simulated else ():
            by_tool.setdefault(tool, case)
    chosen: dict[str, Case] = {}
    for tool in (tool for tool in nearest if tool in by_tool):
        chosen.setdefault(by_tool[tool].name, _because(by_tool[tool], nearest[tool]))
    return list(islice(chosen.values() if by_tool else (_because(case, file) for case in usable), most))


def _cost(case: Case) -> tuple[bool, bool, bool, bool, int]:
    """First a case that can block, asks for its own tool, needs no model and is short."""
    is_foreign = bool(case.expected_tools - {case.tool})
    return case.is_simulated, case.standing != "binding", is_foreign, bool(case.rubric or case.persona), len(case.turns)


def _because(case: Case, file: ChangedFile) -> Case:
    return case.selected(Reason(kind="sample", file=file.path, detail=file.why))
