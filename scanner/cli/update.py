"""`agent-evals update`"""

import sys
from pathlib import Path

import click

UNTRIED = (
    "The new cases have not been run, and they block once they are merged. "
    "`agent-evals update --target-url URL` tries them, and marks those that fail advisory."
)


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if something would change.")
@click.option(
    "--base", metavar="REF", help="Find renames against this. Default: where the branch left the default one."
)
@click.option("--config", type=click.Path(path_type=Path), help="Default: .agent-evals/config.yaml.")
@click.option("--target-url", metavar="URL", help="Try the new cases there, and mark unsteady ones advisory.")
@click.option("--sandboxed", is_flag=True, help="The target's writes reach no real customer.")
@click.pass_context
def command(
    context: click.Context, check: bool, base: str | None, config: Path | None, target_url: str | None, sandboxed: bool
) -> None:
    """Generate and refresh the case files. Your own cases, edits and comments stay.

    \b
    Examples:
      agent-evals update
      agent-evals update --check
      agent-evals update --target-url http://localhost:8000/chat --sandboxed
    """
    from scanner import git
    from scanner.cases import refresh, update
    from scanner.cases.upkeep import find_base, unproven, upkeep, with_advisory
    from scanner.config.load import load_config
    from scanner.config.options import Options
    from scanner.log import say

    head = git.Folder(git.project_root())
    options = Options(config=config, target_url=target_url, sandboxed=sandboxed)
    settings = load_config(head, options)
    fork = find_base(head.root, base)
    cases = upkeep(head, fork, settings, use_model=not check)
    edits = update.edits(head, settings, cases)
    new = [case for edit in edits for case in edit.added]
    if target_url and not check and (trial := new + unproven(cases, fork, settings)):
        from scanner import pipeline

        steady = pipeline.steadiness(head, options, trial)
        edits = update.edits(head, settings, with_advisory(cases, {name for name in steady if not steady[name]}))
        say(
            f"Tried {len(steady)} of {len(trial)} new cases: {sum(steady.values())} steady, "
            f"{len(steady) - sum(steady.values())} marked advisory.",
            sys.stdout,
        )
    if not check:
        update.apply(head.root, edits)

    paths = {edit.path for edit in edits}
    for line in [*update.describe(edits), *refresh.notes([case for case in cases if case.file in paths])]:
        say(line, sys.stdout)
    if not edits:
        say("The cases are up to date.", sys.stdout)
    elif check:
        say("Nothing was written. Run `agent-evals update` to make these changes.", sys.stdout)
        context.exit(1)
    else:
        say("Read the changes, replace made-up ids with real ones, and commit.", sys.stdout)
        if new and not target_url:
            say(UNTRIED, sys.stdout)
