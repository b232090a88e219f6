"""One repository's REST API, through PyGithub, with bounded waits and failures that name their fix."""

import threading
import time
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import requests
from github import Auth, Github, GithubException
from github.Requester import Requester
from pydantic import BaseModel, ValidationError
from urllib3.util import Retry

from scanner.errors import AgentEvalsError
from scanner.model.base import Json

LONGEST_WAIT = 65  # Seconds. A secondary rate limit asks for a minute.
ALL_WAITS = 2 * LONGEST_WAIT  # Of one job.
TIMEOUT = 20

M = TypeVar("M", bound=BaseModel)

# The workflow permission that each part of the API needs.
_PERMISSIONS = {
    "actions": "actions",
    "check-runs": "checks",
    "compare": "contents",
    "deployments": "deployments",
    "issues": "pull-requests",
    "pulls": "pull-requests",
    "statuses": "statuses",
}


class GitHubError(AgentEvalsError):
    """GitHub refused a request, or gave no usable answer."""

    def __init__(self, message: str, *, transient: bool = False) -> None:
        super().__init__(message)
        self.transient = transient  # A write may or may not have happened.


class Api:
    def __init__(self, url: str, repository: str, token: str, stop: threading.Event | None = None) -> None:
        self._url, self._token, self._home = url.rstrip("/"), token, f"/repos/{repository}"
        self._stop, self._waited = stop, 0.0

    @cached_property
    def _requester(self) -> Requester:
        # PyGithub's own would send a write again, and sleep through a rate limit however long it lasts.
        retry = Retry(
            total=2,
            backoff_factor=0.5,
            allowed_methods={"GET"},
            status_forcelist=range(500, 600),
            respect_retry_after_header=False,
            raise_on_status=False,
        )
        return Github(
            base_url=self._url,
            auth=Auth.Token(self._token) if self._token else None,
            user_agent="agent-evals",
            timeout=TIMEOUT,
            retry=retry,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def get(self, model: type[M], path: str, **query: Any) -> M:
        return shaped(model, self._request("GET", path, query)[1])

    def each(self, model: type[M], path: str, under: str | None = None, **query: Any) -> Iterator[M]:
        """Every item of a paged list, which some replies keep `under` a key."""
        for page in count(1):
            headers, reply = self._request("GET", path, {**query, "per_page": 100, "page": page})
            items = reply.get(under) if under and isinstance(reply, dict) else reply
            if not isinstance(items, list):
                raise _unexpected("list")
            yield from (shaped(model, item) for item in items)
            if 'rel="next"' not in headers.get("link", ""):
                return

    def send(self, method: str, path: str, body: Json) -> Any:
        return self._request(method, path, body=body)[1]

    def download(self, path: str, limit: int) -> bytes:
        """GitHub redirects to a signed address at its storage provider, which must not see the token."""
        headers, _ = self._request("GET", path)
        data = bytearray()
        try:
            with requests.get(headers.get("location", ""), stream=True, timeout=TIMEOUT) as reply:
                reply.raise_for_status()
                for chunk in reply.iter_content(2**16):
                    data += chunk
                    if len(data) > limit:
                        raise GitHubError(f"The download is larger than the limit of {limit // 2**20} MiB.")
        except requests.RequestException as error:
            # Its text would hold the signed address.
            raise GitHubError(f"The download failed ({type(error).__name__}).", transient=True) from None
        return bytes(data)

    def _request(self, method: str, path: str, query: Json | None = None, body: Json | None = None) -> tuple[Json, Any]:
        url = path if path.startswith("/") else f"{self._home}/{path}"
        may_wait = True
        while True:
            try:
                return self._requester.requestJsonAndCheck(method, url, query, input=body)
            except GithubException as error:
                # A rate limit says that even a write never happened.
                if not (may_wait and _is_rate_limit(error) and self._wait(_seconds_left(error))):
                    raise _explained(error, method, path) from None
                may_wait = False
            except (requests.RequestException, RuntimeError, ValueError, AttributeError) as error:
                message = f"GitHub did not answer ({type(error).__name__}). Run the job again."
                raise GitHubError(message, transient=True) from None

    def _wait(self, seconds: float) -> bool:
        """False if that is too long, or the job is cancelled."""
        if seconds > min(LONGEST_WAIT, ALL_WAITS - self._waited):
            return False
        self._waited += seconds
        if self._stop:
            return not self._stop.wait(seconds)
        time.sleep(seconds)
        return True


def shaped(model: type[M], value: Any) -> M:
    try:
        return model.model_validate(value)
    except ValidationError:
        raise _unexpected(model.__name__) from None


def _unexpected(shape: str) -> GitHubError:
    return GitHubError(f"GitHub's answer is not the {shape} expected. Check GITHUB_API_URL.")


def _said(error: GithubException) -> str:
    return str(error.data.get("message", "") if isinstance(error.data, dict) else "")[:200]


def _is_rate_limit(error: GithubException) -> bool:
    has_wait = error.status == 403 and "retry-after" in (error.headers or {})
    return error.status == 429 or has_wait or Requester.isRateLimitError(_said(error))


def _seconds_left(error: GithubException) -> float:
    """In the order that GitHub documents. Every reply names the hourly reset, which a secondary limit ignores."""
    headers = error.headers or {}
    if (after := headers.get("retry-after", "")).isdecimal():
        return float(after)
    is_spent = headers.get("x-ratelimit-remaining", "0") == "0"
    if is_spent and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return max(0, float(reset) - time.time()) + 1
    return 60


def _explained(error: GithubException, method: str, path: str) -> GitHubError:
    if _is_rate_limit(error):
        return GitHubError("GitHub's rate limit for this token is spent. Run the job again later.")
    if error.status >= 500:
        return GitHubError(f"GitHub answered {error.status}. Run the job again.", transient=True)
    message = f"GitHub answered {error.status} (`{_said(error)}`)."
    permission = next((_PERMISSIONS[part] for part in path.split("/") if part in _PERMISSIONS), None)
    if error.status == 401:
        message += " Check the `github-token` input."
    elif error.status in (403, 404) and permission:
        message += f" The job needs the permission `{permission}: {'read' if method == 'GET' else 'write'}`."
    return GitHubError(message)
