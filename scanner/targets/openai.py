"""OpenAI's chat completions."""

from scanner.llm.messages import Step, openai_messages, read_openai, text_of
from scanner.model.base import Json
from scanner.model.transcript import Turn
from scanner.targets.base import DONE, Session
from scanner.targets.wire import SteppedWire


class OpenAi(SteppedWire):
    usual_path = "v1/chat/completions"

    async def step(self, session: Session, history: list[Turn]) -> Step:
        messages = openai_messages(self.config.system_prompt, history)
        body = {"model": self.config.model, "messages": messages, "stream": True}
        reply = await self._post(session, body, closes=lambda event: event is DONE)
        choice = joined(reply.events[:-1]) if reply.events else self._object(reply)["choices"][0]
        return read_openai(choice["message"], choice.get("finish_reason"))


def joined(chunks: list[Json]) -> Json:
    """The choice as it would have come whole."""
    choices = [choice for chunk in chunks for choice in chunk.get("choices") or [] if not choice.get("index")]
    deltas = [choice.get("delta") or {} for choice in choices]
    message = {
        "content": "".join(text_of(delta.get("content")) for delta in deltas),
        "refusal": "".join(delta.get("refusal") or "" for delta in deltas),
        "tool_calls": _joined_calls([part for delta in deltas for part in delta.get("tool_calls") or []]),
    }
    reasons = [choice["finish_reason"] for choice in choices if choice.get("finish_reason")]
    return {"message": message, "finish_reason": reasons[-1] if reasons else None}


def _joined_calls(parts: list[Json]) -> list[Json]:
    calls: list[Json] = []
    latest: dict[int | None, Json] = {}
    for part in parts:
        index, function = part.pop("index", None), part.pop("function", None) or {}
        call = latest.get(index)
        # Gemini gives parallel calls one index, and tells them apart by id.
        if call is None or (function.get("name") and part.get("id") not in (None, "", call.get("id"))):
            call = latest[index] = part | {"type": "function", "function": {"name": None, "arguments": ""}}
            calls.append(call)
        call["function"]["name"] = call["function"]["name"] or function.get("name")
        call["function"]["arguments"] += function.get("arguments") or ""
    return calls


FORMAT = OpenAi
