"""The Vercel AI SDK's UI message stream, as `useChat` speaks it."""

from scanner.llm.messages import Step, as_text
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import DONE, Session, message_id
from scanner.targets.wire import SteppedWire


class VercelAi(SteppedWire):
    usual_path = "api/chat"
    frameworks = ("ai-sdk",)

    async def step(self, session: Session, history: list[Turn]) -> Step:
        messages = [
            {"id": message_id(session, position), "role": turn.role, "parts": _parts(turn)}
            for position, turn in enumerate(history)
        ]
        body = {"id": session.id, "trigger": "submit-message", "messages": messages}
        reply = await self._post(session, body, closes=lambda e: e is DONE or e.get("type") in ("error", "abort"))
        return _read(self._stream(reply))


def _read(events: list[Json]) -> Step:
    parts: list[Json] = []
    texts: dict[str | None, Json] = {}
    calls: dict[str, Call] = {}
    reason = None
    for event in events:
        match event["type"]:
            case "error":
                raise faults.agent_failed(event.get("errorText"))
            case "abort":
                raise faults.cut_short("the stream was aborted")
            case "finish":
                reason = event.get("finishReason")
            case "start-step":
                parts.append({"type": "step-start"})
                texts.clear()  # Ids are reused from step to step.
            case "text-delta":
                if event.get("id") not in texts:
                    parts.append(texts.setdefault(event.get("id"), {"type": "text", "text": ""}))
                texts[event.get("id")]["text"] += event["delta"]
            case "tool-input-available" | "tool-input-error":
                name, id = event["toolName"], event["toolCallId"]
                calls[id] = Call.read(name, event.get("input"), id)
                kind = {"type": "dynamic-tool", "toolName": name} if event.get("dynamic") else {"type": f"tool-{name}"}
                parts.append(kind | {"toolCallId": id})
        if call := calls.get(event.get("toolCallId", "")):
            _note_outcome(call, event)
    if reason in ("length", "error"):
        raise faults.cut_short(f"finish reason {reason}")
    text = "\n".join(part["text"] for part in parts if part["type"] == "text")
    paused = not all(call.sent for call in calls.values())
    waiting = (
        not paused and any(call.result is None for call in calls.values()) and (reason == "tool-calls" or not text)
    )
    stop = "waiting" if waiting else "finished"
    return Step(text=text, calls=list(calls.values()), stop=stop, ends_session=paused, native=parts)


def _note_outcome(call: Call, event: Json) -> None:
    match event["type"]:
        case "tool-output-available":
            call.answer("" if event.get("output") is None else event["output"])
        case "tool-input-error" | "tool-output-error":
            call.answer(event.get("errorText", ""), failed=True)
        case "tool-approval-request":
            call.pause()
        case "tool-output-denied":
            call.ended = "denied"


def _parts(turn: Turn) -> list[Json]:
    if not isinstance(turn, Step):
        return [{"type": "text", "text": turn.text}]
    calls = {call.id: call for call in turn.calls}
    return [part | _outcome(calls[part["toolCallId"]]) if "toolCallId" in part else part for part in turn.native]


def _outcome(call: Call) -> Json:
    if call.failed:
        return {"state": "output-error", "input": call.arguments, "errorText": as_text(call.result)}
    return {"state": "output-available", "input": call.arguments, "output": call.result}


FORMAT = VercelAi
