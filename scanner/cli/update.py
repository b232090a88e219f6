"""agent-evals update"""

from pathlib import Path

import click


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
    import sys

    from scanner import git
    from scanner.cases import refresh, update
    from scanner.cases.upkeep import upkeep, with_advisory
    from scanner.config.load import load_config
    from scanner.config.options import Options
    from scanner.log import say

    head = git.Folder(git.top_level(Path.cwd()) or Path.cwd())
    options = Options(config=config, target_url=target_url, sandboxed=sandboxed)
    settings = load_config(head, options)
    cases = upkeep(head, base, settings, use_model=not check)
    edits = update.edits(head, settings, cases)
    new = [case for edit in edits for case in edit.added]
    if target_url and new and not check:
        from scanner import pipeline

        steady = pipeline.steadiness(head, options, new)
        edits = update.edits(head, settings, with_advisory(cases, {name for name in steady if not steady[name]}))
        say(
            f"Tried {len(steady)} of {len(new)} new cases: {sum(steady.values())} steady, "
            f"{len(steady) - sum(steady.values())} marked advisory.",
            sys.stdout,
        )
    if not check:
        update.apply(head.root, edits)

    paths = {edit.path for edit in edits}
    for line in [*map(update.describe, edits), *refresh.notes([case for case in cases if case.file in paths])]:
        say(line, sys.stdout)
    if not edits:
        say("The cases are up to date.", sys.stdout)
    elif check:
        say("Nothing was written. Run `agent-evals update` to make these changes.", sys.stdout)
        context.exit(1)
    else:
        say("Read the changes, put real ids under `fixtures` in the config or in the cases, and commit.", sys.stdout)
