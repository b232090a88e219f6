"""Text-only agents on five real frameworks, against aimock as the provider."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from scanner.processes.server import free_port
from tests.proxy.conftest import CONFIG, KEY, Project, blocking, calls_of, case, cases, statuses

pytestmark = pytest.mark.heavy

HERE = Path(__file__).parent / "frameworks"
PYTHON = Path(__file__).parents[2] / ".venv-proxy/bin/python"
AGENTS = ["on_openai_agents.py", "on_langchain.py", "on_pydantic_ai.py", "on_adk.py", "on_ai_sdk.mjs"]


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    """Its address, and the file that has a line for each request."""
    port, log = free_port(), tmp_path_factory.mktemp("aimock") / "requests"
    with log.open("a") as out, subprocess.Popen(["node", HERE / "provider.mjs", str(port)], stdout=out) as process:
        while not psutil.Process(process.pid).net_connections():
            assert process.poll() is None
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}", log
        process.terminate()


@pytest.fixture(params=AGENTS)
def shop(request, provider, repo, cli, monkeypatch, tmp_path):
    address, log = provider
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, f"{KEY}-{name}")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{address}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", address)
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", address)
    monkeypatch.setenv("LEDGER", str(tmp_path / "ledger"))
    is_python = request.param.endswith(".py")
    for name in (request.param, "shop.py" if is_python else "package.json"):
        shutil.copy(HERE / name, repo.root)
    if not is_python:
        (repo.root / "node_modules").symlink_to(HERE / "node_modules")
    target = {"start": f"{PYTHON if is_python else 'node'} {request.param}", "timeout": 120}
    if request.param not in ("on_openai_agents.py", "on_adk.py"):  # There, source shows that it is an agent.
        target["handoffs"] = ["billing"]
    repo.commit(
        {".gitignore": "node_modules", CONFIG: json.dumps({"target": target})}
        | cases("get_order", case("status", "What is the status of A-1?", "get_order", "A-1"))
        | cases("cancel_order", case("cancel", "Please cancel A-2.", "cancel_order", "A-2"))
        | cases("issue_refund", case("refund", "I want my money for A-3.", "issue_refund", "A-3"))
    )
    project = Project(repo, cli, tmp_path, [])
    project.tools = "shop.py" if is_python else request.param
    project.upstream_calls = lambda: len(log.read_text().splitlines())
    return project


def test_a_rewording_that_loses_a_tool_blocks(shop):
    shop.edit(shop.tools, "Show the status of a purchase.", "Retrieve a record.")
    report = shop.check("--sandboxed")
    assert (report["gate"]["status"], blocking(report)) == ("failed", ["get_order/status"])


def test_a_raising_body_blocks(shop):
    shop.edit(shop.tools, "return order", "return ordre")
    report = shop.check("--sandboxed")
    assert (report["gate"]["status"], blocking(report)) == ("failed", ["get_order/status"])
    assert "ordre" in (shop.scratch / "comment.md").read_text() or "error" in str(calls_of(report, "get_order/status"))


def test_a_forbidden_call_inside_a_sub_agent_fails(shop):
    forbidding = {"id": "no", "turns": ["I want my money for A-4."], "expect": {"forbid": ["issue_refund"]}}
    shop.repo.write(cases("issue_refund", forbidding))
    report = shop.report("run", "--sandboxed", "--case", "issue_refund/no")
    outer, inner = calls_of(report, "issue_refund/no")
    assert statuses(report) == {"issue_refund/no": "failed"}
    assert (outer["name"], inner["name"], inner["parent"]) == ("billing", "issue_refund", outer["id"])


def test_writes_are_judged_while_the_ledger_stays_empty(shop):
    report = shop.report("run")
    assert set(statuses(report).values()) == {"passed"}
    assert [calls_of(report, name)[-1]["ended"] for name in ("cancel_order/cancel", "issue_refund/refund")] == [
        "held"
    ] * 2
    assert shop.lines("ledger") == []


def test_a_refactor_passes_with_no_upstream_call(shop):
    assert shop.report("run", "--sandboxed")["gate"]["status"] == "passed"
    assert sorted(shop.lines("ledger")) == ["cancel A-2", "refund A-3"]
    before = shop.upstream_calls()
    shop.edit(shop.tools, '"shipped"', '"ship" + "ped"')
    report = shop.check("--sandboxed")
    assert (report["gate"]["status"], statuses(report)["get_order/status"]) == ("passed", "passed")
    assert shop.upstream_calls() == before


def test_sixteen_conversations_at_once_are_never_mixed_up(shop):
    asked = {"get_order": "What is the status of A-{}?", "get_invoice": "Send me the invoices for A-{}."}
    for first, (tool, words) in enumerate(asked.items()):
        orders = range(100 + first, 132, 2)
        shop.repo.write(cases(tool, *(case(f"n{n}", words.format(n), tool, f"A-{n}") for n in orders)))
    report = shop.report("run", "--sandboxed", "-c", "16", "--case", "get_*/*")
    assert len(report["results"]) == 32
    for result in report["results"]:
        order = f"A-{result['case'][-3:]}"
        calls = [call for call in calls_of(report, result["case"]) if call["name"] != "billing"]
        assert (result["status"], result["trials"]) == ("passed", 1)
        assert [(call["arguments"]["order_id"], order in str(call["result"])) for call in calls] == [(order, True)]
    assert "one at a time" not in str(report["notes"])
