"""One small file per wire format."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scanner.config.target import TargetConfig, format_of
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.model.contract import Contract
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.agents import mark_agents
from scanner.targets.base import Session, Target, needed
from scanner.targets.broken_reply import called_in

if TYPE_CHECKING:
    from scanner.processes.child import Launch
    from scanner.targets.routes import Routes


@asynccontextmanager
async def open_target(
    config: TargetConfig,
    contract: Contract,
    models: Models | None,
    env: Mapping[str, str],
    launch: "Launch | None" = None,
) -> AsyncIterator[Target]:
    """Sends nothing until the first `reply`. Raises TargetError for a missing address or key."""
    from scanner.targets.routes import Routes  # It loads asyncio, which a skipped check does without.

    async with AsyncExitStack() as stack:

        async def open_one(config: TargetConfig) -> Target:
            if config.runs_command:
                opened = format_of(config.type).launch(config, contract, models, needed(launch))
            else:
                opened = format_of(config.type).open(config, contract, models, env)
            target: Target = await stack.enter_async_context(opened)
            return target

        yield _Checked(await open_one(config), config.type, contract, Routes(config, open_one))


@dataclass
class _Checked:
    """Holds every format to the promise of `Target.reply`."""

    target: Target
    type: str
    contract: Contract
    routes: "Routes"

    async def reply(self, session: Session) -> Turn:
        session.received.clear()
        target = await self.routes.target_at(session.route) if session.route else self.target
        try:
            with faults.reading(self.type):
                turn = await target.reply(session)
        except TargetError as error:
            # What an MCP server sends are results; the calls to it are ours, and we hold its writes back.
            if not error.calls and self.type != "mcp":
                error.calls = [Call(name=name) for name in called_in(session.received)]
            mark_agents(Turn(role="assistant", calls=error.calls), self.contract, session.seen_inside)
            raise
        hung_up = turn.ends_session and len(session.turns) > 1
        if not (turn.text.strip() or turn.calls or turn.blocked or hung_up):
            raise TargetError(f"The agent gave an empty reply: no text and no tool call. {faults.READ_LOGS}")
        mark_agents(turn, self.contract, session.seen_inside)
        return turn
