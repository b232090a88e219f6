"""`agent-evals update`"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scanner.cli.flags import start_flags
from scanner.errors import TargetError
from scanner.log import say

if TYPE_CHECKING:
    from scanner.pipeline.update import Update

UNTRIED = (
    " The new cases have not been run, and they block once they are merged. "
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
@click.option(
    "--sandboxed", is_flag=True, help="Its writes reach no real customer, so they are tried, and its ids kept."
)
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
    from scanner.cases import update
    from scanner.cli.outcome import interruptible
    from scanner.config.load import load_config
    from scanner.config.options import Options
    from scanner.pipeline import update as stages
    from scanner.pipeline.host import Host
    from scanner.pipeline.policy import Policy
    from scanner.report import terminal

    head = update.Snapshot(git.project_root())
    options = Options(**flags)
    config = load_config(head, options)
    with ExitStack() as stack:
        policy = Policy("run", config, options, Host())
        if policy.has_own_target:
            stop, on_progress = stack.enter_context(interruptible()), stack.enter_context(terminal.progress())
            policy = replace(policy, host=Host(stop=stop, on_progress=on_progress))
        found = stages.update(policy, stages.find_base(head.root, base), head, offline=check)

    others = [found.tallies] if found.tallies else []
    if found.fixtures and not Path(config.path).is_absolute():
        others.append(update.with_fixtures(head.root, config.path, found.fixtures))
    skipped = [] if check else update.apply(head.root, [*found.edits, *others])
    for line in _summary(found, {edit.path for edit in skipped}, config.path, check):
        say(line, sys.stdout)
    if found.obstacle:
        raise TargetError(f"Not every case was tried. {found.obstacle}")
    context.exit(1 if check and found.edits else 0)


def _summary(found: "Update", skipped: set[str], config_path: str, check: bool) -> Iterator[str]:
    from scanner.cases import refresh, update
    from scanner.cli.review import review
    from scanner.model.words import first_few
    from scanner.report.text import count

    edits = [edit for edit in found.edits if edit.path not in skipped]
    paths = {edit.path for edit in edits}
    yield from (f"{path} could not be parsed, so the cases of its tools were left alone." for path in found.unreadable)
    yield from update.describe(edits)
    yield from refresh.notes([case for case in found.cases if case.file in paths])
    if found.fixtures:
        given = first_few([f"{name}: {value}" for name, value in found.fixtures.items()])
        yield f"{config_path}: `fixtures` from the target ({given})."
    if found.tallies and not check and found.tallies.path not in skipped:
        yield f"{found.tallies.path}: how each case did. Commit it: it is the baseline."
    if tried := [result for result in found.results if result.status != "held_back"]:
        passing = sum(not found.fails(result) for result in tried)
        yield f"Tried {count(len(tried), 'case')}: {passing} passed, {len(found.advisory)} marked advisory."
    yield from (
        f"{path} was edited while this ran, so it was left as it is. Run this again." for path in sorted(skipped)
    )
    if not found.edits:
        yield "The cases are up to date."
    elif check:
        yield "Nothing was written. Run `agent-evals update` to make these changes."
    elif edits:
        yield "Read the changes, and commit." + (
            UNTRIED if any(edit.added for edit in edits) and not found.results else ""
        )
    if lines := list(review(found, config_path)):
        yield from ["", "To review:", *lines]
