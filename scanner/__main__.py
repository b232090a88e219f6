"""The `agent-evals` process."""

import atexit
import gc
import os


def tune() -> None:
    """Call it before the imports that it speeds up."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package's metadata.
    gc.set_threshold(500_000)  # Nearly all that we allocate lives to the end,
    atexit.register(gc.freeze)  # and need not be searched for cycles then.


def main() -> None:
    tune()
    from scanner import cli

    cli.main(prog_name="agent-evals")


if __name__ == "__main__":
    main()
