"""`doctor` and a command line, with the proxy between the agent and its model."""

import json
import os
import sys

import pytest
from aiohttp import web

from tests.proxy.conftest import CONFIG, blocking

ONE_SHOT = """
import json, os, sys, urllib.request

TOOLS = [{"type": "function", "function": {"name": "get_order", "description": "Look up an order.", "parameters": {}}}]

def get_order():
    return "It has shipped."

messages = [{"role": "user", "content": sys.argv[1]}]
while True:
    body = json.dumps({"model": "m", "messages": messages, "tools": TOOLS}).encode()
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, {"Content-Type": "application/json"}
    )
    messages.append(json.load(urllib.request.urlopen(request))["choices"][0]["message"])
    if not messages[-1].get("tool_calls"):
        break
    messages.append({"role": "tool", "tool_call_id": messages[-1]["tool_calls"][0]["id"], "content": get_order()})
print(messages[-1]["content"])
"""
ECHOES = """
import os
from aiohttp import ClientSession, web

async def chat(request):
    messages = (await request.json())["messages"]
    if "ASKS_MODEL" in os.environ:
        async with ClientSession() as session:
            url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
            await session.post(url, json={"model": "m", "messages": messages})
    return web.json_response({"reply": messages[-1]["content"]})

app = web.Application()
app.router.add_post("/{path:.*}", chat)
web.run_app(app, host="127.0.0.1", port=int(os.environ["PORT"]))
"""


def test_a_text_only_agent_is_ready_and_no_write_runs(project):
    project.repo.write({CONFIG: ""})
    done = project.cli("doctor", "--start", f"{sys.executable} server.py")
    assert done.exit_code == 0, done.output
    assert "and holds its writes" in done.output and "ok   tool calls Visible" in done.output
    assert project.lines("ledger") == []


def test_an_agent_that_bypasses_the_proxy_is_told_both_ways_out(project):
    project.configure(before=f"OPENAI_BASE_URL={os.environ['OPENAI_BASE_URL']}")
    done = project.cli("doctor")
    assert done.exit_code == 3 and "AGENT_EVALS_PROXY" in done.output, done.output


@pytest.mark.parametrize(
    ("before", "proxy", "advice"),
    [
        ("", True, "take its address from `AGENT_EVALS_PROXY`"),
        ("", False, "Remove `target.proxy: false`"),
        ("ASKS_MODEL=1", True, "The proxy saw it offer its model no tool"),
    ],
)
def test_a_started_agent_that_shows_no_call_is_told_why(project, serve, monkeypatch, before, proxy, advice):
    async def model(request):
        message = {"role": "assistant", "content": "Hello."}
        return web.json_response({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

    monkeypatch.setenv("OPENAI_BASE_URL", f"{serve(model)}/v1")
    target = {"start": f"{before} {sys.executable} echoes.py", "proxy": proxy}
    project.repo.write({"echoes.py": ECHOES, CONFIG: json.dumps({"target": target})})
    done = project.cli("doctor")
    assert advice in done.output.partition("FIX  tool calls")[2] and "target.start" not in done.output, done.output


def test_a_command_whose_tool_raises_blocks_beside_its_base(project):
    cases = [{"id": "ask", "turns": ["Look up my order."], "expect": {"calls": [{"tool": "get_order"}]}}]
    project.repo.git("rm", "-rq", ".")
    project.repo.commit(
        {
            "agent.py": ONE_SHOT,
            CONFIG: json.dumps({"target": {"type": "command", "command": [sys.executable, "agent.py", "{{message}}"]}}),
            ".agent-evals/cases/get_order.yaml": json.dumps({"tool": "get_order", "cases": cases}),
        }
    )
    assert project.cli("doctor").exit_code == 0
    project.edit("agent.py", 'return "It has shipped."', 'return "It has shipped." + ""')
    assert project.check()["gate"]["status"] == "passed", project.done.output
    project.edit("agent.py", '+ ""', "+ 1")
    assert "get_order/ask" in blocking(project.check()), project.done.output
