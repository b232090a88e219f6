"""`agent-evals scan`: list the tools in a folder."""

from pathlib import Path

import click


@click.command("scan")
@click.argument("path", default=".", type=click.Path(path_type=Path))
@click.option("--config", type=click.Path(path_type=Path), help="Config file. Default: .agent-evals/config.yaml.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each tool's schema.")
def command(path: Path, config: Path | None, as_json: bool) -> None:
    """List the tools in a folder, without running its code.

    \b
    Examples:
      agent-evals scan
      agent-evals scan services/support --json
    """
    from scanner.config.load import load_config
    from scanner.config.options import Options
    from scanner.extract.contract import extract
    from scanner.git import Folder
    from scanner.log import say_json

    folder = Folder(path)
    contract = extract(folder, load_config(folder, Options(config=config)))
    if as_json:
        say_json(contract.model_dump(mode="json"))
    else:
        from scanner.report.terminal import show_tools

        show_tools(contract)
