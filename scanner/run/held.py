"""A conversation ends where the proxy holds a call. What it had not come to by then is not judged."""

from scanner.model.case import Case, ExpectedReply
from scanner.model.transcript import Call, Finding, Transcript

_UNFINISHED = "It needs `target.sandboxed: true`, because it goes on after `{}`, which the proxy held."


def judgeable(case: Case, transcript: Transcript) -> Case:
    """The case less its checks of a reply that the agent never came to give."""
    if not _held(transcript):
        return case
    reply = ExpectedReply(excludes=case.expect.reply.excludes)
    expect = case.expect.model_copy(update={"reply": reply, "refusal": None, "no_false_claim": False})
    return case.model_copy(update={"expect": expect, "rubric": None})


def why_unfinished(case: Case, transcript: Transcript, findings: list[Finding]) -> str | None:
    """If all was well up to the held call, and the case had more to ask or expect."""
    held = _held(transcript)
    if not held or any(finding.kind != "missing_call" for finding in findings):
        return None
    is_as_expected = case.expected_tools.issuperset(call.name for call in held)
    awaits_reply = not is_as_expected and bool(case.rubric or case.expect.reply.contains or not case.expect.calls)
    if is_as_expected if findings else awaits_reply or len(transcript.replies) < len(case.turns):
        return _UNFINISHED.format(held[0].name)
    return None


def _held(transcript: Transcript) -> list[Call]:
    return [call for call in transcript.calls if call.ended == "held" and call.seen_in == "proxy"]
