"""The `scan` and `tools` sections. Patterns are written as in .gitignore."""

from pydantic import Field

from scanner.model.base import Many, Model
from scanner.model.contract import Effect


class Scan(Model):
    include: Many[str] = []
    exclude: Many[str] = []
    watch: Many[str] = Field([], description="Paths whose change runs every case.")
    rules: Many[str] = Field([], description="Your own Semgrep rule files.")
    entry: Many[str] = Field([], description="The agents that the target serves, by name or file. Default: all.")
    shapes: dict[str, bool] = Field({}, description="Whether what each guessed shape defines is a tool.")
    prompts: Many[str] = Field([], description="Files that hold a system prompt.")


class ToolOverride(Model):
    effect: Effect | None = None
    route: str | None = Field(None, description="Which agent has it: a name under `target.routes`, or a path.")
