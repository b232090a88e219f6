import json
import signal
import socket
import subprocess
import sys
import urllib.request

import pytest

from scanner.report import saved
from scanner.web import runs
from scanner.web.run_request import RunRequest
from tests.report import examples


def statuses(report):
    return {result["case"]: result["status"] for result in report["results"]}


def test_the_project_has_its_tools_cases_and_coverage(client):
    project = client.json("/api/project")
    assert [tool["name"] for tool in project["tools"]] == ["get_order", "issue_refund"]
    assert [case["group"] for case in project["cases"]] == ["get_order", "issue_refund"]
    assert project["coverage"]["covered"] == 2


def test_a_run_streams_its_results_and_can_be_downloaded(client):
    run = client.json("/api/runs", {})
    report = client.finish(run)
    assert statuses(report) == {"get_order/plain": "passed", "issue_refund/plain": "passed"}
    assert (client.events.count("event: result"), client.events.count("event: end")) == (2, 1)
    assert client.json("/api/runs")["runs"][0]["headline"] == "2 cases passed"
    resumed = client.send(f"/api/runs/{run['id']}/events", headers={"Last-Event-ID": "1"})[1]
    assert resumed.count("event: result") == 1
    for suffix in ("html", "md", "xml", "sarif"):
        status, text, headers = client.send(f"/api/runs/{run['id']}/report.{suffix}")
        assert (status, "agent-evals" in text, headers["Content-Disposition"][:10]) == (200, True, "attachment")


def test_one_run_goes_at_a_time_and_a_cancelled_one_is_not_green(client, agent):
    agent.may_refund.clear()
    run = client.json("/api/runs", {})
    assert client.send("/api/runs", {})[0] == 409
    assert client.send(f"/api/runs/{run['id']}/report.json")[0] == 409
    client.send(f"/api/runs/{run['id']}/cancel", {})
    assert client.finish(run)["gate"]["status"] == "incomplete"
    assert statuses(client.run(case="get_order")) == {"get_order/plain": "passed"}


@pytest.mark.parametrize("suite", ["red-team", ["red-team"], ["red_team"]])
def test_a_suite_may_be_spelt_as_the_flag_does(suite):
    assert RunRequest(suite=suite).suite == ["red_team"]


def test_two_runs_are_compared(client, agent):
    client.run()
    agent.is_broken = True
    client.run()
    after, before = (run["id"] for run in client.json("/api/runs")["runs"])
    compared = client.json(f"/api/compare.json?before={before}&after={after}")
    assert [result["case"] for result in compared["results"] if result.get("regression")] == ["issue_refund/plain"]


def test_only_the_latest_reports_are_kept(client, monkeypatch):
    monkeypatch.setattr(runs, "MOST_KEPT", 2)
    for name in "abc":
        client.send(f"/api/reports?name={name}", saved.dump(examples.passed()).encode())
    assert [run["label"] for run in client.json("/api/runs")["runs"]] == ["c", "b"]


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/api/runs", b"{", 400, "not valid JSON"),
        ("/api/runs", b"[" * 100_000, 400, "not valid JSON"),
        ("/api/runs", b" " * 2**20 + b"{}", 413, "size"),
        ("/api/runs", {"suites": []}, 400, "Did you mean `suite`?"),
        ("/api/runs", {"target": {"url": "localhost:9000"}}, 400, "not a web address"),
        ("/api/runs", {"target": {"url": " "}}, 400, "`target.url`"),
        ("/api/runs", {"target": {"url": "http://[${X}"}}, 400, "not a web address"),
        ("/api/runs", {"target": {"url": "http://127.0.0.1", "headers": {"A": "b\nC: d"}}}, 400, "line break"),
        ("/api/runs", {"provider": {"key": "whose-is-this"}}, 400, "Choose the provider"),
        ("/api/reports", {"tools": []}, 400, "not an agent-evals report"),
        ("/api/runs/0", None, 404, "no such run"),
        ("/api/compare.json", None, 404, "no such run"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_is_told_why(client, path, body, status, message):
    answer = client.send(path, body)
    assert answer[0] == status
    assert message in json.loads(answer[1])["error"]
    assert client.json("/api/runs") == {"runs": []}


def test_a_run_that_cannot_be_made_says_why(client):
    assert "No case to run is called `nope`" in client.run(case="nope")["error"]


def test_a_broken_case_file_is_named_on_the_page(client, repo):
    repo.write({".agent-evals/cases/get_order.yaml": "cases: ["})
    status, text, _ = client.send("/cases")
    assert (status, "get_order.yaml" in text) == (400, True)


def test_the_command_serves_until_interrupted(project, repo):
    repo.write({"old.json": saved.dump(examples.failed())})
    command = [sys.executable, "-c", "from scanner.cli import main; main()", "serve", "--port=0", "--report=old.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[3]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/api/runs") as answer:
                assert json.load(answer)["runs"][0]["label"] == "old.json"
        finally:
            server.send_signal(signal.SIGTERM)
        assert (server.stderr.read(), server.wait()) == ("", 0)


def test_a_busy_port_is_a_usage_error(project, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1])
    assert (done.exit_code, "Try another --port" in done.stderr) == (2, True)
