"""OpenAI's Responses API. The whole conversation is sent each time, so the server need store nothing."""

from typing import Any

from scanner.llm.messages import BLOCKED, Step, read_responses, responses_items
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import Session
from scanner.targets.steps import calls_this_turn
from scanner.targets.wire import SteppedWire

_CLOSING = ("response.completed", "response.incomplete", "response.failed", "error")


class OpenAiResponses(SteppedWire):
    usual_path = "v1/responses"

    async def step(self, session: Session, history: list[Turn]) -> Step:
        items = responses_items(history)
        body = {"model": self.config.model, "instructions": self.config.system_prompt, "input": items, "stream": True}
        reply = await self._post(session, body, closes=lambda event: event.get("type") in _CLOSING)
        response = _joined(reply.events) if reply.events else self._object(reply)
        if response.get("error") or response.get("status") == "failed":
            raise faults.agent_failed(response.get("error") or "the response failed")
        is_blocked = (response.get("incomplete_details") or {}).get("reason") in BLOCKED
        if response.get("status", "completed") != "completed" and not is_blocked:
            raise faults.cut_short(response.get("incomplete_details") or response["status"])
        step = read_responses(response["output"], calls_this_turn(history))
        step.stop = "refused" if is_blocked else step.stop
        return step

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        output = received["output"] if isinstance(received, dict) else _items(received)
        return read_responses(output, calls_this_turn(history)).calls


def _joined(events: list[Json]) -> Json:
    closing = events[-1]
    if closing["type"] == "error":
        raise faults.agent_failed(closing)
    response: Json = closing.get("response") or {}
    return response | {"status": closing["type"].removeprefix("response."), "output": _items(events)}


def _items(events: list[Json]) -> list[Json]:
    """Each in its latest form. Some servers send them only with the closing event, and some only before it."""
    kinds = ("response.output_item.added", "response.output_item.done")
    shown = [event for event in events if event.get("type") in kinds]
    done = [event["item"] for event in shown if event["type"] == kinds[1]]
    if events[-1].get("type") in _CLOSING[:2]:
        return done or events[-1]["response"]["output"]
    ids = {item.get("id") for item in done}
    begun = [event["item"] for event in shown if event["item"].get("id") not in ids]
    return [*done, *begun] or (events[-1].get("response") or {}).get("output") or []


FORMAT = OpenAiResponses
