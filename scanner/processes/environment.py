"""What a pull request's code inherits from our environment."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from dotenv import dotenv_values

from scanner.log import SHORTEST_SECRET

_GITHUB_TOKENS = ("GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "INPUT_GITHUB-TOKEN", "INPUT_GITHUB_TOKEN")
# Our inputs, the runner's own tokens, git's credentials, and the files through which a step sets outputs.
_WITHHELD = re.compile(
    r"INPUT_.*|ACTIONS_.*|GIT_CONFIG_(COUNT|PARAMETERS|KEY_\d+|VALUE_\d+)|GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)"
)
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?|AUTH)(_|$)", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s]+)@")


def inherited(env: Mapping[str, str]) -> dict[str, str]:
    """Without the GitHub token, under whatever name, and without the means to set the job's outputs."""
    given = (source.get(name, "").strip() for source in (env, os.environ) for name in _GITHUB_TOKENS)
    tokens = [token for token in given if len(token) >= SHORTEST_SECRET]
    return {
        name: value
        for name, value in env.items()
        if not (name in _GITHUB_TOKENS or _WITHHELD.fullmatch(name) or any(token in value for token in tokens))
    }


def dotenv_settings(files: list[Path]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for file in files:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            settings |= {
                name: value for name, value in dotenv_values(stream=stream, interpolate=False).items() if value
            }
    return settings


def secrets_in(settings: Mapping[str, str]) -> Iterator[str]:
    for name, value in settings.items():
        found = [value.strip()] if _SECRET_NAME.search(name) else _URL_PASSWORD.findall(value)
        yield from (secret for secret in found if len(secret) >= SHORTEST_SECRET)
