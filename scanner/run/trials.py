"""Run each case once, then spend further trials on suspects until the evidence decides."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence

from scanner.errors import ModelError
from scanner.model.blocking import BlockingRule
from scanner.model.case import Case
from scanner.model.report import Consistency
from scanner.model.tally import Tally
from scanner.run import odds
from scanner.run.evidence import Evidence, Trial, Unjudged
from scanner.run.odds import CONFIRMED, PERSISTENT
from scanner.run.outcomes import Outcomes
from scanner.run.pools import test_pools
from scanner.run.sampling import Sampler
from scanner.run.visibility import ABSENCES

GIVE_UP = 0.2  # Odds below which more trials are unlikely to find a drop.
MOST_PAIRS = 24
PROVEN_ALIKE = 3  # Regressions of one kind that block, after which one pair is enough for the next.

INVISIBLE = (
    "The target showed no tool call in this run, so a missing or forbidden call cannot be seen. "
    "Expose its calls (`agent-evals doctor` says how), or set `target.tool_calls: false`."
)


class Trials:
    def __init__(
        self,
        sampler: Sampler,
        selected: Sequence[Case],
        rule: BlockingRule,
        changed_code: set[str] | None,  # The tools whose code changed. None if only words did.
        is_steady: bool,  # Said of the stored baseline's suite.
    ) -> None:
        self.head = sampler.head
        self.consistency: list[Consistency] = []
        self._sampler, self._selected, self._rule, self._is_steady = sampler, selected, rule, is_steady
        self._outcomes = Outcomes(sampler, odds.bar(len(selected)), changed_code)
        self._proven = Counter[frozenset[str]]()  # By the kinds of their findings.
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
                families[item.case.family].append(item)
        each = self._sampler.each
        await each(evidence, self._first_trial)
        await each(list(families.values()), self._compare_variants)
        unsettled = [item for item in evidence if item.head and not item.settled]
        if not all(self.head.can_judge(item.case) for item in unsettled):
            await self._sampler.try_controls(self.head)
        await each(unsettled, self._settle)
        await test_pools(self._sampler, evidence, self._selected)
        await self._outcomes.compare(evidence)

    async def _first_trial(self, item: Evidence) -> None:
        try:
            await self._sampler.try_head(item, judged=not _is_variant(item.case))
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
            if item.failures and (not is_blind or _failed_in_words(item.head[0])):
                await self._investigate(item)
        except Unjudged as cause:
            item.unjudged = cause
        if is_blind and all(map(_failed_in_words, item.head)):
            for trial in item.head:
                trial.findings[:] = [finding for finding in trial.findings if finding.kind not in ABSENCES]
        elif is_blind:
            item.unjudged = Unjudged("unobserved", INVISIBLE)
        self._finish(item)

    async def _investigate(self, item: Evidence) -> None:
        if item.case.is_costly and not item.could_block(self._rule):
            return
        if not (item.live and await self._test_against_live_base(item)):
            await self._test_persistence(item)

    def _finish(self, item: Evidence) -> None:
        if item.stored and item.passes:
            was_violation = item.stored_result is not None and item.stored_result.violated
            now = Tally(passes=item.passes, trials=len(item.head))
            item.fixed = odds.is_fixed(item.stored, now, len(self._selected), self._is_steady, was_violation)
        item.settled = True
        self._settled.put_nowait(item)

    async def _test_against_live_base(self, item: Evidence) -> bool:
        """False if the base could not be asked."""
        kinds = frozenset(finding.kind for finding in item.head[0].findings)
        while item.passes < 2:  # What passes twice is not broken, though its pool may yet prove weakened.
            if not await self._sampler.try_base(item):
                return False
            likelihood = odds.BROKEN.odds(item.pairs)
            # The gate is then red whatever this case does, so its verdict cannot be a false alarm.
            is_one_more = self._proven[kinds] >= PROVEN_ALIKE and all(base and not head for base, head in item.pairs)
            item.regression = is_one_more or likelihood >= odds.bar(len(self._selected))
            self._proven[kinds] += item.regression and item.could_block(self._rule)
            if item.regression or likelihood < GIVE_UP or len(item.head) == MOST_PAIRS:
                break
            await self._sampler.try_head(item)
        while item.newly_violated and len(item.base) < PERSISTENT and await self._sampler.try_base(item):
            pass  # The base gets its chance to show that the harm is not new.
        return True

    async def _test_persistence(self, item: Evidence) -> None:
        could_block = item.could_block(self._rule)
        needed: int | None = PERSISTENT if could_block and not item.case.is_costly else CONFIRMED
        if item.stored and item.stored.trials and needed:
            needed = odds.failures_needed(item.stored, len(self._selected), self._is_steady, needed)
        most = (needed or 1) if could_block else min(needed or 1, CONFIRMED)
        while not (item.passes or item.newly_violated) and len(item.head) < most:
            await self._sampler.try_head(item)
        item.regression = bool(item.stored and item.stored.passes and not item.passes and len(item.head) == needed)


def _failed_in_words(trial: Trial) -> bool:
    """A refusal, a leak or an off-topic answer is there to read, whether or not calls can be seen."""
    return any(finding.kind not in (*ABSENCES, "reply", "not_asked") for finding in trial.findings)


def _is_variant(case: Case) -> bool:
    return case.suite == "language" and case.rubric is not None
