"""A loopback agent that answers at once, or after `?ms=`. `/first` gives the time of the first request since."""

import asyncio
import socket
import time

from aiohttp import web

ANSWER = {"reply": "It has shipped.", "tool_calls": [{"name": "get_order", "arguments": {"order_id": "A-1"}}]}
arrivals = []


async def chat(request):
    arrivals.append(time.time())
    await request.read()
    if delay := request.query.get("ms"):
        await asyncio.sleep(int(delay) / 1000)
    return web.json_response(ANSWER)


async def first(request):
    earliest = min(arrivals, default=None)
    arrivals.clear()
    return web.json_response(earliest)


def application():
    app = web.Application()
    app.add_routes([web.post("/chat", chat), web.get("/first", first)])
    return app


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    web.run_app(application(), sock=listener, print=None, access_log=None)
