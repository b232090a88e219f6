"""JUnit XML, which is red exactly when the gate is."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from scanner.model.report import Report, Result
from scanner.report import evidence, pages, summary

Verdict = Literal["failure", "error", "skipped", "passed"]
_GATE: dict[str, Verdict] = {"failed": "failure", "incomplete": "error", "passed": "passed"}


@dataclass
class Entry:
    name: str
    verdict: Verdict
    message: str
    lines: list[str]
    file: str = ""


def render(report: Report) -> str:
    # The gate is a test of its own: a removed tool or an outage belongs to no case.
    gate = Entry("gate", _GATE.get(report.gate.status, "skipped"), summary.headline(report), report.gate.reasons)
    suites = {"agent-evals": [gate]}
    for result in report.results:
        suites.setdefault(result.definition.group, []).append(_entry(result, report))
    counts = {name: Counter(entry.verdict for entry in entries) for name, entries in suites.items()}
    total: Counter[Verdict] = sum(counts.values(), Counter())
    return pages.render("report/junit.xml.j2", report=report, suites=suites, counts=counts, total=total)


def _entry(result: Result, report: Report) -> Entry:
    verdict, outcome = _verdict(result, report), summary.outcome(result)
    message = evidence.title(result) if verdict == "failure" else f"{outcome}: {evidence.problem(result)}"
    lines = evidence.account(result, report) if result.findings or result.blocking else []
    return Entry(result.definition.id, verdict, message, lines, result.definition.file)


def _verdict(result: Result, report: Report) -> Verdict:
    is_red = report.gate.status in ("failed", "incomplete")
    if result.blocking and is_red:
        return "failure"
    if result.status in ("error", "unobserved") and is_red and result.reason in report.gate.reasons:
        return "error"
    return "passed" if result.status == "passed" else "skipped"
