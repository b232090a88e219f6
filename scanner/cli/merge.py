"""`agent-evals merge`"""

from pathlib import Path
from typing import Any

import click

from scanner.cli.flags import FILE, json_flag, output_flags
from scanner.cli.outcome import finish
from scanner.config.options import Options
from scanner.gate.merge import merge
from scanner.report import saved


@click.command()
@click.argument("reports", nargs=-1, required=True, type=FILE)
@output_flags
@json_flag
def command(reports: tuple[Path, ...], as_json: bool, **flags: Any) -> None:
    """Join the reports of a sharded run into one verdict. A missing shard is incomplete.

    \b
    Example:
      agent-evals merge shard-*.json -o report.json --markdown comment.md
    """
    finish(merge([saved.load(path) for path in reports]), Options(**flags), as_json)
