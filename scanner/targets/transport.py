"""The one HTTP client behind every target."""

import asyncio
import json
import time
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import partial
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.llm.backoff import MAX_ATTEMPTS, MAX_WAIT, wait_after
from scanner.log import hide
from scanner.model.base import Json
from scanner.targets import faults
from scanner.targets.base import Closes, Reply, Session
from scanner.targets.replies import read_reply, whole

Reader = Callable[[URL, aiohttp.ClientResponse], Awaitable[Reply]]
KEEP_ALIVE = 1.5  # Below the idle limit of common servers, so that none closes a connection as we reuse it.


class Transport:
    def __init__(self, config: TargetConfig, env: Mapping[str, str]) -> None:
        self.config, self.env = config, env
        self._proxies = _proxies(env)
        self._routes: dict[tuple[str, str], URL | None] = {}
        self._resume_at = 0.0
        self._answered = False
        self._client = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=KEEP_ALIVE),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            headers={"User-Agent": "agent-evals"},
        )

    async def aclose(self) -> None:
        await self._client.close()

    async def send(
        self,
        url: URL,
        body: Json | None,
        session: Session,
        *,
        method: str = "POST",
        headers: Mapping[str, str] = {},
        closes: Closes | None = None,
        harmless: bool = False,
        read: Reader | None = None,
    ) -> Reply:
        """A stream is read up to the event that `closes` it, or to its end if the format has no such event.

        429 and 503 hold back every request for a while. This one is then resent only if it is `harmless` or the
        target is sandboxed: an agent may have run a tool before it passed on its model's 429.
        """
        sent = CIMultiDict({"Content-Type": "application/json"})
        sent.update(headers)
        sent.update(self.config.headers)
        if session.cookies:
            sent["Cookie"] = "; ".join([*sent.getall("Cookie", []), *map("=".join, session.cookies.items())])
        data = None if body is None else json.dumps(body).encode()
        read = read or partial(read_reply, closes=closes, received=session.received)
        attempts = MAX_ATTEMPTS if harmless or self.config.is_sandboxed else 1
        attempt = 0
        while True:
            attempt += 1
            while (wait := self._resume_at - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            try:
                async with (
                    asyncio.timeout(self.config.seconds),
                    self._request(method, url, data, sent) as response,
                ):
                    if "Set-Cookie" in response.headers:
                        session.cookies.update({name: kept.coded_value for name, kept in response.cookies.items()})
                    if 200 <= response.status < 300:
                        self._answered = True
                        return await read(url, response)
                    said = await whole(url, response)
                    fault = faults.bad_status(url, response.status, response.headers, said, self._answered)
            except (aiohttp.ClientError, OSError) as error:
                raise faults.no_answer(url, error, self.config.seconds, self.env) from None
            if response.status not in (429, 503):
                raise fault
            self._back_off(fault, response.headers.get("Retry-After", ""), attempt)
            if attempt == attempts:
                raise fault

    def _request(
        self, method: str, url: URL, data: bytes | None, headers: CIMultiDict[str]
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        server = url.scheme, url.raw_authority
        if server not in self._routes:
            self._routes[server] = self._route(url, headers)
        proxy = self._routes[server]
        return self._client.request(method, url, data=data, headers=headers, proxy=proxy, allow_redirects=False)

    def _route(self, url: URL, headers: Mapping[str, str]) -> URL | None:
        """The proxy for an address that we may call. aiohttp's `trust_env` costs two thread hops a request."""
        if not self.config.allows(str(url)):
            raise TargetError(
                f"{faults.shown(url)} is not on a host in `target.allowed_hosts`, so nothing was sent. "
                "If the host is yours, add it there."
            )
        if url.user is not None or url.password is not None:
            if "Authorization" in headers:
                raise TargetError("The target has credentials both in its address and in a header. Keep one of them.")
            hide(b64encode(f"{url.user or ''}:{url.password or ''}".encode()).decode())
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        host = url.host or ""
        if not proxy or faults.is_this_machine(host) or proxy_bypass_environment(f"{host}:{url.port}", self._proxies):
            return None
        try:
            address = URL(proxy if "://" in proxy else f"http://{proxy}")
        except ValueError:
            raise TargetError("HTTPS_PROXY or HTTP_PROXY is not an address. Write it as http://host:port.") from None
        hide(address.password or "")
        return address

    def _back_off(self, fault: TargetError, retry_after: str, attempt: int) -> None:
        wait = wait_after(attempt, retry_after)
        if wait > MAX_WAIT:
            raise TargetError(f"{fault} It asks for a wait of over {MAX_WAIT:g} seconds: run again later.")
        self._resume_at = max(self._resume_at, time.monotonic() + wait)


def _proxies(env: Mapping[str, str]) -> dict[str, str]:
    schemes = ("http", "https", "all", "no")
    found = {scheme: env.get(f"{scheme}_proxy") or env.get(f"{scheme.upper()}_PROXY") for scheme in schemes}
    return {scheme: value for scheme, value in found.items() if value}
