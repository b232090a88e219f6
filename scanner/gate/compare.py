"""Two saved runs, case by case."""

from scanner.gate.verdict import decide
from scanner.model.blocking import BlockingRule
from scanner.model.problem import Problem
from scanner.model.report import Baseline, Report, Result
from scanner.run.trials import CONFIRMED

_RULE = BlockingRule(any_regression=True, only_regressions=True)


def compare(before: Report, after: Report) -> Report:
    """`after`, with `before` as its baseline. Only a regression blocks."""
    earlier = {result.case: result for result in before.results if result.is_judged}
    report = after.model_copy(deep=True, update={"changes": []})
    report.baseline = Baseline(kind="stored", commit=before.head_commit, created=before.created)
    report.coverage.base = before.coverage.head
    paired = [result for result in report.results if result.case in earlier]
    for result in report.results:
        _pair(result, earlier.get(result.case))
    problems = [problem for problem in after.gate.met if problem.weight == "incomplete"]
    if dropped := len(earlier) - len(paired):
        problems.append(Problem.note(f"The later run lacks {dropped} of the earlier run's cases."))
    if not paired:
        problems.append(Problem(kind="no_shared_case"))
    return decide(report, problems, _RULE.fail_on)


def _pair(result: Result, earlier: Result | None) -> None:
    fails_now = result.status in ("failed", "known_failure")
    failed_before = earlier is not None and earlier.status in ("failed", "known_failure")
    result.base_passes, result.base_trials = (earlier.passes, earlier.trials) if earlier else (0, 0)
    result.base_transcript = earlier.transcript if earlier else None
    result.fixed = failed_before and result.status == "passed"
    worked = earlier if earlier and not failed_before else None
    # The shakier it was before, the more of the later run's own trials it must have failed.
    is_persistent = worked is not None and result.trials * worked.passes >= CONFIRMED * worked.trials
    is_violation = worked is not None and any(finding.violation for finding in result.findings)
    result.regression = fails_now and (is_persistent or is_violation)
    if fails_now:
        result.status = "known_failure" if failed_before else "failed"
    result.blocking = _RULE.blocks(result)
