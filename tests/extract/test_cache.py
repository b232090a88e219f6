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
            done = [len(call.args[0]) for call in run.call_args_list], {call.args[2] for call in read.call_args_list}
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
START = FILES | {"jira.py": SERVER, "issues.py": ON_SERVER.format("get_issue")}
# The forms that each file can take. None is absent.
FORMS = {
    "shop/models.py": [None, "class (", FILES["shop/models.py"].replace("street", "road")],
    "shop/models/__init__.py": [None, FILES["shop/models.py"].replace("street", "lane")],
    "shop/money.py": [None, FILES["shop/money.py"].replace("100", "10")],
    "shop/policy.md": [None, "Refund at will."],
    "main.py": [None, MOUNT.format("jira"), MOUNT.format("tracker")],
    "search.py": [None, ON_SERVER.format("search")],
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
