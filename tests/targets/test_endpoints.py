"""LangGraph and ADK each have several endpoints. The one that the address names is the one used."""

import pytest
from aiohttp import web

from scanner.model.contract import Agent, Contract
from tests.targets.talk import ORDER, made, talk


def server(routes):
    app = web.Application()
    for path, answer in routes.items():

        async def handle(request, answer=answer):
            return web.json_response(answer(await request.json()))

        app.router.add_post(path, handle)
    return app


def graph(body):
    messages = body["input"]["messages"]
    return {"messages": [*messages, {"type": "ai", "content": f"[{' '.join(each['content'] for each in messages)}]"}]}


async def test_a_stateless_graph_is_sent_the_whole_conversation(serve):
    url = serve(server({"/api/runs/wait": graph}))
    turns = await talk("a", "b", type="langgraph", url=f"{url}/api/runs/wait")
    assert [turn.text for turn in turns] == ["[a]", "[a [a] b]"]


@pytest.mark.parametrize("path", ["/api", "/api/", "/api/threads/mine/runs/wait"])
async def test_any_other_address_gets_a_thread_of_our_own(serve, path):
    url = serve(server({"/api/threads/{id:[0-9a-f-]+}/runs/wait": graph}))
    assert [turn.text for turn in await talk("a", "b", type="langgraph", url=url + path)] == ["[a]", "[b]"]


@pytest.mark.parametrize("agents", [["shop"], ["shop", "billing"]])
async def test_an_unstreamed_graph_may_hide_a_sub_agent(serve, agents):
    state = {"messages": [{"type": "ai", "content": "", "tool_calls": [{"name": "ask", "args": {}, "id": "1"}]}]}
    url = serve(server({"/runs/wait": lambda _: state}))
    contract = Contract(agents=[Agent(name=name) for name in agents])
    [turn] = await talk("a", type="langgraph", url=f"{url}/runs/wait", contract=contract)
    assert turn.calls[0].hides_calls == (len(agents) > 1)


async def test_unstreamed_adk(serve):
    parts = [{"functionCall": {"name": ORDER[0], "args": ORDER[1]}}, {"text": "Shipped."}]
    routes = {
        "/apps/shop/users/{user}/sessions": lambda _: {"id": "s"},
        "/run": lambda _: [{"content": {"parts": [part]}} for part in parts],
    }
    [turn] = await talk("get", type="adk", url=f"{serve(server(routes))}/run", app="shop")
    assert (turn.text, made(turn)) == ("Shipped.", [ORDER])
