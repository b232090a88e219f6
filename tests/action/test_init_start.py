"""`init` on projects that have no preview, and the baseline that it sets up."""

import os
import sys
from pathlib import Path

import pytest
import yaml

from scanner import git
from scanner.cli.init import WORKFLOW
from scanner.cli.project.servers import Project
from scanner.config.schema import DEFAULT_PATH
from scanner.model.contract import Contract
from tests.action.test_init import MCP_SERVER, target
from tests.targets.talk import TOOLS, answering

SERVER = """
import os
from aiohttp import web

async def ask(request):
    question = (await request.json())["question"]
    calls = [{"tool": "get_order", "args": {"order_id": "A-1"}}] if "order" in question else []
    return web.json_response({"answer": f"About {question}", "used": calls})

open("started", "w").close()
app = web.Application()
app.router.add_post("/ask", ask)
web.run_app(app, host="127.0.0.1", port=int(os.environ["PORT"]))
"""
ROOT_AGENT = "root_agent = Agent()"


@pytest.fixture(autouse=True)
def our_python(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}")


def workflow(repo):
    return yaml.safe_load((repo.root / WORKFLOW).read_text().replace("\non:", "\nevents:"))


def test_it_finds_tries_and_writes_what_then_works(repo, cli):
    repo.commit({"tools.py": TOOLS, "server.py": SERVER, "requirements.txt": "openai-agents"})
    cli("init")
    assert (target(repo).start, target(repo).body) == ("python server.py", {"question": "{{message}}"})
    step = next(step for step in workflow(repo)["jobs"]["evals"]["steps"] if "/local@" in step.get("uses", ""))
    assert list(step["env"]) == ["OPENAI_API_KEY"]
    assert cli("doctor").exit_code == 0
    assert repo.git("status", "--short").split() == ["??", ".agent-evals/", "??", ".github/"]


def test_a_command_that_fails_shows_its_log_and_blocks_no_pull_request(repo, cli):
    repo.commit({"tools.py": TOOLS, "server.py": f"import missing_package\n{SERVER}"})
    assert "No module named 'missing_package'" in cli("init").output
    assert (target(repo).start, target(repo).optional) == (None, True)
    assert "# start: python server.py" in (repo.root / DEFAULT_PATH).read_text()
    assert "/local@" not in (repo.root / WORKFLOW).read_text()


def test_no_try_runs_and_sends_nothing(repo, cli, serve, tmp_path):
    repo.commit({"server.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n{SERVER}"})
    cli("init", "--no-try")
    assert (target(repo).start, (tmp_path / "ran").exists()) == ("python server.py", False)
    repo.git("clean", "-fd")
    handler = answering({})
    cli("init", "--no-try", "--target-url", serve(handler))
    assert handler.received == []


def test_an_mcp_server_on_stdio(repo, cli):
    repo.commit({"server.py": MCP_SERVER + "\nserver.run()"})
    cli("init")
    assert (target(repo).type, target(repo).command) == ("mcp", "python server.py")
    assert "Agrees with the source" in cli("doctor").output


@pytest.mark.parametrize(
    ("files", "keys"),
    [
        (
            {"langgraph.json": '{"graphs": {"shop": "./shop.py:graph"}}'},
            {"type": "langgraph", "agent": "shop", "start": "langgraph dev --no-browser --no-reload --port $PORT"},
        ),
        (
            {"agent.py": "log = get_log()\napp = agent.to_ag_ui()\nif True:\n    uvicorn.run(app, port=8000)"},
            {"type": "http", "path": "/chat", "start": "uvicorn agent:app --port $PORT"},
        ),
        (
            {"main.py": "def make(\n) -> FastAPI:\n    x = 1\n\n    api = FastAPI()\n    return api\nweb = make()"},
            {"type": "http", "path": "/chat", "start": "uvicorn main:web --port $PORT"},
        ),
        (
            {"agents/shop/agent.py": ROOT_AGENT, "tests/fake/agent.py": ROOT_AGENT},
            {"type": "adk", "app": "shop", "start": "adk api_server --port $PORT agents"},
        ),
        (
            {
                "my api/requirements.txt": "",
                "my api/src/web/__init__.py": "",
                "my api/src/web/main.py": "api = FastAPI()\n@api.post('/refund')\n@api.post('/v1/chat')",
            },
            {
                "type": "http",
                "path": "/v1/chat",
                "start": "cd 'my api' && uvicorn web.main:api --app-dir src --port $PORT",
            },
        ),
        (
            {"package.json": '{"dependencies": {"next": "15.1"}}', "src/app/(x)/api/chat/route.ts": ""},
            {"type": "http", "path": "/api/chat", "start": "npx --no-install next dev --port $PORT", "timeout": 180},
        ),
        (
            {"go.mod": "", "cmd/api/main.go": 'os.Getenv("PORT")'},
            {"type": "http", "path": "/chat", "start": "go run ./cmd/api"},
        ),
    ],
)
def test_the_command_of_each_kind_of_project(repo, files, keys):
    repo.commit(files)
    assert Project(git.Folder(repo.root), Contract()).servers[0].keys == keys


@pytest.mark.parametrize(
    ("flags", "baseline", "pushes"),
    [
        (["--preview-environment", "auto", "--baseline-url", "https://main.example.com"], True, False),
        (["--target-url", "https://staging.example.com"], False, True),
        (["--preview-environment", "auto"], False, False),  # A push deploys production.
    ],
)
def test_the_best_baseline_that_the_answers_allow(repo, cli, flags, baseline, pushes):
    repo.commit({"tools.py": TOOLS})
    assert "Baseline: " in cli("init", "--sandboxed", *flags).output
    config = yaml.safe_load((repo.root / DEFAULT_PATH).read_text())
    assert config.get("baseline") == ({"url": "https://main.example.com", "sandboxed": False} if baseline else None)
    assert workflow(repo)["events"].get("push") == ({"branches": ["main"]} if pushes else None)


def test_another_type_is_not_given_an_mcp_servers_command(repo, cli):
    repo.commit({"server.py": MCP_SERVER + "\nserver.run()"})
    assert cli("init", "--type", "openai", "--no-try").exit_code == 0
    assert (target(repo).type, target(repo).command) == ("openai", None)
