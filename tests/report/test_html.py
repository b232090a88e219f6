"""The HTML report, in a real browser."""

import pytest

from scanner import log
from scanner.report import html
from tests.report import examples
from tests.report.browser import chromium, watched_page

ROWS = ".result:visible"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report as a file, and fails the test if it asks for anything else."""
    path, requested = tmp_path / "report.html", []

    def show(report):
        path.write_text(html.render(report), "utf-8")
        page.goto(path.as_uri())
        return page

    with watched_page(browser) as page:
        page.on("request", lambda request: requested.append(request.url))
        yield show
    assert set(requested) == {path.as_uri()}


def names(page):
    return page.locator(f"{ROWS} .name").all_inner_texts()


def test_the_worst_comes_first_with_its_evidence_open(show):
    page = show(examples.crowded())
    assert page.inner_text("h1") == "1 regression, 1 failed case"
    first = page.locator(ROWS).first.inner_text()
    for words in (
        "Before",
        "You now have store credit.",
        'issue_refund(order_id="A-1001", amount=42)',
        "agent-evals run",
    ):
        assert words in first
    gap = page.locator("#coverage tbody tr").first.inner_text()
    assert "pause_plan" in gap
    assert "proposed only" in gap


def test_it_filters_and_opens_by_keyboard(show):
    page = show(examples.crowded())
    page.keyboard.type("/week LATE")
    assert names(page) == ["grant_credit/late-delivery"]
    page.fill("[type=search]", "")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert names(page) == ["grant_credit/damaged-item"]
    page.locator(f"{ROWS} summary").press("Enter")
    assert not page.locator(f"{ROWS} .body").is_visible()


def test_5000_results_are_all_searchable_but_laid_out_a_page_at_a_time(show):
    page = show(examples.wide(cases=5000))
    shown = page.locator(".result:not([hidden])")
    assert shown.count() == 100
    page.click("[data-more]")
    assert shown.count() == 600
    page.fill("[type=search]", "case-4999")
    assert shown.locator(".name").all_inner_texts() == ["tool_199/case-4999"]


def test_markup_in_every_field_stays_text(show):
    attack = '"\'></code></pre></title></script><img src="x" onerror="alert(1)"><script>alert(2)</script>`<b>`{{7*7}}'
    page = show(examples.with_text(examples.everything(), lambda old: old + attack))
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert attack in page.locator(".assistant").first.inner_text()


def test_printing_opens_what_did_not_pass_and_puts_it_back(show):
    page = show(examples.crowded())
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".result[open]").count() == 8
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".result[open]").count() == 2


def test_it_fits_a_phone_and_follows_the_theme(show):
    page = show(examples.with_text(examples.everything(), lambda old: old + "x" * 90))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


@pytest.mark.parametrize("state", examples.STATES.values())
def test_each_state_renders_and_holds_no_secret(state):
    log.hide("s3cr3t<&>value")
    page = html.render(examples.with_text(state(), lambda old: f"{old} s3cr3t<&>value"))
    assert "<h1>" in page
    assert "s3cr3t" not in page
