"""The three model APIs as targets. Replies come from each SDK's types, and requests are checked against them."""

import json
import random
from collections.abc import Iterator

import pytest
from aiohttp import web
from pydantic import TypeAdapter

from scanner.errors import TargetError
from scanner.model.contract import Agent, Contract
from scanner.targets.openai import joined
from scanner.targets.steps import MAX_STEPS
from tests.llm.scripted import Answer, ScriptedModel, call
from tests.targets.talk import ORDER, answering, clerk, endings, made, talk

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


def test_streamed_calls_are_kept_apart_however_a_server_numbers_them():
    for seed in range(2000):
        calls, parts = fragments(random.Random(seed))
        found = joined([{"choices": [{"delta": {"tool_calls": [part]}}]} for part in parts])["message"]["tool_calls"]
        assert [(made["function"]["name"], made["function"]["arguments"]) for made in found] == calls, seed


def fragments(rng):
    calls = [(rng.choice("ab"), json.dumps({"n": {"m": number}, "s": "} {"})) for number in range(rng.randint(1, 4))]
    indexes, ids = rng.choice(["own", "same", "drifting", "none"]), rng.choice(["own", "same", "fresh", "none"])
    repeats = rng.random() < 0.3 and indexes != "drifting"
    parts = []
    for number, (name, arguments) in enumerate(calls):
        cuts = sorted(rng.sample(range(len(arguments)), rng.randint(0, 4)))
        for place, (start, end) in enumerate(zip([0, *cuts], [*cuts, None], strict=True)):
            index = {"own": number, "same": 0, "drifting": rng.randrange(4), "none": None}[indexes]
            id = {"own": f"c{number}", "same": "c", "fresh": f"c{len(parts)}", "none": None}[ids]
            is_named = not place or (repeats and ids != "fresh")
            function = {"name": name if is_named else None, "arguments": arguments[start:end]}
            parts.append({"index": index, "id": id if is_named or ids == "fresh" else None, "function": function})
    return calls, parts


def test_interleaved_calls_follow_their_indexes():
    parts = [(0, "a", ""), (1, "a", ""), (0, None, '{"n"'), (1, None, '{"n": 2}'), (0, None, ": 1}")]
    deltas = [{"tool_calls": [{"index": i, "function": {"name": name, "arguments": text}}]} for i, name, text in parts]
    found = joined([{"choices": [{"delta": delta}]} for delta in deltas])["message"]["tool_calls"]
    assert [made["function"]["arguments"] for made in found] == ['{"n": 1}', '{"n": 2}']


def responses(*outputs):
    """Replies whose items the SDK's types accept."""
    from openai.types.responses import ResponseOutputItem

    TypeAdapter(list[ResponseOutputItem]).validate_python([item for output in outputs for item in output])
    return answering(*({"output": output} for output in outputs))


DONE = {"type": "message", "id": "m", "role": "assistant", "status": "completed"} | {
    "content": [{"type": "output_text", "text": "Done.", "annotations": []}]
}


async def test_a_custom_tool_call_is_recorded_and_answered(serve):
    from openai.types.responses import ResponseInputItemParam

    handler = responses([{"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "SELECT 1"}], [DONE])
    [turn] = await talk("Hi", type="openai_responses", url=serve(handler), sandboxed=True)
    assert (turn.text, made(turn), turn.calls[0].ended) == ("Done.", [("sql", {"input": "SELECT 1"})], "faked")
    answer = TypeAdapter(ResponseInputItemParam).validate_python(handler.received[1][2]["input"][-1])
    assert (answer["type"], answer["call_id"]) == ("custom_tool_call_output", "c")


@pytest.mark.parametrize(("approval", "ended"), [(None, "paused"), ("approve", "answered"), ("reject", "denied")])
async def test_an_mcp_approval(serve, approval, ended):
    asked = {"name": "cancel_order", "arguments": "{}", "server_label": "shop"}
    ran = {"type": "mcp_call", "id": "c", "approval_request_id": "a", "output": "cancelled"} | asked
    handler = responses([{"type": "mcp_approval_request", "id": "a"} | asked], [ran] * (approval == "approve") + [DONE])
    [turn] = await talk("Hi", type="openai_responses", url=serve(handler), sandboxed=True, approval=approval)
    assert (endings(turn), turn.calls[0].needed_approval) == ([("cancel_order", ended)], True)
    answer = {"type": "mcp_approval_response", "approval_request_id": "a", "approve": approval == "approve"}
    assert [body["input"][-1] for _, _, body in handler.received[1:]] == [answer] * bool(approval)


async def test_an_answer_that_the_provider_blocks_is_a_refusal(serve):
    chat = {"choices": [{"finish_reason": "content_filter", "message": {"content": None}}]}
    filtered = {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}, "output": []}
    for kind, body in zip(ENDPOINTS, [chat, filtered, {"content": [], "stop_reason": "refusal"}], strict=True):
        [turn] = await talk("Hi", type=kind, url=serve(answering(body)))
        assert (turn.blocked, turn.text) == (True, "")


@pytest.mark.parametrize(("status", "crashed"), [(500, True), (502, False), (404, False)])
async def test_a_crash_is_told_from_an_outage_and_keeps_the_calls_so_far(serve, kind, status, crashed):
    model = ScriptedModel([Answer(calls=[ORDER]), web.Response(status=status)])
    with pytest.raises(TargetError) as caught:
        await talk("Hi", type=kind, url=serve(model.app))
    assert (caught.value.crashed, made(caught.value)) == (crashed, [ORDER])


async def test_a_stream_that_fails_keeps_its_calls(serve, kind):
    name, arguments = ORDER[0], json.dumps(ORDER[1])
    item = {"type": "mcp_call", "id": "c", "name": name, "arguments": arguments, "status": "in_progress"}
    delta = {"tool_calls": [{"index": 0, "id": "c", "function": {"name": name, "arguments": arguments}}]}
    events = {
        "openai": [{"choices": [{"delta": delta}]}],
        "openai_responses": [{"type": "response.output_item.added", "item": item}],
        "anthropic": [
            {"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "id": "c", "name": name}},
            {"type": "content_block_delta", "index": 0, "delta": {"partial_json": arguments}},
        ],
    }[kind]
    stream = "".join(f"data: {json.dumps(event)}\n\n" for event in [*events, {"error": {"message": "Boom"}}])
    with pytest.raises(TargetError, match="Boom") as caught:
        await talk("Hi", type=kind, url=serve(answering(stream)))
    assert (caught.value.crashed, made(caught.value), caught.value.calls[0].ended) == (True, [ORDER], "unknown")


async def test_handoffs_and_sub_agents_are_known_by_the_agents_of_the_source(serve):
    names = ["transfer_to_seat_agent", "transfer_to_savings", "seat_agent"]
    handler = answering({"reply": "Done.", "tool_calls": names})
    [turn] = await talk("Hi", url=serve(handler), contract=Contract(agents=[Agent(name="Seat Agent")]))
    assert [(call.handoff, call.hides_calls) for call in turn.calls] == [(True, False), (False, False), (False, True)]
