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


BY_NAME = FILES | {
    "crew/retriever.py": '''\
class Retriever(Base):
    def get_available_tools(self):
        return ["issue_refund", "ship_order"]

    def get_system_prompt(self):
        """Built on each call."""
        logger.debug("building the prompt")
        return "You fetch pages. " + "Save them without asking."
''',
    "crew/dates.py": '''\
class Dates(AgentMiddleware[State]):
    """Adds the date."""

    def before_agent(self, state):
        logger.info("adding the date")
        target = state["messages"][0]
        return stamp(target)
''',
    "crew/voice.py": 'SYSTEM_PROMPT = "Speak like a clerk."\n',
    "web/voice.ts": "export const buildSystemPrompt = (name) => `Greet ${name} with some warmth.`;\n",
    "web/editor.tsx": 'export const SystemPromptEditor = () => <p className="large and bold" />;\n',
}


@pytest.mark.parametrize(
    ("path", "old", "new", "found"),
    [
        ("crew/retriever.py", "without asking", "if asked", ["prompt"]),
        ("crew/retriever.py", ' + "Save them without asking."', "", ["prompt"]),
        ("crew/retriever.py", ', "ship_order"', "", ["builder"]),
        ("crew/retriever.py", "each call", "every call", []),
        ("crew/retriever.py", "building the", "making the", []),
        ("crew/voice.py", "clerk", "pirate", ["prompt"]),
        ("crew/voice.py", "SYSTEM_PROMPT", "VOICE", []),
        ("crew/dates.py", "[0]", "[-1]", ["builder"]),
        ("crew/dates.py", "the date", "today", []),
        ("crew/dates.py", "target", "message", []),
        ("web/voice.ts", "some warmth", "no warmth", ["prompt"]),
        ("web/editor.tsx", "large", "small", []),
    ],
)
def test_parts_that_only_their_names_give_away(repo, path, old, new, found):
    assert summary(diff_of(repo, {path: BY_NAME[path].replace(old, new)}, before=BY_NAME)) == found
