"""`agent-evals compare`"""

from pathlib import Path
from typing import Any

import click

from scanner.cli.flags import FILE, json_flag, output_flags
from scanner.cli.outcome import finish
from scanner.config.options import Options
from scanner.gate.compare import compare
from scanner.report import saved


@click.command()
@click.argument("before", type=FILE)
@click.argument("after", type=FILE)
@output_flags
@json_flag
def command(before: Path, after: Path, as_json: bool, **flags: Any) -> None:
    """Show what was fixed, regressed or still fails between two saved runs. Exits 1 on a regression or a new failure.

    \b
    Example:
      agent-evals compare before.json after.json --html changes.html
    """
    finish(compare(saved.load(before), saved.load(after)), Options(**flags), as_json)
