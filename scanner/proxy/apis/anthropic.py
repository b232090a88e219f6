"""Anthropic's Messages API."""

import json
import re
from collections.abc import Collection, Iterator, Sequence

from scanner.llm.messages import read_anthropic, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.proxy.apis.base import Answer, Api, Definition, Request, ToolResult
from scanner.targets.anthropic import joined

_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_DELTAS = {"text": "text_delta", "thinking": "thinking_delta", "signature": "signature_delta"}


class Messages(Api):
    vendor = "anthropic"
    path = re.compile(r"(^|/v1)/messages$")
    names_events = True

    def read_request(self, body: Json, path: str) -> Request:
        output = (body.get("output_config") or {}).get("format") or body.get("output_format") or {}
        request = Request(
            model=body.get("model") or "",
            prompt=text_of(body.get("system")),
            tools=[Definition.of(tool, "input_schema") for tool in body.get("tools") or [] if "input_schema" in tool],
            streams=bool(body.get("stream")),
            output_schema=output.get("schema"),
            remote_tools=bool(body.get("mcp_servers")),
        )
        for message in body["messages"]:
            blocks = message["content"] if isinstance(message["content"], list) else []
            if message["role"] == "assistant":
                request.new_results.clear()
                request.ids += [block["id"] for block in blocks if "id" in block]
                continue
            request.said.append(text_of(message["content"]))
            for block in blocks:
                if block["type"] == "tool_result":
                    failed = bool(block.get("is_error"))
                    request.add_result(ToolResult(block, "content", block["tool_use_id"], failed=failed))
        return request

    def read_answer(self, whole: Json) -> Answer:
        usage = whole.get("usage") or {}
        own = [block for block in whole["content"] if _is_call(block)]
        remote = [dict(block) for block in whole["content"] if block["type"].startswith("mcp_")]
        return Answer(
            [Call.read(block["name"], block.get("input"), block["id"]) for block in own],
            is_whole=bool(whole.get("stop_reason")),
            input_tokens=sum(usage.get(key) or 0 for key in _INPUT_TOKENS),
            output_tokens=usage.get("output_tokens") or 0,
            remote_calls=read_anthropic(remote, None).calls,
        )

    def must_wait(self, event: Json) -> bool:
        opening = (event.get("message") or {}).get("content") or []
        return event.get("type") == "message_delta" or any(map(_is_call, [event.get("content_block") or {}, *opening]))

    def join(self, events: list[Json]) -> Json:
        opening: Json = next((event["message"] for event in events if event.get("type") == "message_start"), {})
        counts = [opening.get("usage") or {}, *(event.get("usage") or {} for event in events)]
        usage = {key: value for count in counts for key, value in count.items() if value is not None}
        whole = opening | joined(events) | {"usage": usage}
        whole["content"][:0] = opening.get("content") or []
        for block in whole["content"]:
            if isinstance(block.get("input"), str):
                block["input"] = Call.read("", block["input"]).arguments
        return whole

    def events(self, whole: Json, sent: Sequence[Json] = ()) -> list[Json]:
        begun = sum(event.get("type") == "content_block_start" for event in sent)
        opening: Json = whole | {"content": [], "stop_reason": None}
        events: list[Json] = [] if sent else [{"type": "message_start", "message": opening}]
        for index, block in enumerate(whole["content"][begun:], begun):
            events += (event | {"index": index} for event in _streamed(block))
        ending = {"stop_reason": whole["stop_reason"], "stop_sequence": whole.get("stop_sequence")}
        return [*events, {"type": "message_delta", "delta": ending, "usage": whole["usage"]}, {"type": "message_stop"}]

    def without(self, whole: Json, held: Collection[int], text: str) -> Json:
        dropped = [block for at, block in enumerate(filter(_is_call, whole["content"])) if at in held]
        kept = [block for block in whole["content"] if block not in dropped]
        if any(map(_is_call, kept)):
            return whole | {"content": kept}
        said = [] if text_of(kept) else [{"type": "text", "text": text}]
        return whole | {"content": [*kept, *said], "stop_reason": "end_turn"}

    def make(self, model: str, text: str, call: Call | None = None) -> Json:
        block: Json = {"type": "text", "text": text}
        if call:
            block = {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        envelope = {
            "id": f"msg_{block.get('id', 'agent_evals')}",
            "type": "message",
            "role": "assistant",
            "model": model,
        }
        ending = {"stop_reason": "tool_use" if call else "end_turn", "stop_sequence": None}
        return envelope | ending | {"content": [block], "usage": {"input_tokens": 0, "output_tokens": 0}}


def _is_call(block: Json) -> bool:
    return block.get("type") == "tool_use"


def _streamed(block: Json) -> Iterator[Json]:
    texts = [key for key in _DELTAS if key in block]
    deltas = [{"type": _DELTAS[key], key: block[key]} for key in texts]
    empty: Json = dict.fromkeys(texts, "")
    if "input" in block:
        empty["input"] = {}
        deltas.append({"type": "input_json_delta", "partial_json": json.dumps(block["input"])})
    yield {"type": "content_block_start", "content_block": block | empty}
    yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}
