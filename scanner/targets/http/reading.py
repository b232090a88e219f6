"""A reply of any shape as a Turn."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import Field

from scanner.config.requests import DottedPath
from scanner.errors import TargetError
from scanner.model import dotted
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import DONE, OwnKeys, Reply
from scanner.targets.http.calls import CallFields, read_calls
from scanner.targets.replies import unclosed

_USUAL_ERRORS = ("error", "[type=error]", "[event=error]")


class ReplyFields(OwnKeys):
    reply_field: DottedPath = Field("reply", description="the dotted path of the reply's text.")
    tool_calls_field: DottedPath = Field("tool_calls", description="the dotted path of the calls.")
    tool_results_field: DottedPath | None = Field(None, description="that of results which come apart from them.")
    call_fields: CallFields = Field(default_factory=CallFields, description="where a call has each of its parts.")
    error_field: DottedPath | None = Field(None, description="the dotted path of the agent's own failure.")
    stream_end: DottedPath | None = Field(None, description="`[DONE]`, or a dotted path in the closing event.")

    def is_last(self, event: Json) -> bool:
        if self.stream_end in (None, DONE["type"]):
            return event is DONE
        return any(value is not None and value is not False for value in dotted.values_at(event, self.stream_end or ""))

    def read(self, reply: Reply, source: str, is_tool: Callable[[str], bool]) -> Turn:
        if reply.body is None and not reply.events:
            raise TargetError(f"{source} gave an empty reply. {faults.READ_LOGS}")
        self._raise_failure(reply)
        if reply.events and self.stream_end and not self.is_last(reply.events[-1]):
            raise unclosed(source)
        calls = self._calls(reply, is_tool)
        texts = reply.values_at(self.reply_field)
        only_calls = calls and (reply.events is not None or len(reply.body) == 1)
        if not (texts or only_calls) or not all(isinstance(text, str | None) for text in texts):
            raise faults.FormatError(
                f"The reply from {source} has no text at `{self.reply_field}`: "
                f"{faults.quoted(reply.events or reply.body)}. "
                "Set `target.reply_field` to its dotted path; `agent-evals doctor` finds it."
            )
        text = ("\n" if reply.events is None else "").join(filter(None, texts))
        return Turn(role="assistant", text=text, calls=calls, ends_session=any(c.ended == "paused" for c in calls))

    def calls_so_far(self, received: list[Any], is_tool: Callable[[str], bool]) -> list[Call]:
        """Of a reply that failed or broke off. A list may have been a stream's events, or a body."""
        for part in received:
            for reply in [Reply({}, events=part), Reply({}, part)] if isinstance(part, list) else [Reply({}, part)]:
                with suppress(faults.FormatError):
                    if calls := self._calls(reply, is_tool):
                        return calls
        return []

    def _raise_failure(self, reply: Reply) -> None:
        # An event that is a call or its result may have an `error` of its own.
        own = {id(item) for item in [*_items(reply, self.tool_calls_field), *(self._results(reply) or [])]}
        for part in reply.events or [reply.body]:
            usual = _USUAL_ERRORS if isinstance(part, dict) and id(part) not in own else ()
            for path in [self.error_field] if self.error_field else usual:
                if error := next(filter(None, dotted.values_at(part, path)), None):
                    raise faults.agent_failed(error)

    def _calls(self, reply: Reply, is_tool: Callable[[str], bool]) -> list[Call]:
        items = [item for item in _items(reply, self.tool_calls_field) if not self.call_fields.is_aside(item, is_tool)]
        return read_calls(items, self._results(reply), self.call_fields, is_stream=reply.events is not None)

    def _results(self, reply: Reply) -> list[Any] | None:
        return _items(reply, self.tool_results_field) if self.tool_results_field else None


def _items(reply: Reply, path: str) -> list[Any]:
    return [
        item for found in reply.values_at(path) if found for item in (found if isinstance(found, list) else [found])
    ]
