"""What every format says about the whole pass. Names stand in backticks, and nothing is escaped yet."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from scanner.model.base import SEVERITIES
from scanner.model.contract import Change
from scanner.model.coverage import Coverage
from scanner.model.report import Baseline, Report, Result
from scanner.model.tally import ChangedResult
from scanner.model.words import backticked
from scanner.report import model_use
from scanner.report.text import count

# Each result has one outcome. Worst first, with the heading under which it is shown.
OUTCOMES = {
    "regressed": "Regressions",
    "failed": "Failures",
    "not judged": "Could not be judged",
    "non-blocking": "Failed without blocking",
    "known failure": "Known failures, which the base fails too",
    "flaky": "Flaky",
    "held back": "Held back",
    "fixed": "Fixed",
    "passed": "Passed",
}
BLOCKING = ("regressed", "failed")
FAILING = (*BLOCKING, "not judged", "non-blocking", "known failure")
_RANK = {name: rank for rank, name in enumerate(OUTCOMES)}
_BY_STATUS = {
    "failed": "non-blocking",
    "known_failure": "known failure",
    "error": "not judged",
    "unobserved": "not judged",
    "held_back": "held back",
}
_TALLIED_AS = {"non-blocking": "non-blocking failure", "known failure": "known failure"}
_FAILURES = {"regressed": "regression", "failed": "failed case"}
_VISIBILITY = {
    "visible": "tool calls visible",
    "unseen": "no tool call seen",
    "off": "text-only target, so tool calls were not checked",
}


def outcome(result: Result) -> str:
    if result.blocking:
        return "regressed" if result.regression else "failed"
    return "fixed" if result.fixed else _BY_STATUS.get(result.status, result.status)


def grouped(results: Iterable[Result]) -> dict[str, list[Result]]:
    """By outcome, worst first, and by severity within each."""
    groups = defaultdict(list)
    for result in sorted(results, key=lambda result: SEVERITIES.index(result.severity)):
        groups[outcome(result)].append(result)
    return {name: groups[name] for name in OUTCOMES if name in groups}


def blocking(groups: dict[str, list[Result]]) -> list[Result]:
    return [result for name in BLOCKING for result in groups.get(name, [])]


def by_reason(results: Iterable[Result]) -> dict[str, list[str]]:
    """An outage gives a hundred cases one reason, which is worth reading once."""
    cases = defaultdict(list)
    for result in results:
        cases[result.reason or "No reason was recorded."].append(result.case)
    return cases


def tally(results: Iterable[Result]) -> dict[str, str]:
    """`3 flaky` and the like, by outcome, best first."""
    counts = Counter(map(outcome, results))
    return {
        name: count(counts[name], _TALLIED_AS[name]) if name in _TALLIED_AS else f"{counts[name]:,} {name}"
        for name in reversed(OUTCOMES)
        if name in counts
    }


def headline(report: Report) -> str:
    """The verdict in one plain line. It holds only our own words, so it is safe anywhere."""
    gate, counts = report.gate, Counter(map(outcome, report.results))
    if gate.status == "skipped":
        return "this shard judged no case" if report.shard else "nothing that affects the agent changed"
    if gate.status == "failed":
        parts = [count(counts[name], noun) for name, noun in _FAILURES.items() if counts[name]]
        if gate.blockers or not parts:
            parts.append(count(len(gate.blockers) or 1, "blocking finding"))
        return ", ".join(parts)
    if gate.status == "incomplete":
        return f"the {'change' if report.command == 'check' else 'agent'} could not be evaluated"
    if any(problem.kind == "pass_carried_over" for problem in gate.problems):
        return "no preview in the merge queue; the pull request's pass is carried over"
    if gate.accepted:
        return f"{count(len(gate.accepted), 'finding')} accepted"
    if report.setup:
        return f"set up, {count(len(report.tools), 'tool')} found"
    if any(problem.kind == "sample_not_tested" for problem in gate.problems):
        return "not tested: forks and Dependabot get no secrets to run the sample with"
    if gate.status == "static":
        changed = f"{count(len(report.changes), 'tool')} changed, " if report.changes else ""
        return changed + ("no case was judged" if report.results else "no case was run")
    parts = [f"{count(counts['passed'], 'case')} passed"] if counts["passed"] else []
    parts += [words for name, words in tally(report.results).items() if name not in ("passed", "held back")]
    if changes := changed_results(report):
        parts.append(f"{count(len(changes), 'result')} changed")
    if counts["held back"]:
        parts.append(f"{counts['held back']:,} of {len(report.results):,} not tested (no sandbox)")
    return ("sample: " if report.scope == "sample" else "") + (", ".join(parts) or "nothing blocks")


def has_reservations(report: Report) -> bool:
    """It passed, and a reviewer should look all the same."""
    return report.gate.status == "passed" and bool(report.gate.caveats or changed_results(report))


def changed_results(report: Report) -> list[ChangedResult]:
    """Cases that make the same call show the same change."""
    changes = (change for result in report.results for change in result.changed_results)
    return list(
        {(change.tool, *change.before.items(), "→", *change.after.items()): change for change in changes}.values()
    )


def errors(report: Report) -> list[str]:
    """Calls and turns that went wrong without blocking, each once."""
    cases: dict[str, list[str]] = defaultdict(list)
    for result in report.results:
        for error in result.errors if result.is_judged else ():
            cases[error.message].append(result.case)
    return [f"{backticked(names, 3)}: {message}" for message, names in cases.items()]


def context(report: Report) -> list[str]:
    """What was compared with what, and how far the result can be trusted."""
    head = f"`{report.head_commit[:7]}`" if report.head_commit else "working tree"
    facts = []
    if report.base_commit and report.sides[0] == "base":
        facts.append(f"{head} against `{report.base_commit[:7]}`")
    elif report.head_commit:
        facts.append(head)
    if target := report.target:
        if report.listed_only:
            facts.append("live tool list compared with source")
        elif report.results or target.tool_calls != "unseen":
            facts.append(_VISIBILITY[target.tool_calls])
        facts.append("sandboxed" if target.sandboxed else "writes held" if target.holds_writes else "not sandboxed")
    elif report.gate.status == "static":
        facts.append("no target, so diff and coverage only")
    if report.baseline:
        facts.append(_baseline(report.baseline, report.created))
    elif report.command == "check" and any(result.is_judged for result in report.results):
        facts.append("no baseline")
    facts += model_use.growth(report.usage)
    if report.shard:
        facts.append("shard {}/{}".format(*report.shard))
    if report.gate.fail_on == "none" and report.gate.status in ("failed", "incomplete"):
        facts.append("not enforced (`fail-on: none`)")
    return facts


def _baseline(baseline: Baseline, compared: datetime) -> str:
    if baseline.kind == "live":
        return "live baseline"
    if baseline.kind == "tallies":
        return "committed tallies as baseline"
    words = "compared with the run" if baseline.kind == "earlier" else "stored baseline"
    words += f"{' of' if baseline.kind == 'earlier' else ''} `{baseline.commit[:7]}`" if baseline.commit else ""
    if baseline.created is None:
        return words
    then, now = (time.replace(tzinfo=time.tzinfo or UTC) for time in (baseline.created, compared))
    return f"{words}, {_age(max(0, int((now - then).total_seconds())))} old"


def _age(seconds: int) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return count(seconds // length, unit)
    return "under a minute"


def scope(report: Report) -> str:
    """How much a pull request had to run, and why."""
    if report.command != "check" or report.scope in (None, "none"):
        return ""
    sampled = [file for file in report.files if file.needs_sample]
    more = f", and {count(len(sampled) - 1, 'more file')}" if len(sampled) > 1 else ""
    sample = f"`{sampled[0].path}` changed, {sampled[0].why}{more}" if sampled else ""
    if report.scope == "all" and (changes := report.agent_changes):
        return f"Scope `all`: {changes[0].detail}" + (f", in `{changes[0].file}`." if changes[0].file else ".")
    if report.scope == "tools":
        what = names([change.tool for change in report.changes], 4) if report.changes else "a case"
        return f"Scope `tools`: {what} changed." + (f" A sample ran too, because {sample}." if sample else "")
    return f"Scope `{report.scope}`: {sample}." if sample else ""


def reasons(report: Report) -> list[str]:
    """The gate's reasons, less those that the headline or a blocking case's evidence tells anyway."""
    gate = report.gate
    if gate.status == "skipped" and not report.shard:
        return [problem.sentence for problem in gate.standing if problem.kind == "unrelated"]
    return [problem.sentence for problem in gate.standing if problem.kind != "case_failed"]


def coverage(report: Report) -> str:
    """`28/30 → 29/30 (+3.3 points)`, or nothing where no tool is known."""
    base, head, points = report.coverage.base, report.coverage.head, report.coverage.points
    now = f"{head.covered}/{head.tools}"
    if not (head.tools or base.tools):
        return ""
    if not base.tools or (base.covered, base.tools) == (head.covered, head.tools):
        return f"{now} ({head.percent:.0f}%)"
    return f"{base.covered}/{base.tools} → {now} ({points:+.1f} points)".replace("-", "−")


def gaps(coverage: Coverage) -> str:
    """Sentences that follow the figure, each with its leading space."""
    caseless = [name for name in coverage.gaps if name not in coverage.unbound]
    return (f" Not covered yet: {names(caseless)}." if caseless else "") + (
        f" Given to no agent: {names(coverage.unbound)}." if coverage.unbound else ""
    )


def effort(report: Report) -> str:
    usage, ran = report.usage, len(report.results)
    parts = [f"{ran:,} of {count(report.total_cases, 'case')}" if report.total_cases > ran else count(ran, "case")]
    if usage.conversations:
        parts.append(count(usage.conversations, "conversation"))
    if usage.model_calls:
        parts.append(f"{count(usage.model_calls, 'model call')}, {count(usage.tokens, 'token')}")
    parts += model_use.sides(usage)
    if usage.seconds:
        parts.append(f"{usage.seconds:.1f} s" if usage.seconds < 10 else f"{usage.seconds:.0f} s")
    return " · ".join(parts)


def names(items: list[str], most: int = 8) -> str:
    return backticked(items, most)


def change_words(change: Change) -> str:
    kinds = (f"renamed from `{change.previous_name}`" if kind == "renamed" else kind for kind in change.kinds)
    return ", ".join(kinds) + (" (breaking)" if change.breaking else "")


@dataclass
class Row:
    """A tool, or a file of cases that belong to none, and how it fared."""

    name: str
    change: Change | None
    results: list[Result]

    @property
    def why(self) -> str:
        if self.change:
            return change_words(self.change)
        reasons = (result.definition.because for result in self.results)
        return "rival" if any(reason and reason.kind == "rival" for reason in reasons) else ""

    @property
    def proposed(self) -> int:
        return sum(result.definition.origin == "proposed" for result in self.results)

    @property
    def worst(self) -> str | None:
        return min(map(outcome, self.results), key=_RANK.__getitem__, default=None)


def rows(report: Report) -> list[Row]:
    """Blocked tools first, then breaking changes, other changes, and whatever else ran."""
    results = defaultdict(list)
    for result in report.results:
        results[result.tool or result.definition.group].append(result)
    table = [Row(change.tool, change, results.pop(change.tool, [])) for change in report.changes]
    table += [Row(name, None, ran) for name, ran in results.items()]
    return sorted(
        table, key=lambda row: (row.worst not in BLOCKING, not (row.change and row.change.breaking), not row.change)
    )


def moved(report: Report) -> list[Result]:
    """The before and after of a comparison: what regressed, was fixed or still fails."""
    changed = [
        result for result in report.results if result.regression or result.fixed or result.status == "known_failure"
    ]
    return sorted(changed, key=lambda result: (not result.regression, not result.fixed)) if report.baseline else []


def movement(result: Result) -> str:
    return "regressed" if result.regression else "fixed" if result.fixed else "still failing"
