"""The saved outcome of a pass, from which every output is rendered."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field, computed_field

from scanner.model import migrate
from scanner.model.base import Model, Severity, migrated_by
from scanner.model.case import Case, Suite
from scanner.model.contract import AgentChange, Change, Tool, Unresolved
from scanner.model.coverage import CoverageDelta
from scanner.model.problem import Problem, Weight
from scanner.model.recording import Recordings
from scanner.model.scope import ChangedFile, Scope
from scanner.model.tally import ChangedResult, Endings, Tally
from scanner.model.transcript import Finding, Transcript

FailOn = Literal["critical", "high", "medium", "low", "none"]
Status = Literal["passed", "failed", "flaky", "known_failure", "error", "unobserved", "held_back"]
GateStatus = Literal["passed", "skipped", "static", "failed", "incomplete"]


class Result(Model):
    case: str  # "issue_refund/damaged-item"
    tool: str | None = None
    status: Status
    trials: int = 0  # Conversations with the head that could be judged.
    passes: int = 0
    base_trials: int = 0  # With the live base, or from the stored baseline.
    base_passes: int = 0
    regression: bool = False  # Confirmed worse than the base.
    fixed: bool = False  # Failed on the base, passes now.
    reached: bool = False  # The agent called an expected tool in some trial.
    blocking: bool = False
    severity: Severity = "high"
    findings: list[Finding] = Field(default_factory=list)  # Those of `transcript`.
    reason: str | None = None  # Why it is an error, unobserved or held back.
    fix: str | None = None
    transcript: Transcript | None = None  # The worst trial's.
    base_transcript: Transcript | None = None
    endings: Endings = Field(default_factory=dict)
    base_endings: Endings = Field(default_factory=dict)
    errors: list[Finding] = Field(default_factory=list)  # Calls and turns that went wrong, and are no regression.
    changed_results: list[ChangedResult] = Field(default_factory=list)
    tally: Tally | None = None  # With earlier runs' trials, where this run is to be a baseline.
    definition: Case

    _migrate = migrated_by(migrate.result, "selected_because")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def selected_because(self) -> str:
        return self.definition.selected_because

    @property
    def violated(self) -> bool:
        return any(finding.violation for finding in self.findings)

    @property
    def is_judged(self) -> bool:
        return self.status in ("passed", "failed", "flaky", "known_failure")


class Gate(Model):
    status: GateStatus
    fail_on: FailOn = "high"
    accept: bool = False  # The label, which clears whatever blocks or is incomplete.
    problems: list[Problem] = []

    _migrate = migrated_by(migrate.gate, "reasons", "accepted", "blockers", "obstacles")

    @property
    def standing(self) -> list[Problem]:
        """Why it has its status."""
        is_red = self.status in ("failed", "incomplete")
        return [problem for problem in self.problems if problem.weight != "caveat" and problem.is_red == is_red]

    @property
    def met(self) -> list[Problem]:
        """What the results alone do not show, with which `merge` and `compare` decide again."""
        return [problem for problem in self.problems if not problem.is_drawn]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reasons(self) -> list[str]:
        """Whole sentences, cause then fix. Names stand in backticks, and are untrusted."""
        return [problem.sentence for problem in self.standing]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def accepted(self) -> list[str]:
        """The reasons that the label cleared."""
        return [problem.sentence for problem in self.problems if self.accept and problem.is_red]

    @property
    def caveats(self) -> list[Problem]:
        """What its status does not vouch for."""
        return [problem for problem in self.problems if problem.weight == "caveat"]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blockers(self) -> list[str]:
        """What blocks, other than a case."""
        return self._met("blocks")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def obstacles(self) -> list[str]:
        """What kept the run from being whole."""
        return self._met("incomplete")

    def _met(self, weight: Weight) -> list[str]:
        return [problem.sentence for problem in self.met if problem.weight == weight]

    @property
    def exit_code(self) -> int:
        return 0 if self.fail_on == "none" else {"failed": 1, "incomplete": 3}.get(self.status, 0)


class TargetSummary(Model):
    type: str
    address: str = ""  # Without credentials or query.
    sandboxed: bool = False
    start: str | None = None  # The command with which we started it.
    holds_writes: bool = False  # The proxy stood between it and its model, and kept writes from it.
    tool_calls: Literal["visible", "unseen", "off"] = "unseen"


class Baseline(Model):
    # tallies: those that `update` kept. earlier: the first of two reports that are compared.
    kind: Literal["live", "stored", "tallies", "earlier"]
    commit: str | None = None
    created: datetime | None = None
    target: TargetSummary | None = None  # A live one.


class ModelUse(Model):
    """What an agent asked of its own model, as the proxy counted it."""

    calls: int = 0
    replayed: int = 0  # Those of them that a recording answered.
    input_tokens: int = 0  # As the provider counted them, for a replayed call when it was recorded.
    output_tokens: int = 0
    prompt_tokens: int = 0  # Of the request for a greeting, which is all prompt and tools. 0 if unknown.


class Usage(Model):
    conversations: int = 0
    model_calls: int = 0
    tokens: int = 0
    seconds: float = 0
    head_model: ModelUse | None = None
    base_model: ModelUse | None = None


class Consistency(Model):
    """How evenly the variants of one need were served."""

    case: str
    score: int = Field(ge=0, le=100)
    bias: bool = False
    explanation: str = ""


class Report(Model):
    format: Literal[1] = 1
    gate: Gate
    scope: Scope | None = None  # None where it was not recorded, or the pass ended before it was decided.
    files: list[ChangedFile] = []  # Those that call for a sample or, if none does, the unrelated ones.
    changes: list[Change] = []
    agent_changes: list[AgentChange] = []
    coverage: CoverageDelta = Field(default_factory=CoverageDelta)
    results: list[Result] = []
    name: str | None = None  # The config's, which tells two agents in one repository apart.
    command: Literal["check", "run"] = "check"
    config: str | None = None  # The config's path, when it is not the default.
    case_file: str | None = None  # What `--cases` named.
    suites: list[Suite] = []  # What `--suite` named.
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    base_commit: str | None = None
    head_commit: str | None = None
    agent_digest: str | None = None  # Equal while the source shows the same agent.
    setup: bool = False  # The pull request adds our workflow or config.
    listed_only: bool = False  # An MCP server with no model to drive it: its tool list was compared with source.
    target: TargetSummary | None = None
    baseline: Baseline | None = None
    tools: list[Tool] = []
    unresolved: list[Unresolved] = []
    total_cases: int = 0  # Selected or not.
    consistency: list[Consistency] = []
    notes: list[str] = []  # Worth knowing, not blocking. Written like the gate's reasons.
    patch: str = ""  # Proposed and refreshed cases, for `git apply`.
    usage: Usage = Field(default_factory=Usage)
    shard: tuple[int, int] | None = None
    recordings: Recordings | None = None  # Of `run`, for `check` to replay.

    @property
    def sides(self) -> tuple[str, str]:
        """What to call the baseline and the agent under test."""
        is_pull_request = self.command == "check" and not (self.baseline and self.baseline.kind == "earlier")
        return ("base", "this PR") if is_pull_request else ("before", "now")
