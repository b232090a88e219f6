"""The standard of evidence, for the gate and for `compare`.

Each test multiplies likelihood ratios whose expectation is at most 1 if nothing changed. So the product ever reaches N
with probability at most 1/N (Ville's inequality), however often we look at it.
"""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from scanner.model.tally import Tally

FALSE_ALARMS = 0.005  # The most unchanged pull requests that we may block: half by case, half by pool.
SIGN_STAKE = 0.85  # The share of its odds that the sign test bets on the base winning a pair.
PERSISTENT = 8  # Failures in a row that block where nothing says that the case is unsteady.
CONFIRMED = 3  # Enough for a case that costs model calls, or could not block anyway.
MOST_FAILURES = 48
STEADY_SUITE = 0.1  # The share of a steady suite's cases that may both pass and fail.

Pairs = Iterable[tuple[bool, bool]]  # Whether the base passed, and whether the head did.


class Drop(NamedTuple):
    """A fall in pass rate to test for."""

    base: float
    head: float

    def odds(self, pairs: Pairs) -> float:
        """How much likelier the pairs are after this drop than with both sides at the midpoint."""
        middle = (self.base + self.head) / 2

        def ratio(rate: float, passed: bool) -> float:
            return rate / middle if passed else (1 - rate) / (1 - middle)

        return math.prod(ratio(self.base, base) * ratio(self.head, head) for base, head in pairs)


BROKEN = Drop(base=0.85, head=0.02)
WEAKENED = Drop(base=0.96, head=0.48)
ERRING = Drop(base=0.98, head=0.4)  # Of calls that end well.


def bar(tests: int) -> float:
    """The odds that any one of so many tests must reach."""
    return max(1, tests) / (FALSE_ALARMS / 2)


def sign_odds(pairs: Pairs) -> float:
    """Pairs that agree count for nothing, so a case that fails on both sides cannot dilute its pool."""
    return math.prod(1 + SIGN_STAKE * (base - head) for base, head in pairs)


def usual_rate(tally: Tally) -> float:
    return (tally.passes + 1) / (tally.trials + 2)


def halved_odds(before: Tally, passes: int, failures: int) -> float:
    """How much likelier these trials are at half the tally's rate than at any rate that the tally allows."""
    rate = usual_rate(before) / 2
    return math.exp(passes * math.log(rate) + failures * math.log(1 - rate) - _log_chance(before, passes, failures))


def is_steady(suite: Collection[Tally]) -> bool:
    """In an unsteady suite, one pass may well have been luck."""
    return sum(tally.is_unsteady for tally in suite) <= STEADY_SUITE * len(suite)


def failures_needed(before: Tally, cases: int, steady: bool, least: int = PERSISTENT) -> int | None:
    """The failures in a row that show a regression from this tally. None if it was too unreliable to regress."""
    is_spotless = before.passes > 0 and not before.failures
    if is_spotless and steady:
        return least
    enough = (n for n in range(least, MOST_FAILURES + 1) if -_log_chance(before, 0, n) >= math.log(bar(cases)))
    return next(enough, MOST_FAILURES if is_spotless else None)


def has_dropped(before: Tally, after: Tally, cases: int, steady: bool, least: int = PERSISTENT) -> bool:
    needed = failures_needed(before, cases, steady, least)
    return needed is not None and not after.passes and after.trials >= needed


def is_fixed(before: Tally, after: Tally, cases: int, steady: bool, was_violation: bool) -> bool:
    """A fix is a regression in reverse, and takes as much evidence. A violation took one trial."""
    return has_dropped(after, before, cases, steady, 1 if was_violation else CONFIRMED)


def _log_chance(before: Tally, passes: int, failures: int) -> float:
    """Of one sequence of trials, if every pass rate was equally likely before the tally was seen."""

    def log_beta(a: int, b: int) -> float:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    good, bad = before.passes + 1, before.failures + 1
    return log_beta(good + passes, bad + failures) - log_beta(good, bad)
