"""`agent-evals show`"""

from pathlib import Path
from typing import Any

import click

from scanner import files, git
from scanner.cli.flags import FILE, json_flag, output_flags
from scanner.config.load import load_config
from scanner.config.options import Options
from scanner.log import say, say_json
from scanner.report import outputs, saved, terminal


@click.command()
@click.argument("path", metavar="[REPORT]", required=False, type=FILE)
@output_flags
@json_flag
def command(path: Path | None, as_json: bool, **flags: Any) -> None:
    """Print a saved report, or write it in another format. Exits 0 whatever its verdict.

    REPORT defaults to the file that `run` saves: `run.output` in the config, else agenteval-report.json.

    \b
    Examples:
      agent-evals show --transcripts
      agent-evals show report.json --html report.html --markdown comment.md
    """
    options = Options(**flags)
    report = saved.load(path or Path(load_config(git.Folder(git.project_root()), options).run.output))
    written = outputs.write(report, options, files.write_output)
    if as_json:
        say_json(report.model_dump(mode="json"))
    else:
        terminal.show(report, options.transcripts)
    for file in written:
        say(f"Wrote {file}")
