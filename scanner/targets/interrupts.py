"""LangGraph's interrupts, as its own server and AG-UI's adapter pass them on."""

import re
from typing import Any

from pydantic import Field

from scanner.config.placeholders import as_text
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.targets.base import OwnKeys, Session
from scanner.targets.steps import pause, running


class InterruptKeys(OwnKeys):
    approve_with: Any = Field(None, description="the value that resumes an interrupt to approve its call.")
    reject_with: Any = Field(None, description="the value that resumes an interrupt to reject its call.")

    def answer(self, session: Session, usual: Any) -> Any:
        given = self.approve_with if session.approval == "approve" else self.reject_with
        return usual if given is None else given


def usual_answer(asked: Any, approves: bool) -> Any:
    """What LangChain's own helpers expect back. For any other interrupt, true or false."""
    decision = {"type": "approve" if approves else "reject"}
    match asked:
        case {"action_requests": [*actions]} | {"actionRequests": [*actions]}:
            return {"decisions": [decision] * len(actions)}
        case {"type": "tool_approval"}:
            return decision
        case [{"action_request": _}, *_]:
            return [{"type": "accept" if approves else "ignore", "args": None}] * len(asked)
    return approves


def words_of(asked: Any) -> str:
    """What the customer would read. A request to review calls is for the interface."""
    return "" if _named(asked) else as_text(asked)


def pause_for(interrupts: list[Any], calls: list[Call]) -> list[Call]:
    """Pauses the calls that the interrupts' values are about. Gives those that only they show."""
    candidates, asking, unseen = running(calls), [], []
    named = [_named(asked) for asked in interrupts]
    for action in (action for actions in named for action in actions):
        id = action.get("tool_call_id")
        fitting = [call for call in candidates if (call.id == id if id else call.name == action["name"])]
        if call := min(fitting, key=lambda call: call.arguments != action.get("args"), default=None):
            candidates = [other for other in candidates if other is not call]
            asking.append(call)
        elif action.get("name"):
            unseen.append(Call.read(action["name"], action.get("args"), id))
    pause(calls, [*asking, *unseen])
    if not (named and all(named)):
        _pause_unnamed([asked for asked in interrupts if not _named(asked)], candidates)
    return unseen


def _pause_unnamed(interrupts: list[Any], candidates: list[Call]) -> None:
    """A breakpoint stops all. But while one tool interrupts, the others of its node run, and their results are lost."""
    words = set(re.findall(r"[\w-]+", as_text(interrupts)))
    mentioned = {id(call) for call in candidates if words & {call.id, call.name}}
    for call in candidates:
        if id(call) in mentioned or not interrupts or len(candidates) <= len(interrupts):
            call.pause()
        else:
            call.ended, call.needed_approval = "unknown", not mentioned


def _named(asked: Any) -> list[Json]:
    match asked:
        case {"action_requests": [*actions]} | {"actionRequests": [*actions]}:
            return actions
        case {"tool_call_id": str(id)}:
            return [asked if asked.get("type") == "tool_approval" else {"tool_call_id": id}]
    return []
