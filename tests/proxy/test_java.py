"""An agent in a language that we do not read, with one line of config."""

import shutil
from pathlib import Path

import pytest

from tests.proxy.conftest import CONFIG, blocking, statuses

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")]


@pytest.fixture
def java(project):
    project.repo.git("rm", "-rq", ".")
    shutil.copy(Path(__file__).parent / "frameworks/Agent.java", project.repo.root)
    project.repo.commit({CONFIG: "target: {start: java Agent.java}"})
    project.cli("update")
    project.repo.commit()
    return project


def test_its_changed_tool_is_named_tested_and_counted(java):
    java.edit(
        "Agent.java", '"get_invoice", "Fetch the invoice for an order."', '"get_invoice", "Fetch an order\'s invoice."'
    )
    report = java.check()
    assert [(change["tool"], change["kinds"]) for change in report["changes"]] == [("get_invoice", ["description"])]
    assert (report["gate"]["status"], statuses(report)["get_invoice/request"]) == ("passed", "passed")
    assert (report["coverage"]["head"]["tools"], report["coverage"]["head"]["covered"]) == (2, 2)


def test_its_cases_follow_a_rename_and_its_broken_body_blocks(java):
    java.edit("Agent.java", '"get_invoice"', '"fetch_invoice"')
    java.edit("Agent.java", '"shipped"', '"Error: the database is gone"')
    report = java.check()
    assert [(change["tool"], change["previous_name"]) for change in report["changes"]] == [
        ("fetch_invoice", "get_invoice")
    ]
    assert statuses(report)["get_invoice/request"] == "passed"
    assert blocking(report) == ["get_order/request"]
