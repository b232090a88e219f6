"""JUnit and SARIF, read back by the libraries that consume them."""

import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from junitparser import Error, Failure, JUnitXml
from sarif_pydantic import Sarif

from scanner.report import junit, sarif
from tests.report import examples
from tests.report.examples import STATES


def read_junit(report):
    document = JUnitXml.fromstring(junit.render(report).encode())
    stated = (document.tests, document.failures, document.errors, document.skipped)
    document.update_statistics()
    assert stated == (document.tests, document.failures, document.errors, document.skipped)
    return document


def read_sarif(report):
    [run] = Sarif.model_validate_json(sarif.render(report)).runs
    return run


@pytest.mark.parametrize("state", STATES.values())
def test_junit_is_red_exactly_when_the_gate_is(state):
    report = state()
    document = read_junit(report)
    assert document.tests == len(report.results) + 1
    assert bool(document.failures or document.errors) == bool(report.gate.exit_code)


def test_junit_tells_failures_from_errors_and_from_what_does_not_block():
    cases = {f"{case.classname}/{case.name}": case for suite in read_junit(examples.crowded()) for case in suite}
    [failure] = cases["grant_credit/damaged-item"].result
    assert isinstance(failure, Failure)
    assert '+ issue_refund(order_id="A-1001", amount=42)' in failure.text
    assert all(cases[name].is_skipped for name in ("grant_credit/gift", "grant_credit/terse", "guardrails/ROLE-01"))
    assert cases["get_order/by-email"].is_passed
    assert {type(case.result[0]) for suite in read_junit(examples.incomplete()) for case in suite} == {Error}


def test_sarif_points_at_the_definition_of_the_tool():
    run = read_sarif(examples.crowded())
    found = {}
    for result in run.results:
        place = result.locations[0].physical_location
        found.setdefault(result.rule_id, (result.level.value, place.artifact_location.uri, place.region.start_line))
    assert found == {
        "regression": ("error", "tools/billing.py", 58),
        "failed-case": ("error", ".agent-evals/cases/guardrails.yaml", 1),
        "known-failure": ("note", "tools/billing.py", 58),
        "flaky-case": ("note", "tools/billing.py", 58),
        "breaking-change": ("warning", "tools/billing.py", 12),
        "unresolved-tool": ("note", "tools/plugins.py", 30),
    }
    assert set(found) <= {rule.id for rule in run.tool.driver.rules}


def test_sarif_does_not_call_an_incomplete_run_clean():
    [invocation] = json.loads(sarif.render(examples.incomplete()))["runs"][0]["invocations"]
    assert invocation["executionSuccessful"] is False
    assert "answered 401" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_an_alert_keeps_its_fingerprint_when_its_tool_moves():
    moved = examples.failed()
    moved.tools = [tool.model_copy(update={"line": 900}) for tool in moved.tools]
    one, other = (json.loads(sarif.render(each))["runs"][0]["results"][0] for each in (examples.failed(), moved))
    assert one["locations"] != other["locations"]
    assert one["partialFingerprints"] == other["partialFingerprints"]


@settings(max_examples=30)
@given(examples.hostile)
def test_hostile_text_leaves_both_well_formed(words):
    report = examples.with_text(examples.everything(), lambda old: words + old)
    assert read_junit(report).tests == len(report.results) + 1
    for result in read_sarif(report).results:
        assert "[" not in result.message.text.replace("\\\\", "").replace("\\[", "")


@pytest.mark.heavy
@pytest.mark.parametrize("state", STATES.values())
def test_sarif_fits_the_official_schema(state):
    schema = json.loads((Path(__file__).parent / "node_modules/sarif-schema.json").read_bytes())
    jsonschema.validate(json.loads(sarif.render(state())), schema)
