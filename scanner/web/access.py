"""Who may use the server. It can spend model keys and call agents, so no other site may drive it."""

import hmac
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address

from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler
from yarl import URL

from scanner.errors import UsageError

TOKEN_VARIABLE = "AGENT_EVALS_TOKEN"
SHORTEST_TOKEN = 16


class Access:
    def __init__(self, host: str, token: str = "", origins: Sequence[str] = ()) -> None:
        self._token, self._origins = token, [_origin(origin) for origin in origins]
        if (origins or not _is_loopback(host)) and not (token and origins):
            raise UsageError(
                f"Serving beyond this machine needs a token in {TOKEN_VARIABLE}, and `--allow-origin` "
                "with each address at which people will open the page, such as https://evals.example.com."
            )
        if token and len(token) < SHORTEST_TOKEN:
            raise UsageError(f"{TOKEN_VARIABLE} is too easy to guess. Give it {SHORTEST_TOKEN} characters or more.")

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # A foreign Host is how a site that points its own name at 127.0.0.1 would read our pages.
        own = self._own_origins(request.headers.get("Host", ""))
        if not own:
            raise web.HTTPForbidden(text="This server does not answer to that host name. See `--allow-origin`.")
        if request.headers.get("Origin", own[0]) not in own:
            raise web.HTTPForbidden(text="Requests from other sites are refused. See `--allow-origin`.")
        if self._token and not self._knows_token(request.headers.get("Authorization", "")):
            raise web.HTTPUnauthorized(
                text="Give the token: as the password in a browser, or as `Authorization: Bearer TOKEN`.",
                headers={"WWW-Authenticate": 'Basic realm="agent-evals", charset="UTF-8"'},
            )
        return await handler(request)

    def _own_origins(self, host: str) -> list[str]:
        """The origins that a page of ours has, when it was reached by this name."""
        try:
            url = URL(f"http://{host}")
        except ValueError:
            return []
        if any(host.lower() == origin.host_port_subcomponent for origin in self._origins):
            return [str(origin) for origin in self._origins]
        return [str(url.origin()), *map(str, self._origins)] if _is_loopback(url.host or "") else []

    def _knows_token(self, header: str) -> bool:
        given = header.removeprefix("Bearer ")
        with suppress(ValueError):
            given = BasicAuth.decode(header, encoding="utf-8").password
        return hmac.compare_digest(given.encode(errors="replace"), self._token.encode(errors="replace"))


def _origin(text: str) -> URL:
    with suppress(ValueError):
        if (url := URL(text.strip())).scheme in ("http", "https") and url.host and "*" not in url.host:
            return url.origin()
    raise UsageError(f"`{text}` is not an origin. Write it as https://host or http://host:port, with no wildcard.")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
