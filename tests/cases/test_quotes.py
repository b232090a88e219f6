import random
import string

import pytest

from scanner import log
from scanner.cases.generate import Generator
from scanner.cases.material import material_of, quotes
from scanner.config.schema import Config
from scanner.git import Folder
from scanner.model.contract import Contract, Prompt
from tests.cases.shop import TEXT, enum, proposed, tool

BALANCE = tool("get_balance", "Get the balance of the account.")
FREEZE = tool("freeze_card", "Freeze a card.", card_id=TEXT)
ASKED = "How much money is in my account?"


def said(name, *tools, prompt=""):
    contract = Contract(tools=list(tools), prompts=[Prompt(text=prompt)])
    return [case.turns[0] for case in Generator(contract, Config()).cases(name) if not case.gap]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", f'| "{ASKED}" | `get_balance` |\n'),
        ("docs/tour.md", f"**User:** {ASKED}\n\nThe agent calls `get_balance`.\n"),
        ("evals/set.json", f'[{{"input": "{ASKED}", "expected_tool": "get_balance"}}]'),
        ("evals/set.yaml", f"- query: {ASKED}\n  expected_tools: [get_balance]\n"),
        ("tests/eval_agent.py", f'Case(question="{ASKED}", expected_tools=["get_balance"])'),
    ],
)
def test_a_request_is_quoted_from_a_manual_or_an_eval_set(repo, path, text):
    repo.commit({path: text})
    contract = Contract(tools=[BALANCE, FREEZE])
    [case] = proposed(contract, only={"get_balance"}, material=material_of(Folder(repo.root), contract))[:1]
    assert case.turns == [ASKED] and case.expected_tools == {"get_balance"}


def test_a_request_is_quoted_from_the_prompt():
    assert said("get_balance", BALANCE, FREEZE, prompt=f'- User asks "{ASKED}" -> get_balance') == [ASKED]


@pytest.mark.parametrize(
    "line",
    [
        f'Never answer "{ASKED}" with get_balance',
        'User asks "And what about that account?" -> get_balance',
        'User asks "What is the balance of account X?" -> get_balance',
        'User asks "What is the balance of account AC:xxx?" -> get_balance',
        'User says "Would you like the account balance?" -> get_balance',
        'User asks "Please freeze the card and show the balance" -> get_balance',
        'User asks "Send my account balance to kim.lee.com" -> get_balance',
        f'User asks "{ASKED}" -> get_balance or freeze_card',
    ],
)
def test_what_no_customer_would_open_with_is_not_quoted(line):
    assert said("get_balance", BALANCE, FREEZE, prompt=line) == said("get_balance", BALANCE, FREEZE)


def test_a_quote_that_holds_a_secret_is_not_used():
    log.hide("hunter2hunter2")
    line = 'User asks "What is the balance of account hunter2hunter2?" -> get_balance'
    assert "hunter2" not in str(said("get_balance", BALANCE, prompt=line))


def test_a_quote_without_the_id_stands_beside_our_request():
    quoted = tool("freeze_card", 'Freeze a card. Use when the user says "I lost my card".', card_id=TEXT)
    cases = {case.id: case for case in Generator(Contract(tools=[quoted]), Config()).cases("freeze_card")}
    assert cases["request"].expect.calls[0].args == {"card_id": "C-1001"}
    assert (cases["example"].turns, cases["example"].facts) == (["I lost my card."], {"card_id": "C-1001"})


def test_a_quote_goes_to_the_action_that_it_asks_for():
    description = 'Manage alarms. Examples: "Clear all my alarms for tomorrow"'
    alarms = tool("alarms", description, action=enum("list", "clear"))
    listing, clearing = said("alarms", alarms)
    assert clearing == "Clear all my alarms for tomorrow." and "Clear" not in listing


def test_a_sentence_that_opens_many_descriptions_is_skipped():
    own = {"a": "Cancel my subscription.", "b": "List my invoices.", "c": "Reset my password."}
    tools = [tool(name, f"Call the billing backend for the user. {text}") for name, text in own.items()]
    assert "cancel my subscription" in said("a", *tools)[0]


def test_any_text_gives_only_quotes_that_it_holds():
    parts = ['"', "'", "\n", " -> ", "get_balance", "User asks ", ASKED, "|", "input: ", *string.punctuation]
    draw, found = random.Random(0), 0
    for _ in range(500):
        text = "".join(draw.choices(parts, [8] * 9 + [1] * len(string.punctuation), k=30))
        for quote in [*quotes.in_prose(text, {"get_balance"}), *quotes.in_eval_set(text, {"get_balance"})]:
            assert quote.text[1:-1] in text
            found += 1
    assert found
