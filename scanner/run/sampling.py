"""Hold one more conversation for a case, on either side, and enter it in the case's evidence."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from scanner.errors import BudgetError, ModelError, TargetError
from scanner.model.case import Case
from scanner.model.transcript import Transcript
from scanner.run.agent import Agents, Crash, RunningAgent
from scanner.run.controls import controls
from scanner.run.evidence import Evidence, Trial, Unjudged, Unseen

ATTEMPTS = 3  # Conversations that one trial may lose to errors.

T = TypeVar("T")


class Sampler:
    def __init__(self, agents: Agents, head: RunningAgent, known: Sequence[Case]) -> None:
        self.head, self.base, self.effects = head, agents.base, agents.effects
        self.base_errors: list[str] = []
        self._agents, self._known = agents, known

    async def each(self, items: Sequence[T], work: Callable[[T], Awaitable[object]]) -> None:
        """As many at once as the config allows."""
        queue = iter(items)
        spent: list[BudgetError] = []

        async def worker() -> None:
            try:
                for item in queue:
                    await work(item)
            except BudgetError as error:
                spent.append(error)

        await asyncio.gather(*(worker() for _ in range(min(self._agents.config.run.concurrency, len(items)))))
        if spent:
            raise spent[0]

    async def try_controls(self, agent: RunningAgent) -> None:
        agents = self._agents
        await agent.try_controls(controls(self._known, agents.diff.head, agents.effects, agents.config))

    async def try_head(self, item: Evidence, judged: bool = True) -> None:
        """Raises Unjudged."""
        item.head.append(await _trial(self.head, item, item.head_transcripts, item.errors, judged))

    async def try_base(self, item: Evidence) -> bool:
        """False if the base cannot be asked this."""
        assert self.base
        try:
            trial = await _trial(self.base, item, item.base_transcripts, [])
            if not self.base.can_judge(item.case):
                await self.try_controls(self.base)
                if not self.base.shown_call:  # It would fail everything, and so excuse everything.
                    raise Unjudged("unobserved", "It showed no tool call.")
        except Unjudged as cause:
            self._lose_base(item, cause.reason)
            return False
        item.base.append(trial)
        return True

    async def catch_up_base(self, item: Evidence) -> bool:
        """Every head trial needs its pair, or only the unlucky ones would count."""
        while len(item.base) < len(item.head):
            if not await self.try_base(item):
                return False
        return True

    async def observe_head(self, item: Evidence) -> bool:
        """A conversation for the sake of how its calls end. It is no trial. False if none could be held."""
        with suppress(Unjudged):
            item.head_transcripts.append(await _observed(self.head, item))
            return True
        return False

    async def observe_base(self, item: Evidence) -> bool:
        assert self.base
        try:
            item.base_transcripts.append(await _observed(self.base, item))
        except Unjudged as cause:
            self._lose_base(item, cause.reason)
        return item.live

    def _lose_base(self, item: Evidence, reason: str) -> None:
        self.base_errors.append(reason)
        item.live = False
        item.base.clear()


async def _trial(
    agent: RunningAgent, item: Evidence, transcripts: list[Transcript], errors: list[str], judged: bool = True
) -> Trial:
    """Each attempt is a new conversation, from its first turn."""
    for attempt in range(1, ATTEMPTS + 1):
        try:
            trial = await agent.trial(item.case, item.reference, judged)
        except Unseen:
            if attempt == ATTEMPTS:
                raise
        except TargetError as error:
            transcripts += [error.transcript] if isinstance(error, Crash) else []
            errors.append(str(error))
            if agent.outage:
                break
        except ModelError as error:
            raise Unjudged("error", str(error)) from None
        else:
            transcripts.append(trial.transcript)
            return trial
    raise Unjudged("error", errors[-1])


async def _observed(agent: RunningAgent, item: Evidence) -> Transcript:
    reason = ""
    for _ in range(ATTEMPTS):
        try:
            return await agent.observe(item.case)
        except Crash as crash:
            return crash.transcript
        except (TargetError, ModelError) as error:
            reason = str(error)
    raise Unjudged("error", reason)
