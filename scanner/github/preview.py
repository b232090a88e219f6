"""Wait for a commit's preview, and give the agent's address in it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.github.api import Api, GitHubError
from scanner.github.deployments import SKIPPED, UNDER_WAY, Listing, Preview, is_production_address, previews_of
from scanner.log import say
from scanner.report.summary import names

FIRST_PAUSE, LONGEST_PAUSE = 2.0, 20.0  # A repository has 1,000 requests an hour.
FIRST_SIGN_SECONDS = 60.0  # The shorter wait, where no preview may ever show.


class NoPreview(TargetError):
    """The commit shows no sign of one, not even of a build."""


class NotBuilt(NoPreview):
    """The host holds that the commit does not affect the agent, and no other build can stand for it."""


class SameAgent(Protocol):
    """Where the tools, prompts and model are those of the commit under test."""

    def commits(self) -> list[str]:
        """Of its branch, newest first."""

    def includes_base(self) -> bool: ...


@dataclass(frozen=True)
class Lookup:
    api: Api
    sha: str
    environment: str
    run_url: str
    same_agent: SameAgent
    note: Callable[[str], None]  # For the report.

    def find(self, stop: threading.Event, config: Config, is_expected: bool = True) -> str:
        started, pause = time.monotonic(), FIRST_PAUSE
        while True:
            limit = config.run.preview_seconds
            try:
                seen = previews_of(self.api, self.sha, self.environment, self.run_url)
                preview = self._only(seen.previews)
                if preview and preview.state == SKIPPED:
                    preview = self._stand_in(preview)
                if preview and preview.state not in UNDER_WAY:
                    return _address(preview, config)
            except GitHubError as error:
                if not error.transient or time.monotonic() - started >= limit:
                    raise TargetError(f"The preview could not be looked up. {error}") from None
                seen = Listing()
            else:
                if not seen.previews and (not is_expected or "deployments" in seen.refusals):
                    limit = min(limit, FIRST_SIGN_SECONDS)
            left = started + limit - time.monotonic()
            if left <= 0:
                raise _not_ready(self.sha, self.environment, limit, seen)
            if pause == FIRST_PAUSE:
                say(f"Waiting up to {limit:g} s for the preview of {self.sha[:7]}.")
            if stop.wait(min(pause, left)):
                raise TargetError("The job was cancelled while it waited for the preview. Run it again.")
            pause = min(2 * pause, LONGEST_PAUSE)

    def announced(self, told: Preview, config: Config) -> str:
        """The preview that an event tells of. A rerun replays the event, so GitHub's list comes first."""
        try:
            listed = self._only(previews_of(self.api, self.sha, self.environment, self.run_url).previews)
        except GitHubError:
            listed = None
        return _address(listed if listed and listed.state not in UNDER_WAY else told, config)

    def _only(self, previews: list[Preview]) -> Preview | None:
        if len(previews) > 1:
            listed = names(sorted(preview.name for preview in previews))
            raise TargetError(f"`{self.sha[:7]}` has several previews: {listed}. Name one in `preview-environment`.")
        return next(iter(previews), None)

    def _stand_in(self, skipped: Preview) -> Preview:
        """The build that serves for a commit which the host skipped."""
        fact = f"The host did not build `{skipped.name}` for `{self.sha[:7]}`"
        for sha in self.same_agent.commits():
            for earlier in previews_of(self.api, sha, self.environment).previews:
                if earlier.name == skipped.name and earlier.state != SKIPPED:
                    if earlier.state == "success":
                        self.note(f"{fact}, so that of `{sha[:7]}` stands for it. No tool or prompt changed since.")
                    return earlier
        # A host that overlooks a changed tool must not get the old one tested in its place.
        if skipped.has_address and self.same_agent.includes_base() and not is_production_address(self.api, skipped):
            self.note(f"{fact}, which it holds to be unaffected, so the earlier build that it names was tested.")
            return Preview(skipped.name, "success", skipped.link)
        raise NotBuilt(
            f"{fact}, and no earlier preview has the same agent. Redeploy it there, then run this job again."
        )


def _address(preview: Preview, config: Config) -> str:
    name, target = f"`{preview.name}`", config.target or TargetConfig()
    if preview.state != "success":
        raise TargetError(f"The preview {name} ended as `{preview.state}`. Deploy it again, then run this job again.")
    if not preview.has_address:
        raise TargetError(f"The preview {name} gives no address for the app. Pass it as `target-url`.")
    parts = urlsplit(preview.link.strip())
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


def _not_ready(sha: str, environment: str, seconds: float, seen: Listing) -> TargetError:
    fix = "Run this job again once it is, or raise `run.preview_seconds`."
    if seen.previews:
        return TargetError(f"The preview `{seen.previews[0].name}` was not ready after {seconds:g} s. {fix}")
    facts = [f"No preview of `{sha[:7]}` matched `preview-environment: {environment}` within {seconds:g} s."]
    if seen.environments:
        unused = "production is never used, nor a workflow job that gives no address"
        facts.append(f"It is deployed to {names(seen.environments)}; {unused}.")
    facts += [f"Its {source} could not be looked up. {error}" for source, error in seen.refusals.items()]
    return NoPreview(" ".join([*facts, "Check that the commit is deployed.", fix]))
