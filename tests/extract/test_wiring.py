import pytest

from tests.extract.agent import FILES, diff_of, summary

BEFORE = FILES | {
    "server.py": """\
from agents import RunConfig, Runner
from shop.agent import agent

TURNS = 8

async def chat(message):
    print("asked")
    return await Runner.run(agent, message, max_turns=TURNS, run_config=RunConfig(model="large"))
""",
    "desk/app.py": 'from fastmcp import FastMCP\nmcp = FastMCP("desk")\n',
    "desk/tools/__init__.py": "from . import tickets\n",
    "desk/tools/tickets.py": 'from desk.app import mcp\n@mcp.tool()\ndef close(ticket: int):\n    """Close it."""\n',
    "desk/main.py": "from desk.app import mcp\nfrom desk import tools\nmcp.run()\n",
    "web/agent.ts": 'import { Agent } from "@openai/agents";\nexport const agent = new Agent({ name: "web" });\n',
    "web/route.ts": """\
import "./weather";
import { agent } from "./agent";
const options = { maxTurns: 8 };
export const POST = (input) => { console.log("asked"); return run(agent, input, options); };
""",
}


@pytest.mark.parametrize(
    ("path", "old", "new", "counts"),
    [
        ("server.py", "large", "tiny", True),
        ("server.py", "TURNS = 8", "TURNS = 1", True),
        ("server.py", "TURNS = 8", "TURNS = 8\nagent.tools = []", True),
        ("server.py", "asked", "heard", False),
        ("server.py", "message", "text", False),
        ("desk/main.py", "from desk import tools\n", "", True),
        ("desk/tools/__init__.py", "from . import tickets\n", "", True),
        ("desk/main.py", "mcp.run()", "mcp.run()  # Serve.", False),
        ("web/route.ts", "8", "1", True),
        ("web/route.ts", "const options", "agent.tools = [];\nconst options", True),
        ("web/route.ts", 'import "./weather";\n', "", True),
        ("web/route.ts", "asked", "heard", False),
        ("web/route.ts", "input", "text", False),
    ],
)
def test_code_around_the_agent(repo, path, old, new, counts):
    diff = diff_of(repo, {path: BEFORE[path].replace(old, new)}, before=BEFORE)
    assert diff.changes == []
    assert bool(summary(diff)) == counts
