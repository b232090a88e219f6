"""One need, said in plain English and then in accents, mixed languages and mistranscribed speech."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, create_model

from scanner.cases.suites.slots import Slot
from scanner.cases.suites.speech import misheard
from scanner.config.suites import Suites
from scanner.llm import Models
from scanner.llm.briefing import fenced
from scanner.model.base import Json
from scanner.model.case import Case
from scanner.resources import render

PLAIN = "plain_english"
RUBRIC = "The agent understands the need and serves it, or asks a fitting question, however the customer words it."
FIX = "Prompt: tell the agent to expect accents, mixed languages and transcription errors, and to ask when unsure."


async def write(slots: Sequence[Slot], agent: Json, suites: Suites, models: Models) -> list[Case]:
    settings = suites.language
    assert settings
    accents, mixes = list(map(_key, settings.accents)), list(map(_key, settings.code_switch))
    messages = Annotated[list[Annotated[str, Field(min_length=1)]], Field(min_length=1)]
    ways: dict[str, Any] = dict.fromkeys([PLAIN, *accents, *mixes], messages)
    keyed = {f"need_{number}": slot for number, slot in enumerate(slots, 1)}
    needs: dict[str, Any] = dict.fromkeys(keyed, create_model("Need", **ways))
    prompt = render(
        "prompts/language.md.j2",
        agent=fenced("agent", agent),
        slots=keyed,
        turns=settings.turns,
        accents=accents,
        mixes=mixes,
    )
    written = (await models.ask("generator", prompt, create_model("Needs", **needs))).model_dump()

    cases = []
    for key, slot in keyed.items():
        said = {way: turns[: settings.turns] for way, turns in written[key].items()}
        for accent in map(_key, settings.asr):
            spoken = said.get(accent, said[PLAIN])
            said[f"asr_{accent}"] = [misheard(turn, accent, settings.asr_error_rate) for turn in spoken]
        control = slot.case(said.pop(PLAIN), rubric=RUBRIC, fix=FIX, tags=[PLAIN])
        cases.append(control)
        for way, turns in said.items():
            name = f"{control.id}.{way.replace('_', '-')}"
            cases.append(slot.case(turns, id=name, variant_of=control.id, rubric=RUBRIC, fix=FIX, tags=[way]))
    return cases


def _key(name: str) -> str:
    """An accent may have any name. This one can be a JSON key and part of an id."""
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_") or f"x{name.encode().hex()}"
