"""The AG-UI protocol."""

from typing import Any
from uuid import uuid4

from scanner.config.placeholders import as_text
from scanner.llm.messages import Step
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.ag_ui.adapters import seen_inside
from scanner.targets.ag_ui.run import Run
from scanner.targets.base import Session, message_id
from scanner.targets.interrupts import InterruptKeys
from scanner.targets.steps import calls_this_turn
from scanner.targets.wire import SteppedWire


class AgUi(SteppedWire):
    Keys = InterruptKeys
    keys: InterruptKeys
    usual_headers = {"Accept": "text/event-stream"}

    _version: str | None = "1.0"  # Without it, servers do not say which calls they leave to the client.

    async def step(self, session: Session, history: list[Turn]) -> Step:
        version = self._version
        try:
            return await self._run(session, history, version)
        except faults.Refused as refusal:
            if not (version and refusal.status == 422 and "protocolVersion" in str(refusal)):
                raise
        self._version = None  # Early servers refuse any field that they do not know.
        return await self._run(session, history, None)

    async def _run(self, session: Session, history: list[Turn], version: str | None) -> Step:
        last = history[-1]
        answers = self._resume(session, last) if isinstance(last, Step) and last.stop == "paused" else {}
        messages = _replayed(session, history)
        body = {
            "protocolVersion": version,
            "threadId": session.id,
            "runId": str(uuid4()),
            "messages": messages,
            "state": session.state.get("snapshot", {}),
            "tools": [],
            "context": [],
            "forwardedProps": {},
        }
        events = self._stream(await self._post(session, body | answers, closes=_closes))
        outcome = events[-1].get("outcome") or {}
        if events[-1]["type"] == "RUN_ERROR":
            raise faults.agent_failed(events[-1])
        if outcome.get("type") == "cancelled":
            raise faults.cut_short("the run was cancelled")
        for event in events:
            if event["type"] == "STATE_SNAPSHOT":
                session.state["snapshot"] = event["snapshot"]
        session.seen_inside.update(seen_inside(events))
        own_tools = [tool["name"] for tool in self.config.body.get("tools") or []]
        session.state["left"] = {*(outcome.get("pendingToolCallIds") or []), *own_tools}
        run = Run.of(events, calls_this_turn(history), messages)
        step, session.state["interrupts"] = run.step(session.state["left"])
        return step

    async def run(self, session: Session, call: Call) -> None:
        if {call.id, call.name} & session.state["left"]:
            await super().run(session, call)

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        return Run.of(received, calls_this_turn(history), _replayed(session, history)).calls()

    def _resume(self, session: Session, paused: Step) -> Json:
        """The request's fields that answer the interrupts. An answer that is a result joins the step's messages."""
        fields: Json = {}
        for interrupt in session.state["interrupts"]:
            payload = self.keys.answer(session, interrupt.usual_answer(session.approval == "approve"))
            if interrupt.id:
                entry = {"interruptId": interrupt.id, "status": "resolved", "payload": payload}
                fields.setdefault("resume", []).append(entry)
            elif interrupt.result_of:
                paused.native.append({"role": "tool", "toolCallId": interrupt.result_of, "content": as_text(payload)})
            else:
                fields["forwardedProps"] = {"command": {"resume": payload}}
        return fields


def _closes(event: Json) -> bool:
    return event.get("type") in ("RUN_FINISHED", "RUN_ERROR")


def _replayed(session: Session, history: list[Turn]) -> list[Json]:
    """Each call needs a result after it, whether or not the server showed one, unless the run is to resume it."""
    messages: list[Json] = []
    for turn in history:
        messages += turn.native if isinstance(turn, Step) else [{"role": turn.role, "content": turn.text}]
    shown = {message["toolCallId"] for message in messages if message["role"] == "tool"}
    last = history[-1]
    resumed = calls_this_turn(history) if isinstance(last, Step) and last.stop == "paused" else []
    shown |= {call.id for call in resumed if call.result is None}
    owed = {call.id: as_text(call.result) for turn in history for call in turn.calls if call.id not in shown}
    replayed = []
    for place, message in enumerate(messages):
        replayed.append({"id": message_id(session, place)} | message)
        for id in (made["id"] for made in message.get("toolCalls") or [] if made["id"] in owed):
            replayed.append({"id": f"result-{id}", "role": "tool", "toolCallId": id, "content": owed[id]})
    return replayed


FORMAT = AgUi
