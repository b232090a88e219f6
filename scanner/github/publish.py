"""Put a report on GitHub: one comment, a check run and a commit status."""

from collections.abc import Iterator
from dataclasses import dataclass

from scanner.github.api import Api
from scanner.github.payloads import Payload, Pull
from scanner.model.base import Json
from scanner.model.report import Report
from scanner.report import evidence, markdown
from scanner.report.text import clip

MAX_BODY_BYTES = 60_000
ANNOTATIONS_PER_REQUEST = 50
MAX_ANNOTATIONS = 500


class Author(Payload):
    login: str
    type: str


class Comment(Payload):
    id: int
    body: str = ""
    user: Author | None = None


@dataclass(frozen=True)
class Publisher:
    api: Api
    name: str  # Of the commit status. It tells the agents of one repository apart.
    head: str
    run_url: str

    def pending(self) -> None:
        """An earlier pass on this commit must not stand while it is judged again."""
        self._set_status("pending", "Running")

    def status(self, report: Report, description: str) -> None:
        if _is_waived(report):
            self._set_status("success", f"{report.gate.status}, not enforced (fail-on: none): {description}")
        else:
            self._set_status({0: "success", 1: "failure"}.get(report.gate.exit_code, "error"), description)

    def _set_status(self, state: str, description: str) -> None:
        body = {"state": state, "context": self.name, "description": clip(description, 140), "target_url": self.run_url}
        self.api.send("POST", f"statuses/{self.head}", body)

    def check_run(self, report: Report, title: str) -> None:
        output = {"title": clip(title, 255), "summary": self._render(report, MAX_BODY_BYTES)}
        annotations = sorted(_annotations(report), key=lambda each: each["annotation_level"])[:MAX_ANNOTATIONS]
        created = self.api.send(
            "POST",
            "check-runs",
            {
                # Not the status's name, or requiring that would require this too, which GitHub can lose track of.
                "name": f"{self.name} report",
                "head_sha": self.head,
                "details_url": self.run_url,
                "status": "completed",
                "conclusion": "failure" if report.gate.exit_code else "neutral" if _is_waived(report) else "success",
                "output": {**output, "annotations": annotations[:ANNOTATIONS_PER_REQUEST]},
            },
        )
        for start in range(ANNOTATIONS_PER_REQUEST, len(annotations), ANNOTATIONS_PER_REQUEST):
            more = annotations[start : start + ANNOTATIONS_PER_REQUEST]
            self.api.send("PATCH", f"check-runs/{created['id']}", {"output": {**output, "annotations": more}})

    def comment(self, report: Report, number: int) -> None:
        """Safe to repeat: a comment that was posted although GitHub answered 502 is found, and updated."""
        marker = f"<!-- {self.name.replace('>', '')} -->\n"
        earlier = self._own_comment(number, marker.strip())
        if earlier is None and report.gate.status == "skipped" and not report.setup:
            return
        if self.api.get(Pull, f"pulls/{number}").head.sha != self.head:
            return  # A newer push has overtaken this run, and the comment is that one's.
        body = {"body": marker + self._render(report, MAX_BODY_BYTES - len(marker.encode()))}
        if earlier:
            self.api.send("PATCH", f"issues/comments/{earlier.id}", body)
        else:
            self.api.send("POST", f"issues/{number}/comments", body)

    def _own_comment(self, number: int, marker: str) -> Comment | None:
        """Anyone can paste the marker, so the author counts too."""
        marked = [each for each in self.api.each(Comment, f"issues/{number}/comments") if each.body.startswith(marker)]
        login = self.api.login() if any(each.user and each.user.type != "Bot" for each in marked) else None
        own = (each for each in marked if each.user and (each.user.type == "Bot" or each.user.login == login))
        return next(own, None)

    def _render(self, report: Report, limit: int) -> str:
        return markdown.render(report, limit, self.run_url)


def _is_waived(report: Report) -> bool:
    return report.gate.status in ("failed", "incomplete") and report.gate.exit_code == 0


def _annotations(report: Report) -> Iterator[Json]:
    """One on each changed definition. A removed tool has no line left to point at."""
    blocking: dict[str | None, list[str]] = {}
    for result in report.results:
        if result.blocking and report.gate.status == "failed":
            # A tool that takes another's requests is named by the finding, not by the case.
            called = [call.name for call in result.transcript.calls] if result.transcript else []
            for tool in {result.tool, *called, *(finding.tool for finding in result.findings)}:
                blocking.setdefault(tool, []).append(f"{evidence.title(result)} ({result.case}).")
    for change in report.changes:
        if change.head and change.file:
            failures = blocking.get(change.tool, [])
            level = "failure" if failures else "warning" if change.breaking else "notice"
            title = f"{change.tool}: {', '.join(change.kinds)}"
            yield _annotation(change.file, change.line, level, title, "\n".join([*failures, *change.details]) or title)
    for other in report.agent_changes:
        if other.file:
            yield _annotation(other.file, other.line, "notice", "Every case was selected", other.detail)


def _annotation(path: str, line: int, level: str, title: str, message: str) -> Json:
    return {
        "path": path,
        "start_line": line,
        "end_line": line,
        "annotation_level": level,
        "title": clip(title, 200),
        "message": clip(message, 4000),
    }
