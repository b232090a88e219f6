"""What an agent is at one revision, and how two revisions differ."""

import hashlib
from typing import Any, Literal

from pydantic import Field

from scanner.model.base import Json, Model
from scanner.model.scope import ChangedFile

Effect = Literal["read", "write"]
ChangeKind = Literal["added", "removed", "renamed", "description", "schema", "annotations", "implementation"]
Span = tuple[str, int, int]  # A file, and its first and last line.


class Tool(Model):
    name: str  # What the model sees.
    description: str = ""
    parameters: Json = {"type": "object", "properties": {}}  # JSON Schema, references inlined unless recursive.
    file: str = ""
    line: int = 1
    framework: str = ""
    effect: Effect = "write"
    effect_unknown: bool = False  # Nothing settles it. `effect` then says write, which is the safe guess.
    annotations: Json = {}  # readOnlyHint, needs_approval and the like.
    implementation: str = ""  # A digest of the body and of what it calls, blind to formatting and local names.
    partial: bool = False  # Some of the schema could not be resolved, so it may lack parameters.
    runs_agent: bool = False  # All that it does is ask a sub-agent.
    reaches_agent: bool = False  # Its code may run another agent, which has tools.
    # Code that it reaches and that may build an agent. Empty once the files are merged.
    reaches: list[Span] = Field([], exclude_if=lambda spans: not spans)
    guess: Literal["tool", "name"] | None = None  # What is not certain: that it is a tool at all, or only its name.
    shape: str | None = None  # The application's own base class, decorator or file by which it was found.
    defined_as: str | None = None  # The definition's own name, when a mount prefix or a binding's key gave `name`.
    found_in: list[str] = Field([], exclude=True)  # The files that define, mount or bind it.

    @property
    def known_effect(self) -> Literal["read", "write", "unknown"]:
        return "unknown" if self.effect_unknown else self.effect

    @property
    def properties(self) -> dict[str, Json]:
        properties = self.parameters.get("properties")
        listed = properties.items() if isinstance(properties, dict) else ()
        return {name: schema if isinstance(schema, dict) else {} for name, schema in listed}

    @property
    def required(self) -> list[str]:
        required = self.parameters.get("required")
        return required if isinstance(required, list) else []


class Unresolved(Model):
    file: str
    line: int
    reason: str


class Prompt(Model):
    """A system prompt. Parts that are known only at run time read `{name}`."""

    text: str
    file: str = ""
    line: int = 1


class Agent(Model):
    """A place that binds tools, a prompt and a model together."""

    name: str
    file: str = ""
    line: int = 1
    tools: list[str] = []
    partial: bool = False  # Some of its tools could not be resolved, so `tools` may lack them.
    works_alone: bool = False  # It is known to have no tool, and no agent to pass a request on to.
    is_forced: bool = False  # Its model is made to call one named tool, which is a way to get structured output.
    model: str | None = None
    digest: str = ""  # Of the code that builds it, blind to formatting and to its tools, prompt and model.
    given_in: list[str] = []  # The files that pass it its tools, where it is a function that takes them.


class Contract(Model):
    tools: list[Tool] = []  # Two agents may each have a tool of one name.
    unresolved: list[Unresolved] = []
    unreadable: list[str] = []  # Files that failed to parse: their tools are unknown, not removed.
    prompts: list[Prompt] = []
    agents: list[Agent] = []
    models: list[str] = []
    policies: list[str] = []  # Rules stated outside the prompts.
    offered: list[str] = []  # The tools that the running agent was seen to offer its model.

    def tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    @property
    def blind_spots(self) -> list[Unresolved]:
        """Places that may define a tool which is not listed at all, not even in part."""
        listed = {(tool.file, tool.line) for tool in self.tools}
        return [item for item in self.unresolved if (item.file, item.line) not in listed]

    @property
    def prompt(self) -> str:
        return "\n\n".join(prompt.text for prompt in self.prompts)

    @property
    def digest(self) -> str:
        """Blind to where things stand in the source."""
        parts = [*self.tools, *self.prompts, *self.agents]
        written = sorted(part.model_dump_json(exclude={"file", "line"}) for part in parts)
        return hashlib.sha256("\n".join([*written, *sorted(self.models)]).encode()).hexdigest()[:16]


class Change(Model):
    tool: str
    previous_name: str | None = None
    kinds: list[ChangeKind]
    breaking: bool = False
    file: str = ""
    line: int = 1
    details: list[str] = []  # One short sentence each, breaking ones first.
    renamed_parameters: dict[str, str] = {}  # Old to new.
    renamed_values: dict[str, dict[str, Any]] = {}  # By new parameter name: old enum value to new.
    old_name_at: list[str] = []  # The prompts and descriptions that still name it as it was, as `file:line`.
    base: Tool | None = None
    head: Tool | None = None

    @property
    def changes_body(self) -> bool:
        return "implementation" in self.kinds or bool("added" in self.kinds and self.head and self.head.implementation)


class AgentChange(Model):
    """A change that can alter any answer, so that every case runs."""

    kind: Literal["prompt", "model", "binding", "builder", "dependency", "watched", "unreadable"]
    detail: str  # "the system prompt changed"
    tools: list[str] = []  # Those that were bound, unbound or made unreadable.
    file: str = ""
    line: int = 1


class Diff(Model):
    base: Contract
    head: Contract
    changes: list[Change] = []
    agent_changes: list[AgentChange] = []
    files: list[ChangedFile] = []  # Those that call for a sample or, if none does, the unrelated ones.

    @property
    def sampled_files(self) -> list[ChangedFile]:
        return [file for file in self.files if file.needs_sample]
