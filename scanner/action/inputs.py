"""The Action's inputs, which become flags so that they are checked as the command line's are."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from scanner.cli.flags import parse_options
from scanner.config.load import USUAL_PATHS
from scanner.config.options import Options
from scanner.errors import UsageError

VALUES = (
    *("config", "start", "proxy", "target-url", "baseline-url", "baseline", "fail-on", "suite", "concurrency", "shard"),
    *("output", "html", "patch", "markdown", "junit", "sarif"),
)
SWITCHES = ("sandboxed", "baseline-sandboxed")


class Inputs:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self.token = self._get("github-token")
        self.preview_environment = self._get("preview-environment") or None
        self.reports = [line.strip() for line in self._get("reports").splitlines() if line.strip()]
        self.is_shard = bool(self._get("shard"))
        self.config = _unusual_path(self._get("config"))

    def options(self) -> Options:
        argv = [f"--{name}={value}" for name in VALUES if (value := self._get(name))]
        argv += [f"--{name}" for name in SWITCHES if self._is_on(name)]
        try:
            argv += shlex.split(self._get("args"))
        except ValueError as error:
            raise UsageError(f"The `args` input cannot be split ({error}). Quote it as in a shell.") from None
        options = parse_options(argv)
        # These decide what is published even when the rest cannot be parsed.
        if bool(options.shard) != self.is_shard or _unusual_path(str(options.config or "")) != self.config:
            raise UsageError("Give `config` and `shard` as inputs of their own, not in `args`.")
        return options

    def _get(self, name: str) -> str:
        return self._env.get(f"INPUT_{name.upper()}", "").strip()

    def _is_on(self, name: str) -> bool:
        value = self._get(name)
        if value.lower() not in ("", "true", "false"):
            raise UsageError(f"The `{name}` input is `{value}`. Write `true` or `false`.")
        return value.lower() == "true"


def _unusual_path(config: str) -> str | None:
    """What tells an agent from others in its repository: its config's path, unless that is a usual one."""
    path = Path(os.path.relpath(config)).as_posix() if config else None
    return None if path in USUAL_PATHS else path
