"""How a command that makes a Report runs and ends."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from scanner import files
from scanner.config.options import Options
from scanner.log import say_json
from scanner.model.report import Report
from scanner.report import outputs, terminal

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """The first signal asks the run to stop and save what it has. A second ends the process."""
    stop = threading.Event()

    def ask_to_stop(number: int, frame: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)

    previous = {number: signal.signal(number, ask_to_stop) for number in _STOP_SIGNALS}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def finish(report: Report, options: Options, as_json: bool) -> NoReturn:
    try:
        outputs.write(report, options, files.write_output)
    finally:  # A path that cannot be written must not cost the results too.
        if as_json:
            say_json(report.model_dump(mode="json"))
        else:
            terminal.show(report, options.transcripts)
    sys.exit(report.gate.exit_code)
