"""The pages."""

import asyncio
from functools import cache
from typing import Any, get_args
from urllib.parse import urlencode

from aiohttp import web
from yarl import URL

from scanner.config.target import AddressedType, TargetConfig
from scanner.report import pages
from scanner.web import api, fields
from scanner.web.api import PROJECT, RUNS
from scanner.web.runs import MOST_KEPT

routes = web.RouteTableDef()


@cache
def assets() -> pages.Assets:
    return pages.assets(["report/page", "web/app"])


def policy() -> str:
    return f"{assets().policy}; connect-src 'self'; form-action 'self'"


async def page(name: str, status: int = 200, /, labels: dict[str, str] | None = None, **values: Any) -> web.Response:
    text = await asyncio.to_thread(pages.render, f"web/{name}.html.j2", assets=assets(), policy=policy(), **values)
    return web.Response(text=fields.in_page(text, labels or {}), status=status, content_type="text/html")


@routes.get("/")
async def new_run(request: web.Request) -> web.Response:
    _, config = await asyncio.to_thread(request.app[PROJECT].open)
    target = config.target or TargetConfig()
    running = request.app[RUNS].running
    return await page(
        "new", config=config, target=target, place=_place(target), types=get_args(AddressedType), running=running
    )


@routes.get("/tools")
async def tools(request: web.Request) -> web.Response:
    return await page("tools", inventory=await asyncio.to_thread(request.app[PROJECT].inventory))


@routes.get("/cases")
async def cases(request: web.Request) -> web.Response:
    return await page("cases", inventory=await asyncio.to_thread(request.app[PROJECT].inventory))


@routes.get("/runs")
async def runs(request: web.Request) -> web.Response:
    history = request.app[RUNS]
    return await page("runs", runs=history.newest_first(), finished=history.oldest_report_first(), most=MOST_KEPT)


@routes.get("/runs/{id}")
async def run(request: web.Request) -> web.Response:
    run = api.run_of(request)
    if run.report:
        label, stem = run.label + (", cancelled" if run.was_cancelled else ""), f"/api/runs/{run.id}/report"
        return await page("report", labels=run.labels, label=label, report=run.report, stem=stem, query="")
    if run.error:
        return await page("error", labels=run.labels, heading=f"{run.label} could not be made", message=run.error)
    return await page("running", run=run)


@routes.get("/compare")
async def compare(request: web.Request) -> web.Response:
    report = await api.comparison(request)
    before, after = (api.run_of(request, request.query, key) for key in ("before", "after"))
    query = "?" + urlencode({"before": before.id, "after": after.id})
    return await page(
        "report",
        label=f"Before: {before.label} · After: {after.label}",
        report=report,
        stem="/api/compare",
        query=query,
    )


def _place(target: TargetConfig) -> str:
    """Where the configured target is, less any credential."""
    address = target.url or target.base_url or ""
    return "" if not address or "${" in address else str(URL(address).with_user(None).with_query(None))
