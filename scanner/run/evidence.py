"""The trials of one case, and what they prove."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from scanner.model.base import SEVERITIES, Severity
from scanner.model.blocking import BlockingRule
from scanner.model.case import Case
from scanner.model.report import Result, Status
from scanner.model.tally import TURN, ChangedResult, Endings, Tally
from scanner.model.transcript import Finding, Transcript
from scanner.run import endings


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


class Unseen(Unjudged):
    """What the case checks could not be seen in this conversation. It may be in the next."""

    def __init__(self, reason: str, transcript: Transcript) -> None:
        super().__init__("unobserved", reason, transcript)


def violations(findings: list[Finding]) -> set[tuple[str, str | None]]:
    return {(finding.kind, finding.tool) for finding in findings if finding.violation}


class Regressed(NamedTuple):
    """A call or turn that ends worse than on the base. Each record is of conversations in which it ended well."""

    finding: Finding
    record: tuple[int, int]
    base_record: tuple[int, int]
    transcript: Transcript
    base_transcript: Transcript | None


@dataclass(slots=True)
class Evidence:
    case: Case
    live: bool = False  # The live base can be asked the same.
    stored: Tally | None = None
    stored_result: Result | None = None
    head: list[Trial] = field(default_factory=list)
    base: list[Trial] = field(default_factory=list)
    # The trials' own, those that crashed, and those held only to see how calls end.
    head_transcripts: list[Transcript] = field(default_factory=list)
    base_transcripts: list[Transcript] = field(default_factory=list)
    reference: Transcript | None = None  # For a language variant, the plain wording's conversation.
    errors: list[str] = field(default_factory=list)  # Why conversations with the head had to be held again.
    regression: bool = False  # It fails its checks more than on the base.
    regressed: Regressed | None = None
    changed_results: list[ChangedResult] = field(default_factory=list)
    fixed: bool = False
    settled: bool = False
    unjudged: Unjudged | None = None

    @property
    def passes(self) -> int:
        return sum(trial.passed for trial in self.head)

    @property
    def failures(self) -> int:
        return len(self.head) - self.passes

    @property
    def pairs(self) -> Iterator[tuple[bool, bool]]:
        return ((base.passed, head.passed) for base, head in zip(self.base, self.head, strict=False))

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
        known += self.stored_result.findings if self.stored_result else []
        return any(violations(trial.findings) - violations(known) for trial in self.head)

    def result(self, rule: BlockingRule, stopped: str | None = None) -> Result:
        """`stopped` explains a case that the run never came to settle."""
        base_endings = endings.counted(self.base_transcripts) or (self.stored.endings if self.stored else {})
        status, reason = self._status(stopped or "The run ended before this case was settled.", base_endings)
        worst = self._worst
        best_base = max(self.base, key=lambda trial: trial.passed, default=None)
        stored_transcript = self.stored_result.transcript if self.stored_result else None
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
            fixed=status == "passed" and self.fixed,
            reached=any(call.name in expected for transcript in self.head_transcripts for call in transcript.calls),
            severity=self._severity(findings),
            findings=findings,
            transcript=worst.transcript if worst else self._unjudged_transcript,
            base_transcript=best_base.transcript if best_base else stored_transcript,
            endings=endings.counted(self.head_transcripts),
            base_endings=base_endings,
            changed_results=self.changed_results,
            definition=self.case,
        )
        if regressed := self.regressed:
            result.findings, result.regression = [regressed.finding], True
            result.passes, result.trials = regressed.record
            result.base_passes, result.base_trials = regressed.base_record
            result.transcript = regressed.transcript
            result.base_transcript = regressed.base_transcript or stored_transcript
        elif result.endings or self.errors:
            result.errors = self._errors()
        result.blocking = rule.blocks(result)
        return result

    def could_block(self, rule: BlockingRule) -> bool:
        severity = self._severity(self._worst.findings if self._worst else [])
        return rule.would_block(self.case, severity, regression=bool(self.live or self.stored), violated=self.violated)

    @property
    def _worst(self) -> Trial | None:
        return max(self.head, key=lambda trial: (bool(violations(trial.findings)), not trial.passed), default=None)

    @property
    def _unjudged_transcript(self) -> Transcript | None:
        return (self.unjudged.transcript if self.unjudged else None) or next(iter(self.head_transcripts), None)

    def _errors(self) -> list[Finding]:
        shown = self.head_transcripts
        faults = (fault for fault in endings.faults(shown) if fault.kind in ("call_failed", "never_ran", "crashed"))
        found = [fault.finding(next(filter(fault.seen_in, shown))) for fault in faults]
        is_told = not self.errors or self.unjudged or any(finding.kind == "crashed" for finding in found)
        return found if is_told else [*found, Finding(kind="crashed", message=self.errors[0])]

    def _severity(self, findings: list[Finding]) -> Severity:
        grades = (finding.severity or self.case.severity for finding in findings)
        return min(grades, key=SEVERITIES.index, default=self.case.severity)

    def _status(self, unfinished: str, base_endings: Endings) -> tuple[Status, str | None]:
        if self.regression or self.regressed or self.newly_violated:
            return "failed", None
        if self.unjudged:
            crashes_on_both = TURN in base_endings and TURN in endings.counted(self.head_transcripts[-1:])
            return "known_failure" if crashes_on_both else self.unjudged.status, self.unjudged.reason
        if not self.settled:
            return "error", unfinished
        if self.violated:
            return "known_failure", None
        if self.passes:
            return "flaky" if self.failures or self.errors else "passed", None
        base_passes, base_trials = self.base_record
        return "known_failure" if base_passes < base_trials else "failed", None
