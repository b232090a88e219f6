"""Google's Agent Development Kit, as `adk api_server` serves it."""

from pydantic import Field
from yarl import URL

from scanner.errors import TargetError
from scanner.llm.messages import text_of
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets import faults
from scanner.targets.base import OwnKeys, Session
from scanner.targets.wire import Wire, under

_PAUSES = ("adk_request_confirmation", "adk_request_credential", "adk_request_input")
_HANDOVER = "transfer_to_agent"  # The framework's own calls are in no contract.


class Adk(Wire):
    class Keys(OwnKeys):
        app: str | None = Field(None, description="the app's name.")

    keys: Keys
    frameworks = ("adk",)

    async def reply(self, session: Session) -> Turn:
        server = _root_of(self.url)
        if not session.state:
            app = self.keys.app or await self._only_app(server, session)
            # A user of its own, because state under `user:` outlives a session.
            url = under(server, f"apps/{app}/users/{session.id}/sessions")
            created = await self.transport.send(url, {}, session, headers=self.headers, harmless=True)
            session.state = {"appName": app, "userId": session.id, "sessionId": self._object(created)["id"]}
        message = {"role": "user", "parts": [{"text": session.turns[-1].text}]}
        url = under(server, "run" if self.url.path.rstrip("/").endswith("/run") else "run_sse")
        reply = await self._post(session, session.state | {"newMessage": message}, url=url)
        return _read(reply.body if isinstance(reply.body, list) else self._stream(reply))

    async def _only_app(self, server: URL, session: Session) -> str:
        url = under(server, "list-apps")
        apps = (await self.transport.send(url, None, session, method="GET", headers=self.headers, harmless=True)).body
        if not isinstance(apps, list):
            raise faults.FormatError(f"{faults.shown(url)} gave no list of apps. {faults.CHECK_FORMAT}")
        if len(apps) != 1:
            raise TargetError(f"The ADK server has the apps {faults.quoted(apps)}. Name one in `target.app`.")
        return str(apps[0])


def _root_of(url: URL) -> URL:
    """The server has several endpoints, and people give the address of one."""
    path = url.path.rstrip("/")
    ending = next(filter(path.endswith, ("/run_sse", "/run")), "")
    return url.with_path(path.removesuffix(ending), keep_query=True)


def _read(events: list[Json]) -> Turn:
    spoken = [event for event in events if _parts(event) or event.get("errorCode")]
    if spoken and (code := spoken[-1].get("errorCode")):
        raise faults.agent_failed(spoken[-1].get("errorMessage") or code)
    if spoken and not _is_final(spoken[-1]):
        raise faults.cut_short("the stream ended before a final response")
    whole = [event for event in spoken if not event.get("partial")]
    parts = [part for event in whole for part in _parts(event)]
    results = {
        part["functionResponse"].get("id"): part["functionResponse"] for part in parts if "functionResponse" in part
    }
    made = [part["functionCall"] for part in parts if "functionCall" in part]
    paused = [each.get("args") or {} for each in made if each["name"] in _PAUSES]
    held = {pause.get("originalFunctionCall", {}).get("id") for pause in paused} - {None}
    calls = [Call.read(each["name"], each.get("args"), each.get("id")) for each in made if each["name"] not in _PAUSES]
    for call in calls:
        if (result := results.get(call.id, {}).get("response")) is not None:
            call.answer(result, failed=isinstance(result, dict) and bool(result.get("error")))
        if call.id in held:
            call.pause()
    return Turn(
        role="assistant",
        text="\n".join(filter(None, (text_of(_parts(event)) for event in whole))),
        calls=[call for call in calls if call.name != _HANDOVER],
        metadata={"agent": whole[-1].get("author")} if whole else {},
        ends_session=bool(paused),
    )


def _parts(event: Json) -> list[Json]:
    return (event.get("content") or {}).get("parts") or []


def _is_final(event: Json) -> bool:
    """The format has no closing event. A whole run ends on an answer, or on a call that says none will follow."""
    if event.get("partial") or event.get("finishReason") == "MAX_TOKENS":
        return False
    actions = event.get("actions") or {}
    if event.get("longRunningToolIds") or actions.get("skipSummarization") or actions.get("requestedToolConfirmations"):
        return True
    return not any("functionCall" in part or "functionResponse" in part for part in _parts(event))


FORMAT = Adk
