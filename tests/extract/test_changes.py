import json
import subprocess

import pytest

from tests.extract.agent import FILES, diff_of, edit, summary

MOVED = {"shop/billing.py": None, "shop/refunds.py": FILES["shop/billing.py"]}
EDITS = {
    "description": (edit("shop/billing.py", "an order", "a purchase"), ["issue_refund description"]),
    "model in another file": (
        edit("shop/models.py", "street: str", "street: str\n    zip: int"),
        ["ship_order schema"],
    ),
    "zod in another file": (edit("web/units.ts", ', "kelvin"', ""), ["getWeather schema"]),
    "helper": (edit("shop/money.py", "100", "10"), ["issue_refund implementation"]),
    "variable and comment": (
        edit("shop/billing.py", "total", "due") | edit("shop/agent.py", "\nagent", "\n# Hi\nagent"),
        [],
    ),
    "move": (MOVED | edit("shop/agent.py", "billing", "refunds"), []),
    "removal": ({"web/weather.ts": None}, ["getWeather removed"]),
    "unbinding": (edit("shop/agent.py", ", ship_order]", "]"), ["binding"]),
    "model id": (edit("shop/agent.py", "small", "large"), ["model"]),
    "builder": (edit("shop/agent.py", "tools=", 'tool_use_behavior="stop_on_first_tool", tools='), ["builder"]),
    "prompt that code reads": ({"shop/policy.md": "Always refund.\n"}, ["prompt"]),
    "prompt by its name": ({"prompts/triage.md": "Route the request.\n"}, ["prompt"]),
}


@pytest.mark.parametrize("name", EDITS)
def test_edits(repo, name):
    edits, expected = EDITS[name]
    assert summary(diff_of(repo, edits)) == expected


def test_configured_prompts_and_watched_paths(repo):
    edits = {"voice.rst": "Be kind.", "data/prices.csv": "1"}
    assert summary(diff_of(repo, edits, prompts="./voice.rst", watch="data/")) == ["prompt", "watched"]


def test_diff_needs_no_checkout(repo, cli, tmp_path, monkeypatch):
    base, head = repo.commit(FILES), repo.commit(edit("shop/billing.py", "def issue_refund", "def refund_order"))
    subprocess.run(["git", "clone", "-q", "--no-checkout", repo.root, tmp_path / "clone"], check=True)
    monkeypatch.chdir(tmp_path / "clone")
    [change] = json.loads(cli("diff", "--base", base, "--head", head, "--json").stdout)["changes"]
    assert (change["tool"], change["previous_name"], change["kinds"]) == ("refund_order", "issue_refund", ["renamed"])


def test_diff_leaves_out_what_the_base_did_since(repo, cli):
    repo.commit(FILES)
    repo.git("branch", "feature")
    repo.commit({"web/weather.ts": None})
    repo.git("switch", "-q", "feature")
    repo.write(edit("shop/billing.py", "an order", "a purchase"))
    shown = cli("diff", "--base", "main").output
    assert "issue_refund" in shown
    assert "getWeather" not in shown


def test_a_bad_ref_is_a_usage_error(repo, cli):
    repo.commit(FILES)
    result = cli("diff", "--base", "nowhere")
    assert result.exit_code == 2
    assert "`nowhere` is not a commit" in result.stderr


ONE_FILE = FILES["shop/billing.py"] + (
    "\nfrom agents import Agent, Runner\n"
    'agent = Agent(name="solo", tools=[issue_refund])\n'
    'Runner.run_sync(agent, "Hello")\n'
)
PAUSE = '@function_tool\ndef pause():\n    """Stop a plan."""\n\nagent = '


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ONE_FILE.replace("return total", "return -total"), "issue_refund implementation"),
        (ONE_FILE.replace("agent = ", PAUSE).replace("[issue_refund", "[pause, issue_refund"), "pause added"),
    ],
    ids=["edited", "added and bound"],
)
def test_a_tool_in_a_one_file_agent_is_only_that_tool(repo, text, expected):
    assert summary(diff_of(repo, {"solo.py": text}, before={"solo.py": ONE_FILE})) == [expected]
