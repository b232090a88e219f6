"""Wait for a commit's preview, which its host announces as a deployment or as a commit status."""

import re
import threading
import time
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from scanner.config.schema import Config
from scanner.config.target import TargetConfig, check_url
from scanner.errors import TargetError
from scanner.github.api import Api, GitHubError
from scanner.github.payloads import CommitStatus, Deployment, DeploymentStatus
from scanner.log import say
from scanner.report.summary import names

AUTO = "auto"
UNDER_WAY = ("queued", "pending", "in_progress", "waiting")
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 20.0  # A repository has 1,000 requests an hour.
FIRST_SIGN_SECONDS = 60.0  # The shorter wait, where no preview may ever show.

# Where hosts link to a build's log when there is no app to link to.
_DASHBOARDS = {"github.com", "vercel.com", "app.netlify.com", "dashboard.render.com", "railway.com", "railway.app"}
_OTHER_SITE = re.compile(r"(preview\W+)?(storybook|chromatic|docs|documentation|github-pages)(\W+preview)?")
_PREVIEW_WORDS = {"preview", "pr", "review", "staging"}


class NoPreview(TargetError):
    """The commit shows no sign of one, not even of a build."""


@dataclass(frozen=True)
class Preview:
    name: str
    state: str
    url: str | None = None

    @classmethod
    def of(cls, deployment: Deployment, status: DeploymentStatus) -> "Preview":
        return cls(deployment.environment, status.state, status.environment_url or status.target_url)


@dataclass
class _Seen:
    previews: list[Preview] = field(default_factory=list)  # Those that fit.
    others: list[str] = field(default_factory=list)  # The names of the commit's other environments.
    refusals: dict[str, GitHubError] = field(default_factory=dict)  # Of `deployments` or `statuses`.


def find(
    api: Api, sha: str, environment: str, stop: threading.Event, config: Config, *, is_expected: bool = True
) -> str:
    """The address of the agent in this very commit's preview."""
    started, pause = time.monotonic(), FIRST_PAUSE
    while True:
        limit = config.run.preview_seconds
        try:
            seen = _look(api, sha, environment)
        except GitHubError as error:
            if not error.transient or time.monotonic() - started >= limit:
                raise TargetError(f"The preview could not be looked up. {error}") from None
            seen = _Seen()
        else:
            if not seen.previews and (not is_expected or "deployments" in seen.refusals):
                limit = min(limit, FIRST_SIGN_SECONDS)
        if len(seen.previews) > 1:
            listed = names(sorted(preview.name for preview in seen.previews))
            raise TargetError(f"`{sha[:7]}` has several previews: {listed}. Name one in `preview-environment`.")
        if seen.previews and seen.previews[0].state not in UNDER_WAY:
            return _address(seen.previews[0], config.target or TargetConfig())
        left = started + limit - time.monotonic()
        if left <= 0:
            raise _not_ready(sha, environment, limit, seen)
        if pause == FIRST_PAUSE:
            say(f"Waiting up to {limit:g} s for the preview of {sha[:7]}.")
        if stop.wait(min(pause, left)):
            raise TargetError("The job was cancelled while it waited for the preview. Run it again.")
        pause = min(2 * pause, LONGEST_PAUSE)


def announced(api: Api, sha: str, told: Preview, config: Config) -> str:
    """The address of the preview that an event tells of. A rerun replays the event, so GitHub's list comes first."""
    try:
        listed = _look(api, sha, told.name).previews
    except GitHubError:
        listed = []
    ended = (each for each in listed if each.name == told.name and each.state not in UNDER_WAY)
    return _address(next(ended, told), config.target or TargetConfig())


def is_wanted(deployment: Deployment, environment: str) -> bool:
    if deployment.production_environment or _is_production(deployment.environment):
        return False
    if environment == AUTO:
        return not _OTHER_SITE.fullmatch(deployment.environment.lower())
    return _matches(deployment.environment, environment)


def is_named_as_preview(name: str) -> bool:
    return bool(_PREVIEW_WORDS & set(_words(name)))


def _is_production(name: str) -> bool:
    """Not every host sets the flag. A preview's name may hold a project or branch that mentions production."""
    words = _words(name)
    production = {"prod", "production"}
    return bool(production & set(words[:1]) or (production & set(words) and not {"preview", "pr"} & set(words)))


def _words(name: str) -> list[str]:
    """`non-prod` and `pre-production` are one word each."""
    return re.findall(r"(?:(?:non|not|pre)[-_ ](?=prod))?[a-z]+", name.lower())


def _matches(name: str, pattern: str) -> bool:
    # Vercel writes an en dash, and people type a hyphen.
    name, pattern = (text.lower().replace("–", "-") for text in (name, pattern))
    return name == pattern or fnmatchcase(name, pattern)


def _look(api: Api, sha: str, environment: str) -> _Seen:
    """A host uses deployments or statuses, so one of the two may be refused. Every list is newest first."""
    seen = _Seen()
    for source, read in (("deployments", _read_deployments), ("statuses", _read_statuses)):
        try:
            read(api, sha, environment, seen)
        except GitHubError as error:
            if error.transient:
                raise
            if seen.refusals:
                raise GitHubError(f"{seen.refusals['deployments']} {error}") from None
            seen.refusals[source] = error
        if seen.previews:
            break
    return seen


def _read_deployments(api: Api, sha: str, environment: str, seen: _Seen) -> None:
    deployments = list(api.each(Deployment, "deployments", sha=sha))
    newest = {each.environment: each for each in reversed(deployments) if each.sha == sha}
    seen.others = list(newest)
    seen.previews = [_deployed(api, each) for each in newest.values() if is_wanted(each, environment)]


def _read_statuses(api: Api, sha: str, environment: str, seen: _Seen) -> None:
    statuses = {each.context: each for each in reversed(list(api.each(CommitStatus, f"commits/{sha}/statuses")))}
    pattern = "*deploy-preview" if environment == AUTO else environment  # Netlify's. Most statuses are not previews.
    seen.previews = [
        Preview(name, status.state, status.target_url)
        for name, status in statuses.items()
        if _matches(name, pattern) and not _is_production(name)
    ]


def _deployed(api: Api, deployment: Deployment) -> Preview:
    statuses = api.each(DeploymentStatus, f"deployments/{deployment.id}/statuses")
    return Preview.of(deployment, next(statuses, DeploymentStatus(state="pending")))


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


def _not_ready(sha: str, environment: str, seconds: float, seen: _Seen) -> TargetError:
    fix = "Run this job again once it is, or raise `run.preview_seconds`."
    if seen.previews:
        return TargetError(f"The preview `{seen.previews[0].name}` was not ready after {seconds:g} s. {fix}")
    facts = [f"No preview of `{sha[:7]}` matched `preview-environment: {environment}` within {seconds:g} s."]
    if seen.others:
        facts.append(f"It is deployed to {names(seen.others)}; production is never used.")
    facts += [f"Its {source} could not be looked up. {error}" for source, error in seen.refusals.items()]
    return NoPreview(" ".join([*facts, "Check that the commit is deployed.", fix]))
