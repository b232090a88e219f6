"""Against servers from the `mcp` package's first generation. The second is in test_heavy.py."""

import pytest
from aiohttp import web

from scanner.config.target import TargetConfig
from scanner.model.contract import Contract, Tool, Unresolved
from scanner.targets.mcp import drift
from scanner.targets.mcp.differences import differences
from tests.llm.scripted import call
from tests.targets.talk import ORDER, SHOP, answering, clerk, drive, made, serving_asgi

SERVER = '''
from typing import Literal

from mcp.server.fastmcp import FastMCP

server = FastMCP("shop", instructions="Orders look like A-1.")
ran = []


@server.tool()
def get_order(order_id: str, detail: Literal["short", "full"] = "short", limit: int | None = None) -> str:
    """Look an order up.

    Args:
        order_id: Its number.
    """
    ran.append("get_order")
    if order_id != "A-1":
        raise ValueError("No such order.")
    return "shipped"


@server.tool()
def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    ran.append("cancel_order")
    return "cancelled"
'''


@pytest.fixture
def shop(request):
    module = {}
    exec(SERVER, module)
    for setting in getattr(request, "param", []):
        setattr(module["server"].settings, setting, True)
    with serving_asgi(module["server"].streamable_http_app()) as address:
        yield address, module["ran"]


@pytest.mark.parametrize("shop", [[], ["json_response", "stateless_http"]], indirect=True)
async def test_a_model_drives_the_tools_and_a_write_is_kept_back(serve, shop):
    address, ran = shop
    (read, write), requests = await drive(serve, clerk, "get", "cancel", type="mcp", url=address)
    assert (made(read), read.text, read.calls[0].sent) == ([ORDER], "Result: shipped", True)
    assert (write.calls[0].name, write.calls[0].sent) == ("cancel_order", False)
    assert ran == ["get_order"]
    assert requests[0].tools == ["get_order", "cancel_order"]
    assert "Orders look like A-1." in requests[0].system


async def test_a_sandbox_gets_the_write_and_a_tool_unknown_to_the_source_is_one(serve, shop):
    address, ran = shop
    await drive(serve, clerk, "get", type="mcp", url=address, contract=Contract())
    assert ran == []
    [turn], _ = await drive(serve, clerk, "cancel", type="mcp", url=address, sandboxed=True)
    assert (turn.text, ran) == ("Result: cancelled", ["cancel_order"])


async def test_a_failing_or_invented_tool_is_a_failed_call(serve, shop):
    script = [call("get_order", order_id="B-2"), call("get_moon"), "Sorry."]
    [turn], _ = await drive(serve, script, "Hi", type="mcp", url=shop[0])
    assert [(each.failed, each.sent) for each in turn.calls] == [(True, True), (True, False)]
    assert "No such order." in turn.calls[0].result


def test_the_live_list_is_compared_with_the_source(repo, cli, shop):
    repo.commit({"server.py": SERVER, ".agent-evals/config.yaml": "target: {type: mcp}"})
    assert cli("doctor", "--target-url", shop[0]).exit_code == 0
    edited = SERVER.replace("cancel_order(", "void_order(").replace("an order up", "it up").replace('"full"', '"all"')
    repo.commit({"server.py": edited.replace("limit: int | None = None", "limit: str = ''")})
    result = cli("doctor", "--target-url", shop[0])
    assert result.exit_code == 3
    assert sorted(line.partition("tool list")[2].strip() for line in result.output.splitlines() if "FIX" in line) == [
        "`cancel_order` is listed by the server, but is not in the source.",
        "`get_order` has another description on the server.",
        "`get_order` has another type for `limit` on the server.",
        "`get_order` has other values for `detail` on the server.",
        "`void_order` is in the source, but the server does not list it.",
    ]
    assert shop[1] == []


def test_what_the_source_leaves_unknown_is_no_difference():
    live = [Tool(name="a", description="For Acme.", parameters={"properties": {"x": {}}}), Tool(name="b")]
    unknown = Tool(name="a", description="For {company}.", partial=True)
    assert differences(live, Contract(tools=[unknown], unresolved=[Unresolved(file="f", line=1, reason="")])) == []
    assert differences(live[:1], Contract(tools=[Tool(name="a")])) == ["`a` takes `x` only on the server."]


async def test_pages_are_followed_and_the_session_is_ended(serve):
    def result(**fields):
        return web.json_response({"jsonrpc": "2.0", "id": 1, "result": fields}, headers={"Mcp-Session-Id": "s"})

    first, second = ({"name": tool.name, "inputSchema": {}} for tool in SHOP.tools)
    handler = answering(
        result(protocolVersion="2025-03-26"),
        web.Response(status=202),
        result(tools=[first], nextCursor="more"),
        result(tools=[second]),
        web.Response(status=405),
    )
    assert await drift(TargetConfig(type="mcp", url=serve(handler)), SHOP, {}) == []
    *_, (_, headers, paged), (_, ending, nothing) = handler.received
    assert (paged["params"], headers["MCP-Protocol-Version"]) == ({"cursor": "more"}, "2025-03-26")
    assert (ending["Mcp-Session-Id"], nothing) == ("s", None)
