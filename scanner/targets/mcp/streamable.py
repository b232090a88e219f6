"""MCP over streamable HTTP."""

import asyncio
from contextlib import suppress

from scanner.model.base import Json
from scanner.targets.base import Reply, Session
from scanner.targets.mcp.protocol import Link, McpClient
from scanner.targets.wire import Wire

CLOSING_SECONDS = 3


class Endpoint(Wire):
    usual_path = "mcp"
    usual_headers = {"Accept": "application/json, text/event-stream"}


class HttpClient(McpClient):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint.config)
        self._endpoint = endpoint
        self._links: list[Link] = []

    async def connect(self, session: Session) -> Link:
        if "link" not in session.state:
            link = session.state["link"] = await super().connect(session)
            self._links += [link] if "Mcp-Session-Id" in (link.headers or {}) else []
        connected: Link = session.state["link"]
        return connected

    async def exchange(self, message: Json, link: Link, headers: dict[str, str]) -> Reply:
        endpoint = self._endpoint
        return await endpoint.transport.send(
            endpoint.url,
            message,
            link.session,
            headers=endpoint.headers | headers,
            closes=(lambda event: "jsonrpc" in event and "method" not in event) if "id" in message else None,
            harmless=message["method"] != "tools/call",
        )

    async def aclose(self) -> None:
        """Ending sessions is a courtesy: a server may refuse, or be gone."""
        endpoint = self._endpoint
        endings = (
            endpoint.transport.send(
                endpoint.url, None, link.session, method="DELETE", headers=endpoint.headers | (link.headers or {})
            )
            for link in self._links
        )
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*endings, return_exceptions=True), CLOSING_SECONDS)
