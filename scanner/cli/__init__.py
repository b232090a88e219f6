"""The `agent-evals` command. Each subcommand is the module of its name, imported only when used."""

import signal
import sys
from importlib import import_module
from typing import Any

import click

from scanner.errors import AgentEvalsError, UsageError
from scanner.log import say

COMMANDS = [
    *("demo", "init", "doctor", "scan", "diff", "update", "import", "check", "run"),
    *("plan", "validate", "show", "compare", "merge", "serve", "demo-agent"),
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"scanner.cli.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:  # Whoever read our output has seen enough. Click would exit 1, which means "failed".
            ctx.exit(128 + signal.SIGPIPE)
        except AgentEvalsError as error:
            say(f"agent-evals: {error}")
            ctx.exit(2 if isinstance(error, UsageError) else 3)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="agent-evals")
def main() -> None:
    """Did this change break what the agent does with its tools?

    \b
    Examples:
      agent-evals demo
      agent-evals scan
      agent-evals check --base main --target-url http://localhost:8000/chat
    """
