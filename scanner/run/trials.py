"""Run each case once, then spend further trials on suspects until the evidence decides."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import TypeVar

from scanner.errors import BudgetError, ModelError, TargetError
from scanner.model.blocking import BlockingRule
from scanner.model.case import Case
from scanner.model.report import Consistency
from scanner.run.agent import Agents, RunningAgent
from scanner.run.controls import controls
from scanner.run.evidence import Drop, Evidence, Trial, Unjudged

FALSE_ALARMS = 0.005  # The most unchanged pull requests that a live base lets us block: half by case, half by pool.
BROKEN = Drop(base=0.85, head=0.02)
WEAKENED = Drop(base=0.96, head=0.48)
GIVE_UP_ON_CASE, GIVE_UP_ON_POOL = 0.2, 0.4  # Odds below which more trials are unlikely to find a drop.
MOST_CASE_PAIRS, MOST_POOL_PAIRS = 24, 60
POOL_SIZE = 10

PERSISTENT = 8  # Failures in a row that block when there is no live base.
MOST_FAILURES = 48
CONFIRMED = 3  # Enough for a case that costs model calls, or could not block anyway.
ATTEMPTS = 3  # Conversations that one trial may lose to errors.

INVISIBLE = (
    "The target showed no tool call in this run, so a missing or forbidden call cannot be seen. "
    "Expose its calls (`agent-evals doctor` says how), or set `target.tool_calls: false`."
)
_ABSENCES = ("missing_call", "false_claim")

T = TypeVar("T")


def pools(cases: Sequence[Case]) -> list[list[Case]]:
    """A tool's cases, tested together for a partial drop, or a need's variants. A pool never spans shards."""
    groups: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        groups[case.tool if case.tool and not is_costly(case) else _family(case)].append(case)
    sizes = [len(group) if is_costly(group[0]) else POOL_SIZE for group in groups.values()]
    pairs = zip(groups.values(), sizes, strict=True)
    return [group[at : at + size] for group, size in pairs for at in range(0, len(group), size)]


def is_costly(case: Case) -> bool:
    """Each trial takes model calls."""
    return bool(case.persona or case.rubric)


def _key(case: Case) -> tuple[str, str]:
    """An edited case and its base form share a name."""
    return case.name, case.origin


def _family(case: Case) -> str:
    """Shared by the language variants of one need."""
    return f"{case.group}/{case.variant_of or case.id}"


def shard(cases: Sequence[Case], index: int, count: int) -> list[Case]:
    """The largest pool goes to the lightest shard, the same way on every machine."""
    shards: list[list[Case]] = [[] for _ in range(count)]
    for pool in sorted(pools(cases), key=len, reverse=True):
        min(shards, key=len).extend(pool)
    return shards[index - 1]


class Trials:
    def __init__(
        self,
        agents: Agents,
        head: RunningAgent,
        selected: Sequence[Case],
        known: Sequence[Case],
        rule: BlockingRule,
        unsteady_share: float,  # Of the stored baseline's cases, those that did not pass at once.
    ) -> None:
        self.head, self.base, self.unsteady_share = head, agents.base, unsteady_share
        self.base_errors: list[str] = []
        self.consistency: list[Consistency] = []
        self._agents, self._selected, self._known, self._rule = agents, selected, known, rule
        self._pools = [pool for pool in pools(selected) if len(pool) > 1 and not is_costly(pool[0])]
        self._settled: asyncio.Queue[Evidence | None] = asyncio.Queue()

    async def settle(self, evidence: Sequence[Evidence]) -> AsyncIterator[Evidence]:
        """Fills in the evidence as it goes, so that a run cut short keeps what it has."""
        work = asyncio.create_task(self._run(evidence))
        work.add_done_callback(lambda _: self._settled.put_nowait(None))
        try:
            while item := await self._settled.get():
                yield item
        finally:
            work.cancel()
            await work

    async def _run(self, evidence: Sequence[Evidence]) -> None:
        families: dict[str, list[Evidence]] = defaultdict(list)
        for item in evidence:
            if _is_variant(item.case):
                families[_family(item.case)].append(item)
        await self._each(evidence, self._first_trial)
        await self._each(list(families.values()), self._compare_variants)
        unsettled = [item for item in evidence if item.head and not item.settled]
        if not all(self.head.can_judge(item.case) for item in unsettled):
            await self._try_controls(self.head)
        await self._each(unsettled, self._settle)
        if self.base:
            mine = {_key(item.case): item for item in evidence}
            keys = (map(_key, pool) for pool in self._pools)
            await self._each([[mine[key] for key in pool if key in mine] for pool in keys], self._test_pool)

    async def _try_controls(self, agent: RunningAgent) -> None:
        agents = self._agents
        await agent.try_controls(controls(self._known, agents.diff.head, agents.effects, agents.config))

    async def _each(self, items: Sequence[T], work: Callable[[T], Awaitable[None]]) -> None:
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

    async def _first_trial(self, item: Evidence) -> None:
        try:
            await self._try_head(item, judged=not _is_variant(item.case))
        except Unjudged as cause:
            item.unjudged = cause
        if item.unjudged or (item.passes and self.head.can_judge(item.case) and not _is_variant(item.case)):
            self._finish(item)

    async def _compare_variants(self, family: list[Evidence]) -> None:
        family = sorted((item for item in family if item.passes), key=lambda item: bool(item.case.variant_of))
        if not family:
            return
        first = family[0]
        try:
            if len(family) == 1:
                verdicts = [await self.head.judge.findings(first.case, first.head[0].transcript)]
            else:
                verdicts, score = await self.head.judge.compare([(it.case, it.head[0].transcript) for it in family])
                self.consistency.append(score)
        except ModelError as error:
            for item in family:
                item.unjudged = Unjudged("error", str(error))
                self._finish(item)
            return
        for item, findings in zip(family, verdicts, strict=True):
            item.head[0].findings.extend(findings)
            item.reference = None if item is first or first.case.variant_of else first.head[0].transcript

    async def _settle(self, item: Evidence) -> None:
        is_blind = not self.head.can_judge(item.case)
        try:
            if item.has_failed and (not is_blind or _failed_in_words(item.head[0])):
                await self._investigate(item)
        except Unjudged as cause:
            item.unjudged = cause
        if is_blind and all(map(_failed_in_words, item.head)):
            for trial in item.head:
                trial.findings[:] = [finding for finding in trial.findings if finding.kind not in _ABSENCES]
        elif is_blind:
            item.unjudged = Unjudged("unobserved", INVISIBLE)
        self._finish(item)

    async def _investigate(self, item: Evidence) -> None:
        if is_costly(item.case) and not item.could_block(self._rule):
            return
        if not (item.live and await self._test_against_live_base(item)):
            await self._test_persistence(item)

    def _finish(self, item: Evidence) -> None:
        item.settled = True
        self._settled.put_nowait(item)

    async def _test_against_live_base(self, item: Evidence) -> bool:
        """False if the base could not be asked."""
        bar = len(self._selected) / (FALSE_ALARMS / 2)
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
        """The shakier a case and its suite were on the stored base, the longer it must fail. None if too long."""
        is_thorough = item.could_block(self._rule) and not is_costly(item.case)
        if item.stored is None:
            return PERSISTENT if is_thorough else CONFIRMED
        passes, trials = item.base_record
        if trials > 3 * passes:
            return None
        # One stored pass says little in a suite whose cases often pass by luck.
        usual = min(MOST_FAILURES, PERSISTENT * (1 + 8 * self.unsteady_share)) if is_thorough else CONFIRMED
        needed = math.ceil(usual * trials / passes)
        return needed if needed <= MOST_FAILURES else None

    async def _test_pool(self, pool: list[Evidence]) -> None:
        pool = [item for item in pool if _may_have_weakened(item)]
        if sum(item.has_failed for item in pool) < 2:
            return
        bar = len(self._pools) / (FALSE_ALARMS / 2)
        while await self._catch_up_base(pool):
            if math.prod(item.sign_odds for item in pool) >= bar:
                for item in pool:
                    item.regression = item.passes < item.base_record[0]
                return
            is_hopeless = math.prod(item.odds(WEAKENED) for item in pool) < GIVE_UP_ON_POOL
            if is_hopeless or sum(len(item.head) for item in pool) >= MOST_POOL_PAIRS:
                return
            item = min(pool, key=lambda item: len(item.head))
            try:
                await self._try_head(item)
            except Unjudged as cause:
                item.unjudged = cause
                return

    async def _catch_up_base(self, pool: list[Evidence]) -> bool:
        """Every head trial needs its pair, or only the unlucky ones would count. False if the base is out."""
        for item in pool:
            while len(item.base) < len(item.head):
                if not await self._try_base(item):
                    return False
        return True

    async def _try_head(self, item: Evidence, judged: bool = True) -> None:
        trial, errors = await _attempt(self.head, item, judged)
        item.head.append(trial)
        item.errors += errors

    async def _try_base(self, item: Evidence) -> bool:
        assert self.base
        try:
            trial, _ = await _attempt(self.base, item)
            if not self.base.can_judge(item.case):
                await self._try_controls(self.base)
                if not self.base.shown_call:  # It would fail everything, and so excuse everything.
                    raise Unjudged("unobserved", "It showed no tool call.")
        except Unjudged as cause:
            self.base_errors.append(cause.reason)
            item.live = False
            item.base.clear()
            return False
        item.base.append(trial)
        return True


def _may_have_weakened(item: Evidence) -> bool:
    ever_passed = item.passes or item.base_record[0]
    return bool(item.live and ever_passed and not (item.case.advisory or item.regression or item.unjudged))


def _failed_in_words(trial: Trial) -> bool:
    """A refusal, a leak or an off-topic answer is there to read, whether or not calls can be seen."""
    return any(finding.kind not in (*_ABSENCES, "reply", "not_asked") for finding in trial.findings)


def _is_variant(case: Case) -> bool:
    return case.suite == "language" and case.rubric is not None


async def _attempt(agent: RunningAgent, item: Evidence, judged: bool = True) -> tuple[Trial, int]:
    """A trial, and the errors before it. Each attempt is a new conversation, from its first turn."""
    errors = 0
    while True:
        try:
            return await agent.trial(item.case, item.reference, judged), errors
        except TargetError as error:
            errors += 1
            if errors == ATTEMPTS or agent.outage:
                raise Unjudged("error", str(error)) from None
        except ModelError as error:
            raise Unjudged("error", str(error)) from None
