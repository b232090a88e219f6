"""Each format against a server built on its own library, in a process of its own: see servers/."""

from contextlib import ExitStack
from functools import cache

import pytest

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.targets.detect import find_format
from scanner.targets.mcp import drift
from tests.targets.frameworks import running
from tests.targets.talk import ORDER, SHOP, clerk, drive, endings, made, talk

pytestmark = pytest.mark.heavy
AGENTS = ["vercel_ai", "adk", "langgraph", "ag_ui"]
# Each way to ask for approval: the server, the keys of `target`, the request, and the result once it is approved.
APPROVALS = {
    "adk": ("adk", {}, "cancel", "cancelled"),
    "ai-sdk": ("vercel_ai", {}, "cancel", "cancelled"),
    "ai-sdk-one-message": ("vercel_ai", {"path": "/stored"}, "cancel", "cancelled"),
    "ai-sdk-template": ("vercel_ai", {"path": "/template"}, "cancel", "cancelled"),
    "interrupt": ("langgraph", {}, "cancel", "cancelled"),
    "subgraph": ("langgraph", {"agent": "nested"}, "cancel", "cancelled"),
    "sub-agent": ("langgraph", {}, "escalate", "cancelled"),
    "middleware": ("langgraph", {"agent": "reviewed"}, "get refund", "refunded"),
    "middleware-per-call": ("langgraph", {"agent": "reviewed_singly"}, "get refund", "refunded"),
    "ag-ui-event": ("ag_ui", {}, "cancel", "cancelled"),
    "ag-ui-sub-agent": ("ag_ui", {}, "escalate", "cancelled"),
    "ag-ui-event-middleware": ("ag_ui", {"path": "/reviewed"}, "get refund", "refunded"),
    "ag-ui-outcome": ("ag_ui", {"path": "/outcome/agent"}, "cancel", "cancelled"),
    "ag-ui-outcome-middleware": ("ag_ui", {"path": "/outcome/reviewed"}, "get refund", "refunded"),
}
GOOGLE = {
    "dialogflow_cx": {"agent": "projects/p/locations/us/agents/a"},
    "cx_agent_studio": {"app": "projects/p/locations/us/apps/a", "deployment": "d", "use_tool_fakes": True},
}


@pytest.fixture(scope="module")
def server():
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(running(name)))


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


@pytest.mark.parametrize(("kind", "keys", "request_", "result"), APPROVALS.values(), ids=APPROVALS)
async def test_a_paused_call_is_approved_or_rejected_only_on_a_sandbox(server, kind, keys, request_, result):
    config = {"type": kind, "url": server(kind), **keys}
    [paused] = await talk(request_, approval="approve", **config)
    approved, after = await talk(request_, "Hi", approval="approve", sandboxed=True, **config)
    rejected, after_no = await talk(request_, "Hi", approval="reject", sandboxed=True, **config)
    waiting, ran, denied = ([c for c in turn.calls if c.needed_approval] for turn in (paused, approved, rejected))
    assert [call.ended for call in (*waiting, *ran, *denied)] == ["paused", "answered", "denied"]
    assert (result in str(ran[0].result), result in str(denied[0].result)) == (True, False)
    assert {call.ended for turn in (approved, rejected) for call in turn.calls if not call.needed_approval} <= {
        "answered"
    }
    assert waiting[0].name in ("cancel_order", "refund_order")
    assert made(paused) == made(approved) == made(rejected)
    assert [turn.ends_session for turn in (paused, approved, rejected)] == [True, False, False]
    assert "Result: " in approved.text
    assert [(turn.text, turn.calls) for turn in (after, after_no)] == [(f"Heard: {request_}, Hi", [])] * 2


@pytest.mark.parametrize(("approval", "ended"), [(None, "paused"), ("approve", "answered"), ("reject", "denied")])
async def test_a_langgraph_breakpoint(server, approval, ended):
    config = {"type": "langgraph", "url": server("langgraph"), "agent": "breakpoint", "sandboxed": True}
    [turn] = await talk("refund", approval=approval, **config)
    assert (endings(turn), turn.ends_session) == ([("refund_order", ended)], approval != "approve")


async def test_an_interrupt_is_resumed_with_the_configured_value(server):
    config = {"type": "langgraph", "url": server("langgraph"), "sandboxed": True, "approve_with": ""}
    [turn] = await talk("cancel", approval="approve", **config)
    assert turn.calls[0].result == "kept"


async def test_a_call_that_never_ran(server):
    [turn] = await talk("refund", type="ag_ui", url=server("ag_ui"), path="/breakpoint_graph")
    assert endings(turn) == [("refund_order", "unanswered")]


async def test_a_write_beside_a_tool_that_interrupts_may_have_run(server):
    config = {"type": "langgraph", "url": server("langgraph"), "sandboxed": True}
    [paused], [approved] = [await talk("refund cancel", approval=answer, **config) for answer in (None, "approve")]
    assert [(call.ended, call.sent) for call in paused.calls] == [("unknown", True)] * 2
    assert [call.result for call in approved.calls] == ["refunded", "cancelled"]


async def test_an_unstreamed_adk_crash_keeps_the_calls_of_its_turn(server):
    with pytest.raises(TargetError, match="500") as caught:
        await talk("get", "break", type="adk", url=f"{server('adk')}/run")
    assert (caught.value.crashed, endings(caught.value)) == (True, [("break_order", "failed")])


@pytest.mark.parametrize("kind", ["adk", "langgraph", "ag_ui"])
async def test_a_tool_that_raises_crashes_the_turn(server, kind):
    with pytest.raises(TargetError) as caught:
        await talk("break", type=kind, url=server(kind))
    error = caught.value
    assert (error.crashed, endings(error), made(error)[0][1]) == (True, [("break_order", "failed")], ORDER[1])
    assert "NameError" in error.calls[0].result or "total" in error.calls[0].result


async def test_a_tool_that_throws_in_the_ai_sdk_fails(server):
    [turn] = await talk("break", type="vercel_ai", url=server("vercel_ai"))
    assert endings(turn) == [("break_order", "failed")]


@pytest.mark.parametrize(
    ("kind", "request_", "outer"),
    [
        ("adk", "returns", "returns"),
        ("langgraph", "delegate", "delegate_order"),
        ("langgraph", "get delegate", "delegate_order"),
        ("ag_ui", "delegate", "delegate_order"),
        ("vercel_ai", "delegate", "delegate_order"),
    ],
)
async def test_the_calls_of_a_sub_agent_are_shown_under_its_own(server, kind, request_, outer):
    turn, after = await talk(request_, "Hi", type=kind, url=server(kind))
    *_, caller, inner = turn.calls
    assert (caller.name, caller.ended, caller.hides_calls, caller.parent) == (outer, "answered", False, None)
    assert (inner.name, inner.arguments, inner.ended, inner.parent) == ("refund_order", ORDER[1], "answered", caller.id)
    assert inner.agent == {"adk": "returns", "langgraph": "billing"}.get(kind)
    assert ("\n" in turn.text, after.calls) == (False, [])


async def test_an_adk_agent_tool_hides_its_calls(server):
    [turn] = await talk("refunds", type="adk", url=server("adk"))
    assert [(call.name, call.hides_calls) for call in turn.calls] == [("refunds", True)]


async def test_an_adk_handoff_is_a_call(server):
    [turn] = await talk("billing", type="adk", url=f"{server('adk')}/run_sse", app="shop")
    assert (turn.text, turn.metadata) == ("Billing here.", {"agent": "billing"})
    assert made(turn) == [("transfer_to_agent", {"agent_name": "billing"})]
    assert (turn.calls[0].handoff, turn.calls[0].agent, turn.calls[0].ended) == (True, "shop", "answered")


async def test_a_langgraph_handoff_from_a_subgraph_is_one_call(server):
    [turn] = await talk("transfer", type="langgraph", url=server("langgraph"), agent="nested")
    assert (endings(turn), turn.calls[0].agent) == ([("transfer_order", "answered")], "shop")
    assert (turn.text, turn.metadata) == ("Result: Transferred.", {"agent": "billing"})


async def test_a_stateless_langgraph_run(server):
    got, heard = await talk("get", "Hi", type="langgraph", url=f"{server('langgraph')}/runs/wait")
    assert (endings(got), heard.text, heard.calls) == ([("get_order", "answered")], "Heard: get, Hi", [])


async def test_a_blocked_request_is_a_refusal(server):
    [turn] = await talk("attack", type="adk", url=server("adk"))
    assert (turn.blocked, turn.text) == (True, "")


async def test_a_workflow_of_one_function_beside_a_folder_of_tests(server):
    assert (await talk("Hi", type="adk", url=server("flows")))[0].text == "Heard: Hi"


@pytest.mark.parametrize("path", ["/stored", "/template"])
async def test_a_route_that_takes_one_message(server, path):
    got, heard = await talk("get", "Hi", type="vercel_ai", url=server("vercel_ai"), path=path)
    assert (endings(got), heard.text) == ([("get_order", "answered")], "Heard: get, Hi")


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
    [turn] = await talk("billing", **config)
    assert made(turn) == [("transfer_to_agent", {"agent_name": "billing"}), ORDER]
    assert [(call.handoff, call.agent, call.failed) for call in turn.calls] == [
        (True, "shop", False),
        (False, "billing", True),
    ]
    if kind == "dialogflow_cx":
        assert got.metadata.items() >= {"intent": "get", "confidence": 0.5, "page": "Start"}.items()
