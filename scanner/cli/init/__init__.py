"""`agent-evals init`"""

import os
from collections import Counter
from pathlib import Path
from typing import Any, get_args

import click

from scanner import git
from scanner.cli.init.answers import Answers, checked_url, tell
from scanner.cli.init.starter import VERCEL_FILES, next_steps, write_config, write_workflow
from scanner.cli.init.starter import WORKFLOW as WORKFLOW
from scanner.config.load import USUAL_PATHS, load_config
from scanner.config.options import Options
from scanner.config.target import AddressedType
from scanner.model.contract import Contract
from scanner.report.text import count

PREVIEW_HOST_FILES = (*VERCEL_FILES, "netlify.toml")


def _url(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    return checked_url(value)


@click.command()
@click.option("--sandboxed/--no-sandboxed", default=None, help="Whether the agent's writes reach no real customer.")
@click.option("--start", metavar="CMD", help="The command that serves the agent on $PORT. Default: by project.")
@click.option("--target-url", metavar="URL", callback=_url, help="Where the agent answers, if that never changes.")
@click.option("--preview-environment", metavar="NAME", help="Test each pull request's preview; `auto` finds it.")
@click.option("--baseline-url", metavar="URL", callback=_url, help="Where the default branch answers.")
@click.option("--type", type=click.Choice(get_args(AddressedType)), help="Default: by project, and by trying.")
@click.option("--path", help="The agent's path on that host, such as /api/chat.")
@click.option("--provider", type=click.Choice(["anthropic", "openai", "gemini"]), help="Let its model word the cases.")
@click.option("--try/--no-try", "tries", default=None, help="Talk to the agent. Default: if it is on this machine.")
def command(**flags: Any) -> None:
    """Find the tools and the agent, and write a config and a workflow. No file is ever overwritten.

    With no address or preview, it works out the command that starts the agent, and runs it in a copy of the project.
    Without a terminal it asks nothing, and the agent counts as not sandboxed unless a flag says so.

    \b
    Examples:
      agent-evals init
      agent-evals init --start 'uvicorn app:app --port $PORT'
      agent-evals init --preview-environment auto --sandboxed
      agent-evals init --target-url https://staging.example.com/chat --no-sandboxed
    """
    from scanner.cli.init.target import choose_target, configured_target
    from scanner.cli.project.servers import Project
    from scanner.extract.contract import extract

    answers = Answers(**flags)
    if answers.start and (answers.target_url or answers.preview_environment):
        raise click.UsageError("--start runs the agent itself, so it takes no --target-url or --preview-environment.")
    root = git.project_root()
    has_config = any(os.path.lexists(root / name) for name in USUAL_PATHS)
    if not has_config:
        answers.ask(_has_previews(root))
        answers.offer_model()

    folder = git.Folder(root)
    config = load_config(folder, Options())
    contract = extract(folder, config)
    tell(_found(contract))
    project = Project(folder, contract)
    if has_config:
        tell("Kept the config that is already there.")
        write_workflow(root, answers, configured_target(config, project), project)
        return
    server = choose_target(answers, project, folder, contract)
    write_config(root, answers, server, contract)
    write_workflow(root, answers, server, project)
    tell("\n".join(["", *next_steps(answers, server, project)]))


def _has_previews(root: Path) -> bool:
    render = root / "render.yaml"  # Render builds previews only when its file asks for them.
    return any((root / name).exists() for name in PREVIEW_HOST_FILES) or (
        render.is_file() and b"preview" in render.read_bytes().lower()
    )


def _found(contract: Contract) -> str:
    from scanner.effects import tally

    if not contract.tools:
        return "Found no tool. `agent-evals scan` shows what could not be read; `scan.rules` adds your own framework."
    frameworks = ", ".join(name for name, _ in Counter(tool.framework for tool in contract.tools).most_common())
    guessed = sum(tool.guess == "tool" for tool in contract.tools)
    found = f"Found {count(len(contract.tools), 'tool')} ({frameworks}): {tally(contract.tools)}."
    return f"{found} Guessed by shape: {guessed}." if guessed else found
