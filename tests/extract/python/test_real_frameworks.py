"""What we read from a fixture is what the framework itself makes of it.

The frameworks in fixtures/large are not installed with the rest: `NAME.recorded` is what list_tools.py prints for each.
"""

import json
import os
import runpy
import subprocess
from pathlib import Path

import pytest

from scanner.extract.lists import tools_in
from tests.extract.python.support import scan

FIXTURES = Path(__file__).parent / "fixtures"
LARGE = sorted((FIXTURES / "large").glob("with_*.py"))


@pytest.fixture(scope="module")
def contract(tmp_path_factory):
    return scan(tmp_path_factory.mktemp("real"), {path.name: path.read_bytes() for path in FIXTURES.rglob("*.py")})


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


def as_shown(name, description, schema):
    """Some frameworks leave defaults out, and one words the request to a sub-agent itself."""
    properties, required = comparable(schema)
    kept = {key: {part: item for part, item in each.items() if part != "default"} for key, each in properties.items()}
    return name, description.split(), kept | ({"task": "any"} if "task" in kept else {}), required


def assert_agrees(contract, fixture, listed):
    ours = [as_shown(tool.name, tool.description, tool.parameters) for tool in contract.tools if tool.file == fixture]
    assert sorted(ours) == sorted(as_shown(*json.loads(line)) for line in listed.splitlines())


@pytest.mark.parametrize("fixture", LARGE, ids=lambda path: path.stem)
def test_schemas_equal_the_recorded_ones(fixture, contract):
    assert_agrees(contract, fixture.name, fixture.with_suffix(".recorded").read_text())


@pytest.mark.heavy
@pytest.mark.parametrize("fixture", LARGE, ids=lambda path: path.stem)
def test_schemas_equal_the_large_frameworks(fixture, contract):
    command = [os.environ["FRAMEWORKS_PYTHON"], FIXTURES.with_name("list_tools.py"), fixture]
    assert_agrees(contract, fixture.name, subprocess.run(command, capture_output=True, text=True, check=True).stdout)


@pytest.mark.parametrize(
    ("fixture", "prompt", "bound"),
    [
        ("with_agent_framework.py", "Be brief.", "refund find_order opening_hours wrap_gift writer"),
        ("with_agno.py", "Be brief.", "issue_refund opening_hours track reroute"),
        ("with_claude_agent_sdk.py", "Be brief.", "refund reroute opening_hours find_order"),
        ("with_livekit.py", "You answer the phone.", "find_order open_gate hang_up refund transfer"),
        ("with_pipecat.py", "You take bookings.", "get_weather book_table"),
    ],
)
def test_each_agent_has_its_prompt_and_tools(fixture, prompt, bound, contract):
    assert prompt in [each.text for each in contract.prompts]
    assert bound.split() in [agent.tools for agent in contract.agents if agent.file == fixture and not agent.partial]


def test_approvals_and_sub_agents_are_marked(contract):
    large = [tool for tool in contract.tools if tool.file in {path.name for path in LARGE}]
    assert {tool.name for tool in large if tool.annotations.get("needs_approval")} == {"refund", "issue_refund"}
    assert [tool.name for tool in large if tool.runs_agent] == ["writer"]
    assert not any(tool.guess for tool in large)


def test_nothing_is_left_unresolved(contract):
    assert (contract.unresolved, contract.unreadable) == ([], [])
