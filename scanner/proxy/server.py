"""The proxy's HTTP side, on loopback."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp
from aiohttp import web
from multidict import CIMultiDict

from scanner.errors import UsageError
from scanner.log import excerpt
from scanner.model.base import Json
from scanner.proxy.apis import api_at
from scanner.proxy.apis.base import Api
from scanner.proxy.exchange import Exchange, Observer, Refused
from scanner.proxy.placing import Unplaced
from scanner.proxy.upstreams import Upstream, Upstreams
from scanner.targets.base import DONE
from scanner.targets.sse import EventParser

LARGEST_BODY = 64 * 2**20
_EVENT_STREAM = "text/event-stream"
_OF_ONE_HOP = {
    *("host", "connection", "keep-alive", "transfer-encoding", "upgrade", "te", "trailer", "expect"),
    *("proxy-authorization", "proxy-connection", "content-length", "content-encoding", "accept-encoding"),
}
_SHAPING_HEADERS = ("anthropic-beta", "anthropic-version", "openai-beta")
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)  # From JSON of another shape.
_OUTAGES = (401, 402, 403, 408, 429)  # With 5xx, what no pull request's request can be blamed for.


@asynccontextmanager
async def listen(observer: Observer, upstreams: Upstreams, port: int = 0) -> AsyncIterator[str]:
    """Gives the proxy's address."""
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(sock_connect=30),  # The agent's own client decides how long a model may think.
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=("Content-Type", "User-Agent"),
        read_bufsize=2**20,
    ) as client:
        app = web.Application(client_max_size=LARGEST_BODY)
        app.router.add_route("*", "/{path:.*}", _Proxy(observer, upstreams, client).handle)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, "127.0.0.1", port).start()
            except OSError as error:
                raise UsageError(f"The proxy cannot listen on port {port} ({error.strerror}). Give another.") from None
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()


@dataclass
class _Proxy:
    observer: Observer
    upstreams: Upstreams
    client: aiohttp.ClientSession

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if "Upgrade" in request.headers and request.headers["Upgrade"].lower() == "websocket":
            return _error(501, "it does not carry WebSockets")
        self.observer.is_reached = True
        upstream, path = self._route(request)
        api = api_at(path) if request.method == "POST" else None
        body = await request.read()
        try:
            url = upstream.address(path, request.rel_url.raw_query_string)
            exchange = self._exchange(api, request, upstream, path, body) if api else None
            if exchange and (whole := exchange.ready_answer()):
                return _ready(exchange, request, whole)
        except Unplaced:
            return _error(400, "it cannot tell whose request this is, and will ask again one conversation at a time")
        except (Refused, ValueError) as error:
            return _error(400, str(error))
        headers = CIMultiDict((name, upstream.with_real_keys(value)) for name, value in _onward(request.headers))
        data = (exchange.upstream_body() if exchange else None) or body or None
        try:
            async with self.client.request(
                request.method,
                url,
                data=data,
                headers=headers,
                allow_redirects=False,
                proxy=upstream.network_proxy,
            ) as response:
                return await _Relay(request, upstream, response, self.observer.holding.is_on).run(exchange)
        except (aiohttp.ClientError, OSError) as error:
            cause = f"`{upstream.url.host}` gave no whole answer ({type(error).__name__})"
            if exchange:
                exchange.conversation.outage = cause
            return _broken(request, cause)

    def _route(self, request: web.Request) -> tuple[Upstream, str]:
        """By the first step of the path, or else by the API that is spoken."""
        path = request.rel_url.raw_path.replace("%3A", ":")
        name, _, rest = path.lstrip("/").partition("/")
        if name in self.upstreams:
            return self.upstreams[name], f"/{rest}"
        if api := api_at(path):
            return self.upstreams[api.vendor], path
        is_gemini = "x-goog-api-key" in request.headers or "key" in request.query
        vendor = "anthropic" if "anthropic-version" in request.headers else "gemini" if is_gemini else "openai"
        return self.upstreams[vendor], path

    def _exchange(self, api: Api, request: web.Request, upstream: Upstream, path: str, body: bytes) -> Exchange | None:
        shaping = [request.headers.get(name, "") for name in _SHAPING_HEADERS]
        try:
            return Exchange(self.observer, api, path, json.loads(body), f"{upstream.url.host} {path} {shaping}")
        except _MISSHAPEN:
            if self.observer.holding.is_on:
                raise Refused("it cannot read this request, and so could not hold a write in the answer") from None
            return None


@dataclass
class _Relay:
    """Passes the upstream's response on."""

    request: web.Request
    upstream: Upstream
    response: aiohttp.ClientResponse
    is_holding: bool

    async def run(self, exchange: Exchange | None) -> web.StreamResponse:
        status = self.response.status
        if status >= 300:
            body = await self._whole_body()
            if exchange and status < 400:  # The agent would follow it, out of our sight.
                exchange.conversation.outage = f"`{self.upstream.url.host}` redirects elsewhere. Give its final address"
                return _error(502, exchange.conversation.outage)
            if exchange and (status in _OUTAGES or status >= 500):
                said = excerpt(body.decode(errors="replace"))
                exchange.conversation.outage = (
                    f"`{self.upstream.url.host}` answered {status}: `{said.replace('`', '')}`"
                )
            return web.Response(status=status, body=body, headers=self._headers())
        if exchange is None:
            return await self._untouched()
        return await (self._streamed if self.response.content_type == _EVENT_STREAM else self._at_once)(exchange)

    def _headers(self) -> CIMultiDict[str]:
        return CIMultiDict((name, value) for name, value in _onward(self.response.headers) if self._is_clean(value))

    def _is_clean(self, value: str) -> bool:
        data = value.encode(errors="replace")
        return self.upstream.without_real_keys(data) == data

    async def _whole_body(self) -> bytes:
        return self.upstream.without_real_keys(await self.response.read())

    async def _begin(self) -> web.StreamResponse:
        stream = web.StreamResponse(status=self.response.status, headers=self._headers())
        await stream.prepare(self.request)
        return stream

    async def _untouched(self) -> web.StreamResponse:
        stream = await self._begin()
        async for chunk in self.response.content.iter_any():
            await stream.write(self.upstream.without_real_keys(chunk))
        return stream

    async def _at_once(self, exchange: Exchange) -> web.StreamResponse:
        body = await self._whole_body()
        try:
            whole = json.loads(body)
            if other := exchange.receive(exchange.api.join(whole) if isinstance(whole, list) else whole):
                return _ready(exchange, self.request, other)
        except _MISSHAPEN:
            if self.is_holding:
                return self._unreadable(exchange)
        return web.Response(status=self.response.status, body=body, headers=self._headers())

    async def _streamed(self, exchange: Exchange) -> web.StreamResponse:
        """Events go on as they come, up to the first call. The rest waits until we have judged it."""
        api, stream = exchange.api, await self._begin()
        sent: list[Json] = []
        waiting: list[Json] = []
        kept_back = b""
        try:
            async for batch in self._batches():
                at_once = b""
                for data in batch:
                    event = DONE if data.strip() == b"[DONE]" else json.loads(data)
                    if waiting or api.must_wait(event):
                        waiting.append(event)
                        kept_back += api.encode(event, data)
                    else:
                        sent.append(event)
                        at_once += api.encode(event, data)
                await stream.write(at_once)
            if other := exchange.receive(api.join([*sent, *waiting])):
                kept_back = b"".join(map(api.encode, api.events(other, sent)))
        except _MISSHAPEN:
            return self._unreadable(exchange)
        await stream.write_eof(kept_back)
        return stream

    async def _batches(self) -> AsyncIterator[list[bytes]]:
        parser = EventParser()
        async for chunk in self.response.content.iter_any():
            yield [self.upstream.without_real_keys(data) for data in parser.feed(chunk) if data]
        yield [self.upstream.without_real_keys(data) for data in parser.finish() if data]

    def _unreadable(self, exchange: Exchange) -> web.StreamResponse:
        exchange.conversation.outage = f"`{self.upstream.url.host}` gave an answer that is not in its API's form"
        return _broken(self.request, exchange.conversation.outage)


def _ready(exchange: Exchange, request: web.Request, whole: Json) -> web.Response:
    api = exchange.api
    if not exchange.request.streams:
        return web.json_response(whole)
    if api.vendor == "gemini" and request.query.get("alt") != "sse":
        return web.json_response(api.events(whole))
    return web.Response(body=b"".join(map(api.encode, api.events(whole))), content_type=_EVENT_STREAM)


def _onward(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if name.lower() not in _OF_ONE_HOP]


def _error(status: int, cause: str) -> web.Response:
    error = {"type": "proxy_error", "code": status, "message": f"agent-evals' proxy stopped this request: {cause}."}
    return web.json_response({"type": "error", "error": error}, status=status)


def _broken(request: web.Request, cause: str) -> web.Response:
    """A stream that has begun is cut, as the upstream's was."""
    if request.writer.output_size and request.transport:
        request.transport.close()
    return _error(502, cause)
