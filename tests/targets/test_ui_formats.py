"""AG-UI and the Vercel stream, served by Pydantic AI's adapters, which validate what we send."""

import json

import pytest
from aiohttp import web

from scanner.errors import TargetError
from tests.llm.scripted import ScriptedModel
from tests.targets.talk import ORDER, answering, clerk, hang, made, serving_asgi, talk


@pytest.fixture(params=["ag_ui", "vercel_ai"])
def shop(request, serve):
    from pydantic_ai import Agent, DeferredToolRequests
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
        raise AssertionError("Nothing may be approved.")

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
