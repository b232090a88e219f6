import json
import os
from pathlib import Path

import pytest

from tests.action.project import FILES, GREEDY, MENDED, tools
from tests.github.server import REPOSITORY, event

REGRESSION = {"tools.py": tools(GREEDY)}
CONFIG = ".agent-evals/config.yaml"
FORK = "stranger/support"


@pytest.fixture(params=["written", pytest.param("real", marks=pytest.mark.action)])
def payload(request):
    """payload(name, event) is the event as written here, or laid over each of GitHub's own examples of it."""
    if request.param == "written":
        return lambda name, written: [written]
    index = json.loads(Path(os.environ["OCTOKIT"], "webhooks-examples/api.github.com/index.json").read_bytes())
    examples = {webhook["name"]: webhook["examples"] for webhook in index}
    examples["pull_request_target"] = examples["pull_request"]
    examples["schedule"] = [{"schedule": "0 3 * * *"}]  # It is no webhook, so there is no example.
    return lambda name, written: [laid_over(example, written) for example in examples[name]]


def laid_over(example, written):
    if isinstance(example, dict) and isinstance(written, dict):
        return example | {key: laid_over(example.get(key), value) for key, value in written.items()}
    return written


def deployed(deployment):
    return event(deployment=deployment, deployment_status=deployment["statuses"][0])


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target", "deployment_status", "merge_group"])
def test_each_event_about_a_change_finds_the_regression(project, action, payload, name):
    written, agent = project.push(REGRESSION), project.agent(GREEDY)
    checked_out, judged, given = project.merge, project.head, {"target_url": agent}
    if name == "pull_request_target":
        checked_out = project.base
    elif name == "deployment_status":
        written, checked_out, given = deployed(project.github.deploy(project.head, agent)), project.head, {}
    elif name == "merge_group":
        judged = project.merge
        written = event(merge_group={"head_sha": judged, "base_sha": project.base, "head_ref": "refs/heads/q/pr-7-a"})
    for each in payload(name, written):
        assert action(each, name, checked_out, **given).exit_code == 1
    assert {status["sha"] for status in project.github.statuses} == {judged}
    assert len(project.github.comments[7]) == (name != "merge_group")


@pytest.mark.parametrize("name", ["push", "schedule", "workflow_dispatch"])
def test_the_whole_suite_runs_under_a_status_of_its_own(project, action, payload, name):
    for each in payload(name, event(deleted=False)):
        step = action(each, name, project.base, target_url=project.agent())
        assert (step.exit_code, len(step.report["results"]), step.outputs["coverage"]) == (0, 2, "100.0")
    assert {status["context"] for status in project.github.statuses} == {"agent-evals suite"}


def test_the_default_branchs_report_becomes_the_baseline(project, action):
    stored = action(event(), "push", project.base, target_url=project.agent()).report
    project.github.add_run(project.base, artifacts={"agent-evals": {"report.json": json.dumps(stored)}})
    pushed, agent = project.push(REGRESSION), project.agent(GREEDY)
    report = action(pushed, target_url=agent).report
    assert (report["baseline"]["kind"], report["baseline"]["commit"]) == ("stored", project.base)

    del project.github.permissions["actions"]
    step = action(pushed, target_url=agent)
    assert step.exit_code == 1 and "`actions: read`" in step.summary


def test_a_pull_request_cannot_commit_a_baseline_that_excuses_it(project, action):
    agent = project.agent(GREEDY)
    failing = action(event(), "push", project.base, target_url=agent).report
    pushed = project.push({**REGRESSION, "baseline.json": json.dumps(failing)})
    assert action(pushed, target_url=agent, baseline="baseline.json").exit_code == 1
    project.commit("main", {"baseline.json": json.dumps(failing)})
    step = action(project.push({}), target_url=agent, baseline="baseline.json")
    assert "known_failure" in {result["status"] for result in step.report["results"]}


def test_an_event_that_concerns_no_commit_of_ours_publishes_nothing(project, action):
    github = project.github
    project.push(REGRESSION)
    overtaken = github.deploy(project.head, "https://old.example")
    project.push({"README.md": "Newer\n"})
    for name, written in [
        ("deployment_status", deployed(overtaken)),
        ("deployment_status", deployed(github.deploy(project.head, "", state="in_progress"))),
        ("deployment_status", deployed(github.deploy(project.head, "https://www.example", "Production"))),
        ("deployment_status", deployed(github.deploy(project.head, "https://docs.example", "Docs"))),
        ("push", event(deleted=True)),
    ]:
        step = action(written, name, preview_environment="Preview")
        assert (step.exit_code, github.writes) == (0, []) and "Nothing to evaluate" in step.summary


def test_an_unknown_event_is_refused(project, action):
    step = action(event(), "issue_comment", project.base)
    assert step.exit_code == 2 and "pull_request" in step.summary


def test_a_fork_gets_its_result_from_the_job_and_its_comment_from_workflow_run(project, action, payload):
    github, granted = project.github, project.github.permissions
    github.permissions = dict.fromkeys(granted, "read")
    step = action(project.push(REGRESSION, FORK), target_url=project.agent(GREEDY))
    assert (step.exit_code, github.comments[7]) == (1, [])
    assert "grant_credit/plain" in step.summary and "read-only" in step.summary

    github.permissions = {"pull-requests": "write"}
    reports = step.workspace / "agent-evals-report"
    for each in payload("workflow_run", event(workflow_run=github.runs[0])):
        relayed = action(each, "workflow_run", project.base, reports=reports)
        assert relayed.exit_code == 0 and "not posted" not in relayed.summary
    [comment] = github.comments[7]
    assert "grant_credit/plain" in comment["body"]


@pytest.mark.parametrize(
    "forged", [{"head_commit": "f" * 40}, {"gate": {"status": "approved"}}, {"config": "other.yaml"}]
)
def test_workflow_run_posts_no_report_that_does_not_fit(project, action, tmp_path, forged):
    project.push(REGRESSION, FORK)
    report = {"format": 1, "gate": {"status": "passed"}, "head_commit": project.head} | forged
    (tmp_path / "report.json").write_text(json.dumps(report))
    finished = event(workflow_run=project.github.runs[0])
    step = action(finished, "workflow_run", project.base, reports=tmp_path / "report.json")
    assert step.exit_code in (2, 3) and project.github.writes == []


@pytest.mark.parametrize("source", [REPOSITORY, FORK])
def test_only_our_own_pull_request_may_name_the_first_target(project, action, source):
    project.base = project.commit("main", {".agent-evals/config.yaml": None})
    project.origin.git("branch", "-f", "feature")
    config = f"target: {{url: '{project.agent()}', path: /chat, sandboxed: true}}"
    step = action(project.push({".agent-evals/config.yaml": config}, source))
    assert (step.report["target"] is None) == (source == FORK)
    assert len(project.github.comments[7]) == 1


def test_shards_publish_nothing_until_they_are_joined(project, action):
    pushed, agent = project.push(REGRESSION), project.agent(GREEDY)
    shards = [action(pushed, target_url=agent, shard=f"{index}/2") for index in (1, 2)]
    assert project.github.writes == [] and {shard.summary for shard in shards} == {""}
    paths = [str(shard.workspace / shard.outputs["report"]) for shard in shards]

    joined, whole = action(pushed, reports="\n".join(paths)), action(pushed, target_url=agent)
    assert joined.exit_code == whole.exit_code == 1
    assert joined.report["gate"]["reasons"] == whole.report["gate"]["reasons"]
    assert len(project.github.comments[7]) == 1
    assert action(pushed, reports="\n".join(paths), fail_on="none").exit_code == 0


def test_a_missing_or_broken_shard_is_incomplete(project, action):
    pushed = project.push({"tools.py": tools(MENDED)})
    first, second = action(pushed, target_url=project.agent(), shard="1/2"), action(pushed, shard="2/2", suite="none")
    good, broken = (str(step.workspace / "agent-evals-report") for step in (first, second))
    for reports, cause in [(good, "shard 2/2"), (f"{good}\n{broken}", "no suite"), ("nowhere", "No report")]:
        step = action(pushed, reports=reports)
        assert (step.exit_code, project.github.status(project.head)["state"]) == (3, "error")
        assert cause in step.log


def test_a_deployment_event_is_enough_when_lookups_are_refused(project, action):
    project.push(REGRESSION)
    written = deployed(project.github.deploy(project.head, project.agent(GREEDY)))
    for path in ("deployments", "compare", "commits", "pulls/7"):
        project.github.fail("GET", path, 404, times=9)
    assert action(written, "deployment_status", project.head).exit_code == 1
    assert "grant_credit/plain" in project.github.comments[7][0]["body"]


@pytest.mark.parametrize("name", ["storybook", "marketing"])
def test_auto_takes_no_deployment_event_that_is_not_named_as_a_preview(project, action, name):
    project.push(REGRESSION)
    written = deployed(project.github.deploy(project.head, project.agent(GREEDY), name))
    assert (action(written, "deployment_status").exit_code, project.github.writes) == (0, [])
    assert action(written, "deployment_status", preview_environment=name).exit_code == 1


def test_the_configs_report_paths_are_written_too_but_only_in_the_workspace(project, action, tmp_path):
    def run(output, html):
        config = f"{FILES[CONFIG]}run: {{output: '{output}', html: '{html}'}}"
        return action(event(), "push", project.commit("main", {CONFIG: config}), target_url=project.agent())

    step = run("out/r.json", "r.html")
    assert json.loads((step.workspace / "out/r.json").read_text()) == step.report
    assert (step.workspace / "r.html").is_file() and step.outputs["report"] == "agent-evals-report/report.json"
    for output, html in [("../r.json", tmp_path / "r.html"), (".git/r.json", "a/../../r.html")]:
        step = run(output, html)
        assert (step.exit_code, step.summary.count("was not written")) == (0, 2)
        assert not any((step.workspace / path).exists() for path in (output, html))
