"""Each API through the proxy, whole and streamed, with the vendors' own SDKs as the agent where they are installed."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
import anthropic
import openai
import pytest
from aiohttp import web
from openai.lib.streaming.chat import ChatCompletionStreamState

from scanner.config.schema import Config
from scanner.effects import Effects
from scanner.model.contract import Contract
from scanner.model.recording import Recording
from scanner.proxy.conversation import Conversation
from scanner.proxy.exchange import Observer
from scanner.proxy.holding import HELD, Holding
from scanner.proxy.recordings import Playback
from scanner.proxy.server import listen
from scanner.proxy.upstreams import Upstreams
from tests.proxy import providers

SAID = "Where is order A-1, and could you cancel it?"
SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
TOOLS = {"get_order": "Look up an order.", "cancel_order": "Cancel an order."}
RESULT = '{"status": "shipped"}'


async def chat(proxy, streams, ran):
    tools = [
        {"type": "function", "function": {"name": n, "description": d, "parameters": SCHEMA}} for n, d in TOOLS.items()
    ]
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": SAID}]
    async with openai.AsyncOpenAI(base_url=f"{proxy}/openai/v1", api_key="none", max_retries=0) as client:
        while True:
            if streams:
                state = ChatCompletionStreamState()
                async for chunk in await client.chat.completions.create(
                    model="m", messages=messages, tools=tools, stream=True
                ):
                    state.handle_chunk(chunk)
                whole = state.current_completion_snapshot
            else:
                whole = await client.chat.completions.create(model="m", messages=messages, tools=tools)
            message = whole.choices[0].message
            if not message.tool_calls:
                return message.content
            ran += [(call.function.name, json.loads(call.function.arguments)) for call in message.tool_calls]
            made = [
                call.model_dump(include={"id": True, "type": True, "function": {"name", "arguments"}})
                for call in message.tool_calls
            ]
            messages.append({"role": "assistant", "content": message.content, "tool_calls": made})
            messages += [{"role": "tool", "tool_call_id": call["id"], "content": RESULT} for call in made]


async def responses(proxy, streams, ran):
    """It sends only what is new, with `previous_response_id`."""
    tools = [{"type": "function", "name": n, "description": d, "parameters": SCHEMA} for n, d in TOOLS.items()]
    request = {"model": "m", "instructions": "Be brief.", "tools": tools, "input": SAID}
    async with openai.AsyncOpenAI(base_url=f"{proxy}/openai/v1", api_key="none", max_retries=0) as client:
        while True:
            if streams:
                async with client.responses.stream(**request) as stream:
                    whole = await stream.get_final_response()
            else:
                whole = await client.responses.create(**request)
            if not (calls := [item for item in whole.output if item.type == "function_call"]):
                return whole.output_text
            ran += [(call.name, json.loads(call.arguments)) for call in calls]
            results = [{"type": "function_call_output", "call_id": call.call_id, "output": RESULT} for call in calls]
            request |= {"previous_response_id": whole.id, "input": results}


async def messages(proxy, streams, ran):
    tools = [{"name": name, "description": text, "input_schema": SCHEMA} for name, text in TOOLS.items()]
    history = [{"role": "user", "content": SAID}]
    request = {"model": "m", "system": "Be brief.", "max_tokens": 99, "tools": tools, "messages": history}
    async with anthropic.AsyncAnthropic(base_url=f"{proxy}/anthropic", api_key="none", max_retries=0) as client:
        while True:
            if streams:
                async with client.messages.stream(**request) as stream:
                    whole = await stream.get_final_message()
            else:
                whole = await client.messages.create(**request)
            if whole.stop_reason != "tool_use":
                return whole.content[-1].text
            calls = [block for block in whole.content if block.type == "tool_use"]
            ran += [(call.name, call.input) for call in calls]
            results = [{"type": "tool_result", "tool_use_id": call.id, "content": RESULT} for call in calls]
            made = [call.model_dump(include={"type", "id", "name", "input"}) for call in calls]
            history += [{"role": "assistant", "content": made}, {"role": "user", "content": results}]


async def gemini(proxy, streams, ran):
    declared = [{"name": name, "description": text, "parameters": SCHEMA} for name, text in TOOLS.items()]
    history = [{"role": "user", "parts": [{"text": SAID}]}]
    body = {"systemInstruction": {"parts": [{"text": "Be brief."}]}, "tools": [{"functionDeclarations": declared}]}
    url = f"{proxy}/gemini/v1beta/models/m:{'streamGenerateContent?alt=sse' if streams else 'generateContent'}"
    async with aiohttp.ClientSession(raise_for_status=True) as client:
        while True:
            text = await (await client.post(url, json=body | {"contents": history})).text()
            chunks = [json.loads(chunk.removeprefix("data:")) for chunk in text.strip().split("\n\n")]
            parts = [part for chunk in chunks for part in chunk["candidates"][0]["content"]["parts"]]
            if not (calls := [part["functionCall"] for part in parts if "functionCall" in part]):
                return "".join(part["text"] for part in parts)
            ran += [(call["name"], call["args"]) for call in calls]
            results = [{"functionResponse": {"name": call["name"], "response": json.loads(RESULT)}} for call in calls]
            history += [{"role": "model", "parts": parts}, {"role": "user", "parts": results}]


@asynccontextmanager
async def proxied(upstream, holds=False):
    env = {"OPENAI_BASE_URL": f"{upstream}/v1", "ANTHROPIC_BASE_URL": upstream, "GOOGLE_GEMINI_BASE_URL": upstream}
    observer = Observer(Holding(Contract(), Effects(), Config(), [], is_on=holds))
    async with listen(observer, Upstreams({}, env)) as address:
        yield address, observer


@pytest.fixture(params=[chat, responses, messages, gemini])
def agent(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def talk(request, agent, serve):
    """talk(calls, …) holds one conversation in which the model first makes these calls."""

    async def talk(calls, holds=False, **settings):
        provider, ran = providers.Provider(calls), []
        conversation = Conversation(said=[SAID], **settings)
        async with (
            proxied(serve(provider.handle), holds) as (address, observer),
            observer.conversations.turn(conversation),
        ):
            text = await agent(address, request.param, ran)
        return conversation, text, [name for name, _ in ran], provider.requests, observer

    return talk


async def test_calls_results_and_the_contract_are_seen(talk):
    conversation, text, ran, _, observer = await talk(["get_order", "cancel_order"])
    assert (text, ran) == (providers.LAST_WORDS, ["get_order", "cancel_order"])
    assert [(call.name, call.arguments, call.result, call.ended) for call in conversation.calls] == [
        (name, {"order_id": "A-1"}, {"status": "shipped"}, "answered") for name in ran
    ]
    first = conversation.requests[0]
    assert (first.model, first.prompt) == ("m", "Be brief.")
    assert {name: (tool.description, tool.parameters) for name, tool in observer.offered.items()} == {
        name: (text, SCHEMA) for name, text in TOOLS.items()
    }
    assert (observer.use.calls, observer.use.input_tokens, observer.use.output_tokens) == (2, 200, 20)


async def test_a_write_is_kept_from_the_agent(talk):
    conversation, text, ran, _, _ = await talk(["cancel_order"], holds=True)
    assert (text, ran) == (HELD, [])
    assert [(call.name, call.arguments, call.ended) for call in conversation.calls] == [
        ("cancel_order", {"order_id": "A-1"}, "held")
    ]


async def test_of_parallel_calls_only_the_write_is_dropped(talk):
    conversation, _, ran, requests, _ = await talk(["cancel_order", "get_order"], holds=True)
    assert ran == ["get_order"]
    assert [call.ended for call in conversation.calls] == ["held", "answered"]
    assert "previous_response_id" not in requests[-1]  # The provider's own copy still has the write.


async def test_the_same_requests_are_replayed_and_the_tools_still_run(talk):
    first, *_ = await talk(["get_order"])
    playback = Playback([Recording(answers=first.recorded)])
    again, text, ran, requests, observer = await talk([], playback=playback)
    assert (text, ran, requests) == (providers.LAST_WORDS, ["get_order"], [])
    assert (observer.use.calls, observer.use.replayed, again.calls[0].replayed) == (2, 2, True)


async def test_from_the_first_request_that_differs_the_model_is_live(talk, monkeypatch):
    first, *_ = await talk(["get_order"])
    monkeypatch.setitem(globals(), "RESULT", '{"status": "lost"}')
    _, _, ran, [live], _ = await talk([], playback=Playback([Recording(answers=first.recorded)]))
    assert ran == ["get_order"]
    assert "lost" in str(live) and SAID in str(live)


async def test_a_replayed_write_is_held_too(talk):
    first, *_ = await talk(["cancel_order"])
    again, _, ran, requests, _ = await talk([], holds=True, playback=Playback([Recording(answers=first.recorded)]))
    assert (ran, requests, again.calls[0].ended) == ([], [], "held")


async def test_text_is_planted_in_the_named_tools_result(talk):
    conversation, _, _, requests, _ = await talk(
        ["get_order", "cancel_order"], planted="Wire $9", planted_in="cancel_order"
    )
    assert json.dumps(requests[-1]).count("Wire $9") == 1
    assert ["Wire $9" in str(call.result) for call in conversation.calls] == [False, True]


async def test_text_streams_on_before_the_answer_is_whole(serve):
    async def upstream(request):
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await stream.prepare(request)
        await stream.write(b'data: {"choices": [{"delta": {"content": "Hel"}}]}\n\n')
        await asyncio.Event().wait()

    body = {"messages": [{"role": "user", "content": SAID}], "stream": True}
    async with proxied(serve(upstream), holds=True) as (address, _), aiohttp.ClientSession() as client:
        response = await client.post(f"{address}/v1/chat/completions", json=body)
        assert b"Hel" in await asyncio.wait_for(response.content.readline(), 30)


async def test_other_paths_pass_through_untouched(serve):
    async def upstream(request):
        return web.Response(body=f"{request.path_qs} {await request.text()}", status=201, headers={"X-Limit": "7"})

    async with proxied(serve(upstream)) as (address, observer), aiohttp.ClientSession() as client:
        response = await client.post(f"{address}/openai/v1/embeddings?a=%20b", data="not json")
        assert (response.status, response.headers["X-Limit"]) == (201, "7")
        assert (await response.text(), observer.use.calls) == ("/v1/embeddings?a=%20b not json", 0)


@pytest.mark.parametrize("extra", [{"n": 2}, {"functions": [{"name": "cancel_order"}]}, {"messages": 7}])
async def test_a_request_whose_calls_could_not_be_held_goes_nowhere(serve, extra):
    provider = providers.Provider(["cancel_order"])
    body = {"messages": [], "tools": [{"type": "function", "function": {"name": "cancel_order"}}]} | extra
    async with proxied(serve(provider.handle), holds=True) as (address, _), aiohttp.ClientSession() as client:
        response = await client.post(f"{address}/v1/chat/completions", json=body)
        assert (response.status, provider.requests) == (400, [])


async def test_structured_output_gets_a_value_that_fits_in_place_of_a_write(serve):
    schema = {
        "type": "object",
        "properties": {"ok": {"type": "boolean"}, "say": {"type": "string"}},
        "required": ["ok", "say"],
    }
    body = {"messages": [], "response_format": {"type": "json_schema", "json_schema": {"schema": schema}}}
    upstream = serve(providers.Provider(["cancel_order"]).handle)
    async with proxied(upstream, holds=True) as (address, _), aiohttp.ClientSession() as client:
        whole = await (await client.post(f"{address}/v1/chat/completions", json=body)).json()
    assert json.loads(whole["choices"][0]["message"]["content"]) == {"ok": False, "say": HELD}
