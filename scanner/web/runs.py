"""The runs of one server, and the reports opened in it. They live in memory only."""

import secrets
import threading
import traceback
from dataclasses import dataclass, field

from scanner import log, pipeline
from scanner.config.options import Options
from scanner.errors import AgentEvalsError
from scanner.git import Revision
from scanner.model.base import Json
from scanner.model.report import Report, Result
from scanner.report.summary import headline
from scanner.report.text import count
from scanner.web.fields import in_text
from scanner.web.project import Project
from scanner.web.run_request import RunRequest

MOST_KEPT = 50


@dataclass
class RunRecord:
    label: str
    report: Report | None = None
    error: str | None = None  # Why there will be no report.
    results: list[Result] = field(default_factory=list)  # As they arrive. The report has the last word.
    total: int = 0
    was_cancelled: bool = False
    labels: dict[str, str] = field(default_factory=dict)  # The form's fields, by the config keys that they stood for.
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    stop: threading.Event = field(default_factory=threading.Event)

    @property
    def status(self) -> str:
        return self.report.gate.status if self.report else "error" if self.error else "running"

    def describe(self) -> Json:
        return {
            "id": self.id,
            "label": self.label,
            "status": self.status,
            "cancelled": self.was_cancelled,
            "headline": self._headline,
            "cause": in_text(self._cause, self.labels),
            "done": len(self.results),
            "total": self.total,
        }

    @property
    def _headline(self) -> str | None:
        if self.report and self.was_cancelled:
            judged = sum(result.is_judged for result in self.report.results)
            return f"cancelled after {judged:,} of {count(len(self.report.results), 'case')}"
        return headline(self.report) if self.report else self.error

    @property
    def _cause(self) -> str:
        """Why the agent could not be evaluated."""
        is_unmet = self.report and self.report.gate.status == "incomplete" and not self.was_cancelled
        return self.error or (next(iter(self.report.gate.reasons), "") if self.report and is_unmet else "")

    def note_progress(self, done: int, total: int) -> None:
        self.total = total


class RunHistory:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._runs: dict[str, RunRecord] = {}
        self._started = 0

    def get(self, id: str) -> RunRecord | None:
        return self._runs.get(id)

    def newest_first(self) -> list[RunRecord]:
        return list(self._runs.values())[::-1]

    @property
    def running(self) -> RunRecord | None:
        return next((run for run in self.newest_first() if run.status == "running"), None)

    def oldest_report_first(self) -> list[RunRecord]:
        """By when each was made, not when it was opened."""
        made = {run.id: run.report.created.timestamp() for run in self._runs.values() if run.report}
        return [self._runs[id] for id in sorted(made, key=made.__getitem__)]

    def add(self, run: RunRecord) -> RunRecord:
        taken, name = {other.label for other in self._runs.values()}, run.label
        numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
        run.label = name if name not in taken else next(label for label in numbered if label not in taken)
        self._runs[run.id] = run
        for old in self.newest_first()[MOST_KEPT:]:
            if old.status != "running":
                del self._runs[old.id]
        return run

    def start(self, asked: RunRequest) -> RunRecord:
        options = asked.options(self._project.options)
        head, config = self._project.open(options)  # As the command line would, with the same flags.
        config = asked.over(config)
        keys = {asked.provider.key, asked.target.key if asked.target else ""}
        # A typed key that is the server's secret too must stay hidden afterwards.
        typed = {secret: secret in keys for secret in [*keys, *asked.secrets()] if not log.is_hidden(secret)}
        self._started += 1
        run = self.add(RunRecord(f"Run {self._started}", labels=asked.labels))
        env = {**self._project.env, **asked.keys}
        host = pipeline.Host(
            env=env, config=config, on_progress=run.note_progress, on_result=run.results.append, stop=run.stop
        )
        work = (run, head, options, host, typed)
        threading.Thread(target=_work, args=work, name=run.label, daemon=True).start()
        return run


def _work(run: RunRecord, head: Revision, options: Options, host: pipeline.Host, typed: dict[str, bool]) -> None:
    """`typed` are the secrets, and whether each was typed as a key."""
    report = error = None
    for secret, is_key in typed.items():
        log.hide(secret, however_short=is_key)
    try:
        report = pipeline.run(head, options, host)
    except AgentEvalsError as fault:
        error = log.redact(str(fault))
    except Exception:  # Left to the thread, it would print unredacted and leave the page waiting for ever.
        log.say(traceback.format_exc())
        error = "The run crashed. The server's log has the cause; please report it."
    for secret in typed:
        log.forget(secret)
    run.was_cancelled = run.stop.is_set()
    run.report, run.error = report, error
