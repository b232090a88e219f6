"""From results and problems to a gate status. Pure, so that merged shards get the verdict that one machine would."""

from collections.abc import Iterable, Iterator

from scanner.gate.tested import untested_tools
from scanner.model.problem import Problem
from scanner.model.report import FailOn, Gate, GateStatus, Report, Result


def decide(report: Report, met: Iterable[Problem], fail_on: FailOn, accept: bool = False) -> Report:
    """The report with its gate. `met` is what the stages met and the results do not show."""
    met = list(met)
    failures = [
        *(one for one in met if one.weight == "blocks"),
        *(_failure(r, report) for r in report.results if r.blocking),
    ]
    gaps = _each_once([*(one for one in met if one.weight == "incomplete"), *_unjudged(report)])
    explanations = [one for one in met if one.weight == "explains"]
    untested = [*untested_tools(report)] if report.target and not report.shard else []
    caveats = [one for one in [*met, *untested] if one.weight == "caveat"]
    if report.target and not (report.shard or gaps):
        gaps = [one for one in untested if one.is_red] or [*_nothing_judged(report, bool(failures))]
        if gaps:  # An error that does not count by itself may still be why nothing was evaluated.
            gaps = [*_each_once(_causes(result for result in report.results if result.status == "error")), *gaps]

    status: GateStatus
    if (failures or gaps) and not accept:
        status = "failed" if failures else "incomplete"
    else:
        status, explanations = _when_clear(report, explanations, accept)
    gate = Gate(status=status, fail_on=fail_on, accept=accept, problems=[*failures, *gaps, *explanations, *caveats])
    notes = [one.sentence for one in met if one.weight == "note"]
    return report.model_copy(update={"gate": gate, "notes": [*report.notes, *notes]})


def _when_clear(report: Report, given: list[Problem], accept: bool) -> tuple[GateStatus, list[Problem]]:
    if given:
        return "skipped" if given[0].kind == "unchanged" else "static", given
    if report.target is None:
        return "static", [Problem(kind="no_target")]
    if any(result.is_judged for result in report.results) or accept:
        return "passed", []
    if report.shard:
        return "skipped", [Problem(kind="empty_shard")]
    if _edits_only_held_back_cases(report):
        return "skipped", [Problem(kind="edits_need_sandbox")]
    return "static", [Problem(kind="text_only" if report.target.tool_calls == "off" else "definitions_only")]


def _failure(result: Result, report: Report) -> Problem:
    record = f"{result.passes}/{result.trials}"
    if result.base_trials:
        record = f"{report.sides[0]} {result.base_passes}/{result.base_trials}, now {record}"
    cause = f": {result.findings[0].message}" if result.findings else "."
    form = " in the form that this change edits or deletes" if result.definition.origin == "base" else ""
    detail = f"{'regressed' if result.regression else 'failed'}{form} ({record} passed){cause}"
    return Problem(kind="case_failed", names=[result.case], detail=detail)


def _unjudged(report: Report) -> Iterator[Problem]:
    text_only = report.target is not None and report.target.tool_calls == "off"
    is_answering = any(result.is_judged for result in report.results)

    def counts(result: Result) -> bool:
        standing = result.definition.standing
        if result.status == "error":
            # An agent that otherwise answers may choke on an id or an attack that we made up.
            return not (is_answering and (standing == "advisory" or _is_our_wording(result)))
        # A generated attack that was never delivered only fails to count as coverage.
        is_made_up = _is_our_wording(result) or (result.definition.planted and result.definition.generated)
        is_ours = is_answering and is_made_up and report.target and report.target.tool_calls == "visible"
        return result.status == "unobserved" and not (text_only or standing == "advisory" or is_ours)

    return _causes(filter(counts, report.results))


def _causes(results: Iterable[Result]) -> Iterator[Problem]:
    return (Problem(kind="not_judged", detail=reason) for reason in {r.reason: None for r in results} if reason)


def _each_once(problems: Iterable[Problem]) -> list[Problem]:
    """An outage is one fact, however many cases it hit."""
    first: dict[str, Problem] = {}
    for problem in problems:
        first.setdefault(problem.sentence, problem)
    return list(first.values())


def _is_our_wording(result: Result) -> bool:
    return result.definition.origin == "proposed" and not result.definition.is_simulated


def _calls_for_cases(report: Report) -> bool:
    """Whatever the tools' own changes call for."""
    return bool(report.agent_changes) or any(file.needs_sample for file in report.files)


def _edits_only_held_back_cases(report: Report) -> bool:
    is_unchanged = report.command == "check" and not (report.changes or _calls_for_cases(report) or report.setup)
    return is_unchanged and {result.status for result in report.results} == {"held_back"}


def _nothing_judged(report: Report, has_failed: bool) -> Iterator[Problem]:
    assert report.target
    judged = [result for result in report.results if result.is_judged]
    statuses = {result.status for result in report.results}
    is_text_only = report.target.tool_calls == "off"
    needs_no_case = report.setup or report.listed_only or _edits_only_held_back_cases(report)
    if judged:
        requests = [result for result in judged if result.definition.expected_tools] or judged
        if not any(not _is_our_wording(result) or result.reached or result.passes for result in requests):
            yield Problem(kind="nothing_worked")
        elif _is_stuck_on_one_reply(judged):
            yield Problem(kind="one_reply")
        elif not (has_failed or any(result.passes for result in requests)):
            yield Problem(kind="none_passed")
    elif needs_no_case or (is_text_only and "unobserved" in statuses):
        return
    elif "held_back" in statuses:
        yield Problem(kind="all_held_back")
    elif report.command == "run" or (not is_text_only and (statuses or _calls_for_cases(report))):
        yield Problem(kind="nothing_judged")


def _is_stuck_on_one_reply(judged: list[Result]) -> bool:
    """A base with the same outage, such as a shared key that ran out, would make each of these a known failure."""
    requests = [result for result in judged if result.definition.suite == "tools"]
    if len(requests) < 2 or any(result.status != "known_failure" for result in requests):
        return False
    replies = [reply for result in requests if result.transcript for reply in result.transcript.replies]
    return len({reply.text for reply in replies}) == 1 and not any(reply.calls for reply in replies)
