"""Two saved runs, case by case."""

from scanner.gate.verdict import decide
from scanner.model.blocking import BlockingRule
from scanner.model.problem import Problem
from scanner.model.report import Baseline, Report, Result
from scanner.model.tally import Tally
from scanner.run import odds
from scanner.run.stored import tally_of

_RULE = BlockingRule(any_regression=True, only_regressions=True)


def compare(before: Report, after: Report) -> Report:
    """`after`, with `before` as its baseline. Only a regression blocks."""
    earlier = {result.case: result for result in before.results if result.is_judged}
    report = after.model_copy(deep=True, update={"changes": []})
    report.baseline = Baseline(kind="stored", commit=before.head_commit, created=before.created)
    report.coverage.base = before.coverage.head
    paired = [result for result in report.results if result.case in earlier]
    is_steady = all(odds.is_steady([tally_of(result) for result in side]) for side in (earlier.values(), paired))
    for result in report.results:
        _pair(result, earlier.get(result.case), len(paired), is_steady)
    problems = [problem for problem in after.gate.met if problem.weight == "incomplete"]
    if dropped := len(earlier) - len(paired):
        problems.append(Problem.note(f"The later run lacks {dropped} of the earlier run's cases."))
    if not paired:
        problems.append(Problem(kind="no_shared_case"))
    return decide(report, problems, _RULE.fail_on)


def _pair(result: Result, earlier: Result | None, cases: int, is_steady: bool) -> None:
    """By the gate's own standard of evidence. A fix is a regression in reverse."""
    then, now = tally_of(earlier) if earlier else Tally(), Tally(passes=result.passes, trials=result.trials)
    fails_now = result.status in ("failed", "known_failure")
    failed_before = earlier is not None and earlier.status in ("failed", "known_failure")
    result.base_passes, result.base_trials = then.passes, then.trials
    result.base_transcript = earlier.transcript if earlier else None
    was_violation, is_violation = (earlier.violated, result.violated) if earlier else (False, False)
    result.fixed = result.status == "passed" and odds.is_fixed(then, now, cases, is_steady, was_violation)
    has_dropped = odds.has_dropped(then, now, cases, is_steady, odds.CONFIRMED)
    result.regression = fails_now and not failed_before and (has_dropped or is_violation)
    if fails_now:
        result.status = "known_failure" if failed_before else "failed"
    result.blocking = _RULE.blocks(result)
