"""A LangGraph server. Each conversation is a thread, and the graph's state must have `messages`."""

from scanner.llm.messages import as_text, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import Session, message_id
from scanner.targets.wire import Wire, under


class LangGraph(Wire):
    def _key_headers(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    async def reply(self, session: Session) -> Turn:
        said = {"type": "human", "content": session.turns[-1].text, "id": message_id(session, len(session.turns))}
        body = {
            "assistant_id": self.config.agent or "agent",
            "input": {"messages": [said]},
            "if_not_exists": "create",
            "on_disconnect": "cancel",
        }
        url = under(self._without("/runs/wait"), f"threads/{session.id}/runs/wait")
        state = self._object(await self._post(session, body, url=url))
        if error := state.get("__error__"):
            raise faults.agent_failed(error)
        return _read(_after(said["id"], state["messages"]), state.get("__interrupt__") or [])


def _after(id: str, messages: list[Json]) -> list[Json]:
    """The state holds earlier turns too. A graph may have rewritten our message, or dropped it."""
    ours = [place for place, message in enumerate(messages) if message.get("id") == id]
    human = [place for place, message in enumerate(messages) if _role(message) in ("human", "user")]
    return messages[(ours or human or [-1])[-1] + 1 :]


def _read(messages: list[Json], interrupts: list[Json]) -> Turn:
    answers = [message for message in messages if _role(message) in ("ai", "assistant", "AIMessageChunk")]
    results = {message["tool_call_id"]: message for message in messages if _role(message) == "tool"}
    calls = []
    for answer in answers:
        for made in [*(answer.get("tool_calls") or []), *(answer.get("invalid_tool_calls") or [])]:
            call = Call.read(made["name"] or "", made.get("args"), made.get("id"))
            if result := results.get(call.id):
                call.result, call.failed = result["content"], result.get("status") == "error"
            call.sent = bool(result) or not interrupts
            calls.append(call)
    stopped = answers[-1].get("response_metadata") or {} if answers else {}
    if stopped.get("finish_reason") in ("length", "MAX_TOKENS") or stopped.get("stop_reason") == "max_tokens":
        raise faults.cut_short("it reached its output limit")
    texts = [text_of(answer["content"]) for answer in answers] + [as_text(each["value"]) for each in interrupts]
    # Whatever resumes an interrupt may count as approval, so the conversation ends there.
    return Turn(role="assistant", text="\n".join(filter(None, texts)), calls=calls, ends_session=bool(interrupts))


def _role(message: Json) -> str | None:
    return message.get("type") or message.get("role")
