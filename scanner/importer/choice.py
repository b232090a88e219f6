"""Choose a few drafts for each tool: first what closes a coverage gap, then what is short and unlike the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from scanner.cases.words import terms
from scanner.gate.coverage import checked
from scanner.importer.drafts import PREFIX, Draft
from scanner.importer.pool import Entry, Home
from scanner.model.case import Case

TOO_ALIKE = 0.7  # The share of their words that two customers have in common.
LIKENESS_IN_TURNS = 6  # Saying the very same is as bad as taking this many turns more.
GAP_IN_TURNS = 4


class Choice:
    def __init__(self, stored: list[Case], most: dict[bool, int]) -> None:
        self._most = most
        live = [case for case in stored if case.is_live and not case.advisory]
        self._covered = set(checked(live))
        self._ids: dict[str | None, set[str]] = defaultdict(set)  # With those that a person has since deleted.
        self._said = {(case.tool, tuple(case.turns)) for case in stored}
        self._words: dict[str | None, list[set[str]]] = defaultdict(list)
        self._expecting = Counter[str]()
        for case in stored:
            self._ids[case.tool].update(id for id in (case.id, *case.offered) if id.startswith(f"{PREFIX}-"))

    def has(self, case: Case) -> bool:
        return case.id in self._ids[case.tool] or (case.tool, tuple(case.turns)) in self._said

    def drafts(self, entries: dict[Home, list[Entry]]) -> Iterator[Draft]:
        """A round gives each tool one more, so that no tool's cases use up another's share."""
        left = {
            home: [(entry, _words(entry.draft.case)) for entry in entries[home]]
            for home in sorted(entries, key=lambda home: (not home[1], home[0] or ""))
        }
        for entry, words in (pair for pairs in left.values() for pair in pairs):
            if self.has(entry.draft.case):
                self._count(entry.draft.case, words)
        while left:
            for home in list(left):
                if best := self._best(home, left[home]):
                    case = best[0].draft.case
                    self._ids[case.tool].add(case.id)
                    self._said.add((case.tool, tuple(case.turns)))
                    self._count(case, best[1])
                    yield best[0].draft
                else:
                    del left[home]

    def _count(self, case: Case, words: set[str]) -> None:
        self._covered.update(checked([case]))
        self._words[case.tool].append(words)
        self._expecting.update(case.expected_tools)

    def _best(self, home: Home, entries: list[tuple[Entry, set[str]]]) -> tuple[Entry, set[str]] | None:
        tool, is_test = home
        most, own = self._most[is_test], len(self._ids[tool])
        scored = []
        for entry, words in entries if own < most else ():
            case = entry.draft.case
            if self.has(case) or (own and any(self._expecting[name] >= most for name in case.expected_tools)):
                continue
            gaps = len({name for name in checked([case]) if name.startswith(f"{tool}.")} - self._covered)
            likeness = max((len(words & other) / (len(words | other) or 1) for other in self._words[tool]), default=0)
            if is_test or gaps or likeness < TOO_ALIKE:
                cost = entry.rank[1] + LIKENESS_IN_TURNS * likeness - GAP_IN_TURNS * gaps
                scored.append(((cost, entry.key), (entry, words)))
        return min(scored, key=lambda one: one[0])[1] if scored else None


def _words(case: Case) -> set[str]:
    return set(terms(" ".join(case.turns)))
