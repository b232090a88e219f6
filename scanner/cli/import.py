"""`agent-evals import`"""

import sys
from pathlib import Path

import click


@click.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--per-tool",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="The most imported cases that a tool may have. Default: 3 from logs and traces, 20 from eval sets.",
)
@click.option("--keep-personal", is_flag=True, help="Replace no names, emails or numbers: the customers are made up.")
@click.option("--dry-run", is_flag=True, help="Print the changes as a patch, and write nothing.")
@click.option("--config", type=click.Path(path_type=Path), help="Default: .agent-evals/config.yaml.")
def command(
    paths: tuple[Path, ...], per_tool: int | None, keep_personal: bool, dry_run: bool, config: Path | None
) -> None:
    """Turn chat logs, traces and other tools' eval sets into a few cases for each tool.

    Reads OpenAI and Anthropic messages, OTLP traces as JSON, ADK eval sets and promptfoo tests.

    \b
    Examples:
      agent-evals import chats.jsonl traces.json.gz
      agent-evals import promptfooconfig.yaml --dry-run
    """
    from scanner import git
    from scanner.cases import store, update
    from scanner.config.load import load_config
    from scanner.config.options import Options
    from scanner.errors import UsageError
    from scanner.extract.contract import extract
    from scanner.importer import import_cases
    from scanner.importer.summary import left_out, summary
    from scanner.log import say

    head = git.Folder(git.project_root())
    settings = load_config(head, Options(config=config))
    contract, stored = extract(head, settings), store.load(head, settings)
    done = import_cases(paths, contract, settings, stored, per_tool, keep_personal)
    if not done.read:
        raise UsageError("\n".join(["No conversation could be read.", *left_out(done.skips)]))
    cases = [draft.case for draft in done.drafts]
    edits = update.edits(head, settings, cases)
    if dry_run:
        say(update.as_patch(edits), sys.stdout)
    else:
        update.apply(head.root, edits)
    ids = {case.id for edit in edits for case in edit.added}
    added = [draft for draft in done.drafts if draft.case.id in ids]
    lines = [*update.describe(edits), *summary(done, added, bool(contract.tools))]
    say("\n".join([*lines, *["Nothing was written."] * dry_run]), sys.stderr if dry_run else sys.stdout)
