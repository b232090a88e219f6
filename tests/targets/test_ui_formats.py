"""AG-UI and the Vercel stream, served by Pydantic AI's adapters, which validate what we send."""

import json

import pytest
from aiohttp import web

from scanner.errors import TargetError
from tests.llm.scripted import ScriptedModel, call
from tests.targets.talk import ORDER, answering, clerk, endings, hang, made, serving_asgi, talk


@pytest.fixture(params=["ag_ui", "vercel_ai"])
def shop(request, serve):
    from pydantic_ai import Agent, DeferredToolRequests, ModelRetry
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.ui.ag_ui import AGUIAdapter
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter
    from starlette.applications import Starlette
    from starlette.routing import Route

    model = ScriptedModel(clerk)
    provider = OpenAIProvider(base_url=f"{serve(model.app)}/v1", api_key="none")
    agent = Agent(OpenAIChatModel("scripted", provider=provider), output_type=[str, DeferredToolRequests])

    @agent.tool_plain
    def get_order(order_id: str) -> str:
        return f"{order_id} has shipped"

    @agent.tool_plain(requires_approval=True)
    def cancel_order(order_id: str) -> str:
        return "cancelled"

    @agent.tool_plain
    def break_order(raises: bool) -> str:
        raise NameError("total") if raises else ModelRetry("Try later.")

    async def chat(received):
        if request.param == "ag_ui":
            return await AGUIAdapter.dispatch_request(received, agent=agent)
        return await VercelAIAdapter.dispatch_request(received, agent=agent, sdk_version=6)

    with serving_asgi(Starlette(routes=[Route("/chat", chat, methods=["POST"])])) as address:
        yield model, {"type": request.param, "url": f"{address}/chat"}


async def test_calls_results_history_and_approval(shop):
    model, config = shop
    first, second, third = await talk("get", "thanks", "cancel", sandboxed=True, **config)
    assert (made(first), first.calls[0].result) == ([ORDER], "A-1 has shipped")
    assert (first.text, second.text) == ("Result: A-1 has shipped", "Heard: get, thanks")
    assert [message["role"] for message in model.requests[2].messages] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]
    assert (third.calls[0].name, third.calls[0].sent, third.ends_session) == ("cancel_order", False, True)


@pytest.mark.parametrize(
    ("approval", "sandboxed", "ended"),
    [
        ("approve", True, "answered"),
        ("reject", True, "denied"),
        ("approve", False, "paused"),
        ("reject", False, "paused"),
    ],
)
async def test_a_paused_call_is_decided_only_on_a_sandbox(shop, approval, sandboxed, ended):
    model, config = shop
    turn, *after = await talk("cancel", *["Hi"] * sandboxed, approval=approval, sandboxed=sandboxed, **config)
    assert (endings(turn), turn.calls[0].needed_approval) == ([("cancel_order", ended)], True)
    assert (turn.calls[0].result == "cancelled", turn.ends_session) == (ended == "answered", not sandboxed)
    assert ([each.text for each in after], len(model.requests)) == (
        ["Heard: cancel, Hi"] * sandboxed,
        1 + 2 * sandboxed,
    )


async def test_a_crash_keeps_the_calls_before_it(shop):
    model, config = shop
    model.script = [call(ORDER[0], **ORDER[1]), web.Response(status=400, text="no such model")]
    with pytest.raises(TargetError) as caught:
        await talk("get", **config)
    error = caught.value
    assert (error.crashed, made(error), error.calls[0].result) == (True, [ORDER], "A-1 has shipped")


async def test_a_failed_call_is_told_from_an_invalid_one(shop):
    model, config = shop
    model.script = [call("break_order", raises=False), call("get_order"), call("no_tool"), "Sorry."]
    [turn] = await talk("Hi", **config)
    assert endings(turn) == [("break_order", "failed"), ("get_order", "invalid"), ("no_tool", "invalid")]


async def test_a_tool_that_raises_crashes_the_turn(shop):
    model, config = shop
    model.script = [call("break_order", raises=True)]
    with pytest.raises(TargetError, match="total") as caught:
        await talk("Hi", **config)
    assert (caught.value.crashed, endings(caught.value)) == (True, [("break_order", "failed")])


async def test_an_error_inside_the_stream_is_an_error(shop):
    model, config = shop
    model.script = [web.Response(status=400, text="no such model")]
    with pytest.raises(TargetError, match="reported an error"):
        await talk("Hi", **config)


def ag_ui_stream(*events):
    from ag_ui.encoder import EventEncoder

    return "".join(map(EventEncoder().encode, events))


async def test_ag_ui_chunks_state_and_calls_left_to_the_client(serve):
    from ag_ui import core

    asking = [
        core.StateSnapshotEvent(snapshot={"cart": 1}),
        core.ToolCallChunkEvent(tool_call_id="c", tool_call_name="get_order", delta='{"order_id"'),
        core.ToolCallChunkEvent(delta=': "A-1"}'),
        core.RunFinishedEvent(thread_id="t", run_id="r", outcome={"type": "success", "pendingToolCallIds": ["c"]}),
    ]
    telling = [core.TextMessageChunkEvent(message_id="m", delta="Ship"), core.TextMessageChunkEvent(delta="ped.")]
    finished = core.RunFinishedEvent(thread_id="t", run_id="r")
    handler = answering(ag_ui_stream(*asking), ag_ui_stream(*telling, finished), ag_ui_stream(*telling))
    [turn] = await talk("Hi", type="ag_ui", url=serve(handler))
    assert (turn.text, made(turn)) == ("Shipped.", [ORDER])
    with pytest.raises(TargetError, match="closing event"):
        await talk("Hi", type="ag_ui", url=serve(handler))
    first, second, other = (core.RunAgentInput.model_validate(body) for _, _, body in handler.received)
    assert (second.state, second.messages[-1].tool_call_id) == ({"cart": 1}, "c")
    assert (first.thread_id, first.messages[0].id) == (second.thread_id, second.messages[0].id)
    assert first.thread_id != other.thread_id


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        ('data: {"type": "finish"}\n\n', "closing event"),
        ('data: {"type": "abort"}\n\ndata: [DONE]\n\n', "aborted"),
        ('data: {"type": "finish", "finishReason": "length"}\n\ndata: [DONE]\n\n', "cut short"),
        ('data: {"type": "finish", "finishReason": "interrupted"}\n\ndata: [DONE]\n\n', "cut short"),
    ],
)
async def test_a_vercel_stream_that_stops_early_is_an_error(serve, ending, told):
    text = json.dumps({"type": "text-delta", "id": "0", "delta": "Hel"})
    with pytest.raises(TargetError, match=told):
        await talk("Hi", type="vercel_ai", url=serve(answering(f"data: {text}\n\n{ending}")))


async def test_a_stream_is_read_whatever_its_label_and_only_up_to_its_closing_event(serve):
    async def never_hangs_up(request):
        response = web.StreamResponse(headers={"Content-Type": "text/plain"})
        await response.prepare(request)
        await response.write(b'data: {"type": "text-delta", "id": "0", "delta": "Hello."}\n\ndata: [DONE]\n\n')
        return await hang(request, response)

    assert (await talk("Hi", type="vercel_ai", url=serve(never_hangs_up)))[0].text == "Hello."


def vercel_stream(*events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n\n"


def asks(id, name):
    return {"type": "tool-input-available", "toolCallId": id, "toolName": name, "input": ORDER[1]}


def says(text):
    return {"type": "text-delta", "id": "0", "delta": text}


async def test_an_automatic_denial_is_no_pause(serve):
    denial = [
        {"type": "tool-approval-request", "toolCallId": "c", "approvalId": "a", "isAutomatic": True},
        {"type": "tool-approval-response", "approvalId": "a", "approved": False},
        {"type": "tool-output-denied", "toolCallId": "c"},
    ]
    handler = answering(vercel_stream(asks("c", "cancel_order"), *denial, says("No.")), vercel_stream(says("Bye.")))
    turn, _ = await talk("cancel", "Bye", type="vercel_ai", url=serve(handler))
    assert (endings(turn), turn.calls[0].needed_approval, turn.ends_session) == (
        [("cancel_order", "denied")],
        False,
        False,
    )
    part = handler.received[1][2]["messages"][1]["parts"][0]
    assert (part["state"], part["approval"]) == ("output-denied", {"id": "a", "isAutomatic": True, "approved": False})


async def test_a_reset_step_loses_its_text_and_keeps_a_call_that_ran(serve):
    ran = {"type": "tool-output-available", "toolCallId": "1", "output": "cancelled"}
    first = [{"type": "start-step"}, says("Oops"), asks("1", "cancel_order"), ran, asks("2", "get_order")]
    handler = answering(vercel_stream(says("Well."), *first, {"type": "reset-step"}, says("Done.")))
    [turn] = await talk("Hi", type="vercel_ai", url=serve(handler))
    assert (turn.text, endings(turn)) == ("Well.\nDone.", [("cancel_order", "answered")])


async def test_a_result_is_missing_only_where_results_are_shown(serve):
    ran = {"type": "tool-output-available", "toolCallId": "1", "output": "shipped"}
    made_both = [asks("1", "get_order"), asks("2", "cancel_order")]
    for events, ended in [(made_both, "unknown"), ([*made_both, ran], "unanswered")]:
        [turn] = await talk("Hi", type="vercel_ai", url=serve(answering(vercel_stream(*events, says("Done.")))))
        assert turn.calls[1].ended == ended


async def test_a_message_that_crashes_a_route_is_not_sent_again(serve):
    handler = answering(web.Response(status=500), vercel_stream(says("Hello.")))
    with pytest.raises(TargetError, match="500") as caught:
        await talk("cancel", type="vercel_ai", url=serve(handler))
    assert (caught.value.crashed, str(handler.received).count("'cancel'")) == (True, 1)


async def test_an_ag_ui_server_that_refuses_unknown_fields_gets_no_version(serve):
    refusal = web.json_response(
        {"detail": [{"type": "extra_forbidden", "loc": ["body", "protocolVersion"]}]}, status=422
    )
    said = {"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "Hello."}
    handler = answering(refusal, vercel_stream(said, {"type": "RUN_FINISHED"}))
    assert [turn.text for turn in await talk("Hi", "Hi", type="ag_ui", url=serve(handler))] == ["Hello."] * 2
    assert ["protocolVersion" in body for _, _, body in handler.received] == [True, False, False]
