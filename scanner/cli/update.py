"""`agent-evals update`"""

import sys
from pathlib import Path
from typing import Any

import click

from scanner.cli.flags import start_flags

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
@start_flags
@click.option(
    "--target-url", metavar="URL", help="Try the cases there, keep how each did, and mark failing ones advisory."
)
@click.option("--sandboxed", is_flag=True, help="The target's writes reach no real customer.")
@click.pass_context
def command(context: click.Context, /, check: bool, base: str | None, **flags: Any) -> None:
    """Generate and refresh the case files. Your own cases, edits and comments stay.

    \b
    Examples:
      agent-evals update
      agent-evals update --check
      agent-evals update --target-url http://localhost:8000/chat --sandboxed
    """
    from scanner import git
    from scanner.cases import refresh, update
    from scanner.config.load import load_config
    from scanner.config.options import Options
    from scanner.log import say
    from scanner.pipeline import update as stages
    from scanner.pipeline.host import Host
    from scanner.pipeline.policy import Policy

    head = git.Folder(git.project_root())
    options = Options(**flags)
    policy = Policy("run", load_config(head, options), options, Host())
    found = stages.update(policy, stages.find_base(head.root, base), head, offline=check)
    cases = found.cases
    edits = update.edits(head, policy.config, cases)
    new = [case for edit in edits for case in edit.added]
    for path in found.unreadable:
        say(f"{path} could not be parsed, so the cases of its tools were left alone.")
    if options.names_target and found.untried and not check:
        tried = {result.case for result in found.results if result.status != "held_back"}
        tried &= {case.name for case in found.untried}
        say(
            f"Tried {len(tried)} of {len(found.untried)} new cases: {len(tried - found.advisory)} steady, "
            f"{len(found.advisory)} marked advisory.",
            sys.stdout,
        )
    if not check:
        update.apply(head.root, edits)
    if found.tallies and not check:
        update.apply(head.root, [found.tallies])
        say(f"{found.tallies.path}: how each case did. Commit it: it is the baseline.", sys.stdout)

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
        if new and not options.names_target:
            say(UNTRIED, sys.stdout)
