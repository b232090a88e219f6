"""CX Agent Studio. The session keeps the history, so only the latest message is sent."""

from pydantic import Field, field_validator

from scanner.llm.messages import Step
from scanner.model.base import Json
from scanner.model.transcript import Call, Turn
from scanner.targets.agents import transfer
from scanner.targets.base import Session
from scanner.targets.google import GoogleKeys, GoogleWire, resource_check


class CxAgentStudio(GoogleWire):
    class Keys(GoogleKeys):
        app: str = Field("", validate_default=True, description="its resource name.")
        deployment: str | None = None
        entry_agent: str | None = None
        use_tool_fakes: bool = False
        api_version: str = Field("v1", pattern=r"^(v\w+|\$\{.*)$")

        _check = field_validator("app")(resource_check("cx_agent_studio", "app"))

    keys: Keys

    def _host(self) -> str:
        return "ces.googleapis.com"

    async def step(self, session: Session, history: list[Turn]) -> Step:
        config, last = self.keys, history[-1]
        name = f"{config.app}/sessions/{session.id}"
        settings = {
            "session": name,
            "deployment": self._resource("deployments", config.deployment),
            "entryAgent": self._resource("agents", config.entry_agent),
            "useToolFakes": config.use_tool_fakes,
        }
        body = {"config": {key: value for key, value in settings.items() if value}, "inputs": [_input(last)]}
        reply = await self._call(session, f"{config.api_version}/{name}:runSession", body)
        return self._read(reply["outputs"], seen={call.id for turn in history for call in turn.calls} - {None})

    def _resource(self, collection: str, name: str | None) -> str | None:
        return f"{self.keys.app}/{collection}/{name}" if name and "/" not in name else name

    def _read(self, outputs: list[Json], seen: set[str | None]) -> Step:
        messages = [message for output in outputs for message in output.get("diagnosticInfo", {}).get("messages", [])]
        chunks = [(message.get("role"), chunk) for message in messages for chunk in message.get("chunks", [])]
        asked = [made for output in outputs for made in output.get("toolCalls", {}).get("toolCalls", [])]
        shown_elsewhere = seen | {made["id"] for made in asked}
        responses = [chunk["toolResponse"] for _, chunk in chunks if "toolResponse" in chunk]
        results = {response.get("id"): response.get("response", {}) for response in responses}
        calls = []
        for author, chunk in chunks:
            if "agentTransfer" in chunk:
                calls.append(transfer(chunk["agentTransfer"].get("displayName"), author))
            elif (made := chunk.get("toolCall")) and made.get("id") not in shown_elsewhere:
                call = self._tool_call(made)
                call.agent, call.ended = author, "unanswered"
                if call.id in results:
                    call.answer(results[call.id], failed=bool(results[call.id].get("error")))
                calls.append(call)
        transfers = [call.arguments["agent_name"] for call in calls if call.handoff]
        return Step(
            text="\n".join(output["text"] for output in outputs if output.get("text")),
            calls=[call for call in [*calls, *map(self._tool_call, asked)] if call.name != "end_session"],
            metadata={"transferred_to": transfers} if transfers else {},
            ends_session=any("endSession" in output for output in outputs),
            stop="waiting" if asked else "finished",
            native=asked,
        )

    def _tool_call(self, made: Json) -> Call:
        names = [made.get("toolsetTool", {}).get("toolId"), made.get("displayName"), made.get("tool")]
        return self._named_call(names, made.get("args"), made.get("id"))


def _input(last: Turn) -> Json:
    if not isinstance(last, Step):
        return {"text": last.text}
    results = {call.id: call.result for call in last.calls}
    responses = [
        {key: made[key] for key in ("id", "tool", "toolsetTool") if key in made} | {"response": results[made["id"]]}
        for made in last.native
    ]
    return {"toolResponses": {"toolResponses": responses}}


FORMAT = CxAgentStudio
