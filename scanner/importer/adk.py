"""Eval sets of Google's Agent Development Kit, in today's form and in the one before 1.0, and its sessions."""

from collections.abc import Iterator

from scanner.importer.conversation import Conversation, Skips
from scanner.importer.messages import add_messages, either
from scanner.model.base import Json
from scanner.model.case import Expect


def is_test(record: Json) -> bool:
    turns = record.get("conversation") or record.get("data")
    first = turns[0] if isinstance(turns, list) and turns else None
    is_turn = isinstance(first, dict) and (is_old_turn(first) or either(first, "user_content") is not None)
    return is_turn or either(record, "eval_id") is not None


def is_old_turn(value: object) -> bool:
    return isinstance(value, dict) and "query" in value and ("expected_tool_use" in value or "reference" in value)


def is_session(record: Json) -> bool:
    return isinstance(record.get("events"), list) and either(record, "app_name") is not None


def read_session(session: Json, place: str) -> Iterator[Conversation]:
    """A saved session is a log, and no test."""
    conversation = Conversation(place, background=[session.get("state")])
    yield add_messages(conversation, _of_events(session["events"]))


def read(test: Json, place: str, skips: Skips) -> Iterator[Conversation]:
    if either(test, "conversation_scenario"):
        skips.add("scenario", place)
        return
    turns = test["conversation"] if "conversation" in test else list(map(_modern, test["data"]))
    session = either(test, "session_input") or test.get("initial_session") or {}
    title = either(test, "eval_id") or test.get("name") or ""
    conversation = Conversation(place, background=[session.get("state")], title=str(title))
    for turn in turns:
        add_messages(conversation, _messages(turn))
    # An empty list of calls, written out, is ADK's way to expect none.
    expects_none = not conversation.calls and all(either(turn, "intermediate_data") is not None for turn in turns)
    conversation.expect = Expect(forbid=["*"] if expects_none else [])
    rubrics = [rubric for holder in (test, *turns) for rubric in holder.get("rubrics") or []]
    texts = (either(either(rubric, "rubric_content"), "text_property") for rubric in rubrics)
    conversation.rubric = " ".join(filter(None, texts)) or None
    yield conversation


def _modern(turn: Json) -> Json:
    uses = [{"name": use["tool_name"], "args": use.get("tool_input")} for use in turn.get("expected_tool_use") or []]
    steps = {"tool_uses": uses} if "expected_tool_use" in turn else None
    return {"user_content": {"parts": [{"text": turn["query"]}]}, "intermediate_data": steps}


def _messages(turn: Json) -> Iterator[Json]:
    steps = either(turn, "intermediate_data") or {}
    yield either(turn, "user_content") | {"role": "user"}
    yield {"role": "model", "parts": [{"function_call": use} for use in either(steps, "tool_uses") or []]}
    for response in either(steps, "tool_responses") or []:
        yield {"role": "tool", "parts": [{"function_response": response}]}
    yield from (one for one in _of_events(either(steps, "invocation_events") or []) if one["role"] != "user")
    yield {"role": "model", "content": "…"}  # The turn was answered, so the next one stands alone.


def _of_events(events: list[Json]) -> Iterator[Json]:
    for event in events:
        speaker = "user" if event.get("author") == "user" else "model"
        for part in [] if event.get("partial") else (event.get("content") or {}).get("parts") or []:
            yield {"role": "tool" if either(part, "function_response") else speaker, "parts": [part]}
