"""Anthropic's Messages API."""

from typing import Any

from scanner.llm.messages import Step, anthropic_messages, read_anthropic
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets.base import Session
from scanner.targets.wire import SteppedWire

MAX_TOKENS = 8192  # The format requires a limit; `target.body` can set another.


class Anthropic(SteppedWire):
    usual_path = "v1/messages"
    usual_headers = {"anthropic-version": "2026-10-21"}

    async def step(self, session: Session, history: list[Turn]) -> Step:
        body = {
            "model": self.config.model,
            "system": self.config.system_prompt,
            "messages": anthropic_messages(history),
            "max_tokens": MAX_TOKENS,
            "stream": True,
        }
        reply = await self._post(session, body, closes=lambda event: event.get("type") == "message_stop")
        message = joined(reply.events) if reply.events else self._object(reply)
        return read_anthropic(message["content"], message.get("stop_reason"))

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        return read_anthropic(joined(received)["content"], None).calls


def joined(events: list[Json]) -> Json:
    """The message as it would have come whole."""
    blocks: dict[int, Json] = {}
    stop_reason = None
    for event in events:
        match event.get("type"):
            case "content_block_start":
                blocks[event["index"]] = dict(event["content_block"])
            case "content_block_delta":
                block = blocks[event["index"]]
                for key in event["delta"].keys() & {"text", "thinking", "signature", "partial_json"}:
                    block[key] = (block.get(key) or "") + event["delta"][key]
            case "message_delta":
                stop_reason = event["delta"].get("stop_reason")
    for block in blocks.values():
        if arguments := block.pop("partial_json", None):
            block["input"] = arguments
    return {"content": list(blocks.values()), "stop_reason": stop_reason}


FORMAT = Anthropic
