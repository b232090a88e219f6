"""Try each role's model with the requests that a run sends it."""

from collections.abc import AsyncIterator
from typing import get_args

from pydantic import BaseModel

from scanner.config.provider import Provider, Role
from scanner.llm import Models
from scanner.model.contract import Tool
from scanner.model.transcript import Turn

_CLOCK = Tool(name="get_time", description="Tell the present time.")


class Presence(BaseModel):
    present: bool


async def try_roles(models: Models, provider: Provider, plays_agent: bool) -> AsyncIterator[list[Role]]:
    """Yields the roles that share a model and depth, once that has answered. Raises as a run would."""
    groups: dict[str, list[Role]] = {}
    for role in get_args(Role):
        settings = provider.account(role), provider.model(role), provider.thinking.get(role)
        groups.setdefault(repr(settings), []).append(role)
    for roles in groups.values():
        await models.ask(roles[0], "Are you there?", Presence)
        if plays_agent and "simulator" in roles:
            turns = [Turn(role="user", text="What time is it?")]
            step = await models.chat("simulator", "Use your tools.", turns, [_CLOCK])
            for call in step.calls:
                call.answer("12:00")
            if step.calls:
                await models.chat("simulator", "Use your tools.", [*turns, step], [_CLOCK])
        yield roles
