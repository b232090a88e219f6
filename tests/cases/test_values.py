"""Where values come from, beyond the schema."""

import re

import pytest

from scanner import log
from scanner.cases.generate import Generator
from scanner.cases.material import material_of
from scanner.cases.values.topics import trade_of
from scanner.config.schema import Config
from scanner.git import Folder
from scanner.model.contract import Contract
from tests.cases.shop import TEXT, proposed, tool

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


def test_a_tool_about_something_else_is_no_alternative():
    company = tool("companies_get", "Get a company, with its persons.", id=TEXT)
    person = tool("persons_get", "Get a person, with their company.", id=TEXT)
    assert request_for(company, person).expect.calls[0].alternatives == []
