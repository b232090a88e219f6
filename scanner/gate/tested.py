"""Whether each changed tool was really put to the test."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from scanner.model.problem import Problem, ProblemKind
from scanner.model.report import Report, Result
from scanner.model.tally import Endings

_WRONG = {"error", "unanswered"}


def untested_tools(report: Report) -> Iterator[Problem]:
    """Some of these leave the run incomplete, and the rest are caveats."""
    found: dict[ProblemKind, list[str]] = defaultdict(list)
    head = _ended(result.endings for result in report.results)
    base = _ended(result.base_endings for result in report.results)
    for tool, results in _changed(report).items():
        if kind := _unevaluated(report, results) or _body_untested(report, tool, results, head[tool], base[tool]):
            found[kind].append(tool)
    for tool in sorted({tool.name for tool in report.tools} - {name for names in found.values() for name in names}):
        is_settled = report.command == "check" and base[tool]  # As a regression, or as an error on both sides.
        if head[tool] and head[tool] <= _WRONG and not is_settled:
            found["always_errs"].append(tool)
    tested = {tool for result in report.results if result.is_judged for tool in result.definition.exercised}
    held = {tool for result in report.results if result.status == "held_back" for tool in result.definition.exercised}
    found["untested"] = sorted(held - tested - set(found.get("needs_sandbox", ()))) if tested else []
    for kind, names in found.items():
        if names:
            errors = (error.message for result in report.results for error in result.errors if error.tool in names)
            yield Problem(kind=kind, names=names, detail=next(errors, ""))


def _changed(report: Report) -> dict[str, list[Result]]:
    if report.suites and "tools" not in report.suites:
        return {}  # The workflow asked for other suites alone.
    committed = {tool for r in report.results if r.definition.origin != "proposed" for tool in r.definition.exercised}
    rebound = [tool for change in report.agent_changes for tool in change.tools if tool in committed]
    changed = [change.tool for change in report.changes if change.head]
    reasons = (result.definition.because for result in report.results)
    dropped = [reason.detail for reason in reasons if reason and reason.kind == "named_less"]
    about: dict[str, list[Result]] = {tool: [] for tool in [*changed, *rebound, *dropped]}
    for result in report.results if about else ():
        for tool in result.definition.exercised & about.keys():
            about[tool].append(result)
    return about


def _unevaluated(report: Report, results: list[Result]) -> ProblemKind | None:
    assert report.target
    judged = [result for result in results if result.is_judged]
    if any(result.definition.origin != "proposed" or result.reached for result in judged):
        return None
    if not judged and any(result.status == "held_back" for result in results):
        return "needs_sandbox"
    if report.target.tool_calls == "off" or report.listed_only:
        return None
    return "not_reached" if judged else "no_case"


def _body_untested(
    report: Report, tool: str, results: list[Result], ended: set[str], on_base: set[str]
) -> ProblemKind | None:
    assert report.target
    judged = [result for result in results if result.is_judged]
    if not judged or any(result.blocking for result in judged):
        return None
    change = next((change for change in report.changes if change.tool == tool and change.changes_body), None)
    if change is None or ended & {"answered", "empty"}:
        return None if any(result.passes for result in judged) else "never_passed"
    if ended & _WRONG:
        return "always_errs" if on_base & _WRONG else "only_errors"
    # With no agent behind the model, there is no body to run: the user chose so.
    is_make_believe = ended == {"faked"} and (report.target.type == "simulated" or "added" in change.kinds)
    if ended and not is_make_believe:
        return "body_not_run"
    return "results_unseen" if any(result.passes for result in judged) else "never_passed"


def _ended(endings: Iterable[Endings]) -> dict[str, set[str]]:
    """By tool, each way in which a call of it ended."""
    ended: dict[str, set[str]] = defaultdict(set)
    for by_tool in endings:
        for tool, counts in by_tool.items():
            ended[tool].update(*map(str.split, counts))
    return ended
