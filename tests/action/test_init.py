import os
import pty
import subprocess
import sys

import pytest
import yaml

from scanner.cli.init import WORKFLOW
from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.config.schema import DEFAULT_PATH
from tests.action.project import tools
from tests.action.workflows import starter

MCP_SERVER = '''
from mcp.server.fastmcp import FastMCP

server = FastMCP("orders")

@server.tool()
def get_order(order_id: str):
    """Look an order up."""
'''


def target(repo):
    return parse_config((repo.root / DEFAULT_PATH).read_bytes(), DEFAULT_PATH, Options(), {}).target


def test_with_no_answer_the_gate_is_static_and_one_edit_from_running(repo, cli):
    repo.commit({"tools.py": tools()})
    done = cli("init")
    assert done.exit_code == 0 and "Found 2 tools" in done.output
    assert target(repo) is None and (repo.root / WORKFLOW).read_text() == starter(None)
    config = (repo.root / DEFAULT_PATH).read_text()
    repo.write({DEFAULT_PATH: config.replace("# target:", "target:").replace("\n#   ", "\n  ", 8)})
    assert target(repo).is_located and not target(repo).sandboxed


def test_the_framework_and_the_host_are_found(repo, cli):
    repo.commit({"server.py": MCP_SERVER, "vercel.json": "{}"})
    cli("init", "--sandboxed")
    assert (target(repo).type, target(repo).path, target(repo).sandboxed) == ("mcp", "/mcp", True)
    assert (repo.root / WORKFLOW).read_text() == starter("auto")


@pytest.mark.parametrize("name", ["* - api PR #*", "Preview – shop: eu", "no"])
def test_what_is_typed_is_what_the_files_say(repo, cli, name):
    url = "https://staging.example.com/chat?a=b#c"
    cli("init", "--preview-environment", name, "--target-url", url, "--type", "openai")
    steps = yaml.safe_load((repo.root / WORKFLOW).read_text())["jobs"]["evals"]["steps"]
    assert (steps[1]["with"], target(repo).url, target(repo).type) == ({"preview-environment": name}, url, "openai")


def test_a_key_in_the_address_becomes_a_variable(repo, cli):
    keys = {"AGENT_SECRET": "hunter22", "AGENT_SECRET_2": "Zk3" * 9}
    url = "https://staging.example.com/chat?token={}&v=2&code={}".format(*keys.values())
    output = cli("init", "--target-url", url).output
    config, workflow = (repo.root / DEFAULT_PATH).read_text(), (repo.root / WORKFLOW).read_text()
    assert not any(key in output + config + workflow for key in keys.values()) and "AGENT_SECRET_2" in output
    assert parse_config(config.encode(), DEFAULT_PATH, Options(), keys).target.url == url
    assert yaml.safe_load(workflow)["jobs"]["evals"]["steps"][1]["env"].keys() == keys.keys()


@pytest.mark.parametrize("url", ["staging.example.com", "https://me:hunter22@staging.example.com"])
def test_a_bad_address_writes_nothing(repo, cli, url):
    assert cli("init", "--target-url", url).exit_code == 2
    assert repo.git("status", "--short") == ""


@pytest.mark.parametrize(
    "files",
    [
        {DEFAULT_PATH: "name: mine", WORKFLOW: "mine"},
        {"agenteval.yaml": "name: mine", ".github/workflows/ci.yaml": "- uses: org/agent-evals@v1"},
    ],
)
def test_nothing_is_overwritten_or_doubled(repo, cli, files):
    repo.commit(files)
    assert cli("init", "--sandboxed").output.count("Kept") == 2
    assert repo.git("status", "--short") == ""


def test_at_a_terminal_it_asks_about_the_sandbox_first(repo):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\nnot a url\nhttps://staging.example.com\n")
    command = [sys.executable, "-c", "from scanner.cli import main; main()", "init"]
    shown = subprocess.run(command, stdin=terminal, capture_output=True, text=True, check=True).stdout
    os.close(keyboard)
    os.close(terminal)
    assert shown.index("sandboxed") < shown.index("Where") < shown.index("Found")
    assert (target(repo).sandboxed, target(repo).url, target(repo).path) == (
        True,
        "https://staging.example.com",
        "/chat",
    )


NEXT_ROUTE = """
import { streamText, tool } from "ai";
const coin = tool({ description: "Get a coin's price.", inputSchema: z.object({}) });
const greeting = tool({ description: "Greet the user.", inputSchema: z.object({}) });
export const POST = () => streamText({ model: "small", tools: { coin, greeting } });
"""


def test_a_next_route_is_the_path_and_likely_reads_are_offered(repo, cli):
    raw = '[{"name": "get_time", "description": "The time.", "input_schema": {"type": "object"}}]'
    repo.commit({"app/(chat)/api/search/route.ts": NEXT_ROUTE, "tools.json": raw, "vercel.json": "{}"})
    assert "1 tool that may only read" in cli("init").output
    assert (target(repo).type, target(repo).path) == ("vercel_ai", "/api/search")
    confirmed = (repo.root / DEFAULT_PATH).read_text().replace("# tools:\n#   ", "tools:\n  ")
    assert yaml.safe_load(confirmed)["tools"] == {"coin": {"effect": "read"}}


@pytest.mark.parametrize("flags", [(), ("--provider", "openai")])
def test_a_key_in_the_environment_is_offered_and_used_only_if_chosen(repo, cli, monkeypatch, flags):
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-real-key")
    output = cli("init", *flags).output
    provider = parse_config((repo.root / DEFAULT_PATH).read_bytes(), DEFAULT_PATH, Options(), {}).provider
    assert (provider and provider.name) == (flags[1] if flags else None)
    assert ("OPENAI_API_KEY is set" in output) == (not flags)
    assert "provider: {name: openai}" in (repo.root / ".agent-evals/config.yaml").read_text()
