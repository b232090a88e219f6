"""What can go wrong on the way to an agent, each told with its cause and its fix."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from yarl import URL

from scanner.errors import TargetError
from scanner.log import excerpt, redact

SEND_CREDENTIALS = (
    "Send its credentials under `target.headers`, such as `Authorization: Bearer ${TOKEN}` "
    "or, for a protected Vercel preview, `x-vercel-protection-bypass: ${VERCEL_BYPASS}`. "
    "`target.setup` can log in first."
)
CHECK_FORMAT = "Check `target.type` and the address's path; `agent-evals doctor` finds the format."
READ_LOGS = "See the agent's own logs."
_CONTAINER_MARKS = ("/.dockerenv", "/run/.containerenv")


class FormatError(TargetError):
    """Something answered, but not in the configured format: another `target.type` may fit."""


class Refused(FormatError):
    """A 4xx status: the request reached no agent."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class AgentFailed(TargetError):
    def __init__(self, said: str) -> None:
        super().__init__(f"The agent reported an error: {said}. {READ_LOGS}", transient=True, crashed=True)
        self.said = said


@contextmanager
def reading(format: str) -> Iterator[None]:
    """Readers index into replies freely; this is where a reply of another shape ends."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValidationError) as error:
        raise FormatError(f"The agent's reply is not in the {format} format. {CHECK_FORMAT}") from error


def shown(url: URL) -> str:
    """Without the user, password and query, where credentials travel."""
    return redact(str(url.with_user(None).with_query(None).with_fragment(None)))


def is_this_machine(host: str) -> bool:
    """As an address to call, which 0.0.0.0 is too."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def quoted(value: Any) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    text = excerpt(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return text.replace("`", "'")  # Backticks in a message mark our own code spans.


def agent_failed(error: Any) -> TargetError:
    """An error that came inside a reply with status 200."""
    if isinstance(error, dict):
        error = error.get("message") or error
    return AgentFailed(quoted(error))


def cut_short(reason: Any) -> TargetError:
    return TargetError(f"The agent's reply was cut short ({quoted(reason)}). Raise its output limit, or see its logs.")


def web_page(url: URL) -> TargetError:
    return FormatError(
        f"{shown(url)} answered with a web page, perhaps a login page, and not with the agent's reply. "
        f"{SEND_CREDENTIALS} If it is not protected, give the path of the agent's endpoint."
    )


def bad_status(url: URL, status: int, headers: Mapping[str, str], body: bytes, answered_before: bool) -> TargetError:
    said = f" ({quoted(body)})" if body.strip() and not body.lstrip().startswith(b"<") else ""
    opening = f"{shown(url)} answered {status}{said}."
    if 300 <= status < 400:
        place = quoted(redact(headers.get("Location", "nowhere")).partition("?")[0])
        return TargetError(
            f"{shown(url)} redirects ({status}) to {place}, and redirects are not followed, so that secrets stay "
            f"with this host. If the agent has moved, give its final address. If that is a login: {SEND_CREDENTIALS}"
        )
    if status in (401, 403):
        return TargetError(f"{opening} Its credentials are missing or were refused. {SEND_CREDENTIALS}")
    if status == 407:
        return TargetError(f"{opening} Put the proxy's credentials in HTTP_PROXY, or this host in NO_PROXY.")
    if status == 429:
        return TargetError(f"{opening} It is limiting requests. Lower `run.concurrency`.", transient=True)
    if status == 500:  # Also how many servers answer a request in the wrong format.
        return FormatError(f"{opening} It failed on the request. {READ_LOGS}", transient=True, crashed=True)
    if status > 500 or status == 408:
        return TargetError(f"{opening} It is failing or not ready yet. {READ_LOGS}", transient=True)
    advice = f"It took other requests, so it objects to this one. {READ_LOGS}" if answered_before else CHECK_FORMAT
    return Refused(f"{opening} {advice}", status)


def no_answer(url: URL, error: Exception, seconds: float, env: Mapping[str, str]) -> TargetError:
    import aiohttp

    place = shown(url)
    if isinstance(error, TimeoutError):
        message = f"{place} timed out: no complete reply in {seconds:g} s. Raise `target.timeout` if it is slow."
    elif isinstance(error, aiohttp.ClientSSLError):
        return TargetError(
            f"No secure connection to {place}: {quoted(str(error.os_error))}. Use http:// if it has no TLS, "
            "or name your certificate authority's file in SSL_CERT_FILE."
        )
    elif isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        message = f"The proxy did not connect to {place}. Check HTTPS_PROXY and HTTP_PROXY, or add it to NO_PROXY."
    elif isinstance(error, aiohttp.ClientConnectorDNSError):
        message = f"Cannot connect to {place}: its host name is not known. Check the address, and that it is deployed."
    elif isinstance(error, aiohttp.ClientConnectorError):
        cause = "the connection was refused" if isinstance(error.os_error, ConnectionError) else "it is unreachable"
        hint = _container_hint(url, env)
        message = f"Cannot connect to {place}: {cause}. Check that the agent is running there.{hint}"
    else:
        message = f"{place} broke off the connection before its reply was complete. {READ_LOGS}"
    # A server that raises after it has started to stream can only hang up.
    return TargetError(message, transient=True, crashed=isinstance(error, aiohttp.ClientPayloadError))


def _container_hint(url: URL, env: Mapping[str, str]) -> str:
    contained = "GITHUB_ACTIONS" in env or any(Path(mark).exists() for mark in _CONTAINER_MARKS)
    if not (contained and is_this_machine(url.host or "")):
        return ""
    return (
        " Inside a container, such as the Action's, localhost is the container itself: "
        "run the agent as a service container and use the service's name and container port."
    )
