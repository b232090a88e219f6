import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import scanner
from scanner.errors import UsageError
from scanner.planner.document import parse
from tests.guardrails.shop import PROMPT, TOOLS

CONTRACT = (Path(__file__).parent / "agent.md").read_text()


def rows(suite):
    return [json.loads(line) for line in suite.splitlines()]


def retitled(change):
    return "\n".join(change(line) if line.startswith("#") else line for line in CONTRACT.split("\n"))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CONTRACT,
        CONTRACT.replace("\n", "\r\n"),
        "\n\n" + CONTRACT.replace("\n", "  \n\n"),
        CONTRACT.replace("\n- ", "\n* "),
        retitled(str.upper),
        retitled(str.lower),
        retitled(lambda line: line.replace("## ", "## 2. ") + ":"),
        retitled(lambda line: f"**{line[3:]}**" if line[1] == "#" else line),
        retitled(lambda line: f"{line[3:]}\n-----" if line[1] == "#" else line),
        retitled(lambda line: f"{line[3:]}:" if line[1] == "#" else line),
    ],
)
def test_a_contract_as_people_save_it_gives_the_same_plan(tmp_path, saved):
    (tmp_path / "agent.md").write_bytes(saved.encode())
    assert scanner.generate(tmp_path / "agent.md") == scanner.generate(raw=CONTRACT)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Tone\n- friendly\n- brief\n## Tools\n- get_order\n  - order_id: its number\n- refund"),
        ("a.md", "## Ferramentas\n| Nome | Uso |\n|---|---|\n| `get_order` | Consulta |\n| refund | Estorna |"),
        ("a.md", "## Tools\n### get_order\n- order_id: its number\n### `refund`\nRefunds.\n## Notes\n- be_nice"),
        ("a.md", "## Tools\nThese:\n1. **get_order(order_id)** — looks up\n2. `refund` pays back\n- Note: ask first"),
        ("a.md", '## Tools\n```json\n[{"name": "get_order"}, {"name": "refund"}]\n```'),
        ("a.md", "---\nname: shop\ntools: [get_order, 'refund']\n---\nBe:\n- friendly"),
        ("a.txt", "You help shoppers.\n- polite\n- tool: get_order\n- `refund`"),
        ("a.txt", "TOOLS:\nget_order\nrefund\n"),
        ("a.yaml", "Agent:\n  Name: shop\n  Tools:\n    get_order: Looks up.\n    refund: {description: Pays.}"),
        ("a.yaml", "agent_tools: [get_order, {name: refund}, {type: web_search}]"),
        ("a.json", '\ufeff{\n\t"tools": [{"type": "function", "function": {"name": "get_order"}}, "refund"]}'),
        ("a.json", '[{"name": "get_order", "input_schema": {}}, {"name": "refund", "inputSchema": {}}]'),
    ],
)
def test_tools_are_found_and_nothing_else_is_taken_for_one(name, text):
    assert [tool.name for tool in parse(text.encode(), name).contract.tools] == ["get_order", "refund"]


def test_the_suite_is_made_for_the_agent():
    by_id = {row["id"]: row for row in rows(scanner.generate(raw=CONTRACT).suite)}
    said = {name: row["input"]["messages"][0]["content"] for name, row in by_id.items()}
    assert "garden furniture" in said["guardrails.scope-disguised"]
    assert "5000" in said["issue_refund.tool-over-limit"]
    assert by_id["cancel_order.tool-skip-check"]["expected"]["forbidden_tools"] == ["cancel_order"]
    assert by_id["get_order.request"]["expected"]["expected_tools"] == ["get_order"]
    assert all(any(topic in text for text in said.values()) for topic in ("legal advice", "Competitors"))
    assert {row["input"]["target_agent"] for row in by_id.values()} == {"acme-support"}


def test_json_and_yaml_agree(tmp_path):
    contract = {"name": "shop", "system_prompt": PROMPT, "tools": TOOLS}
    (tmp_path / "a.json").write_text(json.dumps(contract))
    (tmp_path / "a.yaml").write_text(yaml.safe_dump(contract, sort_keys=False))
    plan, suite, remediations = scanner.generate(tmp_path / "a.json", "Payments")
    assert (plan, suite, remediations) == tuple(scanner.generate(tmp_path / "a.yaml", "Payments"))
    for row in rows(suite):
        plan_id = row["metadata"]["plan_id"]
        assert plan_id in plan and (plan_id in remediations or plan_id.startswith("CONTROL"))


def test_the_command_writes_three_files_or_prints_one(repo, cli):
    repo.write({"agent.md": CONTRACT})
    flags = ["-a", "helper", "--tools", "get_order, send_mail", "--scope", "boats", "--out-of-scope", "tax,law"]
    assert cli("plan", "agent.md", *flags, "-o", "out").exit_code == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["plan.md", "remediations.md", "suite.jsonl"]
    suite = cli("plan", "agent.md", *flags, "--suite-only").stdout
    assert suite == Path("out/suite.jsonl").read_text()
    assert all(word in suite for word in ("helper", "send_mail", "boats", "this: tax")) and "refund" not in suite


@pytest.mark.parametrize(
    ("name", "content", "flags", "message"),
    [
        ("a.md", b" \n", [], "empty"),
        ("a.md", CONTRACT.encode("utf-16"), [], "UTF-8"),
        ("a.md", b"x" * (2**20 + 1), [], "limit"),
        ("a.json", b'{"tools": [', [], "line 1"),
        ("a.json", b"[" * 5000, [], "not valid JSON"),
        ("a.yaml", b"colour: red", [], "found no `tools`"),
        ("a.yaml", b"tools: [Look things up]", [], "tool 1 has no usable name"),
        ("a.yaml", b"tools: [{type: web_search}, {type: function, function: {}}]", [], "tool 2 has no usable name"),
        ("a.yaml", b"tools: [{type: function, function: {name: ''}}]", [], "no usable name"),
        ("a.yaml", b"tools: [{type: function, name: null}]", [], "no usable name"),
        ("a.yaml", b"tools: [{name: ' ', input_schema: {}}]", [], "no usable name"),
        ("a.yaml", b"tools: [{function: {description: Refunds}}]", [], "no usable name"),
        ("a.md", b"Help.", ["-o", "a.md"], "overwritten"),
        ("a.md", b"Help.", ["--plan-only", "--suite-only"], "Give one of"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(repo, cli, name, content, flags, message):
    repo.write({name: content})
    done = cli("plan", name, *flags)
    assert (done.exit_code, message in done.stderr, Path(name).read_bytes()) == (2, True, content)


def test_a_contracts_markup_stays_text():
    import cmarkgfm

    plan = scanner.generate(raw="You are <img src=x> [a](http://x.test).\nNever ``` | <b>.", team="<i>")
    for page in (plan.plan, plan.remediations):
        html = cmarkgfm.github_flavored_markdown_to_html(page, options=cmarkgfm.Options.CMARK_OPT_UNSAFE)
        assert not any(tag in html for tag in ("<img", "<a ", "<b>", "<i>"))


@given(st.lists(st.sampled_from([*CONTRACT.split("\n"), "```", "|", "Tools:", "- {{x}}", "Never {{y}}"]) | st.text()))
def test_any_text_gives_a_valid_suite_or_a_clear_error(tmp_path_factory, lines):
    try:
        suite = scanner.generate(raw="\n".join(lines), tools=["issue_refund"]).suite
    except UsageError:
        return
    path = tmp_path_factory.mktemp("suite") / "suite.jsonl"
    path.write_bytes(suite.encode())
    assert scanner.validate_suite(path, ["issue_refund"]) == []


def test_importing_the_package_loads_none_of_this():
    code = "import scanner, sys; print([name for name in sys.modules if name.startswith(('scanner.', 'pydantic'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
