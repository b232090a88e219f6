"""Put a report on GitHub: one comment, a check run and a commit status."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from scanner.github.api import Api, GitHubError, shaped
from scanner.github.payloads import Author, CommitStatus, Payload, PullHead
from scanner.model.base import Json
from scanner.model.report import Report
from scanner.report import evidence, markdown
from scanner.report.text import clip

MAX_BODY_BYTES = 60_000
ANNOTATIONS_PER_REQUEST = 50
MAX_ANNOTATIONS = 500
WAIVED = "not enforced (fail-on: none)"
WORKFLOW_LOGIN = "github-actions[bot]"


class Comment(Payload):
    id: int | None = None
    body: str | None = None
    user: Author | None = None


class PostedStatus(Payload):
    creator: Author


class CheckRun(Payload):
    id: int


@dataclass
class Publisher:
    api: Api
    name: str  # Of the commit status. It tells the agents of one repository apart.
    head: str
    run_url: str
    login: str | None = None  # Whose token this is, once GitHub has said.

    def pending(self) -> None:
        """An earlier pass on this commit must not stand while it is judged again."""
        self._set_status("pending", "Running")

    def status(self, report: Report, description: str) -> None:
        if _is_waived(report):
            self._set_status("success", f"{report.gate.status}, {WAIVED}: {description}")
        else:
            self._set_status({0: "success", 1: "failure"}.get(report.gate.exit_code, "error"), description)

    def _set_status(self, state: str, description: str) -> None:
        body = {"state": state, "context": self.name, "description": clip(description, 140), "target_url": self.run_url}
        posted = self.api.send("POST", f"statuses/{self.head}", body)
        with suppress(GitHubError):
            self.login = shaped(PostedStatus, posted).creator.login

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
            path = f"check-runs/{shaped(CheckRun, created).id}"
            self.api.send("PATCH", path, {"output": {**output, "annotations": more}})

    def comment(self, report: Report, number: int) -> None:
        """Safe to repeat: a comment that was posted although GitHub answered 502 is found, and updated."""
        marker = f"<!-- {self.name.replace('>', '')} -->\n"
        earlier = self._own_comments(number, marker.strip())
        if (not earlier and _needs_no_comment(report)) or self._is_overtaken(number):
            return
        body = {"body": marker + self._render(report, MAX_BODY_BYTES - len(marker.encode()))}
        for id in earlier:
            self.api.send("PATCH", f"issues/comments/{id}", body)
        if not earlier:
            self.api.send("POST", f"issues/{number}/comments", body)

    def _is_overtaken(self, number: int) -> bool:
        """Whether a newer push is known, whose run the comment then belongs to."""
        try:
            return self.api.get(PullHead, f"pulls/{number}").head.sha != self.head
        except GitHubError:
            return False

    def _own_comments(self, number: int, marker: str) -> list[int]:
        """Anyone can paste the marker, so the author counts too. There are several if a run could not list them."""
        marked: dict[int, str | None] = {}
        with suppress(GitHubError):  # A second comment is better than none.
            for each in self.api.each(Comment, f"issues/{number}/comments"):
                if each.id and each.user and (each.body or "").startswith(marker):
                    marked[each.id] = each.user.login
        if marked and not self.login:
            with suppress(GitHubError):  # Only a personal token has a user.
                self.login = self.api.get(Author, "/user").login
        return [id for id, author in marked.items() if author == (self.login or WORKFLOW_LOGIN)]

    def _render(self, report: Report, limit: int) -> str:
        return markdown.render(report, limit, self.run_url)


def is_pass(status: CommitStatus) -> bool:
    """A status has only its description to say that it is green because the gate is not enforced."""
    return status.state == "success" and WAIVED not in (status.description or "")


def _needs_no_comment(report: Report) -> bool:
    """Most pull requests are no concern of the agent's, and the status says enough."""
    gate = report.gate
    is_clear_sample = report.scope == "sample" and gate.status in ("passed", "static") and not gate.accepted
    is_clear_sample &= not any(result.changed_results for result in report.results)
    return (gate.status == "skipped" or is_clear_sample) and not report.setup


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
