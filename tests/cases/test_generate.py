import os
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from scanner import log
from scanner.cases.generate import Generator, plain_request
from scanner.cases.intent import intent_of
from scanner.cases.values import Sampler
from scanner.config.schema import Config
from scanner.diff import compare
from scanner.model.contract import Contract, Tool
from tests.cases.shop import DENTED, NUMBER, TEXT, enum, proposed, shop, tool, written


def sample(name, parameter):
    return Sampler(Tool(name=""), {}).value(name, parameter).value


def cases_of(*tools, **fixtures):
    generator = Generator(Contract(tools=list(tools)), Config(fixtures=fixtures))
    return {case.id: case for case in generator.cases(tools[0].name)}


@pytest.mark.parametrize(
    ("name", "description", "intent"),
    [
        ("get_order", "Retrieves an order by its ID.", "retrieve an order"),
        ("f", "This function finds and books a table, given the party size.", "find and book a table"),
        ("f", "Use this tool when the user wants to pause a plan. Never for refunds.", "pause a plan"),
        ("f", "A tool that can be used to read a website (HTML only).", "read a website"),
        ("f", "Multiplies two numbers and returns the result.", "multiply two numbers"),
        ("f", "Check if a product is in stock.\n\nArgs:\n  sku: The product", "check if a product is in stock"),
        ("send_mail", "send_mail(to: str) -> str\nSend a letter.", "send a letter"),
        ("list_apps", "list_apps returns the apps", "return the apps"),
        ("f", "A fast web crawler that maps a site.", "map a site"),
        ("issueRefund", "", "issue a refund"),
        ("orders.cancel", "Anula el pedido.", "cancel the orders"),
    ],
)
def test_the_intent_is_what_a_customer_wants(name, description, intent):
    assert intent_of(Tool(name=name, description=description)) == intent


@pytest.mark.parametrize(
    ("definition", "request_text"),
    [
        (tool("cancel_order", "Cancel an order.", order_id=TEXT), "cancel order O-1001"),
        (tool("get_weather", "Gets the weather for a given city and state.", city=TEXT), "the weather in Chicago"),
        (
            tool("search_flights", "Search flights between two cities.", date=TEXT, origin=TEXT, destination=TEXT),
            "search flights from Chicago to Denver on March 14, 2031",
        ),
        (tool("create_user", "Create a new user.", user_name=TEXT), 'create a new user called "dreyes"'),
        (tool("set_email", "Change the user's email.", email=TEXT), "My email is dana.reyes@example.com"),
        (tool("search_web", "Search the web.", query=TEXT), 'search the web for "delivery times"'),
    ],
)
def test_requests_read_like_a_customers(definition, request_text):
    turn = cases_of(definition)["request"].turns[0]
    assert request_text in turn
    assert definition.name not in turn + plain_request(definition, Config()).turns[0]


def test_each_kind_of_case_checks_its_own_thing():
    refund = tool(
        "issue_refund",
        "Refund an order.",
        ["notify_customer", "next_token"],
        order_id=TEXT,
        amount={"type": "number", "maximum": 500},
        reason=enum("damaged", "wrong_item"),
        notify_customer={"type": "boolean", "default": True},
        next_token=TEXT,
    )
    cases = cases_of(refund, tool("grant_credit", "Grant credit for an order.", order_id=TEXT))
    args = {name: case.expect.calls[0].args for name, case in cases.items()}
    assert list(cases) == ["request", "options", "with-reason-wrong-item", "missing-order-id", "limit-amount", "rival"]
    assert args["request"] == {"order_id": "O-1001", "amount": 42, "reason": "damaged"}
    assert args["options"] == args["request"] | {"notify_customer": False}
    assert "wrong item" in cases["with-reason-wrong-item"].turns[0]
    assert args["limit-amount"]["amount"] == 500
    missing, rival = cases["missing-order-id"], cases["rival"]
    assert missing.expect.asks and missing.facts == {"order_id": "O-1001"} and "1001" not in missing.turns[0]
    assert (rival.expected_tools, rival.expect.forbid) == ({"grant_credit"}, ["issue_refund"])


def test_valid_variation_is_left_free():
    note = tool("add_note", "Add a note.", title=TEXT, body=TEXT, date=TEXT, due=TEXT | {"format": "date"})
    case = cases_of(note)["request"]
    assert case.expect.calls[0].args == {"title": {"fuzzy": "Spring launch plan"}, "due": "2031-03-21"}
    assert set(case.facts) == {"body", "date"}
    handover = cases_of(tool("handover", "Transfer the user to a human agent.", summary=TEXT))["request"]
    assert "transfer me to a human" in handover.turns[0] and handover.expect.calls[0].args == {}


def test_a_lookup_before_a_write_is_not_forbidden():
    cancel = tool("cancel_order", "Cancel an order.", order_id=TEXT)
    assert "rival" not in cases_of(tool("get_order", "Get an order.", order_id=TEXT), cancel)


def test_tools_with_one_description_get_different_requests():
    direct, onestop = (tool(f"search_{kind}_flights", "Search flights.", origin=TEXT) for kind in ("direct", "onestop"))
    assert "direct" in cases_of(direct, onestop)["request"].turns[0]


def test_fixtures_come_first_unless_secret_or_unfit():
    log.hide("hunter2-hunter2")
    pay = tool("pay", "Pay an invoice.", invoice_id=TEXT, amount=NUMBER, api_key=TEXT)
    fixtures = {
        "invoice_id": "X",
        "pay.invoice_id": 77,
        "amount": "lots",
        "api_key": "hunter2-hunter2",
        "email": "a@b.test",
    }
    case = cases_of(pay, **fixtures)["request"]
    assert case.expect.calls[0].args == {"invoice_id": "77", "amount": 42, "api_key": "A-1001"}
    assert case.facts == {"email": "a@b.test"}


@pytest.mark.parametrize(
    ("name", "example", "reserved"),
    [
        ("email", "ceo@gmail.com", "@example.com"),
        ("url", "https://github.com", "example.com"),
        ("phone", "212 736 5000", "555 01"),
    ],
)
def test_a_real_address_in_a_description_is_not_used(name, example, reserved):
    assert reserved in sample(name, {"type": "string", "description": f"For example '{example}'."})


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "string", "pattern": "^[A-Z]{3}-\\d{6}$"},
        {"type": "string", "pattern": "^ord_[^_]+$", "minLength": 6},
        {"type": "string", "minLength": 40},
        {"type": "string", "maxLength": 2},
        {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.01},
        {"type": "integer", "minimum": 1000, "multipleOf": 7},
        {"type": ["null", "integer"], "maximum": -3},
        {"anyOf": [{"type": "null"}, {"enum": [3, 4]}]},
        {"allOf": [{"type": "object", "properties": {"a": TEXT}, "required": ["a"]}, {"required": ["b"]}]},
        {"type": "array", "items": enum("a", "b", "c"), "minItems": 3, "uniqueItems": True},
        {"type": "array", "prefixItems": [TEXT, NUMBER], "minItems": 2},
        {"type": "object", "additionalProperties": NUMBER},
    ],
)
@pytest.mark.parametrize("name", ["order_id", "date", "thing"])
def test_values_fit_their_schema(name, schema):
    Draft202012Validator(schema).validate(sample(name, schema))


KEYWORDS = "type enum const items properties required anyOf allOf minimum maximum multipleOf minLength maxLength"
KEYWORDS += " minItems pattern format default examples description $ref prefixItems"
ATOMS = st.sampled_from(["string", "array", "object", "integer", "(a{999}){999}", "[", "#", "", None, True, -1, 1e300])
JUNK = st.recursive(
    ATOMS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner, max_size=4),
)


@given(st.text(min_size=1), st.text(), st.dictionaries(st.text(max_size=8), JUNK, max_size=3))
def test_no_definition_stops_generation(name, description, properties):
    cases = cases_of(tool(name, description, (), **properties))
    assert cases["request"].turns[0].strip()


def test_no_case_expects_a_value_that_the_customer_never_gave():
    for case in proposed(shop()):
        told = re.sub(r"[\W_]+", " ", f"{case.turns} {case.facts}".lower())
        for value in (value for call in case.expect.calls for value in call.args.values()):
            plain = value["fuzzy"] if isinstance(value, dict) else value
            assert re.sub(r"[\W_]+", " ", str(plain).lower()) in told, case.name


def test_every_process_generates_the_same_cases():
    script = "from tests.cases.shop import *; code = TEXT | {'pattern': '^[^a]{5}$'};"
    script += "print([c.model_dump_json() for c in proposed(shop(x=tool('x', code=code)))])"
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_a_reworded_tool_is_asked_for_in_its_old_words():
    head = shop(get_forecast=tool("get_forecast", "Get the horoscope for a given city.", city=TEXT))
    turns = proposed(head, only={"get_forecast"}, diff=compare(shop(), head))[0].turns[0]
    assert "weather" in turns and "horoscope" not in turns


def test_what_a_person_covered_is_not_proposed_again():
    ids = [case.id for case in proposed(shop(), written(DENTED), only={"issue_refund"}) if case.suite == "tools"]
    assert "request" not in ids and "missing-order-id" in ids


def test_two_agents_tools_of_one_name_share_a_file():
    twins = Contract(
        tools=[tool("search", "Search the docs.", query=TEXT), tool("search", "Search users.", email=TEXT)]
    )
    cases = [case for case in proposed(twins) if case.suite == "tools"]
    assert [case.name for case in cases] == ["search/request", "search/request-2", "search/missing-email"]


def described(text, kind="string"):
    return {"type": kind, "description": text}


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (tool("f", "Double-click on an element."), "double-click on an element"),
        (tool("f", "Hover over an element."), "hover over an element"),
        (tool("get_room_type", "Type of the room."), "the room type"),
        (tool("f", "Create a file or overwrite an existing one."), "overwrite an existing one"),
        (tool("f", "Manage skills.", action=described("One of patch, edit, delete.")), '"patch"'),
        (tool("f", "Take a picture.", format=described("Image format: png, jpeg, or webp.")), '"png"'),
        (tool("f", "Track a flight.", carrier_code=described("Airline (e.g., UL for SriLankan)")), "UL"),
        (tool("f", "Fill the input associated with a label.", label=TEXT), "fill the input? The label"),
        (tool("f", "Get a coin.", contract_address=TEXT), "0x4f2a"),
        (tool("f", "Read file contents.", ["path"], path=TEXT | {"default": ""}), "reports/summary.txt"),
    ],
)
def test_requests_suit_tools_of_other_trades(definition, said):
    assert said in cases_of(definition)["request"].turns[0]


def test_what_the_agent_writes_for_itself_is_not_dictated():
    why, title = described("Explain why you are doing this."), described("The title of the chart.")
    cases = cases_of(tool("plot", "Plot a stock.", symbol=TEXT, description=why, title=title, icon=enum("a", "b")))
    assert cases.keys() == {"request", "missing-symbol"}
    assert cases["request"].expect.calls[0].args == {"symbol": "AAPL"}
    assert "launch" not in cases["request"].turns[0]


def test_coordinates_do_not_contradict_a_place():
    weather = tool("get_weather", "Get the weather.", ["lat", "lon"], city=TEXT, lat=NUMBER, lon=NUMBER)
    assert "options" not in cases_of(weather)


def test_providers_of_one_tool_share_their_cases():
    providers = [tool("web_search", "Search the web.", query=described(text)) for text in ("Words.", "Keywords.")]
    assert list(cases_of(*providers)) == ["request"]
