"""Whether each changed tool was really put to the test."""

from collections import defaultdict
from collections.abc import Iterator

from scanner.model.problem import Problem, ProblemKind
from scanner.model.report import Report, Result

_WRONG = {"error", "unanswered"}


def untested_tools(report: Report) -> Iterator[Problem]:
    """Some of these leave the run incomplete, and the rest are caveats."""
    found: dict[ProblemKind, list[str]] = defaultdict(list)
    for tool, results in _changed(report).items():
        if kind := _unevaluated(report, results) or _body_untested(report, tool, results):
            found[kind].append(tool)
    if report.command == "run":
        ended = {tool for result in report.results for tool in result.endings} & {tool.name for tool in report.tools}
        found["always_errs"] = [tool for tool in sorted(ended) if _ended(report, tool) <= _WRONG]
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
    about: dict[str, list[Result]] = {tool: [] for tool in [*changed, *rebound]}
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


def _body_untested(report: Report, tool: str, results: list[Result]) -> ProblemKind | None:
    assert report.target
    judged = [result for result in results if result.is_judged]
    if not judged or any(result.blocking for result in judged):
        return None
    change = next((change for change in report.changes if change.tool == tool and change.changes_body), None)
    ended = _ended(report, tool)
    if change is None or ended & {"answered", "empty"}:
        return None if any(result.passes for result in judged) else "never_passed"
    if ended & _WRONG:
        return "always_errs" if _ended(report, tool, on_base=True) & _WRONG else "only_errors"
    # With no agent behind the model, there is no body to run: the user chose so.
    is_make_believe = ended == {"faked"} and (report.target.type == "simulated" or "added" in change.kinds)
    if ended and not is_make_believe:
        return "body_not_run"
    return "results_unseen" if any(result.passes for result in judged) else "never_passed"


def _ended(report: Report, tool: str, on_base: bool = False) -> set[str]:
    counts = ((result.base_endings if on_base else result.endings).get(tool, ()) for result in report.results)
    return {word for endings in counts for ended in endings for word in ended.split()}
