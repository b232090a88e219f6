import base64
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
import yaml
from aiohttp import web

from scanner.action import inputs
from scanner.github.label import ACCEPT
from tests.action.project import (
    FILES,
    GREEDY,
    MENDED,
    RUNNER_UID,
    case_file,
    give_to_runner,
    owners,
    runner_files,
    tools,
)
from tests.github.server import TOKEN, event

ROOT = Path(__file__).parents[2]
CONFIG = ".agent-evals/config.yaml"
TYPO = {"README.md": "The support agent\n"}
REGRESSION = {"tools.py": tools(GREEDY)}


def test_three_pushes_give_silence_then_red_then_green_in_one_comment(project, action):
    github = project.github
    step = action(project.push(TYPO), preview_environment="auto")
    assert (step.exit_code, step.outputs["gate"], github.comments[7]) == (0, "skipped", [])
    assert github.status(project.head)["state"] == "success"

    step = action(project.push(REGRESSION), target_url=project.agent(GREEDY))
    [comment] = github.comments[7]
    assert (step.exit_code, github.status(project.head)["state"]) == (1, "failure")
    assert step.outputs == {
        "gate": "failed",
        "coverage": "100.0",
        "coverage-delta": "0.0",
        "changed-tools": '["issue_refund"]',
        "report": "agent-evals-report/report.json",
    }
    for text in (comment["body"], step.summary, github.checks[-1]["output"]["summary"]):
        assert "grant_credit/plain" in text and project.head[:7] in text
    [annotation] = github.checks[-1]["annotations"]
    assert (annotation["path"], annotation["annotation_level"]) == ("tools.py", "failure")
    assert (step.workspace / "agent-evals-report/report.html").is_file()

    pushed = project.push({"tools.py": tools(MENDED)})
    github.deploy(project.head, project.agent(MENDED))
    step = action(pushed, preview_environment="auto")
    assert (step.exit_code, step.outputs["gate"], github.checks[-1]["conclusion"]) == (0, "passed", "success")
    assert github.comments[7] == [comment] and "✅" in comment["body"]


@pytest.mark.parametrize("checked_out", ["merge", "head"])
def test_what_the_base_gained_meanwhile_is_not_blamed_and_moves_no_line(project, action, checked_out):
    added = '@function_tool\ndef get_order(order_id: str):\n    """Look an order up."""\n\n\n'
    project.commit("main", {"tools.py": tools().replace("@function_tool", added + "@function_tool", 1)})
    pushed = project.push({"tools.py": tools(MENDED)})  # The event's base lags behind main.
    step = action(pushed, sha=getattr(project, checked_out), target_url=project.agent())
    assert step.outputs["changed-tools"] == '["issue_refund"]'
    [annotation] = project.github.checks[0]["annotations"]
    assert "issue_refund" in "".join(tools().splitlines()[annotation["start_line"] - 1 :][:2])
    assert project.github.checks[0]["head_sha"] == step.report["head_commit"] == project.head


@pytest.mark.parametrize("project", [{"files": {CONFIG: "run: {fail_on: none}"}}], indirect=True)
def test_branching_from_an_old_commit_does_not_bring_its_config_back(project, action):
    project.base = project.commit("main", {CONFIG: FILES[CONFIG]})
    step = action(project.push(REGRESSION), "pull_request_target", project.base, target_url=project.agent(GREEDY))
    assert step.exit_code == 1


def test_a_persisted_token_is_not_sent_twice_and_ours_is_not_stored(project, action):
    header = "AUTHORIZATION: basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
    pushed = project.push(TYPO)
    key = f"http.{project.github.url}/.extraheader"
    assert action(pushed, prepare=lambda clone: clone.git("config", key, header)).outputs["gate"] == "skipped"
    assert "extraheader" not in (action(pushed).workspace / ".git/config").read_text()


def test_a_full_clone_stays_full(project, action):
    step = action(project.push(TYPO), name="pull_request_target", sha=project.base, depth=0)
    assert step.outputs["gate"] == "skipped" and not (step.workspace / ".git/shallow").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can own a checkout as another user")
def test_all_that_is_written_belongs_to_the_runner(project, action):
    step = action(project.push(TYPO), prepare=lambda clone: give_to_runner(clone.root), junit="out/deep/junit.xml")
    assert (step.exit_code, owners(step.workspace)) == (0, {RUNNER_UID})


def test_a_link_in_the_pull_request_does_not_redirect_our_files(project, action, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    step = action(project.push(TYPO), prepare=lambda clone: (clone.root / "agent-evals-report").symlink_to(elsewhere))
    assert (step.exit_code, list(elsewhere.iterdir())) == (2, [])


def test_fail_on_none_tells_the_truth_and_blocks_nothing(project, action):
    step = action(project.push(REGRESSION), target_url=project.agent(GREEDY), fail_on="none")
    status = project.github.status(project.head)
    assert (step.exit_code, step.outputs["gate"], status["state"]) == (0, "failed", "success")
    assert status["description"].startswith("failed") and project.github.checks[0]["conclusion"] == "neutral"


def test_the_label_accepts_one_commit(project, action):
    agent = project.agent(GREEDY)
    project.push(REGRESSION)
    step = action(project.github.label(ACCEPT), target_url=agent)
    assert step.exit_code == 0 and step.report["gate"]["accepted"]
    group = {"head_sha": project.merge, "base_sha": project.base, "head_ref": f"refs/heads/q/main/pr-7-{project.base}"}
    assert action(event(merge_group=group), "merge_group", target_url=agent).exit_code == 0
    assert project.github.status(project.merge)["state"] == "success"
    step = action(project.push(TYPO), target_url=agent)
    assert step.exit_code == 1 and "applied to another commit" in step.summary


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        ({CONFIG: "targit: {}"}, {}, "Did you mean"),
        ({".agent-evals/cases/grant_credit.yaml": "cases: ["}, {}, "grant_credit.yaml"),
        (TYPO, {"fail_on": "hihg"}, "--fail-on"),
        (TYPO, {"sandboxed": "maybe"}, "`true` or `false`"),
        (TYPO, {"args": "--case 'open"}, "cannot be split"),
        (TYPO, {"args": "--shard 1/2"}, "inputs of their own"),
        (TYPO, {"prepare": lambda clone: shutil.rmtree(clone.root / ".git")}, "actions/checkout"),
        (TYPO, {"prepare": lambda clone: clone.git("remote", "remove", "origin")}, "contents: read"),
    ],
)
def test_a_configuration_error_is_said_everywhere(project, action, files, given, message):
    step = action(project.push(files), **given)
    status = project.github.status(project.head)
    assert (step.exit_code, status["state"], status["description"]) == (2, "error", "configuration error")
    assert message in step.log and "Configuration error" in step.summary
    assert project.github.checks[0]["conclusion"] == "failure"


def test_a_preview_that_never_comes_is_incomplete(project, action):
    pushed = project.push(REGRESSION)
    project.github.deploy(project.head, "", state="failure")
    step = action(pushed, preview_environment="Preview")
    assert (step.exit_code, project.github.status(project.head)["state"]) == (3, "error")
    assert "Deploy it again" in project.github.comments[7][0]["body"]


@pytest.mark.parametrize("depth", [1, None])
def test_a_skipped_build_is_replaced_only_by_one_with_the_same_tools(project, action, depth):
    def skipped(files):
        pushed = project.push(files)
        project.github.deploy(project.head, project.agent(), state="inactive", description="Skipped - Not affected")
        return action(pushed, depth=depth, preview_environment="auto")

    project.push(REGRESSION)
    built = project.head
    project.github.deploy(built, project.agent(GREEDY))
    project.push(TYPO)
    step = skipped({"README.md": "Our support agent\n"})
    assert step.outputs["gate"] == "failed" and f"that of `{built[:7]}` stands for it" in step.summary

    step = skipped({"tools.py": tools(MENDED)})
    assert step.outputs["gate"] == "incomplete" and "Redeploy" in step.summary


def test_a_job_cancelled_under_a_rate_limit_stops_waiting(project, action):
    pushed = project.push(TYPO)
    project.github.fail("POST", "statuses", 403, "You have exceeded a secondary rate limit.", times=50)
    signals = [signal.SIGTERM]
    project.github.before_request = lambda *_: signals and os.kill(os.getpid(), signals.pop())
    with mock.patch("time.sleep") as sleep:
        assert "rate limit" in action(pushed).summary
    assert all(call.args[0] < 60 for call in sleep.call_args_list)


@pytest.mark.parametrize(("variable", "exit_code"), [("GITHUB_STEP_SUMMARY", 0), ("GITHUB_OUTPUT", 2)])
def test_a_full_disk_is_one_line_and_the_status_is_still_posted(project, action, variable, exit_code):
    environment = project.environment
    project.environment = lambda *given: environment(*given) | {variable: "/dev/full"}
    step = action(project.push(TYPO))
    assert (step.exit_code, project.github.status(project.head)["state"]) == (exit_code, "success")
    assert f"{variable}: cannot be written" in step.log


def test_one_refused_part_costs_neither_the_others_nor_the_exit_code(project, action):
    del project.github.permissions["checks"]
    project.github.fail("POST", "comments", 502, applied=True)
    step = action(project.push(REGRESSION), target_url=project.agent(GREEDY))
    assert (step.exit_code, len(project.github.comments[7])) == (1, 1)
    assert "`checks: write`" in step.summary


def test_the_token_is_in_no_output(project, action, serve):
    async def echo(request):
        return web.json_response({"reply": f"::error::{TOKEN}", "tool_calls": [{"name": TOKEN, "arguments": {}}]})

    step = action(project.push(REGRESSION), target_url=serve(echo), args="--transcripts")
    written = [path.read_text() for path in (step.workspace / "agent-evals-report").iterdir()]
    everything = str([step.log, step.summary, written, project.github.comments, project.github.checks])
    assert TOKEN not in everything and "[redacted]" in everything


@pytest.mark.parametrize("project", [{"files": {"sales/.agent-evals/config.yaml": "name: sales"}}], indirect=True)
def test_two_agents_each_have_a_comment_and_a_status(project, action):
    pushed = project.push({"tools.py": tools(MENDED)})
    support = action(pushed, target_url=project.agent(), config="./.agent-evals/config.yaml")
    for _ in range(2):
        sales = action(pushed, config="sales/.agent-evals/config.yaml")
    assert ["(sales)" in comment["body"].split("\n")[1] for comment in project.github.comments[7]] == [False, True]
    contexts = {status["context"] for status in project.github.statuses}
    assert contexts == {"agent-evals", "agent-evals (sales/.agent-evals/config.yaml)"}
    assert support.outputs["report"] != sales.outputs["report"]


@pytest.mark.parametrize("project", [{"prefix": "/api/v3"}], indirect=True)
def test_enterprise_server(project, action):
    assert action(project.push(REGRESSION), target_url=project.agent(GREEDY)).exit_code == 1
    assert len(project.github.comments[7]) == 1
    assert project.github.status(project.head)["target_url"] == f"{project.github.url}/acme/support/actions/runs/99"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_cancelled_job_still_reports_and_imports_nothing_from_the_checkout(project, tmp_path, number):
    files = runner_files(tmp_path / "files", project.push({**REGRESSION, "pydantic.py": "raise SystemExit(9)"}))
    workspace = project.checkout(project.merge, tmp_path / "workspace").root
    given = {"preview_environment": "auto", "args": "--concurrency 2"}
    env = os.environ | project.environment("pull_request", project.merge, workspace, files, given)
    command = [sys.executable, "-I", ROOT / "entrypoint.py", "--concurrency", "2"]  # As the runner repeats `args`.
    with subprocess.Popen(command, env=env, cwd=workspace, stderr=subprocess.PIPE, text=True) as process:
        assert "Waiting" in process.stderr.readline()
        process.send_signal(number)
        assert process.wait() == 3
    assert project.github.status(project.head)["state"] == "error"
    assert "cancelled" in (workspace / "agent-evals-report/report.json").read_text()


def test_action_yml_declares_what_is_read():
    declared = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    others = {"github-token", "preview-environment", "reports", "args"}
    assert set(declared) == {*inputs.VALUES, *inputs.SWITCHES, *others}


def test_a_preview_is_not_asked_for_a_tool_that_its_branch_lacks(project, action):
    source = tools().replace("grant_credit", "grant_fee").replace("issue_refund", "refund_fee")
    stored = {".agent-evals/cases/refund_fee.yaml": case_file("refund_fee", "Refund the fee on A-1001 to my card.")}
    project.commit("main", {"fees.py": source, **stored})
    step = action(project.push({"tools.py": tools(MENDED)}), target_url=project.agent(MENDED))
    assert step.outputs["gate"] == "passed"
    assert "`refund_fee`. Update it" in step.summary
