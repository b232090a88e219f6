"""What differs between the command line, the Action and the web UI."""

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from scanner.config.schema import Config
from scanner.git import Revision
from scanner.model.problem import Problem
from scanner.model.report import Report, Result


@dataclass(frozen=True)
class Host:
    env: Mapping[str, str] = field(default_factory=lambda: os.environ)
    config: Config | None = None  # Ready-made, in place of the repository's.
    in_ci: bool = False  # The checkout is the pull request's, so even a named config is read from the base.
    from_fork: bool = False
    from_dependabot: bool = False
    permit_start: Callable[[], None] | None = None  # Raises TargetError if the repository's code may not run here.
    branch: Revision | None = None  # The pull request's own commit, where the head is its test merge.
    find_preview: Callable[[Config], str | Problem] | None = None  # Or what stands in for it. Raises TargetError.
    find_baseline: Callable[[Config, str], Report | None] | None = None  # For the Contract of this digest.
    on_progress: Callable[[int, int], None] | None = None  # How many cases are settled, and of how many.
    on_result: Callable[[Result], None] | None = None
    stop: threading.Event = field(default_factory=threading.Event)
