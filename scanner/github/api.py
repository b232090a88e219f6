"""One repository's REST API, through PyGithub, with bounded waits and failures that name their fix."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import requests
from github import Auth, Github, GithubException, GithubRetry
from github.Requester import Requester
from pydantic import BaseModel, ValidationError

from scanner.errors import AgentEvalsError
from scanner.model.base import Json

LONGEST_WAIT = 65  # Seconds. A secondary rate limit asks for a minute.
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


class _Retry(GithubRetry):
    """Only reads are sent again, unless a rate limit says that the write never happened."""

    def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
        return status_code in (403, 429) or super().is_retry(method, status_code, has_retry_after)

    def parse_retry_after(self, retry_after: str) -> float:
        seconds = super().parse_retry_after(retry_after)
        if seconds > LONGEST_WAIT:
            raise _rate_limited()
        return seconds


class Api:
    def __init__(self, url: str, repository: str, token: str) -> None:
        self._url, self._token, self._home = url.rstrip("/"), token, f"/repos/{repository}"

    @cached_property
    def _requester(self) -> Requester:
        retry = _Retry(total=2, backoff_factor=0.5, allowed_methods={"GET"}, max_rate_limit_wait=LONGEST_WAIT)
        retry.raise_on_status = False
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
        try:
            return self._requester.requestJsonAndCheck(method, url, query, input=body)
        except GithubException as error:
            raise _explained(error, method, path) from None
        except (requests.RequestException, RuntimeError, ValueError, AttributeError) as error:
            message = f"GitHub did not answer ({type(error).__name__}). Run the job again."
            raise GitHubError(message, transient=True) from None


def shaped(model: type[M], value: Any) -> M:
    try:
        return model.model_validate(value)
    except ValidationError:
        raise _unexpected(model.__name__) from None


def _unexpected(shape: str) -> GitHubError:
    return GitHubError(f"GitHub's answer is not the {shape} expected. Check GITHUB_API_URL.")


def _rate_limited() -> GitHubError:
    return GitHubError("GitHub's rate limit for this token is spent. Run the job again later.")


def _explained(error: GithubException, method: str, path: str) -> GitHubError:
    said = str(error.data.get("message", "") if isinstance(error.data, dict) else "")[:200]
    if error.status == 429 or Requester.isRateLimitError(said):
        return _rate_limited()
    if error.status >= 500:
        return GitHubError(f"GitHub answered {error.status}. Run the job again.", transient=True)
    message = f"GitHub answered {error.status} (`{said}`)."
    permission = next((_PERMISSIONS[part] for part in path.split("/") if part in _PERMISSIONS), None)
    if error.status == 401:
        message += " Check the `github-token` input."
    elif error.status in (403, 404) and permission:
        message += f" The job needs the permission `{permission}: {'read' if method == 'GET' else 'write'}`."
    return GitHubError(message)
