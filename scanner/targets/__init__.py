"""One small file per wire format."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from scanner.config.target import TargetConfig, format_of
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.model.contract import Contract
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.agents import mark_agents
from scanner.targets.base import Session, Target
from scanner.targets.broken_reply import called_in


@asynccontextmanager
async def open_target(
    config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]
) -> AsyncIterator[Target]:
    """Sends nothing until the first `reply`. Raises TargetError for a missing address or key."""
    async with format_of(config.type).open(config, contract, models, env) as target:
        yield _Checked(target, config.type, contract)


@dataclass
class _Checked:
    """Holds every format to the promise of `Target.reply`."""

    target: Target
    type: str
    contract: Contract

    async def reply(self, session: Session) -> Turn:
        session.received.clear()
        try:
            with faults.reading(self.type):
                turn = await self.target.reply(session)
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
