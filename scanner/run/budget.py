"""What a run may spend, and the one switch that stops it."""

import asyncio
import threading
import time

from scanner.config.schema import Budget
from scanner.errors import BudgetError

_POLL_SECONDS = 0.1


class Meter:
    def __init__(self, budget: Budget, interrupt: threading.Event) -> None:
        self.conversations = 0
        self.stopped: str | None = None
        self._budget, self._interrupt = budget, interrupt
        self._deadline = time.monotonic() + budget.seconds

    def stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason

    def proceed(self) -> None:
        if self.stopped:
            raise BudgetError(self.stopped)

    def start_conversation(self) -> None:
        self.proceed()
        # Not `stop`: the conversations under way are paid for, and may finish.
        if self.conversations == self._budget.conversations:
            raise BudgetError(
                f"The budget for conversations ({self.conversations}) is spent. Raise `run.budget.conversations`."
            )
        self.conversations += 1

    async def watch(self) -> None:
        """Returns once the run must end at once, even in the middle of a reply."""
        while not self._interrupt.is_set() and time.monotonic() < self._deadline:
            await asyncio.sleep(_POLL_SECONDS)
        self.stop(
            "The run was interrupted. Run it again."
            if self._interrupt.is_set()
            else f"The budget for time ({self._budget.seconds:g} s) is spent. Raise `run.budget.seconds`."
        )
