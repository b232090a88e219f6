"""The events of one run, as messages and calls."""

from dataclasses import dataclass, field

from scanner.llm.messages import Step, Stop, openai_call, record_result, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.targets.ag_ui.adapters import Interrupt, endings_in, interrupts_in, raised_in
from scanner.targets.agents import ADK_CONFIRMATION, last_speaker
from scanner.targets.interrupts import pause_for


@dataclass
class Run:
    """A run's events, joined. A snapshot replaces the messages so far, but a call that it leaves out still ran."""

    events: list[Json]
    earlier: list[Call]
    sent: list[Json]
    messages: dict[str, Json] = field(default_factory=dict)  # Under the server's ids, by which it knows them again.
    streamed: list[Json] = field(default_factory=list)
    functions: dict[str, Json] = field(default_factory=dict)  # By call id, as are the next two.
    origins: dict[str, Json] = field(default_factory=dict)
    results: dict[str, Json] = field(default_factory=dict)
    agents: dict[str, Json] = field(default_factory=dict)
    has_snapshot: bool = False

    @classmethod
    def of(cls, events: list[Json], earlier: list[Call], sent: list[Json]) -> "Run":
        run = cls(events, earlier, sent)
        text_id = call_id = ""  # A chunk may leave its id out, to go on with the last.
        for event in events:
            match event["type"]:
                case "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK":
                    text_id = event.get("messageId") or text_id
                    written = run._message(text_id)
                    written["role"] = event.get("role") or written["role"]
                    written["content"] = (written.get("content") or "") + (event.get("delta") or "")
                case "TOOL_CALL_START" | "TOOL_CALL_ARGS" | "TOOL_CALL_CHUNK":
                    call_id = event.get("toolCallId") or call_id
                    run._write_call(call_id, event)
                case "TOOL_CALL_RESULT":
                    id, key = event["toolCallId"], f"result-{event['toolCallId']}"
                    result = {"role": "tool", "toolCallId": id, "content": event["content"]}
                    run.results[id] = run.messages[key] = {"id": event.get("messageId") or key} | result
                case "MESSAGES_SNAPSHOT":
                    run._replace(event["messages"])
                case "SUBAGENT_STARTED":
                    run.agents[event["subagentRunId"]] = event
        return run

    def _message(self, id: str) -> Json:
        if id not in self.messages:
            self.messages[id] = {"id": id, "role": "assistant", "content": ""}
            self.streamed.append(self.messages[id])
        return self.messages[id]

    def _write_call(self, id: str, event: Json) -> None:
        if id not in self.functions:
            self.functions[id] = {"name": event["toolCallName"], "arguments": ""}
            waiting = [other for other in self.functions if other != id and other not in self.results]
            self.origins[id] = {"subagentRunId": event.get("subagentRunId"), "during": waiting}
            if all(call.id != id for call in self.earlier):
                message = self._message(event.get("parentMessageId") or id)
                message.setdefault("toolCalls", []).append({"id": id})
        elif event["type"] == "TOOL_CALL_START":
            self.functions[id]["arguments"] = ""  # A snapshot showed it first.
        self.functions[id]["arguments"] += event.get("delta") or ""

    def _replace(self, snapshot: list[Json]) -> None:
        said = next(message["id"] for message in reversed(self.sent) if message["role"] == "user")
        ours = [place for place, message in enumerate(snapshot) if message["id"] == said]
        users = [place for place, message in enumerate(snapshot) if message["role"] == "user"]
        known = {message["id"] for message in self.sent}
        new = [message for message in snapshot[max(ours or users, default=-1) + 1 :] if message["id"] not in known]
        self.messages, self.has_snapshot = {message["id"]: message for message in new}, True
        for message in new:
            if message["role"] == "tool":
                self.results[message["toolCallId"]] = message
            for made in message.get("toolCalls") or []:
                self.functions[made["id"]] = dict(made["function"])
                self.origins[made["id"]] = message

    def calls(self) -> list[Call]:
        """The new ones. A server need not show results, so one is missing only where it shows some."""
        every = {call.id: call for call in self.earlier}
        new = []
        for id, function in self.functions.items():
            if id not in every:
                call = every[id] = Call.read(function["name"], function["arguments"], id)
                call.ended = "unanswered" if self.has_snapshot or self.results else "unknown"
                origin = self.origins[id]
                agent = self.agents.get(origin.get("subagentRunId") or "", {})
                # A call that the thread does not keep ran inside one that it does.
                outer = [other for other in origin.get("during", []) if "role" in self.origins[other]]
                call.agent = agent.get("name") or origin.get("name")
                call.parent = agent.get("parentToolCallId") or next(iter(outer), None)
                new.append(call)
        for raised in raised_in(self.events):
            if raised.id not in every:
                new.append(every.setdefault(raised.id, raised))
            if every[raised.id].ended == "unknown":
                every[raised.id].ended = "unanswered"
        endings = endings_in(self.events)
        for id, result in self.results.items():
            if id in every and every[id].result is None:
                ending = endings.get(id)
                if ending in ("invalid", "denied"):
                    every[id].ended = ending
                failed = ending == "failed" or bool(result.get("error"))
                record_result(every[id], result["content"] or result.get("error") or "", failed)
        return new

    def step(self, left_to_client: set[str]) -> tuple[Step, list[Interrupt]]:
        """`left_to_client` holds ids of calls and names of tools."""
        calls = self.calls()
        by_id = {call.id: call for call in [*self.earlier, *calls]}
        messages = list(self.messages.values())
        for made in (made for message in messages for made in message.get("toolCalls") or []):
            made.update(openai_call(by_id[made["id"]]))
        stop: Stop = "finished"
        waiting = []
        for call in (call for call in calls if call.result is None):
            if {call.id, call.name} & left_to_client and call.name != ADK_CONFIRMATION:
                call.ended, stop = "unknown", "waiting"
            else:
                waiting.append(call)
        calls = [call for call in calls if call.name != ADK_CONFIRMATION]
        if interrupts := interrupts_in(self.events, waiting):
            for call in waiting:
                call.ended = "unanswered"
            calls += pause_for([interrupt.asked for interrupt in interrupts], [*self.earlier, *calls])
        else:
            raised = {call.id for call in raised_in(self.events)}
            for call in (call for call in waiting if call.id in raised):  # A sub-agent caught it, and went on.
                call.answer("The tool raised an exception.", failed=True)
        said = _said(messages) or _said(self.streamed)
        step = Step(
            text="\n".join([*said, *(interrupt.text for interrupt in interrupts if interrupt.text)]),
            calls=calls,
            metadata=last_speaker(message.get("name") for message in messages if _said([message])),
            stop="paused" if interrupts else stop,
            native=messages,
        )
        return step, interrupts


def _said(messages: list[Json]) -> list[str]:
    texts = [text_of(message.get("content")) for message in messages if message["role"] == "assistant"]
    return list(filter(None, texts))
