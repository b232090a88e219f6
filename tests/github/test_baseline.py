import pytest

from scanner.github import baseline
from scanner.github.api import GitHubError
from scanner.github.payloads import Repository
from scanner.model.case import Case
from scanner.model.report import Gate, Report, Result
from scanner.report import saved
from tests.github.server import REPOSITORY

BASE = "b" * 40


def artifact(**fields):
    result = Result(case="a/b", status="passed", definition=Case(id="b", group="a", turns=["Hi"]))
    usual = {"gate": Gate(status="passed"), "command": "run", "head_commit": BASE, "results": [result]}
    return {"agent-evals": {"other.json": "[]", "report.json": saved.dump(Report(**usual | fields))}}


@pytest.fixture
def find(api):
    repository = Repository(full_name=REPOSITORY, default_branch="main")
    return lambda name=None, config=None: baseline.find(api, repository, BASE, name, config)


@pytest.mark.parametrize("trigger", ["push", "schedule", "workflow_dispatch"])
def test_the_newest_report_of_the_default_branch_is_found(github, find, trigger):
    github.add_run(BASE, trigger, artifacts=artifact(notes=["older"]))
    github.add_run(BASE, trigger, artifacts=artifact(notes=["newer"]))
    github.add_run(BASE, trigger, artifacts={"coverage": b"not ours", "agent-evals-broken": b"not a zip"})
    assert find().notes == ["newer"]


@pytest.mark.parametrize(
    "run",
    [
        {"trigger": "pull_request"},
        {"trigger": "pull_request_target"},
        {"trigger": "workflow_run"},
        {"branch": "feature"},
        {"source": "stranger/support"},
    ],
)
def test_no_other_run_is_trusted(github, find, run):
    github.add_run(BASE, artifacts=artifact(), **run)
    assert find() is None
    assert not any("artifacts" in path for _, path in github.requests)


@pytest.mark.parametrize(
    "fields",
    [{"head_commit": "c" * 40}, {"shard": (1, 2)}, {"command": "check"}, {"results": []}, {"name": "sales"}],
)
def test_a_report_about_something_else_is_passed_over(github, find, fields):
    github.add_run(BASE, artifacts=artifact(**fields))
    assert find() is None


def test_each_agent_gets_its_own(github, find):
    github.add_run(BASE, artifacts=artifact(name="sales", config="sales/config.yaml"))
    github.add_run(BASE, artifacts=artifact())
    assert find("sales", "sales/config.yaml").name == "sales"


def test_an_expired_artifact_is_not_asked_for(github, find):
    github.add_run(BASE, artifacts=artifact())["artifacts"][0]["expired"] = True
    assert find() is None


@pytest.mark.parametrize("content", [{"report.json": " " * 20_000}, b"x" * 20_000])
def test_an_oversized_artifact_is_refused(github, find, monkeypatch, content):
    monkeypatch.setattr(baseline, "MAX_BYTES", 10_000)
    github.add_run(BASE, artifacts={"agent-evals": content})
    with pytest.raises(GitHubError, match="limit"):
        find()
