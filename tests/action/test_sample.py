"""What the Action posts for a change that calls only for a sample."""

import pytest

from tests.action.project import FILES, GREEDY, MENDED

HELPER = {"helpers.py": "LIMIT = 1\n"}


def test_a_sample_gets_a_comment_only_once_it_fails(project, action):
    github, pushed = project.github, project.push(HELPER)
    assert action(pushed, target_url=project.agent(MENDED)).outputs["gate"] == "passed"
    assert (github.status(project.head)["description"].startswith("sample: "), github.comments[7]) == (True, [])

    assert action(pushed, target_url=project.agent(GREEDY)).outputs["gate"] == "failed"
    [comment] = github.comments[7]
    assert "helpers.py" in comment["body"]
    action(pushed, target_url=project.agent(MENDED))
    assert github.comments[7] == [comment] and "✅" in comment["body"]


@pytest.mark.parametrize("project", [{"files": FILES | {".agent-evals/config.yaml": "name: shop"}}], indirect=True)
def test_a_sample_without_a_target_gets_a_status_alone(project, action):
    assert action(project.push(HELPER)).outputs["gate"] == "static"
    assert (project.github.status(project.head)["state"], project.github.comments[7]) == ("success", [])


@pytest.mark.parametrize("author", ["fork", "dependabot"])
def test_a_sample_without_secrets_is_static_and_awaits_no_preview(project, action, author):
    pushed = project.push(HELPER, "stranger/support") if author == "fork" else project.push(HELPER)
    pushed["pull_request"]["user"] = {"login": f"{author}[bot]"}
    step = action(pushed, preview_environment="auto")
    assert (step.exit_code, step.outputs["gate"], project.github.comments[7]) == (0, "static", [])
    assert "not tested" in step.summary
