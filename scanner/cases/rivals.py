"""Which tools compete for the same requests: cosine similarity of their words, the rare ones weighing most."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from scanner.cases.words import terms
from scanner.model.case import Case
from scanner.model.contract import Tool

MOST_RIVALS = 3
LEAST_LIKENESS = 0.05
MOST_HOLDERS = 100  # A word that more tools share tells nothing, and following it would take quadratic time.


def terms_of(tool: Tool) -> Counter[str]:
    return Counter(terms(f"{tool.name} {tool.name} {tool.description} {' '.join(tool.properties)}"))


class Rivalry:
    def __init__(self, tools: Iterable[Tool], cases: Iterable[Case] = ()) -> None:
        """The cases add what customers say to what the descriptions do."""
        self._tools: dict[str, Tool] = {}
        words: dict[str, Counter[str]] = defaultdict(Counter)
        for tool in tools:
            self._tools.setdefault(tool.name, tool)
            words[tool.name].update(terms_of(tool))
        for case in cases:
            for name in case.expected_tools & words.keys():
                words[name].update(set(terms(case.turns[0])))
        holders = Counter(term for counts in words.values() for term in counts)
        self._rarity = {term: math.log(1 + len(words) / count) for term, count in holders.items()}
        self._weights: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for name, counts in words.items():
            for term, weight in self._vector(counts).items():
                if holders[term] <= MOST_HOLDERS:
                    self._weights[term].append((name, weight))

    def _vector(self, counts: Mapping[str, int]) -> dict[str, float]:
        weights = {
            term: (1 + math.log(count)) * self._rarity[term] for term, count in counts.items() if term in self._rarity
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def nearest(self, words: Mapping[str, int], besides: str, most: int = MOST_RIVALS) -> list[Tool]:
        likeness: dict[str, float] = defaultdict(float)
        for term, weight in self._vector(words).items():
            for name, other in self._weights.get(term, ()):
                likeness[name] += weight * other
        ranked = ((-round(score, 9), name) for name, score in likeness.items() if score >= LEAST_LIKENESS)
        return [self._tools[name] for _, name in heapq.nsmallest(most + 1, ranked) if name != besides][:most]

    def of(self, tool: Tool) -> list[Tool]:
        return self.nearest(terms_of(tool), tool.name)
