"""`agent-evals diff`: how the tools changed between two revisions."""

from pathlib import Path

import click


@click.command("diff")
@click.option("--base", required=True, metavar="REF", help="The branch or commit to compare with.")
@click.option("--head", metavar="REF", help="Default: the working tree.")
@click.option("--config", type=click.Path(path_type=Path), help="Config file. Default: the base's own.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with both forms of each changed tool.")
def command(base: str, head: str | None, config: Path | None, as_json: bool) -> None:
    """Show how the tools changed since the head left the base. Neither ref needs to be checked out.

    \b
    Examples:
      agent-evals diff --base main
      agent-evals diff --base v1.2.0 --head v1.3.0 --json
    """
    from scanner.config.load import find_config, load_config
    from scanner.config.options import Options
    from scanner.git import pull_request
    from scanner.log import say_json
    from scanner.scope import assess, scope_of

    before, after = pull_request(base, head)
    diff = assess(before, after, load_config(before if find_config(before) else after, Options(config=config)))
    if as_json:
        changes = {"scope": scope_of(diff)} | diff.model_dump(
            mode="json", include={"changes", "agent_changes", "files"}
        )
        say_json(changes | diff.head.model_dump(mode="json", include={"unresolved", "unreadable"}))
    else:
        from scanner.report.terminal import show_changes

        show_changes(diff)
