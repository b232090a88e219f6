"""`agent-evals demo`"""

import re
import sys
from pathlib import Path
from typing import Any

import click

from scanner import files
from scanner.cli.flags import output_flags
from scanner.config.options import Options
from scanner.errors import UsageError
from scanner.log import say

INTRODUCTION = """\
A support agent has a dozen tools, and answers with text alone. A pull request adds a tool, rewords
`issue_refund` and edits the body of `check_stock`:

  - {}
  + {}

  - {}
  + {}

The real pull-request job starts both versions, and stands between each and its model. There is no model
here: a stand-in picks each tool by matching the request to the descriptions. This is the comment it would post:
"""
_FOLD = re.compile(r"<details><summary>([^<]*)</summary>(?:(?!<details).)*?</details>", re.DOTALL)  # An innermost one.


@click.command()
@click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Make the repository in this new folder."
)
@output_flags
def command(keep: Path | None, **flags: Any) -> None:
    """Watch a pull request get blocked, on a bundled agent. Needs no key and no network.

    \b
    Examples:
      agent-evals demo
      agent-evals demo --transcripts       (with the fold open)
      agent-evals demo --keep support-agent --html report.html
    """
    from scanner.demo import pull_request, repository
    from scanner.report import markdown, outputs

    if keep and keep.exists() and any(keep.iterdir()):
        raise UsageError(f"{keep} is not empty. Name a new folder.")
    options = Options(**flags)
    if keep:
        try:
            keep.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(files.cannot_write(keep, error)) from None
    say(INTRODUCTION.format(*repository.REWORDING, *repository.SLIP), sys.stdout)
    with files.scratch_folder() as scratch:
        report = pull_request.check(keep or Path(scratch, "support-agent"), Path(scratch))
    comment = markdown.render(report)
    while not options.transcripts and _FOLD.search(comment):
        comment = _FOLD.sub(r"▸ \1", comment)
    say(comment, sys.stdout)
    outputs.write(report, options, files.write_output)
    say(
        f"The gate is `{report.gate.status}`, so the job would exit {report.gate.exit_code}. "
        "The demo's servers have stopped, so the comment's commands\nare only to read. "
        "Next, install agent-evals as the README says, and run `agent-evals init` in your agent's repository.",
        sys.stdout,
    )
