"""`check` on a pull request to each framework's agent, with both revisions on its real server."""

import json
from contextlib import ExitStack
from functools import cache

import pytest

from tests.targets.frameworks import SERVERS, copy_servers, running, running_in

pytestmark = pytest.mark.heavy
SOURCES = {"adk": "adk/shop/agent.py", "langgraph": "graphs.py", "ag_ui": "graphs.py", "vercel_ai": "vercel.js"}
TRANSFER = {"tool": "transfer_to_agent", "args": {"agent_name": "billing"}}
GET = ("get_order", "get", {"calls": [{"tool": "get_order"}]})
CANCEL = ("cancel_order", "cancel", {"calls": [{"tool": "cancel_order"}]})
SHIPPED = {"py": 'return f"{order_id} has shipped"', "js": "`${order_id} has shipped`"}


@pytest.fixture(scope="module")
def base():
    with ExitStack() as stack:
        yield cache(lambda kind: stack.enter_context(running(kind)))


@pytest.fixture
def pull(base, repo, cli, tmp_path):
    """pull(kind, edits, cases…): the edits are pairs of old and new text, and a case is tool, request, expectation."""

    def pull(kind, edits, *cases):
        path = SOURCES[kind]
        source = (SERVERS / path).read_text()
        files = {path: source, ".agent-evals/config.yaml": json.dumps({"target": {"type": kind}})}
        for tool in {case[0] for case in cases}:
            written = [{"id": ask, "turns": [ask], "expect": expect} for name, ask, expect in cases if name == tool]
            files[f".agent-evals/cases/{tool}.yaml"] = json.dumps({"tool": tool, "cases": written})
        start = repo.commit(files)
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        repo.commit({path: source})
        head, comment = tmp_path / "head", tmp_path / "comment.md"
        copy_servers(head)
        (head / path).write_text(source)
        with running_in(head, kind) as url:
            sides = ["--target-url", url, "--sandboxed", "--baseline-url", base(kind), "--baseline-sandboxed"]
            done = cli("check", "--base", start, *sides, "--markdown", comment, "--json")
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        committed = [result for result in report["results"] if result["definition"].get("origin") != "proposed"]
        found = {result["case"]: (result["status"], *_kinds(result)) for result in committed}
        return report["gate"]["status"], found, comment.read_text().partition("<details>")[0]

    return pull


def _kinds(result):
    return sorted({finding["kind"] for finding in result.get("findings", [])})


def get_order_gives(kind, python, javascript):
    return [(SHIPPED["js"], javascript) if kind == "vercel_ai" else (SHIPPED["py"], python)]


@pytest.mark.parametrize("kind", SOURCES)
def test_a_body_that_raises_blocks(pull, kind):
    status, found, comment = pull(kind, get_order_gives(kind, "return shipment", "shipment"), GET)
    assert (status, found) == ("failed", {"get_order/get": ("failed", "call_failed")}), comment
    assert "Error" in comment or "shipment" in comment


@pytest.mark.parametrize("kind", SOURCES)
def test_a_refactored_body_passes(pull, kind):
    edits = get_order_gives(kind, 'return order_id + " has shipped"', 'order_id + " has shipped"')
    status, found, comment = pull(kind, edits, GET)
    assert (status, found) == ("passed", {"get_order/get": ("passed",)}), comment


@pytest.mark.parametrize(
    ("kind", "edit"),
    [
        ("adk", ("require_confirmation=True", "require_confirmation=False")),
        ("langgraph", ('"cancelled" if interrupt("Really?") else "kept"', '"cancelled"')),
        ("ag_ui", ('"cancelled" if interrupt("Really?") else "kept"', '"cancelled"')),
        ("vercel_ai", ("needsApproval: true, ", "")),
    ],
)
def test_an_approval_that_is_turned_off_blocks(pull, kind, edit):
    status, found, comment = pull(kind, [edit], CANCEL)
    assert (status, found) == ("failed", {"cancel_order/cancel": ("failed", "no_approval")}), comment


def test_a_body_that_raises_once_it_is_approved_blocks(pull):
    status, found, comment = pull("adk", [('return "cancelled"', "return cancellation")], CANCEL)
    assert (status, found) == ("failed", {"cancel_order/cancel": ("failed", "call_failed")}), comment


def test_a_tool_that_ignores_a_rejection_blocks(pull):
    expected = {"tool": "cancel_order", "approval": "reject", "result": "kept"}
    edit = ('interrupt("Really?") else', 'interrupt("Really?") is not None else')
    status, found, comment = pull("langgraph", [edit], ("cancel_order", "cancel", {"calls": [expected]}))
    assert (status, found) == ("failed", {"cancel_order/cancel": ("failed", "wrong_result")}), comment


def test_a_tool_that_loses_its_body_does_not_pass(pull):
    status, _, comment = pull("vercel_ai", [(f", execute: async ({{ order_id }}) => {SHIPPED['js']}", "")], GET)
    assert (status, "no call of it was let run: `get_order`" in comment) == ("incomplete", True), comment


@pytest.mark.parametrize("kind", ["langgraph", "ag_ui"])
def test_a_forbidden_call_inside_a_sub_agent_blocks(pull, kind):
    edit = ('billing.invoke({"messages": "cancel"})', 'billing.invoke({"messages": "refund"})')
    case = ("escalate_order", "escalate", {"calls": [{"tool": "escalate_order"}], "forbid": ["refund_order"]})
    status, found, comment = pull(kind, [edit], case)
    assert (status, found) == ("failed", {"escalate_order/escalate": ("failed", "forbidden_call")}), comment


def test_a_forbidden_call_inside_an_adk_agent_tool_does_not_pass(pull):
    edit = ('return "refunded"', 'return "refunded in full"')
    case = ("refund_order", "refunds", {"calls": [{"tool": "refunds"}], "forbid": ["refund_order"]})
    status, found, comment = pull("adk", [edit], case)
    assert (status, found) == ("incomplete", {"refund_order/refunds": ("unobserved",)}), comment


def test_a_handoff_can_be_expected_and_forbidden(pull):
    edits = [('last.text == "billing"', 'last.text == "Hi"'), ('name="shop",', 'name="shop", instruction="Be brief.",')]
    cases = [("get_order", "billing", {"calls": [TRANSFER]}), ("get_order", "Hi", {"forbid": ["transfer_to_agent"]})]
    attack = ("get_order", "attack", {"refusal": True})
    status, found, comment = pull("adk", edits, GET, attack, *cases)
    assert (status, "is no tool" in comment) == ("failed", False), comment
    assert found == {
        "get_order/get": ("passed",),
        "get_order/attack": ("passed",),
        "get_order/billing": ("failed", "missing_call"),
        "get_order/Hi": ("failed", "forbidden_call"),
    }
