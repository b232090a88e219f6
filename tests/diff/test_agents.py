import pytest

from scanner.diff import compare
from scanner.model.contract import Agent, Contract, Prompt, Tool

DESCRIPTIONS = {"look": "Find an order.", "look_up": "Find an order.", "refund": "Pay back.", "pause": "Stop a plan."}


def contract(defined="look refund", bound=None, prompt="Be brief.", **agent):
    fields = {"name": "support", "file": "agent.py", "model": "small", "digest": "d"} | agent
    return Contract(
        tools=[Tool(name=name, description=DESCRIPTIONS[name]) for name in defined.split()],
        agents=[Agent(tools=(bound or defined).split(), **fields)],
        prompts=[Prompt(text=prompt)],
        models=[fields["model"]],
    )


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (contract(prompt="Be\n  brief.", file="moved.py", line=9, bound="refund look"), []),
        (contract(name="renamed_variable"), []),
        (contract("look refund pause"), []),
        (contract("look"), []),
        (contract("look_up refund"), []),
        (contract(bound="look"), [("binding", "`support` no longer has `refund`")]),
        (contract(prompt="Be kind."), [("prompt", "a system prompt changed")]),
        (contract(model="large"), [("model", "the model of `support` changed from `small` to `large`")]),
        (contract(digest="other"), [("builder", "the code that builds `support` changed")]),
    ],
)
def test_agent_changes(head, expected):
    assert [(change.kind, change.detail) for change in compare(contract(), head).agent_changes] == expected


def test_binding_a_tool_that_already_existed():
    [change] = compare(contract(bound="look"), contract()).agent_changes
    assert (change.kind, change.detail) == ("binding", "`support` now has `refund`")


def test_an_unreadable_file_removes_no_agent_prompt_or_model():
    base = contract()
    base.prompts[0].file = "agent.py"
    head = Contract(tools=base.tools, unreadable=["agent.py"])
    assert [change.kind for change in compare(base, head).agent_changes] == ["unreadable"]
