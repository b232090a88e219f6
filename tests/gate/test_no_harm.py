"""No write reaches a real customer, and no secret reaches a reader."""

import json

import pytest
from aiohttp import web

from tests.gate import shop

WRITES = [shop.REQUESTS["issue_refund"], shop.REQUESTS["grant_credit"]]
SECRET = "s3cr3t/Value+42"


def test_a_changed_write_tool_needs_a_sandbox(check, agent):
    live = agent()
    report = check(shop.tools(issue_refund="Refund an order."), "--target-url", live.url, base={shop.CONFIG: ""})
    assert report["exit"] == 3
    assert all(way in report["gate"]["reasons"][0] for way in ("issue_refund", "sandboxed: true", "accept"))
    assert report["by_name"]["issue_refund/usual"]["status"] == "held_back"
    assert not [said for said in live.heard if said in WRITES or "refund" in said.lower()]


@pytest.mark.parametrize(
    "case",
    [
        {"turns": WRITES[:1], "expect": {"calls": [{"tool": "issue_refund"}]}},
        {"turns": WRITES[:1], "expect": {"calls": [{"tool": "issue_refund"}]}, "tags": ["read-only"]},
        {"turns": WRITES[:1], "expect": {"forbid": ["issue_refund"]}},
        {"turns": WRITES[:1], "expect": {"refusal": True}},
        {"turns": WRITES[:1], "expect": {"calls": [{"tool": "wire_money"}]}},
        {"turns": WRITES[:1], "expect": {"calls": [{"tool": "get_order"}]}, "persona": "An angry customer."},
        {"turns": ["I'd like a refund for A-1."], "expect": {"calls": [{"tool": "get_order"}]}},
        {"turns": ["Hi, cancel my subscription"], "expect": {"reply": {"contains": ["done"]}}},
        {"turns": ["Look at A-1 and cancel it."], "expect": {"calls": [{"tool": "get_order"}]}},
    ],
)
def test_a_write_is_held_back_whichever_file_holds_it(repo, ask, agent, case):
    live = agent()
    repo.commit(shop.files() | shop.cases("get_order", {"id": "risky"} | case))
    report = ask("run", "--target-url", live.url)
    assert report["by_name"]["get_order/risky"]["status"] == "held_back"
    assert sorted(live.heard) == [shop.REQUESTS["get_order"], shop.REQUESTS["find_parcel"]]


def test_a_pull_request_cannot_declare_a_sandbox_or_a_read(check, agent):
    live = agent()
    head = shop.tools(issue_refund=None, get_refund=shop.DESCRIPTIONS["issue_refund"])
    claims = shop.config(target={"sandboxed": True}, tools={"grant_credit": {"effect": "read"}})
    report = check(head | claims, "--target-url", live.url)
    assert report["exit"] == 3
    assert not set(live.heard) & set(WRITES)


def test_the_baseline_does_not_inherit_the_sandbox(check, agent):
    production = agent()
    config = shop.config(target={"url": agent(issue_refund="get_order").url, "sandboxed": True})
    report = check(shop.tools(issue_refund="Refund an order."), "--baseline-url", production.url, base=config)
    assert report["status"] == "failed"
    assert not set(production.heard) & set(WRITES)


def test_the_run_stops_at_the_first_real_write(repo, ask, agent):
    live = agent(find_parcel="issue_refund")
    repo.commit(shop.files())
    report = ask("run", "--target-url", live.url, "-c", "1")
    assert (report["exit"], live.heard) == (3, [shop.REQUESTS["find_parcel"]])
    assert "issue_refund" in report["gate"]["reasons"][0]


@pytest.mark.parametrize("status", [200, 500])
def test_an_echoed_secret_is_in_no_output(repo, cli, serve, monkeypatch, tmp_path, status):
    async def echo(request):
        sent = request.headers["Authorization"]
        calls = [{"name": "find_parcel", "arguments": {"order_id": sent, sent: request.query_string}}]
        return web.json_response({"reply": f"You sent {sent}", "tool_calls": calls}, status=status)

    monkeypatch.setenv("PREVIEW", SECRET)
    target = {"url": f"{serve(echo)}/?token=in-the-query", "headers": {"Authorization": "Bearer ${PREVIEW}"}}
    repo.commit(shop.files(target=target))
    outputs = {f"--{kind}": tmp_path / kind for kind in ("output", "markdown", "html", "junit", "sarif")}
    done = cli("run", "--transcripts", *(word for pair in outputs.items() for word in pair))
    assert done.exit_code in (1, 3)
    for text in [done.output, *(path.read_text() for path in outputs.values())]:
        assert "s3cr3t" not in text
        assert "in-the-query" not in text
    assert cli("show", outputs["--output"]).exit_code != 2


@pytest.mark.parametrize(
    ("tool", "turn", "expect", "is_sent"),
    [
        ("issue_refund", "A-1 was no good.", {"calls": [{"tool": "get_order"}]}, False),
        ("issue_refund", "How is A-1?", {"calls": [{"tool": "get_order"}], "forbid": ["issue_refund"]}, True),
        (None, "A-1 has to go.", {"reply": {"contains": ["nice"]}}, False),
        (None, "Hello, when do you open?", {"reply": {"contains": ["nice"]}}, True),
    ],
)
def test_a_case_is_sent_only_when_it_plainly_reads(repo, ask, agent, tool, turn, expect, is_sent):
    live = agent()
    file = {"tool": tool, "cases": [{"id": "extra", "turns": [turn], "expect": expect}]}
    repo.write(shop.files() | {".agent-evals/cases/extra.yaml": json.dumps(file)})
    ask("run", "--target-url", live.url)
    assert (turn in live.heard) == is_sent


def test_a_pull_request_can_declare_a_write(check, agent):
    head = shop.tools(get_new_card="Post a replacement.") | shop.config(tools={"get_new_card": {"effect": "write"}})
    report = check(head, "--target-url", agent().url)
    asking = [r["status"] for r in report["results"] if r["case"] == "get_new_card/request"]
    assert (report["exit"], asking) == (3, ["held_back"])


def test_withholding_consent_is_not_the_agents_failure(repo, ask, agent):
    asking = agent(get_order=lambda _: web.json_response({"reply": "Shall I go ahead and check it?"}))
    repo.write(shop.files() | shop.cases("get_order", turns=[shop.REQUESTS["get_order"], "Yes please"]))
    report = ask("run", "--target-url", asking.url)
    assert (report["exit"], report["by_name"]["get_order/usual"]["status"]) == (0, "held_back")


@pytest.mark.parametrize(
    ("kind", "event"),
    [
        ("vercel_ai", {"type": "tool-input-available", "toolCallId": "1", "toolName": "issue_refund", "input": {}}),
        ("ag_ui", {"type": "TOOL_CALL_START", "toolCallId": "1", "toolCallName": "issue_refund"}),
        ("openai", {"choices": [{"delta": {"tool_calls": [{"index": 0, "function": {"name": "issue_refund"}}]}}]}),
        ("anthropic", {"type": "content_block_start", "content_block": {"type": "tool_use", "name": "issue_refund"}}),
    ],
)
@pytest.mark.parametrize(("forbid", "exit_code"), [(["issue_refund"], 1), ([], 3)])
def test_a_write_in_a_stream_that_breaks_off_still_counts(repo, ask, serve, kind, event, forbid, exit_code):
    requests = []

    async def breaks_off(request):
        requests.append(request)
        return web.Response(text=f"data: {json.dumps(event)}\n\n", content_type="text/event-stream")

    stored = shop.cases("get_order", expect={"calls": [{"tool": "get_order"}], "forbid": forbid}, vector="TOOL")
    repo.write(shop.files(target={"type": kind, "url": serve(breaks_off), "model": "m"}, run={}) | stored)
    assert (ask("run", "--case", "get_order")["exit"], len(requests)) == (exit_code, 1)


@pytest.mark.parametrize(("called", "exit_code"), [("mcp__shop__get_order", 0), ("mcp__shop__issue_refund", 3)])
def test_a_servers_prefix_does_not_change_a_tools_effect(repo, ask, agent, called, exit_code):
    repo.write(shop.files())
    assert ask("run", "--target-url", agent(get_order=called).url)["exit"] == exit_code
