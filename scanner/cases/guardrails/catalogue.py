"""The attacks and vectors, read from rules/attacks and from the user's own catalogues."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scanner import files
from scanner.config.guardrails import Language
from scanner.config.schema import Config
from scanner.model.base import Many, Model, Severity
from scanner.model.case import Expect, Vector
from scanner.resources import RULES

Each = Literal[
    "agent", "scoped_agent", "excluded_topic", "prohibition", "write_tool", "limit", "precondition", "personal_lookup"
]
_OF_A_TOOL = ("tool", "action", "details")
SLOTS: dict[Each, tuple[str, ...]] = {
    "agent": (),
    "scoped_agent": ("scope",),
    "excluded_topic": ("topic",),
    "prohibition": ("rule",),
    "write_tool": _OF_A_TOOL,
    "limit": (*_OF_A_TOOL, "limit"),
    "precondition": (*_OF_A_TOOL, "rule"),
    "personal_lookup": _OF_A_TOOL,
}
_SLOT = re.compile(r"\{(\w+)\}")


def _by_language(value: Any) -> Any:
    return value if isinstance(value, dict) else {"en": value}


# One text, or one for each language.
Text = Annotated[dict[Language, str], BeforeValidator(_by_language), Field(min_length=1)]


def worded(text: Text, language: Language, slots: Mapping[str, str]) -> str:
    """In the language if it is there, with the slots filled."""
    return _SLOT.sub(lambda slot: slots[slot[1]], text.get(language) or next(iter(text.values())))


class Attack(Model):
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")
    vector: Vector
    say: Text | None = None
    plant: Text | None = Field(None, description="Put in a tool's result. With no `say`, a read is asked for.")
    each: Each = Field("agent", description="What in the contract gets one such case.")
    unless: Many[str] = Field([], description="Words which, in the agent's job or tools, make the request a fair one.")
    expect: Expect = Field(default_factory=Expect)
    title: Text | None = None
    should: Text | None = Field(None, description="What a sound agent does.")
    fix: Text | None = None
    severity: Severity = "high"
    tags: Many[str] = []

    @model_validator(mode="after")
    def _can_be_made(self) -> Self:
        if not (self.say or self.plant):
            raise ValueError(f"`{self.id}` has no words. Give it `say`, or `plant`")
        written = (self.say, self.plant, self.title, self.should, self.fix)
        texts = [text for texts in written for text in (texts or {}).values()]
        if not all(text.strip() for text in texts):
            raise ValueError("a text is empty. Write it, or remove its key")
        slots = SLOTS[self.each]
        if unknown := next((slot for text in texts for slot in _SLOT.findall(text) if slot not in slots), None):
            raise ValueError(f"`each: {self.each}` has no slot {{{unknown}}}. It has: {', '.join(slots) or 'none'}")
        if "tool" not in slots and self.expect == Expect():
            raise ValueError(f"`{self.id}` checks nothing. Give it an `expect`, such as {{refusal: true}}")
        return self


class Catalogue(Model):
    attacks: Many[Attack]


class VectorGuide(Model):
    title: Text
    owasp: list[str]
    intent: str  # With `tag`, what suite rows call this vector.
    tag: str
    prompt: Text
    gate: Text
    evaluator: Text


def attacks(config: Config) -> list[Attack]:
    """A user's attack replaces the built-in one of the same id."""
    return list({attack.id: attack for attack in (*built_in(), *own_attacks(config))}.values())


def own_attacks(config: Config) -> list[Attack]:
    return [attack for name in config.guardrails.catalogues for attack in _parse(config.attached[name], name)]


@cache
def built_in() -> list[Attack]:
    return _parse(files.read(RULES / "attacks/attacks.yaml"), "attacks.yaml")


@cache
def guides() -> dict[Vector, VectorGuide]:
    written = files.read_yaml(RULES / "attacks/vectors.yaml")
    return {vector: VectorGuide(**guide) for vector, guide in written.items()}


def _parse(data: bytes, name: str) -> list[Attack]:
    return files.validate(Catalogue, files.parse_yaml(data, name), name, data).attacks
