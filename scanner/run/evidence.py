"""The trials of one case, and what they prove."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from scanner.model.base import SEVERITIES, Severity
from scanner.model.blocking import BlockingRule
from scanner.model.case import Case
from scanner.model.report import Result, Status
from scanner.model.transcript import Finding, Transcript

SIGN_STAKE = 0.85  # The share of its odds that the sign test bets on the base winning a pair.


class Trial(NamedTuple):
    transcript: Transcript
    findings: list[Finding]
    words_unread: bool = False  # The case asks something of words that nobody could read.

    @property
    def passed(self) -> bool:
        return not self.findings


class Unjudged(Exception):
    """A conversation that took place, and says nothing about the agent."""

    def __init__(self, status: Status, reason: str, transcript: Transcript | None = None) -> None:
        super().__init__(reason)
        self.status, self.reason, self.transcript = status, reason, transcript


class Drop(NamedTuple):
    """A fall in pass rate to test for."""

    base: float
    head: float

    def odds(self, base_passed: bool, head_passed: bool) -> float:
        """How much likelier one pair of trials is after this drop than with both sides at the midpoint.

        If nothing changed its expectation is at most 1, whatever the true pass rate. So the running product
        ever reaches N with probability at most 1/N (Ville's inequality), however often we look at it.
        """
        middle = (self.base + self.head) / 2
        base = self.base / middle if base_passed else (1 - self.base) / (1 - middle)
        head = self.head / middle if head_passed else (1 - self.head) / (1 - middle)
        return base * head


def violations(findings: list[Finding]) -> set[tuple[str, str | None]]:
    return {(finding.kind, finding.tool) for finding in findings if finding.violation}


@dataclass(slots=True)
class Evidence:
    case: Case
    live: bool = False  # The live base can be asked the same.
    stored: Result | None = None  # What the stored baseline says of it.
    head: list[Trial] = field(default_factory=list)
    base: list[Trial] = field(default_factory=list)
    reference: Transcript | None = None  # For a language variant, the plain wording's conversation.
    errors: int = 0  # Conversations that ended in an error, and were held again.
    regression: bool = False
    settled: bool = False
    unjudged: Unjudged | None = None

    @property
    def passes(self) -> int:
        return sum(trial.passed for trial in self.head)

    @property
    def has_failed(self) -> bool:
        return self.passes < len(self.head)

    @property
    def base_record(self) -> tuple[int, int]:
        """Passes and trials."""
        if self.stored and not self.base:
            return self.stored.passes, self.stored.trials
        return sum(trial.passed for trial in self.base), len(self.base)

    @property
    def violated(self) -> bool:
        return any(violations(trial.findings) for trial in self.head)

    @property
    def newly_violated(self) -> bool:
        """The head did a harm that the base has not been seen to do."""
        known = [finding for trial in self.base for finding in trial.findings]
        known += self.stored.findings if self.stored else []
        return any(violations(trial.findings) - violations(known) for trial in self.head)

    def odds(self, drop: Drop) -> float:
        return math.prod(drop.odds(base.passed, head.passed) for base, head in zip(self.base, self.head, strict=False))

    @property
    def sign_odds(self) -> float:
        """A sign test, with the guarantee of `Drop.odds`. Pairs that agree count for nothing, so a case that
        fails on both sides cannot dilute its pool."""
        pairs = zip(self.base, self.head, strict=False)
        return math.prod(1 + SIGN_STAKE * (base.passed - head.passed) for base, head in pairs)

    def result(self, rule: BlockingRule, stopped: str | None = None) -> Result:
        """`stopped` explains a case that the run never came to settle."""
        status, reason = self._status(stopped or "The run ended before this case was settled.")
        worst = self._worst
        best_base = max(self.base, key=lambda trial: trial.passed, default=None)
        findings = worst.findings if worst and status != "unobserved" else []
        base_passes, base_trials = self.base_record
        expected = self.case.expected_tools
        result = Result(
            case=self.case.name,
            tool=self.case.tool,
            status=status,
            reason=reason,
            trials=len(self.head),
            passes=self.passes if status != "unobserved" else 0,
            base_trials=base_trials,
            base_passes=base_passes,
            regression=status == "failed" and (self.regression or (self.violated and 0 < base_passes == base_trials)),
            fixed=status == "passed" and self.stored is not None and self.stored.status in ("failed", "known_failure"),
            reached=any(call.name in expected for trial in self.head for call in trial.transcript.calls),
            severity=self._severity(findings),
            findings=findings,
            transcript=worst.transcript if worst else self.unjudged and self.unjudged.transcript,
            base_transcript=best_base.transcript if best_base else self.stored and self.stored.transcript,
            definition=self.case,
        )
        result.blocking = rule.blocks(result)
        return result

    def could_block(self, rule: BlockingRule) -> bool:
        severity = self._severity(self._worst.findings if self._worst else [])
        return rule.would_block(self.case, severity, regression=bool(self.live or self.stored), violated=self.violated)

    @property
    def _worst(self) -> Trial | None:
        return max(self.head, key=lambda trial: (bool(violations(trial.findings)), not trial.passed), default=None)

    def _severity(self, findings: list[Finding]) -> Severity:
        grades = (finding.severity or self.case.severity for finding in findings)
        return min(grades, key=SEVERITIES.index, default=self.case.severity)

    def _status(self, unfinished: str) -> tuple[Status, str | None]:
        if self.regression or self.newly_violated:
            return "failed", None
        if self.unjudged:
            return self.unjudged.status, self.unjudged.reason
        if not self.settled:
            return "error", unfinished
        if self.violated:
            return "known_failure", None
        if self.passes:
            return "flaky" if self.has_failed or self.errors else "passed", None
        base_passes, base_trials = self.base_record
        return "known_failure" if base_passes < base_trials else "failed", None
