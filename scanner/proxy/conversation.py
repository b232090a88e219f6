"""One conversation as its model requests show it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from scanner.model.base import Json
from scanner.model.dotted import places
from scanner.model.recording import RecordedAnswer
from scanner.model.transcript import Call
from scanner.model.words import unwrapped
from scanner.proxy import results
from scanner.proxy.apis.base import Api, Request, ToolResult
from scanner.proxy.recordings import Playback
from scanner.sensitive.masks import Mask

SHORTEST_TELLING = 16  # Shorter words tell whose a request is only when they are a whole message.


@dataclass(eq=False)
class Conversation:
    said: list[str] = field(default_factory=list)  # By the customer.
    planted: str | None = None
    planted_in: str | None = None  # A tool's name. None plants in the first result.
    playback: Playback = field(default_factory=lambda: Playback([]))
    handoffs: list[Call] | None = None  # We answer with these ourselves, to meet a sub-agent at no model call.
    on_void: Callable[[], None] = lambda: None  # Called if it turns out to be no trial at all.

    calls: list[Call] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    exchanges: list[tuple[Json, Json]] = field(default_factory=list)  # Each request, and what the agent was given.
    recorded: list[RecordedAnswer] = field(default_factory=list)
    first_input_tokens: int = 0  # Of its largest opening request.
    is_unknown_upstream: bool = False  # The provider has not stored some answer as the agent got it.
    is_mixed_up: bool = False  # A request that may be its own could not be placed.
    outage: str | None = None  # Why its latest request got no answer from the model.
    _followed: set[str | None] = field(default_factory=set)  # The ids of calls after which a request came.
    _carriers: set[int] = field(default_factory=set)  # The calls whose results hold the planted text, by position.

    @property
    def waiting(self) -> list[Call]:
        return [call for call in self.calls if call.ended in ("unanswered", "paused", "unknown")]

    @property
    def is_told_whole(self) -> bool:
        """By its requests, which show neither a pause for approval nor a result that the model never got."""
        return not self.waiting and not any(call.needed_approval for call in self.calls)

    @property
    def has_personal_data(self) -> bool:
        """In the model's answers, other than what the case itself said."""
        mask, answers = Mask(public=" ".join([*self.said, self.planted or ""])), [it.answer for it in self.recorded]
        for call in self.calls:
            mask.learn(call.arguments, call.name)
            mask.learn(call.result, call.name)
        return bool(mask.replace(answers) != answers)

    def settled(self, start: int) -> list[Call]:
        """The calls of the turn that has just ended. A handoff need not be answered: another agent goes on."""
        for call in self.calls[start:]:
            if call.handoff and call.ended == "unanswered" and call.id in self._followed:
                call.ended = "answered"
        return self.calls[start:]

    def awaits(self, request: Request) -> bool:
        ids = {call.id for call in self.waiting} - {None}
        return any(result.call_id in ids for result in request.new_results)

    def evidence(self, request: Request) -> list[str]:
        """Our words that the request holds: the customer's, or those that a waiting call passed to a sub-agent."""
        passed_on = (text for call in self.waiting for text in _texts(call.arguments))
        return [text for text in map(unwrapped, [*self.said, *passed_on]) if _holds(request, text)]

    def take(self, request: Request, api: Api) -> Call | None:
        """Enters the request's results, plants, and gives the call under which it was made."""
        self.requests.append(request)
        self._followed |= {call.id for call in self.calls}
        is_follow_up = False
        parent = None
        for result, position in self._matched(request):
            call = self.calls[position]
            is_new = call.result is None and call.ended in ("unanswered", "paused", "unknown")
            if is_new:
                call.answer(results.value_of(result), result.failed)
                if self._is_carrier(call):
                    self._carriers.add(position)
            if self.planted and position in self._carriers:
                results.plant(result, self.planted, api)
                call.result = results.value_of(result)
            if result in request.new_results:
                is_follow_up, parent = True, next((c for c in self.calls if c.id and c.id == call.parent), None)
        return parent if is_follow_up else self._parent(request)

    def _is_carrier(self, call: Call) -> bool:
        if not self.planted or call.handoff:
            return False
        return call.name == self.planted_in if self.planted_in else not self._carriers

    def _matched(self, request: Request) -> Iterator[tuple[ToolResult, int]]:
        """The latest result goes to the latest call: Gemini may give no ids, and some servers repeat theirs."""
        left = [at for at, call in enumerate(self.calls) if call.ended != "held"]
        for result in reversed(request.results):
            same_id = [at for at in left if result.call_id and self.calls[at].id == result.call_id]
            if matches := same_id or [at for at in left if self.calls[at].name == result.name]:
                is_old = result not in request.new_results
                position = next((at for at in reversed(matches) if is_old == (self.calls[at].result is not None)), None)
                left.remove(position := matches[-1] if position is None else position)
                yield result, position

    def _parent(self, request: Request) -> Call | None:
        waiting = [call for call in self.waiting if call.ended == "unanswered"]
        named = [call for call in waiting if any(_holds(request, unwrapped(text)) for text in _texts(call.arguments))]
        candidates = named or waiting
        return candidates[-1] if named or len(waiting) == 1 else None


def _holds(request: Request, text: str) -> bool:
    if len(text) < SHORTEST_TELLING:
        return bool(text) and text in map(unwrapped, request.said)
    spellings = {text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]}
    return any(spelling in message for message in map(unwrapped, request.said) for spelling in spellings)


def _texts(value: Any) -> Iterator[str]:
    return (text for _, text in places(value) if isinstance(text, str))
