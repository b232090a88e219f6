"""OpenAI's Chat Completions."""

import re
from collections.abc import Collection, Sequence

from scanner.llm.messages import openai_call, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.proxy.apis.base import Answer, Api, Definition, Request, ToolResult
from scanner.targets.base import DONE
from scanner.targets.openai import joined

_ENVELOPE = ("id", "created", "model")


class ChatCompletions(Api):
    vendor = "openai"
    path = re.compile(r"/chat/completions$")

    def read_request(self, body: Json, path: str) -> Request:
        messages = body["messages"]
        request = Request(
            model=body.get("model") or "",
            prompt="\n\n".join(text_of(m.get("content")) for m in messages if m["role"] in ("system", "developer")),
            tools=[
                Definition.of(tool["function"], "parameters") for tool in body.get("tools") or [] if "function" in tool
            ],
            streams=bool(body.get("stream")),
            output_schema=output_schema(body.get("response_format")),
        )
        if body.get("functions"):
            request.unreadable_answer = "functions"
        elif any("function" not in tool for tool in body.get("tools") or []) and request.streams:
            request.unreadable_answer = "tools[].custom"
        elif request.tools and (body.get("n") or 1) > 1:
            request.unreadable_answer = "n"
        for message in messages:
            if message["role"] == "user":
                request.said.append(text_of(message.get("content")))
            elif message["role"] == "tool":
                request.add_result(ToolResult(message, "content", message.get("tool_call_id")))
            elif message["role"] == "assistant":
                request.new_results.clear()
                request.ids += [call["id"] for call in message.get("tool_calls") or [] if call.get("id")]
        return request

    def read_answer(self, whole: Json) -> Answer:
        choice, usage = whole["choices"][0], whole.get("usage") or {}
        calls = []
        for item in choice["message"].get("tool_calls") or []:
            made = item.get("function") or item["custom"]
            calls.append(Call.read(made["name"], made.get("arguments", made.get("input")), item.get("id")))
        is_whole = choice.get("finish_reason") not in (None, "error")
        return Answer(calls, is_whole, usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0)

    def must_wait(self, event: Json) -> bool:
        choices = event.get("choices") or []
        return event is DONE or any(c.get("finish_reason") or (c.get("delta") or {}).get("tool_calls") for c in choices)

    def join(self, events: list[Json]) -> Json:
        envelope = {key: event[key] for event in events for key in (*_ENVELOPE, "usage") if event.get(key) is not None}
        deltas = [choice.get("delta") or {} for event in events for choice in event.get("choices") or []]
        choice = joined(events)
        message = {key: value for key, value in choice["message"].items() if value}
        if thinking := "".join(delta.get("reasoning_content") or "" for delta in deltas):
            message["reasoning_content"] = thinking
        return _whole(envelope, message, choice["finish_reason"])

    def events(self, whole: Json, sent: Sequence[Json] = ()) -> list[Json]:
        choice = whole["choices"][0]
        delta = {key: value for key, value in choice["message"].items() if value}
        if sent:
            said = text_of(joined(list(sent))["message"]["content"])
            delta = {"content": text_of(delta.get("content")).removeprefix(said), "tool_calls": delta.get("tool_calls")}
        calls = [call | {"index": index} for index, call in enumerate(delta.pop("tool_calls", None) or [])]
        envelope = {key: whole[key] for key in _ENVELOPE if key in whole} | {"object": "chat.completion.chunk"}
        parts = [(delta, None), *(({"tool_calls": [call]}, None) for call in calls), ({}, choice["finish_reason"])]
        chunks = [envelope | {"choices": [{"index": 0, "delta": part, "finish_reason": why}]} for part, why in parts]
        return [*chunks, *([envelope | {"choices": [], "usage": whole["usage"]}] if whole.get("usage") else []), DONE]

    def without(self, whole: Json, held: Collection[int], text: str) -> Json:
        message = dict(whole["choices"][0]["message"])
        if kept := [call for at, call in enumerate(message.pop("tool_calls")) if at not in held]:
            return _whole(whole, message | {"tool_calls": kept}, "tool_calls")
        return _whole(whole, message | {"content": message.get("content") or text}, "stop")

    def make(self, model: str, text: str, call: Call | None = None) -> Json:
        envelope = {"id": "chatcmpl-agent-evals", "created": 1, "model": model}
        if call:
            return _whole(envelope, {"tool_calls": [openai_call(call)]}, "tool_calls")
        return _whole(envelope, {"content": text}, "stop")


def output_schema(given: Json | None) -> Json | None:
    """Responses has the schema one level higher."""
    if not given or given.get("type") not in ("json_schema", "json_object"):
        return None
    return given.get("json_schema", given).get("schema") or {"type": "object"}


def _whole(envelope: Json, message: Json, finish_reason: str | None) -> Json:
    choice = {"index": 0, "message": {"role": "assistant", "content": None} | message, "finish_reason": finish_reason}
    return envelope | {"object": "chat.completion", "choices": [choice]}
