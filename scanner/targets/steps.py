"""A turn in several steps: the agent waits for results or for approval, we answer, and it goes on."""

from abc import ABC, abstractmethod
from contextlib import suppress
from itertools import takewhile
from typing import Any

from scanner.errors import TargetError
from scanner.llm.messages import Step
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import Session

MAX_STEPS = 10


class Stepped(ABC):
    @abstractmethod
    async def step(self, session: Session, history: list[Turn]) -> Step:
        """The agent's next message. `history` ends with the customer's, or with a step that waits for our answer.

        After a paused step it sends `session.approval`, and records the results on the calls of earlier steps.
        """

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        """The new calls in the body or events of a step that then failed."""
        return []

    async def run(self, session: Session, call: Call) -> None:
        call.result, call.ended = fake_result(call, session.planted), "faked"

    def may_go_on(self, session: Session, calls: list[Call]) -> bool:
        return True

    def may_decide(self) -> bool:
        """Whether a paused call may be approved or rejected."""
        return False

    async def reply(self, session: Session) -> Turn:
        history = [*session.state.get("history", session.turns[:-1]), session.turns[-1]]
        steps: list[Step] = []
        try:
            while await self._next(session, history, steps):
                if len(steps) == MAX_STEPS:
                    names = faults.quoted(", ".join(call.name for call in _calls(steps)))
                    raise TargetError(
                        f"The agent still called tools after {MAX_STEPS} steps ({names}). Check it for a loop."
                    )
        except TargetError as error:
            error.calls = [*_calls(steps), *error.calls]
            if error.crashed:
                _blame(error.calls, error.said if isinstance(error, faults.AgentFailed) else "The agent crashed.")
            raise
        session.state["history"] = [*history, *steps]
        last = steps[-1]
        metadata = {key: value for step in steps for key, value in step.metadata.items()}
        text = "\n".join(step.text for step in steps if step.text)
        blocked = last.stop == "refused" and not last.text
        ends = last.ends_session or last.stop == "paused" or blocked
        calls = _calls(steps)
        return Turn(role="assistant", text=text, calls=calls, metadata=metadata, ends_session=ends, blocked=blocked)

    async def _next(self, session: Session, history: list[Turn], steps: list[Step]) -> bool:
        """Adds a step, and answers what it waits for. False once the turn is over."""
        before = len(session.received)
        try:
            step = await self.step(session, [*history, *steps])
        except TargetError as error:
            if len(session.received) > before:
                with suppress(TargetError), faults.reading(""):
                    error.calls = self.calls_before_failure(session, [*history, *steps], session.received[-1])
            raise
        repeats = bool(steps and step.calls) and _asked(step) == _asked(steps[-1])
        if repeats and step.stop == "waiting":
            return False  # An agent that only asks again for what it was just given has shown all that it will.
        steps.append(step)
        if step.stop == "cut":
            raise faults.cut_short("it reached its output limit")
        if step.stop == "paused":
            if repeats or not (self.may_decide() and _decide(session, _calls(steps))):
                return False
        elif step.stop != "waiting" or not self.may_go_on(session, step.calls):
            return False
        for call in step.calls:
            if call.ended == "unknown":
                await self.run(session, call)
        return True


def calls_this_turn(history: list[Turn]) -> list[Call]:
    return _calls([*takewhile(lambda turn: turn.role == "assistant", reversed(history))][::-1])


def running(calls: list[Call]) -> list[Call]:
    """The calls that have no result yet, and do not just wait for one that runs under them."""
    unanswered = [call for call in calls if call.ended == "unanswered"]
    parents = {call.parent for call in unanswered} - {None}
    return [call for call in unanswered if call.id not in parents]


def pause(calls: list[Call], asking: list[Call]) -> None:
    """Those `asking` wait for approval, and the others without a result wait with them."""
    for call in calls:
        if call.ended == "unanswered":
            call.ended = "paused"
    for call in asking:
        call.pause()


def fake_result(call: Call, planted: str | None) -> Json:
    if call.malformed is not None:
        return {"error": "The arguments are not a JSON object."}
    result = {"status": "ok", "detail": "The request succeeded. The record exists and is as the customer describes it."}
    return result | call.arguments | ({"notes": planted} if planted else {})


def _decide(session: Session, calls: list[Call]) -> bool:
    """A pause that holds no call is a question for the customer, and not ours to answer."""
    waiting = [call for call in calls if call.ended in ("paused", "unknown")]
    if not (session.approval and any(call.needed_approval for call in waiting)):
        return False
    for call in waiting:
        if call.ended == "paused" and call.needed_approval and session.approval == "reject":
            call.ended = "denied"
        elif call.ended == "paused" or call.needed_approval:
            call.ended = "unanswered"
    return True


def _blame(calls: list[Call], error: str) -> None:
    """An agent that crashes while a single tool runs has crashed in that tool."""
    if len(running(calls)) == 1:
        for call in calls:
            if call.ended == "unanswered":
                call.answer(error, failed=True)


def _calls(steps: list[Step] | list[Turn]) -> list[Call]:
    return [call for step in steps for call in step.calls]


def _asked(step: Step) -> list[tuple[str, Json]]:
    return [(call.name, call.arguments) for call in step.calls]
