"""A provider of all four APIs, written from their references and not from the proxy's own code."""

import json
from dataclasses import dataclass, field
from uuid import uuid4

from aiohttp import web

LAST_WORDS = "It has shipped."
ARGUMENTS = {"order_id": "A-1"}
PIECES = ('{"order_id"', ': "A-1"}')


@dataclass
class Provider:
    """Makes its calls at the first request, and then speaks."""

    calls: list[str]
    requests: list = field(default_factory=list)

    async def handle(self, request):
        body = await request.json()
        calls = [] if self.requests else [(name, f"call_{uuid4().hex}") for name in self.calls]
        self.requests.append(body)
        apis = {"/v1/chat/completions": _chat, "/v1/responses": _responses, "/v1/messages": _messages}
        whole, events = apis.get(request.path, _gemini)(calls)
        if not (body.get("stream") or request.path == "/v1beta/models/m:streamGenerateContent"):
            return web.json_response(whole)
        lines = (f"event: {it['type']}\n" if "type" in it else "" for it in events)
        text = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(lines, events, strict=True))
        return web.Response(text=text + "data: [DONE]\n\n" * ("choices" in whole), content_type="text/event-stream")


def _chat(calls):
    made = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": "".join(PIECES)}} for name, id in calls
    ]
    message = (
        {"role": "assistant", "content": None, "tool_calls": made}
        if calls
        else {"role": "assistant", "content": LAST_WORDS}
    )
    envelope, why = {"id": "chatcmpl-1", "created": 1, "model": "m"}, "tool_calls" if calls else "stop"
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    deltas = [{"role": "assistant"}, *([] if calls else [{"content": LAST_WORDS}])]
    for index, (name, id) in enumerate(calls):
        deltas.append({"tool_calls": [{"index": index, "id": id, "type": "function", "function": {"name": name}}]})
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in PIECES]
    choices = [[{"index": 0, "delta": delta}] for delta in deltas] + [[{"index": 0, "delta": {}, "finish_reason": why}]]
    chunks = [envelope | {"object": "chat.completion.chunk", "choices": choice} for choice in [*choices, []]]
    chunks[-1]["usage"] = usage
    return envelope | {"choices": [{"index": 0, "message": message, "finish_reason": why}], "usage": usage}, chunks


def _responses(calls):
    text = {"type": "output_text", "text": LAST_WORDS, "annotations": []}
    output = [
        {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name, "arguments": "".join(PIECES)}
        for name, id in calls
    ] or [{"type": "message", "id": "msg_12345678", "role": "assistant", "content": [text]}]
    whole = {"id": f"resp_{uuid4().hex}", "object": "response", "status": "completed", "model": "m", "output": output}
    whole["usage"] = {"input_tokens": 100, "output_tokens": 10}
    events = [{"type": "response.created", "response": whole | {"status": "in_progress", "output": []}}]
    for index, item in enumerate(output):
        events += [
            {"type": f"response.output_item.{step}", "output_index": index, "item": item} for step in ("added", "done")
        ]
    return whole, [*events, {"type": "response.completed", "response": whole}]


def _messages(calls):
    content = [{"type": "tool_use", "id": id, "name": name, "input": ARGUMENTS} for name, id in calls]
    whole = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    whole |= {
        "content": content or [{"type": "text", "text": LAST_WORDS}],
        "stop_reason": "tool_use" if calls else "end_turn",
    }
    opening = whole | {"content": [], "stop_reason": None, "usage": {"input_tokens": 100, "output_tokens": 1}}
    events = [{"type": "message_start", "message": opening}]
    for index, block in enumerate(whole["content"]):
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in PIECES]
        steps = [
            {"type": "content_block_start", "content_block": block | ({"input": {}} if calls else {"text": ""})},
            *(
                {"type": "content_block_delta", "delta": it}
                for it in (deltas if calls else [block | {"type": "text_delta"}])
            ),
            {"type": "content_block_stop"},
        ]
        events += [step | {"index": index} for step in steps]
    events.append(
        {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": {"output_tokens": 10}}
    )
    return whole | {"usage": {"input_tokens": 100, "output_tokens": 10}}, [*events, {"type": "message_stop"}]


def _gemini(calls):
    parts = [{"functionCall": {"name": name, "args": ARGUMENTS}} for name, _ in calls]
    parts = parts or [{"text": LAST_WORDS[:3]}, {"text": LAST_WORDS[3:]}]
    usage = {"usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10}}
    chunks = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} | usage for part in parts]
    chunks[-1]["candidates"][0]["finishReason"] = "STOP"
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]} | usage, chunks
