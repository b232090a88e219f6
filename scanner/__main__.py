"""The `agent-evals` process."""

import gc
import os
import sys
from collections.abc import Callable
from typing import NoReturn


def run_process(work: Callable[[], int]) -> NoReturn:
    """`work` does its own importing, so that these settings come first."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package's metadata.
    gc.set_threshold(500_000)  # Nearly all that we allocate lives to the end.
    code = work()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)  # Every file is closed by now, and freeing each object in turn is wasted time.


def _command() -> int:
    from scanner import cli

    try:
        cli.main(prog_name="agent-evals")
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def main() -> NoReturn:
    run_process(_command)


if __name__ == "__main__":
    main()
