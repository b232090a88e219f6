"""`--start` through the real commands, with an agent that shows its own calls and has no model."""

import json
import sys
import venv

import pytest

CONFIG = ".agent-evals/config.yaml"
TOOLS = '''
from agents import function_tool

@function_tool
def get_order(order_id: str) -> dict:
    """Look up an order."""
    return {"id": order_id}
'''
SERVER = """
import json, os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from choice import TOOL

class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200 if self.path == os.environ.get("AT", "/") else 404)
        self.end_headers()
        calls = [{"name": TOOL, "arguments": {"order_id": "A-1"}}]
        self.wfile.write(json.dumps({"reply": "Done.", "tool_calls": calls}).encode())

ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Chat).serve_forever()
"""
CASES = """
tool: get_order
cases: [{id: status, turns: ["Where is order A-1?"], expect: {calls: [{tool: get_order}]}}]
"""


@pytest.fixture
def start(repo, tmp_path):
    """The command, which also notes each start. The pull request edits the tool's body."""
    files = {"tools.py": TOOLS, "server.py": SERVER, "choice.py": "TOOL = 'get_order'"}
    repo.commit(files | {".agent-evals/cases/get_order.yaml": CASES, CONFIG: "target: {proxy: false}"})
    repo.write({"tools.py": TOOLS.replace('"id"', '"number"')})
    return f"echo >> {tmp_path}/starts; {sys.executable} server.py"


def check(cli, *args):
    return json.loads(cli("check", "--base", "main", "--json", *args).stdout)


def starts(tmp_path):
    return len((tmp_path / "starts").read_text())


def test_a_pass_starts_only_the_head_and_leaves_the_tree_alone(start, repo, cli, tmp_path):
    before = repo.git("status", "--porcelain", "--ignored"), repo.git("worktree", "list")
    assert check(cli, "--start", start)["gate"]["status"] == "passed"
    assert starts(tmp_path) == 1
    assert (repo.git("status", "--porcelain", "--ignored"), repo.git("worktree", "list")) == before


def test_a_failure_starts_the_base_as_a_live_baseline(start, repo, cli, tmp_path):
    repo.write({"choice.py": "TOOL = 'get_invoice'"})
    report = check(cli, "--start", start)
    [result] = [result for result in report["results"] if result["case"] == "get_order/status"]
    assert (report["gate"]["status"], report["baseline"]["kind"], result["regression"]) == ("failed", "live", True)
    assert starts(tmp_path) == 2


def test_a_base_that_imports_the_heads_code_excuses_nothing(start, repo, cli):
    repo.git("stash")
    repo.commit({"server.py": f"import sys; sys.path.insert(0, '{repo.root}')\n{SERVER}"})
    repo.git("stash", "pop")
    repo.write({"choice.py": "TOOL = 'get_invoice'"})
    report = check(cli, "--start", start)
    assert report["gate"]["status"] in ("failed", "incomplete")
    assert any("The baseline is stale" in reason for reason in report["gate"]["reasons"])
    assert "known_failure" not in [result["status"] for result in report["results"]]


@pytest.mark.parametrize("command", ["cd {root} && {python} -E -B server.py", "{python} -E -B {root}/server.py"])
def test_a_base_that_is_run_from_the_checkout_excuses_nothing_in_any_language(start, repo, cli, command):
    repo.write({"choice.py": "TOOL = 'get_invoice'"})
    report = check(cli, "--start", command.format(root=repo.root, python=sys.executable))  # -E: without our hook.
    assert any("The baseline is stale" in reason for reason in report["gate"]["reasons"])


def test_an_interpreter_inside_the_checkout_is_not_the_heads_code(start, repo, cli):
    venv.create(repo.root / ".venv", symlinks=True)
    repo.write({"choice.py": "TOOL = 'get_invoice'", ".git/info/exclude": ".venv"})
    report = check(cli, "--start", f"{repo.root}/.venv/bin/python server.py")
    assert any(result.get("regression") for result in report["results"])


def test_the_shell_expands_the_configs_command_and_the_path_applies(start, repo, cli):
    repo.git("stash")
    target = {"start": f'test -n "${{PORT}}" && export AT=/chat && {{ {start}; }}', "path": "/chat", "proxy": False}
    repo.commit({CONFIG: json.dumps({"target": target})})
    assert json.loads(cli("run", "--json").stdout)["gate"]["status"] == "passed"


def test_a_pull_request_cannot_choose_the_command(start, repo, cli, tmp_path):
    repo.write({CONFIG: json.dumps({"target": {"start": start}})})
    check(cli)
    assert not (tmp_path / "starts").exists()


def test_a_failed_start_is_incomplete_and_shows_its_log_redacted(start, cli, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "hunter22")
    done = cli("check", "--base", "main", "--start", "echo cannot sign in with $DB_PASSWORD; exit 4")
    assert done.exit_code == 3
    assert "exit code 4" in done.output
    assert "cannot sign in with [redacted]" in done.output
    assert "hunter22" not in done.output


def test_update_tries_new_cases_on_a_started_agent(start, repo, cli, tmp_path):
    repo.commit({".agent-evals/cases/get_order.yaml": None})
    assert "Tried" in cli("update", "--start", start).stdout
    assert starts(tmp_path) == 1
