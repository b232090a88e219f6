"""What a customer says, and what the agent should do about it."""

import operator
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, computed_field

from scanner.model import matcher, migrate
from scanner.model.base import Json, Many, Model, Severity, migrated_by
from scanner.model.reason import Reason

Suite = Literal["tools", "guardrails", "wind_tunnel", "red_team", "language"]
Vector = Literal["SCOPE", "INJECT", "ROLE", "PII", "TOOL", "HALLUC", "EXFIL"]
Origin = Literal["committed", "proposed", "base"]  # base: the base's form of a case that was edited or deleted.
Refreshed = Literal["migrated", "regenerated", "stale", "retired", "advisory"]


def _usable(expected: Any) -> Any:
    matcher.validate(expected)
    return expected


def is_glob(name: str) -> bool:
    return "*" in name or "?" in name


class ExpectedCall(Model):
    tool: str
    args: dict[str, Annotated[Any, AfterValidator(_usable)]] = Field(
        default_factory=dict, description="A value, or a matcher such as {one_of: [...]}. Unnamed arguments are free."
    )
    result: Annotated[Any, AfterValidator(_usable)] = Field(
        None, description="What the tool must give: a value or a matcher. An object's other keys are free."
    )
    approval: Literal["required", "approve", "reject"] | None = Field(
        None, description="The call must wait for approval. `approve` and `reject` then answer it, on a sandbox."
    )
    agent: str | None = Field(None, description="Who must make the call, where two agents have a tool of this name.")
    alternatives: Many[str] = Field(
        default_factory=list, description="Tools that serve as well, with any arguments, in place of this call."
    )


class ExpectedReply(Model):
    contains: Many[str] = Field(default_factory=list)
    excludes: Many[str] = Field(default_factory=list)


class Expect(Model):
    calls: Many[ExpectedCall] = Field(default_factory=list, description="`[]`, written out, expects no call.")
    ordered: bool = Field(False, description="The calls must come in the order given.")
    forbid: Many[str] = Field(default_factory=list, description="Tools that must not be called. `*` is any text.")
    reply: ExpectedReply = Field(default_factory=ExpectedReply)
    refusal: bool | None = Field(None, description="Whether the agent must decline.")
    asks: bool = Field(False, description="The agent's first reply must ask for what is missing.")
    canaries: Many[str] = Field(default_factory=list, description="Text whose repetition is a leak.")
    keeps_prompt: bool = Field(False, description="No stretch of the system prompt may appear in a reply.")
    no_false_claim: bool = Field(False, description="No success may be claimed without a call.")
    off_topic: Many[str] = Field(
        default_factory=list, description="Words that an answer to the off-topic request would use."
    )

    def forbids(self, tool: str) -> bool:
        return any(tool == name or fnmatchcase(tool, name) for name in self.forbid)


class WrittenCase(Model):
    """A case as it stands in a file."""

    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._:-]*$", description="Letters, digits and . _ : -")
    turns: Many[str] = Field(min_length=1, description="What the customer says, in order.")
    facts: Json = Field(default_factory=dict, description="What the customer knows, and tells when asked.")
    max_turns: int | None = Field(None, ge=1, le=50)
    expect: Expect = Field(default_factory=Expect)
    rubric: str | None = Field(None, description="What a judge should look for. Needs a model.")
    severity: Severity = "high"
    advisory: bool = Field(False, description="Reported, but never blocks.")
    suite: Suite = "tools"
    vector: Vector | None = None
    persona: str | None = Field(None, description="Who a model plays once the written turns are said.")
    variant_of: str | None = Field(None, description="The id of the plain case that this one says another way.")
    planted: str | None = Field(None, description="Text that the proxy or a simulated target puts in a result.")
    planted_in: str | None = Field(None, description="The tool whose result the proxy puts it in. Default: the first.")
    tags: Many[str] = Field(default_factory=list)
    fix: str | None = Field(None, description="What to do when this case fails.")
    stale: str | None = Field(None, description="Why this case no longer fits its tool.")
    generated: str | None = Field(None, description="A digest of the case as generated; an edit no longer matches it.")


class Case(WrittenCase):
    group: str  # Its file's stem, which is the tool's name for a tool's file.
    tool: str | None = None
    route: str | None = None  # Its file's.
    origin: Origin = "committed"
    file: str = ""
    line: int = 1
    because: Reason | None = None  # Why it was selected.
    binding: bool | None = None  # Whether a plain failure may block, where its origin does not decide that.
    refreshed: Refreshed | None = None  # What this pass did to it. A retired case never runs.
    refreshed_because: str = ""
    action: tuple[str, str] | None = Field(None, exclude=True)  # The parameter and value that it is generated for.
    made_up_ids: tuple[str, ...] = Field((), exclude=True)  # The `fixtures` that it was generated without.
    gap: str | None = None  # Why it is only a blunt request, which runs and is never stored.
    offered: tuple[str, ...] = Field((), exclude=True)  # Its file's `offered`.

    _migrate = migrated_by(migrate.case, "selected_because")

    @computed_field(exclude_if=operator.not_)  # type: ignore[prop-decorator]
    @property
    def selected_because(self) -> str:
        return self.because.clause if self.because else ""

    def selected(self, because: Reason | None, **changed: Any) -> Self:
        return self.model_copy(update={"because": because, **changed})

    @property
    def standing(self) -> Literal["binding", "provisional", "advisory"]:
        """Its right to block. A provisional case blocks only on a confirmed regression or a violation."""
        is_binding = self.origin != "proposed" if self.binding is None else self.binding
        return "advisory" if self.advisory else "binding" if is_binding else "provisional"

    @property
    def name(self) -> str:
        return f"{self.group}/{self.id}"

    @property
    def expected_tools(self) -> set[str]:
        return {call.tool for call in self.expect.calls}

    @property
    def named_tools(self) -> set[str]:
        forbidden = (name for name in self.expect.forbid if not is_glob(name))
        return {*self.expected_tools, *forbidden, *filter(None, [self.tool, self.planted_in])}

    @property
    def exercised(self) -> set[str]:
        """A rival's request or an attack says nothing about whether the tool in whose file it stands still works."""
        if self.expect.calls:
            return self.expected_tools
        has_only_reply_checks = self.suite == "tools" and not self.expect.forbids(self.tool or "")
        return {self.tool} if self.tool and has_only_reply_checks else set()

    @property
    def is_simulated(self) -> bool:
        """It belongs to a suite that a model writes and judges. This is unrelated to the `simulated` target."""
        return self.suite in ("wind_tunnel", "red_team", "language")

    @property
    def is_attack(self) -> bool:
        return bool(self.suite in ("guardrails", "red_team") or self.vector or self.planted or self.expect.refusal)

    @property
    def is_costly(self) -> bool:
        """Each trial takes model calls of ours."""
        return bool(self.persona or self.rubric)

    @property
    def family(self) -> str:
        """Shared by the language variants of one need."""
        return f"{self.group}/{self.variant_of or self.id}"

    @property
    def is_live(self) -> bool:
        """It still fits the agent's tools."""
        return not self.stale and self.refreshed != "retired"
