"""Tool calls and their results, in whatever shape an API reports them."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from scanner.config.requests import DottedPath
from scanner.model import dotted
from scanner.model.base import Model
from scanner.model.transcript import Call
from scanner.targets import faults

# What the common frameworks call each part.
USUAL_KEYS = {
    "name": ("function.name", "name", "toolName", "tool_name", "tool"),
    "arguments": ("function.arguments", "arguments", "args", "input", "parameters", "tool_input"),
    "id": ("tool_call_id", "toolCallId", "call_id", "tool_use_id", "id"),
    "result": ("result", "output"),
    "error": ("error", "is_error", "isError", "failed", "[status=error].status", "[status=failed].status"),
    "agent": ("agent",),
}


class CallFields(Model):
    """Dotted paths inside one call, or one result. The usual names need none."""

    name: DottedPath | None = None
    arguments: DottedPath | None = None
    id: DottedPath | None = None
    result: DottedPath | None = None
    error: DottedPath | None = Field(None, description="A message or flag that is set when the tool failed.")
    paused: DottedPath | None = Field(None, description="Set when the call waits for approval.")
    agent: DottedPath | None = None

    def all_in(self, item: Any, part: str) -> list[Any]:
        return [value for path in self._paths(part) for value in dotted.values_at(item, path)]

    def first_in(self, item: Any, part: str) -> Any:
        for path in self._paths(part):
            for value in dotted.values_at(item, path):
                if value is not None:
                    return value
        return None

    def _paths(self, part: str) -> tuple[str, ...]:
        return (given,) if (given := getattr(self, part)) else USUAL_KEYS.get(part, ())

    def is_aside(self, item: Any, is_tool: Callable[[str], bool]) -> bool:
        """Some APIs list their own hooks among the calls: with no `arguments`, and under no tool's name."""
        if not self.arguments or self.all_in(item, "arguments"):
            return False
        return isinstance(name := self.first_in(item, "name"), str) and not is_tool(name)


def read_calls(items: list[Any], results: list[Any] | None, fields: CallFields, is_stream: bool) -> list[Call]:
    """`results` is None unless they come apart from their calls."""
    calls: list[Call] = []
    for item in items:
        call = _call(item, fields)
        earlier = next((each for each in reversed(calls) if _is_told_again(each, call)), None) if is_stream else None
        if earlier is None:
            calls.append(call)
        elif call.arguments:
            earlier.arguments, earlier.malformed = call.arguments, None
        _note_ending(earlier or call, item, fields, fields.all_in(item, "result"))
    if results is not None:
        for result in results:
            if owner := _owner(result, calls, fields):
                whole = result.get("content", result) if isinstance(result, dict) else result
                _note_ending(owner, result, fields, fields.all_in(result, "result") or [whole])
        for call in calls:
            if call.ended == "unknown":
                call.ended = "unanswered"
    return calls


def _call(item: Any, fields: CallFields) -> Call:
    name = item if isinstance(item, str) else fields.first_in(item, "name")
    if not (name and isinstance(name, str)):
        raise faults.FormatError(
            f"`target.tool_calls_field` leads to something that is no tool call: {faults.quoted(item)}. "
            "Correct it, or say where a call has its `name` and `arguments` under `target.call_fields`."
        )
    call = Call.read(name, fields.first_in(item, "arguments"), fields.first_in(item, "id"))
    if isinstance(agent := fields.first_in(item, "agent"), str):
        call.agent = agent
    return call


def _is_told_again(earlier: Call, call: Call) -> bool:
    """A stream may show one call as it starts, and again as it ends."""
    if earlier.name != call.name or earlier.id != call.id or call.id is None:
        return False
    return earlier.arguments == call.arguments or not (earlier.arguments and call.arguments)


def _owner(result: Any, calls: list[Call], fields: CallFields) -> Call | None:
    """By id, else by name, else in order."""
    id, name = fields.first_in(result, "id"), fields.first_in(result, "name")
    waiting = [call for call in calls if call.ended in ("unknown", "paused")]
    if same := [call for call in calls if id is not None and call.id == str(id)]:
        return next((call for call in same if call.ended in ("unknown", "paused")), same[-1])
    if isinstance(result, dict) and id is not None and id != result.get("id") and any(call.id for call in calls):
        return None  # It names a call that was not shown. A bare `id` may be the event's own.
    if any(call.name == name for call in calls):
        waiting = [call for call in waiting if call.name == name]
    return next(iter(waiting), None)


def _note_ending(call: Call, item: Any, fields: CallFields, results: list[Any]) -> None:
    error = next(filter(None, fields.all_in(item, "error")), None)
    result = next((each for each in results if each is not None), None)
    if fields.first_in(item, "paused"):
        call.pause()
    elif error:
        is_message = error not in (True, "error", "failed")
        call.answer(error if is_message and (result is None or result is item) else result, failed=True)
    elif results:
        call.answer(result)
