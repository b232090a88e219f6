"""MCP over a process's standard input and output. One process serves every conversation, as a server would."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress
from typing import Any

from pydantic_core import from_json

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.model.base import Json
from scanner.processes.child import Child, Launch, spawn
from scanner.targets import faults
from scanner.targets.base import Reply, Session
from scanner.targets.mcp.protocol import Link, McpClient

_NO_SUCH_METHOD = {"code": -32601, "message": "Method not found"}


class StdioClient(McpClient):
    def __init__(self, config: TargetConfig, launch: Launch) -> None:
        super().__init__(config)
        self._launch = launch
        self._stack = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._child: Child | None = None
        self._link: Link | None = None
        self._waiting: dict[int, asyncio.Future[Json | None]] = {}

    async def connect(self, session: Session) -> Link:
        """Starts the server, or starts it again after a tool has brought it down."""
        async with self._starting:
            if self._link is None or self._child is None:
                await self.aclose()
                self._child = await self._stack.enter_async_context(
                    spawn(self.config.command or "", self._launch, piped=True)
                )
                self._stack.callback(asyncio.create_task(self._listen(self._child)).cancel)
                self._link = await super().connect(session)
            return self._link

    async def aclose(self) -> None:
        self._link = None
        await self._stack.aclose()

    async def exchange(self, message: Json, link: Link, headers: dict[str, str]) -> Reply:
        if (child := self._child) is None:
            raise TargetError("The MCP server ended during this conversation.", transient=True)
        _write(child, message)
        if "id" not in message:
            return Reply({})
        waiting = self._waiting[message["id"]] = asyncio.get_running_loop().create_future()
        try:
            answer = await asyncio.wait_for(waiting, self.config.seconds)
        except TimeoutError:
            raise TargetError(
                f"The MCP server did not answer `{message['method']}` in {self.config.seconds:g} s. Check that "
                "`target.command` serves over stdio, or raise `target.timeout`."
            ) from None
        finally:
            del self._waiting[message["id"]]
        if answer is None:
            said = f": {faults.quoted(log.splitlines()[-1])}" if (log := child.log_tail()) else ""
            raise TargetError(
                f"The MCP server ended before it answered `{message['method']}`{said}. Check `target.command`.",
                crashed=message["method"] == "tools/call",
            )
        return Reply({}, answer)

    async def _listen(self, child: Child) -> None:
        assert child.process.stdout
        with suppress(ValueError):  # A line past the limit of length.
            async for line in child.process.stdout:
                with suppress(ValueError):  # A stray `print`.
                    self._receive(child, from_json(line))
        self._child = None
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(None)

    def _receive(self, child: Child, message: Any) -> None:
        if not (isinstance(message, dict) and isinstance(id := message.get("id"), int | str)):
            return
        if "method" in message:
            answer: Json = {"result": {}} if message["method"] == "ping" else {"error": _NO_SUCH_METHOD}
            _write(child, {"jsonrpc": "2.0", "id": id} | answer)
        elif isinstance(id, int) and "jsonrpc" in message and id in self._waiting and not self._waiting[id].done():
            self._waiting[id].set_result(message)


def _write(child: Child, message: Json) -> None:
    assert child.process.stdin
    child.process.stdin.write(json.dumps(message).encode() + b"\n")
