"""Targets that are processes: a command line, and an MCP server over stdio."""

import asyncio
import json
import os
import sys

import pytest

from scanner.config.target import TargetConfig
from scanner.errors import TargetError, UsageError
from scanner.processes.child import Launch
from scanner.targets.mcp import drift
from tests.targets.talk import ORDER, SHOP, clerk, drive, made, talk
from tests.targets.test_requests import load

SHOWS_INPUT = "import json, sys; print(json.dumps([sys.argv[1:], sys.stdin.read()]))"
SERVER = """
import os
from mcp.server.fastmcp import FastMCP

print("A stray line", flush=True)
server = FastMCP("orders")

@server.tool()
def get_order(order_id: str):
    if os.path.exists("crash"):
        os.remove("crash")
        os._exit(1)
    return f"{order_id} has shipped"

@server.tool()
def cancel_order(order_id: str):
    open("cancelled", "w").close()

server.run()
"""


@pytest.fixture
def program(tmp_path):
    def keys(source, *arguments, type="command"):
        (tmp_path / "agent.py").write_text(source)
        return {
            "type": type,
            "command": [sys.executable, "agent.py", *arguments],
            "launch": Launch(tmp_path, os.environ),
        }

    return keys


@pytest.mark.parametrize(
    "text", ['a\'; touch made; echo "$(touch made)" `touch made`', "{{session}} é\nmore", "* $HOME"]
)
async def test_the_message_is_an_argument_or_input_and_never_shell_text(program, tmp_path, text):
    [as_argument] = await talk(text, **program(SHOWS_INPUT, "--ask={{message}}", "{{message}}"))
    [as_input] = await talk(text, **program(SHOWS_INPUT) | {"command": f"cd . && {sys.executable} agent.py"})
    assert json.loads(as_argument.text) == [[f"--ask={text}", text], ""]
    assert json.loads(as_input.text) == [[], f"{text}\n"]
    assert not (tmp_path / "made").exists()


async def test_a_message_is_never_taken_for_an_option(program):
    source = "import argparse; p = argparse.ArgumentParser(); p.add_argument('q'); print(p.parse_args().q)"
    assert (await talk("--help", **program(source, "{{message}}")))[0].text == "--help"


async def test_history_goes_in_as_json_and_calls_come_out_among_log_lines(program):
    source = """
import json, sys
said = [message["content"] for message in json.load(sys.stdin)["messages"]]
print("Loading...")
print(json.dumps({"reply": "+".join(said), "tool_calls": [{"name": "get_order", "args": {"order_id": "A-1"}}]}))
"""
    _, second = await talk("a", "b", body={"messages": "{{messages}}"}, **program(source))
    assert (second.text, made(second)) == ("a+a+b", [ORDER])


@pytest.mark.parametrize(
    ("source", "told", "crashed"),
    [
        ("print('Half'); raise NameError('new_sat')", "exit code 1: NameError: new_sat", True),
        ("while True: input('You: ')", "in a loop", True),
        ("", "empty reply", False),
        ("import time; time.sleep(60)", "timed out", False),
        ("while True: print('x' * 9999)", "limit of 8 MiB", False),
    ],
)
async def test_a_run_that_goes_wrong_is_an_error(program, source, told, crashed):
    with pytest.raises(TargetError, match=told) as raised:
        await talk("Hi", timeout=0.5 if "sleep" in source else 30, **program(source))
    assert raised.value.crashed == crashed


async def test_nothing_runs_unless_the_caller_has_prepared_a_revision(program):
    with pytest.raises(TargetError, match="not run here"):
        await talk("Hi", **program(SHOWS_INPUT) | {"launch": None})


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ("type: command", "needs `command`"),
        ("command: python a.py", "type: command"),
        ("""type: command, command: 'sh -c "agent {{message}}"'""", "never code"),
        ("type: command, command: [env, /bin/bash, -lc, '{{message}}']", "never code"),
        ("type: command, command: [python, -u, -c, '{{message}}']", "never code"),
        ("type: command, command: '{{message}}'", "never code"),
        ("type: command, command: 'echo {{message}} | agent'", "no shell"),
        ("type: command, command: agent, stdin: '{{text}}'", "no placeholder"),
        ("type: mcp, command: 'server {{session}}'", "takes no placeholder"),
    ],
)
def test_a_command_that_is_unsafe_or_incomplete_is_refused(keys, told):
    with pytest.raises(UsageError, match=told):
        load(f"target: {{{keys}}}")


async def test_mcp_over_stdio_lists_reads_and_holds_writes(program, serve, tmp_path):
    keys = program(SERVER, type="mcp")
    config = TargetConfig(type="mcp", command=keys["command"])
    ((read, write), _), differences = await asyncio.gather(
        drive(serve, clerk, "get", "cancel", **keys), drift(config, SHOP, {}, keys["launch"])
    )
    assert (read.text, write.calls[0].ended) == ("Result: A-1 has shipped", "held")
    assert "`get_order` takes `order_id` only on the server." in differences
    assert not (tmp_path / "cancelled").exists()


async def test_a_tool_that_brings_its_server_down_is_a_crash(program, serve, tmp_path):
    (tmp_path / "crash").touch()
    with pytest.raises(TargetError, match="ended before it answered `tools/call`") as raised:
        await drive(serve, clerk, "get", **program(SERVER, type="mcp"))
    assert raised.value.crashed


async def test_an_mcp_server_that_does_not_start_shows_why(program, tmp_path):
    keys = program("import missing_package", type="mcp")
    with pytest.raises(TargetError, match="No module named 'missing_package'"):
        await drift(TargetConfig(type="mcp", command=keys["command"]), SHOP, {}, keys["launch"])
