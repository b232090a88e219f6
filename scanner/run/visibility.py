"""What a conversation did not let us see. A check that could not have failed is no pass."""

from scanner.model.case import Case
from scanner.model.results import data_of, leaves
from scanner.model.transcript import Finding, Transcript
from scanner.run.matchers import as_text
from scanner.run.text import fold

ABSENCES = ("missing_call", "false_claim")


def why_unseen(case: Case, transcript: Transcript, findings: list[Finding]) -> str | None:
    expect, calls = case.expect, transcript.calls
    if any(finding.kind not in ABSENCES for finding in findings):
        return None
    hiding = next((call.name for call in calls if call.hides_calls), None)
    if hiding and (findings or expect.forbid):
        return (
            f"`{hiding}` runs an agent whose own calls the target does not show, so a missing or forbidden call "
            "cannot be seen. They can be in an agent that we start (`target.start`), if its model requests come "
            "through the proxy."
        )
    if findings:
        return None
    if case.planted and not any(_holds(call.result, case.planted) for call in calls):
        return (
            "Its `planted` text never reached the agent. That takes a call that reads it, and an agent that we "
            "simulate, or start (`target.start`) with its model requests coming through the proxy."
        )
    for expected in (call for call in expect.calls if call.result is not None or call.approval):
        if all(call.ended in ("unknown", "faked") for call in calls if call.name == expected.tool):
            return f"It checks how the call of `{expected.tool}` ends, and the target shows no real results."
    return None


def _holds(result: object, text: str) -> bool:
    return any(fold(text) in fold(as_text(value)) for _, value in leaves(data_of(result)))
