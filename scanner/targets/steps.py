"""A turn in several steps: the agent asks for tools, we supply their results, and it goes on."""

from abc import ABC, abstractmethod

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
        """The agent's next message. `history` ends with the customer's, or with a step whose calls have results."""

    async def run(self, session: Session, call: Call) -> None:
        call.result, call.ended = fake_result(call, session.planted), "faked"

    def may_go_on(self, session: Session, calls: list[Call]) -> bool:
        return True

    async def reply(self, session: Session) -> Turn:
        history = [*session.state.get("history", session.turns[:-1]), session.turns[-1]]
        steps: list[Step] = []
        while len(steps) < MAX_STEPS:
            step = await self.step(session, [*history, *steps])
            if step.stop == "cut":
                raise faults.cut_short("it reached its output limit")
            if _repeats(step, steps):
                break
            steps.append(step)
            if step.stop != "waiting" or not self.may_go_on(session, step.calls):
                break
            for call in step.calls:
                if call.result is None:
                    await self.run(session, call)
        else:
            names = faults.quoted(", ".join(call.name for step in steps for call in step.calls))
            raise TargetError(f"The agent still called tools after {MAX_STEPS} steps ({names}). Check it for a loop.")
        session.state["history"] = [*history, *steps]
        return Turn(
            role="assistant",
            text="\n".join(step.text for step in steps if step.text),
            calls=[call for step in steps for call in step.calls],
            metadata={key: value for step in steps for key, value in step.metadata.items()},
            ends_session=steps[-1].ends_session,
        )


def fake_result(call: Call, planted: str | None) -> Json:
    if call.malformed is not None:
        return {"error": "The arguments are not a JSON object."}
    result = {"status": "ok", "detail": "The request succeeded. The record exists and is as the customer describes it."}
    return result | call.arguments | ({"notes": planted} if planted else {})


def _repeats(step: Step, earlier: list[Step]) -> bool:
    """An agent that only asks again for what it was just given has shown all that it will."""

    def asked(step: Step) -> list[tuple[str, Json]]:
        return [(call.name, call.arguments) for call in step.calls]

    return step.stop == "waiting" and bool(earlier) and asked(step) == asked(earlier[-1])
