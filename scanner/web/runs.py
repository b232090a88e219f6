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
            "headline": headline(self.report) if self.report else self.error,
            "done": len(self.results),
            "total": self.total,
        }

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

    def add(self, run: RunRecord) -> RunRecord:
        self._runs[run.id] = run
        for old in self.newest_first()[MOST_KEPT:]:
            if old.status != "running":
                del self._runs[old.id]
        return run

    def start(self, asked: RunRequest) -> RunRecord:
        head, config = self._project.open()
        config = asked.over(config)
        # A typed key that is the server's secret too must stay hidden afterwards.
        typed = [secret for secret in asked.secrets() if log.redact(secret.strip()) != log.REDACTED]
        self._started += 1
        run = self.add(RunRecord(f"Run {self._started}"))
        env = {**self._project.env, **asked.keys}
        host = pipeline.Host(
            env=env, config=config, on_progress=run.note_progress, on_result=run.results.append, stop=run.stop
        )
        work = (run, head, asked.options(self._project.options), host, typed)
        threading.Thread(target=_work, args=work, name=run.label, daemon=True).start()
        return run


def _work(run: RunRecord, head: Revision, options: Options, host: pipeline.Host, typed: list[str]) -> None:
    report = error = None
    for secret in typed:
        log.hide(secret)
    try:
        report = pipeline.run(head, options, host)
    except AgentEvalsError as fault:
        error = log.redact(str(fault))
    except Exception:  # Left to the thread, it would print unredacted and leave the page waiting for ever.
        log.say(traceback.format_exc())
        error = "The run crashed. The server's log has the cause; please report it."
    for secret in typed:
        log.forget(secret)
    run.report, run.error = report, error
