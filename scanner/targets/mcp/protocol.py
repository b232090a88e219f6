"""MCP, in both generations. Semgrep pins an `mcp` package that knows only the first."""

import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from scanner.config.placeholders import as_text
from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.model.base import Json
from scanner.model.contract import Tool
from scanner.targets import faults
from scanner.targets.base import Reply, Session

HANDSHAKE_VERSION = "2025-11-25"
STATELESS_VERSION = "2026-07-28"
MAX_PAGES = 100
_CLIENT = {"name": "agent-evals", "version": "1"}
_ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": STATELESS_VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": _CLIENT,
}


class RpcError(faults.FormatError):
    """The server understood the request, and refused it."""


@dataclass
class Link:
    """One conversation's connection. A stateless server has no session, and so no headers to name one."""

    session: Session
    headers: dict[str, str] | None
    instructions: str = ""


class McpClient(ABC):
    def __init__(self, config: TargetConfig) -> None:
        self.config = config
        self._ids = count(1)
        self._stateless = False

    @abstractmethod
    async def exchange(self, message: Json, link: Link, headers: dict[str, str]) -> Reply:
        """Sends one message, and waits for the answer if it has an id."""

    @abstractmethod
    async def aclose(self) -> None: ...

    async def connect(self, session: Session) -> Link:
        if self._stateless:
            return Link(session, None)
        try:
            return await self._shake_hands(session)
        except faults.FormatError as refusal:
            link = Link(session, None)
            try:
                link.instructions = (await self._request(link, "server/discover", {})).get("instructions") or ""
            except faults.FormatError:
                raise refusal from None
            self._stateless = True
            return link

    async def _shake_hands(self, session: Session) -> Link:
        link = Link(session, {})
        offer = {"protocolVersion": HANDSHAKE_VERSION, "capabilities": {}, "clientInfo": _CLIENT}
        reply = await self._send(link, "initialize", offer)
        result = self._result(reply)
        link.instructions = result.get("instructions") or ""
        link.headers = {"MCP-Protocol-Version": _header_value(result["protocolVersion"])}
        if id := reply.headers.get("Mcp-Session-Id"):
            link.headers["Mcp-Session-Id"] = id
        await self.exchange({"jsonrpc": "2.0", "method": "notifications/initialized"}, link, link.headers)
        return link

    async def tools(self, link: Link) -> list[Tool]:
        tools: list[Tool] = []
        cursor = None
        for _ in range(MAX_PAGES):
            page = await self._request(link, "tools/list", {"cursor": cursor} if cursor else {})
            tools += [
                Tool(name=tool["name"], description=tool.get("description") or "", parameters=tool["inputSchema"])
                for tool in page["tools"]
            ]
            if not (cursor := page.get("nextCursor")):
                return tools
        raise TargetError(f"The MCP server's tool list goes on past {MAX_PAGES} pages. Check its `nextCursor`.")

    async def call(self, link: Link, tool: Tool, arguments: Json) -> Json:
        mirrored = {"Mcp-Name": tool.name} | dict(_mirrored(tool.parameters, arguments))
        return await self._request(link, "tools/call", {"name": tool.name, "arguments": arguments}, mirrored)

    async def _request(self, link: Link, method: str, params: Json, mirrored: dict[str, str] | None = None) -> Json:
        return self._result(await self._send(link, method, params, mirrored))

    async def _send(self, link: Link, method: str, params: Json, mirrored: dict[str, str] | None = None) -> Reply:
        headers = link.headers
        if headers is None:
            routing = {"MCP-Protocol-Version": STATELESS_VERSION, "Mcp-Method": method} | (mirrored or {})
            headers = {name: _header_value(value) for name, value in routing.items()}
            params = params | {"_meta": _ENVELOPE}
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        return await self.exchange(message, link, headers)

    def _result(self, reply: Reply) -> Json:
        message = reply.events[-1] if reply.events else reply.body
        if isinstance(message, dict) and "jsonrpc" in message:
            if isinstance(result := message.get("result"), dict):
                return result
            raise RpcError(
                f"The MCP server refused a request: {faults.quoted(message.get('error'))}. {faults.READ_LOGS}"
            )
        raise faults.FormatError(f"The target did not answer in JSON-RPC. {faults.CHECK_FORMAT}")


def _mirrored(schema: Any, value: Any) -> Iterator[tuple[str, str]]:
    """The arguments that a schema wants repeated as headers."""
    if not isinstance(schema, dict):
        return
    if isinstance(value, dict):
        for name, inner in (schema.get("properties") or {}).items():
            yield from _mirrored(inner, value.get(name))
    elif isinstance(value, str | int) and re.fullmatch(r"[A-Za-z0-9_.-]+", schema.get("x-mcp-header", "")):
        yield f"Mcp-Param-{schema['x-mcp-header']}", as_text(value)


def _header_value(value: str) -> str:
    plain = value.isascii() and value.isprintable() and value == value.strip() and not value.startswith("=?base64?")
    return value if plain else f"=?base64?{b64encode(value.encode()).decode()}?="
