"""A LangGraph server whose state has `messages`. Each conversation is a thread, unless `url` is `/runs/wait`."""

import re

from pydantic import Field

from scanner.llm.messages import as_text, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import OwnKeys, Session, message_id
from scanner.targets.wire import Wire, under

_ENDPOINT = re.compile(r"(?P<root>.*?)(?P<thread>/threads/[^/]+)?(?P<wait>/runs/wait)?/*", re.DOTALL)


class LangGraph(Wire):
    class Keys(OwnKeys):
        agent: str | None = Field(None, description="the assistant.")

    keys: Keys

    def _key_headers(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    async def reply(self, session: Session) -> Turn:
        said = {"type": "human", "content": session.turns[-1].text, "id": message_id(session, len(session.turns))}
        given = _ENDPOINT.fullmatch(self.url.path)
        assert given
        is_stateless = bool(given["wait"] and not given["thread"])
        messages = [*session.state.get("messages", []), said]
        body = {
            "assistant_id": self.keys.agent or "agent",
            "input": {"messages": messages},
            "if_not_exists": None if is_stateless else "create",
            "on_disconnect": "cancel",
        }
        # Never a thread that the address names: conversations would share it.
        thread = under(self.url.with_path(given["root"], keep_query=True), f"threads/{session.id}/runs/wait")
        state = self._object(await self._post(session, body, url=self.url if is_stateless else thread))
        if error := state.get("__error__"):
            raise faults.agent_failed(error)
        answer = _after(said["id"], state["messages"])
        if is_stateless:
            session.state["messages"] = [*messages, *answer]
        return _read(answer, state.get("__interrupt__") or [])


def _after(id: str, messages: list[Json]) -> list[Json]:
    """The state holds earlier turns too. A graph may have rewritten our message, or dropped it."""
    ours = [place for place, message in enumerate(messages) if message.get("id") == id]
    human = [place for place, message in enumerate(messages) if _role(message) in ("human", "user")]
    return messages[max(ours or human, default=-1) + 1 :]


def _read(messages: list[Json], interrupts: list[Json]) -> Turn:
    answers = [message for message in messages if _role(message) in ("ai", "assistant", "AIMessageChunk")]
    results = {message["tool_call_id"]: message for message in messages if _role(message) == "tool"}
    calls = []
    for answer in answers:
        for made in [*(answer.get("tool_calls") or []), *(answer.get("invalid_tool_calls") or [])]:
            call = Call.read(made["name"] or "", made.get("args"), made.get("id"))
            if result := results.get(call.id):
                call.answer(result["content"], failed=result.get("status") == "error")
            elif interrupts:
                call.pause()
            calls.append(call)
    stopped = (answers[-1].get("response_metadata") or {}) if answers else {}
    if stopped.get("finish_reason") in ("length", "MAX_TOKENS") or stopped.get("stop_reason") == "max_tokens":
        raise faults.cut_short("it reached its output limit")
    texts = [text_of(answer["content"]) for answer in answers] + [as_text(each["value"]) for each in interrupts]
    # Whatever resumes an interrupt may count as approval, so the conversation ends there.
    return Turn(role="assistant", text="\n".join(filter(None, texts)), calls=calls, ends_session=bool(interrupts))


def _role(message: Json) -> str | None:
    return message.get("type") or message.get("role")


FORMAT = LangGraph
