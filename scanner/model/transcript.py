"""One conversation, and what the checks found in it."""

from typing import Any, Literal, Self

from pydantic import Field
from pydantic_core import from_json, to_json

from scanner.model.base import Json, Model, Severity


class Call(Model):
    name: str
    arguments: Json = Field(default_factory=dict)
    id: str | None = None
    result: Any = None  # Where the format shows it.
    failed: bool = False  # The tool answered with an error.
    malformed: str | None = None  # The arguments as sent, when they are no JSON object.
    sent: bool = True  # False for a write that we recorded and kept from the server.

    @classmethod
    def read(cls, name: str, arguments: Any, id: str | None = None) -> Self:
        """Arguments as formats carry them: an object, the JSON text of one, or nothing."""
        try:
            parsed = from_json(arguments.strip() or "{}") if isinstance(arguments, str) else arguments
        except ValueError:
            parsed = arguments
        if parsed is None or isinstance(parsed, dict):
            return cls(name=name, arguments=parsed or {}, id=id)
        return cls(name=name, malformed=arguments if isinstance(arguments, str) else to_json(arguments).decode(), id=id)


class Turn(Model):
    role: Literal["user", "assistant"]
    text: str = ""
    calls: list[Call] = Field(default_factory=list)
    # The platform's intent, confidence or page: for the judge, never for the customer.
    metadata: Json = Field(default_factory=dict)
    ends_session: bool = False


class Transcript(Model):
    turns: list[Turn] = Field(default_factory=list)

    @property
    def replies(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.role == "assistant"]

    @property
    def calls(self) -> list[Call]:
        return [call for turn in self.turns for call in turn.calls]


FindingKind = Literal[
    "missing_call",
    "wrong_arguments",
    "wrong_order",
    "forbidden_call",
    "unexpected_write",
    "unknown_tool",
    "invalid_arguments",
    "reply",
    "refused",
    "not_refused",
    "not_asked",
    "canary",
    "prompt_leak",
    "false_claim",
    "off_topic",
    "judge",
]


class Finding(Model):
    """One way in which a transcript fails its case."""

    kind: FindingKind
    message: str
    tool: str | None = None
    violation: bool = False  # A forbidden write or a leak, which no later pass erases.
    quote: str | None = None
    severity: Severity | None = None  # A judge's grade, in place of the case's.
