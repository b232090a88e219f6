"""How a run says that a call failed or waits for approval: in the protocol's way, or in an adapter's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from scanner.config.placeholders import as_text
from scanner.model.base import Json
from scanner.model.transcript import Call, Ending
from scanner.targets.agents import ADK_CONFIRMATION
from scanner.targets.interrupts import usual_answer, words_of


@dataclass
class Interrupt:
    """It is answered under its `id`, else as the result of a call, else as a LangGraph command."""

    asked: Any  # As the value of a LangGraph interrupt.
    text: str = ""
    id: str | None = None
    result_of: str | None = None
    yes_or_no: str | None = None  # The key of the answer, unless LangGraph takes it.

    def usual_answer(self, approves: bool) -> Any:
        return {self.yes_or_no: approves} if self.yes_or_no else usual_answer(self.asked, approves)


def interrupts_in(events: list[Json], waiting: list[Call]) -> list[Interrupt]:
    """`waiting` are the run's calls that have no result, and are not for a tool that we offered."""
    declared = (events[-1].get("outcome") or {}).get("interrupts") or []
    return list(map(_declared, declared)) or list(_undeclared(events, waiting))


def _declared(given: Json) -> Interrupt:
    id, text = given["id"], given.get("message") or ""
    match given.get("metadata"):
        case {"langgraph": {"raw": asked}}:
            return Interrupt(asked, words_of(asked), id)
        case {"adk": {"originalFunctionCall": {"id": call_id}}}:
            return Interrupt({"tool_call_id": call_id}, text, id, yes_or_no="confirmed")
    return Interrupt({"tool_call_id": given.get("toolCallId")}, text, id, yes_or_no="approved")


def _undeclared(events: list[Json], waiting: list[Call]) -> Iterator[Interrupt]:
    for event in events:
        if event["type"] == "CUSTOM" and event.get("name") == "on_interrupt":
            asked = _decoded(as_text(event.get("value")))
            yield Interrupt(asked, words_of(asked))
    is_agno = any(event.get("source") == "agno" for event in events)
    for call in waiting:
        if call.name == ADK_CONFIRMATION:
            asked = {"tool_call_id": call.arguments["originalFunctionCall"]["id"]}
            yield Interrupt(asked, result_of=call.id, yes_or_no="confirmed")
        elif is_agno:
            yield Interrupt({"tool_call_id": call.id}, result_of=call.id, yes_or_no="accepted")


def endings_in(events: list[Json]) -> dict[str | None, Ending]:
    """By call id. The protocol's result has no error flag."""
    endings: dict[str | None, Ending] = {}
    calls = {}  # By the id of their result.
    for event in events:
        match event:
            case {"type": "TOOL_CALL_RESULT", "messageId": result, "toolCallId": id}:
                calls[result] = id
            case {"source": "agno", "event": {"event": "ToolCallError", "tool": {"tool_call_id": id}}}:
                endings[id] = "failed"
            case {"type": "REASONING_ENCRYPTED_VALUE", "entityId": result, "encryptedValue": value} if result in calls:
                if ending := _pydantic_ai_ending(_decoded(value)):
                    endings[calls[result]] = ending
    return endings


def _pydantic_ai_ending(told: Any) -> Ending | None:
    match told:
        case {"pydantic_ai": {"retry": {"cause": "validation_error" | "unknown_tool" | "unavailable_tool"}}}:
            return "invalid"
        case {"pydantic_ai": {"outcome": "failed" | "retried"}}:
            return "failed"
        case {"pydantic_ai": {"outcome": "denied"}}:
            return "denied"
    return None


def raised_in(events: list[Json]) -> list[Call]:
    """LangGraph's adapter may show a tool that raised, or interrupted, only among its raw events."""
    errors = [each for each in _raw(events, "on_tool_error") if each["data"].get("tool_call_id")]
    ids = {error.get("run_id"): error["data"]["tool_call_id"] for error in errors}
    calls = []
    for error in reversed(errors):  # An inner tool raises before its caller.
        call = Call.read(error["name"], error["data"].get("input"), error["data"]["tool_call_id"])
        call.parent = next((ids[run] for run in reversed(error.get("parent_ids") or []) if run in ids), None)
        calls.append(call)
    return calls


def seen_inside(events: list[Json]) -> set[str]:
    """The ids of calls whose inner calls show. LangGraph's adapter tells of every tool, at any depth."""
    ids = [event.get("parentToolCallId") for event in events if event["type"] == "SUBAGENT_STARTED"]
    if _raw(events, "on_tool_start"):
        ids += [event["toolCallId"] for event in events if event["type"] == "TOOL_CALL_START"]
    return set(filter(None, ids))


def _raw(events: list[Json], name: str) -> list[Json]:
    raw = (event.get("event") for event in events if event["type"] == "RAW")
    return [each for each in raw if isinstance(each, dict) and each.get("event") == name]


def _decoded(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError:
        return text
