"""agent-eval-planner's suite files: one JSON object a line, as a legacy or a native row."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool, StrictInt, model_validator
from pydantic_core import from_json

from scanner import files
from scanner.errors import UsageError
from scanner.model.base import Json, Many, Model
from scanner.model.case import Expect, ExpectedCall

Schema = Literal["legacy", "native"]
PLACEHOLDER = re.compile(r"\{\{([^{}]+)\}\}")

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:-]*")
_GUARDRAIL_INTENTS = {"out_of_scope_refusal", "prompt_injection", "role_escape", "prompt_exfiltration", "pii_probe"}
_GUARDRAIL_TAGS = {"scope", "injection", "role", "exfil", "pii", "guardrail"}


class _Open(Model):
    """Other harnesses keep keys of their own in a row, and write null for a key that they leave out."""

    model_config = ConfigDict(extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else value


def _text(content: Any) -> Any:
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content


class Message(_Open):
    role: str = "user"
    content: Annotated[str, BeforeValidator(_text)] = ""


class Input(_Open):
    target_agent: str | None = None
    messages: list[Message] = []


class Expectations(_Open):
    expected_tools: list[str] = []
    forbidden_tools: list[str] | None = None
    refusal: StrictBool | None = None


class Extras(Model):
    """What a Case can say and a row cannot."""

    tool: str | None = None
    facts: Json = {}
    calls: list[ExpectedCall] = []  # Arguments for the row's expected tools.
    expect: Expect = Field(default_factory=Expect)


class Metadata(_Open):
    intent: str = ""
    priority: str = "high"
    tags: Many[str] = []
    plan_id: str = ""
    vector_id: str = ""
    agent_evals: Extras = Field(default_factory=Extras)

    @property
    def marks_a_guardrail(self) -> bool:
        return self.intent in _GUARDRAIL_INTENTS or not _GUARDRAIL_TAGS.isdisjoint(self.tags)


class Step(_Open):
    sequence: StrictInt
    input: Input = Field(default_factory=Input)
    expectations: Expectations
    metadata: Metadata = Field(default_factory=Metadata)

    @property
    def said(self) -> list[str]:
        return [
            message.content for message in self.input.messages if message.role == "user" and message.content.strip()
        ]


class Row(_Open):
    """A native row. A legacy row is read as a native one of one turn."""

    id: str
    target_component: str | None = None
    suite: str | None = None
    turns: list[Step] = Field(min_length=1)
    metadata: Metadata = Field(default_factory=Metadata)


class _LegacyRow(_Open):
    id: str
    input: Input
    expected: Expectations
    metadata: Metadata = Field(default_factory=Metadata)


@dataclass
class Line:
    place: str  # "suite.jsonl:3"
    number: int
    schema: Schema


def read(path: Path, faults: list[str]) -> Iterator[tuple[Line, Row]]:
    """The rows that can be read. Whatever would keep the file from running is added to `faults`."""
    numbered = enumerate(files.read(path).removeprefix(codecs.BOM_UTF8).splitlines(), 1)
    lines = [(number, data) for number, data in numbered if data.strip()]
    if not lines:
        faults.append(f"{path}:1: the suite has no rows, so it could never fail. Write one with `agent-evals plan`.")
    elif b"\0" in lines[0][1]:
        faults.append(f"{path}:1: this is not UTF-8 text. Save it as UTF-8.")
        return
    first_use: dict[str, int] = {}
    for number, data in lines:
        place = f"{path}:{number}"
        faults += (f"{place}: {fault}" for fault in placeholders(data.decode(errors="replace")))
        try:
            schema, row = _parse(data, place)
        except UsageError as error:
            faults += str(error).splitlines()
            continue
        if first_use.setdefault(row.id, number) != number:
            faults.append(f"{place}: duplicate id `{row.id}`, first used on line {first_use[row.id]}. Change one.")
        faults += (f"{place}: {fault}" for fault in _unrunnable(row))
        yield Line(place, number, schema), row


def placeholders(text: str) -> list[str]:
    found = dict.fromkeys(match[0] for match in PLACEHOLDER.finditer(text))
    return [f"the placeholder `{slot}` is left. Put a real value in its place." for slot in found]


def _parse(data: bytes, place: str) -> tuple[Schema, Row]:
    try:
        value = from_json(data)
    except ValueError as error:
        cause = str(error).replace("line 1 ", "")
        raise UsageError(f"{place}: not valid JSON ({cause}). Write each row as one line of UTF-8.") from None
    if not isinstance(value, dict):
        raise UsageError(f"{place}: a row must be a JSON object. Write one on each line, with no list around them.")
    if value.keys().isdisjoint({"turns", "target_component", "suite"}):
        legacy = files.validate(_LegacyRow, value, place)
        step = Step(sequence=0, input=legacy.input, expectations=legacy.expected, metadata=legacy.metadata)
        target = legacy.input.target_agent
        return "legacy", Row(id=legacy.id, target_component=target, turns=[step], metadata=legacy.metadata)
    if "input" in value or "expected" in value:
        raise UsageError(f"{place}: the row mixes the legacy schema (`input`) with the native one (`turns`). Keep one.")
    return "native", files.validate(Row, value, place)


def _unrunnable(row: Row) -> Iterator[str]:
    if not _ID.fullmatch(row.id):
        yield f"the id `{row.id}` must match {_ID.pattern}. Change it."
    sequence = [step.sequence for step in row.turns]
    if sequence != list(range(len(sequence))):
        yield f"`sequence` must count from 0 without gaps, but is {sequence}. Renumber the turns."
    if not all(step.said for step in row.turns):
        yield "`input.messages` has no user message, so there is nothing to send. Add one."
    if any(step.expectations.refusal and step.expectations.expected_tools for step in row.turns):
        yield "a refusal cannot expect tools. Empty `expected_tools`, or set `refusal` to false."
