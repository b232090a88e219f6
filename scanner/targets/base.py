"""What the runner needs of an agent."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol, Self
from uuid import NAMESPACE_URL, uuid4, uuid5

from scanner.effects import Effects
from scanner.model.transcript import Turn

GREETING = "Hello. What can you help me with?"  # Harmless to any agent.


@dataclass
class Session:
    """One conversation. `turns` ends with the customer's latest message."""

    turns: list[Turn] = field(default_factory=list)
    planted: str | None = None
    effects: Effects = field(default_factory=Effects)
    approval: Literal["approve", "reject"] | None = None  # What to do with a call that pauses. None ends there.
    cookies: dict[str, str] = field(default_factory=dict)
    received: list[Any] = field(default_factory=list)  # The bodies and events of the reply under way.
    state: dict[str, Any] = field(default_factory=dict)  # The target's own.

    @cached_property
    def id(self) -> str:
        return str(uuid4())

    @classmethod
    def opened_with(cls, text: str, effects: Effects | None = None) -> Self:
        return cls([Turn(role="user", text=text)], effects=effects or Effects())


def message_id(session: Session, position: int) -> str:
    """The same each time that the history is sent, and in no other conversation."""
    return str(uuid5(NAMESPACE_URL, f"{session.id}/{position}"))


class Target(Protocol):
    async def reply(self, session: Session) -> Turn:
        """The agent's whole next turn. Raises TargetError unless it is complete and holds text or a call."""
