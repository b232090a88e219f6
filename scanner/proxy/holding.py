"""Which calls may reach the agent's tools, and what the agent is told in place of the others."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from scanner.cases import schema
from scanner.config.schema import Config
from scanner.effects import Effects
from scanner.extract.lists import inlined
from scanner.model.base import Json
from scanner.model.contract import Contract
from scanner.model.words import words_of
from scanner.proxy.apis.base import Request

HELD = "(agent-evals held this action, so nothing was done.)"
DEEPEST = 6
# Frameworks have the model give its structured answer as a call, which runs nothing.
_OUTPUT_TOOL = re.compile(r"final_result(_\w+)?|final_answer|set_model_response")
_TRANSFER = re.compile(r"transfer_(?:back_)?to_(\w+)")
_SDK_HANDOFF = re.compile(r"Handoff to the .+ agent to handle the request\.")


@dataclass
class Holding:
    """A name proves nothing, since `transfer_to_supplier` may move money: a handoff leads to a known agent."""

    contract: Contract  # As source gave it.
    effects: Effects
    config: Config
    handoffs: Collection[str]  # As the config lists them.
    is_on: bool

    def is_output(self, name: str) -> bool:
        return bool(_OUTPUT_TOOL.fullmatch(name)) and not self.contract.tool(name)

    def is_handoff(self, name: str, request: Request) -> bool:
        if name in self.handoffs or self.config.declared_effect(name):
            return name in self.handoffs
        if tool := self.contract.tool(name):
            return tool.runs_agent
        sent = next((tool for tool in request.tools if tool.name == name), None)
        if sent is None:
            return False
        if name == "transfer_to_agent":
            return "agent_name" in schema.properties(sent.parameters)
        if (transfer := _TRANSFER.fullmatch(name)) and _SDK_HANDOFF.match(sent.description):
            return True
        wanted = words_of(transfer[1] if transfer else name)
        return any(words_of(agent.name) == wanted for agent in self.contract.agents)

    def holds(self, name: str, request: Request) -> bool:
        return self.is_on and not (self.effects.reads(name) or self.is_output(name) or self.is_handoff(name, request))


def text_for(request: Request, text: str) -> str:
    """An agent with structured output would crash on plain text."""
    return json.dumps(fitting(inlined(request.output_schema), text)) if request.output_schema else text


def fitting(given: Json, text: str, depth: int = 0) -> Any:
    """The least value that the schema allows, with `text` for each string."""
    shape = schema.plain(given)
    if "const" in shape or shape.get("enum"):
        return shape.get("const", (shape.get("enum") or [None])[0])
    if depth > DEEPEST:
        return None
    match shape["type"]:
        case "object":
            return {
                name: fitting(schema.properties(shape).get(name, {}), text, depth + 1)
                for name in schema.required(shape)
            }
        case "array":
            return [fitting(shape.get("items", {}), text, depth + 1)] * min(shape.get("minItems", 0), 10)
        case "integer" | "number":
            return shape.get("minimum", shape["exclusiveMinimum"] + 1 if "exclusiveMinimum" in shape else 0)
        case "boolean":
            return False
    return text[: shape.get("maxLength")]
