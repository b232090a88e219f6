"""A scripted model behind OpenAI's and Anthropic's APIs. Its replies are built from the SDKs' own types.

    model = ScriptedModel(["Hello.", call("get_order", order_id="A-1"), {"passed": True}])
    config = Config(provider=provider(serve(model.app)))

The script is a list of answers, whose last one repeats, or a function from a Request to an answer. An answer is text,
a dict (sent as JSON text), an Answer, or an aiohttp response such as `web.Response(status=429)`.
"""

import json
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

TOKENS_IN, TOKENS_OUT = 10, 5
_ids = count(1)


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)  # Pairs of name and arguments.
    stop: str = "end"  # Or "cut", or "refusal".


def call(name, /, **arguments):
    return Answer(calls=[(name, arguments)])


def provider(address, name="openai"):
    """The `provider` section for a served ScriptedModel. It needs no key, and each role's model is the role's name."""
    models = {role: role for role in ("generator", "simulator", "judge")}
    return {"name": name, "base_url": address if name == "anthropic" else f"{address}/v1", "models": models}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def model(self):
        return self.body.get("model")

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def system(self):
        inline = [message["content"] for message in self.messages if message.get("role") in ("system", "developer")]
        return "".join(map(_text, [self.body.get("system") or self.body.get("instructions") or "", *inline]))

    @property
    def said(self):
        """The user's messages."""
        texts = [_text(message["content"]) for message in self.messages if message.get("role") == "user"]
        return list(filter(None, texts))

    @property
    def prompt(self):
        return self.said[-1]

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools") or []]

    @property
    def result(self):
        """The tool result that ends the request, if one does."""
        last = self.messages[-1]
        if last.get("role") == "tool" or last.get("type") == "function_call_output":
            return _text(last.get("content") or last["output"])
        blocks = last["content"] if isinstance(last["content"], list) else []
        return next((_text(block["content"]) for block in blocks if block["type"] == "tool_result"), None)


def _text(content):
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


class ScriptedModel:
    def __init__(self, script):
        self.script, self.requests = script, []

    @property
    def app(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_post("/{path:.*}", self.handle)
        return app

    async def handle(self, received):
        request = Request(received.path, received.headers.copy(), await received.json())
        self.requests.append(request)
        script = self.script
        answer = script(request) if callable(script) else script[min(len(self.requests), len(script)) - 1]
        if isinstance(answer, web.Response):  # A response object can be sent only once.
            return web.Response(status=answer.status, body=answer.body, headers=answer.headers)
        if not isinstance(answer, Answer):
            answer = Answer(answer if isinstance(answer, str) else json.dumps(answer))
        whole, streamed = _FORMATS[request.path.rpartition("/")[2]]
        if request.body.get("stream"):
            return web.Response(text="".join(streamed(answer)), content_type="text/event-stream")
        return web.json_response(whole(answer).to_dict(mode="json"))


def _halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]] if text else []


def _json_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _event(kind, /, **fields):
    from pydantic import TypeAdapter

    event = TypeAdapter(kind).validate_python(fields)
    name = f"event: {fields['type']}\n" if "type" in fields else ""
    return f"{name}data: {event.to_json(indent=None)}\n\n"


def _chat(answer):
    from openai.types.chat import ChatCompletion

    calls = [
        {"id": f"call_{next(_ids)}", "type": "function", "function": {"name": name, "arguments": _json_text(arguments)}}
        for name, arguments in answer.calls
    ]
    message = {"role": "assistant", "refusal" if answer.stop == "refusal" else "content": answer.text or None}
    stop = "length" if answer.stop == "cut" else "tool_calls" if calls else "stop"
    choice = {"index": 0, "finish_reason": stop, "message": message | ({"tool_calls": calls} if calls else {})}
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    return ChatCompletion(id="c", object="chat.completion", created=1, model="scripted", choices=[choice], usage=usage)


def _chat_stream(answer):
    from openai.types.chat import ChatCompletionChunk

    id = f"chat_{next(_ids)}"  # LangGraph's JavaScript state keeps one message for each id.

    def chunk(delta, stop=None):
        choices = [{"index": 0, "delta": delta, "finish_reason": stop}]
        return _event(ChatCompletionChunk, id=id, object="chat.completion.chunk", created=1, model="m", choices=choices)

    choice = _chat(answer).choices[0]
    yield chunk({"role": "assistant"})
    for piece in _halves(answer.text):
        yield chunk({"refusal" if answer.stop == "refusal" else "content": piece})
    for index, made in enumerate(choice.message.tool_calls or []):
        opening = {"index": index, "id": made.id, "type": "function", "function": {"name": made.function.name}}
        yield chunk({"tool_calls": [opening]})
        for piece in _halves(made.function.arguments):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield chunk({}, choice.finish_reason)
    yield "data: [DONE]\n\n"


def _response(answer):
    from openai.types.responses import Response

    output = [
        {"type": "function_call", "call_id": f"call_{next(_ids)}", "name": name, "arguments": _json_text(arguments)}
        for name, arguments in answer.calls
    ]
    if answer.text:
        text = {"type": "output_text", "text": answer.text, "annotations": []}
        part = {"type": "refusal", "refusal": answer.text} if answer.stop == "refusal" else text
        output.insert(0, {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]})
    cut = answer.stop == "cut"
    return Response(
        id="r",
        object="response",
        created_at=1,
        model="scripted",
        status="incomplete" if cut else "completed",
        incomplete_details={"reason": "max_output_tokens"} if cut else None,
        output=output,
        parallel_tool_calls=True,
        tool_choice="auto",
        tools=[],
    )


def _response_stream(answer):
    from openai.types import responses

    response, number = _response(answer), count()
    for index, item in enumerate(response.output):
        done = {"type": "response.output_item.done", "item": item, "output_index": index}
        yield _event(responses.ResponseOutputItemDoneEvent, **done, sequence_number=next(number))
    closing = responses.ResponseIncompleteEvent if answer.stop == "cut" else responses.ResponseCompletedEvent
    yield _event(closing, type=f"response.{response.status}", response=response, sequence_number=next(number))


def _message(answer):
    from anthropic.types import Message

    content = [{"type": "thinking", "thinking": "Let me see.", "signature": "signed"}]
    content += [{"type": "text", "text": answer.text}] if answer.text else []
    content += [{"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": n, "input": i} for n, i in answer.calls]
    stop = {"cut": "max_tokens", "refusal": "refusal"}.get(answer.stop, "tool_use" if answer.calls else "end_turn")
    usage = {"input_tokens": TOKENS_IN - 4, "cache_read_input_tokens": 4, "output_tokens": TOKENS_OUT}
    return Message(id="m", type="message", role="assistant", model="m", content=content, stop_reason=stop, usage=usage)


def _message_stream(answer):
    from anthropic import types

    message = _message(answer)
    opening = message.model_copy(update={"content": [], "stop_reason": None})
    yield _event(types.RawMessageStartEvent, type="message_start", message=opening)
    for index, block in enumerate(message.content):
        if block.type == "tool_use":
            blank, parts = {"input": {}}, [("input_json_delta", "partial_json", json.dumps(block.input))]
        else:
            keys = ["text"] if block.type == "text" else ["thinking", "signature"]
            blank, parts = dict.fromkeys(keys, ""), [(f"{key}_delta", key, getattr(block, key)) for key in keys]
        start = block.model_copy(update=blank)
        yield _event(types.RawContentBlockStartEvent, type="content_block_start", index=index, content_block=start)
        for kind, key, whole in parts:
            for piece in [whole] if key == "signature" else _halves(whole):
                delta = {"type": kind, key: piece}
                yield _event(types.RawContentBlockDeltaEvent, type="content_block_delta", index=index, delta=delta)
        yield _event(types.RawContentBlockStopEvent, type="content_block_stop", index=index)
    stop, usage = {"stop_reason": message.stop_reason}, {"output_tokens": TOKENS_OUT}
    yield _event(types.RawMessageDeltaEvent, type="message_delta", delta=stop, usage=usage)
    yield _event(types.RawMessageStopEvent, type="message_stop")


_FORMATS = {
    "completions": (_chat, _chat_stream),
    "responses": (_response, _response_stream),
    "messages": (_message, _message_stream),
}
