"""The flags that `check`, `run` and the Action share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from scanner.config.options import Options
from scanner.errors import UsageError
from scanner.model.case import Suite
from scanner.model.report import FailOn

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(dir_okay=False, path_type=Path)
MOST_SHARDS = 256  # GitHub's limit for a matrix.


def _shard(context: click.Context, parameter: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,3})\s*/\s*(\d{1,3})\s*", value)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= MOST_SHARDS:
        raise click.BadParameter(f"write it as I/N, such as 2/4, with I from 1 to N and N at most {MOST_SHARDS}.")
    return int(match[1]), int(match[2])


def _suites(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> list[str]:
    names = [name.replace("-", "_") for value in values for name in value.replace(",", " ").split()]
    if unknown := set(names) - set(get_args(Suite)):
        known = ", ".join(get_args(Suite)).replace("_", "-")
        raise click.BadParameter(f"there is no suite `{min(unknown)}`. Use: {known}.")
    return names


def _together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


output_flags = _together(
    click.option("-o", "--output", type=FILE, help="Write the JSON report."),
    click.option("--markdown", type=FILE, help="Write the comment."),
    click.option("--html", type=FILE, help="Write the HTML report."),
    click.option("--junit", type=FILE, help="Write JUnit XML."),
    click.option("--sarif", type=FILE, help="Write SARIF."),
    click.option("--transcripts", is_flag=True, help="Print the conversations."),
)

start_flags = _together(
    click.option("--start", metavar="CMD", help="A shell command that serves the agent on $PORT. Quote it with '."),
    click.option(
        "--proxy",
        metavar="PORT",
        type=click.IntRange(1, 65535),
        help="Stand on this port between the model and an agent that something else started.",
    ),
)

run_flags = _together(
    click.option("--config", type=FILE, help="The config file. Default: .agent-evals/config.yaml."),
    start_flags,
    click.option("--target-url", metavar="URL", help="The agent to test."),
    click.option("--sandboxed", is_flag=True, help="Its writes reach no real customer, so cases may ask for them."),
    click.option("--baseline-url", metavar="URL", help="The base branch's agent, to tell a regression from noise."),
    click.option("--baseline-sandboxed", is_flag=True, help="The same promise for the baseline."),
    click.option("--baseline", type=FILE, help="A saved report to compare with."),
    click.option("--case", multiple=True, metavar="ID", help="Only this case, file or pattern. Repeatable."),
    click.option("--suite", multiple=True, metavar="NAME", callback=_suites, help="Only this suite. Repeatable."),
    click.option("--cases", type=FILE, help="A case file or suite.jsonl, in place of the stored cases."),
    click.option("--personas", type=click.IntRange(1), help="How many synthetic customers."),
    click.option("--probes", type=click.IntRange(1), help="How many red-team attackers."),
    click.option("--fail-on", type=click.Choice(get_args(FailOn), False), help="The lowest severity that blocks."),
    click.option("--accept", is_flag=True, help="Report what blocks, and pass."),
    click.option("-c", "--concurrency", type=click.IntRange(1, 1000), help="Conversations at a time. Default: 4."),
    click.option("--shard", metavar="I/N", callback=_shard, help="Run one part of N; join them with `merge`."),
    click.option("--patch", type=FILE, help="Write proposed and refreshed cases as a patch."),
    output_flags,
)

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the JSON report, and nothing else.")


def parse_options(argv: list[str]) -> Options:
    """The Action's inputs and `args`, read as the command line would be."""
    command = click.command(add_help_option=False)(run_flags(lambda: None))
    try:
        return Options(**command.make_context("agent-evals", list(argv)).params)
    except click.ClickException as error:
        raise UsageError(error.format_message()) from None
