"""`agent-evals validate`: check a suite or case files without running them."""

import sys
from pathlib import Path

import click

from scanner import git
from scanner.config.load import load_config
from scanner.config.options import Options
from scanner.config.target import TargetConfig
from scanner.errors import UsageError
from scanner.log import say
from scanner.planner.validate import SCHEMAS, Validator, holds_cases, names


@click.command("validate")
@click.argument("suite", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--known-tools", metavar="A,B", help="Every tool of the product. For case files: those in the source.")
@click.option("--bound-tools", metavar="A,B", help="The tools that this agent can call. Default: the known ones.")
@click.option("--agent-has-no-tools", is_flag=True, help="In place of the two lists.")
@click.option("--target-components", metavar="A,B", help="The agents that rows may name.")
@click.option("--suites", metavar="A,B", help="The values that a native row's `suite` may have.")
@click.option("--schema", type=click.Choice(SCHEMAS), default="auto", help="The format that rows must have.")
@click.option("--config", type=click.Path(path_type=Path), help="Config file. Default: .agent-evals/config.yaml.")
def command(
    suite: Path | None,
    known_tools: str | None,
    bound_tools: str | None,
    agent_has_no_tools: bool,
    target_components: str | None,
    suites: str | None,
    schema: str,
    config: Path | None,
) -> None:
    """Check a suite.jsonl, a case file or a folder of them. Default: the stored cases. Exits 1 on an error.

    \b
    Examples:
      agent-evals validate
      agent-evals validate out/suite.jsonl --known-tools get_order,issue_refund
    """
    validator = Validator(
        names(known_tools), names(bound_tools), agent_has_no_tools, names(target_components), names(suites), schema
    )
    if suite is None or holds_cases(suite):
        suite = _from_repository(suite, config, validator)
    validator.validate(suite)
    for message in (*(f"warning: {text}" for text in validator.warnings), *validator.errors):
        say(message)
    if validator.errors:
        say(f"INVALID: {suite} (errors: {len(validator.errors)})")
        sys.exit(1)
    unready = f"OK WITH WARNINGS: {suite} is not ready to hand over (warnings: {len(validator.warnings)})"
    say(unready if validator.warnings else f"OK: {suite}", sys.stdout)


def _from_repository(suite: Path | None, config_file: Path | None, validator: Validator) -> Path:
    """Case files belong to a repository, which knows where they are, and which tools and routes exist."""
    from scanner.extract.contract import extract

    folder = git.Folder(git.project_root())
    config = load_config(folder, Options(config=config_file))
    suite = suite or (folder.root / config.cases_folder)
    if not suite.exists():
        raise UsageError(
            f"{config.cases_folder} does not exist. Name a suite, or write cases with `agent-evals update`."
        )
    validator.target = config.target or TargetConfig()
    if not (validator.known or validator.bound or validator.has_no_tools):
        validator.known = [tool.name for tool in extract(folder, config).tools]
    return suite.relative_to(Path.cwd()) if suite.is_relative_to(Path.cwd()) else suite
