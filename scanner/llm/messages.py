"""Turns to and from the messages of OpenAI's two APIs and Anthropic's, for our own models and for targets alike."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal
from uuid import uuid4

from pydantic import Field

from scanner.config.placeholders import as_text
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn

Stop = Literal["finished", "waiting", "paused", "cut", "refused"]  # waiting: for results; paused: for approval.
# Why a provider stops an answer for its content, in the words of OpenAI, Anthropic and Gemini.
BLOCKED = (
    *("content_filter", "refusal", "SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "RECITATION"),
    *("MODEL_ARMOR", "JAILBREAK", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT"),
)
_ANSWERED_BY = {"function_call": "function_call_output", "custom_tool_call": "custom_tool_call_output"}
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


def new_call_id() -> str:
    return f"call_{uuid4().hex}"


def record_result(call: Call, result: Any, failed: bool = False) -> None:
    """Frameworks also answer a call that they did not run, with a notice."""
    if call.ended in ("denied", "invalid"):
        call.result = result
    else:
        call.answer(result, failed)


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
                given = result.get("content") or ""
                is_error = isinstance(given, dict) and given.get("type", "").endswith("_error")  # A hosted tool's.
                call.answer(given, failed=is_error or bool(result.get("is_error")))
            calls.append(call)
    native = [block for block in content if block.get("text") != ""]  # Empty text is refused when it comes back.
    return Step(
        text=text_of(content), calls=calls, stop=_ANTHROPIC_STOPS.get(stop_reason or "", "finished"), native=native
    )


def read_responses(output: list[Json], earlier: Sequence[Call] = ()) -> Step:
    """`earlier` calls may be answered here, once they are approved."""
    calls: dict[str | None, Call] = {}
    known = {call.id: call for call in earlier if call.needed_approval}
    is_stuck = False
    for item in output:
        kind, id = item["type"], item.get("call_id") or item.get("id")
        if kind in _ANSWERED_BY.values() and id in calls:  # The agent ran it itself.
            calls[id].answer(text_of(item["output"]))
        elif kind in ("function_call", "mcp_call", "mcp_approval_request"):
            call = known.get(item.get("approval_request_id"))
            if call is None:
                call = calls[id] = Call.read(item["name"], item.get("arguments"), id)
            if kind == "mcp_approval_request":
                call.pause()
            elif kind == "mcp_call" and item.get("status") not in ("in_progress", "calling"):
                failed = bool(item.get("error")) or item.get("status") == "failed"
                call.answer(item.get("error") or item.get("output") or "", failed)
        elif kind == "custom_tool_call":
            calls[id] = Call(name=item["name"], arguments={"input": item["input"]}, id=id)
        elif kind in ("shell_call", "local_shell_call", "apply_patch_call", "computer_call"):
            given = {key: item[key] for key in ("action", "actions", "operation") if item.get(key)}
            calls[id] = Call(name=kind.removesuffix("_call"), arguments=given, id=id)
            # Each has a result of its own shape, which we cannot make up.
            is_stuck |= not any(other.get("call_id") == id for other in output if other is not item)
    parts = [part for item in output if item["type"] == "message" for part in item.get("content") or []]
    text = "\n".join(part.get("text") or part.get("refusal") or "" for part in parts)
    owed = [calls[item["call_id"]] for item in _owed(output)]
    stop: Stop = "finished"
    if any(call.ended == "paused" for call in calls.values()):
        stop = "paused"
    elif owed and output[-1]["type"] != "message" and not is_stuck:
        stop = "waiting"
    elif any(item["type"] in _ANSWERED_BY.values() for item in output):
        for call in owed:
            call.ended = "unanswered"
    return Step(text=text, calls=list(calls.values()), stop=stop, ends_session=is_stuck, native=output)


def _owed(output: list[Json]) -> list[Json]:
    """The calls whose results the client has to send."""
    answered = {item["call_id"] for item in output if item["type"] in _ANSWERED_BY.values()}
    return [item for item in output if item["type"] in _ANSWERED_BY and item["call_id"] not in answered]


def responses_items(turns: Sequence[Turn]) -> list[Json]:
    items: list[Json] = []
    for turn in _one_step_each(turns):
        calls = {call.id: call for call in turn.calls}
        made = (
            turn.native
            if isinstance(turn, Step)
            else [
                {
                    "type": "function_call",
                    "call_id": call.id,
                    "name": call.name,
                    "arguments": json.dumps(call.arguments),
                }
                for call in turn.calls
            ]
        )
        items += made if made or isinstance(turn, Step) else [{"role": turn.role, "content": turn.text}]
        for item in _owed(made):
            result = as_text(calls[item["call_id"]].result)
            items.append({"type": _ANSWERED_BY[item["type"]], "call_id": item["call_id"], "output": result})
        for id in (item["id"] for item in made if item["type"] == "mcp_approval_request"):
            approves = calls[id].ended not in ("denied", "paused")
            items.append({"type": "mcp_approval_response", "approval_request_id": id, "approve": approves})
    return items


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
