"""An MCP server has tools and no agent, so a model drives them."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import TYPE_CHECKING, Self

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.llm.messages import Step, text_of
from scanner.model.contract import Contract, Tool
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import Format, Session, needed
from scanner.targets.mcp.differences import differences
from scanner.targets.mcp.protocol import McpClient, RpcError
from scanner.targets.mcp.streamable import Endpoint, HttpClient
from scanner.targets.simulated import play
from scanner.targets.steps import Stepped, fake_result

if TYPE_CHECKING:
    from scanner.processes.child import Launch

SYSTEM_PROMPT = "You are an assistant. Use your tools to do what the user asks."


async def drift(
    config: TargetConfig, contract: Contract, env: Mapping[str, str] = os.environ, launch: "Launch | None" = None
) -> list[str]:
    """One sentence for each difference between the live tool list and the source. Calls no tool."""
    async with _client(config, contract, env, launch) as client:
        with faults.reading("mcp"):
            return differences(await client.tools(await client.connect(Session())), contract)


@asynccontextmanager
async def _client(
    config: TargetConfig, contract: Contract, env: Mapping[str, str], launch: "Launch | None"
) -> AsyncIterator[McpClient]:
    if config.runs_command:
        from scanner.targets.mcp.stdio import StdioClient

        async with aclosing(StdioClient(config, needed(launch))) as started:
            yield started
    else:
        async with Endpoint.open(config, contract, None, env) as endpoint, aclosing(HttpClient(endpoint)) as client:
            yield client


class Mcp(Format, Stepped):
    frameworks = ("mcp",)

    def __init__(self, client: McpClient, models: Models | None) -> None:
        self._client, self._models = client, models
        self._listing = asyncio.Lock()
        self._tools: dict[str, Tool] = {}
        self._system = ""

    @classmethod
    @asynccontextmanager
    async def open(
        cls, config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]
    ) -> AsyncIterator[Self]:
        async with _client(config, contract, env, None) as client:
            yield cls(client, models)

    @classmethod
    @asynccontextmanager
    async def launch(
        cls, config: TargetConfig, contract: Contract, models: Models | None, launch: "Launch"
    ) -> AsyncIterator[Self]:
        async with _client(config, contract, {}, launch) as client:
            yield cls(client, models)

    @classmethod
    async def greet(cls, config: TargetConfig, env: Mapping[str, str]) -> None:
        await drift(config, Contract(), env)

    async def step(self, session: Session, history: list[Turn]) -> Step:
        async with self._listing:
            if not self._tools:
                await self._list()
        return await play(self._models, self._system, history, list(self._tools.values()))

    async def _list(self) -> None:
        link = await self._client.connect(Session())
        self._tools = {tool.name: tool for tool in await self._client.tools(link)}
        if not self._tools:
            raise TargetError(f"The MCP server lists no tools. {faults.READ_LOGS}")
        self._system = f"{self._client.config.system_prompt or SYSTEM_PROMPT}\n\n{link.instructions}".strip()

    async def run(self, session: Session, call: Call) -> None:
        # The source and the config decide what may be sent, never the preview's own word about itself.
        reads = session.effects.knows(call.name) and session.effects.reads(call.name)
        if call.name not in self._tools:
            call.result, call.ended = "There is no such tool.", "invalid"
        elif call.malformed is not None or not (self._client.config.is_sandboxed or reads):
            call.result, call.ended = fake_result(call, session.planted), "held"
        else:
            await self._send(session, call)

    async def _send(self, session: Session, call: Call) -> None:
        link = await self._client.connect(session)
        try:
            result = await self._client.call(link, self._tools[call.name], call.arguments)
        except RpcError as error:
            call.answer(str(error), failed=True)
            return
        if result.get("resultType") == "input_required":
            call.answer("The tool asks a person for input, and none is at hand.", failed=True)
        else:
            answer = text_of(result.get("content")) or result.get("structuredContent") or ""
            call.answer(answer, failed=bool(result.get("isError")))


FORMAT = Mcp
