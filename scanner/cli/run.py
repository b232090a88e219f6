"""`agent-evals run`"""

from pathlib import Path
from typing import Any

import click

from scanner import git, pipeline
from scanner.cli.flags import FILE, json_flag, run_flags
from scanner.cli.outcome import finish, interruptible
from scanner.config.load import load_config
from scanner.config.options import Options
from scanner.report import terminal


@click.command()
@click.argument("config_file", metavar="[CONFIG]", required=False, type=FILE)
@run_flags
@json_flag
def command(config_file: Path | None, as_json: bool, **flags: Any) -> None:
    """Run the stored cases and the configured suites. With no stored case, run proposed ones.

    \b
    Examples:
      agent-evals run --target-url http://localhost:8000/chat
      agent-evals run --case issue_refund/damaged-item --transcripts
      agent-evals run agenteval.yaml --suite red-team --baseline before.json
    """
    options = Options(**{**flags, "config": config_file or flags["config"]})
    head = git.Folder(git.project_root())
    config = load_config(head, options)
    with interruptible() as stop, terminal.progress() as on_progress:
        report = pipeline.run(head, options, pipeline.Host(config=config, stop=stop, on_progress=on_progress))
    options.output = options.output or _beside_baseline(Path(config.run.output), options.baseline)
    options.html = options.html or (Path(config.run.html) if config.run.html else None)
    finish(report, options, as_json)


def _beside_baseline(output: Path, baseline: Path | None) -> Path:
    """The usual report must not replace the one that it was compared with."""
    return output.with_stem(f"{output.stem}-after") if baseline and baseline.resolve() == output.resolve() else output
