"""Do the tools still work? Compare how calls ended, and what they gave, with the base."""

from collections import defaultdict
from collections.abc import Sequence

from scanner.model.tally import TURN, ChangedResult
from scanner.model.transcript import Finding, Transcript
from scanner.run import endings, odds, steady
from scanner.run.endings import Fault
from scanner.run.evidence import Evidence, Regressed, Unjudged
from scanner.run.sampling import Sampler

MOST_CONVERSATIONS = 40  # With either side, for one case.
TRIES_TO_REACH = 4  # Conversations that an unreliable base gets to call the tool at all.
STEADY_TIMES = 3  # Results that each side gives before a difference is believed.
_BASE_LOST = "A call keeps ending badly, and the base stopped answering before it could be compared."


class Outcomes:
    def __init__(self, sampler: Sampler, bar: float, changed: set[str] | None) -> None:
        """`changed` are the tools whose code changed, or None if only words did."""
        self._sampler, self._bar, self._changed = sampler, bar, changed

    async def compare(self, evidence: Sequence[Evidence]) -> None:
        items = self._worth_comparing(evidence)
        await self._sampler.each([item for item in items if item.live], self._ask_base)
        suspects: dict[Fault, list[Evidence]] = defaultdict(list)
        for item in items:
            for fault in endings.faults(item.head_transcripts):
                if self._is_new(fault, item):
                    suspects[fault].append(item)
        differing = [item for item in items if self._changed is not None and _differences(item)]
        if suspects or differing:
            await self._sampler.each([item for item in evidence if self._wrote_alone(item)], self._sampler.observe_base)
        for kind in dict.fromkeys(fault.kind for fault in suspects):  # An error explains the crash that it causes.
            faults = [fault for fault in suspects if fault.kind == kind]
            await self._sampler.each(faults, lambda fault: self._confirm_among(fault, suspects[fault]))
        await self._sampler.each([item for item in differing if not item.regressed], self._find_changed_results)

    def _worth_comparing(self, evidence: Sequence[Evidence]) -> list[Evidence]:
        """Each case with a bad ending or a changed tool, and one for each other tool that was called."""
        items, compared = [], set[str]()
        for item in (item for item in evidence if not (item.regression or item.case.persona)):
            faults = list(endings.faults(item.head_transcripts))
            ran = {fault.tool for fault in faults}
            is_unseen = self._changed is not None and (ran & self._changed or ran - compared)
            if is_unseen and (proxy := self._sampler.head.proxy) and proxy.went_as_on_base(item.case):
                is_unseen, compared = False, compared | ran
            if is_unseen or any(fault.kind != "no_approval" for fault in faults):
                items.append(item)
                compared |= ran if item.live or item.stored else set()
        return items

    async def _ask_base(self, item: Evidence) -> None:
        """Until it has called a tool that the head did."""
        called = endings.counted(item.head_transcripts).keys() - {TURN}
        while len(item.base_transcripts) < TRIES_TO_REACH:
            reached = endings.counted(item.base_transcripts).keys() & {*called, TURN}
            if (item.base_transcripts and (reached or not called)) or not await self._sampler.observe_base(item):
                return

    def _wrote_alone(self, item: Evidence) -> bool:
        """What one case wrote can change another's results, so the base must have had the same writes."""
        calls = (call for transcript in item.head_transcripts for call in transcript.calls)
        return item.live and not item.base_transcripts and any(not self._sampler.effects.reads(c.name) for c in calls)

    def _is_new(self, fault: Fault, item: Evidence) -> bool:
        if item.live:
            return _sightings(fault, item.base_transcripts)[:1] == [False]
        if fault.kind == "crashed":  # With no baseline it is no regression, but neither is it a pass.
            return sum(_sightings(fault, item.head_transcripts)) > 1 and not _crashes_anyway(item)
        shown, clear = fault.counted_in(item.stored.endings) if item.stored else (0, 0)
        # A write that worked once may rightly fail ever after: the order is already cancelled.
        return not shown and clear > (fault.kind != "no_approval" and not self._sampler.effects.reads(fault.tool))

    async def _confirm_among(self, fault: Fault, items: list[Evidence]) -> None:
        """One case proves it. The others that show nothing else then share its verdict."""
        is_proven = False
        for item in (item for item in items if not item.regressed):
            if is_proven and all(_sightings(fault, item.head_transcripts)):
                item.regressed = _record(fault, item)
            elif proven := await (self._against_live_base if item.live else self._against_tally)(fault, item):
                item.regressed, is_proven = _record(proven, item), True

    async def _against_live_base(self, fault: Fault, item: Evidence) -> Fault | None:
        if await self._is_likelier_on_head(fault, item):
            return fault
        if fault.kind == "call_failed" and item.live and all(_sightings(fault, item.head_transcripts)):
            # A write works once on the base and is then refused, while the head never gets that far.
            first = next(calls for transcript in item.head_transcripts if (calls := fault.calls(transcript)))
            own = fault._replace(error=endings.error_words(first[0]))
            return own if await self._is_likelier_on_head(own, item) else None
        return None

    async def _is_likelier_on_head(self, fault: Fault, item: Evidence) -> bool:
        while max(len(item.base_transcripts), len(item.head_transcripts)) < MOST_CONVERSATIONS:
            base, head = _sightings(fault, item.base_transcripts), _sightings(fault, item.head_transcripts)
            if len(base) >= len(head):
                likelihood = odds.ERRING.odds((not one, not other) for one, other in zip(base, head, strict=False))
                if not 1 <= likelihood < self._bar:
                    return likelihood >= self._bar
            if not await (self._sampler.observe_base if len(base) < len(head) else self._sampler.observe_head)(item):
                break
        return False

    async def _against_tally(self, fault: Fault, item: Evidence) -> Fault | None:
        """A call must go wrong every time. A turn need only crash more often than not."""
        while len(item.head_transcripts) < MOST_CONVERSATIONS:
            seen = _sightings(fault, item.head_transcripts)
            if seen.count(False) > (seen.count(True) if fault.kind == "crashed" else 0):
                break
            if seen.count(True) >= odds.PERSISTENT:
                if item.stored is None:
                    item.unjudged = Unjudged("error", item.errors[-1] if item.errors else _BASE_LOST)
                return fault if item.stored else None
            if not await self._sampler.observe_head(item):
                break
        return None

    async def _find_changed_results(self, item: Evidence) -> None:
        """The sides take turns, so that a clock cannot stand still on each and differ between them."""
        sampler = self._sampler
        for _ in range(STEADY_TIMES - 1):
            if not (_differences(item) and await sampler.observe_head(item)):
                break
            if item.live and not await sampler.observe_base(item):
                break
        masked = {"masked": any(seen.masked for seen in [*item.head_transcripts, *item.base_transcripts])}
        changes = (change for change, times in _differences(item) if times >= steady.LEAST_TIMES)
        item.changed_results = [change.model_copy(update=masked) for change in changes]
        if lost := next(filter(steady.has_lost_its_data, item.changed_results), None):
            item.regressed = _lost(lost, item)
            item.changed_results.remove(lost)


def _sightings(fault: Fault, transcripts: list[Transcript]) -> list[bool]:
    return [seen for transcript in transcripts if (seen := fault.seen_in(transcript)) is not None]


def _crashes_anyway(item: Evidence) -> bool:
    return item.stored is not None and TURN in item.stored.endings


def _record(fault: Fault, item: Evidence) -> Regressed:
    head = _sightings(fault, item.head_transcripts)
    transcript = next(transcript for transcript in item.head_transcripts if fault.seen_in(transcript))
    base_record, base_transcript = (0, 0), None
    if item.live:
        base = _sightings(fault, item.base_transcripts)
        base_record = base.count(False), len(base)
        base_transcript = next(one for one in item.base_transcripts if fault.seen_in(one) is False)
    elif item.stored:
        clear = item.stored.trials if fault.kind == "crashed" else fault.counted_in(item.stored.endings)[1]
        base_record = clear, clear
    return Regressed(
        fault.finding(transcript), (head.count(False), len(head)), base_record, transcript, base_transcript
    )


def _lost(change: ChangedResult, item: Evidence) -> Regressed:
    base, head = (
        [one for one in side if change.tool in endings.ended_in(one)]
        for side in (item.base_transcripts, item.head_transcripts)
    )
    message = f"`{change.tool}` gave one line of text, with none of the values that it gave before."
    finding = Finding(kind="call_failed", message=message, tool=change.tool)
    base_record = (len(base), len(base)) if base else item.base_record
    return Regressed(finding, (0, len(head)), base_record, head[0], next(iter(base), None))


def _differences(item: Evidence) -> list[tuple[ChangedResult, int]]:
    head = item.head_transcripts
    if item.live:
        return list(steady.differing(steady.results(item.base_transcripts), steady.results(head)))
    if item.stored is None:
        return []
    known = steady.results([], (result for result in item.stored.results if result.times >= steady.LEAST_TIMES))
    by_value = list(steady.differing(known, steady.results(head)))
    return by_value or [(change, len(head)) for change in steady.reshaped(item.stored, head)]
