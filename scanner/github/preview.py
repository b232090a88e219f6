"""Wait for a commit's preview, which its host announces as a deployment or as a commit status."""

import re
import threading
import time
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from scanner.config.schema import Config
from scanner.config.target import TargetConfig, check_url
from scanner.errors import TargetError
from scanner.github.api import Api, GitHubError
from scanner.github.payloads import Deployment, DeploymentStatus, Payload
from scanner.log import say
from scanner.report.summary import names

AUTO = "auto"
UNDER_WAY = ("queued", "pending", "in_progress", "waiting")
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 20.0  # A repository has 1,000 requests an hour.

# Where hosts link to a build's log when there is no app to link to.
_DASHBOARDS = {"github.com", "vercel.com", "app.netlify.com", "dashboard.render.com", "railway.com", "railway.app"}


class CommitStatus(Payload):
    context: str
    state: str
    target_url: str | None = None


@dataclass(frozen=True)
class Preview:
    name: str
    state: str
    url: str | None = None


def find(api: Api, sha: str, environment: str, stop: threading.Event, config: Config) -> str:
    """The address of the agent in this very commit's preview."""
    deadline, pause = time.monotonic() + config.run.preview_seconds, FIRST_PAUSE
    while True:
        try:
            found, others = _look(api, sha, environment)
        except GitHubError as error:
            if not error.transient or time.monotonic() >= deadline:
                raise TargetError(f"The preview could not be looked up. {error}") from None
            found, others = [], []
        if len(found) > 1:
            listed = names(sorted(preview.name for preview in found))
            raise TargetError(f"`{sha[:7]}` has several previews: {listed}. Name one in `preview-environment`.")
        if found and found[0].state not in UNDER_WAY:
            return _address(found[0], config.target or TargetConfig())
        left = deadline - time.monotonic()
        if left <= 0:
            raise TargetError(_not_ready(sha, environment, config.run.preview_seconds, found, others))
        if pause == FIRST_PAUSE:
            say(f"Waiting up to {config.run.preview_seconds:g} s for the preview of {sha[:7]}.")
        if stop.wait(min(pause, left)):
            raise TargetError("The job was cancelled while it waited for the preview. Run it again.")
        pause = min(2 * pause, LONGEST_PAUSE)


def is_wanted(deployment: Deployment, environment: str) -> bool:
    if deployment.production_environment or _is_production(deployment.environment):
        return False
    return environment == AUTO or _matches(deployment.environment, environment)


def _is_production(name: str) -> bool:
    """Not every host sets the flag. A preview's name may hold a project or branch that mentions production."""
    words = re.findall(r"[a-z]+", name.lower())
    production = {"prod", "production"}
    return bool(production & set(words[:1]) or (production & set(words) and not {"preview", "pr"} & set(words)))


def _matches(name: str, pattern: str) -> bool:
    # Vercel writes an en dash, and people type a hyphen.
    name, pattern = (text.lower().replace("–", "-") for text in (name, pattern))
    return name == pattern or fnmatchcase(name, pattern)


def _look(api: Api, sha: str, environment: str) -> tuple[list[Preview], list[str]]:
    """The previews that fit, and the names of the commit's other environments. Every list is newest first."""
    deployments = list(api.each(Deployment, "deployments", sha=sha))
    newest = {each.environment: each for each in reversed(deployments) if each.sha == sha}
    if wanted := [each for each in newest.values() if is_wanted(each, environment)]:
        return [_deployed(api, each) for each in wanted], []
    statuses = {each.context: each for each in reversed(list(api.each(CommitStatus, f"commits/{sha}/statuses")))}
    pattern = "*deploy-preview" if environment == AUTO else environment  # Netlify's. Most statuses are not previews.
    return [
        Preview(name, status.state, status.target_url)
        for name, status in statuses.items()
        if _matches(name, pattern) and not _is_production(name)
    ], list(newest)


def _deployed(api: Api, deployment: Deployment) -> Preview:
    status = next(api.each(DeploymentStatus, f"deployments/{deployment.id}/statuses"), None)
    if status is None:
        return Preview(deployment.environment, "pending")
    return Preview(deployment.environment, status.state, status.environment_url or status.target_url)


def _address(preview: Preview, target: TargetConfig) -> str:
    name = f"`{preview.name}`"
    if preview.state != "success":
        raise TargetError(f"The preview {name} ended as `{preview.state}`. Deploy it again, then run this job again.")
    try:
        parts = urlsplit(check_url(preview.url or "") or "")
    except ValueError:
        parts = urlsplit("")
    if not parts.hostname or parts.hostname in _DASHBOARDS or "/actions/runs/" in parts.path:
        raise TargetError(f"The preview {name} gives no address for the app. Pass it as `target-url`.")
    url = parts._replace(fragment="").geturl()
    if target.path:
        path, _, query = target.path.partition("?")
        joined = f"{parts.path.rstrip('/')}/{path.lstrip('/')}"
        url = parts._replace(path=joined, query="&".join(filter(None, [parts.query, query])), fragment="").geturl()
    # Whoever can create a deployment or a status chooses this host.
    if not target.allows(url) or (target.carries_secrets and not target.allowed_hosts):
        raise TargetError(
            f"The preview is at `{parts.hostname}`, which `target.allowed_hosts` does not list, so nothing was sent. "
            "If the host is yours, add a pattern that only your previews match, such as `*-acme.vercel.app`."
        )
    return url


def _not_ready(sha: str, environment: str, seconds: float, found: list[Preview], others: list[str]) -> str:
    fix = "Run this job again once it is, or raise `run.preview_seconds`."
    if found:
        return f"The preview `{found[0].name}` was not ready after {seconds:g} s. {fix}"
    seen = f" It is deployed to {names(others)}; production is never used." if others else ""
    return (
        f"No preview of `{sha[:7]}` matched `preview-environment: {environment}` within {seconds:g} s.{seen} "
        f"Check that the commit is deployed. {fix}"
    )
