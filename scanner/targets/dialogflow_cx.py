"""Dialogflow CX. The session keeps the history, so only the latest message is sent."""

import re

from pydantic import Field, field_validator

from scanner.llm.messages import Step
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets.agents import transfer
from scanner.targets.base import Session
from scanner.targets.google import GoogleKeys, GoogleWire, resource_check

_TRANSFERS = ("playbookInvocation", "playbookTransition", "flowInvocation", "flowTransition")


class DialogflowCx(GoogleWire):
    class Keys(GoogleKeys):
        agent: str = Field("", validate_default=True, description="its resource name.")
        environment: str = "draft"
        language_code: str = "en"

        _check = field_validator("agent")(resource_check("dialogflow_cx", "agent"))

    keys: Keys
    usual_timeout = 30

    def _host(self) -> str:
        location = self.keys.agent.partition("/locations/")[2].partition("/")[0]
        return "dialogflow.googleapis.com" if location == "global" else f"{location}-dialogflow.googleapis.com"

    async def step(self, session: Session, history: list[Turn]) -> Step:
        config, last = self.keys, history[-1]
        answered = None
        if isinstance(last, Step):
            answered = last.calls[-1]
            said: Json = {"toolCallResult": last.native | {"outputParameters": answered.result}}
        else:
            said = {"text": {"text": last.text}}
        name = config.environment.rpartition("/")[2]
        environment = "" if name.lower() == "draft" else f"/environments/{name}"
        body = {
            "queryInput": said | {"languageCode": config.language_code},
            "responseView": "DETECT_INTENT_RESPONSE_VIEW_FULL",  # The default view leaves the calls out.
        }
        reply = await self._call(session, f"v3/{config.agent}{environment}/sessions/{session.id}:detectIntent", body)
        return self._read(reply["queryResult"], answered)

    def _read(self, result: Json, answered: Call | None) -> Step:
        messages = result.get("responseMessages", [])
        asked = next((message["toolCall"] for message in messages if "toolCall" in message), None)
        actions = [
            (_author(block), each) for block in result.get("traceBlocks", []) for each in block.get("actions", [])
        ]
        uses = [action["toolUse"] for _, action in actions if "toolUse" in action]
        # A call that the client runs shows in the trace too: once as it is asked for, and again with our result.
        traced = [use for use in uses if asked and _identity(use) == _identity(asked)][-1:]
        calls = []
        for author, action in actions:
            if (use := action.get("toolUse")) and use not in traced:
                if not (answered and use.get("outputActionParameters") == answered.result):
                    calls.append(self._use(use, author))
            elif to := next((action[key] for key in _TRANSFERS if key in action), None):
                calls.append(transfer(to.get("displayName") or to.get("playbook") or to.get("flow"), author))
        if asked:
            calls.append(self._use((traced or [{}])[0] | asked | {"outputActionParameters": None}, None))
        return Step(
            text="\n".join(text for message in messages for text in message.get("text", {}).get("text", [])),
            calls=calls,
            metadata=_metadata(result, messages),
            ends_session=any("endInteraction" in message for message in messages),
            stop="waiting" if asked else "finished",
            native=asked and _identity(asked),
        )

    def _use(self, use: Json, author: str | None) -> Call:
        arguments = dict(use.get("inputParameters") or use.get("inputActionParameters") or {})
        for key in ("", "requestBody"):  # An OpenAPI tool's body stands beside its path and query parameters.
            if isinstance(arguments.get(key), dict):
                arguments |= arguments.pop(key)
        call = self._named_call([use.get("action"), use.get("displayName"), use.get("tool")], arguments)
        call.agent = author
        if (result := use.get("outputActionParameters", {})) is not None:
            [(key, value)] = result.items() if len(result) == 1 else [("result", result)]
            if re.fullmatch(r"[45]\d\d", key):  # Its result is under its HTTP status.
                call.answer(result, failed=True)
            else:
                call.answer(value if re.fullmatch(r"|[23]\d\d", key) else result)
        return call


def _author(block: Json) -> str | None:
    made: Json = block.get("playbookTraceMetadata") or block.get("flowTraceMetadata") or {}
    return made.get("displayName")


def _identity(use: Json) -> Json:
    return {"tool": use.get("tool"), "action": use.get("action")}


def _metadata(result: Json, messages: list[Json]) -> Json:
    match = result.get("match", {})
    found = {
        "intent": match.get("intent", {}).get("displayName"),
        "confidence": match.get("confidence"),
        "match": match.get("matchType"),
        "page": result.get("currentPage", {}).get("displayName"),
        "parameters": result.get("parameters"),
        "handed_to_a_person": any("liveAgentHandoff" in message for message in messages),
        "webhook_errors": [status.get("message") for status in result.get("webhookStatuses", []) if status.get("code")],
    }
    return {key: value for key, value in found.items() if value}


FORMAT = DialogflowCx
