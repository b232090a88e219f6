"""A LangGraph server whose state has `messages`. Each conversation is a thread, unless `url` ends in `/runs/…`."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import Field
from yarl import URL

from scanner.errors import TargetError
from scanner.llm.messages import BLOCKED, Step, Stop, record_result, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.agents import last_speaker
from scanner.targets.base import Reply, Session, message_id
from scanner.targets.interrupts import InterruptKeys, pause_for, usual_answer, words_of
from scanner.targets.replies import events_of, parsed, read_reply
from scanner.targets.steps import calls_this_turn
from scanner.targets.wire import SteppedWire, under

if TYPE_CHECKING:
    from aiohttp import ClientResponse

    from scanner.targets.transport import Reader

_ENDPOINT = re.compile(r"(?P<root>.*?)(?P<thread>/threads/[^/]+)?(?P<runs>/runs/(?:wait|stream))?/*", re.DOTALL)
# `values` holds messages in one form, whatever a node returned. `updates` alone shows a pause at a breakpoint.
_STREAMED = {"stream_mode": ["values", "updates"], "stream_subgraphs": True}
_ANSWERS = ("ai", "assistant", "AIMessageChunk")


class LangGraph(SteppedWire):
    class Keys(InterruptKeys):
        agent: str | None = Field(None, description="the assistant.")

    keys: Keys
    _streams = True

    def _key_headers(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def _reader(self, session: Session) -> "Reader":
        return partial(_read_stream, received=session.received)

    @property
    def _address(self) -> re.Match[str]:
        given = _ENDPOINT.fullmatch(self.url.path)
        assert given
        return given

    @property
    def _is_stateless(self) -> bool:
        return bool(self._address["runs"] and not self._address["thread"])

    def may_decide(self) -> bool:
        return super().may_decide() and not self._is_stateless

    async def run(self, session: Session, call: Call) -> None:
        """A graph leaves no call to its client."""

    async def step(self, session: Session, history: list[Turn]) -> Step:
        last = history[-1]
        thread: _Thread = session.state.setdefault("thread", _Thread(session.seen_inside))
        body: Json = {}
        if not isinstance(last, Step):
            thread.said, thread.told = message_id(session, len(session.turns)), 0
            said = {"type": "human", "content": last.text, "id": thread.said}
            body["input"] = {"messages": [*(thread.messages if self._is_stateless else []), said]}
        elif last.native:
            approves = session.approval == "approve"
            answers = {
                each.get("id"): self.keys.answer(session, usual_answer(each["value"], approves)) for each in last.native
            }
            body["command"] = {"resume": answers.get(None, answers)}
        elif session.approval == "reject":  # A breakpoint takes no answer: whatever resumes it runs the calls.
            for call in calls_this_turn(history):
                call.ended = "denied" if call.ended == "unanswered" else call.ended
            return Step(ends_session=True)
        events = await self._run(session, body)
        if error := next((event["data"] for event in events if event["event"] == "error"), None):
            raise faults.agent_failed(_described(error))
        step = thread.read(events, calls_this_turn(history))
        if not self._streams and len(self.contract.agents) > 1:
            for call in step.calls:  # The final state has nothing of what ran inside a tool.
                call.hides_calls = True
        return step

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        thread: _Thread = session.state["thread"]
        return thread.calls_in(received, calls_this_turn(history))

    async def _run(self, session: Session, body: Json) -> list[Json]:
        """A request that is refused has started no run, so it may be sent again."""
        root = self.url.with_path(self._address["root"], keep_query=True)
        # Never a thread that the address names: conversations would share it.
        runs = under(root, "runs" if self._is_stateless else f"threads/{session.id}/runs")
        streams, assistant = self._streams, self.keys.agent
        settings = {"assistant_id": assistant or "agent", "on_disconnect": "cancel"}
        sent = body | settings | {"if_not_exists": None if self._is_stateless else "create"}
        try:
            url = under(runs, "stream" if streams else "wait")
            reply = await self._post(session, sent | _STREAMED if streams else sent, url=url)
        except faults.Refused as refusal:
            if refusal.status not in (400, 404, 405, 422):
                raise
            if not assistant and (graph := await self._only_graph(root, session)):
                self.keys.agent = graph
            elif streams and refusal.status in (404, 405) and self._streams is streams:
                self._streams = False  # Something in front of the graph may pass on only `wait`.
                try:
                    return await self._run(session, body)
                except faults.Refused:
                    self._streams = True
                    raise refusal from None
            elif self._streams is streams:
                raise
            return await self._run(session, body)
        if reply.events is not None:
            return reply.events
        state = self._object(reply)
        pauses = [{"event": "updates", "data": state}] if state.get("__interrupt__") else []
        if state.get("__error__"):
            return [{"event": "error", "data": state["__error__"]}]
        return [{"event": "values", "data": state}, *pauses]

    async def _only_graph(self, root: URL, session: Session) -> str | None:
        graphs: list[str] = []
        with suppress(TargetError), faults.reading("langgraph"):
            url = under(root, "assistants/search")
            found = await self.transport.send(url, {"limit": 100}, session, headers=self.headers, harmless=True)
            graphs = sorted({assistant["graph_id"] for assistant in found.body})
        if len(graphs) > 1 and "agent" not in graphs:
            raise TargetError(
                f"The LangGraph server has the graphs {faults.quoted(graphs)}. Name one in `target.agent`."
            )
        return graphs[0] if len(graphs) == 1 else None


async def _read_stream(url: URL, response: "ClientResponse", received: list[Any]) -> Reply:
    """Only its name tells what an event is: its data is the graph's state, with any keys."""
    if response.content_type != "text/event-stream":
        return await read_reply(url, response, None, received)
    events: list[Json] = []
    received.append(events)
    async for data in events_of(url, response):
        events.append({"event": data.name, "data": parsed(url, "", data or b"null")})
    return Reply(response.headers, events=events)


@dataclass
class _Thread:
    """What its runs have shown. Each event repeats earlier messages, and a subgraph's repeat its parent's."""

    seen_inside: set[str]
    said: str = ""  # The id of the customer's latest message.
    told: int = 0  # How many of the answers to it are in earlier steps.
    messages: list[Json] = field(default_factory=list)
    calls: dict[tuple[str, str], Call] = field(default_factory=dict)
    graphs: dict[str | None, str] = field(default_factory=dict)  # By call id: the namespace in which it was made.
    callers: dict[str, list[Call]] = field(default_factory=dict)  # By namespace: the calls that may have started it.

    def read(self, events: list[Json], earlier: list[Call]) -> Step:
        calls = self.calls_in(events, earlier)
        states = [event["data"] for event in events if event["event"] == "values"]
        self.messages = [state["messages"] for state in states if "messages" in state][-1]
        answers = [message for message in _after(self.said, self.messages) if _role(message) in _ANSWERS]
        updates = [event["data"] for event in events if event["event"] == "updates"]
        pauses = [update["__interrupt__"] for update in updates if update and "__interrupt__" in update]
        interrupts = [each for listed in pauses for each in listed]
        asked = [each["value"] for each in interrupts]
        if pauses:
            calls += pause_for(asked, [*earlier, *calls])
        texts = [text_of(answer["content"]) for answer in answers[self.told :]] + list(map(words_of, asked))
        self.told = len(answers)
        return Step(
            text="\n".join(filter(None, texts)),
            calls=calls,
            metadata=last_speaker(answer.get("name") for answer in answers),
            stop="paused" if pauses else _stop(answers[-1] if answers else {}),
            native=interrupts,
        )

    def calls_in(self, events: list[Json], earlier: list[Call]) -> list[Call]:
        every = list(earlier)
        last_words: dict[str, str] = {}
        for event in events:
            kind, _, graph = event["event"].partition("|")
            if kind not in ("values", "updates") or not isinstance(event["data"], dict):
                continue
            if graph and graph not in self.callers:
                outer = graph.rpartition("|")[0]
                waiting = [call for call in every if call.ended == "unanswered" and self.graphs.get(call.id) == outer]
                self.callers[graph] = waiting
                self.seen_inside.update(call.id for call in waiting if call.id)
            if kind == "updates":  # The only place for the result of a tool that finished beside one that did not.
                by_id = {call.id: call for call in every if call.result is None}
                for update in event["data"].values():
                    for message in (message for listed in _message_lists(update) for message in listed):
                        _note_result(message, by_id)
                continue
            for messages in _message_lists(event["data"]):
                every += self._new_calls(_after(self.said, messages), graph)
                last_words[graph] = text_of(messages[-1].get("content"))
        for call in every[len(earlier) :]:
            graph = self.graphs[call.id]
            # Of calls that ran side by side, the one that gave back the sub-agent's answer.
            words, callers = last_words.get(graph), self._callers_of(graph)
            caller = min(callers, key=lambda caller: not (words and words in str(caller.result)), default=None)
            call.parent = caller.id if caller else None
        return every[len(earlier) :]

    def _callers_of(self, graph: str) -> list[Call]:
        return self.callers.get(graph) or (self._callers_of(graph.rpartition("|")[0]) if graph else [])

    def _new_calls(self, messages: list[Json], graph: str) -> list[Call]:
        new = []
        made_here: dict[str | None, Call] = {}
        for message in messages:
            _note_result(message, made_here)
            for key in ("tool_calls", "invalid_tool_calls") if _role(message) in _ANSWERS else ():
                for place, made in enumerate(message.get(key) or []):
                    identity = message.get("id") or self.said, made.get("id") or f"{key}/{place}"
                    if identity not in self.calls:
                        call = self.calls[identity] = Call.read(made["name"] or "", made.get("args"), made.get("id"))
                        call.ended = "unanswered" if key == "tool_calls" else "invalid"
                        call.agent = message.get("name")
                        self.graphs[call.id] = graph
                        new.append(call)
                    made_here[made.get("id")] = self.calls[identity]
        return new


def _note_result(message: Json, calls: dict[str | None, Call]) -> None:
    """The first result counts, since a graph may shorten it later."""
    if _role(message) == "tool" and (call := calls.get(message.get("tool_call_id"))) and call.result is None:
        record_result(call, message["content"], failed=message.get("status") == "error")


def _message_lists(state: Any) -> list[list[Json]]:
    """A subgraph may keep its messages under any key."""
    values = state.values() if isinstance(state, dict) else ()
    lists = [value if isinstance(value, list) else [value] for value in values]
    return [found for items in lists if (found := [item for item in items if _is_message(item)])]


def _is_message(item: Any) -> bool:
    return isinstance(item, dict) and "content" in item and _role(item) in (*_ANSWERS, "tool", "human", "user")


def _after(id: str, messages: list[Json]) -> list[Json]:
    """The state holds earlier turns too. A graph may have rewritten our message, or dropped it."""
    ours = [place for place, message in enumerate(messages) if message.get("id") == id]
    human = [place for place, message in enumerate(messages) if _role(message) in ("human", "user")]
    return messages[max(ours or human, default=-1) + 1 :]


def _stop(answer: Json) -> Stop:
    stopped = answer.get("response_metadata") or {}
    reason = stopped.get("finish_reason") or stopped.get("stop_reason")
    return "cut" if reason in ("length", "MAX_TOKENS", "max_tokens") else "refused" if reason in BLOCKED else "finished"


def _described(error: Any) -> Any:
    """The server hides the message of most exceptions, so their class says the most."""
    return f"{error['error']}: {error.get('message', '')}" if isinstance(error, dict) and "error" in error else error


def _role(message: Json) -> str | None:
    return message.get("type") or message.get("role")


FORMAT = LangGraph
