"""One model request and its answer: what we note, and what the agent is given."""

import json
from collections.abc import Container
from dataclasses import dataclass, field

from scanner.model.base import Json
from scanner.model.contract import Contract, Diff, Tool
from scanner.model.recording import RecordedAnswer
from scanner.model.report import ModelUse
from scanner.model.transcript import Call
from scanner.proxy import holding
from scanner.proxy.apis.base import Answer, Api, Request
from scanner.proxy.contract import tool_from
from scanner.proxy.conversation import Conversation
from scanner.proxy.holding import Holding
from scanner.proxy.masks import Masks
from scanner.proxy.placing import Conversations

MOST_PROBE_REQUESTS = 20
_ECHOED: Json = {"instructions": None, "tools": []}  # Responses repeats these in its answer. A recording need not.


class Refused(Exception):
    """The request is answered with an error, and goes nowhere."""


@dataclass
class Observer:
    """What the proxy keeps for one agent."""

    holding: Holding
    own: list[str] = field(default_factory=list)  # See Masks.
    raised: Container[str] = ()  # The messages of exceptions that its tools are known to have raised.
    conversations: Conversations = field(default_factory=Conversations)
    use: ModelUse = field(default_factory=ModelUse)
    offered: dict[str, Tool] = field(default_factory=dict)  # Every tool seen, less handoffs and output tools.
    handoffs: set[str] = field(default_factory=set)
    held: set[str] = field(default_factory=set)
    has_remote_tools: bool = False
    requests: int = 0
    is_reached: bool = False  # By any request, such as one for embeddings.


class Exchange:
    def __init__(self, observer: Observer, api: Api, path: str, body: Json, place: str) -> None:
        """`place` is all that shapes the answer, other than the body. Raises Unplaced or Refused."""
        self._observer, self.api = observer, api
        request = api.read_request(body, path)
        observer.requests += 1
        if request.unreadable_answer and observer.holding.is_on:
            raise Refused(f"writes cannot be held in a request that sets `{request.unreadable_answer}`")
        conversation = self.conversation = observer.conversations.place(request) or Conversation()
        self._given, self._body = body, api.standalone(body, conversation.exchanges)
        self.request = request if self._body is body else api.read_request(self._body, path)
        for result in self.request.new_results:
            said = result.value.get("content") if isinstance(result.value, dict) else result.value
            result.failed |= isinstance(said, str) and said in observer.raised
        self._parent = conversation.take(self.request, api)
        self._masks = Masks(observer.own)
        self._digest = self._masks.digest(place, self._body, self.request.ids)
        self._is_replayed = False
        self._note_tools(self.request)

    def _note_tools(self, request: Request) -> None:
        observer, rules = self._observer, self._observer.holding
        observer.has_remote_tools |= request.remote_tools
        for sent in request.tools:
            if sent.name in observer.offered or sent.name in observer.handoffs or rules.is_output(sent.name):
                continue
            if rules.is_handoff(sent.name, request):
                observer.handoffs.add(sent.name)
                continue
            tool = observer.offered[sent.name] = tool_from(sent, rules.contract, rules.config)
            if not rules.effects.knows(tool.name):
                rules.effects.learn(Diff(base=Contract(), head=Contract(tools=[tool])))

    def upstream_body(self) -> bytes | None:
        """None if the agent's own bytes will do."""
        conversation = self.conversation
        if conversation.is_unknown_upstream:
            return json.dumps(self.api.portable(self._body)).encode()
        return json.dumps(self._given).encode() if conversation.planted else None

    def ready_answer(self) -> Json | None:
        """What the agent is given if the model need not be asked."""
        conversation = self.conversation
        if conversation.handoffs is not None:
            return self._give(self._probe_answer(conversation.handoffs), is_foreign=True)
        recorded = None if "conversation" in self._body else conversation.playback.answer(self._digest)
        if recorded is None:
            return None
        self._is_replayed = True
        whole = self._masks.fill(recorded)
        return self.receive(whole) or whole

    def _probe_answer(self, handoffs: list[Call]) -> Json:
        if len(self.conversation.requests) > MOST_PROBE_REQUESTS:
            raise Refused("the agent keeps asking its model")
        request = self.request
        if handoffs and any(tool.name == handoffs[0].name for tool in request.tools):
            return self.api.make(request.model, "", handoffs.pop(0))
        # A guardrail must answer as it did to the greeting, or it may stop the turn.
        recorded = None if request.tools else self.conversation.playback.peek(self._digest)
        return (
            self._masks.fill(recorded)
            if recorded
            else self.api.make(request.model, holding.text_for(request, "Hello."))
        )

    def receive(self, whole: Json) -> Json | None:
        """Takes the model's answer, and gives another if the agent must not have this one."""
        conversation, request = self.conversation, self.request
        answer = self.api.read_answer(whole)
        self._count(answer)
        conversation.outage = None
        if answer.is_whole:
            kept = whole | {key: empty for key, empty in _ECHOED.items() if key in whole}
            conversation.recorded.append(RecordedAnswer(request=self._digest, answer=self._masks.hide_in(kept)))
        held = [at for at, call in enumerate(answer.calls) if self._observer.holding.holds(call.name, request)]
        for at, call in enumerate(answer.calls):
            call.ended = "held" if at in held else "unanswered"
        self._observer.held |= {answer.calls[at].name for at in held}
        self._enter([*answer.remote_calls, *answer.calls])
        given = self.api.without(whole, held, holding.text_for(request, holding.HELD)) if held else whole
        self._give(given, is_foreign=bool(held) or self._is_replayed)
        return given if held else None

    def _give(self, answer: Json, is_foreign: bool) -> Json:
        self.conversation.exchanges.append((self._body, answer))
        self.conversation.is_unknown_upstream |= is_foreign
        return answer

    def _count(self, answer: Answer) -> None:
        use, conversation = self._observer.use, self.conversation
        use.calls += 1
        use.replayed += self._is_replayed
        use.input_tokens += answer.input_tokens
        use.output_tokens += answer.output_tokens
        if not self.request.results:
            conversation.first_input_tokens = max(conversation.first_input_tokens, answer.input_tokens)

    def _enter(self, calls: list[Call]) -> None:
        rules, known = self._observer.holding, self.conversation.calls
        for call in calls:
            # A write that was dropped from among parallel calls is asked for again.
            is_repeat = any((c.ended, c.name, c.arguments) == ("held", call.name, call.arguments) for c in known)
            if is_repeat or rules.is_output(call.name):
                continue
            call.id = call.id or f"proxy-{len(known) + 1}"  # So that a sub-agent's calls can name it.
            call.seen_in, call.replayed = "proxy", self._is_replayed
            call.handoff = rules.is_handoff(call.name, self.request)
            call.parent = self._parent.id if self._parent else None
            known.append(call)
