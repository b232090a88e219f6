"""Find the config, apply the flags, expand variables."""

import os
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from scanner import files
from scanner.config.options import Options
from scanner.config.provider import Provider
from scanner.config.schema import DEFAULT_PATH, HOME, Config, ConfigFile
from scanner.config.secrets import VARIABLE, secrets_of
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.log import hide
from scanner.model.base import Json
from scanner.model.words import backticked

USUAL_PATHS = (DEFAULT_PATH, f"{HOME}/config.yml", "agenteval.yaml", "agenteval.yml")
_NEVER_INHERITED = ("url", "base_url", "start", "sandboxed")  # The base's deployment is often production.


def find_config(revision: Revision, named: Path | None = None) -> str | None:
    candidates = [_repository_path(revision, named)] if named else USUAL_PATHS
    return next((path for path in candidates if path in revision.paths), None)


def load_config(revision: Revision, options: Options, env: Mapping[str, str] = os.environ) -> Config:
    """The config as it stands on disk: the one named, else the nearest, else the revision's own."""
    folders = [Path.cwd(), revision.root] if Path.cwd().is_relative_to(revision.root.resolve()) else [revision.root]
    usual = (folder / name for folder in folders for name in USUAL_PATHS)
    file = options.config or next(filter(Path.is_file, usual), None)
    if file is None:
        return config_at(revision, options, env)
    config = parse_config(files.read(file), _repository_path(revision, file), options, env)
    config.attached = {name: files.read(revision.root / name) for name in _attachments(config)}
    return config


def config_at(revision: Revision, options: Options, env: Mapping[str, str] = os.environ) -> Config:
    """The config as the revision has it, wherever `options.config` says that it is."""
    path = find_config(revision, options.config)
    default = _repository_path(revision, options.config) if options.config else DEFAULT_PATH
    config = parse_config(revision.read(path) if path else b"", path or default, options, env)
    for name in _attachments(config):
        if name not in revision.paths:
            raise UsageError(f"{config.path}: `{name}` does not exist. Give its path from the repository's root.")
        config.attached[name] = revision.read(name)
    return config


def parse_config(source: bytes, path: str, options: Options, env: Mapping[str, str]) -> Config:
    """An unset variable is recorded, not refused: a run that needs no target must not need its secrets."""
    written = _without_blanks(files.parse_yaml(source, path) or {})
    if not isinstance(written, dict):
        raise UsageError(f"{path}:1: a config is `key: value` lines, starting with `target:`. See docs/config.md.")
    _apply_flags(written, options)
    unset: list[str] = []
    expanded = _expand(written, env, unset)
    for secret in secrets_of(written, expanded, env):  # Before validation, whose errors may quote a value.
        hide(secret)
    try:
        file = files.validate(ConfigFile, expanded, path, source)
    except UsageError as error:
        raise UsageError(f"{error}\n{unset_message(path, unset)}" if unset else str(error)) from None
    config = Config.model_construct(**dict(file), path=path, unset=unset)
    if config.suites.any_listed:  # They cannot run without a model, so listing one chooses the default provider.
        config.provider = config.provider or Provider()
    if config.target and config.target.system_prompt_file:
        config.scan.prompts.append("/" + beside(config, config.target.system_prompt_file))
    return config


def unset_message(path: str, unset: list[str]) -> str:
    return (
        f"`{path}` uses what is unset or empty: {backticked(unset)}. "
        "Set it in the environment (in a workflow, under `env:`). "
        "Pull requests from forks and Dependabot get no secrets."
    )


def beside(config: Config, name: str) -> str:
    """The repository path of a file that is named relative to the config."""
    return Path(os.path.normpath(PurePosixPath(config.path).parent / name)).as_posix()


def _repository_path(revision: Revision, path: Path) -> str:
    whole, root = path.parent.resolve() / path.name, revision.root.resolve()
    return (whole.relative_to(root) if whole.is_relative_to(root) else whole).as_posix()


def _attachments(config: Config) -> list[str]:
    return [*config.scan.rules, *config.guardrails.catalogues]


def _without_blanks(value: Any, section: str = "") -> Any:
    """A key left empty means its default. A suite listed with nothing under it still counts as listed."""
    if not isinstance(value, dict) or section in ("body", "fixtures"):
        return value
    if section == "suites":
        value = {key: {"enabled": True} if item is None else item for key, item in value.items()}
    return {key: _without_blanks(item, key) for key, item in value.items() if item is not None}


def _apply_flags(written: Json, options: Options) -> None:
    def put(section: str, key: str, value: Any) -> None:
        if value and isinstance(written.setdefault(section, {}), dict):
            written[section][key] = value

    if options.target_url and isinstance(written.get("target"), dict):
        written["target"].pop("base_url", None)
        written["target"].pop("start", None)
    put("target", "start", options.start)
    put("target", "proxy", options.proxy)
    put("target", "url", options.target_url)
    put("target", "sandboxed", options.sandboxed)
    put("baseline", "url", options.baseline_url)
    if "baseline" in written:
        put("baseline", "sandboxed", options.baseline_sandboxed)
    put("run", "fail_on", options.fail_on)
    put("run", "concurrency", options.concurrency)
    _apply_suite_flags(written, options)
    target, baseline = written.get("target"), written.get("baseline")
    if isinstance(target, dict) and isinstance(baseline, dict):
        written["baseline"] = {key: value for key, value in target.items() if key not in _NEVER_INHERITED} | baseline


def _apply_suite_flags(written: Json, options: Options) -> None:
    suites = written.setdefault("suites", {})
    if not isinstance(suites, dict):
        return  # Validation reports it.
    sizes = {"wind_tunnel": {"personas": options.personas}, "red_team": {"probes": options.probes}, "language": {}}
    for name, size in sizes.items():
        given = {key: value for key, value in size.items() if value}
        if (name in options.suite or given) and isinstance(suites.setdefault(name, {}), dict):
            suites[name] |= given | ({"enabled": True} if name in options.suite else {})


def _is_shell_text(section: str, key: str, value: Any) -> bool:
    is_plain_command = key == "command" and isinstance(value, str) and "{{" not in value
    return section in ("target", "baseline") and (key == "start" or is_plain_command)


def _expand(value: Any, env: Mapping[str, str], unset: list[str], section: str = "") -> Any:
    def substitute(match: re.Match[str]) -> str:
        name, default = match.groups()
        found = env.get(name, "").strip() or default  # GitHub passes a withheld secret as empty.
        if found is None and name not in unset:
            unset.append(name)
        return match[0] if found is None else found

    if isinstance(value, str):
        return VARIABLE.sub(substitute, value)
    if isinstance(value, list):
        return [_expand(item, env, unset) for item in value]
    if isinstance(value, dict):
        # The shell expands a command's variables itself, from the environment that we give it.
        return {
            key: item if _is_shell_text(section, key, item) else _expand(item, env, unset, key)
            for key, item in value.items()
        }
    return value
