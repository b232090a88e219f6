import json

import pytest
import yaml

from scanner.config.schema import Config
from scanner.extract.contract import extract
from scanner.extract.lists import tools_in
from scanner.git import Commit, Folder
from scanner.scope import assess

SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
NAMED = {"name": "get_order", "description": "Find an order – fast."}
CHAT = {"type": "function", "function": NAMED | {"parameters": SCHEMA}}
MCP = NAMED | {"inputSchema": SCHEMA}
LISTS = {
    "chat": [CHAT],
    "responses": {"model": "m", "tools": [{"type": "web_search"}, NAMED | {"type": "function", "parameters": SCHEMA}]},
    "functions": {"functions": [NAMED | {"parameters": SCHEMA}]},
    "anthropic": [NAMED | {"input_schema": SCHEMA}],
    "tools/list": {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP]}},
    "one tool": MCP,
}


def scan(repo, files):
    repo.write(files)
    return extract(Folder(repo.root), Config())


@pytest.mark.parametrize("form", LISTS)
@pytest.mark.parametrize("name", ["tools.json", "tools.yaml"])
def test_every_form(repo, form, name):
    text = json.dumps(LISTS[form], indent="\t") if name.endswith("json") else yaml.dump(LISTS[form])
    [tool] = scan(repo, {name: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()}).tools
    assert (tool.name, tool.description, tool.parameters, tool.effect) == (*NAMED.values(), SCHEMA, "read")
    assert "get_order" in text.splitlines()[tool.line - 1]


def test_references_are_inlined_unless_recursive():
    flat = {"properties": {"to": {"$ref": "#/$defs/Id"}}, "$defs": {"Id": {"type": "string"}}}
    tree = {"properties": {"to": {"$ref": "#/$defs/Node"}}, "$defs": {"Node": {"items": {"$ref": "#/$defs/Node"}}}}
    one, other = tools_in([NAMED | {"inputSchema": flat}, NAMED | {"inputSchema": tree}])
    assert one.parameters == {"type": "object", "properties": {"to": {"type": "string"}}}
    assert other.properties["to"] == {"items": {"$ref": "#/$defs/Node"}}
    assert other.parameters["$defs"] == tree["$defs"]


def test_other_files_are_left_alone(repo, cli):
    repo.write({"tools.json": json.dumps([MCP])})
    others = {
        "scan.json": cli("scan", "--json").stdout,
        "report.json": json.dumps({"format": 1, "gate": {}, "tools": [NAMED | {"parameters": SCHEMA}]}),
        ".agent-evals/tools.json": json.dumps([MCP]),
        "calls.json": json.dumps([{"type": "function", "function": {"name": "get_order", "arguments": "{}"}}]),
        "pipeline.yml": "name: ci\nparameters:\n  - name: x\n    type: string\n",
        "chart.yaml": "parameters: {{ .Values }}: :\n",
        "abi.json": json.dumps([{"type": "function", "name": "transfer", "inputs": [], "outputs": []}]),
    }
    contract = scan(repo, others)
    assert ([tool.file for tool in contract.tools], contract.unresolved) == (["tools.json"], [])


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("name", "broken", "cause"),
    [
        ("tools.yaml", yaml.dump({"tools": [MCP]}) + BOMB, "aliases expanded"),
        ("tools.json", json.dumps([MCP])[:-3], "not valid JSON"),
        ("tools.json", "[{", "not valid JSON"),
        ("tools.json", '{"inputSchema": ' + "[" * 100_000, "levels"),
        ("tools.json", '{"inputSchema": ' + "[" * 100 + "]" * 100 + "}", "levels"),
    ],
    ids=["alias bomb", "cut", "cut before any marker", "endless", "deep"],
)
def test_a_broken_list_removes_no_tool(repo, name, broken, cause):
    base = repo.commit({name: json.dumps([MCP])})
    repo.write({name: broken})
    diff = assess(Commit(repo.root, base), Folder(repo.root), Config())
    [change] = diff.agent_changes
    assert (diff.changes, change.kind, change.file) == ([], "unreadable", name)
    assert cause in change.detail


CAPITALS = '{"type": "OBJECT", "properties": {"id": {"type": "STRING"}}, "required": ["id"]}'
DECLARED = f'[{{"name": "get_order", "description": "Find an order.", "parameters": {CAPITALS}}}]'


@pytest.mark.parametrize(
    ("path", "text"),
    [("tools.json", DECLARED), ("tools.py", f"TOOLS = {DECLARED}"), ("tools.js", f"export const tools = {DECLARED};")],
)
def test_types_may_be_in_capitals_as_geminis_are(repo, path, text):
    repo.commit({path: text})
    [tool] = extract(Folder(repo.root), Config()).tools
    assert tool.parameters == SCHEMA and not tool.partial


def test_a_declared_tools_schema_is_read_as_a_listed_ones(repo):
    repo.commit({"tools.yaml": f"tools:\n  get_order:\n    description: Find an order.\n    args_schema: {CAPITALS}\n"})
    [tool] = extract(Folder(repo.root), Config()).tools
    assert tool.parameters == SCHEMA
