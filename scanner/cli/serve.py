"""`agent-evals serve`"""

import os
import socket
from pathlib import Path

import click

from scanner import git
from scanner.cli.flags import FILE
from scanner.config.options import Options
from scanner.errors import UsageError
from scanner.log import hide, say


@click.command()
@click.argument("config", metavar="[CONFIG]", required=False, type=FILE)
@click.option("--host", default="127.0.0.1", show_default=True, help="The interface to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--allow-origin", "origins", multiple=True, metavar="URL", help="Where people open the page. Repeatable.")
@click.option("--report", "reports", multiple=True, type=FILE, help="A saved report to list. Repeatable.")
def command(config: Path | None, host: str, port: int, origins: tuple[str, ...], reports: tuple[Path, ...]) -> None:
    """Browse tools and cases, start runs and compare reports in a browser.

    Only this machine is served, unless AGENT_EVALS_TOKEN and --allow-origin are both given.

    \b
    Examples:
      agent-evals serve
      agent-evals serve --report before.json --report after.json
      AGENT_EVALS_TOKEN=... agent-evals serve --host 0.0.0.0 --allow-origin https://evals.example.com
    """
    from aiohttp import web

    from scanner.report import saved
    from scanner.web.access import TOKEN_VARIABLE, Access
    from scanner.web.api import RUNS
    from scanner.web.app import create
    from scanner.web.project import Project
    from scanner.web.runs import RunRecord

    hide(token := os.environ.get(TOKEN_VARIABLE, "").strip())
    project = Project(git.project_root(), Options(config=config), os.environ)
    app = create(project, Access(host, token, origins))
    project.open()  # A broken config is better met here than in the browser.
    for path in reports:
        app[RUNS].add(RunRecord(path.name, saved.load(path)))

    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(f"Cannot listen on {shown}:{port}: {error.strerror}. Try another --port or --host.") from None
    address = origins[0] if origins else f"http://{shown}:{listener.getsockname()[1]}"
    say(f"agent-evals is at {address} (Ctrl-C stops it)")
    web.run_app(app, sock=listener, print=None, access_log=None, handler_cancellation=True, shutdown_timeout=2)
