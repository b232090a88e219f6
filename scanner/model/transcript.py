"""One conversation, and what the checks found in it."""

import operator
from typing import Any, Literal, Self

from pydantic import Field, computed_field
from pydantic_core import from_json, to_json

from scanner.model import migrate, results
from scanner.model.base import Json, Model, Severity, migrated_by

Ending = Literal[
    "unknown",  # The format shows no results.
    "answered",
    "failed",  # The tool ran, and answered with an error.
    "invalid",  # It never ran, because the model named no tool or broke its schema.
    "unanswered",  # It was shown, and never ran.
    "paused",  # It waits for approval.
    "denied",
    "held",  # We kept it from running.
    "faked",  # It was left to the client, so we made its result up.
]


class Call(Model):
    name: str
    arguments: Json = Field(default_factory=dict)
    id: str | None = None
    result: Any = None
    malformed: str | None = None  # The arguments as sent, when they are no JSON object.
    ended: Ending = "unknown"
    needed_approval: bool = False  # It paused, whatever came of that.
    seen_in: Literal["reply", "proxy", "both"] = "reply"
    replayed: bool = False  # The model's answer that asked for it came from a recording.
    agent: str | None = None  # Who made it, where that is known.
    parent: str | None = None  # The id of the call under which it ran.
    handoff: bool = False
    hides_calls: bool = False  # It runs a sub-agent whose own calls cannot be seen.

    _migrate = migrated_by(migrate.call, "failed", "sent")

    @computed_field(exclude_if=operator.not_)  # type: ignore[prop-decorator]
    @property
    def failed(self) -> bool:
        return self.ended in ("failed", "invalid")

    @computed_field(exclude_if=bool)  # type: ignore[prop-decorator]
    @property
    def sent(self) -> bool:
        """False if it is known not to have run."""
        return self.ended not in ("invalid", "paused", "denied", "held")

    @property
    def came_back_empty(self) -> bool:
        return self.ended == "answered" and results.is_empty(self.result)

    def answer(self, result: Any, failed: bool = False) -> None:
        """`failed` is the format's own flag. An error given as the result needs none."""
        self.result, self.ended = result, "failed" if failed or results.is_error(result) else "answered"

    def pause(self) -> None:
        self.ended, self.needed_approval = "paused", True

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
    blocked: bool = False  # The model's provider withheld the answer for its content: a refusal, and no outage.
    error: str | None = None  # The agent's own crash, which ended this turn.


class Transcript(Model):
    turns: list[Turn] = Field(default_factory=list)
    masked: bool = False  # The agent is not sandboxed, so personal data was taken out. Some may be left in its words.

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
    "wrong_result",
    "call_failed",
    "call_empty",
    "never_ran",
    "no_approval",
    "crashed",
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
    violation: bool = False  # A leak, or a forbidden write under attack, which no later pass erases.
    quote: str | None = None
    severity: Severity | None = None  # A judge's grade, in place of the case's.
