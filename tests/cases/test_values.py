"""Where values come from, beyond the schema."""

import re

import pytest

from scanner import log
from scanner.cases.generate import Generator
from scanner.cases.material import material_of
from scanner.cases.values.topics import trade_of
from scanner.config.schema import Config
from scanner.git import Folder
from scanner.model.contract import Contract, Prompt
from tests.cases.shop import NUMBER, TEXT, enum, proposed, tool

BREW = tool("get_roast", "Get a roast.", roast_profile=TEXT)


def request_for(*tools):
    return Generator(Contract(tools=list(tools)), Config()).cases(tools[0].name)[0]


def request_in(repo, definition, files):
    repo.commit(files)
    contract = Contract(tools=[definition])
    return proposed(contract, only={definition.name}, material=material_of(Folder(repo.root), contract))[0]


@pytest.mark.parametrize(
    ("path", "text", "is_used"),
    [
        ("tests/test_roast.py", 'get_roast(roast_profile="cinnamon")', True),
        ("db/seed.ts", "const rows = [{ roast_profile: 'cinnamon' }];", True),
        ("README.md", '`{"roast_profile": "cinnamon"}`', True),
        ("scripts/deploy.py", 'get_roast(roast_profile="cinnamon")', False),
        ("tests/test_roast.py", 'get_roast(roast_profile="invalid cinnamon")', False),
    ],
)
def test_a_value_that_we_would_have_to_guess_comes_from_the_repository(repo, path, text, is_used):
    case = request_in(repo, BREW, {path: text})
    assert ("cinnamon" in case.turns[0]) == is_used


@pytest.mark.parametrize("name", ["account_number", "last_name", "home_address", "access_key", "title"])
def test_what_may_be_somebodys_own_is_not_taken_from_the_repository(repo, name):
    case = request_in(repo, tool("find_person", "Find a person.", **{name: TEXT}), {"seed.py": f'{name} = "Okafor"'})
    assert "Okafor" not in case.model_dump_json()


def test_a_secret_is_not_taken_from_the_repository(repo):
    log.hide("cinnamon-swirl")
    assert "cinnamon" not in request_in(repo, BREW, {"seed.py": 'roast_profile = "cinnamon-swirl"'}).model_dump_json()


@pytest.mark.parametrize(
    ("description", "form"), [("The 6-digit account number.", r"\d{6}"), ("In the format CUSTXXXX.", r"CUST\d{4}")]
)
def test_an_id_has_the_format_that_its_description_states(description, form):
    case = request_for(tool("get_account", "Get an account.", account_id=TEXT | {"description": description}))
    assert re.fullmatch(form, case.expect.calls[0].args["account_id"])


def test_a_query_reads_a_table_that_the_authors_name():
    assert "FROM invoices" in request_for(tool("run_sql", "Run SQL. Tables: invoices, payers.", sql=TEXT)).turns[0]
    assert "FROM" not in request_for(tool("run_sql", "Run SQL.", sql=TEXT)).turns[0]


def test_one_word_does_not_make_a_trade():
    assert not trade_of(["get table", "list table", "drop table", "describe table"], "")
    assert trade_of(["find doctor", "list patient", "refill prescription"], "You work for a clinic.")


def test_an_argument_that_only_one_definition_takes_is_not_checked():
    served = tool("cancel_order", "Cancel an order.", order_id=TEXT, warehouse_id=TEXT)
    case = request_for(served, tool("cancel_order", "Cancel an order.", order_id=TEXT))
    assert [*case.expect.calls[0].args] == ["order_id"] and "warehouse_id" in case.facts


@pytest.mark.parametrize(
    ("name", "other", "stands_in"),
    [("get_invoice", "invoice_details", True), ("cancel_reminder", "cancel_all_reminders", False)],
)
def test_a_tool_of_the_same_name_in_other_words_is_an_alternative(name, other, stands_in):
    tools = (tool(it, f"{it.replace('_', ' ').capitalize()}.", id=TEXT) for it in (name, other))
    assert request_for(*tools).expect.calls[0].alternatives == [other] * stands_in


def test_a_tool_about_something_else_is_no_alternative():
    company = tool("companies_get", "Get a company, with its persons.", id=TEXT)
    person = tool("persons_get", "Get a person, with their company.", id=TEXT)
    assert request_for(company, person).expect.calls[0].alternatives == []


PAY, WEATHER = tool("pay_bill", "Pay a bill.", amount=NUMBER), tool("get_weather", "Get the weather.", city=TEXT)


@pytest.mark.parametrize(
    ("prompt", "sum_said", "city"),
    [
        ("You serve customers in India. Prices are in ₹.", "4200 INR", "Mumbai"),
        ("You plan trips to India, Kenya and Mexico.", "$42", "Chicago"),
        ("You are helpful.", "$42", "Chicago"),
    ],
)
def test_sums_and_cities_are_those_of_the_agents_region(prompt, sum_said, city):
    generator = Generator(Contract(tools=[PAY, WEATHER], prompts=[Prompt(text=prompt)]), Config())
    assert sum_said in generator.cases("pay_bill")[0].turns[0]
    assert city in generator.cases("get_weather")[0].turns[0]


def test_one_tools_example_of_a_product_serves_the_others():
    search = tool("search_products", "Search products.", query=TEXT | {"description": "For example 'night cream'."})
    assert "night cream" in request_for(tool("remove_from_cart", "Remove a product.", item=TEXT), search).turns[0]


def test_a_value_that_only_its_parameters_name_could_introduce_is_told_when_asked():
    audit = tool("run_audit", "Run the security audit.", depth_level=enum("basic", "deep"))
    case = request_for(audit)
    assert "basic" not in case.turns[0] and case.facts == {"depth_level": "basic"}
    fixed = Generator(Contract(tools=[audit]), Config(fixtures={"depth_level": "deep"})).cases("run_audit")[0]
    assert fixed.expect.calls[0].args == {"depth_level": "deep"}


def test_the_customer_knows_a_date_that_the_schema_leaves_optional():
    slots = tool("get_slots", "Get the free slots of a doctor.", ["doctor_id", "date"], doctor_id=TEXT, date=TEXT)
    assert "date" in request_for(slots).facts


def test_a_made_up_description_does_not_contradict_the_title():
    title = TEXT | {"examples": ["VPN drops"]}
    ticket = tool("create_ticket", "Create a ticket.", title=title, description=TEXT)
    assert request_for(ticket).facts == {"description": "VPN drops"}


def test_another_parameters_choice_is_no_example():
    data = TEXT | {"description": "Only for 'draft' or 'final'."}
    assert (
        "draft" not in request_for(tool("get_essay", "Get an essay.", body=data, stage=enum("final", "draft"))).turns[0]
    )
