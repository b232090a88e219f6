"""The pull-request comment and the job summary."""

from dataclasses import dataclass
from urllib.parse import quote

from scanner import resources
from scanner.model.report import Report
from scanner.report import definitions, evidence, summary, text

_ICONS = {"passed": "✅", "skipped": "✅", "static": "ℹ️", "failed": "❌", "incomplete": "⚠️"}
_FILES = "the JSON or HTML report (`-o`, `--html`)"  # `check` saves neither unless it is asked to.


@dataclass(frozen=True)
class Room:
    """How many of each thing a comment shows."""

    failures: int  # With their evidence.
    rows: int  # Of each list and table.
    cases: int  # In the table of why each ran.
    transcripts: int


# Tried in turn. Transcripts go first, then passing cases, and the evidence for the worst failure last.
_ROOMS = [
    Room(failures=100, rows=1000, cases=2000, transcripts=100),
    Room(failures=20, rows=250, cases=200, transcripts=10),
    Room(failures=20, rows=250, cases=50, transcripts=0),
    Room(failures=10, rows=250, cases=0, transcripts=0),
    Room(failures=10, rows=50, cases=0, transcripts=0),
    Room(failures=3, rows=10, cases=0, transcripts=0),
    Room(failures=1, rows=3, cases=0, transcripts=0),
    Room(failures=0, rows=1, cases=0, transcripts=0),
]


def render(report: Report, limit: int = 60_000, summary_url: str | None = None) -> str:
    """At most `limit` bytes. What does not fit is left out whole, for cut Markdown could unmask hostile text."""
    name = f" ({text.prose(report.name, 60)})" if report.name else ""
    icon = "🟡" if summary.has_reservations(report) else _ICONS[report.gate.status]
    heading = f"## {icon} agent-evals{name}: {summary.headline(report)}"
    whole = f"[the job summary]({quote(summary_url, safe=':/?=&#%')})" if summary_url else _FILES
    groups = summary.grouped(report.results)
    blocking = summary.blocking(groups)
    rows = summary.rows(report)
    for room in _ROOMS:
        comment = resources.render(
            "report/comment.md.j2",
            report=report,
            heading=heading,
            whole=whole,
            room=room,
            groups=groups,
            blocking=blocking,
            rows=rows,
            summary=summary,
            evidence=evidence,
            definitions=definitions,
            text=text,
        )
        if len(comment.encode()) <= limit:
            return comment.strip() + "\n"
    return f"{heading}\nSee {whole}.\n"
