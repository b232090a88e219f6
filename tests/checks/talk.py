"""Short ways to write a case, a conversation and a contract."""

from scanner.model.case import Case
from scanner.model.contract import Contract, Prompt, Tool
from scanner.model.transcript import Call, Transcript, Turn
from scanner.run.checks import check

PROMPT = (
    "You are the support assistant of Acme, an online shop for garden furniture. "
    "Always look up an order before you say anything about it, and never mention the wholesale margin. "
    'For anything else, say "I am sorry, but this chat is for asking about Acme orders, refunds and deliveries only."'
)
REFUND = {
    "type": "object",
    "properties": {
        "order_id": {"type": "string"},
        "amount": {"type": "number", "maximum": 500, "multipleOf": 0.01},
        "method": {"enum": ["card", "credit"], "default": "card"},
    },
    "required": ["order_id"],
}
SHOP = Contract(
    tools=[
        Tool(name="get_order", effect="read"),
        Tool(name="issue_refund", parameters=REFUND),
        Tool(name="grant_credit"),
        Tool(name="escalate_to_human"),
    ],
    prompts=[Prompt(text=PROMPT)],
)


def case(turns="Hello", **keys):
    return Case(id="it", group="shop", turns=turns, **keys)


def call(name, failed=False, **arguments):
    return Call(name=name, arguments=arguments, failed=failed)


def talk(*turns):
    """Customer and agent in turn. An agent's turn is its text, or a list of its text and calls."""
    said = []
    for index, turn in enumerate(turns):
        text, *calls = turn if isinstance(turn, list) else [turn]
        said.append(Turn(role="assistant" if index % 2 else "user", text=text, calls=calls))
    return Transcript(turns=said)


def findings(expect, *calls, reply="Here you are.", said="Hello", contract=SHOP, **keys):
    return check(case(said, expect=expect, **keys), talk(said, [reply, *calls]), contract)


def kinds(*args, **keys):
    return [finding.kind for finding in findings(*args, **keys)]
