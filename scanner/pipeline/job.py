"""One pass's inputs, and the Report that it fills in."""

import threading
import time
from functools import cached_property
from importlib import import_module
from typing import Literal

from scanner.config.load import USUAL_PATHS, unset_message
from scanner.config.options import Options
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.gate.verdict import decide
from scanner.git import Revision
from scanner.log import redact_model
from scanner.model.report import Gate, Report
from scanner.pipeline.host import Host
from scanner.report import saved


class Job:
    def __init__(
        self,
        command: Literal["check", "run"],
        head: Revision,
        config: Config,
        options: Options,
        host: Host,
        base: Revision | None = None,
    ) -> None:
        self.head, self.base, self.config, self.options, self.host = head, base, config, options, host
        self._started = time.monotonic()
        self._named_baseline = saved.load(options.baseline) if options.baseline else None
        self.report = Report(
            gate=Gate(status="incomplete", fail_on=config.run.fail_on, accept=options.accept),
            command=command,
            name=config.name,
            config=None if config.path in USUAL_PATHS else config.path,
            case_file=str(options.cases) if options.cases else None,
            suites=options.suite,
            base_commit=base.commit if base else None,
            head_commit=head.commit,
            shard=options.shard,
        )

    @cached_property
    def stored_baseline(self) -> Report | None:
        find = self.host.find_baseline
        return self._named_baseline or (find(self.config) if find else None)

    def require_variables(self) -> None:
        """At a terminal an unset variable is a slip. In CI it is a withheld secret, which the Report explains."""
        if self.config.unset and not self.host.in_ci:
            raise UsageError(unset_message(self.config.path, self.config.unset))

    def preload(self) -> None:
        """The HTTP client reads certificates as it is imported, which can go on while we wait for git and Semgrep."""
        if self.config.target or self.host.find_preview:
            threading.Thread(target=import_module, args=["aiohttp"]).start()

    def skip(self) -> Report:
        self.report.gate.status = "skipped"
        self.report.gate.reasons = ["Nothing that affects the agent changed."]
        return self._sealed()

    def finish(self) -> Report:
        self.report.gate = decide(self.report)
        return self._sealed()

    def _sealed(self) -> Report:
        self.report.usage.seconds = round(time.monotonic() - self._started, 2)
        return redact_model(self.report)
