"""A small agent, and shorthand for changing it."""

import asyncio
import json
import textwrap

from scanner.cases import store
from scanner.cases.propose import propose
from scanner.config.schema import Config
from scanner.effects import with_effect
from scanner.model.contract import Contract, Tool

FOLDER = ".agent-evals/cases"
TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def enum(*values):
    return {"type": "string", "enum": list(values)}


def tool(name, description="", optional=(), /, **properties):
    required = [key for key in properties if key not in optional]
    parameters = {"type": "object", "properties": properties, "required": required}
    defined = Tool(name=name, description=description, parameters=parameters, file="tools.py", line=7)
    return with_effect(defined, Config())


REFUND = "Refund money for an order to the original payment method."
TOOLS = [
    tool("issue_refund", REFUND, order_id=TEXT, amount=NUMBER, reason=enum("damaged", "late", "wrong_item")),
    tool("grant_credit", "Grant store credit in place of money for an order.", order_id=TEXT, amount=NUMBER),
    tool("get_forecast", "Get the weather forecast for a given city.", city=TEXT),
    tool("reset_password", "Send a link that resets a forgotten password.", email=TEXT),
]


def shop(**replaced):
    """A tool's name maps to its replacement, or to None."""
    tools = {one.name: one for one in TOOLS} | replaced
    return Contract(tools=[one for one in tools.values() if one])


def tools_file(contract):
    listed = [{"name": t.name, "description": t.description, "input_schema": t.parameters} for t in contract.tools]
    return {"tools.json": json.dumps(listed, indent=1)}


def written(text, group="issue_refund"):
    return store.parse(textwrap.dedent(text).encode(), f"{FOLDER}/{group}.yaml")


def proposed(contract, cases=(), config=None, **options):
    return asyncio.run(propose(list(cases), contract, config or Config(), **options))


def generated(contract, config=None):
    return [case.model_copy(update={"origin": "committed"}) for case in proposed(contract, config=config)]


DENTED = """\
tool: issue_refund
cases:
  - id: dented
    turns: ["Order A-7 arrived dented. Please refund the 42 dollars."]
    facts: {reason: damaged}
    expect:
      calls: [{tool: issue_refund, args: {order_id: A-7, amount: 42, reason: {one_of: [damaged, late]}}}]
      forbid: [grant_credit]
"""
