"""What a parameter's value depends on, apart from the parameter itself."""

from dataclasses import dataclass
from functools import cached_property

from scanner.cases.intents.descriptions import first_sentence
from scanner.cases.intents.intent import Intent
from scanner.cases.words import label_of
from scanner.model.base import Json
from scanner.model.contract import Tool


@dataclass
class Context:
    tool: Tool
    intent: Intent
    trade: Json  # The agent's, from the topics.
    region: Json

    @cached_property
    def opening(self) -> str:
        return first_sentence(self.tool.description)[:200]

    @cached_property
    def about(self) -> str:
        return f"{label_of(self.tool.name)} {self.opening}"

    @cached_property
    def mentions(self) -> list[str]:
        """Where to look for the tool's topic, the surest first."""
        return [self.intent.noun, self.intent.thing, label_of(self.tool.name)]

    def requires(self, ending: str) -> bool:
        return any(label_of(name).endswith(ending) for name in self.tool.required)
