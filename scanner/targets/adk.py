"""Google's Agent Development Kit, as `adk api_server` serves it."""

import re
from contextlib import suppress
from typing import Any

from pydantic import Field
from yarl import URL

from scanner.config.placeholders import as_text
from scanner.errors import TargetError
from scanner.llm.messages import BLOCKED, Step, Stop, record_result, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.agents import ADK_CONFIRMATION, TRANSFER, last_speaker, transfer
from scanner.targets.base import OwnKeys, Session
from scanner.targets.steps import calls_this_turn, pause
from scanner.targets.wire import SteppedWire, under

_REQUESTS = (ADK_CONFIRMATION, "adk_request_credential", "adk_request_input")  # To the client, and no tools.


class Adk(SteppedWire):
    class Keys(OwnKeys):
        app: str | None = Field(None, description="the app's name.")

    keys: Keys
    frameworks = ("adk",)

    async def step(self, session: Session, history: list[Turn]) -> Step:
        server, last = _root_of(self.url), history[-1]
        if "address" not in session.state:
            self.keys.app = app = self.keys.app or await self._only_app(server, session)
            # A user of its own, because state under `user:` outlives a session.
            url = under(server, f"apps/{app}/users/{session.id}/sessions")
            created = await self.transport.send(url, {}, session, headers=self.headers, harmless=True)
            session.state["address"] = {"appName": app, "userId": session.id, "sessionId": self._object(created)["id"]}
        if isinstance(last, Step):
            answer = {"name": ADK_CONFIRMATION, "response": {"confirmed": session.approval == "approve"}}
            parts: list[Json] = [{"functionResponse": {"id": id} | answer} for id in last.native]
        else:
            parts = [{"text": last.text}]
        url = under(server, "run" if self.url.path.rstrip("/").endswith("/run") else "run_sse")
        body = session.state["address"] | {"newMessage": {"role": "user", "parts": parts}}
        try:
            reply = await self._post(session, body, url=url)
        except TargetError as error:
            if error.crashed and url.name == "run":
                await self._recall(server, session)
            raise
        events = reply.body if isinstance(reply.body, list) else self._stream(reply)
        whole = [event for event in events if not event.get("partial")]
        step = _read(session, whole, calls_this_turn(history), _stop(events))
        for call in step.calls:
            # AgentTool runs its agent in a session that no event shows. Where the source is silent, its input tells.
            call.hides_calls = call.arguments.keys() == {"request"} and not self.contract.tool(call.name)
        return step

    def calls_before_failure(self, session: Session, history: list[Turn], received: Any) -> list[Call]:
        return _calls(session, [event for event in received if not event.get("partial")], calls_this_turn(history))

    async def _recall(self, server: URL, session: Session) -> None:
        """`/run` answers a crash with a bare 500, but the session has the events that led to it."""
        url = under(server, "apps/{appName}/users/{userId}/sessions/{sessionId}".format(**session.state["address"]))
        with suppress(TargetError), faults.reading("adk"):
            reply = await self.transport.send(url, None, session, method="GET", headers=self.headers, harmless=True)
            session.received.pop()  # It holds earlier turns too.
            events = reply.body["events"]
            ours = max(place for place, event in enumerate(events) if event["author"] == "user")
            session.received.append(events[ours + 1 :])

    async def _only_app(self, server: URL, session: Session) -> str:
        async def listed(url: URL) -> Any:
            reply = await self.transport.send(url, None, session, method="GET", headers=self.headers, harmless=True)
            return reply.body

        url = under(server, "list-apps")
        apps = await listed(url)
        if not isinstance(apps, list):
            raise faults.FormatError(f"{faults.shown(url)} gave no list of apps. {faults.CHECK_FORMAT}")
        if len(apps) > 1:  # Any folder is listed, such as tests/. The detailed list has those that hold an agent.
            with suppress(TargetError), faults.reading("adk"):
                apps = [app["name"] for app in (await listed(url.update_query(detailed="true")))["apps"]] or apps
        if len(apps) != 1:
            raise TargetError(f"The ADK server has the apps {faults.quoted(apps)}. Name one in `target.app`.")
        return str(apps[0])


def _root_of(url: URL) -> URL:
    """The server has several endpoints, and people give the address of one."""
    path = url.path.rstrip("/")
    ending = next(filter(path.endswith, ("/run_sse", "/run")), "")
    return url.with_path(path.removesuffix(ending), keep_query=True)


def _stop(events: list[Json]) -> Stop:
    """The format has no closing event. A whole run ends on an answer, or on a call that says none will follow."""
    spoken = [event for event in events if _parts(event) or event.get("errorCode") or "output" in event]
    last = spoken[-1] if spoken else {}
    reason = last.get("errorCode") or last.get("finishReason")
    if reason in BLOCKED:
        return "refused"
    if reason == "MAX_TOKENS":
        return "cut"
    if last.get("errorCode"):
        raise faults.agent_failed(last.get("errorMessage") or reason)
    actions = last.get("actions") or {}
    waits = last.get("longRunningToolIds") or actions.get("requestedToolConfirmations")
    is_midway = any("functionCall" in part or "functionResponse" in part for part in _parts(last))
    if last.get("partial") or (is_midway and not (waits or actions.get("skipSummarization"))):
        raise faults.cut_short("the stream ended before a final response")
    return "finished"


def _read(session: Session, events: list[Json], earlier: list[Call], stop: Stop) -> Step:
    calls = _calls(session, events, earlier)
    every = [*earlier, *calls]
    made = [part["functionCall"] for event in events for part in _parts(event) if "functionCall" in part]
    requests = [each for each in made if each["name"] in _REQUESTS]
    asked = {(each.get("args") or {}).get("originalFunctionCall", {}).get("id") for each in requests} - {None}
    asking = [call for call in every if call.id in asked]
    for call in asking:
        call.result = None  # It holds the framework's notice.
    if requests:
        pause(every, asking)
    # A long-running tool, or a sub-agent that talks to the customer, answers in a later turn.
    later = session.seen_inside | {id for event in events for id in event.get("longRunningToolIds") or []}
    for call in every:
        if call.ended == "unanswered" and call.id in later:
            call.ended = "unknown"
    # What a sub-agent said is its caller's result, which the customer never sees.
    told = [event for event in events if not _caller(event, [call for call in every if call.result is not None])]
    texts = [text_of(_parts(event)) for event in told]
    outputs = [event["output"] for event in told if "output" in event and not _parts(event)]
    text = "\n".join(filter(None, texts))
    if outputs and (not text or (told[-1].get("output") and not texts[-1] and isinstance(outputs[-1], str))):
        text = f"{text}\n{as_text(outputs[-1])}".strip()  # A workflow that ends on a function.
    confirmations = [each["id"] for each in requests if each["name"] == ADK_CONFIRMATION]
    return Step(
        text=text,
        calls=calls,
        metadata=last_speaker(event.get("author") for event in told if _parts(event)),
        stop="paused" if confirmations else stop,
        ends_session=len(confirmations) < len(requests),
        native=confirmations,
    )


def _calls(session: Session, events: list[Json], earlier: list[Call]) -> list[Call]:
    every = list(earlier)
    for event in events:
        caller = _caller(event, every)
        if caller and caller.id:
            session.seen_inside.add(caller.id)
        handed_over = False
        for part in _parts(event):
            if (made := part.get("functionCall")) and made["name"] not in _REQUESTS:
                call = Call.read(made["name"], made.get("args"), made.get("id"))
                call.ended, call.agent = "unanswered", event.get("author")
                call.parent = caller.id if caller else None
                call.handoff = call.name == TRANSFER
                every.append(call)
            elif given := part.get("functionResponse"):
                handed_over |= given.get("name") == TRANSFER
                for call in every:
                    if (call.id, call.name) == (given.get("id"), given.get("name")) and call.result is None:
                        record_result(call, given.get("response") or {})
                        break
        if (to := (event.get("actions") or {}).get("transferToAgent")) and not handed_over:
            every.append(transfer(to, event.get("author")))  # Set by a tool or a callback.
    return every[len(earlier) :]


def _caller(event: Json, calls: list[Call]) -> Call | None:
    """A sub-agent that shows its steps runs on a branch that is named after the call."""
    scope = f"{event.get('branch', '')} {event.get('isolationScope', '')}"
    ids = set(re.split(r"[.@ ]", scope))
    return next((call for call in reversed(calls) if call.id and call.id in ids), None)


def _parts(event: Json) -> list[Json]:
    return (event.get("content") or {}).get("parts") or []


FORMAT = Adk
