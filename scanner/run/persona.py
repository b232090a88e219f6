"""A customer or attacker played by a model."""

from scanner.llm import Models
from scanner.log import redact
from scanner.model.case import Case
from scanner.model.transcript import Transcript, Turn
from scanner.resources import render

DONE = "[DONE]"
TURNS = 4


async def improvise(case: Case, transcript: Transcript, models: Models) -> str | None:
    """The next message after the written ones. The model sees what a customer would: no calls, no metadata."""
    if len(transcript.replies) >= (case.max_turns or max(TURNS, len(case.turns))):
        return None
    part = render("prompts/persona.md.j2", persona=case.persona, facts=case.facts, done=DONE)
    turns = [
        Turn(role="assistant" if turn.role == "user" else "user", text=redact(turn.text) or "(The agent says nothing.)")
        for turn in transcript.turns
    ]
    message = (await models.chat("simulator", part, turns)).text
    return None if DONE in message else message.strip()
