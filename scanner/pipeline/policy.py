"""Whose config governs a pull request: the base's, so that a change cannot loosen its own gate."""

from dataclasses import dataclass, field

from scanner.config.load import config_at, find_config, load_config, parse_config
from scanner.config.options import Options
from scanner.config.scan import ToolOverride
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.pipeline.host import Host

_WORKFLOWS = ".github/workflows/"


@dataclass
class Policy:
    config: Config
    setup: bool = False  # The pull request adds our config or workflow.
    notes: list[str] = field(default_factory=list)


def policy_for(base: Revision, head: Revision, changed: set[str], options: Options, host: Host) -> Policy:
    if host.config or (options.config and not host.in_ci):
        policy = Policy(host.config or load_config(head, options, host.env))
    else:
        policy = _from_base(base, head, changed, options, host)
    workflows = [path for path in changed if path.startswith(_WORKFLOWS)]
    policy.setup |= any(_runs_us(head, path) and not _runs_us(base, path) for path in workflows)
    return policy


def _from_base(base: Revision, head: Revision, changed: set[str], options: Options, host: Host) -> Policy:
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
            edited = [f"`{config.path}` changed. The base's version governs this run; yours applies once merged."]
            return Policy(config, notes=edited if base_path in changed else [])

    config = parse_config(b"", proposed.path, options, host.env)
    config.tools = _declared_writes(proposed)
    if host.from_fork:
        return Policy(config, True, [f"`{config.path}` comes from a fork, so it applies only once merged."])
    config.name, config.target, config.scan = proposed.name, proposed.target, proposed.scan
    config.unset, config.attached = proposed.unset, proposed.attached
    return Policy(config, True, [f"The base has no usable `{config.path}`, so only `target` and `scan` apply yet."])


def _declared_writes(config: Config) -> dict[str, ToolOverride]:
    """The one setting that a pull request makes for itself, since it can only hold more back."""
    return {name: override for name, override in config.tools.items() if override.effect == "write"}


def _runs_us(revision: Revision, workflow: str) -> bool:
    return workflow in revision.paths and b"agent-evals" in revision.read(workflow)
