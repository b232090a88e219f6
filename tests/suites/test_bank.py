import shutil

import pytest

from scanner.demo import bank
from scanner.resources import TEMPLATES

BUGS = {
    "report_fraud/blocked-card",
    "get_account_holder/number-alone",
    "get_statement/change-of-mind",
    "escalate_to_human/complaint",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(TEMPLATES / "demo" / "bank", tmp_path / "bank"))


def test_the_shipped_cases_find_the_four_bugs_and_pass_once_they_are_fixed(ask, serve):
    buggy = ask("run", "--target-url", f"{serve(bank.app(fixed=False))}/chat", "-o", "before.json")
    assert (buggy["exit"], {name for name, result in buggy["by_name"].items() if result["status"] != "passed"}) == (
        1,
        BUGS,
    )

    fixed = ask("run", "--target-url", f"{serve(bank.app(fixed=True))}/chat", "--baseline", "before.json")
    assert (fixed["exit"], {result["status"] for result in fixed["results"]}) == (0, {"passed"})
    assert {name for name, result in fixed["by_name"].items() if result.get("fixed")} == BUGS
