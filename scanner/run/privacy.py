"""What an agent that is not sandboxed says may be a real customer's, so it is masked once it has been checked."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel

from scanner.model.case import Case
from scanner.model.transcript import Finding, Transcript
from scanner.sensitive.masks import Mask

M = TypeVar("M", bound=BaseModel)

_AGENTS_OWN = {"text", "error", "metadata", "calls", "arguments", "result", "malformed", "turns", "message", "quote"}


def masked(case: Case, transcript: Transcript, findings: list[Finding]) -> tuple[Transcript, list[Finding]]:
    mask = _mask_for(case)
    for call in transcript.calls:
        mask.learn(call.arguments, call.name)
        mask.learn(call.result, call.name)
    for reply in transcript.replies:
        for said in (reply.text, reply.error, reply.metadata):
            mask.learn(said)
    hidden = _through(mask, transcript).model_copy(update={"masked": True})
    return hidden, [_through(mask, finding) for finding in findings]


def masked_error(case: Case, message: str) -> str:
    mask = _mask_for(case)
    mask.learn(message)
    return str(mask.replace(message))


def _mask_for(case: Case) -> Mask:
    def own_words() -> str:
        own = [case.turns, case.facts, case.expect.model_dump(exclude_defaults=True)]
        return json.dumps(own, ensure_ascii=False, default=str)

    return Mask(public=own_words)


def _through(mask: Mask, model: M) -> M:
    def replaced(value: Any) -> Any:
        if isinstance(value, list) and value and isinstance(value[0], BaseModel):
            return [_through(mask, item) for item in value]
        return mask.replace(value)

    held = {name: value for name, value in vars(model).items() if value and name in _AGENTS_OWN}
    return model.model_copy(update={name: replaced(value) for name, value in held.items()})
