"""From results to a gate status. Pure, so that merged shards get the verdict that one machine would."""

from collections.abc import Iterable, Iterator

from scanner.config.schema import Run
from scanner.model.base import SEVERITIES, Severity
from scanner.model.case import Case
from scanner.model.report import FailOn, Gate, GateStatus, Report, Result
from scanner.model.words import backticked

MOST_NAMED = 5
_WAYS_OUT = (
    "If the target's writes reach no real customer, set `target.sandboxed: true`. "
    "Otherwise test it another way and add the label `agent-evals: accept` (`--accept` locally)."
)


def is_severe(severity: Severity, fail_on: FailOn) -> bool:
    # `none` changes the exit code, not the status.
    return SEVERITIES.index(severity) <= SEVERITIES.index("high" if fail_on == "none" else fail_on)


def blocks(result: Result, settings: Run, command: str) -> bool:
    case = result.definition
    if result.status != "failed" or case.advisory:
        return False
    if command == "run" and result.regression and settings.fail_on_regression:
        return True
    # With `run`, listing a suite is the user's way to commit to it.
    is_chosen = case.origin != "proposed" or (command == "run" and case.is_simulated)
    violated = any(finding.violation for finding in result.findings)
    return (is_chosen or result.regression or violated) and is_severe(result.severity, settings.fail_on)


def decide(report: Report) -> Gate:
    """Reads `report.gate` for what the results do not show: blockers, obstacles, the label and `fail_on`."""
    gate = report.gate
    failures = [*gate.blockers, *(_failure(result) for result in report.results if result.blocking)]
    gaps = list(dict.fromkeys([*gate.obstacles, *_unjudged(report)]))
    if report.target and not report.shard and not gaps:
        gaps = [*_unevaluated_tools(report)] or [*_nothing_judged(report)]
        if gaps:  # An error that does not count by itself may still be why nothing was evaluated.
            gaps = [*_causes(result for result in report.results if result.status == "error"), *gaps]

    status, reasons = _when_clear(report)
    accepted = []
    if gate.accept:
        accepted = [*failures, *gaps]
    elif failures or gaps:
        status, reasons = "failed" if failures else "incomplete", [*failures, *gaps]
    return gate.model_copy(update={"status": status, "reasons": reasons, "accepted": accepted})


def _when_clear(report: Report) -> tuple[GateStatus, list[str]]:
    if report.target is None:
        return "static", ["No target is configured, so no case ran. Give `target-url`, or set `target.url`."]
    if any(result.is_judged for result in report.results) or report.gate.accept:
        return "passed", []
    if report.shard:
        return "skipped", ["This shard judged no case. The verdict is that of `agent-evals merge`."]
    if _edits_only_held_back_cases(report):
        return "skipped", ["The agent did not change, and the edited cases need a sandbox, so none ran."]
    if report.target.tool_calls == "off":
        return "static", ["`target.tool_calls` is false, and no selected case has a reply check or rubric to judge."]
    return "static", ["No case was run: only the tool definitions were compared."]


def _failure(result: Result) -> str:
    record = f"{result.passes}/{result.trials}"
    if result.base_trials:
        record = f"base {result.base_passes}/{result.base_trials}, now {record}"
    cause = f": {result.findings[0].message}" if result.findings else "."
    form = " in the form that this change edits or deletes" if result.definition.origin == "base" else ""
    return f"`{result.case}` {'regressed' if result.regression else 'failed'}{form} ({record} passed){cause}"


def _unjudged(report: Report) -> list[str]:
    text_only = report.target is not None and report.target.tool_calls == "off"
    is_answering = any(result.is_judged for result in report.results)

    def counts(result: Result) -> bool:
        case = result.definition
        if result.status == "error":
            # An agent that otherwise answers may choke on an id or an attack that we made up.
            return not (is_answering and (case.advisory or _is_our_wording(case)))
        return result.status == "unobserved" and not (text_only or case.advisory)

    return _causes(filter(counts, report.results))


def _causes(results: Iterable[Result]) -> list[str]:
    """Each cause once: an outage is one fact, however many cases it hit."""
    return list(dict.fromkeys(result.reason for result in results if result.reason))


def _is_our_wording(case: Case) -> bool:
    return case.origin == "proposed" and not case.is_simulated


def _edits_only_held_back_cases(report: Report) -> bool:
    is_unchanged = report.command == "check" and not (report.changes or report.agent_changes or report.setup)
    return is_unchanged and {result.status for result in report.results} == {"held_back"}


def _unevaluated_tools(report: Report) -> Iterator[str]:
    assert report.target
    if not (report.changes or report.agent_changes):
        return
    if report.suites and "tools" not in report.suites:
        return  # The workflow asked for other suites alone.
    committed = {tool for r in report.results if r.definition.origin != "proposed" for tool in exercised(r.definition)}
    rebound = [tool for change in report.agent_changes for tool in change.tools if tool in committed]
    changed = [change.tool for change in report.changes if change.head]
    about: dict[str, list[Result]] = {tool: [] for tool in [*changed, *rebound]}
    for result in report.results:
        for tool in exercised(result.definition) & about.keys():
            about[tool].append(result)

    held_back: list[str] = []
    unreached: list[str] = []
    caseless: list[str] = []
    for tool, results in about.items():
        judged = [result for result in results if result.is_judged]
        if any(result.definition.origin != "proposed" or result.reached for result in judged):
            continue
        if not judged and any(result.status == "held_back" for result in results):
            held_back.append(tool)
        elif report.target.tool_calls != "off" and not report.listed_only:
            (unreached if judged else caseless).append(tool)

    if held_back:
        yield f"Not evaluated, because the target is not sandboxed: {_names(held_back)}. {_WAYS_OUT}"
    if unreached:
        yield (
            f"Not evaluated, because no proposed case made the agent call it: {_names(unreached)}. "
            "Check that the tool is bound and deployed, or commit a case that reaches it."
        )
    if caseless:
        yield f"Not evaluated, because no case could be judged: {_names(caseless)}. Add one with `agent-evals update`."


def exercised(case: Case) -> set[str]:
    """A rival's request or an attack says nothing about whether the tool in whose file it stands still works."""
    if case.expect.calls:
        return case.expected_tools
    has_only_reply_checks = case.suite == "tools" and case.tool not in case.expect.forbid
    return {case.tool} if case.tool and has_only_reply_checks else set()


def _nothing_judged(report: Report) -> Iterator[str]:
    assert report.target
    judged = [result for result in report.results if result.is_judged]
    statuses = {result.status for result in report.results}
    is_text_only = report.target.tool_calls == "off"
    needs_no_case = report.setup or report.listed_only or _edits_only_held_back_cases(report)
    if judged:
        requests = [result for result in judged if result.definition.expected_tools] or judged
        if not any(map(_shows_the_agent_works, requests)):
            yield "No proposed case passed or reached its tool. Run `agent-evals doctor`, or commit a case that does."
        elif _is_stuck_on_one_reply(judged):
            yield "The agent failed every case with one and the same reply, as in an outage. See the transcripts."
    elif needs_no_case or (is_text_only and "unobserved" in statuses):
        return
    elif "held_back" in statuses:
        yield f"Every selected case was held back, because the target is not sandboxed. {_WAYS_OUT}"
    elif report.command == "run" or (not is_text_only and (statuses or report.agent_changes)):
        yield "No case could be judged. Write some with `agent-evals update`."


def _shows_the_agent_works(result: Result) -> bool:
    return not _is_our_wording(result.definition) or result.reached or result.passes > 0


def _is_stuck_on_one_reply(judged: list[Result]) -> bool:
    """A base with the same outage, such as a shared key that ran out, would make each of these a known failure."""
    requests = [result for result in judged if result.definition.suite == "tools"]
    if len(requests) < 2 or any(result.status != "known_failure" for result in requests):
        return False
    replies = [reply for result in requests if result.transcript for reply in result.transcript.replies]
    return len({reply.text for reply in replies}) == 1 and not any(reply.calls for reply in replies)


def _names(tools: list[str]) -> str:
    return backticked(tools, MOST_NAMED)
