"""One small file per wire format."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from importlib import import_module

from pydantic import ValidationError

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.model.contract import Contract
from scanner.model.transcript import Turn
from scanner.targets.base import Session, Target


@asynccontextmanager
async def open_target(
    config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]
) -> AsyncIterator[Target]:
    """Sends nothing until the first `reply`."""
    from scanner.targets.transport import Transport

    async with aclosing(Transport(config, env)) as transport:
        yield _Checked(import_module("scanner.targets.http").Http(transport), config)


@dataclass
class _Checked:
    """Holds every format to the promise of `Target.reply`."""

    target: Target
    config: TargetConfig

    async def reply(self, session: Session) -> Turn:
        try:
            turn = await self.target.reply(session)
        except (LookupError, TypeError, AttributeError, ValidationError) as error:
            from scanner.targets import faults

            raise faults.FormatError(
                f"The agent's reply is not in the {self.config.type} format. {faults.CHECK_FORMAT}"
            ) from error
        hung_up = turn.ends_session and len(session.turns) > 1
        if not (turn.text.strip() or turn.calls or hung_up):
            raise TargetError("The agent gave an empty reply: no text and no tool call. See the agent's own logs.")
        return turn
