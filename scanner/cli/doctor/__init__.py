"""`agent-evals doctor`: check the setup, and say what to change."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Any

import click

from scanner.cli.flags import FILE, start_flags


@click.command("doctor")
@click.argument("config_file", metavar="[CONFIG]", required=False, type=FILE)
@click.option("--config", type=FILE, help="The config file. Default: .agent-evals/config.yaml.")
@start_flags
@click.option("--target-url", metavar="URL", help="The agent to check.")
@click.option("--baseline-url", metavar="URL", help="The base branch's agent, to check too.")
@click.option("--sandboxed", is_flag=True, help="Its writes reach no real customer.")
def command(config_file: Path | None, config: Path | None, **flags: Any) -> None:
    """Check that the target answers and shows its tool calls, and that the keys work.

    A target that is not sandboxed is asked for no write. Exits 0 when ready, 2 for a bad config,
    and 3 when a run would be incomplete.

    \b
    Examples:
      agent-evals doctor
      agent-evals doctor --start 'uvicorn app:app --port $PORT'
      agent-evals doctor --target-url http://localhost:8000/chat
    """
    from scanner import git
    from scanner.cli.doctor.checkup import Doctor
    from scanner.config.load import load_config
    from scanner.config.options import Options
    from scanner.log import say

    head = git.Folder(git.project_root())
    settings = load_config(head, Options(config=config_file or config, **flags))

    async def examine() -> bool:
        ready = True
        async for note in Doctor(head, settings, os.environ).examine():
            say(str(note), sys.stdout)
            ready &= note.level != "FIX"
        return ready

    sys.exit(0 if asyncio.run(examine()) else 3)
