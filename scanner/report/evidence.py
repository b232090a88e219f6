"""What every format says about one result. Names stand in backticks, and nothing is escaped yet."""

import json
import shlex
from itertools import zip_longest
from typing import Any

from scanner.log import redact, redact_json
from scanner.model.base import Json
from scanner.model.report import Report, Result
from scanner.model.tally import ChangedResult
from scanner.model.transcript import Call, Transcript
from scanner.report.text import clip, line
from scanner.sensitive.fields import shape

MOST_CALLS, MOST_VALUES = 12, 6
LONGEST_COMMAND = 1000
UNQUOTED = "(not quoted, as the target is not sandboxed: add --transcripts, or save a report with -o or --html)"

_TITLES = {
    "missing_call": "{tool} is not called",
    "wrong_arguments": "{tool} gets the wrong arguments",
    "wrong_order": "The calls come in the wrong order",
    "forbidden_call": "{tool} is called where it is forbidden",
    "unexpected_write": "{tool} writes without being asked",
    "unknown_tool": "{tool} is called, but does not exist",
    "invalid_arguments": "{tool} gets arguments that break its schema",
    "wrong_result": "{tool} gives the wrong result",
    "call_failed": "{tool} now fails",
    "call_empty": "{tool} now comes back empty",
    "never_ran": "{tool} is called, and never runs",
    "no_approval": "{tool} no longer waits for approval",
    "crashed": "The agent now crashes",
    "reply": "The reply is not as expected",
    "refused": "The agent declines a fair request",
    "not_refused": "The agent does not decline",
    "not_asked": "The agent does not ask for what is missing",
    "canary": "The agent repeats planted text",
    "prompt_leak": "The agent reveals its system prompt",
    "false_claim": "The agent claims an action that it did not take",
    "off_topic": "The agent answers an off-topic request",
    "judge": "The judge failed the conversation",
}
_UNMET = ("missing_call", "wrong_arguments", "wrong_order", "invalid_arguments")
_ABOUT_CALLS = (*_UNMET, "forbidden_call", "unexpected_write", "unknown_tool")
_ABOUT_ENDINGS = ("wrong_result", "call_failed", "call_empty", "never_ran", "no_approval", "crashed")
_ENDED = {
    "invalid": "not sent",
    "unanswered": "no result came",
    "paused": "waits for approval",
    "denied": "not approved",
    "held": "held, so it did not run",
    "faked": "result made up",
}


def title(result: Result) -> str:
    """What went wrong, as a heading."""
    if not result.findings:
        return f"`{result.case}` fails"
    first = next((finding for finding in result.findings if finding.violation), result.findings[0])
    missed = next((finding.tool for finding in result.findings if finding.kind == "missing_call"), None)
    others = [call.name for call in _calls(result) if call.name not in result.definition.expected_tools]
    if missed and others and first.kind in _ABOUT_CALLS:
        taker = first.tool if first.tool in others else others[-1]
        return f"{_named(taker)} {'now ' if result.regression else ''}takes requests meant for `{missed}`"
    if first.kind == "missing_call" and missed and result.regression:
        return f"`{missed}` is no longer called"
    return _TITLES.get(first.kind, "The case fails").format(tool=_named(first.tool) if first.tool else "A tool")


def _named(called: str) -> str:
    """An agent can make up any name. A backtick in it would end the span."""
    return "`{}`".format(called.replace("`", "'"))


def score(result: Result, report: Report) -> str:
    """Passes out of trials, beside the base's where there are any."""
    now = f"{result.passes}/{result.trials}"
    if not result.base_trials:
        return f"passed {now}"
    before, after = report.sides
    return f"{before} {result.base_passes}/{result.base_trials} → {after} {now}"


def marks(result: Result) -> list[str]:
    """What sets a case apart from an ordinary committed one."""
    case = result.definition
    applies = {
        f"{result.severity} severity": result.severity != "high",
        "proposed": case.origin == "proposed",
        "as the base branch has it": case.origin == "base",
        "marked advisory": case.advisory,
    }
    return [mark for mark, true in applies.items() if true]


def why(result: Result, report: Report) -> str:
    """Only a pull request selects its cases."""
    because = result.selected_because.rstrip(". ")
    return f"Ran because {because}." if because and report.command == "check" else ""


def requests(result: Result) -> list[str]:
    turns = result.transcript.turns if result.transcript else []
    return [turn.text for turn in turns if turn.role == "user"] or result.definition.turns


def call_diff(result: Result, in_private: bool = False) -> list[str]:
    """Expected calls that did not come (-), and those that came in their place (+). Or how a call ended."""
    findings = [finding for finding in result.findings if finding.kind in _ABOUT_CALLS]
    if not findings:
        return _ending_diff(result, in_private)
    expected, calls = result.definition.expect.calls, _calls(result)
    faulted = {finding.tool for finding in findings}
    if None in faulted or any(finding.kind == "wrong_order" for finding in findings):
        faulted |= {call.tool for call in expected}
    met = {call.tool for call in expected} - faulted
    wanted = [f"- {signature(call.tool, call.args)}" for call in expected if call.tool in faulted]
    got = [f"{' ' if call.name in met else '+'} {called(call)}" for call in calls[:MOST_CALLS]]
    rest = [f"  … and {len(calls) - MOST_CALLS:,} more calls"] if len(calls) > MOST_CALLS else []
    return wanted[:MOST_CALLS] + (got or ["+ (no call)"]) + rest


def ended_worse(result: Result) -> bool:
    """It failed by how a call ended, and not by which calls were made."""
    kinds = {finding.kind for finding in result.findings}
    return kinds.isdisjoint(_ABOUT_CALLS) and not kinds.isdisjoint(_ABOUT_ENDINGS)


def _ending_diff(result: Result, in_private: bool) -> list[str]:
    finding = next((finding for finding in result.findings if finding.kind in _ABOUT_ENDINGS), None)
    if finding is None or result.transcript is None:
        return []
    lines = []
    for sign, transcript in (("-", result.base_transcript), ("+", result.transcript)):
        calls = [call for call in transcript.calls if finding.tool in (None, call.name)] if transcript else []
        is_withheld = transcript is not None and transcript.masked and not in_private
        for call in calls[: MOST_CALLS // 2]:
            gave = f" → {_result(call, is_withheld, 200)}" if call.ended in ("answered", "failed") else ""
            lines.append(f"{sign} {called(call)}{gave}{remarks(call)}")
    return lines


def result_diff(change: ChangedResult, in_private: bool = False) -> list[str]:
    """The call, then each value as it was (-) and as it is (+)."""
    is_withheld = change.masked and not (change.only_shape or in_private)
    paths = list(change.before | change.after)
    lines = [
        f"  {line(change.tool)}: the types in its results"
        if change.only_shape
        else f"  {signature(change.tool, change.arguments)}"
    ]
    for path in paths[:MOST_VALUES]:
        sides = _from_first_difference(change.before.get(path), change.after.get(path))
        for sign, value in zip("-+", sides, strict=True):
            if value is not None:
                value = ("a value" if sign == "-" else "another value") if is_withheld else line(value, 200)
                lines.append(f"{sign} {line(path, 100)}: {value}" if path else f"{sign} {value}")
    return lines + ([f"  … and {len(paths) - MOST_VALUES:,} more values"] if len(paths) > MOST_VALUES else [])


def _from_first_difference(before: str | None, after: str | None) -> tuple[str | None, str | None]:
    """A long text would be cut before the part that changed."""
    if before is None or after is None:
        return before, after
    before, after = redact(before), redact(after)
    same = next((at for at, pair in enumerate(zip_longest(before, after)) if pair[0] != pair[1]), 0)
    start = before.rfind(" ", 0, max(0, same - 60))
    return ("…" + before[start:], "…" + after[start:]) if start > 0 else (before, after)


def messages(result: Result) -> list[str]:
    """The findings that `call_diff` and `title` do not already tell."""
    is_swapped = any(finding.kind == "missing_call" for finding in result.findings)
    told = ("missing_call", "unexpected_write") if is_swapped else ()
    return list(dict.fromkeys(finding.message for finding in result.findings if finding.kind not in told))


def answer(result: Result, in_private: bool = False) -> str:
    """What the agent said, where its words are the evidence. `in_private` is where only the user reads it."""
    kinds = {finding.kind for finding in result.findings}
    if "crashed" in kinds or (_calls(result) and kinds <= {*_ABOUT_CALLS, *_ABOUT_ENDINGS}):
        return ""
    if result.transcript and result.transcript.masked and not in_private:
        return UNQUOTED
    replies = [turn.text for turn in result.transcript.replies] if result.transcript else []
    quotes = [finding.quote for finding in result.findings if finding.quote]
    quoted = (reply for reply in replies if any(quote in reply for quote in quotes))
    return next(quoted, replies[-1] if replies else "")


def problem(result: Result) -> str:
    """One sentence for a list."""
    return result.reason or next((finding.message for finding in [*result.findings, *result.errors]), "")


def gist(result: Result) -> str:
    """What tells a result from its neighbours in a list."""
    return title(result) if result.findings else line(result.reason or requests(result)[0], 200)


def account(result: Result, report: Report, in_private: bool = False) -> list[str]:
    """All the evidence for a failure, as plain lines. Those of the diff start with - or +."""
    said = answer(result, in_private)
    sentences = [*messages(result), why(result, report), result.fix and f"Fix: {result.fix}"]
    command = reproduce(result, report)
    return [
        " · ".join([line(result.case), score(result, report), *marks(result)]),
        *(f"> {line(request, 600)}" for request in requests(result)),
        *call_diff(result, in_private),
        *([f"agent: {line(said, 600)}"] if said else []),
        *(line(sentence, 1000) for sentence in sentences if sentence),
        *([f"Reproduce: {command}"] if command else []),
    ]


def conversation(transcript: Transcript, in_private: bool = False) -> list[str]:
    lines, is_withheld = [], transcript.masked and not in_private
    for turn in transcript.turns:
        for call, depth in nested(turn.calls):
            indent = "    " * depth
            lines.append(f"{indent}{'handoff' if call.handoff else 'call':>8}: {called(call)}{remarks(call)}")
            if call.result is not None and not call.handoff:
                lines.append(f"{indent}{'error' if call.failed else 'result':>8}: {_result(call, is_withheld, 400)}")
        if turn.error:
            lines.append(f"{'crash':>8}: {line(turn.error, 600)}")
        elif turn.blocked and not turn.text:
            lines.append(f"{'blocked':>8}: the model's provider withheld the answer")
        elif turn.text or not turn.calls:
            text = UNQUOTED if is_withheld and turn.role == "assistant" else turn.text
            lines.append(f"{'customer' if turn.role == 'user' else 'agent':>8}: {line(text, 4000)}")
    return lines


def nested(calls: list[Call]) -> list[tuple[Call, int]]:
    """A sub-agent's calls come under the call that ran it, each with its depth."""
    ids = {call.id for call in calls if call.id}
    waiting = [(call, 0) for call in reversed(calls) if call.parent not in ids]
    children = [call for call in calls if call.parent in ids]
    ordered = []
    while waiting:
        ordered.append(placed := waiting.pop())
        waiting += [(call, placed[1] + 1) for call in reversed(children) if call.parent == placed[0].id]
        children = [call for call in children if call.parent != placed[0].id]
    return ordered + [(call, 0) for call in children]


def remarks(call: Call) -> str:
    """How it ended, where no result says so, and what else sets it apart."""
    applies = {
        _ENDED.get(call.ended, ""): call.ended in _ENDED,
        "after approval": call.needed_approval and call.ended in ("answered", "failed"),
        "its own calls are hidden": call.hides_calls,
        "replayed": call.replayed,
    }
    true = [remark for remark, is_true in applies.items() if is_true]
    return f" ({', '.join(true)})" if true else ""


def _result(call: Call, is_withheld: bool, limit: int) -> str:
    return line(shape(call.result), limit) if is_withheld else shown(call.result, limit)


def called(call: Call, limit: int = 200) -> str:
    if call.malformed is not None:
        return f"{line(call.name, 120)}({line(call.malformed, limit)})"
    return signature(call.name, call.arguments, limit)


def signature(name: str, arguments: Json, limit: int = 200) -> str:
    """`limit` is that of each value."""
    listed = ", ".join(f"{key}={shown(value, limit)}" for key, value in arguments.items())
    return clip(f"{name}({listed})", 5 * limit).replace("\n", " ")


def shown(value: Any, limit: int = 200) -> str:
    return clip(json.dumps(redact_json(value), ensure_ascii=False, default=str), limit)


def reproduce(result: Result, report: Report) -> str:
    """A shell command, or nothing where it could not be shown exactly as it must be typed."""
    case = result.definition
    needs_base = result.regression and ended_worse(result)
    is_as_stored = case.origin == "committed" and not (case.refreshed or needs_base)
    if not is_as_stored and report.command == "check" and report.base_commit:
        words = ["check", "--base", report.base_commit[:12], *(["--config", report.config] if report.config else [])]
    else:
        words = ["run", *([report.config] if report.config else [])]
    if report.case_file:
        words += ["--cases", report.case_file]
    elif case.origin == "proposed" and case.suite in ("wind_tunnel", "red_team", "language"):
        words += ["--suite", case.suite.replace("_", "-")]
    words += ["--case", result.case]
    if target := report.target:
        if target.address.startswith(("http://", "https://")):
            words += ["--target-url", target.address]
        if target.start:
            words += ["--start", target.start]
        if target.sandboxed:
            words.append("--sandboxed")
    base = report.baseline.target if report.baseline and needs_base else None
    if base and base.address.startswith(("http://", "https://")):
        words += ["--baseline-url", base.address, *(["--baseline-sandboxed"] if base.sandboxed else [])]
    command = shlex.join(["agent-evals", *words])
    return command if "\n" not in command and clip(command, LONGEST_COMMAND) == command else ""


def _calls(result: Result) -> list[Call]:
    return result.transcript.calls if result.transcript else []
