import pytest

from scanner.github import preview
from tests.action.project import GREEDY, MENDED, tools
from tests.github.server import event


@pytest.fixture
def queued(project, action, monkeypatch):
    """Runs the Action on the queue's commit, with the README's inputs."""
    monkeypatch.setattr(preview, "FIRST_SIGN_SECONDS", 0)

    def run(**inputs):
        group = {"head_sha": project.merge, "base_sha": project.base, "head_ref": "refs/heads/q/main/pr-7-a"}
        return action(event(merge_group=group), "merge_group", preview_environment="auto", **inputs)

    return run


def test_with_no_preview_a_pass_on_the_head_is_carried_over_and_said_to_be(project, action, queued):
    action(project.push({"tools.py": tools(MENDED)}), target_url=project.agent(MENDED))
    shards = [str(queued(shard=f"{index}/2").workspace / "agent-evals-report") for index in (1, 2)]
    for step in (queued(), queued(reports="\n".join(shards))):
        assert (step.exit_code, step.outputs["gate"]) == (0, "static")
        assert "carried over" in step.summary and "No target is configured" not in step.summary
    status = project.github.status(project.merge)
    assert status["state"] == "success" and "carried over" in status["description"]


def test_nothing_but_a_present_pass_is_carried_over(project, action, queued):
    github = project.github
    action(project.push({"tools.py": tools(MENDED)}), target_url=project.agent(MENDED))
    pushed = project.push({"tools.py": tools(GREEDY)})
    github.add_status(project.head, context="lint", state="success")
    assert "is missing" in queued().summary
    for fail_on in ("high", "none"):
        action(pushed, target_url=project.agent(GREEDY), fail_on=fail_on)
        assert "is not a pass" in queued().summary
    github.fail("GET", project.head, 404)
    assert "could not be looked up" in queued().summary
    assert {each["state"] for each in github.statuses if each["sha"] == project.merge} == {"pending", "error"}


@pytest.mark.parametrize(("state", "exit_code"), [("success", 1), ("failure", 3)])
def test_a_preview_of_the_queues_commit_decides(project, queued, state, exit_code):
    project.push({"tools.py": tools(GREEDY)})
    project.github.add_status(project.head, context="agent-evals", state="success")
    project.github.deploy(project.merge, project.agent(GREEDY), state=state)
    assert queued().exit_code == exit_code


def test_what_needs_no_preview_still_blocks(project, queued):
    project.push({"tools.py": tools().rpartition("@function_tool")[0]})
    project.github.add_status(project.head, context="agent-evals", state="success")
    assert queued().outputs["gate"] == "failed"
