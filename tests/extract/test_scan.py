import json

import pytest

from tests.extract.agent import FILES
from tests.support import Repo

CONFIG = ".agent-evals/config.yaml"
RULE = """
    rules:
      - id: our-action
        languages: [python]
        pattern: |
          @registry.action
          def $NAME(...): ...
"""
OWN = '''
    from ours import registry

    @registry.action
    def close_ticket(ticket_id: int):
        """Close a ticket."""
'''


@pytest.fixture
def folder(tmp_path):
    """Not a repository."""
    return Repo(tmp_path / "folder")


@pytest.fixture
def scan(folder, cli):
    def tools(files):
        folder.write(files)
        return json.loads(cli("scan", folder.root, "--json").stdout)["tools"]

    return tools


def test_tools_and_their_places(scan):
    found = [(tool["name"], tool["file"], tool["effect"]) for tool in scan(FILES)]
    assert found == [
        ("issue_refund", "shop/billing.py", "write"),
        ("ship_order", "shop/orders.py", "write"),
        ("getWeather", "web/weather.ts", "read"),
    ]


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("{}", ["lib/a.py", "src/a.py"]),
        ("{exclude: lib}", ["src/a.py"]),
        ("{include: [dist/]}", ["dist/a.py"]),
        ("{include: [./src]}", ["src/a.py"]),
        ("{include: [src, src/tests]}", ["src/a.py", "src/tests/a.py"]),
        ("{exclude: ['!dist/']}", ["dist/a.py", "lib/a.py", "src/a.py"]),
    ],
)
def test_scope(scan, section, expected):
    paths = ["src/a.py", "lib/a.py", "dist/a.py", "src/tests/a.py", "src/test_a.py", "vendor/a.py", ".agent-evals/a.py"]
    tools = scan(dict.fromkeys(paths, FILES["shop/billing.py"]) | {CONFIG: f"scan: {section}"})
    assert [tool["file"] for tool in tools] == expected


def test_a_rule_of_ones_own(scan):
    [tool] = scan({CONFIG: "scan: {rules: ours.yaml}", "ours.yaml": RULE, "actions.py": OWN})
    assert (tool["name"], tool["parameters"]["required"]) == ("close_ticket", ["ticket_id"])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("id: x", "a `rules:` list"),
        (RULE.replace("python", "go"), "commit its tool list"),
        (RULE.replace("def $NAME(...): ...", "def ((("), "rule `our-action` is not valid"),
        (RULE.replace("pattern", "patern"), "rule `our-action` is not valid"),
    ],
)
def test_a_bad_rule_is_named(folder, cli, rule, message):
    folder.write({CONFIG: "scan: {rules: ours.yaml}", "ours.yaml": rule, "actions.py": OWN})
    result = cli("scan", folder.root)
    assert result.exit_code == 2
    assert "ours.yaml" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("path", "head", "body"),
    [
        (
            "a.py",
            "from agents import function_tool as offer\n",
            "# é function_tool\n@offer\ndef tN(a: int):\n    'N'\n",
        ),
        (
            "a.ts",
            'import { tool } from "ai";\n',
            '// é\nexport const tN = tool({\n  description: "N", inputSchema: {} });\n',
        ),
    ],
)
def test_a_crowded_file_is_searched_in_pieces(scan, path, head, body):
    text = head + "".join(body.replace("N", str(number)) for number in range(250))
    tools = scan({path: text})
    assert [(tool["name"], tool["description"]) for tool in tools] == [(f"t{n}", str(n)) for n in range(250)]
    assert [tool["line"] - tools[0]["line"] for tool in tools] == [n * body.count("\n") for n in range(250)]
