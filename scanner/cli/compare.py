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
    options = Options(**flags)
    shows_all = as_json or options.output or options.html or options.transcripts
    later = saved.load(after, transcripts_of=None if shows_all else ())
    earlier = saved.load(before, transcripts_of={result.case for result in later.results if result.status != "passed"})
    finish(compare(earlier, later), options, as_json)
