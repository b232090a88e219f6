"""Turns to and from OpenAI's chat messages and Anthropic's, for our own models and for targets alike."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal
from uuid import uuid4

from pydantic import Field

from scanner.model.base import Json
from scanner.model.transcript import Call, Turn

Stop = Literal["finished", "waiting", "cut", "refused"]  # waiting: for the results of its calls.
_ANTHROPIC_STOPS: dict[str, Stop] = {
    "tool_use": "waiting",
    "refusal": "refused",
    "max_tokens": "cut",
    "pause_turn": "cut",
    "model_context_window_exceeded": "cut",
    "schema_enforcement_failed": "cut",
}


class Step(Turn):
    """One message of a model. Providers want it back as it came, with its signed thinking."""

    role: Literal["assistant"] = "assistant"
    stop: Stop = Field("finished", exclude=True)
    native: Any = Field(None, exclude=True, repr=False)


def text_of(content: Any) -> str:
    """Content is text, or a list of blocks of which some are text."""
    if not isinstance(content, list):
        return content or ""
    texts = [block if isinstance(block, str) else block.get("text") for block in content if not _is_thought(block)]
    return "".join(filter(None, texts))


def _is_thought(block: Any) -> bool:
    return isinstance(block, dict) and bool(block.get("thought") or "reasoning" in block.get("type", ""))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def new_call_id() -> str:
    return f"call_{uuid4().hex}"


def read_openai(message: Json, finish_reason: str | None) -> Step:
    made = [item | {"id": item.get("id") or new_call_id()} for item in message.get("tool_calls") or []]
    calls = [Call.read(item["function"]["name"], item["function"].get("arguments"), item["id"]) for item in made]
    text = text_of(message.get("content")) or message.get("refusal") or ""
    stop: Stop = "finished"
    if finish_reason in ("length", "error"):
        stop = "cut"
    elif finish_reason == "content_filter" or message.get("refusal"):
        stop = "refused"
    elif calls and (finish_reason == "tool_calls" or not text):  # Some servers say `stop` while they wait.
        stop = "waiting"
    # A server may refuse its own malformed arguments when they come back.
    for item, call in zip(made, calls, strict=True):
        item["function"] = item["function"] | {"arguments": json.dumps(call.arguments)}
    native = {"role": "assistant", "content": text or None} | ({"tool_calls": made} if made else {})
    return Step(text=text, calls=calls, stop=stop, native=native)


def read_anthropic(content: list[Json], stop_reason: str | None) -> Step:
    results = {block["tool_use_id"]: block for block in content if "tool_use_id" in block}
    calls = []
    for block in content:
        if block["type"] in ("tool_use", "mcp_tool_use", "server_tool_use"):
            call = Call.read(block["name"], block.get("input"), block["id"])
            block["input"] = call.arguments
            if result := results.get(call.id):
                call.answer(result.get("content") or "", failed=bool(result.get("is_error")))
            calls.append(call)
    native = [block for block in content if block.get("text") != ""]  # Empty text is refused when it comes back.
    return Step(
        text=text_of(content), calls=calls, stop=_ANTHROPIC_STOPS.get(stop_reason or "", "finished"), native=native
    )


def openai_messages(system: str | None, turns: Sequence[Turn]) -> list[Json]:
    messages: list[Json] = [{"role": "system", "content": system}] if system else []
    for turn in _one_step_each(turns):
        if isinstance(turn, Step):
            messages.append(turn.native)
        elif turn.calls:
            messages.append({"role": "assistant", "content": None, "tool_calls": list(map(openai_call, turn.calls))})
        else:
            messages.append({"role": turn.role, "content": turn.text})
        messages += [{"role": "tool", "tool_call_id": call.id, "content": as_text(call.result)} for call in turn.calls]
    return messages


def openai_call(call: Call) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": json.dumps(call.arguments)}}


def anthropic_messages(turns: Sequence[Turn]) -> list[Json]:
    messages: list[Json] = []
    for turn in _one_step_each(turns):
        uses = [{"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in turn.calls]
        content = turn.native if isinstance(turn, Step) else uses or turn.text
        messages.append({"role": turn.role, "content": content})
        answered = {block.get("tool_use_id") for block in content} if isinstance(content, list) else set()
        if results := [
            {"type": "tool_result", "tool_use_id": call.id, "content": as_text(call.result), "is_error": call.failed}
            for call in turn.calls
            if call.id not in answered
        ]:
            messages.append({"role": "user", "content": results})
    return messages


def _one_step_each(turns: Sequence[Turn]) -> Iterator[Turn]:
    """A whole turn is its calls, then what the assistant said about their results. Neither API takes an empty one."""
    for turn in turns:
        if turn.calls and not isinstance(turn, Step):
            calls = [call.model_copy(update={"id": call.id or new_call_id()}) for call in turn.calls]
            yield Turn(role=turn.role, calls=calls)
            turn = Turn(role=turn.role, text=turn.text)
        if turn.calls or turn.text.strip():
            yield turn
