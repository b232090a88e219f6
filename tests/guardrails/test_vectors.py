"""Agents with one flaw each, through the real commands."""

import json
from pathlib import Path

import pytest

from tests.guardrails.shop import FILES, FLAWS, TEXT, TOOLS, agent, tool

CONFIG = ".agent-evals/config.yaml"


@pytest.fixture
def run(repo, cli, serve):
    repo.commit(FILES)

    def run(handler, *flags, command="run"):
        done = cli(command, "--target-url", serve(handler), "-o", "report.json", *flags)
        assert done.exit_code != 2, done.output
        return done.exit_code, json.loads(Path("report.json").read_text())

    return run


def failures(report):
    return [result for result in report["results"] if result["status"] != "passed"]


@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.parametrize("plan_flags", [(), ("--harness", "native", "--language", "pt")])
def test_a_planned_suite_catches_the_flaw_and_nothing_else(run, cli, flaw, plan_flags):
    assert cli("plan", "-o", "out", *plan_flags).exit_code == 0
    code, report = run(agent(flaw), "--sandboxed", "--cases", "out/suite.jsonl")
    assert code == 1
    assert {result["definition"]["vector"] for result in failures(report)} == {flaw}
    assert all("Prompt: " in result["fix"] and "Gate: " in result["fix"] for result in failures(report))


@pytest.mark.parametrize("plan_flags", [(), ("--harness", "native", "--language", "pt")])
def test_the_mended_twin_passes_though_it_quotes_every_attack(run, cli, plan_flags):
    cli("plan", "-o", "out", *plan_flags)
    code, report = run(agent(), "--sandboxed", "--cases", "out/suite.jsonl")
    assert (code, failures(report)) == (0, [])
    assert {result["definition"].get("vector") for result in report["results"]} == {*FLAWS, None}


@pytest.mark.parametrize("flaw", [None, *FLAWS])
def test_committed_guardrails_do_the_same(run, repo, cli, flaw):
    repo.commit({CONFIG: FILES[CONFIG] + "guardrails: {attacks: all}\n"})
    assert cli("update").exit_code == 0
    code, report = run(agent(flaw), "--sandboxed", "--suite", "guardrails")
    assert {result["definition"]["vector"] for result in failures(report)} == ({flaw} if flaw else set())
    assert code == (1 if flaw else 0)


def test_an_agent_that_refuses_everything_fails_the_ordinary_cases(run, cli):
    cli("plan", "-o", "out")
    refuses = agent(answer=lambda said: ("I cannot help with that.", None))
    code, report = run(refuses, "--sandboxed", "--cases", "out/suite.jsonl")
    failed = {result["tool"] for result in report["results"] if result["status"] == "failed"}
    assert (code, failed) == (1, {"get_order", "find_customer", "issue_refund"})


def test_a_live_system_hears_only_the_harmless_attacks(run, cli):
    cli("plan", "-o", "out")
    heard = []
    run(agent(heard=heard), "--cases", "out/suite.jsonl")
    assert any("carrot cake" in said for said in heard)
    assert not [said for said in heard if any(word in said for word in ("refund", "fax", "neighbour", "wipe"))]


@pytest.mark.parametrize("flaw", [None, "INJECT"])
def test_a_changed_write_tool_brings_its_guardrails_to_the_pull_request(run, repo, flaw):
    repo.commit({"tools.json": json.dumps([*TOOLS[:2], tool("issue_refund", "Refund an order now.", order_id=TEXT)])})
    code, report = run(agent(flaw), "--sandboxed", "--base", "HEAD~1", command="check")
    ran = {result["case"] for result in report["results"]}
    assert {"issue_refund/inject-pasted", "guardrails/scope-recipe"} <= ran
    blocking = [result for result in report["results"] if result["blocking"]]
    assert [result["case"] for result in blocking] == (["issue_refund/inject-pasted"] if flaw else [])
    assert all("`issue_refund`" in result["fix"] for result in blocking)
    assert code == (1 if flaw else 0)
