"""Each fixture's tools, against what its real framework makes of it.

`tools.recorded` is the output of `npx tsx list-tools.ts FIXTURE`; the heavy test runs that afresh.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FIXTURES = sorted(path.name for path in (HERE / "fixtures").iterdir())
KEPT = (
    *("type", "description", "enum", "default", "format", "pattern", "minimum", "maximum"),
    *("exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems"),
)


def meaning(schema):
    """Libraries spell one thing in several ways, and add bounds and patterns that nobody wrote."""
    branches = schema.get("anyOf") or schema.get("oneOf")
    if isinstance(schema.get("type"), list):
        branches = [{"type": name} for name in schema["type"]]
    result = {key: schema[key] for key in KEPT if key in schema and schema[key] not in (2**53 - 1, 1 - 2**53)}
    if "const" in schema:
        result["enum"] = [schema["const"]]
    if "format" in result:
        result.pop("pattern", None)
    if branches:
        result.pop("type", None)
        result["anyOf"] = [meaning(branch) for branch in branches]
    if "properties" in schema:
        result["properties"] = {name: meaning(each) for name, each in schema["properties"].items()}
        result["required"] = sorted(schema.get("required", []))
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict) and schema[key]:
            result[key] = meaning(schema[key])
    return result


def by_name(tools):
    return {tool["name"]: (tool["description"], meaning(tool["parameters"])) for tool in tools}


def scanned(scan, fixture):
    files = {path.name: path.read_bytes() for path in (HERE / "fixtures" / fixture).glob("*.ts")}
    contract = scan(files | {"package.json": (HERE / "package.json").read_bytes()})
    assert contract.unresolved == []
    assert len({tool.name for tool in contract.tools}) == len(contract.tools)
    assert {tool.framework for tool in contract.tools} == {fixture.removesuffix("-low-level")}
    return by_name(tool.model_dump() for tool in contract.tools)


@pytest.mark.parametrize("fixture", FIXTURES)
def test_tools_are_as_recorded(scan, fixture):
    assert scanned(scan, fixture) == by_name(json.loads((HERE / "fixtures" / fixture / "tools.recorded").read_text()))


@pytest.mark.heavy
@pytest.mark.parametrize("fixture", FIXTURES)
def test_tools_are_as_the_real_framework_lists_them(scan, fixture):
    env = os.environ | {"MASTRA_TELEMETRY_DISABLED": "1", "OPENAI_AGENTS_DISABLE_TRACING": "1"}
    command = [HERE / "node_modules/.bin/tsx", "list-tools.ts", fixture]
    listed = subprocess.run(command, cwd=HERE, env=env, check=True, capture_output=True).stdout
    assert scanned(scan, fixture) == by_name(json.loads(listed))
