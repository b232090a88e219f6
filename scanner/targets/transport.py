"""The one HTTP client behind every target."""

import asyncio
import json
import time
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import partial
from urllib.parse import urlencode
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from scanner.config.placeholders import as_text, fill, holds_message
from scanner.config.requests import SetupStep
from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.llm.backoff import MAX_ATTEMPTS, MAX_WAIT, wait_after
from scanner.log import hide
from scanner.model.base import Json
from scanner.targets import faults
from scanner.targets.addresses import at_path, fill_url, web_address
from scanner.targets.base import Closes, Reply, Session
from scanner.targets.kept import fill_headers, keep_values, not_kept
from scanner.targets.replies import read_reply, read_step, whole

Reader = Callable[[URL, aiohttp.ClientResponse], Awaitable[Reply]]
SHORTEST_CREDENTIAL = 16  # A shorter cookie is a preference, such as a language.
KEEP_ALIVE = 1.5  # Below the idle limit of common servers, so that none closes a connection as we reuse it.


class Transport:
    def __init__(self, config: TargetConfig, env: Mapping[str, str]) -> None:
        self.config, self.env = config, env
        self._proxies = _proxies(env)
        self._routes: dict[tuple[str, str], URL | None] = {}
        self._resume_at = 0.0
        self._answered = False
        self.refusal = 0, b""  # The status and body of the latest one, which may say what the server wants.
        self._is_templated = "{{" in str([config.url, config.path, config.headers, config.first])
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
        """A request of this conversation, after its setup steps and with its placeholders filled.

        A stream is read up to the event that `closes` it, or to its end if the format has no such event.
        """
        await self.set_up(url, session, headers)
        sent = CIMultiDict({"Content-Type": "application/json"})
        sent.update(headers)
        if self._is_templated:
            values = session.values
            url = fill_url(url, values)
            sent.update(fill_headers(self.config.headers, values))
        else:
            sent.update(self.config.headers)
        data = None if body is None else json.dumps(body).encode()
        read = read or partial(read_reply, closes=closes, received=session.received)
        return await self._exchange(method, url, data, sent, session.cookies, read, harmless)

    async def set_up(self, server: URL, session: Session, headers: Mapping[str, str]) -> None:
        """Runs the setup steps, unless this conversation has had them."""
        if session.kept is not None:
            return
        session.kept = {}
        for number, step in enumerate(self.config.setup, start=1):
            try:
                await self._step(step, server, session, headers)
            except TargetError as error:
                session.kept = None
                # Neither a crash of the agent nor a sign of another format.
                told = str(error).removesuffix(faults.CHECK_FORMAT)
                raise TargetError(
                    f"Step {number} of `target.setup` failed. {told}", transient=error.transient
                ) from None

    async def _step(self, step: SetupStep, server: URL, session: Session, headers: Mapping[str, str]) -> None:
        values = session.values
        url = fill_url(web_address(step.url) if step.url else at_path(server, step.path), values)
        is_own = url.origin() == server.origin()
        sent = CIMultiDict(headers if is_own else {})
        sent.update(fill_headers(self.config.headers, values) if is_own else {})
        sent["Accept"] = "application/json, */*"
        if step.form is not None:
            sent["Content-Type"] = "application/x-www-form-urlencoded"
            data = urlencode({key: as_text(value) for key, value in fill(step.form, values).items()}).encode()
        elif step.body is not None or step.method not in ("GET", "DELETE"):
            sent["Content-Type"] = "application/json"
            data = json.dumps(fill(step.body or {}, values)).encode()
        else:
            data = None
        sent.update(fill_headers(step.headers, values))
        cookies = session.cookies if is_own else {}
        harmless = not holds_message(step.model_dump())
        reply = await self._exchange(step.method, url, data, sent, cookies, read_step, harmless, is_step=True)
        for cookie in cookies.values():
            if len(cookie) >= SHORTEST_CREDENTIAL:
                hide(cookie)
        if missing := keep_values(step.keep, reply, session, self.config):
            raise not_kept(missing[0], step.keep, reply)

    async def _exchange(
        self,
        method: str,
        url: URL,
        data: bytes | None,
        sent: CIMultiDict[str],
        cookies: dict[str, str],
        read: Reader,
        harmless: bool,
        is_step: bool = False,
    ) -> Reply:
        """429 and 503 hold back every request for a while. This one is then resent only if it is `harmless` or the
        target is sandboxed: an agent may have run a tool before it passed on its model's 429.
        """
        if cookies:
            sent["Cookie"] = "; ".join([*sent.getall("Cookie", []), *map("=".join, cookies.items())])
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
                        cookies.update({name: kept.coded_value for name, kept in response.cookies.items()})
                    signed_in = is_step and response.status in (302, 303) and "Set-Cookie" in response.headers
                    if 200 <= response.status < 300 or signed_in:
                        self._answered |= not is_step
                        return await read(url, response)
                    said = await whole(url, response)
                    self.refusal = response.status, said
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
