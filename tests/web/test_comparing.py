"""Two reports, compared in the browser."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from scanner.model.report import Gate, Report
from scanner.report import saved
from tests.report import examples

RECORDS = {"passed": (1, 1), "flaky": (1, 3), "failed": (0, 8)}


def report(day, command="run", **statuses):
    def result(name, status):
        passes, trials = RECORDS[status]
        return examples.result(f"{name}/plain", status, passes=passes, trials=trials, blocking=status == "failed")

    results = [result(name, status) for name, status in statuses.items()]
    made = {"created": datetime(2030, 1, day, tzinfo=UTC), "head_commit": str(day) * 40, "base_commit": "0" * 40}
    return Report(gate=Gate(status="passed"), command=command, results=results, target=examples.failed().target, **made)


def compare(page, *reports):
    """Opens them in this order, all under one name, and takes the page's own choice of before and after."""
    for one in reports:
        page.goto("/runs")
        file = {"name": "report.json", "mimeType": "application/json", "buffer": saved.dump(one).encode()}
        page.locator("[type=file]").set_input_files(file)
        expect(page.locator(".verdict")).to_be_visible()
    page.goto("/runs")
    page.get_by_role("button", name="Compare").click()


def test_the_older_report_is_before_whichever_was_opened_first(page):
    compare(page, report(2, a="passed", b="passed"), report(1, a="passed", b="failed"))
    expect(page.locator("h1")).to_have_text("1 case passed, 1 fixed")
    expect(page.locator(".toolbar b")).to_have_text("Before: report.json (2) · After: report.json")


def test_an_unreliable_agent_has_neither_regressed_nor_been_fixed(page):
    before, after = (
        report(day, a="flaky", b=b, c=c) for day, b, c in [(1, "passed", "failed"), (2, "failed", "passed")]
    )
    compare(page, before, after)
    expect(page.locator(".verdict")).to_contain_text("too unsteady for so few trials to tell: b/plain")
    expect(page.locator("[data-outcome=fixed], [data-outcome=regressed]")).to_have_count(0)


def test_new_and_vanished_failures_show_and_no_push_is_called_the_base(page):
    compare(
        page,
        report(1, "check", a="passed", b="passed", gone="failed"),
        report(2, "check", a="passed", b="failed", new="failed"),
    )
    expect(page.locator("h1")).to_have_text("1 regression, 1 failed case")
    expect(page.locator(".verdict")).to_contain_text("did not run this time: gone/plain")
    expect(page.locator(".result .score").first).to_have_text("before 1/1 → now 0/8")
    expect(page.locator(".verdict")).not_to_contain_text("base")
