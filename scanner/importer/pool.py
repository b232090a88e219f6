"""The best drafts so far for each tool, and for each of its parameters and enum values. Its size is bounded."""

from collections import defaultdict
from dataclasses import dataclass

from scanner.importer.conversation import Skips
from scanner.importer.drafts import Draft, Drafter
from scanner.importer.excerpts import Excerpt, Tools

FOR_EACH_KEPT = 5  # The drafts among which each case is chosen.
FOR_EACH_FEATURE, MOST_FEATURES = 2, 200

Home = tuple[str | None, bool]  # A tool, and whether its drafts are of tests.


@dataclass
class Entry:
    draft: Draft
    rank: tuple[bool, int, str]
    fullness: tuple[int, int]  # A log that is written on each request holds a conversation many times, ever longer.

    @property
    def key(self) -> str:
        return self.rank[2]


class _Best:
    def __init__(self, size: int) -> None:
        self.entries: dict[str, Entry] = {}
        self._size = size
        self._worst: Entry | None = None  # Once it is full.

    def wants(self, rank: tuple[bool, int, str], fullness: tuple[int, int]) -> bool:
        if same := self.entries.get(rank[2]):
            return fullness > same.fullness
        return self._worst is None or rank < self._worst.rank

    def add(self, entry: Entry) -> None:
        if self._worst and entry.key not in self.entries:
            del self.entries[self._worst.key]
        self.entries[entry.key] = entry
        if len(self.entries) == self._size:
            self._worst = max(self.entries.values(), key=lambda one: one.rank)


class Pool:
    """It knows nothing of the stored cases, so the same files always fill it the same way."""

    def __init__(self, tools: Tools, drafter: Drafter, most: dict[bool, int], skips: Skips) -> None:
        self._tools, self._drafter, self._most, self._skips = tools, drafter, most, skips
        self._best: dict[Home, dict[str, _Best]] = defaultdict(dict)

    def offer(self, excerpts: list[Excerpt]) -> bool:
        """Those of one conversation. False, with the reason counted, if none can be a case."""
        conversation = excerpts[0].conversation
        fullness = sum(call.ended != "unknown" for call in conversation.calls), len(conversation.exchanges)
        faults = []
        for excerpt in excerpts:
            wanting = [best for best in self._lists(excerpt) if best.wants(excerpt.rank, fullness)]
            draft = self._drafter.draft(excerpt) if wanting else None
            if isinstance(draft, Draft):
                for best in wanting:
                    best.add(Entry(draft, excerpt.rank, fullness))
            elif draft:
                faults.append(draft)
        if len(faults) == len(excerpts):
            self._skips.add(faults[0], conversation.place)
        return len(faults) < len(excerpts)

    def _lists(self, excerpt: Excerpt) -> list[_Best]:
        lists = self._best[excerpt.tool, excerpt.is_test]
        features = dict.fromkeys(["", *self._tools.features(excerpt)])
        for feature in features:
            if feature not in lists and len(lists) < MOST_FEATURES:
                lists[feature] = _Best(FOR_EACH_FEATURE if feature else FOR_EACH_KEPT * self._most[excerpt.is_test])
        return [lists[feature] for feature in features if feature in lists]

    def entries(self, with_results: set[str]) -> dict[Home, list[Entry]]:
        """Best first. Where the logs show a tool's results at all, a call without one may have failed."""
        found = {}
        for home, lists in self._best.items():
            every = sorted((one for best in lists.values() for one in best.entries.values()), key=lambda e: e.fullness)
            fullest = {entry.key: entry for entry in every}.values()
            sure = [entry for entry in fullest if not (entry.rank[0] and home[0] in with_results)]
            found[home] = sorted(sure, key=lambda entry: entry.rank)
        return found
