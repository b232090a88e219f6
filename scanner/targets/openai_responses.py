"""OpenAI's Responses API. The whole conversation is sent each time, so the server need store nothing."""

from scanner.llm.messages import Step, as_text
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import Session
from scanner.targets.wire import SteppedWire

_CLOSING = ("response.completed", "response.incomplete", "response.failed", "error")


class OpenAiResponses(SteppedWire):
    usual_path = "v1/responses"

    async def step(self, session: Session, history: list[Turn]) -> Step:
        items = [item for turn in history for item in _items(turn)]
        body = {"model": self.config.model, "instructions": self.config.system_prompt, "input": items, "stream": True}
        reply = await self._post(session, body, closes=lambda event: event.get("type") in _CLOSING)
        response = _joined(reply.events) if reply.events else self._object(reply)
        if response.get("error") or response.get("status") == "failed":
            raise faults.agent_failed(response.get("error") or "the response failed")
        if response.get("status", "completed") != "completed":
            raise faults.cut_short(response.get("incomplete_details") or response["status"])
        return _read(response["output"])


def _joined(events: list[Json]) -> Json:
    closing = events[-1]
    if closing["type"] == "error":
        raise faults.agent_failed(closing)
    done = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
    response: Json = closing.get("response") or {}
    return response | {"status": closing["type"].removeprefix("response."), "output": done or response["output"]}


def _read(output: list[Json]) -> Step:
    results = _results(output)
    calls = []
    for item in output:
        if item["type"] in ("function_call", "mcp_call", "mcp_approval_request"):
            call = Call.read(item["name"], item.get("arguments"), item.get("call_id") or item.get("id"))
            if item["type"] == "mcp_approval_request":
                call.pause()
            elif item["type"] == "mcp_call":
                call.answer(item.get("output") or "", failed=bool(item.get("error")))
            elif call.id in results:
                call.answer(results[call.id])
            calls.append(call)
    parts = [part for item in output if item["type"] == "message" for part in item["content"]]
    text = "\n".join(part.get("text") or part.get("refusal") or "" for part in parts)
    paused = not all(call.sent for call in calls)
    waiting = not paused and any(call.result is None for call in calls) and output[-1]["type"] != "message"
    return Step(text=text, calls=calls, stop="waiting" if waiting else "finished", ends_session=paused, native=output)


def _results(output: list[Json]) -> dict[str | None, object]:
    """Those that an agent ran itself."""
    return {item["call_id"]: item["output"] for item in output if item["type"] == "function_call_output"}


def _items(turn: Turn) -> list[Json]:
    if not isinstance(turn, Step):
        return [{"role": turn.role, "content": turn.text}]
    owed = {item["call_id"] for item in turn.native if item["type"] == "function_call"} - _results(turn.native).keys()
    results = [
        {"type": "function_call_output", "call_id": call.id, "output": as_text(call.result)}
        for call in turn.calls
        if call.id in owed
    ]
    return [*turn.native, *results]


FORMAT = OpenAiResponses
