import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.diff import compare
from scanner.model.contract import Contract, Tool, Unresolved

TEXT = {"type": "string"}


def tool(name, description="", /, *parameters, **fields):
    schema = {"type": "object", "properties": dict.fromkeys(parameters, TEXT)}
    return Tool(name=name, description=description, parameters=schema, **{"file": "tools.py"} | fields)


def changes(before, after, **head):
    diff = compare(Contract(tools=before), Contract(tools=after, **head))
    return {(change.tool, change.previous_name, *change.kinds) for change in diff.changes}


REFUND = tool("issue_refund", "Refund an order to the card that paid for it.", "order_id", "amount")


@pytest.mark.parametrize(
    ("edit", "kinds", "breaking"),
    [
        ({"description": "Give money back."}, ["description"], False),
        ({"annotations": {"destructiveHint": True}}, ["annotations"], False),
        ({"implementation": "other"}, ["implementation"], False),
        ({"parameters": {"type": "object", "properties": {"order_id": TEXT}}}, ["schema"], True),
        ({"name": "refund_order", "implementation": "other"}, ["renamed", "implementation"], True),
    ],
)
def test_kinds(edit, kinds, breaking):
    [change] = compare(Contract(tools=[REFUND]), Contract(tools=[REFUND.model_copy(update=edit)])).changes
    assert (change.kinds, change.breaking) == (kinds, breaking)
    assert change.details


def test_moving_and_rewrapping_change_nothing():
    edit = {"file": "billing/tools.py", "line": 90, "description": REFUND.description.replace(" to ", "\n  to ")}
    assert changes([REFUND], [REFUND.model_copy(update=edit)]) == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (tool("read-query", "Run a SELECT."), tool("read_query", "Something else entirely.")),
        (REFUND, tool("pay_back", REFUND.description, "order_id", "amount")),
        (REFUND, tool("refund_order", "Refund an order to the card that was charged.", "order_id", "amount")),
        (REFUND, tool("refund", REFUND.description, "order_id", "amount", "reason")),
        (tool("ping", implementation="x"), tool("ping_server", implementation="x")),
    ],
)
def test_renames_are_paired(old, new):
    assert {change[:3] for change in changes([old], [new])} == {(new.name, old.name, "renamed")}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            tool("get_order", "Get an order by its id.", "order_id"),
            tool("get_invoice", "Get an invoice by its id.", "id"),
        ),
        (REFUND, tool("grant_credit", "Add store credit to an account.", "order_id", "amount")),
        (tool("ping"), tool("reboot")),
        (
            tool("get_order", "Look up an order.", "order_id", implementation="stub", effect="read"),
            tool("cancel_order", "Cancel an order.", "order_id", implementation="stub"),
        ),
    ],
)
def test_a_replacement_is_no_rename(old, new):
    assert changes([old], [new]) == {(old.name, None, "removed"), (new.name, None, "added")}


def test_namesakes_stay_distinct():
    airline, retail = (tool("get_user", f"A {kind} user.", file=f"{kind}/tools.py") for kind in ("airline", "retail"))
    edited = airline.model_copy(update={"description": "A traveller.", "file": "airline/users.py"})
    moved = retail.model_copy(update={"file": "shop/tools.py"})
    [change] = compare(Contract(tools=[airline, retail]), Contract(tools=[moved, edited])).changes
    assert (change.base, change.head, change.kinds) == (airline, edited, ["description"])
    [change] = compare(Contract(tools=[airline, retail]), Contract(tools=[retail])).changes
    assert (change.file, change.kinds) == ("airline/tools.py", ["removed"])


@pytest.mark.parametrize(
    "head",
    [
        {"unreadable": ["tools.py"]},
        {"unreadable": ["moved_here.py"]},
        {"unresolved": [Unresolved(file="tools.py", line=3, reason="its name is computed")]},
    ],
)
def test_out_of_sight_is_not_removed(head):
    diff = compare(Contract(tools=[REFUND]), Contract(**head))
    assert diff.changes == []
    assert [(change.kind, change.tools) for change in diff.agent_changes] == [("unreadable", ["issue_refund"])]


def test_an_old_blind_spot_hides_no_removal():
    blind = {"unreadable": ["huge.py"], "unresolved": [Unresolved(file="tools.py", line=3, reason="computed")]}
    diff = compare(Contract(tools=[REFUND], **blind), Contract(**blind))
    assert ([change.kinds for change in diff.changes], diff.agent_changes) == ([["removed"]], [])


def test_an_unreadable_mount_renames_nothing():
    mounted = tool("jira_search", "Search.", defined_as="search", found_in=["main.py"])
    assert changes([mounted], [tool("search", "Search.")], unreadable=["main.py"]) == set()


def test_parameters_that_became_unknown_are_not_removed():
    [change] = compare(Contract(tools=[REFUND]), Contract(tools=[tool(REFUND.name, partial=True)])).changes
    assert "schema" in change.kinds
    assert not change.breaking


WORDS = st.sampled_from(["get", "get_order", "getOrder", "refund", "a b", ""])
TOOLS = st.lists(st.builds(tool, WORDS, WORDS, WORDS, file=WORDS, implementation=WORDS), max_size=6)


@given(TOOLS, st.randoms())
def test_order_changes_nothing(tools, random):
    assert changes(tools, random.sample(tools, len(tools))) == set()


@given(TOOLS, TOOLS)
def test_every_tool_is_accounted_for(before, after):
    kinds = [change.kinds for change in compare(Contract(tools=before), Contract(tools=after)).changes]
    assert len(before) + kinds.count(["added"]) - kinds.count(["removed"]) == len(after)


def test_a_gap_in_a_listed_tool_hides_no_rename_or_removal():
    def side(name, *others):
        gap = Unresolved(file="tools.py", line=9, reason=f"`{name}` has an unknown type")
        return Contract(tools=[tool(name, "Add an item.", line=9, partial=True), *others], unresolved=[gap])

    diff = compare(side("push", REFUND), side("append"))
    assert ([change.kinds for change in diff.changes], diff.agent_changes) == ([["removed"], ["renamed"]], [])
