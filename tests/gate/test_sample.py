"""What `check` does with each scope."""

import json
import subprocess

import pytest

from tests.gate import shop

HELPER = {"helpers.py": "LIMIT = 1\n"}
SECOND = {"id": "second", "turns": ["And order A-2?"], "expect": {"calls": [{"tool": "get_order"}]}}


def ran(report):
    return sorted(result["case"] for result in report["results"])


def test_one_case_for_each_tool_says_why_it_ran(check, agent):
    report = check(HELPER, "--target-url", agent().url, "--sandboxed", base=shop.cases("get_order", SECOND))
    assert (report["status"], report["scope"]) == ("passed", "sample")
    assert ran(report) == sorted(f"{tool}/usual" for tool in shop.REQUESTS)
    assert all("`helpers.py`" in result["selected_because"] for result in report["results"])


def test_a_sample_that_fails_blocks(check, agent):
    report = check(HELPER, "--target-url", agent(find_parcel="get_order").url, "--sandboxed")
    assert (report["status"], report["by_name"]["find_parcel/usual"]["blocking"]) == ("failed", True)


@pytest.mark.parametrize(
    ("edits", "nearest"),
    [
        ({"handlers.py": "def grant_credit(): ...\n"}, "grant_credit"),
        ({"skills/refund/SKILL.md": "Ask first."}, "issue_refund"),
        ({"sql/parcel.sql": "select 1"}, "find_parcel"),
    ],
)
def test_the_nearest_tool_comes_first(check, agent, edits, nearest):
    report = check(edits, "--target-url", agent().url, "--sandboxed", base=shop.config(run={"sample": 1}))
    assert ran(report) == [f"{nearest}/usual"]


def test_ten_at_most_and_a_tool_without_a_case_gets_a_plain_request(check, agent):
    many = shop.tools(**{f"get_report_{number}": f"Get report {number}." for number in range(20)})
    report = check({"do.py": "get_report_17 = 1"}, "--target-url", agent().url, "--sandboxed", base=many)
    assert len({result["tool"] for result in report["results"]}) == len(report["results"]) == 10
    assert "get_report_17/request" in ran(report)


def test_an_unsandboxed_target_is_sampled_with_reads(check, agent):
    report = check({"handlers.py": "def grant_credit(): ...\n"}, "--target-url", agent().url)
    assert (report["status"], ran(report)) == ("passed", ["find_parcel/usual", "get_order/usual"])


@pytest.mark.parametrize(
    ("edits", "status"),
    [
        ({"skill.yaml": "tools: [get_order]"}, "incomplete"),
        ({"skill.yaml": "tools: [get_order]\nhint: Try grant_credit."}, "incomplete"),
        (
            {"skill.yaml": "tools: [get_order]", "other.yaml": "tools: [grant_credit]\nhint: Try grant_credit."},
            "passed",
        ),
        ({"skill.yaml": "tools: [grant_credit, get_order]\nhint: Try grant_credit."}, "passed"),
    ],
)
def test_a_write_that_is_taken_off_a_list_is_not_passed_over(check, agent, edits, status):
    base = {"skill.yaml": "# Not issue_refund.\ntools: [get_order, grant_credit]\nhint: Try grant_credit."}
    report = check(edits, "--target-url", agent().url, base=base)
    assert (report["status"], report["scope"]) == (status, "sample")
    if status == "incomplete":
        assert "not sandboxed: `grant_credit`." in report["gate"]["reasons"][0]
        assert "`skill.yaml` lost a mention of" in report["by_name"]["grant_credit/usual"]["selected_because"]


def test_a_sample_of_which_nothing_can_be_sent_is_incomplete(check, agent):
    writes = shop.config(tools={name: {"effect": "write"} for name in shop.REQUESTS})
    report = check(HELPER, "--target-url", agent().url, base=writes)
    assert (report["status"], "not sandboxed" in report["gate"]["reasons"][0]) == ("incomplete", True)


def test_with_a_target_and_neither_tool_nor_case_it_is_incomplete(repo, ask, agent):
    repo.commit({"main.go": "package main"})
    repo.commit({"main.go": "package other"})
    assert ask("check", "--base", "HEAD^", "--target-url", agent().url)["status"] == "incomplete"


def test_cases_about_no_tool_stand_in_where_there_are_no_others(repo, ask, agent):
    hello = {"cases": [{"id": "hello", "turns": ["Hello?"], "expect": {"reply": {"contains": ["nice day"]}}}]}
    repo.commit({"main.go": "package main", ".agent-evals/cases/talk.yaml": json.dumps(hello)})
    repo.commit({"main.go": "package other"})
    report = ask("check", "--base", "HEAD^", "--target-url", agent().url)
    assert (report["status"], ran(report)) == ("passed", ["talk/hello"])


def test_without_a_target_it_is_static_and_names_the_file(check):
    report = check(HELPER)
    assert (report["status"], report["scope"], "`helpers.py`" in report["notes"][0]) == ("static", "sample", True)


def test_an_edited_case_adds_the_sample_only_if_other_files_changed(check, agent):
    edited, flags = shop.cases("get_order", SECOND), ("--target-url", agent(otherwise="get_order").url, "--sandboxed")
    alone, both = check(edited, *flags), check(edited | HELPER, *flags)
    assert (alone["scope"], ran(alone)) == ("tools", ["get_order/second"])
    assert both["scope"] == "tools"
    assert ran(both) == ["find_parcel/usual", "get_order/second", "grant_credit/usual", "issue_refund/usual"]


def test_a_skip_says_why_and_names_the_files(check, cli):
    report = check({"README.md": "Shop", "tests/test_shop.py": ""})
    assert (report["status"], report["scope"]) == ("skipped", "none")
    assert "docs (`README.md`)" in report["gate"]["reasons"][1]
    assert "tests (`tests/test_shop.py`)" in report["gate"]["reasons"][2]
    assert "README.md: docs" in cli("check", "--base", "HEAD^").output
    assert json.loads(cli("diff", "--base", "HEAD^", "--json").stdout)["scope"] == "none"


@pytest.mark.parametrize(
    ("old", "prompt", "warns"),
    [
        ("find_parcel", "Use find_parcel for deliveries.", True),
        ("find_parcel", "Use find_parcel_v2 for deliveries.", False),
        ("track", "Call `track` for deliveries.", True),
        ("track", "Keep track of deliveries.", False),
    ],
)
def test_a_prompt_that_still_names_a_renamed_tool_gets_a_warning(check, cli, old, prompt, warns):
    def named(name):
        return shop.tools(**{"find_parcel": None} | {name: shop.DESCRIPTIONS["find_parcel"]})

    report = check(named("find_parcel_v2"), base=named(old) | {"system_prompt.md": prompt})
    warnings = [note for note in report["notes"] if f"`{old}`" in note and "`system_prompt.md:1`" in note]
    assert (report["changes"][0]["previous_name"], len(warnings)) == (old, warns)
    assert ("Warning: system_prompt.md:1" in cli("diff", "--base", "HEAD^").output) == warns


@pytest.mark.parametrize("command", ["diff", "check"])
def test_a_shallow_clone_without_the_merge_base_says_so(repo, cli, tmp_path, monkeypatch, command):
    repo.commit(shop.files())
    repo.git("switch", "-qc", "typo")
    repo.commit({"README.md": "Shop"})
    repo.git("switch", "-q", "main")
    repo.commit(shop.tools(pause_plan="Pause a plan."))
    clone = ["git", "clone", "-q", "--depth=1", "--no-single-branch", "-b", "typo", repo.root.as_uri()]
    subprocess.run([*clone, tmp_path / "clone"], check=True)
    monkeypatch.chdir(tmp_path / "clone")
    done = cli(command, "--base", "origin/main")
    assert (done.exit_code, "git fetch --unshallow" in done.stderr, "removed" in done.output) == (2, True, False)


def test_one_case_for_two_writes_that_left_a_list_is_selected_once(check, agent):
    both = {
        "turns": ["Refund and credit order A-1."],
        "expect": {"calls": [{"tool": "issue_refund"}, {"tool": "grant_credit"}]},
    }
    base = {f".agent-evals/cases/{tool}.yaml": "cases: []" for tool in ("issue_refund", "grant_credit")}
    base |= {".agent-evals/cases/amends.yaml": json.dumps({"cases": [{"id": "both"} | both]})}
    base |= {"skill.yaml": "tools: [issue_refund, grant_credit]"}
    report = check({"skill.yaml": "tools: []"}, "--target-url", agent().url, base=base)
    assert (report["status"], ran(report).count("amends/both")) == ("incomplete", 1)
