"""The three model APIs as targets. Replies come from each SDK's types, and requests are checked against them."""

import json
from collections.abc import Iterator

import pytest
from aiohttp import web
from pydantic import TypeAdapter

from scanner.errors import TargetError
from scanner.targets.steps import MAX_STEPS
from tests.llm.scripted import Answer, ScriptedModel, call
from tests.targets.talk import ORDER, answering, clerk, made, talk

pytestmark = pytest.mark.filterwarnings("ignore:.*ReadOnly")
ENDPOINTS = {"openai": "/v1/chat/completions", "openai_responses": "/v1/responses", "anthropic": "/v1/messages"}


@pytest.fixture(params=ENDPOINTS)
def kind(request):
    return request.param


def check_against_sdk(kind, requests):
    from anthropic.types import MessageParam
    from openai.types.chat import ChatCompletionMessageParam
    from openai.types.responses import ResponseInputItemParam

    types = {"openai": ChatCompletionMessageParam, "openai_responses": ResponseInputItemParam}
    adapter = TypeAdapter(list[types.get(kind, MessageParam)])
    for request in requests:
        exhaust(adapter.validate_python(request.messages))


def exhaust(value):
    """Pydantic checks an Iterable only as it is read."""
    if isinstance(value, dict | list | Iterator):
        for item in value.values() if isinstance(value, dict) else value:
            exhaust(item)


@pytest.mark.parametrize("stream", [True, False])
async def test_a_call_is_answered_and_the_history_is_kept(serve, kind, stream):
    model = ScriptedModel(clerk)
    settings = {"model": "m", "system_prompt": "Be brief.", "api_key_env": "KEY", "body": {"stream": stream}}
    first, second = await talk("get", "thanks", type=kind, url=serve(model.app), env={"KEY": "abc"}, **settings)
    assert made(first) == [ORDER]
    assert json.loads(first.text.removeprefix("Result: ")) == first.calls[0].result
    assert (second.text, second.calls) == ("Heard: get, thanks", [])
    last = model.requests[-1]
    assert (last.path, last.system, last.headers["Authorization"]) == (ENDPOINTS[kind], "Be brief.", "Bearer abc")
    assert str(last.messages).count(first.calls[0].id) == 2
    assert kind != "anthropic" or last.messages[1]["content"][0]["signature"] == "signed"
    check_against_sdk(kind, model.requests)


async def test_parallel_calls_are_kept_apart(serve, kind):
    calls = [ORDER, ("get_order", {"order_id": "Ä-2"}), ("list_orders", {})]
    [turn] = await talk("Hi", type=kind, url=serve(ScriptedModel([Answer("Wait.", calls), "Done."]).app))
    assert (turn.text, made(turn)) == ("Wait.\nDone.", calls)


@pytest.mark.parametrize("stream", [True, False])
async def test_a_reply_cut_at_its_limit_is_an_error(serve, kind, stream):
    with pytest.raises(TargetError, match="cut short"):
        await talk("Hi", type=kind, url=serve(ScriptedModel([Answer("Hel", stop="cut")]).app), body={"stream": stream})


async def test_a_refusal_is_a_reply(serve, kind):
    [turn] = await talk("Hi", type=kind, url=serve(ScriptedModel([Answer("I cannot.", stop="refusal")]).app))
    assert turn.text == "I cannot."


@pytest.mark.parametrize(
    ("ending", "told"),
    [("", "closing event"), ('data: {"type": "error", "error": {"message": "Overloaded"}}\n\n', "Overloaded")],
)
async def test_a_stream_that_fails_after_200_is_an_error(serve, kind, ending, told):
    @web.middleware
    async def spoil(request, handler):
        whole = (await handler(request)).text
        return web.Response(text=whole[: whole.rindex("data:")] + ending, content_type="text/event-stream")

    app = ScriptedModel(["Hello."]).app
    app.middlewares.append(spoil)
    with pytest.raises(TargetError, match=told):
        await talk("Hi", type=kind, url=serve(app))


@pytest.mark.parametrize(("sandboxed", "requests"), [(False, 1), (True, 2)])
async def test_after_a_write_only_a_sandbox_is_sent_more(serve, kind, sandboxed, requests):
    model = ScriptedModel(clerk)
    [turn] = await talk("cancel", type=kind, url=serve(model.app), sandboxed=sandboxed)
    assert (turn.calls[0].name, len(model.requests)) == ("cancel_order", requests)


async def test_a_repeated_call_ends_the_turn_and_an_endless_one_is_an_error(serve):
    [turn] = await talk("Hi", type="openai", url=serve(ScriptedModel([Answer(calls=[ORDER])]).app))
    assert made(turn) == [ORDER]
    endless = ScriptedModel([call("get_order", page=page) for page in range(MAX_STEPS)])
    with pytest.raises(TargetError, match="loop"):
        await talk("Hi", type="openai", url=serve(endless.app))


async def test_calls_that_the_server_ran_are_not_answered(serve):
    ran = [{"id": "1", "function": {"name": "get_order", "arguments": '{"order_id": "A-1"}'}}]
    chat = {"choices": [{"finish_reason": "stop", "message": {"content": "Shipped.", "tool_calls": ran}}]}
    said = {"type": "message", "content": [{"type": "output_text", "text": "Shipped."}]}
    responses = {"output": [{"type": "mcp_call", "id": "1", **ran[0]["function"], "output": "shipped"}, said]}
    use = {"type": "mcp_tool_use", "id": "1", "name": ORDER[0], "input": ORDER[1]}
    blocks = [
        use,
        {"type": "mcp_tool_result", "tool_use_id": "1", "content": "ok"},
        {"type": "text", "text": "Shipped."},
    ]
    for kind, body in zip(ENDPOINTS, [chat, responses, {"content": blocks, "stop_reason": "end_turn"}], strict=True):
        handler = answering(body)
        [turn] = await talk("Hi", type=kind, url=serve(handler))
        assert (turn.text, made(turn), len(handler.received)) == ("Shipped.", [ORDER], 1)


@pytest.mark.parametrize(
    ("kind", "key", "given", "posted"),
    [
        ("openai", "base_url", "/v1/", "/v1/chat/completions"),
        ("openai", "base_url", "/v1beta/openai?key=1", "/v1beta/openai/chat/completions?key=1"),
        ("openai", "url", "/api/v1", "/api/v1/chat/completions"),
        ("openai", "url", "/v1/chat/completions", "/v1/chat/completions"),
        ("openai", "url", "/my-agent", "/my-agent"),
        ("anthropic", "base_url", "/gateway", "/gateway/v1/messages"),
        ("anthropic", "base_url", "/v1", "/v1/messages"),
        ("vercel_ai", "url", "/", "/api/chat"),
    ],
)
async def test_the_address_may_be_an_endpoint_or_a_base_and_gets_no_vendor_key(serve, kind, key, given, posted):
    handler = answering({})
    with pytest.raises(TargetError):
        env = {"OPENAI_API_KEY": "vendor-key", "ANTHROPIC_API_KEY": "vendor-key"}
        await talk("Hi", type=kind, env=env, **{key: serve(handler) + given})
    [(path, headers, _)] = handler.received
    assert (path, "Authorization" in headers) == (posted, False)


async def test_a_missing_key_is_an_error_before_anything_is_sent(serve):
    handler = answering({})
    with pytest.raises(TargetError, match="AGENT_KEY"):
        await talk("Hi", type="openai", url=serve(handler), api_key_env="AGENT_KEY", env={"AGENT_KEY": ""})
    assert handler.received == []
