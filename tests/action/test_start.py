"""The `start` input, in a shallow checkout."""

import json
import sys

import pytest

from scanner.demo import stand_in
from scanner.resources import TEMPLATES
from tests.action.project import FAIR, GREEDY, tools
from tests.github.server import TOKEN, event

AGENT = {
    "server.py": (TEMPLATES / "demo/main/server.py").read_text(),
    "agent.py": """
        from agents import Agent
        from tools import grant_credit, issue_refund

        agent = Agent(name="Shop", instructions="Help.", model="m", tools=[grant_credit, issue_refund])
    """,
}


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target", "merge_group"])
def test_a_forks_code_is_started_only_where_there_are_no_secrets(project, action, tmp_path, name):
    written, is_run = project.push({"tools.py": tools(GREEDY)}, "stranger/shop"), name == "pull_request"
    if name == "merge_group":
        written = event(merge_group={"head_sha": project.merge, "base_sha": project.base, "head_ref": "q/pr-7-a"})
    step = action(written, name, start=f"touch {tmp_path}/ran")
    assert (step.outputs["gate"], (tmp_path / "ran").exists()) == ("incomplete", is_run)
    assert ("would run a fork's code" in step.summary) != is_run


@pytest.mark.parametrize("project", [{"files": AGENT}], indirect=True)
def test_a_pull_request_replays_the_default_branchs_artifact(project, action, serve, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{serve(stand_in.provider())}/v1")
    monkeypatch.setenv("PYTHONPATH", str(TEMPLATES / "demo/site"))
    monkeypatch.setenv("ALIAS", TOKEN)
    start = f"env > {tmp_path}/seen; {sys.executable} server.py"
    stored = action(event(), "push", project.base, start=start).report
    project.github.add_run(project.base, artifacts={"agent-evals": {"report.json": json.dumps(stored)}})

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "another-runner"))
    step = action(project.push({"tools.py": tools(FAIR).replace('"credited"', 'str("credited")')}), start=start)
    use = step.report["usage"]["head_model"]
    assert (step.outputs["gate"], use["replayed"]) == ("passed", use["calls"])
    seen = (tmp_path / "seen").read_text()
    assert "PORT=" in seen and TOKEN not in seen and "GITHUB_OUTPUT" not in seen
