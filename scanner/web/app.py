"""The server, put together."""

import traceback

from aiohttp import web
from aiohttp.typedefs import Handler

from scanner import log
from scanner.errors import AgentEvalsError
from scanner.web import api, fields, views
from scanner.web.access import Access
from scanner.web.project import Project
from scanner.web.runs import RunHistory

MAX_UPLOAD_BYTES = 64 * 2**20


def create(project: Project, access: Access) -> web.Application:
    app = web.Application(middlewares=[access.guard, _explain], client_max_size=MAX_UPLOAD_BYTES)
    app[api.PROJECT], app[api.RUNS] = project, RunHistory(project)
    app.add_routes([*api.routes, *views.routes])
    app.on_response_prepare.append(_harden)
    app.on_shutdown.append(_cancel)
    return app


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPError as error:
        status, message = error.status, error.text or error.reason
    except AgentEvalsError as error:
        status, message = 400, log.redact(str(error))
    except ConnectionError:  # The reader of a stream left.
        return web.Response(status=204)
    except Exception:  # aiohttp's own log would not be redacted.
        log.say(traceback.format_exc())
        status, message = 500, "The server failed. Its log has the cause; please report it."
    if request.path.startswith("/api/"):
        return web.json_response({"error": fields.in_text(message, fields.OF_MODEL)}, status=status)
    return await views.page("error", status, heading="This page cannot be shown", message=message)


async def _harden(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(
        {
            "Content-Security-Policy": f"{views.policy()}; frame-ancestors 'none'",
            "Cross-Origin-Resource-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "same-origin",
            "Cache-Control": "no-store",
        }
    )


async def _cancel(app: web.Application) -> None:
    if running := app[api.RUNS].running:
        running.stop.set()
