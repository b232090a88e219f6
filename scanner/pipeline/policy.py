"""Whose config governs a pull request: the base's, so that a change cannot loosen its own gate."""

import time
from dataclasses import dataclass, field
from typing import Literal

from scanner.config.load import config_at, find_config, load_config, parse_config, unset_message
from scanner.config.options import Options
from scanner.config.scan import ToolOverride
from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.errors import UsageError
from scanner.git import Revision, changed_paths
from scanner.model.blocking import BlockingRule
from scanner.model.problem import Problem
from scanner.model.report import Report
from scanner.pipeline.host import Host
from scanner.report import saved

_WORKFLOWS = ".github/workflows/"


@dataclass(frozen=True)
class Policy:
    """Everything that is settled before any source is read."""

    command: Literal["check", "run"]
    config: Config
    options: Options
    host: Host
    changed: set[str] = field(default_factory=set)  # The paths that the pull request touches.
    baseline: Report | None = None  # The one that `--baseline` names.
    setup: bool = False  # The pull request adds our config or workflow.
    problems: list[Problem] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    @property
    def rule(self) -> BlockingRule:
        settings = self.config.run
        return BlockingRule(settings.fail_on, any_regression=self.command == "run" and settings.fail_on_regression)

    @property
    def has_own_target(self) -> bool:
        """One that was named now, or that we start. A configured address may serve another revision."""
        return self.options.names_target or bool(self.config.target and self.config.target.start)

    def require_variables(self) -> None:
        """At a terminal an unset variable is a slip. In CI it is a withheld secret, which the Report explains."""
        if self.config.unset and not self.host.in_ci:
            raise UsageError(unset_message(self.config.path, self.config.unset))


def policy_for_check(base: Revision, head: Revision, options: Options, host: Host) -> Policy:
    changed = changed_paths(base, head)
    if host.config or (options.config and not host.in_ci):
        config, setup, note = host.config or load_config(head, options, host.env), False, None
    else:
        config, setup, note = _from_base(base, head, changed, options, host)
    if host.find_preview and config.target is None:
        config = config.model_copy(update={"target": TargetConfig()})
    workflows = [path for path in changed if path.startswith(_WORKFLOWS)]
    setup |= any(_runs_us(head, path) and not _runs_us(base, path) for path in workflows)
    baseline = saved.load(options.baseline) if options.baseline else None
    return Policy("check", config, options, host, changed, baseline, setup, [Problem.note(note)] if note else [])


def policy_for_run(head: Revision, options: Options, host: Host) -> Policy:
    baseline = saved.load(options.baseline) if options.baseline else None
    policy = Policy("run", host.config or load_config(head, options, host.env), options, host, baseline=baseline)
    policy.require_variables()
    return policy


def _from_base(
    base: Revision, head: Revision, changed: set[str], options: Options, host: Host
) -> tuple[Config, bool, str | None]:
    """The config, whether the pull request brings the first one, and what its author should know."""
    base_path, head_path = find_config(base, options.config), find_config(head, options.config)
    if options.config and not (base_path or head_path):
        raise UsageError(f"{options.config}: no such file in the repository. Check the `config` input.")
    # Read even when it does not apply: merging a broken config would break every later pull request.
    proposed = config_at(head, options, host.env) if head_path in changed else None
    if base_path or not proposed:
        try:
            config = config_at(base, options, host.env)
        except UsageError:
            if not proposed:  # Otherwise this is the pull request that mends it.
                raise
        else:
            config.tools |= _declared_writes(proposed) if proposed else {}
            edited = f"`{config.path}` changed. The base's version governs this run; yours applies once merged."
            return config, False, edited if base_path in changed else None

    config = parse_config(b"", proposed.path, options, host.env)
    config.tools = _declared_writes(proposed)
    if host.from_fork:
        return config, True, f"`{config.path}` comes from a fork, so it applies only once merged."
    config.name, config.target, config.scan = proposed.name, proposed.target, proposed.scan
    config.unset, config.attached = proposed.unset, proposed.attached
    return config, True, f"The base has no usable `{config.path}`, so only `target` and `scan` apply yet."


def _declared_writes(config: Config) -> dict[str, ToolOverride]:
    """The one setting that a pull request makes for itself, since it can only hold more back."""
    return {name: override for name, override in config.tools.items() if override.effect == "write"}


def _runs_us(revision: Revision, workflow: str) -> bool:
    return workflow in revision.paths and b"agent-evals" in revision.read(workflow)
