"""The one rule for whether something blocks."""

from dataclasses import dataclass

from scanner.model.base import SEVERITIES, Severity
from scanner.model.case import Case
from scanner.model.report import FailOn, Result


@dataclass(frozen=True)
class BlockingRule:
    fail_on: FailOn = "high"
    any_regression: bool = False  # A regression blocks whatever its severity.

    def blocks(self, result: Result) -> bool:
        return result.status == "failed" and self.would_block(
            result.definition, result.severity, regression=result.regression, violated=result.violated
        )

    def would_block(
        self, case: Case, severity: Severity | None = None, *, regression: bool = False, violated: bool = False
    ) -> bool:
        """If the case failed. A judge may grade the failure with another `severity` than the case's."""
        if case.standing == "advisory":
            return False
        if regression and self.any_regression:
            return True
        lowest = "high" if self.fail_on == "none" else self.fail_on  # `none` changes the exit code, not the status.
        is_severe = SEVERITIES.index(severity or case.severity) <= SEVERITIES.index(lowest)
        return is_severe and (case.standing == "binding" or regression or violated)
