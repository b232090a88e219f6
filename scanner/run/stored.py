"""Tallies that stand in for the base: a saved report's, or those that `update` kept."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from scanner.model.case import Case
from scanner.model.report import Baseline, Report, Result
from scanner.model.tally import Tally
from scanner.run import steady
from scanner.run.odds import is_steady

Key = tuple[str, str]  # A case's name, and a digest of its id and words.


def key_of(case: Case) -> Key:
    return case.name, "w" + hashlib.sha256("\0".join([case.id, *case.turns]).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Stored:
    baseline: Baseline
    tallies: Mapping[Key, Tally]
    results: Mapping[Key, Result] = field(default_factory=dict)

    @classmethod
    def of(cls, report: Report) -> Self:
        results = {key_of(result.definition): result for result in report.results if result.is_judged or result.endings}
        baseline = Baseline(kind="stored", commit=report.head_commit, created=report.created)
        return cls(baseline, {key: tally_of(result) for key, result in results.items()}, results)

    @cached_property
    def is_steady(self) -> bool:
        return is_steady(self.tallies.values())

    def find(self, case: Case) -> tuple[Tally | None, Result | None]:
        key = key_of(case)
        key = key if key in self.tallies else self._by_words.get(key[1], key)
        return self.tallies.get(key), self.results.get(key)

    @cached_property
    def _by_words(self) -> dict[str, Key]:
        """Renaming a tool changes a case's name, but never its id or its words."""
        counts = Counter(words for _, words in self.tallies)
        return {key[1]: key for key in self.tallies if counts[key[1]] == 1}


def tally_of(result: Result) -> Tally:
    if result.tally:
        return result.tally
    shown = [result.transcript] if result.transcript and result.endings else []
    return Tally(passes=result.passes, trials=result.trials, endings=result.endings, shapes=steady.shapes(shown))
