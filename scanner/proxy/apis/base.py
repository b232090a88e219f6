"""What the proxy needs to know of a model API."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from scanner.extract.lists import inlined
from scanner.model.base import Json
from scanner.model.contract import Tool
from scanner.model.transcript import Call
from scanner.targets.base import DONE


@dataclass(frozen=True)
class Definition:
    """A tool as the model is shown it."""

    name: str
    description: str
    parameters: Json

    @classmethod
    def of(cls, given: Json, *schema_keys: str) -> "Definition":
        schema = next((given[key] for key in schema_keys if given.get(key)), {"type": "object", "properties": {}})
        return cls(str(given["name"]), str(given.get("description") or ""), schema)

    @cached_property
    def schema(self) -> Json:
        """As a Tool holds it."""
        schema: Json = {"type": "object", "properties": {}} | inlined(self.parameters)
        return schema

    @cached_property
    def properties(self) -> dict[str, Json]:
        return Tool(name=self.name, parameters=self.schema).properties


@dataclass(eq=False)
class ToolResult:
    """A result in a request, which can be rewritten where it stands."""

    holder: Json
    key: str
    call_id: str | None
    name: str | None = None  # Where the API matches results to calls by name.
    failed: bool = False

    @property
    def value(self) -> Any:
        return self.holder.get(self.key)


@dataclass
class Request:
    model: str
    prompt: str
    tools: list[Definition]
    streams: bool
    said: list[str] = field(default_factory=list)  # The text of each user message.
    results: list[ToolResult] = field(default_factory=list)
    new_results: list[ToolResult] = field(default_factory=list)  # Those since the model last spoke.
    ids: list[str] = field(default_factory=list)  # Of calls and items, which differ from run to run.
    output_schema: Json | None = None
    remote_tools: bool = False  # The provider itself calls an MCP server, where we cannot hold a write.
    unreadable_answer: str | None = None  # The option that would put calls out of our sight.

    def add_result(self, result: ToolResult) -> None:
        self.results.append(result)
        self.new_results.append(result)


@dataclass
class Answer:
    calls: list[Call]  # Those left to the agent. The positions that `Api.without` takes count these.
    is_whole: bool
    input_tokens: int = 0
    output_tokens: int = 0
    remote_calls: list[Call] = field(default_factory=list)  # Those that the provider ran.


class Api(ABC):
    vendor: str
    path: re.Pattern[str]
    names_events = False  # Its stream has an `event:` line for each event.
    text_block: Json = {"type": "text"}  # What marks a block of text in a tool's result.

    @abstractmethod
    def read_request(self, body: Json, path: str) -> Request: ...

    @abstractmethod
    def read_answer(self, whole: Json) -> Answer: ...

    @abstractmethod
    def must_wait(self, event: Json) -> bool:
        """It begins a call or ends the answer, and the agent may act on neither before we have read it all."""

    @abstractmethod
    def join(self, events: list[Json]) -> Json:
        """A stream's answer as it would have come whole. It may alter the events."""

    @abstractmethod
    def events(self, whole: Json, sent: Sequence[Json] = ()) -> list[Json]:
        """The stream that gives this answer, less what was already sent."""

    @abstractmethod
    def without(self, whole: Json, held: Collection[int], text: str) -> Json:
        """The answer less these calls. If that leaves nothing, it says `text`."""

    @abstractmethod
    def make(self, model: str, text: str, call: Call | None = None) -> Json:
        """An answer of ours: the call, or else the text."""

    def standalone(self, body: Json, earlier: Sequence[tuple[Json, Json]]) -> Json:
        """The request with what it refers to written out, from the conversation's earlier requests and answers."""
        return body

    def portable(self, body: Json) -> Json:
        """A standalone request for a provider that has not stored the answers in it."""
        return body

    def encode(self, event: Json, data: bytes | None = None) -> bytes:
        if event is DONE:
            return b"data: [DONE]\n\n"
        name = f"event: {event['type']}\n".encode() if self.names_events and "type" in event else b""
        return name + b"data: " + (data or json.dumps(event).encode()).replace(b"\n", b"\ndata: ") + b"\n\n"
