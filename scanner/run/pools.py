"""Cases tested together, for a drop that is too partial to show in any one of them."""

import math
from collections import defaultdict
from collections.abc import Sequence

from scanner.model.case import Case
from scanner.run import odds
from scanner.run.evidence import Evidence, Unjudged
from scanner.run.sampling import Sampler

POOL_SIZE = 10
MOST_TRIALS, MOST_TRIALS_A_CASE = 60, 6
GIVE_UP = 0.3  # Odds below which more trials are unlikely to find a drop.
WIDESPREAD = 0.25  # The share of a suite that must have slipped for it to be tested as a whole.


def pools(cases: Sequence[Case]) -> list[list[Case]]:
    """A tool's cases, or a need's variants. A pool never spans shards."""
    groups: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        groups[case.tool if case.tool and not case.is_costly else case.family].append(case)
    sizes = [len(group) if group[0].is_costly else POOL_SIZE for group in groups.values()]
    pairs = zip(groups.values(), sizes, strict=True)
    return [group[at : at + size] for group, size in pairs for at in range(0, len(group), size)]


def shard(cases: Sequence[Case], index: int, count: int) -> list[Case]:
    """The largest pool goes to the lightest shard, the same way on every machine."""
    shards: list[list[Case]] = [[] for _ in range(count)]
    for pool in sorted(pools(cases), key=len, reverse=True):
        min(shards, key=len).extend(pool)
    return shards[index - 1]


async def test_pools(sampler: Sampler, evidence: Sequence[Evidence], selected: Sequence[Case]) -> None:
    """Each tool's cases, and then the whole suite."""
    if sum(item.failures for item in evidence) < 2:
        return
    groups = [pool for pool in pools(selected) if len(pool) > 1]
    bar = odds.bar(len(groups) + 1)
    # An edited case and its base form share a name.
    mine = {(item.case.name, item.case.origin): item for item in evidence}
    by_tool = [[item for case in pool if (item := mine.get((case.name, case.origin)))] for pool in groups]
    await sampler.each(by_tool, lambda pool: _test(sampler, _candidates(pool), bar))
    suite = _candidates(evidence)
    is_widespread = sum(map(_has_slipped, suite)) >= max(3, WIDESPREAD * len(suite))
    if is_widespread and not any(item.regression for item in evidence):
        await _test(sampler, suite, bar)


def _candidates(pool: Sequence[Evidence]) -> list[Evidence]:
    """Those that a live base can be asked, or else those that have a tally to fall from."""
    open_ = [
        item for item in pool if not (item.case.advisory or item.case.is_costly or item.regression or item.unjudged)
    ]
    live = [item for item in open_ if item.live and (item.passes or item.base_record[0])]
    return live or [item for item in open_ if item.stored and item.stored.passes >= max(3, item.stored.failures)]


def _has_slipped(item: Evidence) -> bool:
    """Its first trial failed, and the base's did not."""
    return not item.head[0].passed and (item.base[0].passed if item.base else True)


async def _test(sampler: Sampler, pool: list[Evidence], bar: float) -> None:
    if len(pool) < 2 or sum(item.failures for item in pool) < 2:
        return
    is_live = pool[0].live
    while True:
        if is_live:
            await sampler.each(pool, sampler.catch_up_base)
            if not all(item.live for item in pool):
                return
            proof = odds.sign_odds(pair for item in pool for pair in item.pairs)
            promise = odds.WEAKENED.odds(pair for item in pool for pair in item.pairs)
        else:
            stored = ((item.stored, item.passes, item.failures) for item in pool if item.stored)
            proof = promise = math.prod(odds.halved_odds(*record) for record in stored)
        if proof >= bar:
            for item in pool:
                base_passes, base_trials = item.base_record
                item.regression = item.passes * base_trials < base_passes * len(item.head)
            return
        is_spent = sum(len(item.head) for item in pool) >= max(MOST_TRIALS, MOST_TRIALS_A_CASE * len(pool))
        if is_spent or promise < GIVE_UP:
            return
        # Several at once where the pool is large, or a whole suite would be tried one conversation at a time.
        least_tried = sorted(pool, key=lambda item: len(item.head))[: math.ceil(len(pool) / 5)]
        await sampler.each(least_tried, lambda item: _try_again(sampler, item))
        if any(item.unjudged for item in pool):
            return


async def _try_again(sampler: Sampler, item: Evidence) -> None:
    try:
        await sampler.try_head(item)
    except Unjudged as cause:
        item.unjudged = cause
