"""Any JSON endpoint: the conversation goes in as `messages`, and dotted paths pick out the answer."""

import re
from typing import Any

from pydantic import Field

from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import OwnKeys, Session
from scanner.targets.wire import Wire

# What the common frameworks call the parts of a tool call.
NAME_KEYS = ("name", "toolName", "tool_name", "tool")
ARGUMENT_KEYS = ("arguments", "args", "input", "parameters", "tool_input")


class Http(Wire):
    class Keys(OwnKeys):
        reply_field: str = Field("reply", description="the dotted path of the reply's text.")
        tool_calls_field: str = Field("tool_calls", description="the dotted path of the list of calls.")
        session_field: str | None = Field(None, description="the request field that takes the conversation's id.")

    keys: Keys
    usual_timeout = 30

    async def reply(self, session: Session) -> Turn:
        return self.read(await self.fetch(session))

    async def fetch(self, session: Session) -> Any:
        messages = [{"role": turn.role, "content": turn.text} for turn in session.turns]
        named = _nested(self.keys.session_field, session.id) if self.keys.session_field else {}
        return self._object(await self._post(session, {"messages": messages} | named))

    def read(self, body: Any) -> Turn:
        calls = [self._call(item) for found in values_at(body, self.keys.tool_calls_field) for item in _listed(found)]
        texts = values_at(body, self.keys.reply_field)
        only_calls = calls and len(body) == 1
        if not (texts or only_calls) or not all(isinstance(text, str | None) for text in texts):
            raise faults.FormatError(
                f"The reply from {faults.shown(self.url)} has no text at `{self.keys.reply_field}`: "
                f"{faults.quoted(body)}. Set `target.reply_field` to its dotted path; `agent-evals doctor` finds it."
            )
        return Turn(role="assistant", text="\n".join(filter(None, texts)), calls=calls)

    def _call(self, item: Any) -> Call:
        call = Call(name=item) if isinstance(item, str) and item else read_call(item)
        if call is None:
            raise faults.FormatError(
                f"`{self.keys.tool_calls_field}` in the reply holds something that is no tool call: "
                f"{faults.quoted(item)}. Give each call a `name` and `arguments`, or set `target.tool_calls_field`."
            )
        return call


def read_call(item: Any) -> Call | None:
    if not isinstance(item, dict):
        return None
    fields = item | item["function"] if isinstance(item.get("function"), dict) else item
    name = _first(fields, NAME_KEYS)
    if not (name and isinstance(name, str)):
        return None
    call = Call.read(name, _first(fields, ARGUMENT_KEYS), _first(fields, ("id", "call_id", "toolCallId")))
    result = _first(fields, ("result", "output", "error"))
    failed = bool(fields.get("error") or fields.get("is_error") or fields.get("failed"))
    if failed or fields.keys() & {"result", "output"}:
        call.answer(result, failed)
    return call


def values_at(body: Any, path: str) -> list[Any]:
    """`choices.0.text`, `choices[0].text`, `messages.-1.content`, or `steps.*.calls` for every item of a list."""
    if isinstance(body, dict) and path in body:
        return [body[path]]
    values = [body]
    for step in re.findall(r"[^.\[\]]+", path):
        values = [child for value in values for child in _children(value, step)]
    return values


def _children(value: Any, step: str) -> list[Any]:
    if isinstance(value, dict):
        return [value[step]] if step in value else []
    if not isinstance(value, list):
        return []
    if re.fullmatch(r"-?[0-9]+", step) and -len(value) <= int(step) < len(value):
        return [value[int(step)]]
    return value if step == "*" else []


def _first(fields: Json, keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _nested(path: str, value: Any) -> Json:
    key, _, rest = path.partition(".")
    return {key: _nested(rest, value) if rest else value}


FORMAT = Http
