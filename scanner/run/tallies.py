"""Count how each case does, so that later runs have a baseline."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from scanner.model.tally import Tally
from scanner.run import endings, odds, steady
from scanner.run.evidence import Evidence, Unjudged
from scanner.run.sampling import Sampler
from scanner.run.stored import Stored


@dataclass(frozen=True)
class Counting:
    """How many trials a tally needs. Those carried from earlier runs count."""

    least: int
    if_unsteady: int  # For a case that both passes and fails, and for all of a suite that has many such.
    earlier: Stored | None = None  # Counted on this same agent.

    async def top_up(self, sampler: Sampler, evidence: Sequence[Evidence]) -> None:
        items = [item for item in evidence if item.head and not (item.unjudged or item.case.is_costly)]
        await sampler.each(items, lambda item: self._fill(sampler, item, self.least if item.passes else odds.CONFIRMED))
        is_steady = odds.is_steady([self._counted(item) for item in items])
        unsteady = [item for item in items if not is_steady or self._counted(item).is_unsteady]
        await sampler.each(unsteady, lambda item: self._fill(sampler, item, self.if_unsteady))

    def tally(self, item: Evidence) -> Tally | None:
        earlier, seen = self._earlier(item), item.head_transcripts
        if not seen or (item.unjudged and item.unjudged.status != "error"):
            return earlier if earlier.trials else None
        results = steady.results(seen, earlier.results)
        made = [results[key] for key in steady.results(seen)]  # Calls that are no longer made are dropped.
        now = Tally(passes=item.passes, trials=len(item.head), endings=endings.counted(seen))
        return now.after(earlier, shapes=steady.shapes(seen, earlier.shapes), results=made)

    async def _fill(self, sampler: Sampler, item: Evidence, trials: int) -> None:
        with suppress(Unjudged):
            while self._counted(item).trials < trials:
                await sampler.try_head(item)

    def _counted(self, item: Evidence) -> Tally:
        earlier = self._earlier(item)
        return Tally(passes=earlier.passes + item.passes, trials=earlier.trials + len(item.head))

    def _earlier(self, item: Evidence) -> Tally:
        """A case that no longer passes starts afresh, or later pull requests would be blamed for it."""
        earlier = self.earlier.find(item.case)[0] if self.earlier else None
        return earlier if earlier and (item.passes or not (item.head and earlier.passes)) else Tally()
