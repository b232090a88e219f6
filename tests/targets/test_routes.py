"""Several agents behind one server, through the commands."""

import json

import pytest
from aiohttp import web

CONFIG = ".agent-evals/config.yaml"
TOOLS = """
from agents import function_tool

@function_tool
def get_invoice():
    '''Look up an invoice.'''

@function_tool
def get_parcel():
    '''Look up a parcel.'''
"""


@pytest.fixture
def shop(repo, cli, serve, tmp_path):
    """Each path has one tool, and calls it whatever is said."""
    asked = []

    async def chat(request):
        asked.append(request.path)
        tool = {"/billing": "get_invoice", "/shipping": "get_parcel"}.get(request.path)
        return web.json_response({"reply": "Done.", "tool_calls": [{"name": tool, "arguments": {}}] if tool else []})

    app = web.Application()
    app.router.add_post("/{agent}", chat)
    url = serve(app)

    def run(tools, file=None, **target):
        files = {"tools.py": TOOLS, CONFIG: json.dumps({"target": {"url": f"{url}/chat"} | target, "tools": tools})}
        for tool in ("get_invoice", "get_parcel"):
            cases = [{"id": "ask", "turns": ["Look it up."], "expect": {"calls": [{"tool": tool}]}}]
            files[f".agent-evals/cases/{tool}.yaml"] = json.dumps(
                {"tool": tool, "cases": cases} | (file or {}).get(tool, {})
            )
        repo.commit(files)
        return cli("run", "--case", "*/ask", "-o", tmp_path / "report.json"), set(asked)

    return run


def test_a_tool_or_a_case_file_names_its_agent(shop):
    done, asked = shop(
        routes={"billing": "/billing"},
        tools={"get_parcel": {"route": "/shipping"}},
        file={"get_invoice": {"route": "billing"}},
    )
    assert done.exit_code == 0, done.output
    assert asked == {"/billing", "/shipping"}


@pytest.mark.parametrize("sandboxed", [False, True])
def test_a_case_file_chooses_a_path_freely_only_on_a_sandbox(shop, sandboxed):
    done, asked = shop(
        tools={"get_parcel": {"route": "/shipping"}}, file={"get_invoice": {"route": "/billing"}}, sandboxed=sandboxed
    )
    assert ("/billing" in asked, done.exit_code) == ((True, 0) if sandboxed else (False, 3)), done.output


def test_a_misspelt_route_is_a_config_error(shop):
    done, asked = shop(routes={"billing": "/billing"}, tools={"get_invoice": {"route": "biling"}})
    assert (done.exit_code, asked) == (2, set())
    assert "`tools.get_invoice.route`" in done.output and "Did you mean `billing`" in done.output


@pytest.mark.parametrize(
    ("route", "sandboxed", "exit_code", "said"),
    [
        ("billing", False, 0, "OK: "),
        ("/billing", False, 0, "OK: "),
        ("biling", True, 1, "get_invoice.yaml:2: `biling` is not under `target.routes`. Did you mean `billing`?"),
        ("/other", False, 0, "warning: .agent-evals/cases/get_invoice.yaml:2: the route `/other`"),
        ("/other", True, 0, "OK: "),
    ],
)
def test_validate_checks_a_case_files_route(repo, cli, route, sandboxed, exit_code, said):
    target = {"routes": {"billing": "/billing"}, "sandboxed": sandboxed}
    cases = [{"id": name, "turns": ["Look it up."], "expect": {"calls": [{"tool": "get_invoice"}]}} for name in "ab"]
    file = f"tool: get_invoice\nroute: {route}\ncases: {json.dumps(cases)}"
    repo.commit(
        {"tools.py": TOOLS, CONFIG: json.dumps({"target": target}), ".agent-evals/cases/get_invoice.yaml": file}
    )
    done = cli("validate")
    assert (done.exit_code, done.output.count(said)) == (exit_code, 1), done.output
