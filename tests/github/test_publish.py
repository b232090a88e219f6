import pytest

from scanner.github.api import GitHubError
from scanner.github.publish import Publisher
from scanner.model.contract import Change, Tool
from scanner.model.report import Gate, Report
from tests.github.server import BOT

HEAD = "a" * 40
PERSON = {"login": "mallory", "type": "User"}


def report(status="failed", fail_on="high", **fields):
    return Report(gate=Gate(status=status, fail_on=fail_on), **fields)


@pytest.fixture
def publisher(github, api):
    github.open_pull(HEAD, HEAD)
    return Publisher(api, "agent-evals", HEAD, f"{github.url}/acme/support/actions/runs/1")


@pytest.mark.parametrize(
    ("status", "fail_on", "state", "conclusion"),
    [
        ("passed", "high", "success", "success"),
        ("skipped", "high", "success", "success"),
        ("static", "high", "success", "success"),
        ("failed", "high", "failure", "failure"),
        ("incomplete", "high", "error", "failure"),
        ("failed", "none", "success", "neutral"),
        ("incomplete", "none", "success", "neutral"),
    ],
)
def test_status_and_check_run_mirror_the_gate(github, publisher, status, fail_on, state, conclusion):
    publisher.status(report(status, fail_on), "x" * 500)
    publisher.check_run(report(status, fail_on), "x" * 500)
    assert (github.status(HEAD)["state"], github.checks[0]["conclusion"]) == (state, conclusion)
    assert github.status(HEAD)["description"].startswith(status) == (fail_on == "none")


def test_our_comment_is_found_on_a_late_page_and_a_pasted_marker_is_left(github, publisher):
    pasted = github.add_comment("<!-- agent-evals -->\nmine", PERSON)
    quoted = github.add_comment("It said:\n<!-- agent-evals -->\n", BOT)
    for _ in range(230):
        github.add_comment("+1", PERSON)
    publisher.comment(report(), 7)
    publisher.comment(report("passed"), 7)
    assert len(github.comments[7]) == 233 and "✅" in github.comments[7][-1]["body"]
    assert pasted["body"].endswith("mine") and quoted["body"].startswith("It said")


def test_a_personal_token_finds_its_own_comment(github, publisher):
    github.user = {"login": "ci-user", "type": "User"}
    github.add_comment("<!-- agent-evals -->\nmine", PERSON)
    for _ in range(2):
        publisher.comment(report(), 7)
    assert [comment["user"]["login"] for comment in github.comments[7]] == ["mallory", "ci-user"]


def test_a_skip_only_corrects_an_earlier_comment(github, publisher):
    publisher.comment(report("skipped"), 7)
    assert github.comments[7] == []
    publisher.comment(report(), 7)
    publisher.comment(report("skipped"), 7)
    [comment] = github.comments[7]
    assert "❌" not in comment["body"]


def test_a_comment_that_arrived_despite_a_502_is_not_doubled(github, publisher):
    github.fail("POST", "comments", 502, applied=True)
    with pytest.raises(GitHubError):
        publisher.comment(report(), 7)
    publisher.comment(report(), 7)
    assert len(github.comments[7]) == 1


def test_an_overtaken_run_leaves_the_comment_alone(github, publisher):
    publisher.comment(report("passed"), 7)
    github.push("b" * 40)
    publisher.comment(report(), 7)
    assert "✅" in github.comments[7][0]["body"]


def test_a_huge_report_stays_within_every_limit(github, publisher):
    tools = [Tool(name=f"{'ツ' * 300}{n}", description="ツ" * 900) for n in range(130)]
    details = ["ツ" * 900] * 40
    changes = [Change(tool=t.name, kinds=["added"], file="t.py", head=t, details=details) for t in tools]
    publisher.comment(report(changes=changes), 7)
    publisher.check_run(report(changes=changes), "title")
    assert len(github.checks[0]["annotations"]) == 130 and len(github.comments[7]) == 1


@pytest.mark.parametrize("user", [BOT, {"login": "acme-ci[bot]", "type": "Bot"}])
def test_another_bots_comment_is_not_ours(github, publisher, user):
    github.user = user
    echoed = github.add_comment("<!-- agent-evals -->\nechoed", {"login": "echo[bot]", "type": "Bot"})
    publisher.pending()
    for _ in range(2):
        publisher.comment(report(), 7)
    assert len(github.comments[7]) == 2 and echoed["body"].endswith("echoed")


def test_sparse_comments_are_passed_over(github, publisher):
    for body, user in [(None, None), ("hi", {"login": "u"}), ("<!-- agent-evals -->", {})]:
        github.add_comment(body, user)
    for _ in range(2):
        publisher.comment(report(), 7)
    assert len(github.comments[7]) == 4


@pytest.mark.parametrize("status", [404, 200])
def test_a_failed_lookup_costs_no_comment_and_leaves_no_stale_one(github, publisher, status):
    github.fail("GET", "pulls/7", status)
    publisher.comment(report(), 7)
    github.fail("GET", "comments", status)
    publisher.comment(report(), 7)
    publisher.comment(report("passed"), 7)
    assert ["✅" in comment["body"] for comment in github.comments[7]] == [True, True]


def test_a_sparse_pull_request_still_shows_a_newer_push(github, publisher):
    github.pulls[7] = {"head": {"sha": "b" * 40}}
    publisher.comment(report(), 7)
    assert github.comments[7] == []
