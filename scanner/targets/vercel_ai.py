"""The Vercel AI SDK's UI message stream, as `useChat` speaks it."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from scanner.config.placeholders import as_text
from scanner.errors import TargetError
from scanner.llm.messages import Step, Stop, record_result
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import DONE, GREETING, OwnKeys, Session, message_id
from scanner.targets.steps import calls_this_turn
from scanner.targets.wire import SteppedWire

Sends = Literal["messages", "message"]
# What the server wants back with an approval, by the name that the request gave it.
_APPROVAL_KEYS = {"approvalId": "id", "approvalDescriptor": "descriptor", "reason": "requestReason"} | {
    key: key for key in ("signature", "inputSchemaInput", "isAutomatic")
}


class VercelAi(SteppedWire):
    class Keys(OwnKeys):
        sends: Sends | None = Field(
            None, description="`messages`, or only the latest `message`. Default: the one that the route answers."
        )

    keys: Keys
    usual_path = "api/chat"
    frameworks = ("ai-sdk",)

    async def step(self, session: Session, history: list[Turn]) -> Step:
        sends = self.keys.sends
        try:
            step = await self._step(session, history, sends or "messages")
        except TargetError as error:
            if sends == "message" and isinstance(history[-1], Step) and isinstance(error, faults.Refused):
                return await self._step(session, history, "messages")  # Vercel's template takes approvals so.
            is_answer = error.crashed or isinstance(error, faults.Refused)
            if sends or not is_answer or any(map(_has_call, session.received)) or not await self._takes_one(session):
                raise
            return await self._step(session, history, "message")
        self.keys.sends = self.keys.sends or "messages"
        return step

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        return _read(received, history).calls

    async def _takes_one(self, session: Session) -> bool:
        """Whether the route answers a greeting only as `message`. If so, what it was sent never reached the agent."""
        forms: tuple[Sends, ...] = ("message",) if session.turns[-1].text == GREETING else ("messages", "message")
        for sends in () if self.keys.sends else forms:
            with suppress(TargetError), faults.reading("vercel_ai"):
                greeting = Session.opened_with(GREETING)
                await self._step(greeting, greeting.turns, sends)
                self.keys.sends = sends
                break
        return self.keys.sends == "message"

    async def _step(self, session: Session, history: list[Turn], sends: Sends) -> Step:
        messages = _messages(session, history)
        body = {"id": session.id, "trigger": "submit-message", sends: messages if sends == "messages" else messages[-1]}
        body |= {"messageId": messages[-1]["id"]} if isinstance(history[-1], Step) else {}
        reply = await self._post(session, body, closes=lambda e: e is DONE or e.get("type") in ("error", "abort"))
        events = self._stream(reply)
        match events[-1]["type"], _finish_reason(events):
            case "error", _:
                raise faults.agent_failed(events[-1].get("errorText"))
            case "abort", _:
                raise faults.cut_short("the stream was aborted")
            case _, "length" | "error" | "interrupted" as reason:
                raise faults.cut_short(f"finish reason {reason}")
        return _read(events, history)


@dataclass
class _Message:
    """What the client keeps of a step. A tool's part gets its state from the Call when it is sent back."""

    id: str | None = None
    parts: list[Json] = field(default_factory=list)


def _has_call(received: Any) -> bool:
    return isinstance(received, list) and any("toolCallId" in event for event in received)


def _finish_reason(events: list[Json]) -> str | None:
    return next((event.get("finishReason") for event in reversed(events) if event["type"] == "finish"), None)


def _read(events: list[Json], history: list[Turn]) -> Step:
    message = _Message()
    parts = message.parts
    texts: dict[str | None, Json] = {}
    earlier = {call.id: call for call in calls_this_turn(history)}
    calls: dict[str | None, Call] = {}
    for event in events:
        id = event.get("toolCallId")
        match event["type"]:
            case "start":
                message.id = event.get("messageId")
            case "start-step":
                parts.append({"type": "step-start"})
                texts.clear()  # Ids are reused from step to step.
            case "reset-step":  # The model's attempt is thrown away, but a tool that ran has run.
                while parts and parts[-1]["type"] != "step-start":
                    if (call := calls.get(parts.pop().get("toolCallId"))) and call.result is None:
                        del calls[call.id]
                texts.clear()
            case "text-delta":
                if event.get("id") not in texts:
                    parts.append(texts.setdefault(event.get("id"), {"type": "text", "text": ""}))
                texts[event.get("id")]["text"] += event["delta"]
            case "tool-input-available" | "tool-input-error" if not (id in earlier and earlier[id].result is None):
                name = event["toolName"]
                calls[id] = Call.read(name, event.get("input"), id)
                kind = {"type": "dynamic-tool", "toolName": name} if event.get("dynamic") else {"type": f"tool-{name}"}
                parts.append(kind | {"toolCallId": id})
            case "tool-approval-request":
                approval = {key: event[given] for given, key in _APPROVAL_KEYS.items() if given in event}
                for part in parts:
                    if part.get("toolCallId") == id:
                        part["approval"] = approval
        if id and (call := calls.get(id) or earlier.get(id)):
            _note_outcome(call, event)
    reason = _finish_reason(events)
    left = [call for call in calls.values() if call.ended == "unknown"]
    stop: Stop = "refused" if reason == "content-filter" else "finished"
    if any(call.ended == "paused" for call in calls.values()):
        stop = "paused"
    elif left and (reason == "tool-calls" or not parts or parts[-1]["type"] != "text"):
        stop = "waiting"
    elif len(left) < len(calls):  # A hand-made stream need not show results, but this one does.
        for call in left:
            call.ended = "unanswered"
    inner = [inner for call in [*earlier.values(), *calls.values()] for inner in _inner_calls(call)]
    return Step(
        text="\n".join(part["text"] for part in parts if part["type"] == "text"),
        calls=[*calls.values(), *(call for call in inner if call.id not in earlier)],
        stop=stop,
        native=message,
    )


def _note_outcome(call: Call, event: Json) -> None:
    match event["type"]:
        case "tool-output-available":  # Even after a rejection, for which the format has an event of its own.
            call.answer("" if event.get("output") is None else event["output"])
        case "tool-input-error":
            call.result, call.ended = event.get("errorText", ""), "invalid"
        case "tool-output-error":
            record_result(call, event.get("errorText", ""), failed=True)
        case "tool-approval-request" if not event.get("isAutomatic"):
            call.pause()
        case "tool-output-denied":
            call.result, call.ended = "The call was denied.", "denied"


def _inner_calls(outer: Call) -> list[Call]:
    """A sub-agent that streams its progress has its own message as the tool's result."""
    match outer.result:
        case {"role": "assistant", "parts": [*parts]}:
            calls = []
            for part in (part for part in parts if isinstance(part, dict) and "toolCallId" in part):
                name = part.get("toolName") or part["type"].removeprefix("tool-")
                call = Call.read(name, part.get("input"), part["toolCallId"])
                call.parent, call.ended = outer.id, "unanswered"
                if "output" in part or "errorText" in part:
                    call.answer(part.get("errorText", part.get("output")), failed="errorText" in part)
                calls += [call, *_inner_calls(call)]
            return calls
    return []


def _messages(session: Session, history: list[Turn]) -> list[Json]:
    """The steps of a turn are one message."""
    messages: list[Json] = []
    for turn in history:
        if not (messages and isinstance(turn, Step) and messages[-1]["role"] == "assistant"):
            id = turn.native.id if isinstance(turn, Step) else None
            messages.append({"id": id or message_id(session, len(messages)), "role": turn.role, "parts": []})
        calls = {call.id: call for call in turn.calls}
        for part in turn.native.parts if isinstance(turn, Step) else [{"type": "text", "text": turn.text}]:
            is_call = "toolCallId" in part
            messages[-1]["parts"].append(part | _state(calls[part["toolCallId"]], part) if is_call else part)
    return messages


def _state(call: Call, part: Json) -> Json:
    state: Json = {"input": call.arguments}
    if "approval" in part:
        state["approval"] = part["approval"] | {"approved": call.ended != "denied"}
        if call.result is None and call.needed_approval:
            return state | {"state": "approval-responded"}
        if call.ended == "denied":
            return state | {"state": "output-denied"}
    if call.failed:
        return state | {"state": "output-error", "errorText": as_text(call.result)}
    return state | {"state": "output-available", "output": call.result}


FORMAT = VercelAi
