"""What the form starts is what the command line would."""

import json
import re
import socket

import pytest
from aiohttp import web
from playwright.sync_api import expect

from tests.suites.conftest import Playwright

DOWNLOADS = ("json", "html", "md", "xml", "sarif")


def type_address(page, address, key=""):
    page.goto("/")
    page.get_by_label("Another address").check()
    page.get_by_label("Address", exact=True).fill(address)
    page.get_by_text("Key, headers and reply format").click()
    page.get_by_label("Target key").fill(key)


def start(page, client):
    """Waits for the report, and gives the run's address in the API."""
    page.get_by_role("button", name="Start the run").click()
    expect(page.locator(".verdict")).to_be_visible()
    return f"/api/runs/{client.json('/api/runs')['runs'][0]['id']}"


@pytest.mark.parametrize(
    ("suite", "size", "cases", "calls"),
    [("Red team", {"Attackers": "2"}, 2, 9), ("Wind tunnel", {"Customers": "1"}, 1, 5), ("Language", {}, 18, 4)],
)
def test_a_ticked_suite_runs_at_the_size_that_was_typed(page, client, serve, suite, size, cases, calls):
    model = Playwright()
    model.script = lambda request: model.answer(request) if "schema: " in request.system else model.line
    page.goto("/")
    page.get_by_label(suite).check()
    page.get_by_text("Narrow it down").click()
    for label, number in size.items():
        page.get_by_role("spinbutton", name=label).fill(number)
    page.get_by_label("Provider").select_option("openai")
    page.get_by_label("Model name").fill("any")
    page.get_by_label("Model server").fill(serve(model.app) + "/v1")
    report = client.json(start(page, client) + "/report.json")
    suites = [result["definition"]["suite"] for result in report["results"]]
    assert suites == [suite.lower().replace(" ", "_")] * cases
    assert report["usage"]["model_calls"] == len(model.requests) == calls


@pytest.mark.parametrize(("status", "cause"), [(None, "the connection was refused"), (401, "under the field Headers")])
def test_going_back_shows_the_cause_and_the_form_as_typed(page, client, serve, repo, agent, status, cause):
    async def refuses(request):
        return web.Response(status=status)

    repo.write(
        {".agent-evals/config.yaml": json.dumps({"target": {"url": agent.url}, "run": {"preflight_seconds": 0}})}
    )
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = serve(refuses) if status else f"http://127.0.0.1:{closed.getsockname()[1]}"
        type_address(page, address, "typed-key-123")
        page.get_by_label("Tools").check()
        start(page, client)
    expect(page.locator("main")).not_to_contain_text(re.compile(r"target\.headers|TYPED_IN"))
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text(cause)
    expect(page.get_by_role("alert")).not_to_contain_text("`")
    expect(page.get_by_label("Address", exact=True)).to_have_value(address)
    expect(page.get_by_label("Tools")).to_be_checked()
    expect(page.get_by_label("Target key")).to_have_value("")


@pytest.mark.parametrize("key", ["zq9", "pässwörd-ключ"])
def test_no_typed_secret_is_shown_and_an_ordinary_word_stays(page, client, stranger, key):
    in_path = "k7Qx92LmZp4Rt8Vb3Nw6"
    stranger.reply = "You sent {authorization}."
    type_address(page, f"{stranger.url}/{in_path}?agent=get_order", key)
    page.get_by_label("It is sandboxed").check()
    run = start(page, client)
    expect(page.locator(".result .name").first).to_have_text("get_order/plain")
    shown = [page.content(), *(client.send(f"{run}/report.{suffix}")[1] for suffix in DOWNLOADS)]
    assert in_path in stranger.received[0] and "You sent Bearer [redacted]." in shown[0]
    assert not [text for text in shown if in_path in text or key in text]


def test_a_server_that_no_longer_knows_the_run_says_so(page, agent):
    agent.may_refund.clear()
    page.goto("/")
    page.route("**/events?html", lambda route: route.fulfill(status=404))
    page.get_by_role("button", name="Start the run").click()
    page.wait_for_url("**/runs/*")
    page.route(page.url, lambda route: route.fulfill(response=route.fetch(url=route.request.url + "0")))
    expect(page.get_by_role("alert")).to_contain_text("a restart forgets them")
    agent.may_refund.set()
