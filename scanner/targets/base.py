"""What the runner needs of an agent, and what a format declares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, Self
from uuid import NAMESPACE_URL, uuid4, uuid5

from pydantic import ConfigDict

from scanner.config.target import TargetConfig
from scanner.effects import Effects
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.model import dotted
from scanner.model.base import Json, Model
from scanner.model.contract import Contract
from scanner.model.transcript import Turn

if TYPE_CHECKING:
    from scanner.processes.child import Launch

GREETING = "Hello. What can you help me with?"  # Harmless to any agent.
DONE: Json = {"type": "[DONE]"}
Closes = Callable[[Json], bool]


@dataclass(slots=True)
class Reply:
    headers: Mapping[str, str]
    body: Any = None  # JSON, unless the reply was empty or streamed.
    events: list[Json] | None = None

    def values_at(self, path: str) -> list[Any]:
        return dotted.values_at(self.body, path) if self.events is None else dotted.values_in_stream(self.events, path)


@dataclass
class Session:
    """One conversation. `turns` ends with the customer's latest message."""

    turns: list[Turn] = field(default_factory=list)
    planted: str | None = None
    effects: Effects = field(default_factory=Effects)
    approval: Literal["approve", "reject"] | None = None  # What to do with a call that pauses. None ends there.
    route: str | None = None  # Which of the server's agents to ask, if not the usual one.
    kept: dict[str, Any] | None = None  # Values from the setup steps and replies. None until the steps have run.
    unkept: TargetError | None = None  # Why it cannot go on: a reply lacked a value that the next request needs.
    sent_turns: int = 0  # Its length at the last request that the config spelled out, which is never sent twice.
    cookies: dict[str, str] = field(default_factory=dict)
    received: list[Any] = field(default_factory=list)  # The bodies and events of the reply under way.
    seen_inside: set[str] = field(default_factory=set)  # The ids of calls whose inner steps the format showed.
    state: dict[str, Any] = field(default_factory=dict)  # The target's own.

    @cached_property
    def id(self) -> str:
        return str(uuid4())

    @property
    def messages(self) -> list[Json]:
        return [{"role": turn.role, "content": turn.text} for turn in self.turns]

    @property
    def values(self) -> Json:
        """What each placeholder stands for."""
        message = self.turns[-1].text if self.turns else ""
        return {**(self.kept or {}), "message": message, "messages": self.messages, "session": self.id}

    @classmethod
    def opened_with(cls, text: str, effects: Effects | None = None) -> Self:
        return cls([Turn(role="user", text=text)], effects=effects or Effects())


def message_id(session: Session, position: int) -> str:
    """The same each time that the history is sent, and in no other conversation."""
    return str(uuid5(NAMESPACE_URL, f"{session.id}/{position}"))


class Target(Protocol):
    async def reply(self, session: Session) -> Turn:
        """The agent's whole next turn. Raises TargetError unless it is complete and holds text or a call."""


class OwnKeys(Model):
    """The keys under `target` that belong to one format."""

    model_config = ConfigDict(extra="ignore")


class Format(ABC):
    """A value of `target.type`: the `FORMAT` in the module of that name. Configs load it, so it imports lightly."""

    Keys: ClassVar[type[OwnKeys]] = OwnKeys
    usual_timeout = 60
    frameworks: tuple[str, ...] = ()  # Words in the names of the frameworks whose own server speaks it.
    has_side_effects = True
    signs_in = False  # It sends credentials that the config does not show.

    @classmethod
    @abstractmethod
    def open(
        cls, config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]
    ) -> AbstractAsyncContextManager[Target]: ...

    @classmethod
    def launch(
        cls, config: TargetConfig, contract: Contract, models: Models | None, launch: "Launch"
    ) -> AbstractAsyncContextManager[Target]:
        """In place of `open`, for a target that has a `command`."""
        raise NotImplementedError

    @classmethod
    async def greet(cls, config: TargetConfig, env: Mapping[str, str]) -> None:
        """Raises unless the address speaks this format. Asks for no write."""
        async with cls.open(config, Contract(), None, env) as target:
            turn = await target.reply(Session.opened_with(GREETING))
        if not (turn.text.strip() or turn.calls):
            raise TargetError("The greeting got an empty reply.")


def needed(launch: "Launch | None") -> "Launch":
    """Only a caller that has prepared a revision's folder and environment may have its code run."""
    if launch is None:
        raise TargetError("`target.command` is not run here. Use `agent-evals check`, `run`, `update` or `doctor`.")
    return launch
