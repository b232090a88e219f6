"""Join the reports of a sharded run."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from scanner.errors import UsageError
from scanner.gate.verdict import decide
from scanner.model.problem import Problem
from scanner.model.report import ModelUse, Report, Usage

T = TypeVar("T")


def merge(reports: Sequence[Report]) -> Report:
    if not reports:
        raise UsageError("There is no report to merge. Give each shard's JSON report.")
    shards = sorted(reports, key=lambda report: report.shard or (1, 1))
    missing = _missing_shards(shards)
    merged = shards[0].model_copy(deep=True, update={"shard": None, "results": []})
    if all(shard.gate.status == "skipped" and shard.target is None for shard in shards):
        return merged  # Every shard decides this alike, so a missing one held nothing.

    merged.results = sorted((result for shard in shards for result in shard.results), key=lambda result: result.case)
    merged.consistency = [score for shard in shards for score in shard.consistency]
    merged.notes = _each_once(shard.notes for shard in shards)
    merged.coverage.head.seen = sorted(_each_once(shard.coverage.head.seen for shard in shards))
    merged.usage = Usage(
        conversations=sum(shard.usage.conversations for shard in shards),
        model_calls=sum(shard.usage.model_calls for shard in shards),
        tokens=sum(shard.usage.tokens for shard in shards),
        seconds=max(shard.usage.seconds for shard in shards),
        head_model=_together([shard.usage.head_model for shard in shards]),
        base_model=_together([shard.usage.base_model for shard in shards]),
    )
    if merged.recordings:
        for recordings in filter(None, (shard.recordings for shard in shards)):
            merged.recordings.conversations |= recordings.conversations
    targets = [shard.target for shard in shards if shard.target]
    merged.target = next((target for target in targets if target.tool_calls == "visible"), merged.target)
    met = {problem.sentence: problem for shard in shards for problem in shard.gate.met}
    return decide(merged, [*missing, *met.values()], merged.gate.fail_on, all(shard.gate.accept for shard in shards))


def _missing_shards(shards: Sequence[Report]) -> list[Problem]:
    positions = [shard.shard or (1, 1) for shard in shards]
    runs = {(r.name, r.command, r.base_commit, r.head_commit, (r.shard or (1, 1))[1]) for r in shards}
    if len(runs) > 1:
        raise UsageError("These reports are of different agents, commits or shard counts. Merge one run at a time.")
    if len(set(positions)) < len(positions):
        raise UsageError("Two of these reports are of the same shard. Give each shard's report once.")
    count = positions[0][1]
    absent = [f"{index}/{count}" for index in range(1, count + 1) if (index, count) not in positions]
    return [Problem(kind="missing_shard", detail=", ".join(absent))] if absent else []


def _together(given: Sequence[ModelUse | None]) -> ModelUse | None:
    uses = list(filter(None, given))
    sums = {name: sum(getattr(use, name) for use in uses) for name in ModelUse.model_fields}
    return ModelUse(**sums | {"prompt_tokens": max(use.prompt_tokens for use in uses)}) if uses else None


def _each_once(lists: Iterable[list[T]]) -> list[T]:
    return list(dict.fromkeys(item for items in lists for item in items))
