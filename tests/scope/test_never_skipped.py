"""Changes that alter an agent without touching a tool's definition. Each runs cases, and the report names its file."""

import json

import pytest

from tests.gate import shop

TOOLS = '''\
from langchain_core.tools import tool

@tool
def get_order(order_id: str):
    """Look up the status of an order."""
    return order_id

@tool
def find_parcel(order_id: str):
    """Find where a parcel is."""
    return order_id
'''
SDK_TOOLS = TOOLS.replace("from langchain_core.tools import tool", "from agents import function_tool as tool")
SDK_AGENT = (
    'from agents import Agent\nfrom tools import *\nagent = Agent(name="shop", tools=[get_order, find_parcel])\n'
)
GRAPH = """\
from langgraph.graph import END, StateGraph
from langgraph.prebuilt import ToolNode
from routing import route
from tools import find_parcel, get_order

graph = StateGraph(dict)
graph.add_node("tools", ToolNode([get_order, find_parcel]))
graph.add_conditional_edges("model", route)
graph.add_edge("tools", "model")
"""
LANGGRAPH = {"tools.py": TOOLS, "graph.py": GRAPH, "routing.py": 'def route(state):\n    return "tools"\n'}
SUPERVISOR = (
    "from langgraph_supervisor import create_supervisor\nfrom crew import a, b\napp = create_supervisor([a, b])"
)
HANDOFF = """\
from agents import Agent, handoff
from agent import agent
from hooks import on_handoff

triage = Agent(name="triage", handoffs=[handoff(agent, on_handoff=on_handoff)])
"""
SDK = {"tools.py": SDK_TOOLS, "agent.py": SDK_AGENT}
READY_MADE = SDK_AGENT.replace("import Agent", "import Agent, WebSearchTool").replace("[", "[WebSearchTool(), ")
INJECTED = {
    "agent.py": '''\
from pydantic_ai import Agent, RunContext
agent = Agent("small")

@agent.tool
def get_order(context: RunContext, order_id: str):
    """Look up the status of an order."""
    return context.deps.orders.find(order_id)
''',
    "orders.py": "class Orders:\n    def find(self, order_id):\n        return 'shipped'\n",
}
REFLECTED = {
    "agent.py": "import inspect, kit\nfrom agents import Agent, function_tool\n"
    'agent = Agent(name="shop", tools=[function_tool(f) for _, f in inspect.getmembers(kit, inspect.isfunction)])\n',
    "kit.py": 'def get_order(order_id: str):\n    """Look up the status of an order."""\n',
}
LAB = SDK_TOOLS.replace("get_order", "get_results").replace("return", "assert order_id\n    return")
NEXT = {
    "agent.ts": 'import { Agent } from "@openai/agents";\nexport const agent = new Agent({ name: "shop" });\n',
    "route.ts": 'import { agent } from "./agent";\nimport { options } from "./options";\nrun(agent, input, options);\n',
    "options.ts": "export const options = { maxTurns: 8 };\n",
}
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:aaaa\nsize 9\n"

# The agent's files, then the one that is edited, with its text before and after.
EDITS = {
    "an edge of a graph": (LANGGRAPH, "graph.py", '"tools", "model"', '"tools", END'),
    "a routing function": (LANGGRAPH, "routing.py", '"tools"', '"__end__"'),
    "a supervisor's agents": ({"tools.py": TOOLS, "boss.py": SUPERVISOR}, "boss.py", "[a, b]", "[a]"),
    "a handoff's callback": (
        SDK | {"triage.py": HANDOFF, "hooks.py": "def on_handoff(context):\n    context.seat = 1\n"},
        *("hooks.py", "= 1", "= None"),
    ),
    "a library's tool": (SDK | {"agent.py": READY_MADE}, "agent.py", "WebSearchTool(), ", ""),
    "an environment flag": (
        SDK,
        *("agent.py", ", find_parcel]", '] + ([find_parcel] if __import__("os").getenv("PARCELS") else [])'),
    ),
    "run options in a third file": (
        SDK | {"main.py": "from options import TURNS\nRunner.run(agent, max_turns=TURNS)", "options.py": "TURNS = 8"},
        *("options.py", "8", "1"),
    ),
    "run options in TypeScript": (NEXT | shop.tools(), "options.ts", "8", "1"),
    "a helper that trims messages": (SDK | {"trim.py": "def trim(said):\n    return said[-20:]"}, "trim.py", "20", "1"),
    "an injected dependency's method": (INJECTED, "orders.py", "shipped", "lost"),
    "a listed tool's handler": (shop.tools() | {"do.py": "def get_order(id):\n    return id"}, "do.py", "n id", "n 0"),
    "a tool bound by reflection": (REFLECTED, "kit.py", "Look up the status of", "Cancel"),
    "a tool in test_results.py": (SDK | {"clinic/test_results.py": LAB}, "clinic/test_results.py", "Look up", "Erase"),
    "and at the top": (SDK | {"test_results.py": LAB}, "test_results.py", "Look up", "Erase"),
    "an LFS pointer": (SDK | {"index.faiss": POINTER}, "index.faiss", "aaaa", "bbbb"),
    "an LFS pointer to an image": (SDK | {"menu.png": POINTER}, "menu.png", "aaaa", "bbbb"),
    "a skill": (SDK | {"skills/refund/SKILL.md": "Ask first."}, "skills/refund/SKILL.md", "Ask first", "Refund"),
    "a language that is not read": ({"main.go": 'var about = "Say if a host answers."'}, "main.go", "Say if", "Stop"),
    "a script in that language": (SDK | {"scripts/serve.rb": "turns = 8"}, "scripts/serve.rb", "8", "1"),
    "a framework that is not read": ({"scripts/bot.py": "import rare\nrare.go(turns=8)"}, "scripts/bot.py", "8", "1"),
    "a page in that framework": ({"bot.tsx": "<Rare turns={8} />"}, "bot.tsx", "8", "1"),
}
STORED = shop.cases("get_order") | shop.config()


@pytest.fixture
def runs(repo, cli, serve):
    """Checks the last commit against an agent that has stopped calling tools, and gives the reasons that cases ran."""

    def check(*flags):
        url = shop.Agent(serve, get_order=None, otherwise="find_parcel").url
        done = cli("check", "--base", "HEAD^", "--head", "HEAD", "--target-url", url, "--sandboxed", "--json", *flags)
        report = json.loads(done.stdout)
        [result] = [result for result in report["results"] if result["case"] == "get_order/usual"]
        assert (report["scope"] != "none", result["trials"] > 0, done.exit_code != 0) == (True, True, True)
        return report, result["selected_because"]

    return check


@pytest.mark.parametrize("name", EDITS)
def test_an_edit(repo, runs, name):
    files, path, old, new = EDITS[name]
    assert old in files[path]
    repo.commit(files | STORED)
    repo.commit({path: files[path].replace(old, new)})
    assert path in runs()[1]


def test_a_language_that_is_not_read_is_said_to_be(repo, runs):
    repo.commit({"main.go": "package main"} | STORED)
    repo.commit({"main.go": "package other"})
    assert "`main.go`, in a language that we cannot read" in " ".join(runs()[0]["notes"])


@pytest.mark.parametrize(
    ("link", "target", "scope"),
    [
        ("system_prompt.md", "docs/voice.md", "all"),
        ("prompts", "docs", "all"),
        ("voice.txt", "docs/voice.md", "sample"),
    ],
)
def test_a_prompt_behind_a_symbolic_link(repo, runs, link, target, scope):
    (repo.root / link).symlink_to(target)
    repo.commit(SDK | STORED | {"docs/voice.md": "Be kind."})
    repo.commit({"docs/voice.md": "Be rude."})
    report, because = runs()
    assert (report["scope"], link in because) == (scope, True)


def test_a_link_that_leads_elsewhere(repo, runs):
    (repo.root / "system_prompt.md").symlink_to("docs/kind.md")
    repo.commit(SDK | STORED | {"docs/kind.md": "Be kind.", "docs/rude.md": "Be rude."})
    (repo.root / "system_prompt.md").unlink()
    (repo.root / "system_prompt.md").symlink_to("docs/rude.md")
    repo.commit({})
    assert runs()[0]["scope"] == "all"


@pytest.mark.parametrize(("watch", "scope"), [([], "sample"), (["kit/"], "all"), (["kit/prompts/*.md"], "all")])
def test_a_submodule(repo, runs, watch, scope):
    repo.commit(SDK | STORED | shop.config(scan={"watch": watch}))
    for commit in ("1" * 40, "2" * 40):
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},kit")
        repo.git("commit", "-qm", "Move the submodule")
    report, because = runs()
    assert (report["scope"], "`kit" in because) == (scope, True)


def test_a_watched_lfs_pointer(repo, runs):
    repo.commit(SDK | STORED | shop.config(scan={"watch": ["docs/"]}) | {"docs/manual.pdf": POINTER})
    repo.commit({"docs/manual.pdf": POINTER.replace("aaaa", "bbbb")})
    assert runs()[0]["scope"] == "all"
