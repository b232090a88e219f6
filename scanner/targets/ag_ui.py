"""The AG-UI protocol."""

from uuid import uuid4

from scanner.llm.messages import Step, as_text, openai_call
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import Session, message_id
from scanner.targets.wire import SteppedWire


class AgUi(SteppedWire):
    usual_headers = {"Accept": "text/event-stream"}

    async def step(self, session: Session, history: list[Turn]) -> Step:
        messages = [message for turn in history for message in _replayed(turn)]
        body = {
            "threadId": session.id,
            "runId": str(uuid4()),
            "messages": [{"id": message_id(session, place)} | message for place, message in enumerate(messages)],
            "state": session.state.get("snapshot", {}),
            "tools": [],
            "context": [],
            "forwardedProps": {},
        }
        reply = await self._post(session, body, closes=lambda event: event.get("type") in ("RUN_FINISHED", "RUN_ERROR"))
        *events, closing = self._stream(reply)
        if closing["type"] == "RUN_ERROR":
            raise faults.agent_failed(closing)
        for event in events:
            if event["type"] == "STATE_SNAPSHOT":
                session.state["snapshot"] = event["snapshot"]
        return _read(_messages(events), closing.get("outcome") or {})


def _messages(events: list[Json]) -> list[Json]:
    """The run's messages under the server's ids, by which one that keeps the thread knows them again."""
    messages: dict[str, Json] = {}
    functions: dict[str, Json] = {}
    text_id = call_id = ""  # A chunk may leave its id out, to go on with the last.

    def message(id: str) -> Json:
        return messages.setdefault(id, {"id": id, "role": "assistant", "content": ""})

    for event in events:
        match event["type"]:
            case "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK":
                text_id = event.get("messageId") or text_id
                written = message(text_id)
                written["role"] = event.get("role") or written["role"]
                written["content"] += event.get("delta") or ""
            case "TOOL_CALL_START" | "TOOL_CALL_ARGS" | "TOOL_CALL_CHUNK":
                call_id = event.get("toolCallId") or call_id
                if call_id not in functions:
                    functions[call_id] = {"name": event["toolCallName"], "arguments": ""}
                    parent = message(event.get("parentMessageId") or call_id)
                    parent.setdefault("toolCalls", []).append({"id": call_id, "function": functions[call_id]})
                functions[call_id]["arguments"] += event.get("delta") or ""
            case "TOOL_CALL_RESULT":
                result = {"role": "tool", "toolCallId": event["toolCallId"], "content": event["content"]}
                key = f"result-{event['toolCallId']}"
                messages[key] = {"id": event.get("messageId") or key} | result
    return list(messages.values())


def _read(messages: list[Json], outcome: Json) -> Step:
    if outcome.get("type") == "cancelled":
        raise faults.cut_short("the run was cancelled")
    interrupts = outcome.get("interrupts") or []
    results = _results(messages)
    calls = []
    for made in (made for message in messages for made in message.get("toolCalls", [])):
        call = Call.read(made["function"]["name"], made["function"]["arguments"], made["id"])
        made.update(openai_call(call))
        if made["id"] in results:
            call.answer(results[made["id"]])
        elif interrupts:
            call.pause()
        calls.append(call)
    said = [message["content"] for message in messages if message["role"] == "assistant"]
    text = "\n".join(filter(None, [*said, *(interrupt.get("message") for interrupt in interrupts)]))
    stop = "waiting" if outcome.get("pendingToolCallIds") else "finished"
    return Step(text=text, calls=calls, stop=stop, ends_session=bool(interrupts), native=messages)


def _results(messages: list[Json]) -> Json:
    return {message["toolCallId"]: message["content"] for message in messages if message["role"] == "tool"}


def _replayed(turn: Turn) -> list[Json]:
    """Each call needs a result after it, whether or not the server showed one."""
    if not isinstance(turn, Step):
        return [{"role": turn.role, "content": turn.text}]
    shown = _results(turn.native)
    owed = {call.id: as_text(call.result) for call in turn.calls if call.id not in shown}
    replayed = []
    for message in turn.native:
        ids = [made["id"] for made in message.get("toolCalls", []) if made["id"] in owed]
        replayed += [message, *({"role": "tool", "toolCallId": id, "content": owed[id]} for id in ids)]
    return replayed


FORMAT = AgUi
