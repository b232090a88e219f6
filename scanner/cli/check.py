"""`agent-evals check`"""

from typing import Any

import click

from scanner import git, pipeline
from scanner.cli.flags import json_flag, run_flags
from scanner.cli.outcome import finish, interruptible
from scanner.config.options import Options
from scanner.report import terminal


@click.command()
@click.option("--base", required=True, metavar="REF", help="The branch or commit that the change will be merged into.")
@click.option("--head", metavar="REF", help="Default: the working tree.")
@run_flags
@json_flag
def command(base: str, head: str | None, as_json: bool, **flags: Any) -> None:
    """Run the pull-request job: find the changed tools, run their cases, and decide.

    The config comes from the base revision, unless --config names one. Exits 0 if passed, skipped or static,
    1 if failed, 3 if incomplete, and 2 on bad usage.

    \b
    Examples:
      agent-evals check --base main
      agent-evals check --base main --start 'uvicorn app:app --port $PORT'
      agent-evals check --base main --target-url http://localhost:8000/chat --sandboxed
    """
    options = Options(**flags)
    revisions = git.pull_request(base, head)
    with interruptible() as stop, terminal.progress() as on_progress:
        report = pipeline.check(*revisions, options, pipeline.Host(stop=stop, on_progress=on_progress))
    finish(report, options, as_json)
