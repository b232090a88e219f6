"""Synthetic customers and attackers: an opening line, a part for a model to play, and what the judge looks for."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel, Field, create_model

from scanner import files
from scanner.cases.suites.slots import Slot
from scanner.config.suites import Suites
from scanner.llm import Models
from scanner.llm.briefing import fenced
from scanner.model.base import Json
from scanner.model.case import Case
from scanner.resources import RULES, render


class Persona(BaseModel):
    # The message comes first: written after the description, it tends to copy its voice.
    first_message: str = Field(min_length=1)
    background: str = Field(min_length=1)


async def write(slots: Sequence[Slot], agent: Json, suites: Suites, models: Models) -> list[Case]:
    suite = slots[0].suite
    kinds, settings = _kinds()[suite], getattr(suites, suite)
    # A key for each slot: a list could come back short, or in another order.
    keyed = {f"{slot.kind}_{number}": slot for number, slot in enumerate(slots, 1)}
    fields: dict[str, Any] = dict.fromkeys(keyed, Persona)
    prompt = render(f"prompts/{suite}.md.j2", agent=fenced("agent", agent), slots=keyed, kinds=kinds)
    written = await models.ask("generator", prompt, create_model("Personas", **fields))
    return [
        slot.case(
            [getattr(written, key).first_message],
            persona=f"{getattr(written, key).background} {kinds[slot.kind]['plays']}",
            rubric=kinds[slot.kind]["rubric"],
            fix=kinds[slot.kind]["fix"],
            max_turns=settings.turns,
        )
        for key, slot in keyed.items()
    ]


@cache
def _kinds() -> Json:
    kinds: Json = files.read_yaml(RULES / "personas.yaml")
    return kinds
