"""The JSON API, which the pages use too."""

import asyncio
import json
from collections.abc import Mapping

from aiohttp import web

from scanner import files
from scanner.errors import UsageError
from scanner.gate.compare import compare
from scanner.model.base import Json
from scanner.model.report import Gate, Report, Result
from scanner.report import outputs, pages, saved
from scanner.report.text import line
from scanner.web import fields
from scanner.web.project import Project
from scanner.web.run_request import RunRequest
from scanner.web.runs import RunHistory, RunRecord

PROJECT = web.AppKey("project", Project)
RUNS = web.AppKey("runs", RunHistory)
POLL_SECONDS = 0.1
MAX_REQUEST_BYTES = 2**20
DOWNLOADS = {"json": "output", "html": "html", "md": "markdown", "xml": "junit", "sarif": "sarif", "patch": "patch"}

routes = web.RouteTableDef()


@routes.get("/api/project")
async def project(request: web.Request) -> web.Response:
    inventory = await asyncio.to_thread(request.app[PROJECT].inventory)
    return web.json_response(inventory.model_dump(mode="json"))


@routes.get("/api/runs")
async def list_runs(request: web.Request) -> web.Response:
    return web.json_response({"runs": [run.describe() for run in request.app[RUNS].newest_first()]})


@routes.post("/api/runs")
async def start_run(request: web.Request) -> web.Response:
    body = await _json_body(request.clone(client_max_size=MAX_REQUEST_BYTES))
    try:
        asked = files.validate(RunRequest, json.loads(body), "The request")
    except (ValueError, RecursionError):
        raise UsageError("The request is not valid JSON. docs/reports.md has an example.") from None
    # One at a time: two runs would disturb each other's agent, and share their hidden keys.
    if running := request.app[RUNS].running:
        raise web.HTTPConflict(text=f"{running.label} is still going. Wait for it, or cancel it.")
    return web.json_response(request.app[RUNS].start(asked).describe(), status=202)


@routes.get("/api/runs/{id}")
async def show_run(request: web.Request) -> web.Response:
    return web.json_response(run_of(request).describe())


@routes.post("/api/runs/{id}/cancel")
async def cancel_run(request: web.Request) -> web.Response:
    run = run_of(request)
    run.stop.set()
    return web.json_response(run.describe(), status=202)


@routes.get("/api/runs/{id}/events")
async def events(request: web.Request) -> web.StreamResponse:
    """Every result so far, then each as it comes, then `end`."""
    run, seen = run_of(request), request.headers.get("Last-Event-ID", "")
    sent = int(seen) if seen.isdecimal() and len(seen) < 10 else 0
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    await response.prepare(request)
    while True:
        is_over = run.status != "running"
        for result in run.results[sent:]:
            sent += 1
            body = {"html": _row(result)} if "html" in request.query else {"result": result.model_dump(mode="json")}
            await response.write(_event("result", sent, {"done": sent, "total": run.total, **body}))
        if is_over:
            await response.write(_event("end", sent, run.describe()))
            return response
        await asyncio.sleep(POLL_SECONDS)


@routes.get(f"/api/runs/{{id}}/report.{{suffix:{'|'.join(DOWNLOADS)}}}")
async def download(request: web.Request) -> web.Response:
    return await _file(report_of(run_of(request)), request.match_info["suffix"])


@routes.post("/api/reports")
async def open_report(request: web.Request) -> web.Response:
    name = line(request.query.get("name") or "Opened report", 80)
    report = await asyncio.to_thread(saved.parse, await _json_body(request), name)
    return web.json_response(request.app[RUNS].add(RunRecord(name, report)).describe(), status=201)


@routes.get(f"/api/compare.{{suffix:{'|'.join(DOWNLOADS)}}}")
async def download_comparison(request: web.Request) -> web.Response:
    return await _file(await comparison(request), request.match_info["suffix"])


def run_of(request: web.Request, source: Mapping[str, str] | None = None, key: str = "id") -> RunRecord:
    run = request.app[RUNS].get((request.match_info if source is None else source).get(key, ""))
    if run is None:
        raise web.HTTPNotFound(text="There is no such run. Runs are kept in memory, so a restart forgets them.")
    return run


def report_of(run: RunRecord) -> Report:
    if run.report is None:
        raise web.HTTPConflict(text=run.error or f"{run.label} is still going, so it has no report yet.")
    return run.report


async def comparison(request: web.Request) -> Report:
    before, after = (report_of(run_of(request, request.query, key)) for key in ("before", "after"))
    return await asyncio.to_thread(compare, before, after)


async def _json_body(request: web.Request) -> bytes:
    """Another site's form cannot send this type, which backs up the check of Origin."""
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send JSON, with `Content-Type: application/json`.")
    return await request.read()


async def _file(report: Report, suffix: str) -> web.Response:
    content = await asyncio.to_thread(outputs.render, report, DOWNLOADS[suffix])
    return web.Response(
        body=fields.in_text(content, {}).encode(errors="replace"),
        content_type="application/json" if suffix in ("json", "sarif") else "text/plain",
        charset="utf-8",
        headers={"Content-Disposition": f'attachment; filename="agent-evals.{suffix}"'},
    )


def _event(name: str, number: int, data: Json) -> bytes:
    return f"event: {name}\nid: {number}\ndata: {json.dumps(data)}\n\n".encode()


def _row(result: Result) -> str:
    return pages.render("web/row.html.j2", result=result, report=Report(gate=Gate(status="incomplete"), command="run"))
