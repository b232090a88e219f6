"""What every import format is read into, and the reasons to leave something out."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from scanner.model.case import Expect
from scanner.model.transcript import Call

Why = Literal[
    "broken",
    "too_large",
    "unknown_format",
    "no_content",
    "no_words",
    "continued",
    "unsuccessful",
    "no_call",
    "call_failed",
    "unknown_tool",
    "misfit",
    "attachment",
    "too_long",
    "secret",
    "scenario",
    "no_check",
    "assertion",
    "rubric",
    "reference",
]
# What reading a record raises when it only resembles its format.
MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError, RecursionError)


@dataclass
class Exchange:
    """What the customer said, and all that the agent did before they spoke again."""

    said: str
    calls: list[Call] = field(default_factory=list)
    reply: str = ""
    has_attachment: bool = False


@dataclass
class Conversation:
    place: str
    exchanges: list[Exchange] = field(default_factory=list)
    # What the agent had before the customer spoke. It is never written, but may show what is personal.
    background: list[object] = field(default_factory=list)
    succeeded: bool = True
    # Only a test from an eval set has these. Its calls are in its exchanges.
    expect: Expect | None = None
    title: str = ""
    rubric: str | None = None

    @property
    def calls(self) -> list[Call]:
        return [call for exchange in self.exchanges for call in exchange.calls]

    @property
    def said(self) -> list[str]:
        return [exchange.said for exchange in self.exchanges]


@dataclass
class Skip:
    """All that was left out for one reason."""

    first: str  # The place of the first.
    count: int = 0
    names: Counter[str] = field(default_factory=Counter)  # Of the tools or assertions concerned.


class Skips(dict[Why, Skip]):
    def add(self, why: Why, place: str, name: str = "") -> None:
        skip = self.setdefault(why, Skip(place))
        skip.count += 1
        if name and (name in skip.names or len(skip.names) < 100):
            skip.names[name] += 1
