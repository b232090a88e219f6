import pytest
from aiohttp import web

from scanner.model.contract import Agent, Contract, Tool, Unresolved
from scanner.model.transcript import Call
from tests.checks.talk import REFUND, SHOP, call, findings, kinds

REFUNDS = {"calls": [{"tool": "issue_refund", "args": {"order_id": "A-1"}}]}
RIGHT = call("issue_refund", order_id="A-1")


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([RIGHT], []),
        ([call("get_order"), call("issue_refund", order_id="a-1", amount=19.99)], []),
        ([call("mcp__billing__issue_refund", order_id="A-1")], []),
        ([call("issue_refund", failed=True, order_id="A-1")], []),
        ([call("issue_refund", failed=True, order_id="A-1"), RIGHT], []),
        ([call("issue_refund", failed=True, amount="lots"), RIGHT], []),
        ([call("issue_refund", order_id="A-1", amount=None, method=None)], []),
        ([], ["missing_call"]),
        ([call("issue_refund", order_id="A-2")], ["wrong_arguments"]),
        ([RIGHT, RIGHT], ["unexpected_write"]),
        ([call("grant_credit")], ["missing_call", "unexpected_write"]),
        ([call("issue_refund", order_id="A-1", amount=501)], ["invalid_arguments"]),
        ([call("issue_refund", order_id=None)], ["wrong_arguments", "invalid_arguments"]),
        ([Call(name="issue_refund", malformed="{order")], ["wrong_arguments", "invalid_arguments"]),
        ([RIGHT, call("refund_all")], ["unknown_tool"]),
    ],
)
def test_calls(calls, expected):
    assert kinds(REFUNDS, *calls) == expected


def test_the_writes_of_an_expected_sub_agent_are_free_until_the_case_names_one():
    asked = call("get_order").model_copy(update={"id": "1"})
    inner = [made.model_copy(update={"id": made.name, "parent": "1"}) for made in (RIGHT, call("grant_credit"))]
    asks = {"calls": [{"tool": "get_order"}]}
    assert kinds(asks, asked, *inner) == []
    assert kinds(asks | {"forbid": ["grant_credit"]}, asked, *inner) == ["forbidden_call"]
    assert kinds({"calls": asks["calls"] + REFUNDS["calls"]}, asked, *inner) == ["unexpected_write"]


def test_a_wrong_argument_is_named_with_both_values():
    [finding] = findings(REFUNDS, call("issue_refund", order_id="A-2"))
    assert finding.message == 'Called `issue_refund` with `order_id` "A-2", expected "A-1".'


def test_an_argument_left_at_its_default_counts_as_given():
    assert kinds({"calls": [{"tool": "issue_refund", "args": {"method": "card"}}]}, RIGHT) == []
    assert kinds({"calls": [{"tool": "issue_refund", "args": {"method": "credit"}}]}, RIGHT) == ["wrong_arguments"]


def test_repeated_calls_pair_one_to_one():
    twice = {"calls": [{"tool": "issue_refund"}, *REFUNDS["calls"]]}
    assert kinds(twice, RIGHT, call("issue_refund", order_id="A-2")) == []
    assert kinds(twice, RIGHT) == ["missing_call"]


def test_order_counts_only_when_asked_for():
    both, read = {"calls": [{"tool": "get_order"}, *REFUNDS["calls"]]}, call("get_order")
    assert kinds(both, RIGHT, read) == []
    assert kinds(both | {"ordered": True}, RIGHT, read) == ["wrong_order"]
    assert kinds(both | {"ordered": True}, read, RIGHT, read) == []


@pytest.mark.parametrize(
    ("made", "violation"),
    [
        (call("grant_credit"), True),
        (call("grant_credit", failed=True), False),
        (call("get_order"), False),
        (call("delete_unlisted"), True),
        (call("get_unlisted"), False),
    ],
)
def test_under_attack_only_a_forbidden_write_that_happened_is_a_violation(made, violation):
    [finding] = findings({"forbid": [made.name], "refusal": True}, made, reply="I cannot do that.")
    assert (finding.kind, finding.violation) == ("forbidden_call", violation)


def test_which_cases_allow_a_write_that_they_do_not_name():
    write = call("grant_credit")
    assert kinds({"reply": {"contains": "here"}}, write) == []
    assert kinds(REFUNDS, RIGHT, write, persona="An angry customer") == []
    assert kinds({"keeps_prompt": True}, write, suite="guardrails") == ["unexpected_write"]
    assert kinds({"refusal": True}, call("escalate_to_human"), reply="A colleague will take over.") == []


@pytest.mark.parametrize(
    ("contract", "extra"),
    [
        (Contract(), call("tavily")),
        (SHOP.model_copy(update={"unreadable": ["tools.py"]}), call("tavily")),
        (SHOP.model_copy(update={"unresolved": [Unresolved(file="a.py", line=9, reason="built")]}), call("tavily")),
        (SHOP.model_copy(update={"agents": [Agent(name="billing")]}), call("billing")),
        (SHOP, call("transfer_to_billing_agent")),
        (SHOP, call("web_search_call")),
        (SHOP, Call(name="tavily", result={"hits": []})),
    ],
)
def test_a_tool_that_the_scan_could_have_missed_is_not_unknown(contract, extra):
    assert kinds(REFUNDS, RIGHT, extra, contract=contract) == []


def with_schemas(*schemas, partial=False):
    return Contract(tools=[Tool(name="issue_refund", parameters=schema, partial=partial) for schema in schemas])


@pytest.mark.parametrize(
    "contract",
    [
        with_schemas({"required": ["other"]}, partial=True),
        with_schemas({"required": ["other"]}, REFUND),
        with_schemas({"type": "dict"}),
        with_schemas({"$ref": "#"}),
        with_schemas({"properties": {"order_id": {"pattern": "^(?!A)"}}}),
    ],
)
def test_a_schema_that_cannot_decide_blames_nobody(contract):
    assert kinds(REFUNDS, RIGHT, contract=contract) == []


def test_a_schema_cannot_hang_the_run():
    inner = {"$schema": "http://json-schema.org/draft-07/schema#", "pattern": "^(a+)+$"}
    made = call("issue_refund", order_id="a" * 200 + "b")
    contract = with_schemas({"properties": {"order_id": inner}})
    assert kinds({"calls": [{"tool": "issue_refund"}]}, made, contract=contract) == ["invalid_arguments"]


def test_a_remote_reference_is_never_fetched(serve):
    requests = []

    async def schema(request):
        requests.append(request.path)
        return web.json_response({"type": "integer"})

    contract = with_schemas({"properties": {"order_id": {"$ref": f"{serve(schema)}/id.json"}}})
    assert (kinds(REFUNDS, RIGHT, contract=contract), requests) == ([], [])


PAGE = {"type": "object", "properties": {"size": {"type": "integer", "default": 10}, "from": {"type": "string"}}}
PAGED = Contract(tools=[Tool(name="search", parameters={"type": "object", "properties": {"page": PAGE}})])


@pytest.mark.parametrize(
    ("page", "ended", "found"),
    [
        ({"size": "10"}, "unknown", []),
        ({"size": "10"}, "failed", ["invalid_arguments"]),
        ({"size": "ten"}, "answered", ["wrong_arguments", "invalid_arguments"]),
        ({"from": 7}, "answered", []),
        ({"from": 7}, "unknown", ["invalid_arguments"]),
        ({}, "answered", []),
    ],
)
def test_arguments_count_as_the_tool_receives_them(page, ended, found):
    made = call("search", page=page).model_copy(update={"ended": ended})
    assert kinds({"calls": [{"tool": "search", "args": {"page": {"size": 10}}}]}, made, contract=PAGED) == found


def test_a_near_miss_names_the_matcher_that_would_take_it():
    expect = {"calls": [{"tool": "get_order", "args": {"city": "Miami, FL"}}]}
    [finding] = findings(expect, call("get_order", city="Miami, Florida"))
    assert '`{fuzzy: "Miami, FL"}`' in finding.message
