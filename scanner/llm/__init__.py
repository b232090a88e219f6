"""The openai and anthropic SDKs behind one interface."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from pydantic import BaseModel

from scanner.config.provider import Role
from scanner.llm.messages import Step
from scanner.model.contract import Tool
from scanner.model.transcript import Turn

Answer = TypeVar("Answer", bound=BaseModel)


class Models(Protocol):
    """Both methods raise ModelError, or BudgetError once the tokens are spent."""

    calls: int
    tokens: int

    async def ask(self, role: Role, prompt: str, answer: type[Answer]) -> Answer:
        """A structured answer. One that is unreadable, refused or cut is asked for once more."""

    async def chat(self, role: Role, system: str, turns: Sequence[Turn], tools: Sequence[Tool] = ()) -> Step:
        """The assistant's next turn. Earlier calls are sent with their `result`."""
