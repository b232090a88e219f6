import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner.config.schema import Config
from scanner.extract import code, semgrep
from scanner.extract.contract import extract
from scanner.git import Folder
from tests.extract.agent import FILES, edit
from tests.support import Repo

FACTORY = """from langchain_core.tools import StructuredTool
def expose(name, run):
    return StructuredTool.from_function(run, name=name, description="Checks a host.")
"""
CALLER = 'from factory import expose\ndef check(host: str): ...\nexpose("{}", check)\n'


def scan(repo):
    return extract(Folder(repo.root), Config())


@pytest.fixture
def work():
    """What went to Semgrep and to the readers since the last call."""
    with (
        patch.object(semgrep, "_run", wraps=semgrep._run) as run,
        patch.object(code, "_read", wraps=code._read) as read,
    ):

        def since():
            blobs = [{name.rpartition("-")[2] for name in call.args[0]} for call in run.call_args_list]
            done = [*map(len, blobs)], {call.args[2] for call in read.call_args_list}
            run.reset_mock()
            read.reset_mock()
            return done

        yield since


def test_only_what_changed_is_read_again(repo, work):
    repo.commit(FILES)
    first = scan(repo)
    assert work()[0] == [4]
    assert (scan(repo), work()) == (first, ([], set()))
    repo.write(edit("shop/models.py", "street", "road"))
    assert "road" in scan(repo).tool("ship_order").properties["to"]["properties"]
    located, read = work()
    assert located == []
    assert {"shop/orders.py"} <= read <= {"shop/orders.py", "shop/agent.py"}


def test_a_new_caller_of_a_wrapper_is_read_without_the_other_files(repo, work):
    repo.commit(FILES | {"factory.py": FACTORY})
    scan(repo)
    work()
    repo.write({"caller.py": CALLER.format("ping")})
    assert scan(repo).tool("ping")
    assert work()[1] == {"factory.py"}


def test_semgrep_does_not_start_for_a_file_that_no_pattern_can_match(repo, work):
    repo.commit({"costs.py": "import litellm\nPRICES = litellm.cost_per_token\n"})
    assert (scan(repo).tools, work()) == ([], ([], set()))


def test_a_call_is_found_under_an_alias(repo):
    source = "from agents import function_tool as make\ndef ping(host: str): ...\nmake(ping)\n"
    repo.commit({"network.py": source})
    assert scan(repo).tool("ping")


def test_semgrep_starts_once_for_both_revisions(repo, work, cli):
    repo.commit(FILES)
    repo.write(edit("shop/billing.py", "an order", "a purchase"))
    cli("diff", "--base", "main", "--json")
    assert work()[0] == [5]


@pytest.mark.parametrize("damage", [b"", b"\xff{", b'{"version": 1}'])
def test_a_damaged_cache_is_harmless(repo, damage):
    repo.commit(FILES)
    first = scan(repo)
    stored = list(Path(os.environ["XDG_CACHE_HOME"]).rglob("*.json"))
    assert stored
    for file in stored:
        file.write_bytes(damage)
    assert scan(repo) == first


def test_an_unwritable_cache_is_harmless(repo, monkeypatch):
    repo.commit(FILES)
    monkeypatch.setenv("XDG_CACHE_HOME", str(repo.root / "README.md"))
    assert len(scan(repo).tools) == 3


SERVER = 'from fastmcp import FastMCP\nmcp = FastMCP("jira")\n'
ON_SERVER = 'from jira import mcp\n@mcp.tool()\ndef {}(key: str):\n    """An issue."""\n'
MOUNT = 'from fastmcp import FastMCP\nfrom jira import mcp\nmain = FastMCP("main")\nmain.mount(mcp, prefix="{}")\n'
BINDING = 'import { streamText } from "ai";\nimport { getWeather } from "./weather";\nstreamText({ tools: { %s } });\n'
START = FILES | {"jira.py": SERVER, "issues.py": ON_SERVER.format("get_issue"), "factory.py": FACTORY}
# The forms that each file can take. None is absent.
FORMS = {
    "shop/models.py": [None, "class (", FILES["shop/models.py"].replace("street", "road")],
    "shop/models/__init__.py": [None, FILES["shop/models.py"].replace("street", "lane")],
    "shop/money.py": [None, FILES["shop/money.py"].replace("100", "10")],
    "shop/policy.md": [None, "Refund at will."],
    "main.py": [None, MOUNT.format("jira"), MOUNT.format("tracker")],
    "search.py": [None, ON_SERVER.format("search")],
    "caller.py": [None, "", CALLER.format("ping"), CALLER.format("trace")],
    "web/units.ts": [None, FILES["web/units.ts"].replace("kelvin", "rankine")],
    "web/units.js": [None, FILES["web/units.ts"].replace("kelvin", "delisle")],
    "web/chat.ts": [None, BINDING % "getWeather", BINDING % "weather: getWeather"],
}
STEPS = st.fixed_dictionaries({}, optional={path: st.sampled_from(forms) for path, forms in FORMS.items()})


@settings(max_examples=5)
@given(st.lists(STEPS, min_size=2, max_size=3))
def test_cached_equals_uncached(steps):
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ):
        repo = Repo(Path(folder, "repo"))
        for number, step in enumerate([START, *steps]):
            repo.write({path: text for path, text in step.items() if text is not None or (repo.root / path).exists()})
            os.environ["XDG_CACHE_HOME"] = f"{folder}/kept"
            cached = scan(repo)
            os.environ["XDG_CACHE_HOME"] = f"{folder}/{number}"
            assert number == 0 or cached == scan(repo)
