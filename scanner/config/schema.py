"""The config file."""

from pathlib import PurePosixPath
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from scanner.config.guardrails import Guardrails
from scanner.config.provider import Provider
from scanner.config.scan import Scan, ToolOverride
from scanner.config.suites import Suites
from scanner.config.target import TargetConfig, fault_at
from scanner.model.base import Json, Model
from scanner.model.contract import Effect
from scanner.model.report import FailOn

HOME = ".agent-evals"
USUAL_REPORT = "agenteval-report.json"
REPORT_FOLDER = "agent-evals-report"  # The Action's. Not hidden, which upload-artifact would skip.
DEFAULT_PATH = f"{HOME}/config.yaml"


class Floors(Model):
    """The least coverage that passes, in per cent."""

    tools: float = Field(0, ge=0, le=100)
    parameters: float = Field(0, ge=0, le=100)
    enum_values: float = Field(0, ge=0, le=100)
    guardrails: float = Field(0, ge=0, le=100)
    may_drop: bool = Field(True, description="False blocks a pull request that lowers tool coverage.")


class Budget(Model):
    conversations: int | None = Field(None, ge=1)
    tokens: int = Field(2_000_000, ge=1, description="For our own model calls.")
    seconds: float = Field(1800, gt=0)


class Run(Model):
    concurrency: int = Field(4, ge=1, le=1000)
    fail_on: FailOn = Field("high", description="The lowest severity that blocks.")
    fail_on_regression: bool = Field(True, description="With `run --baseline`, a regression of any severity blocks.")
    output: str = Field(USUAL_REPORT, description="Where `run` saves its report.")
    html: str | None = Field(None, description="Where `run` saves its HTML report.")
    preflight_seconds: float = Field(15, ge=0, description="How long the target may take to start answering.")
    start_seconds: float = Field(180, gt=0, description="How long the `start` command may take to listen.")
    preview_seconds: float = Field(600, ge=0, description="How long to wait for a preview deployment.")
    sample: int = Field(10, ge=1, description="The most cases to run for a change that cannot be traced to a tool.")
    coverage: Floors = Field(default_factory=Floors)
    budget: Budget = Field(default_factory=Budget)


class ConfigFile(Model):
    name: str | None = None
    domain: str | None = Field(None, description="What the agent is for. Shapes personas and attacks.")
    target: TargetConfig | None = None
    baseline: TargetConfig | None = Field(None, description="The base branch's deployment. Inherits from `target`.")
    provider: Provider | None = None
    suites: Suites = Field(default_factory=Suites)
    guardrails: Guardrails = Field(default_factory=Guardrails)
    scan: Scan = Field(default_factory=Scan)
    tools: dict[str, ToolOverride] = {}
    fixtures: Json = Field({}, description="Real values for generated cases, by `parameter` or `tool.parameter`.")
    run: Run = Field(default_factory=Run)

    @field_validator("baseline", mode="before")
    @classmethod
    def _wait_for_target(cls, baseline: Any, info: ValidationInfo) -> Any:
        """It inherits the target's faults, which are told once."""
        return baseline if "target" in info.data else None

    @model_validator(mode="after")
    def _assign_routes(self) -> Self:
        routes = {name: tool.route for name, tool in self.tools.items() if tool.route}
        for target in filter(None, (self.target, self.baseline)):
            for name, route in routes.items():
                if problem := target.route_problem(route):
                    raise fault_at(("tools", name, "route"), problem.removesuffix("."))
            target.assign_routes(routes)
        return self

    def declared_effect(self, tool: str) -> Effect | None:
        return self.tools[tool].effect if tool in self.tools else None


class Config(ConfigFile):
    """The file with the flags applied, and what came with it."""

    path: str = DEFAULT_PATH
    unset: list[str] = []  # Variables that the file uses and the environment lacks.
    attached: dict[str, bytes] = {}  # The rule and catalogue files that it names, from the same revision.

    @property
    def cases_folder(self) -> str:
        """Beside the config, so that two agents in one repository each have their own."""
        folder = PurePosixPath(self.path).parent
        return f"{folder if HOME in folder.parts and not folder.is_absolute() else HOME}/cases"
