"""The `agent-evals` process."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def tune() -> None:
    """Call it before the imports that it speeds up."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package's metadata.
    gc.set_threshold(500_000, 1000)  # Nearly all that we allocate lives to the end,
    atexit.register(gc.freeze)  # and need not be searched for cycles then.


def main() -> None:
    tune()
    from scanner import cli, log

    try:
        cli.main(prog_name="agent-evals")
    except Exception as error:
        with suppress(OSError):  # Standard error may be full too.
            log.say(_explained(error))
        sys.exit(2 if isinstance(error, OSError) else 3)  # Python's own 1 would mean that the gate failed.
    finally:
        _drop_unwritable_output()


def _explained(error: Exception) -> str:
    import traceback

    from scanner import files

    if isinstance(error, OSError) and error.errno in files.NO_SPACE:
        return f"agent-evals: {files.cannot_write(error.filename or 'standard output or a temporary file', error)}"
    if isinstance(error, OSError) and error.filename:
        return f"agent-evals: {error.filename}: {error.strerror}. Check the path and its permissions."
    return f"{traceback.format_exc()}agent-evals: this is a fault of ours. Please report it."


def _drop_unwritable_output() -> None:
    """Python would try it again as it ends, print a complaint and change the exit code."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    main()
