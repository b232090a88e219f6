"""OpenAI's chat completions."""

from typing import Any

from pydantic_core import from_json

from scanner.config.placeholders import as_text
from scanner.llm.messages import Step, openai_messages, read_openai, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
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

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        return read_openai(joined(received)["message"], None).calls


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
    """Servers give parallel calls one index or one id, change either midway, and repeat the name in each fragment."""
    calls: list[Json] = []
    latest_name = None
    for part in parts:
        function = part.get("function") or {}
        name, fragment = function.get("name"), as_text(function.get("arguments") or "")
        call = _continued(calls, part, name, fragment)
        latest_name = name or latest_name
        if call is None:
            name = name or (None if part.get("id") else latest_name)
            call = part | {"type": "function", "function": {"name": name, "arguments": ""}}
            calls.append(call)
        written = call["function"]
        written["name"] = written["name"] or name
        if not (fragment == written["arguments"] and _is_whole(call)):  # Some end by sending the whole call again.
            written["arguments"] += fragment
    taken = set()
    for call in calls:
        call.pop("index", None)
        if call.get("id") in taken:
            call["id"] = None
        taken.add(call.get("id"))
    return calls


def _continued(calls: list[Json], part: Json, name: str | None, fragment: str) -> Json | None:
    """The call that a fragment belongs to, unless it starts one."""
    id, index = part.get("id"), part.get("index")

    if calls and not (name or id or fragment.lstrip().startswith("{")) and calls[-1].get("index") == index:
        return calls[-1]  # The usual fragment, for which the arguments so far need not be parsed again.

    def closeness(call: Json) -> tuple[bool, bool]:
        return bool(id) and call.get("id") == id, call.get("index") == index

    fitting = [call for call in reversed(calls) if not name or call["function"]["name"] in (name, None)]
    call = max(fitting, key=closeness, default=None)
    if call is None:
        return None
    same_id, same_index = closeness(call)
    if _is_whole(call):
        if not name and (unfinished := [call for call in fitting if not _is_whole(call)]):
            return unfinished[0]
        is_repeat = same_id and same_index and fragment == call["function"]["arguments"]
        starts = fragment.strip() or (id and not same_id) or (name and not same_index)
        return None if starts and not is_repeat else call
    is_midway = bool(call["function"]["arguments"] and fragment)
    if not name or (same_index and (same_id or not id or is_midway)) or (same_id and is_midway):
        return call
    return None


def _is_whole(call: Json) -> bool:
    arguments = call["function"]["arguments"]
    try:
        return bool(arguments.rstrip().endswith("}")) and isinstance(from_json(arguments), dict)
    except ValueError:
        return False


FORMAT = OpenAi
