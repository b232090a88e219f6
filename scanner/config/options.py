"""What the flags of `check` and `run`, the Action's inputs and the web UI can set."""

from pathlib import Path

from scanner.model.base import Model
from scanner.model.case import Suite
from scanner.model.report import FailOn


class Options(Model):
    config: Path | None = None
    start: str | None = None
    proxy: int | None = None  # The port on which to stand between an agent and its model.
    target_url: str | None = None
    baseline_url: str | None = None
    baseline: Path | None = None  # A stored report.
    sandboxed: bool = False
    baseline_sandboxed: bool = False
    fail_on: FailOn | None = None
    concurrency: int | None = None
    shard: tuple[int, int] | None = None
    accept: bool = False

    case: list[str] = []
    suite: list[Suite] = []
    cases: Path | None = None
    personas: int | None = None
    probes: int | None = None

    output: Path | None = None
    markdown: Path | None = None
    html: Path | None = None
    junit: Path | None = None
    sarif: Path | None = None
    patch: Path | None = None
    transcripts: bool = False

    @property
    def names_target(self) -> bool:
        return bool(self.target_url or self.start or self.proxy)
