"""The HTML report: one file that needs no network."""

from scanner.model.report import Report
from scanner.report import pages


def render(report: Report) -> str:
    assets = pages.assets(["report/page"])
    return pages.render("report/report.html.j2", report=report, assets=assets, policy=assets.policy)
