"""What `doctor` proposes for an API that it does not know must work when pasted."""

import json
import re

import pytest
import yaml
from aiohttp import web
from pydantic import BaseModel, ValidationError

from tests.targets.talk import answering
from tests.targets.test_http_streams import sse


class Input(BaseModel):
    text: str


class Request(BaseModel):
    user_id: str
    input: Input
    stream: bool
    thread_id: str | None = None


def reply_to(text):
    calls = [{"name": "get_order", "arguments": {"order_id": "A-1"}}] if "order" in text else []
    return {"data": {"answer": f"About {text}", "used": calls}}


def validating(*other_paths, documented):
    """It refuses a body as FastAPI does."""

    async def chat(request):
        try:
            return web.json_response(reply_to(Request.model_validate(await request.json()).input.text))
        except ValidationError as error:
            detail = [each | {"loc": ["body", *each["loc"]]} for each in json.loads(error.json())]
            return web.json_response({"detail": detail}, status=422)

    schema = Request.model_json_schema(ref_template="#/components/schemas/{model}")
    operation = {"post": {"requestBody": {"content": {"application/json": {"schema": schema}}}}}
    paths = dict.fromkeys([*other_paths, "/v2/chat"], operation)
    app = web.Application()
    app.router.add_post("/v2/chat", chat)
    if documented:
        app.router.add_get("/openapi.json", answering({"paths": paths, "components": {"schemas": schema["$defs"]}}))
    return app


def proposed(output):
    block = output.partition("Under `target`, set")[2]
    return yaml.safe_load(block[2:] if block.startswith(":") else "\n".join(re.findall(r"`(.*?)`", block)))


def follow(doctor, handler, config):
    first = doctor(handler(), json.dumps({"target": config}))
    keys = proposed(first.output)
    assert (first.exit_code, "ok   target" in first.output) == (3, False)
    assert doctor(handler(), json.dumps({"target": config | keys})).exit_code == 0
    return keys


def test_the_body_comes_from_a_422(doctor):
    keys = follow(doctor, lambda: validating(documented=False), {"path": "/v2/chat"})
    assert keys["body"] == {"input": {"text": "{{message}}"}, "user_id": "{{session}}", "stream": False}


def test_path_and_body_come_from_openapi_and_no_other_operation_is_tried(doctor):
    refund = answering({})

    def server():
        app = validating("/refund", documented=True)
        app.router.add_post("/refund", refund)
        return app

    keys = follow(doctor, server, {})
    assert (keys["path"], keys["body"]["thread_id"], refund.received) == ("/v2/chat", "{{session}}", [])


@pytest.mark.parametrize("config", [{}, {"tool_calls": False}, {"body": {"message": "{{message}}"}}])
def test_a_server_that_looks_for_the_message_elsewhere_is_never_ok(doctor, config):
    replies = (f"How can I help? ({number})" for number in range(999))  # They differ, as a model's do.

    async def lenient(request):
        question = (await request.json()).get("question") if request.can_read_body else None
        answer = reply_to(question)["data"] if question else {"answer": next(replies), "used": []}
        return web.json_response({"reply": answer["answer"], "tool_calls": answer["used"]})

    assert follow(doctor, lambda: lenient, config) == {"body": {"question": "{{message}}"}}


def test_an_agent_that_will_not_repeat_things_is_ok_if_it_insists_on_a_message(doctor):
    async def strict(request):
        return web.json_response({"reply": "Only orders."}, status=200 if "q" in await request.json() else 400)

    output = doctor(strict, 'target: {body: {q: "{{message}}"}, tool_calls: false}').output
    assert "ok   target" in output and "Each message stands alone" in output


def test_a_streams_text_calls_results_and_end_are_found(doctor):
    async def streaming(request):
        text = (await request.json())["messages"][-1]["content"] if request.can_read_body else ""
        call = {"type": "action", "label": "get_order", "detail": {"tool_args": {"order_id": "A-1"}}}
        steps = [call, {"type": "tool_result", "detail": {"tool_result": "shipped"}}] if "order" in text else []
        said = [{"type": "user", "text": text}, {"type": "thinking", "text": "Hmm. " * 40}]
        tokens = [{"type": "chunk", "text": word} for word in ("About ", text)]
        return web.Response(text=sse(*said, *steps, *tokens, {"type": "done"}), content_type="text/event-stream")

    assert follow(doctor, lambda: streaming, {}) == {
        "reply_field": "[type=chunk].text",
        "stream_end": "[type=done]",
        "tool_calls_field": "[type=action]",
        "tool_results_field": "[type=tool_result]",
        "call_fields": {"name": "label", "arguments": "detail.tool_args", "result": "detail.tool_result"},
    }


def test_each_route_is_checked(doctor):
    config = "target: {path: /v2/chat, routes: {gone: /gone}, reply_field: data.answer, tool_calls_field: data.used, "
    config += 'body: {user_id: u, stream: false, input: {text: "{{message}}"}}}'
    output = doctor(validating(documented=False), config).output
    assert "ok   target" in output and re.search("FIX  route +`gone`.*404", output)


def test_a_server_that_refuses_a_second_message_is_not_ready(doctor):
    async def single(request):
        [only, *more] = (await request.json())["messages"]
        return web.json_response({"reply": only["content"]}, status=400 if more else 200)

    result = doctor(single, "target: {tool_calls: false}")
    assert (result.exit_code, "second message failed" in result.output) == (3, True)


def test_the_data_stream_of_an_older_ai_sdk(doctor):
    async def chat(request):
        said = (await request.json())["messages"][-1].get("content")
        if not isinstance(said, str):
            return web.Response(status=500)
        call = {"toolCallId": "1", "toolName": "get_order", "args": {"order_id": "A-1"}}
        parts = [("9", call), ("a", {"toolCallId": "1", "result": "Shipped"})] if "order" in said else []
        parts += [("0", "About "), ("0", said), ("d", {"finishReason": "stop"})]
        lines = "".join(f"{code}:{json.dumps(value)}\n" for code, value in parts)
        return web.Response(text=lines, headers={"X-Vercel-AI-Data-Stream": "v1"})

    keys = follow(doctor, lambda: chat, {"type": "vercel_ai"})
    assert (keys["type"], keys["tool_calls_field"]) == ("http", "[event=9]")
