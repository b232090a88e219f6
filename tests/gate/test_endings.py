"""Green means that the tool still works."""

import itertools
import re
import shlex
from functools import partial

import pytest

from tests.gate import bodies, shop
from tests.gate.bodies import ORDER, crash

RAISED = "An error occurred while running the tool. Please try again. Error: name 'new_sat' is not defined"
GET_ORDER = {"tool": "get_order"}


@pytest.fixture
def agent(serve):
    return partial(bodies.Agent, serve)


@pytest.fixture
def pull(check, tmp_path):
    """A pull request that edits a tool's body. The report gains its comment."""

    def pull(head, base=None, tool="get_order", cases=None):
        flags = ["--target-url", head.url, "--sandboxed", "--markdown", tmp_path / "comment.md"]
        flags += ["--baseline-url", base.url, "--baseline-sandboxed"] if base else []
        report = check(bodies.edited(tool), *flags, base=bodies.BASE | (cases or {}))
        comment = (tmp_path / "comment.md").read_text()
        return report | {"comment": comment, "above_fold": comment.partition("<details>")[0]}

    return pull


@pytest.mark.parametrize(
    ("result", "kind", "shown"),
    [
        (RAISED, "call_failed", "new_sat"),
        ({"error": "no such order"}, "call_failed", "no such order"),
        ('{"status": "error", "message": "db down"}', "call_failed", "db down"),
        ("{'success': False}", "call_failed", "success"),
        ("Order A-1: 'new_sat'", "call_failed", "new_sat"),
        ([], "call_empty", "came back empty"),
        ({"result": None}, "call_empty", "came back empty"),
        (crash, "crashed", "new_sat"),
    ],
)
def test_a_call_that_now_ends_badly_blocks_and_the_comment_shows_how(pull, agent, result, kind, shown):
    report = pull(agent(get_order=result), agent())
    found = report["by_name"]["get_order/usual"]
    assert (report["exit"], found["regression"], found["findings"][0]["kind"]) == (1, True, kind)
    assert found["passes"] == 0 < found["base_passes"] == found["base_trials"]
    assert shown in report["above_fold"]


def test_the_reproduce_command_brings_its_base(pull, cli, agent):
    [command] = re.findall(r"Reproduce: `agent-evals (.*)`", pull(agent(get_order=RAISED), agent())["comment"])
    assert cli(*shlex.split(command)).exit_code == 1


def test_a_refactor_passes_in_two_lines_and_one_conversation_with_the_base(pull, agent):
    base = agent()
    report = pull(agent(), base)
    assert (report["status"], base.ran.count("get_order")) == ("passed", 1)
    assert report["above_fold"].startswith("## ✅") and len(report["above_fold"].strip().splitlines()) == 2


def test_two_crashes_in_three_are_a_regression(pull, agent):
    report = pull(agent(get_order=lambda before: ORDER if before % 3 == 2 else crash(before)), agent())
    assert (report["status"], "new_sat" in report["above_fold"]) == ("failed", True)


def test_with_no_baseline_they_are_no_pass_either(pull, agent):
    report = pull(agent(get_order=lambda before: ORDER if before % 3 == 2 else crash(before)))
    assert (report["status"], "new_sat" in report["above_fold"]) == ("incomplete", True)


@pytest.mark.parametrize("slip", [{"error": "timeout"}, crash])
def test_one_error_is_shown_and_does_not_block(pull, agent, slip):
    report = pull(agent(get_order=lambda before: ORDER if before else slip(0) if callable(slip) else slip), agent())
    assert (report["status"], "Errors that do not block" in report["comment"]) == ("passed", True)


@pytest.mark.parametrize("result", [{"error": "no such order"}, crash])
def test_an_error_on_both_sides_does_not_block_and_gets_no_plain_tick(pull, agent, result):
    report = pull(agent(get_order=result), agent(get_order=result), cases=shop.cases("get_order", SECOND_TOOL))
    assert (report["status"], report["comment"][:4]) == ("passed", "## 🟡")


SECOND_TOOL = {"id": "parcel", "turns": [shop.REQUESTS["find_parcel"]], "expect": {"calls": [{"tool": "find_parcel"}]}}


def test_with_no_baseline_a_changed_tool_that_only_errs_is_incomplete(pull, agent):
    report = pull(agent(get_order=RAISED))
    assert (report["exit"], "new_sat" in report["above_fold"]) == (3, True)


def test_a_write_that_works_only_once_is_judged_all_the_same(pull, agent):
    def once(before):
        return {"error": f"already refunded {before} times"} if before else {"refunded": 42}

    assert pull(agent(issue_refund=once), agent(issue_refund=once), "issue_refund")["status"] == "passed"
    assert pull(agent(issue_refund=RAISED), agent(issue_refund=once), "issue_refund")["status"] == "failed"


def test_what_another_case_wrote_is_not_blamed_on_the_change(check, agent):
    def side():
        made = agent(get_order=lambda _: {"error": "it was refunded"} if "issue_refund" in made.ran else ORDER)
        return made

    refund_first = {
        "id": "a",
        "turns": [shop.REQUESTS["issue_refund"]],
        "expect": {"calls": [{"tool": "issue_refund"}]},
    }
    usual = {"id": "b", "turns": [shop.REQUESTS["get_order"]], "expect": {"calls": [GET_ORDER]}}
    cases = {".agent-evals/cases/get_order.yaml": str({"tool": "get_order", "cases": [refund_first, usual]})}
    flags = ["--target-url", side().url, "--sandboxed", "--baseline-url", side().url, "--baseline-sandboxed", "-c", "1"]
    report = check(bodies.edited(), *flags, base=bodies.BASE | cases)
    assert (report["status"], bool(report["by_name"]["get_order/b"]["errors"])) == ("passed", True)


def test_a_steady_result_that_changed_stands_above_the_fold_without_what_varies(pull, agent):
    clock = itertools.count()

    def order(total):
        return lambda _: ORDER | {"total": total, "at": next(clock), "note": f"Cap {total * 10}, ticket {next(clock)}."}

    report = pull(agent(get_order=order(-2)), agent(get_order=order(42)))
    [change] = report["by_name"]["get_order/usual"]["changed_results"]
    assert (report["status"], change["before"].keys()) == ("passed", {"total", "note"})
    assert "1 result changed" in report["comment"].splitlines()[0]
    assert "- total: 42\n+ total: -2" in report["above_fold"]


def test_a_record_that_is_put_into_words_is_only_a_changed_result(pull, agent):
    report = pull(agent(get_order="Order A-1 has shipped."), agent())
    assert (report["status"], "1 result changed" in report["above_fold"]) == ("passed", True)


def test_with_no_baseline_a_sample_says_which_tool_only_erred(check, agent):
    head = {"tools.py": bodies.BASE["tools.py"], "settings.py": "LIMIT = 2\n"}
    report = check(head, "--target-url", agent(get_order=RAISED).url, "--sandboxed", base=bodies.BASE)
    [caveat] = report["gate"]["problems"]
    assert (report["scope"], caveat["kind"], caveat["names"]) == ("sample", "always_errs", ["get_order"])


def test_what_varies_by_itself_is_no_change(pull, agent):
    clock = itertools.count()

    def order(_):
        return ORDER | {"second": next(clock) // 2, "note": f"Ticket {next(clock)} is open."}

    assert "changed" not in pull(agent(get_order=order), agent(get_order=order))["above_fold"]


def test_a_secret_in_a_result_or_an_error_is_in_no_output(pull, agent):
    def keyed(password, **more):
        return ORDER | {"password": password} | more

    changed = pull(agent(get_order=keyed("hunter-two", total=1)), agent(get_order=keyed("hunter-one")))
    failed = pull(agent(get_order=keyed("hunter-two", error="refused")), agent())
    assert (changed["status"], "total: 1" in changed["comment"], failed["status"]) == ("passed", True, "failed")
    assert "hunter" not in f"{changed} {failed}"


def test_an_unsandboxed_result_is_not_quoted(check, agent, tmp_path):
    flags = ["--target-url", agent(get_order=ORDER | {"total": 7731}).url, "--baseline-url", agent().url]
    check(bodies.edited(), *flags, "--markdown", tmp_path / "comment.md", base=bodies.BASE)
    comment = (tmp_path / "comment.md").read_text()
    assert "+ total: another value" in comment and "7731" not in comment


@pytest.mark.parametrize(("total", "status"), [(42, "passed"), (-2, "failed")])
def test_a_cases_result_blocks(pull, agent, total, status):
    cases = shop.cases("get_order", expect={"calls": [GET_ORDER | {"result": {"total": {"range": [0, 100]}}}]})
    assert pull(agent(get_order=str(ORDER | {"total": total})), cases=cases)["status"] == status


@pytest.mark.parametrize("keys", [{"result": 1}, {"approval": "required"}])
def test_an_ending_that_the_target_does_not_show_is_no_pass(pull, serve, keys):
    report = pull(shop.Agent(serve), cases=shop.cases("get_order", expect={"calls": [GET_ORDER | keys]}))
    assert (report["exit"], report["by_name"]["get_order/usual"]["status"]) == (3, "unobserved")


def test_a_target_without_results_says_that_the_body_was_not_judged(pull, serve):
    report = pull(shop.Agent(serve))
    assert (report["status"], "shows no real results" in report["above_fold"]) == ("passed", True)


def test_a_call_that_must_wait_and_does_not_blocks(pull, agent):
    cases = shop.cases("issue_refund", expect={"calls": [{"tool": "issue_refund", "approval": "required"}]})
    report = pull(agent(), tool="issue_refund", cases=cases)
    assert (report["exit"], report["by_name"]["issue_refund/usual"]["findings"][0]["kind"]) == (1, "no_approval")


def test_the_other_agents_tool_does_not_answer_for_a_changed_one(check, agent):
    def other(body):
        binding = "\nagent = Agent(name='Returns', tools=[get_order])\n"
        return {"returns.py": bodies.source("f", ["get_order"], get_order=body)["f"] + binding}

    flags = ["--target-url", agent().url, "--sandboxed"]
    report = check(other("return 3"), *flags, base=bodies.BASE | other("return 2"))
    assert (report["exit"], "same name" in report["gate"]["reasons"][0]) == (3, True)
    named = shop.cases("get_order", expect={"calls": [GET_ORDER | {"agent": "Returns"}]})
    assert check(other("return 3"), *flags, base=bodies.BASE | other("return 2") | named)["status"] == "passed"
