"""`agent-evals demo-agent`"""

import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import click

from scanner.errors import UsageError
from scanner.log import say
from scanner.resources import TEMPLATES


@click.command()
@click.option("--fixed", is_flag=True, help="Serve it with its four bugs mended.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=9000, type=click.IntRange(1, 65535), show_default=True)
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), help="Keep its tools and cases here.")
def command(fixed: bool, host: str, port: int, folder: Path | None) -> None:
    """Serve a bank assistant with four planted bugs, and cases that find them without a key.

    \b
    Examples:
      agent-evals demo-agent --folder bank
      cd bank && agent-evals run -o before.json       (in another terminal)
      agent-evals demo-agent --folder bank --fixed
      cd bank && agent-evals run --baseline before.json
    """
    from aiohttp import web

    from scanner.demo import bank

    with tempfile.TemporaryDirectory(prefix="bank-") as scratch:
        home = folder or Path(scratch)
        if not (home / ".agent-evals").exists():
            if home.exists() and any(home.iterdir()):
                raise UsageError(f"{home} is not empty. Name a new folder.")
            shutil.copytree(TEMPLATES / "demo" / "bank", home, dirs_exist_ok=True)
        url = f"http://{host}:{port}/chat"
        flag = "" if (host, port) == ("127.0.0.1", 9000) else f" --target-url {url}"
        welcome = (
            f"The {'fixed' if fixed else 'buggy'} bank assistant is at {url}. In another terminal:\n\n"
            f"  cd {shlex.quote(str(home.resolve()))} && agent-evals run{flag}\n"
        )
        try:
            web.run_app(bank.app(fixed), host=host, port=port, print=lambda _: say(welcome, sys.stdout))
        except OSError as error:
            raise UsageError(f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port.") from None
