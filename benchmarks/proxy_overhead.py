"""The time that the proxy adds to a request, against LiteLLM's: `python -m benchmarks.proxy_overhead LITELLM`."""

import asyncio
import json
import os
import secrets
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp
import psutil
from aiohttp import web

from scanner.__main__ import tune
from scanner.config.schema import Config
from scanner.effects import Effects
from scanner.model.contract import Contract
from scanner.processes.child import Launch
from scanner.processes.server import start_server
from scanner.proxy.apis.chat import ChatCompletions
from scanner.proxy.conversation import Conversation
from scanner.proxy.exchange import Observer
from scanner.proxy.holding import Holding
from scanner.proxy.server import listen
from scanner.proxy.upstreams import Upstreams

KEY = f"sk-{secrets.token_hex(32)}"  # LiteLLM does not start without one of its own.
ROUNDS, CONVERSATIONS = 300, 16
PAUSE = 0.2  # Between the first words of a slow stream and the rest.
SAID = "Where is my order A-{}00, the one with the brass lamp?"
SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string", "description": "The order's number."}}}
TOOLS = [
    {
        "type": "function",
        "function": {"name": f"get_{n}", "description": "Look up an order. " * 5, "parameters": SCHEMA},
    }
    for n in range(30)
]
MESSAGES = [
    {"role": "system", "content": "Help the shop's customers. " * 100},
    {"role": "user", "content": SAID.format(1)},
]
WAYS = {"whole": {}, "streamed": {"stream": True}, "first words": {"stream": True, "seed": 1}}


async def provide(request):
    body, api = await request.json(), ChatCompletions()
    if not body.get("stream"):
        return web.json_response(api.make("m", "word " * 20) | {"usage": {"prompt_tokens": 9, "completion_tokens": 9}})
    words, *ending = map(api.encode, api.events(api.make("m", "word ")))
    stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await stream.prepare(request)
    await stream.write(words)
    await asyncio.sleep(PAUSE if body.get("seed") else 0)
    await stream.write_eof(b"".join([words] * 19 + ending))
    return stream


async def proxy():
    """As in a run: it holds writes, places each request among those under way, and records."""
    observer = Observer(Holding(Contract(), Effects(), Config(), [], is_on=True))
    async with AsyncExitStack() as stack:
        for number in range(CONVERSATIONS):
            await stack.enter_async_context(observer.conversations.turn(Conversation([SAID.format(number)])))
        await stack.enter_async_context(listen(observer, Upstreams({}, os.environ), int(os.environ["PORT"])))
        await asyncio.Event().wait()


async def timed(client, address, way):
    body = json.dumps({"model": "m", "messages": MESSAGES, "tools": TOOLS} | WAYS[way])
    started = time.perf_counter()
    async with client.post(f"{address}/v1/chat/completions", data=body) as response:
        while b"word" not in (line := await response.content.readline()):
            assert line
        first = time.perf_counter()
        await response.read()
    return 1000 * ((first if way == "first words" else time.perf_counter()) - started)


def cpu_seconds(server):
    process = psutil.Process(server.child.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


async def main(litellm, scratch):
    async with AsyncExitStack() as stack:

        async def start(command, **env):
            return await stack.enter_async_context(start_server(command, Launch(Path.cwd(), os.environ | env), 600))

        ours = f"{sys.executable} -m benchmarks.proxy_overhead"
        servers = {"direct": await start(f"{ours} --provider")}
        upstream = f"{servers['direct'].address}/v1"
        servers["agent-evals"] = await start(f"{ours} --proxy", OPENAI_BASE_URL=upstream)
        model = {"model_name": "m", "litellm_params": {"model": "openai/m", "api_base": upstream, "api_key": "none"}}
        (scratch / "litellm.yaml").write_text(json.dumps({"model_list": [model]}))
        servers["LiteLLM"] = await start(
            f"{litellm} --config {scratch}/litellm.yaml --host 127.0.0.1 --port $PORT --telemetry False",
            LITELLM_LOCAL_MODEL_COST_MAP="True",
            LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
            LITELLM_MASTER_KEY=KEY,
            LITELLM_LOG="ERROR",
        )
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {KEY}"}
        client = await stack.enter_async_context(aiohttp.ClientSession(headers=headers, raise_for_status=True))
        print("| Request | agent-evals adds | LiteLLM adds | Ratio | Ratio of CPU time |\n|---|---|---|---|---|")
        for way in WAYS:
            rounds = []
            for number in range(10 + (ROUNDS // 10 if way == "first words" else ROUNDS)):
                if number == 10:  # Those before only warm up.
                    rounds, spent = [], [cpu_seconds(server) for server in servers.values()]
                rounds.append([await timed(client, server.address, way) for server in servers.values()])
            direct, mine, peer = map(statistics.median, zip(*rounds, strict=True))
            _, my_cpu, peer_cpu = (cpu_seconds(it) - was for it, was in zip(servers.values(), spent, strict=True))
            mine, peer = mine - direct, peer - direct
            print(f"| {way} | {mine:.2f} ms | {peer:.2f} ms | {mine / peer:.2f} | {my_cpu / peer_cpu:.2f} |")


if __name__ == "__main__":
    tune()
    if sys.argv[1] == "--provider":
        app = web.Application()
        app.router.add_post("/v1/chat/completions", provide)
        web.run_app(app, host="127.0.0.1", port=int(os.environ["PORT"]), access_log=None)
    elif sys.argv[1] == "--proxy":
        asyncio.run(proxy())
    else:
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(main(sys.argv[1], Path(scratch)))
