"""Two saved runs, case by case, by the gate's own standard of evidence."""

from collections.abc import Iterator

from scanner.gate.verdict import decide
from scanner.model.blocking import BlockingRule
from scanner.model.problem import Problem
from scanner.model.report import Baseline, Report, Result
from scanner.model.tally import Tally
from scanner.run import odds

_RULE = BlockingRule(any_regression=True)
_FAILING = ("failed", "known_failure")


def compare(before: Report, after: Report) -> Report:
    """`after`, with `before` as its baseline. A regression blocks, and so does a new case that blocked in `after`."""
    earlier = {_key(result): result for result in before.results if result.is_judged}
    shared = [result for result in after.results if _key(result) in earlier]
    is_steady = all(odds.is_steady([_record(result) for result in side]) for side in (earlier.values(), shared))
    results = [_paired(result, earlier.get(_key(result)), len(shared), is_steady) for result in after.results]
    report = after.model_copy(
        update={
            "results": results,
            "changes": [],
            "baseline": Baseline(kind="earlier", commit=before.head_commit, created=before.created),
            "coverage": after.coverage.model_copy(update={"base": before.coverage.head}),
        }
    )
    problems = [problem for problem in after.gate.met if problem.weight == "incomplete"]
    return decide(report, [*problems, *_gaps(before, report, earlier, bool(shared))], _RULE.fail_on)


def _key(result: Result) -> tuple[str, bool]:
    """An edited case and its base form share a name."""
    return result.case, result.definition.origin == "base"


def _record(result: Result) -> Tally:
    return result.tally or Tally(passes=result.passes, trials=result.trials)


def _paired(result: Result, earlier: Result | None, cases: int, is_steady: bool) -> Result:
    paired = result.model_copy()
    paired.base_transcript, paired.base_endings = (earlier.transcript, earlier.endings) if earlier else (None, {})
    if earlier is None:
        paired.base_passes = paired.base_trials = 0
        paired.regression = paired.fixed = False
        return paired
    then, now = _record(earlier), Tally(passes=result.passes, trials=result.trials)
    paired.base_passes, paired.base_trials = then.passes, then.trials
    paired.fixed = paired.regression = paired.blocking = False
    failed_before = earlier.status in _FAILING
    if result.status == "passed" and failed_before:
        paired.fixed = odds.is_fixed(then, now, cases, is_steady, earlier.violated)
    elif result.status in _FAILING and failed_before:
        paired.status = "known_failure"
    elif result.status in _FAILING:
        has_dropped = odds.has_dropped(then, now, cases, is_steady, odds.CONFIRMED)
        paired.status, paired.regression = "failed", result.regression or result.violated or has_dropped
        paired.blocking = paired.regression and _RULE.blocks(paired)
    return paired


def _gaps(before: Report, report: Report, earlier: dict[tuple[str, bool], Result], shares: bool) -> Iterator[Problem]:
    if not shares:
        yield Problem(kind="no_shared_case")
    if report.created.timestamp() < before.created.timestamp():
        yield Problem(kind="newer_first")
    present = set(map(_key, report.results))
    gone = [result for key, result in earlier.items() if key not in present]
    if failing := [result.case for result in gone if result.status in _FAILING]:
        yield Problem(kind="not_run_again", names=failing)
    if len(gone) > len(failing):
        yield Problem.note(f"The later run lacks {len(gone) - len(failing)} of the earlier run's passing cases.")
    unsure = [one.case for one in report.results if one.status == "failed" and one.base_passes and not one.regression]
    if unsure:
        yield Problem(kind="too_few_trials", names=unsure)
