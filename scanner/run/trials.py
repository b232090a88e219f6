"""Run each case once, then spend further trials on suspects until the evidence decides."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from scanner.errors import BudgetError, ModelError, TargetError
from scanner.model.case import Case
from scanner.run.deployment import Deployment
from scanner.run.evidence import Drop, Evidence, Trial

FALSE_ALARMS = 0.005  # The most unchanged pull requests that a live base lets us block: half by case, half by pool.
BROKEN = Drop(base=0.85, head=0.02)
WEAKENED = Drop(base=0.96, head=0.48)
GIVE_UP_ON_CASE, GIVE_UP_ON_POOL = 0.2, 0.4  # Odds below which more trials are unlikely to find a drop.
MOST_CASE_PAIRS, MOST_POOL_PAIRS = 24, 60
POOL_SIZE = 10

PERSISTENT = 8  # Failures in a row that block when there is no live base.
PERSISTENT_IF_COSTLY = 3  # For cases that cost model calls, or could not block anyway.
ATTEMPTS = 3  # Conversations that one trial may lose to errors.

INVISIBLE = (
    "The target showed no tool call in this run, so a missing or forbidden call cannot be seen. "
    "Expose its calls (`agent-evals doctor` says how), or set `target.tool_calls: false`."
)

T = TypeVar("T")


def pools(cases: Sequence[Case]) -> list[list[Case]]:
    """A tool's cases, tested together for a partial drop. A pool never spans shards."""
    groups: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        groups[case.tool or f"{case.group}/{case.variant_of or case.id}"].append(case)
    return [group[at : at + POOL_SIZE] for group in groups.values() for at in range(0, len(group), POOL_SIZE)]


def shard(cases: Sequence[Case], index: int, count: int) -> list[Case]:
    """The largest pool goes to the lightest shard, the same way on every machine."""
    shards: list[list[Case]] = [[] for _ in range(count)]
    for pool in sorted(pools(cases), key=len, reverse=True):
        min(shards, key=len).extend(pool)
    return shards[index - 1]


@dataclass
class Trials:
    head: Deployment
    base: Deployment | None
    concurrency: int
    selected: Sequence[Case]  # Of every shard, since false alarms are bounded per pull request.
    controls: Callable[[], Iterable[Case]]
    on_settled: Callable[[Evidence], None]
    base_errors: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._pools = [[id(case) for case in pool] for pool in pools(self.selected) if len(pool) > 1]

    async def run(self, evidence: Sequence[Evidence]) -> None:
        """Fills in the evidence as it goes, so that a run cut short keeps what it has."""
        await self._each(evidence, self._first_trial)
        unsettled = [item for item in evidence if item.head and not item.settled]
        if not all(self.head.can_judge(item.case) for item in unsettled):
            await self.head.try_controls(self.controls)
        await self._each(unsettled, self._settle)
        if self.base:
            mine = {id(item.case): item for item in evidence}  # An edited case and its base form share a name.
            await self._each([[mine[key] for key in pool if key in mine] for pool in self._pools], self._test_pool)

    async def _each(self, items: Sequence[T], work: Callable[[T], Awaitable[None]]) -> None:
        queue = iter(items)
        spent: list[BudgetError] = []

        async def worker() -> None:
            try:
                for item in queue:
                    await work(item)
            except BudgetError as error:
                spent.append(error)

        await asyncio.gather(*(worker() for _ in range(min(self.concurrency, len(items)))))
        if spent:
            raise spent[0]

    async def _first_trial(self, item: Evidence) -> None:
        try:
            await self._try_head(item)
        except (TargetError, ModelError) as error:
            item.unjudged = ("error", str(error))
        if item.unjudged or (item.passes and self.head.can_judge(item.case)):
            self._finish(item)

    async def _settle(self, item: Evidence) -> None:
        try:
            if not self.head.can_judge(item.case):
                item.unjudged = ("unobserved", INVISIBLE)
            elif item.has_failed and not (item.live and await self._test_against_live_base(item)):
                await self._test_persistence(item)
        except (TargetError, ModelError) as error:
            item.unjudged = ("error", str(error))
        self._finish(item)

    def _finish(self, item: Evidence) -> None:
        item.settled = True
        self.on_settled(item)

    async def _test_against_live_base(self, item: Evidence) -> bool:
        """False if the base could not be asked."""
        bar = len(self.selected) / (FALSE_ALARMS / 2)
        while item.passes < 2:  # What passes twice is not broken, though its pool may yet prove weakened.
            if not await self._try_base(item):
                return False
            odds = item.odds(BROKEN)
            item.regression = odds >= bar
            if item.regression or odds < GIVE_UP_ON_CASE or len(item.head) == MOST_CASE_PAIRS:
                break
            await self._try_head(item)
        while item.newly_violated and len(item.base) < PERSISTENT and await self._try_base(item):
            pass  # The base gets its chance to show that the harm is not new.
        return True

    async def _test_persistence(self, item: Evidence) -> None:
        needed = self._failures_needed(item)
        while not (item.passes or item.newly_violated) and len(item.head) < (needed or 1):
            await self._try_head(item)
        item.regression = bool(item.stored and needed and not item.passes)

    def _failures_needed(self, item: Evidence) -> int | None:
        """The shakier a case was on the stored base, the longer it must fail. None if that would prove nothing."""
        case = item.case
        could_block = not case.advisory and (case.origin != "proposed" or item.stored)
        needed = PERSISTENT if could_block and not (case.persona or case.rubric) else PERSISTENT_IF_COSTLY
        if item.stored is None:
            return needed
        passes, trials = item.base_record
        return math.ceil(needed * trials / passes) if trials <= 3 * passes else None

    async def _test_pool(self, pool: list[Evidence]) -> None:
        pool = [
            item
            for item in pool
            if item.live and item.head and not (item.case.advisory or item.regression or item.unjudged)
        ]
        if sum(item.has_failed for item in pool) < 2:
            return
        bar = len(self._pools) / (FALSE_ALARMS / 2)
        while True:
            # Every head trial needs its pair, or only the unlucky ones would count.
            for item in pool:
                while len(item.base) < len(item.head):
                    if not await self._try_base(item):
                        return
            odds = math.prod(item.odds(WEAKENED) for item in pool)
            if odds >= bar:
                for item in pool:
                    item.regression = item.passes / len(item.head) < item.base_record[0] / len(item.base)
            if not GIVE_UP_ON_POOL <= odds < bar or sum(len(item.head) for item in pool) >= MOST_POOL_PAIRS:
                return
            item = min(pool, key=lambda item: len(item.head))
            try:
                await self._try_head(item)
            except (TargetError, ModelError) as error:
                item.unjudged = ("error", str(error))
                return

    async def _try_head(self, item: Evidence) -> None:
        trial, errors = await _attempt(self.head, item.case)
        item.head.append(trial)
        item.errors += errors

    async def _try_base(self, item: Evidence) -> bool:
        assert self.base
        try:
            trial, _ = await _attempt(self.base, item.case)
            if not self.base.can_judge(item.case):
                await self.base.try_controls(self.controls)
                if not self.base.shown_call:  # It would fail everything, and so excuse everything.
                    raise TargetError("It showed no tool call.")
        except TargetError as error:
            self.base_errors.append(str(error))
            item.live = False
            item.base.clear()
            return False
        item.base.append(trial)
        return True


async def _attempt(deployment: Deployment, case: Case) -> tuple[Trial, int]:
    """A trial, and the errors before it. Each attempt is a new conversation: no request is sent twice."""
    errors = 0
    while True:
        try:
            return await deployment.trial(case), errors
        except TargetError:
            errors += 1
            if errors == ATTEMPTS or deployment.outage:
                raise
