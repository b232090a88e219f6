"""Each format against a server built on its own library, in a process of its own: see servers/."""

import subprocess
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.targets.detect import find_format
from scanner.targets.mcp import drift
from tests.targets.talk import ORDER, SHOP, clerk, drive, made, talk

pytestmark = pytest.mark.heavy
SERVERS = Path(__file__).with_name("servers")
PYTHON = SERVERS.parents[2] / ".venv-targets/bin/python"
AGENTS = ["vercel_ai", "adk", "langgraph"]
GOOGLE = {
    "dialogflow_cx": {"agent": "projects/p/locations/us/agents/a"},
    "cx_agent_studio": {"app": "projects/p/locations/us/apps/a", "deployment": "d", "use_tool_fakes": True},
}


@pytest.fixture(scope="module")
def server():
    with ExitStack() as stack:

        @cache
        def start(name):
            command = ["node", "vercel.js"] if name == "vercel_ai" else [PYTHON, "serve.py", name]
            process = stack.enter_context(subprocess.Popen(command, cwd=SERVERS, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            return f"http://127.0.0.1:{int(process.stdout.readline())}"

        yield start


@pytest.mark.parametrize("kind", AGENTS)
async def test_calls_history_approval_and_fresh_sessions(server, kind):
    first, second, third = await talk("get", "thanks", "cancel", type=kind, url=server(kind), sandboxed=True)
    assert (made(first), "A-1 has shipped" in str(first.calls[0].result)) == ([ORDER], True)
    assert first.text.startswith("Result: ")
    assert (second.text, second.calls) == ("Heard: get, thanks", [])
    assert ([(call.name, call.sent) for call in third.calls], third.ends_session) == ([("cancel_order", False)], True)
    assert (await talk("Hi", type=kind, url=server(kind)))[0].text == "Heard: Hi"


@pytest.mark.parametrize("kind", AGENTS)
async def test_a_failure_after_200_is_an_error(server, kind):
    with pytest.raises(TargetError, match="reported an error"):
        await talk("fail", type=kind, url=server(kind))


@pytest.mark.parametrize("kind", [*AGENTS, "mcp"])
async def test_the_format_is_found_from_the_bare_address(server, kind):
    assert await find_format(TargetConfig(url=server(kind)), {}) == {"type": kind}


async def test_vercel_client_side_and_invalid_calls(server):
    shown, garbled, last = await talk("show", "garble", "Hi", type="vercel_ai", url=server("vercel_ai"))
    assert (made(shown), shown.text) == ([("show_order", ORDER[1])], "Result: json")
    assert (made(garbled), garbled.calls[0].failed) == ([("get_order", {"order_id": 1})], True)
    assert last.text == "Heard: show, garble, Hi"


async def test_an_adk_handover_is_no_tool_call(server):
    [turn] = await talk("billing", type="adk", url=f"{server('adk')}/run_sse", app="shop")
    assert (turn.text, turn.calls, turn.metadata) == ("Billing here.", [], {"agent": "billing"})


@pytest.mark.parametrize("path", ["/mcp", "/stateless"])
async def test_mcp_second_generation(serve, server, path):
    config = {"type": "mcp", "url": server("mcp") + path}
    (read, write), requests = await drive(serve, clerk, "get", "cancel", **config)
    assert (read.text, write.calls[0].sent) == ("Result: A-1 has shipped", False)
    assert "Orders look like A-1." in requests[0].system
    assert "`get_order` takes `order_id` only on the server." in await drift(TargetConfig(**config), SHOP, {})


@pytest.mark.parametrize("kind", GOOGLE)
async def test_google(server, kind):
    config = {"type": kind, "url": server("google"), "access_token": "given", **GOOGLE[kind]}
    got, shown, bye = await talk("get", "show", "bye", **config)
    assert (got.text, made(got), got.calls[0].result) == ("Heard: get", [ORDER], {"status": "shipped"})
    assert (shown.text, made(shown)) == ("Shown.", [("show_order", ORDER[1])])
    assert (got.ends_session, bye.ends_session) == (False, True)
    if kind == "dialogflow_cx":
        assert got.metadata.items() >= {"intent": "get", "confidence": 0.5, "page": "Start"}.items()
