import pytest

from scanner.config.schema import Config
from scanner.extract import semgrep
from scanner.extract.reach import reaches_agent
from scanner.git import Commit, changed_paths
from tests.extract.agent import FILES, edit


@pytest.fixture
def reaches(repo, monkeypatch):
    monkeypatch.delattr(semgrep, "_run")

    def decide(edits, before=None):
        base, head = (Commit(repo.root, repo.commit(files)) for files in (FILES | (before or {}), edits))
        return reaches_agent(base, head, changed_paths(base, head), Config())

    return decide


@pytest.mark.parametrize(
    "path",
    [
        *("README.md", "docs/prompts/tips.md", ".github/prompts/review.prompt.md", ".github/workflows/ci.yml"),
        *("shop/invoices.py", "shop/new.py", "web/button.tsx", "logo.png", "data.json"),
    ],
)
def test_unrelated(reaches, path):
    assert not reaches({path: "changed"})


def test_tools_in_tests_are_unrelated(reaches):
    assert not reaches({"tests/test_billing.py": FILES["shop/billing.py"]})


def test_skipped_files_that_the_agent_imports(reaches):
    before = {"shop/money.py": "from vendor import rates", "vendor/rates.py": "from . import table"}
    assert reaches({"vendor/table.py": "changed"}, before=before)
    assert not reaches({"vendor/unused.py": "changed"}, before=before)


@pytest.mark.parametrize("path", ["shop/billing.py", "shop/money.py", "shop/policy.md", "web/units.ts"])
def test_deleting_what_the_agent_rests_on(reaches, path):
    assert reaches({path: None})


@pytest.mark.parametrize(
    ("statement", "path"),
    [
        ("from . import (\n    a,  # (old)\n    rates,\n)", "shop/rates.py"),
        ("from .. import rates", "rates.py"),
        ("import os, lib.rates as r", "src/lib/rates/__init__.py"),
        ("from lib import a, \\\n    rates", "lib/rates.py"),
        ("def f():\n    from lib.rates import *", "lib/rates.py"),
    ],
)
def test_python_imports_of_imports(reaches, statement, path):
    assert reaches({path: "changed"}, before={"shop/money.py": statement})


@pytest.mark.parametrize(
    ("specifier", "path", "setup"),
    [
        ("../lib", "lib/index.ts", {}),
        ("./scales", "web/scales.json", {}),
        ("@/lib/scales", "src/lib/scales.ts", {}),
        ("@db", "src/client.ts", {"tsconfig.json": '{"compilerOptions": {"paths": {"@db": ["src/client.ts"]}}}'}),
        ("@shop/kit", "packages/kit/src/main.ts", {"packages/kit/package.json": '{"name": "@shop/kit"}'}),
    ],
)
def test_typescript_imports_of_imports(reaches, specifier, path, setup):
    assert reaches({path: "changed"}, before=setup | edit("web/units.ts", '"zod"', f'"{specifier}"'))


WRAPPED = {
    "mcp/add.ts": "export function add(server, name, config) {\n  server.registerTool(name, config);\n}\n",
    "mcp/text.ts": 'import { add } from "./add";\nexport const addText = (server, name) =>\n  add(server, name, {});\n',
    "mcp/echo.ts": 'import { addText } from "./text";\nimport { NAME } from "./names";\naddText(server, NAME);\n',
    "mcp/names.ts": 'export const NAME = "echo";\n',
}


@pytest.mark.parametrize("edits", [{"mcp/echo.ts": None}, {"mcp/names.ts": "changed"}])
def test_callers_of_a_wrapper_hold_no_marker(reaches, edits):
    assert reaches(edits, before=WRAPPED)


def test_python_subclasses_and_registries_hold_no_marker(reaches):
    before = {
        "base.py": "from crewai.tools import BaseTool\nfrom registry import ALL\nclass Action(BaseTool): ...\n",
        "registry.py": "ALL = []\ndef register(function):\n    ALL.append(function)\n",
    }
    assert reaches({"close.py": "from base import Action\nclass Close(Action): ...\n"}, before=before)
    assert reaches({"ping.py": "from registry import register\n@register\ndef ping(): ...\n"}, before=before)
