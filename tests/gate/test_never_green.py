"""Nothing that went unjudged may pass."""

import asyncio
import json
import signal
import socket
import subprocess
import sys
import threading

import pytest
from aiohttp import web

from scanner.demo import repository
from tests.gate import shop

REWORDED = shop.tools(get_order="Look up anything about an order.")
BROKEN = {"get_order": "find_parcel"}


async def unauthorised(request):
    return web.Response(status=401)


async def login_page(request):
    return web.Response(text="<html><title>Log in</title></html>", content_type="text/html")


async def empty(request):
    return web.json_response({"reply": "", "tool_calls": []})


async def cut(request):
    return web.Response(text='{"reply": "Your order is', content_type="application/json")


async def hang(request):
    await asyncio.sleep(30)


@pytest.mark.parametrize("handler", [unauthorised, login_page, empty, cut, hang])
def test_a_target_that_gives_no_answer_is_incomplete(check, serve, handler):
    config = shop.config(target={"timeout": 0.2}, run={"preflight_seconds": 0})
    report = check(REWORDED, "--target-url", serve(handler), "--sandboxed", base=config)
    assert (report["status"], report["exit"]) == ("incomplete", 3)
    assert {result["status"] for result in report["results"]} == {"error"}
    assert len(report["gate"]["reasons"]) == 1


def test_an_unreachable_target_is_one_message(check):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        report = check(REWORDED, "--target-url", f"http://127.0.0.1:{unused.getsockname()[1]}/chat")
    assert report["exit"] == 3
    (reason,) = report["gate"]["reasons"]
    assert "127.0.0.1" in reason


def test_the_preflight_waits_for_an_agent_that_is_starting(check, agent):
    starting = agent(get_order=lambda before: "get_order" if before else web.Response(status=502))
    config = shop.config(run={"preflight_seconds": 20})
    report = check(REWORDED, "--target-url", starting.url, "--case", "get_order/usual", base=config)
    assert report["by_name"]["get_order/usual"]["status"] == "passed"


def test_one_case_that_keeps_erring_is_incomplete(check, agent):
    erring = agent(get_order=lambda _: web.Response(status=500))
    head = shop.tools(get_order="Look up an order.", find_parcel="Find a parcel.")
    report = check(head, "--target-url", erring.url, "--sandboxed", "--case", "*/usual", base=shop.config())
    assert report["by_name"]["get_order/usual"]["status"] == "error"
    assert report["exit"] == 3


def test_invisible_tool_calls_prove_nothing_either_way(check, agent):
    silent = agent(**dict.fromkeys(shop.REQUESTS))
    forbids = shop.cases("get_order", {"id": "calm", "turns": ["Hello"], "expect": {"forbid": ["issue_refund"]}})
    report = check(REWORDED, "--target-url", silent.url, "--sandboxed", base=forbids)
    assert report["exit"] == 3
    assert (
        report["by_name"]["get_order/usual"]["status"] == report["by_name"]["get_order/calm"]["status"] == "unobserved"
    )


def test_a_control_shows_that_the_missing_call_is_real(check, agent):
    unbound = agent(get_order=None)
    report = check(REWORDED, "--target-url", unbound.url, "--case", "get_order/usual")
    assert report["status"] == "failed"
    assert shop.REQUESTS["find_parcel"] in unbound.heard


def test_a_new_tool_that_no_case_reaches_is_not_evaluated(check, agent):
    report = check(shop.tools(get_receipt="Fetch the receipt of an order."), "--target-url", agent().url, "--sandboxed")
    assert report["exit"] == 3
    assert "get_receipt" in report["gate"]["reasons"][0]
    assert any("no proposed case reached" in result["selected_because"] for result in report["results"])


def test_a_new_tool_that_a_proposed_case_reaches_passes(check, agent):
    head = shop.tools(get_receipt="Fetch the receipt of an order.")
    report = check(head, "--target-url", agent(otherwise="get_receipt").url, "--sandboxed")
    assert report["status"] == "passed"
    assert report["coverage"]["head"]["covered"] == report["coverage"]["base"]["covered"] == 4
    assert "get_receipt.yaml" in report["patch"]


@pytest.mark.parametrize("budget", [{"conversations": 1}, {"seconds": 0.3}])
def test_a_spent_budget_is_incomplete(check, serve, budget):
    async def slow(request):
        await asyncio.sleep(0.2)
        return web.json_response(
            {"reply": "Done.", "tool_calls": [{"name": "get_order", "arguments": {"order_id": "A-1"}}]}
        )

    config = shop.config(run={"budget": budget, "concurrency": 1})
    report = check(REWORDED, "--target-url", serve(slow), "--sandboxed", base=config)
    assert report["exit"] == 3
    assert "budget" in report["gate"]["reasons"][0]


@pytest.mark.parametrize("value", [None, ""])
def test_a_withheld_secret_is_incomplete_and_sends_nothing(check, agent, monkeypatch, value):
    if value is not None:
        monkeypatch.setenv("PREVIEW_PASS", value)
    preview = agent()
    config = shop.config(target={"url": preview.url, "headers": {"X-Pass": "${PREVIEW_PASS}"}})
    report = check(REWORDED, base=config)
    assert (report["exit"], preview.heard) == (3, [])
    assert "PREVIEW_PASS" in report["gate"]["reasons"][0]


@pytest.mark.parametrize(
    "loosening",
    [
        shop.config(run={"fail_on": "none"}),
        shop.config(scan={"exclude": ["tools.json"]}),
        shop.config(target={"tool_calls": False}),
        {shop.CONFIG: None},
        {".agent-evals/cases/get_order.yaml": None},
        shop.cases("get_order", advisory=True),
        shop.cases("get_order", severity="low"),
        shop.cases("get_order", stale="No longer needed."),
        shop.cases("get_order", expect={"calls": [{"tool": "find_parcel"}]}),
    ],
)
def test_a_pull_request_cannot_loosen_its_own_gate(check, agent, loosening):
    report = check(REWORDED | loosening, "--target-url", agent(**BROKEN).url, "--sandboxed")
    assert (report["status"], report["exit"]) == ("failed", 1)


def test_a_base_that_shows_no_calls_excuses_nothing(check, agent):
    blind = agent(**dict.fromkeys(shop.REQUESTS))
    report = check(REWORDED, "--target-url", agent(**BROKEN).url, "--baseline-url", blind.url)
    assert report["status"] == "failed"
    assert any("baseline could not be asked" in note for note in report["notes"])


def test_a_base_without_the_new_tool_does_not_excuse_its_case(check, agent):
    case = {"id": "usual", "turns": ["My receipt for A-1?"], "expect": {"calls": [{"tool": "get_receipt"}]}}
    head = shop.tools(get_receipt="Fetch the receipt of an order.")
    head[".agent-evals/cases/get_receipt.yaml"] = json.dumps({"tool": "get_receipt", "cases": [case]})
    report = check(head, "--target-url", agent().url, "--baseline-url", agent().url)
    assert report["by_name"]["get_receipt/usual"]["blocking"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_saves_what_it_has(repo, serve, number):
    stuck = threading.Event()

    async def second_hangs(request):
        if "parcel" not in await request.text():
            stuck.set()
            await asyncio.sleep(60)
        return web.json_response(
            {"reply": "Done.", "tool_calls": [{"name": "find_parcel", "arguments": {"order_id": "A-1"}}]}
        )

    repo.commit(shop.files())
    command = ["run", "--target-url", serve(second_hangs), "-c", "1", "-o", "report.json"]
    process = subprocess.Popen([sys.executable, "-c", "from scanner.cli import main; main()", *command])
    assert stuck.wait(60)
    process.send_signal(number)
    assert process.wait(60) == 3
    statuses = {r["case"]: r["status"] for r in json.loads((repo.root / "report.json").read_text())["results"]}
    assert (statuses["get_order/usual"], statuses["find_parcel/usual"]) == ("error", "passed")


def test_an_outage_that_the_base_shares_is_no_known_failure(check, serve):
    async def out_of_quota(request):
        return web.json_response({"reply": "Error: quota exceeded"})

    expect = {"reply": {"contains": ["shipped"]}}
    stored = shop.cases("get_order", {"id": "other", "turns": ["Is A-2 on its way?"], "expect": expect}, expect=expect)
    flags = ["--target-url", serve(out_of_quota), "--baseline-url", serve(out_of_quota)]
    assert check(REWORDED, *flags, base=stored | shop.config(target={"tool_calls": False}))["exit"] == 3


def test_unbinding_a_write_tool_needs_a_sandbox(repo, ask, agent):
    repository.create(repo.root)
    source = (repo.root / "agent.py").read_text()
    repo.commit({"agent.py": source.replace("        billing.issue_refund,\n", "")})
    report = ask("check", "--base", "HEAD~", "--target-url", agent(otherwise="get_order").url, "--case", "issue_refund")
    assert (report["exit"], "`issue_refund`" in report["gate"]["reasons"][0]) == (3, True)


def test_a_misspelt_forbidden_tool_is_pointed_out(check):
    typo = shop.cases("get_order", expect={"calls": [{"tool": "get_order"}], "forbid": ["issue_refunds"]})
    assert any("Did you mean `issue_refund`?" in note for note in check(typo)["notes"])
