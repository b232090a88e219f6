"""SARIF 2.1.0, which puts each failure on the definition of its tool."""

import hashlib
import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from urllib.parse import quote

from scanner.config.schema import DEFAULT_PATH
from scanner.log import redact
from scanner.model.base import Json
from scanner.model.report import Report
from scanner.report import evidence, summary
from scanner.report.text import clip

_RULES = {
    "regression": "A case that passes on the base fails on this change.",
    "failed-case": "The agent does not do what a case expects.",
    "known-failure": "A case fails here and on the base.",
    "flaky-case": "A case passes in some trials only.",
    "breaking-change": "A tool changed in a way that breaks existing calls.",
    "blocking-finding": "Something other than a case blocks the gate.",
    "unresolved-tool": "A tool's definition could not be read from source.",
}
_BY_STATUS = {"failed": "failed-case", "known_failure": "known-failure", "flaky": "flaky-case"}


def render(report: Report) -> str:
    rules = [{"id": name, "shortDescription": {"text": text}, "help": {"text": text}} for name, text in _RULES.items()]
    incomplete = report.gate.status == "incomplete"
    notices = [{"level": "error", "message": _message(reason)} for reason in report.gate.reasons if incomplete]
    run = {
        "tool": {"driver": {"name": "agent-evals", "version": version("agent-evals"), "rules": rules}},
        "invocations": [{"executionSuccessful": not incomplete, "toolExecutionNotifications": notices}],
        "results": [*_cases(report), *_definitions(report)],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _cases(report: Report) -> Iterator[Json]:
    places = {tool.name: (tool.file, tool.line) for tool in report.tools if tool.file}
    for result in report.results:
        if result.status not in _BY_STATUS:
            continue
        case = result.definition
        names = [result.tool, *(finding.tool for finding in result.findings)]
        own = (case.file, case.line) if case.file and case.origin == "committed" else _config(report)
        yield _result(
            "regression" if result.regression else _BY_STATUS[result.status],
            _level(report) if result.blocking else "warning" if result.status == "failed" else "note",
            "\n".join([evidence.title(result), *evidence.account(result, report)]),
            next((places[name] for name in names if name in places), own),
            f"{result.case} {case.origin == 'base'}",
        )


def _definitions(report: Report) -> Iterator[Json]:
    for change in report.changes:
        if change.breaking:
            text = " ".join([f"`{change.tool}`: {summary.change_words(change)}.", *change.details])
            place = (change.file, change.line) if change.file else _config(report)
            yield _result("breaking-change", "warning", text, place, change.tool)
    for blocker in report.gate.blockers:
        yield _result("blocking-finding", _level(report), blocker, _config(report), blocker)
    for found in report.unresolved:
        yield _result("unresolved-tool", "note", found.reason, (found.file, found.line), found.file + found.reason)


def _level(report: Report) -> str:
    """What was accepted no longer blocks."""
    return "error" if report.gate.status == "failed" else "warning"


def _config(report: Report) -> tuple[str, int]:
    return report.config or DEFAULT_PATH, 1


def _result(rule: str, level: str, text: str, place: tuple[str, int], identity: str) -> Json:
    file, line = place
    uri = quote(redact(file), errors="replace")
    location = {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": {"startLine": max(1, line)}}
    # Blind to lines and wording, so that a later push updates an alert and does not open another.
    fingerprint = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(text),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": f"{fingerprint}:1"},  # The only key that GitHub reads.
    }


def _message(text: str) -> Json:
    """Even in SARIF's plain text, brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", clip(text, 4000)))}
