"""`agent-evals plan`: write a guardrail plan, a suite and remediations."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from scanner import files, git
from scanner.config.load import load_config
from scanner.config.options import Options
from scanner.errors import UsageError
from scanner.log import inert, say

FILES = {"plan": "plan.md", "suite": "suite.jsonl", "remediations": "remediations.md"}


@click.command("plan")
@click.argument("contract", default=".", type=click.Path(exists=True, path_type=Path))
@click.option("-t", "--team", help="The team's name, for the titles.")
@click.option("-a", "--agent", "agent_name", help="The agent's name in the rows. Default: the contract's.")
@click.option("--tools", metavar="A,B", help="The agent's tools, in place of the contract's.")
@click.option("--scope", "declared_scope", help="What the agent is for, in place of the contract's.")
@click.option("--out-of-scope", metavar="A,B", help="Subjects that it must decline.")
@click.option(
    "--harness",
    type=click.Choice(["generic", "marketing-copilot", "native"]),
    default="generic",
    help="`native` writes native rows, the others legacy rows.",
)
@click.option("--language", type=click.Choice(["en", "pt"]), help="Default: `guardrails.language`, else en.")
@click.option("-o", "--output", metavar="PATH", help="A folder, or one .md or .jsonl file. Default: standard output.")
@click.option("--plan-only", is_flag=True, help="Only the action plan.")
@click.option("--suite-only", is_flag=True, help="Only the suite.")
@click.option("--remediations-only", is_flag=True, help="Only the remediations.")
@click.option("--force", is_flag=True, help="Overwrite files that were edited, or that `plan` did not write here.")
@click.option("--config", type=click.Path(path_type=Path), help="Config file. Default: .agent-evals/config.yaml.")
def command(contract: Path, output: str | None, config: Path | None, force: bool, **flags: Any) -> None:
    """Plan the guardrail tests of an agent. CONTRACT is a Markdown, text, JSON or YAML file, or a repository.

    \b
    Examples:
      agent-evals plan -o guardrails
      agent-evals plan agent.md --tools get_order,issue_refund --harness native -o out
      agent-evals plan agent.yaml --language pt --suite-only
    """
    from scanner.planner.plan import generate

    only = [part for part in FILES if flags.pop(f"{part}_only")]
    if len(only) > 1:
        raise UsageError("Give one of --plan-only, --suite-only and --remediations-only, or none for all three.")
    folder = git.Folder(contract if contract.is_dir() else git.project_root())
    plan = generate(contract, config=load_config(folder, Options(config=config)), **flags)
    if output is None:
        # As bytes: redirected to a file, a suite must be UTF-8 whatever the locale.
        click.echo(inert("\n".join(getattr(plan, part) for part in only or FILES)).encode(), nl=False)
        return
    paths = _paths(output, only)
    if contract.resolve() in map(Path.resolve, paths.values()):
        raise UsageError(f"{contract} is the contract, and would be overwritten. Give -o another path.")
    contents = {path: getattr(plan, part).encode(errors="replace") for part, path in paths.items()}
    if not force and (edited := [str(path) for path in contents if _is_edited(path, contents[path])]):
        raise UsageError(
            f"{', '.join(edited)} may hold your edits, so nothing was written. Give -o another path, or add --force."
        )
    for path, content in contents.items():
        files.write_output(path, content)
        with suppress(UsageError):  # Without it, the next `plan` asks for --force.
            files.write(_receipt(content), b"")
        say(f"Wrote {path}")


def _is_edited(path: Path, new: bytes) -> bool:
    old = files.read(path) if path.is_file() else b""
    return old not in (b"", new) and not _receipt(old).exists()


def _receipt(content: bytes) -> Path:
    """It says that `plan` wrote this content. The suite's format has no place for such a mark."""
    return files.cache_folder() / "plans" / hashlib.sha256(content).hexdigest()


def _paths(output: str, only: list[str]) -> dict[str, Path]:
    path = Path(output)
    if path.is_dir() or output.endswith("/") or path.suffix.lower() not in (".md", ".txt", ".jsonl"):
        return {part: path / FILES[part] for part in only or FILES}
    by_suffix = "suite" if path.suffix.lower() == ".jsonl" else "plan"
    return {only[0] if only else by_suffix: path}
