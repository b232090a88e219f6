"""The everyday situations of a pull request."""

import pytest
from aiohttp import web

from scanner import git, pipeline
from scanner.config.options import Options
from tests.gate import shop

REWORDED = shop.tools(get_order="Look up anything about an order.")


def test_an_unrelated_change_is_skipped_before_secrets_or_previews(repo):
    base = repo.commit(shop.files(target={"url": "${WITHHELD}"}))
    head = repo.commit({"README.md": "A typo less.", "scripts/tidy.py": "print(1)"})
    host = pipeline.Host(in_ci=True, from_fork=True, find_preview=pytest.fail, find_baseline=pytest.fail)
    report = pipeline.check(git.Commit(repo.root, base), git.Commit(repo.root, head), Options(), host)
    assert (report.gate.status, report.gate.exit_code) == ("skipped", 0)


def test_without_a_target_the_diff_and_coverage_stand_alone(check):
    report = check(shop.tools(get_receipt="Fetch a receipt."))
    assert (report["status"], report["exit"], report["results"]) == ("static", 0, [])
    assert [report["coverage"][side]["tools"] for side in ("base", "head")] == [4, 5]


def test_an_empty_address_in_ci_is_not_static(repo):
    base, head = repo.commit(shop.files(target={"sandboxed": True})), repo.commit(REWORDED)
    revisions = git.Commit(repo.root, base), git.Commit(repo.root, head)
    assert pipeline.check(*revisions, Options(), pipeline.Host(in_ci=True)).gate.status == "incomplete"


@pytest.mark.parametrize(("from_fork", "status"), [(False, "passed"), (True, "static")])
def test_the_first_config_gives_its_target_but_not_its_policy(repo, agent, from_fork, status):
    preview = agent(otherwise="get_order")
    base = repo.commit(shop.tools() | shop.cases("get_order"))
    head = repo.commit(shop.config(target={"url": preview.url}, run={"fail_on": "none"}))
    host = pipeline.Host(in_ci=True, from_fork=from_fork)
    report = pipeline.check(git.Commit(repo.root, base), git.Commit(repo.root, head), Options(), host)
    assert (report.setup, report.gate.status, report.gate.fail_on, len(report.tools)) == (True, status, "high", 4)
    assert bool(preview.heard) != from_fork


def test_a_removed_tool_is_one_finding_that_the_label_clears(check, ask, agent):
    preview = agent()
    report = check(shop.tools(issue_refund=None), "--target-url", preview.url, "--sandboxed")
    (reason,) = report["gate"]["reasons"]
    assert (report["exit"], "issue_refund" in reason) == (1, True)
    assert shop.REQUESTS["issue_refund"] not in preview.heard
    assert shop.REQUESTS["grant_credit"] in preview.heard

    accepted = ask("check", "--base", "HEAD~", "--target-url", preview.url, "--sandboxed", "--accept")
    assert (accepted["exit"], accepted["gate"]["accepted"]) == (0, [reason])


@pytest.mark.parametrize(("word", "status"), [("shipped", "passed"), ("lost", "failed")])
def test_a_text_only_agent_is_judged_on_its_replies(check, serve, word, status):
    async def text_only(request):
        return web.json_response({"reply": "It has shipped."})

    expect = {"calls": [{"tool": "get_order"}], "reply": {"contains": [word]}}
    base = shop.cases("get_order", expect=expect) | shop.config(target={"tool_calls": False})
    report = check(REWORDED, "--target-url", serve(text_only), base=base)
    assert (report["status"], report["target"]["tool_calls"]) == (status, "off")


def test_a_text_only_agent_with_nothing_to_judge_is_static(check, agent):
    report = check(
        REWORDED, "--target-url", agent().url, "--case", "*/usual", base=shop.config(target={"tool_calls": False})
    )
    assert report["status"] == "static"


def test_a_coverage_floor_blocks(check):
    report = check(shop.tools(get_receipt="Fetch a receipt."), base=shop.config(run={"coverage": {"may_drop": False}}))
    assert report["exit"] == 1


@pytest.mark.parametrize("path", [shop.CONFIG, ".agent-evals/cases/get_order.yaml"])
def test_a_broken_file_is_refused_and_its_mending_is_not(repo, cli, path):
    repo.commit(shop.files())
    repo.commit({path: "cases:\n  - id: [unclosed\n"})
    broken = cli("check", "--base", "HEAD~")
    assert (broken.exit_code, f"{path}:3" in broken.stderr) == (2, True)
    repo.commit(shop.files())
    assert cli("check", "--base", "HEAD~").exit_code == 0


def test_a_bad_ref_or_case_name_is_named(repo, cli, agent):
    repo.commit(shop.files())
    bad_ref = cli("check", "--base", "mian")
    assert (bad_ref.exit_code, "`mian`" in bad_ref.stderr) == (2, True)
    bad_case = cli("run", "--target-url", agent().url, "--case", "get_order/usaul")
    assert (bad_case.exit_code, "`get_order/usual`" in bad_case.stderr) == (2, True)


def test_later_commits_of_the_base_are_not_blamed_on_the_branch(repo, ask):
    repo.commit(shop.files())
    repo.git("branch", "feature")
    repo.commit(REWORDED)
    repo.git("checkout", "feature")
    repo.commit({"README.md": "Hello."})
    assert ask("check", "--base", "main")["status"] == "skipped"


@pytest.mark.parametrize(("path", "status"), [("server/main.go", "failed"), ("README.md", "skipped")])
def test_an_agent_whose_source_we_cannot_read_is_still_tested(repo, ask, agent, path, status):
    repo.commit({name: text for name, text in shop.files().items() if name != "tools.json"})
    repo.commit({path: "changed"})
    assert ask("check", "--base", "HEAD~", "--target-url", agent(get_order=None).url)["status"] == status
