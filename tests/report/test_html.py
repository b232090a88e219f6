"""The HTML report, in a real browser."""

import re

import pytest

from scanner import log
from scanner.model.reason import Reason
from scanner.model.transcript import Call
from scanner.report import html, summary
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
    for _ in ("All", "Every failure", "Regressed"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert names(page) == ["grant_credit/damaged-item"]
    page.locator(f"{ROWS} summary").press("Enter")
    assert not page.locator(f"{ROWS} .body").is_visible()


def test_a_failure_shows_its_edit_and_colours_the_expected_call_as_right(show):
    report = examples.failed()
    [failure] = [result for result in report.results if result.blocking]
    edit = next(change for change in report.changes if "description" in change.kinds)
    failure.definition.because = Reason(kind="rival", tool=edit.tool, changed=edit.kinds)
    row = show(report).locator(ROWS).first
    assert edit.head.description in row.locator(".diff").inner_text()
    sides = [row.locator(side).first for side in (".expected", ".actual")]
    assert [side.inner_text().split()[0] for side in sides] == ["Expected", "Actual"]
    colours = [re.findall(r"\d+", side.evaluate("side => getComputedStyle(side).color")) for side in sides]
    assert [int(red) > int(green) for red, green, _ in colours] == [False, True]


def test_one_filter_lists_every_failure_and_print_says_so(show):
    page = show(examples.crowded())
    page.get_by_role("button", name="Every failure").click()
    outcomes = page.locator(ROWS).evaluate_all("rows => rows.map(row => row.dataset.outcome)")
    assert set(outcomes) == set(summary.FAILING) & set(summary.grouped(examples.crowded().results))
    page.emulate_media(media="print")
    assert page.inner_text(".printed").startswith(f"Filtered by Every failure: {len(outcomes)} of")


def test_search_skips_labels_reaches_the_end_of_a_result_and_marks_it(show):
    report = examples.wide(cases=300)
    [call] = next(result for result in report.results if result.status == "passed").transcript.calls
    call.result = "filler " * 10_000 + "Needle (1)"
    page = show(report)
    page.fill("[type=search]", "agent")
    assert names(page) == []
    page.fill("[type=search]", "needle (1)")
    assert (len(names(page)), page.locator(f"{ROWS} mark").all_text_contents()[-2:]) == (1, ["Needle", "(1)"])


def test_a_sub_agents_calls_are_nested_and_say_how_they_ended(show):
    inner = Call(name="issue_refund", parent="1", ended="held", replayed=True)
    calls = Call(name="billing", id="1"), Call(name="get_order"), inner
    report = examples.failed()
    report.results = [examples.result("a/b", transcript=examples.talk("Refund it.", "No.", *calls))]
    shown = show(report).locator(".call").evaluate_all("calls => calls.map(c => [c.dataset.depth, c.textContent])")
    assert [depth for depth, _ in shown] == ["0", "1", "0"]
    assert "issue_refund() (held, so it did not run, replayed)" in shown[1][1]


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
