"""What we read from a fixture is what the framework itself makes of it."""

import runpy
from pathlib import Path

import pytest

from scanner.extract.lists import tools_in
from tests.extract.python.support import scan

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="module")
def contract(tmp_path_factory):
    return scan(tmp_path_factory.mktemp("real"), {path.name: path.read_bytes() for path in FIXTURES.glob("*.py")})


def without_titles(value):
    if isinstance(value, dict):
        return {key: without_titles(item) for key, item in value.items() if key != "title"}
    return [without_titles(item) for item in value] if isinstance(value, list) else value


def comparable(schema):
    inlined = without_titles(tools_in({"name": "any", "inputSchema": schema})[0].parameters)
    return inlined["properties"], inlined.get("required", [])


@pytest.mark.parametrize("fixture", sorted(path.name for path in FIXTURES.glob("with_*.py")))
def test_schemas_equal_the_frameworks(fixture, contract, monkeypatch):
    monkeypatch.syspath_prepend(FIXTURES)
    listed = runpy.run_path(str(FIXTURES / fixture))["listed"]()
    real = {name: (description.split(), *comparable(schema)) for name, description, schema in listed}
    ours = [tool for tool in contract.tools if tool.file == fixture]
    assert {tool.name: (tool.description.split(), *comparable(tool.parameters)) for tool in ours} == real


def test_nothing_is_left_unresolved(contract):
    assert (contract.unresolved, contract.unreadable) == ([], [])
