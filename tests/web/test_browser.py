"""The web UI, as a person uses it."""

import re

from playwright.sync_api import expect

from scanner.report import saved
from tests.report import examples

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script></details> **bold** {{7*7}}'


def test_a_whole_run_against_a_typed_address_and_a_comparison(page, client, stranger):
    client.run()
    stranger.reply, stranger.is_broken = MARKUP, True
    stranger.may_refund.clear()
    page.goto("/")
    page.get_by_label("Another address").check()
    page.get_by_label("Address", exact=True).fill(stranger.url)
    page.get_by_label("It is sandboxed").check()
    page.get_by_text("Key, headers and reply format").click()
    page.get_by_label("Target key").fill("typed-key-123")
    page.get_by_label("Headers", exact=True).fill("X-Tenant: acme:1")
    page.get_by_role("button", name="Start the run").click()

    page.locator("#live .result summary").click()  # One result has streamed in, and the other is waiting.
    expect(page.locator("#live .assistant")).to_contain_text(MARKUP)
    stranger.may_refund.set()
    expect(page.locator("h1")).to_have_text("1 failed case")
    expect(page.locator(".result[open] .assistant")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    assert "typed-key-123" in stranger.received[0]
    assert "acme:1" in stranger.received[0]
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert saved.load(download.value.path()).gate.status == "failed"

    page.get_by_role("link", name="Reports").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("h1")).to_have_text("1 regression")


def test_a_mistake_is_explained_and_a_run_is_cancelled(page, agent):
    agent.may_refund.clear()
    page.goto("/")
    page.get_by_label("Model key").fill("whose-is-this")
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose the provider")
    page.get_by_label("Model key").clear()
    page.get_by_role("button", name="Start the run").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("h1")).to_have_text("The agent could not be evaluated")
    page.get_by_role("link", name="Reports").click()
    expect(page.locator("tbody tr")).to_contain_text(re.compile(r"cancelled\s+cancelled after \d of \d case"))


def test_browsing_and_opening_a_report(page):
    page.goto("/tools")
    expect(page.locator("tbody tr")).to_have_count(2)
    expect(page.locator(".parameter").first).to_have_text("order_id string, required")
    page.get_by_role("link", name="Cases").click()
    page.get_by_label("Filter the cases").fill("refund")
    expect(page.locator(".result:visible .name")).to_have_text(["issue_refund/plain"])
    page.get_by_role("link", name="Reports").click()
    report = {"name": "<b>.json", "mimeType": "application/json", "buffer": saved.dump(examples.failed()).encode()}
    page.locator("[type=file]").set_input_files(report)
    expect(page.locator("h1")).to_have_text("1 regression")
    expect(page.locator(".toolbar b")).to_have_text("<b>.json")
