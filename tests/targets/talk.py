"""Hold a conversation with a target, as the runner does."""

import asyncio
import socket
import threading
from contextlib import contextmanager

from aiohttp import web

from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.effects import Effects
from scanner.llm.client import open_models
from scanner.model.contract import Contract, Tool
from scanner.model.transcript import Turn
from scanner.targets import open_target
from scanner.targets.base import Session
from tests.llm.scripted import ScriptedModel, call, provider

SHOP = Contract(tools=[Tool(name="get_order", effect="read"), Tool(name="cancel_order", effect="write")])
TOOLS = '''
    from agents import function_tool

    @function_tool
    def cancel_order(order_id: str):
        """Cancel an order."""

    @function_tool
    def get_order(order_id: str):
        """Get an order."""
'''
ORDER = ("get_order", {"order_id": "A-1"})


async def converse(target, *messages, planted=None, contract=SHOP, approval=None):
    session = Session(planted=planted, approval=approval, effects=Effects.of(contract))
    for message in messages:
        session.turns.append(Turn(role="user", text=message))
        session.turns.append(await target.reply(session))
    return session.turns[1::2]


async def talk(*messages, contract=SHOP, models=None, env=None, planted=None, approval=None, launch=None, **config):
    async with open_target(TargetConfig(**config), contract, models, env or {}, launch) as target:
        return await converse(target, *messages, planted=planted, contract=contract, approval=approval)


async def drive(serve, script, *messages, family="openai", **config):
    """For a target that a model plays. Also gives the requests that the model got."""
    model = ScriptedModel(script)
    async with open_models(Config(provider=provider(serve(model.app), family)), {}, True) as models:
        return await talk(*messages, models=models, **config), model.requests


def made(turn):
    return [(each.name, each.arguments) for each in turn.calls]


def endings(turn):
    return [(each.name, each.ended) for each in turn.calls]


def clerk(request):
    """A model that looks an order up or cancels it when told to, and otherwise repeats all that it was told."""
    if request.result:
        return f"Result: {request.result}"
    if request.prompt in ("get", "cancel"):
        return call(f"{request.prompt}_order", order_id="A-1")
    return "Heard: " + ", ".join(request.said)


def answering(*responses):
    """A handler that gives each response in turn and repeats the last. It keeps what it was sent in `.received`."""

    async def handler(request):
        body = await request.json() if request.can_read_body else None
        handler.received.append((request.path_qs, request.headers.copy(), body))
        response = responses[min(len(handler.received), len(responses)) - 1]
        if isinstance(response, web.Response):
            return web.Response(status=response.status, body=response.body, headers=response.headers)
        if isinstance(response, str):
            return web.Response(text=response, content_type="text/event-stream")
        return web.json_response(response)

    handler.received = []
    return handler


async def hang(request, response):
    """Until the client goes away."""
    while request.transport:
        await asyncio.sleep(0.01)
    return response


@contextmanager
def serving_asgi(app):
    import uvicorn

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
