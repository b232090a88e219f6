"""Which thing in the head is which thing in the base."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

from scanner.model.words import words_of

T = TypeVar("T")
SHORTLIST = 4  # Scoring every pair would be quadratic, so only the nearest few by each text are scored.


class Pairing(Generic[T]):
    """Surest evidence first: each pass takes its pairs out of `old` and `new`."""

    def __init__(self, old: Iterable[T], new: Iterable[T]) -> None:
        self.old, self.new = list(old), list(new)
        self.pairs: list[tuple[T, T]] = []

    def by_key(self, key: Callable[[T], Hashable]) -> None:
        """Equal keys pair in their order."""
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, item in enumerate(self.new):
            waiting[key(item)].append(position)
        queues = ((position, waiting[key(item)]) for position, item in enumerate(self.old))
        self._take([(position, queue.popleft()) for position, queue in queues if queue])

    def by_unique_key(self, key: Callable[[T], Hashable | None]) -> None:
        """Only a key that one item on each side has. None is no key."""
        holders: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((self.old, self.new)):
            for position, item in enumerate(items):
                holders[key(item)][side].append(position)
        holders.pop(None, None)
        self._take([(old[0], new[0]) for old, new in holders.values() if len(old) == len(new) == 1])

    def by_score(self, score: Callable[[T, T], float], least: float, texts: Sequence[Callable[[T], str]]) -> None:
        """Best score first. `texts` give what candidates are shortlisted by."""
        candidates: set[tuple[int, int]] = set()
        for text in texts:
            choices = [text(item) for item in self.new]
            for position, item in enumerate(self.old):
                nearest = process.extract(text(item), choices, scorer=fuzz.ratio, limit=SHORTLIST)
                candidates.update((position, other) for _, _, other in nearest)
        ranked = sorted((-score(self.old[old], self.new[new]), old, new) for old, new in candidates)
        chosen: dict[int, int] = {}
        taken: set[int] = set()
        for negated, old, new in ranked:
            if -negated >= least and old not in chosen and new not in taken:
                chosen[old] = new
                taken.add(new)
        self._take(list(chosen.items()))

    def _take(self, positions: list[tuple[int, int]]) -> None:
        self.pairs += [(self.old[old], self.new[new]) for old, new in positions]
        old_taken, new_taken = {old for old, _ in positions}, {new for _, new in positions}
        self.old = [item for position, item in enumerate(self.old) if position not in old_taken]
        self.new = [item for position, item in enumerate(self.new) if position not in new_taken]


def spelling(name: str) -> str:
    """The same for `read-query`, `readQuery` and `READ_QUERY`."""
    return "".join(words_of(name)) or name


def name_likeness(one: str, other: str) -> float:
    """From 0 to 1. Whole words count as much as letters, which alone make `enable` nearly `disable`."""
    words = sorted(words_of(one)), sorted(words_of(other))
    by_letter = fuzz.ratio(spelling(one), spelling(other))
    return (by_letter + (fuzz.ratio(*words) if all(words) else by_letter)) / 200


def text_likeness(one: str, other: str) -> float:
    return fuzz.ratio(one.lower().split(), other.lower().split()) / 100
