"""One small file per wire format."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from importlib import import_module

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.model.contract import Contract
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import Session, Target
from scanner.targets.salvage import called_in

# Each class is in the module that has its type's name, which is imported only when used.
_WIRES = {
    "http": "Http",
    "openai": "OpenAi",
    "openai_responses": "OpenAiResponses",
    "anthropic": "Anthropic",
    "vercel_ai": "VercelAi",
    "ag_ui": "AgUi",
    "langgraph": "LangGraph",
    "adk": "Adk",
    "dialogflow_cx": "DialogflowCx",
    "cx_agent_studio": "CxAgentStudio",
}


@asynccontextmanager
async def open_target(
    config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]
) -> AsyncIterator[Target]:
    """Sends nothing until the first `reply`. Raises TargetError for a missing address or key."""
    async with AsyncExitStack() as stack:
        yield _Checked(_build(config, contract, models, env, stack), config.type)


def _build(
    config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str], stack: AsyncExitStack
) -> Target:
    if config.type == "simulated":
        from scanner.targets.simulated import Simulated

        return Simulated(config, contract, models)

    from scanner.targets.transport import Transport

    transport = Transport(config, env)
    stack.push_async_callback(transport.aclose)
    if config.type == "mcp":
        from scanner.targets.mcp import Mcp
        from scanner.targets.mcp.protocol import McpClient

        client = McpClient(transport, contract)
        stack.push_async_callback(client.aclose)
        return Mcp(client, models)
    wire: Target = getattr(import_module(f"{__name__}.{config.type}"), _WIRES[config.type])(transport, contract)
    return wire


@dataclass
class _Checked:
    """Holds every format to the promise of `Target.reply`."""

    target: Target
    type: str

    async def reply(self, session: Session) -> Turn:
        session.received.clear()
        try:
            with faults.reading(self.type):
                turn = await self.target.reply(session)
        except TargetError as error:
            # What an MCP server sends are results; the calls to it are ours, and we hold its writes back.
            error.calls = [] if self.type == "mcp" else [Call(name=name) for name in called_in(session.received)]
            raise
        hung_up = turn.ends_session and len(session.turns) > 1
        if not (turn.text.strip() or turn.calls or hung_up):
            raise TargetError(f"The agent gave an empty reply: no text and no tool call. {faults.READ_LOGS}")
        return turn
