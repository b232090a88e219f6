"""How much of a Contract the committed cases exercise."""

from pydantic import Field

from scanner.model.base import Model


class Share(Model):
    total: int = 0
    covered: int = 0
    gaps: list[str] = []


class Coverage(Model):
    tools: int = 0
    covered: int = 0  # Tools that a committed case which can block expects to be called.
    gaps: list[str] = []
    proposed: list[str] = []  # Tools that only a proposed case expects.
    unbound: list[str] = []  # Gaps that no case could close, since no agent has the tool.
    seen: list[str] = []  # Tools really called in this run.
    parameters: Share = Field(default_factory=Share)
    enum_values: Share = Field(default_factory=Share)
    guardrails: Share = Field(default_factory=Share)

    @property
    def percent(self) -> float:
        return 100 * self.covered / self.tools if self.tools else 0.0


class CoverageDelta(Model):
    base: Coverage = Field(default_factory=Coverage)
    head: Coverage = Field(default_factory=Coverage)

    @property
    def points(self) -> float:
        return self.head.percent - self.base.percent
