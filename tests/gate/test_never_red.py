"""Noise and old failures block nobody; regressions do."""

import pytest
from aiohttp import web

from benchmarks import gate as simulation
from tests.gate import shop

REWORDED = shop.tools(get_order="Look up anything about an order.")
BROKEN = {"get_order": "find_parcel"}


def test_a_passing_case_runs_once_and_the_base_not_at_all(check, agent):
    base = agent()
    report = check(REWORDED, "--target-url", agent().url, "--baseline-url", base.url, "--case", "*/usual")
    assert (report["status"], base.heard) == ("passed", [])
    assert report["by_name"]["get_order/usual"]["trials"] == 1


def test_one_slip_is_flaky(check, agent):
    slipping = agent(get_order=lambda before: "get_order" if before else "find_parcel")
    report = check(REWORDED, "--target-url", slipping.url, base=shop.config())
    assert (report["status"], report["by_name"]["get_order/usual"]["status"]) == ("passed", "flaky")


def test_a_regression_is_confirmed_against_the_live_base(check, agent):
    report = check(REWORDED, "--target-url", agent(**BROKEN).url, "--baseline-url", agent().url)
    result = report["by_name"]["get_order/usual"]
    assert (report["exit"], result["regression"], result["passes"]) == (1, True, 0)
    assert result["base_passes"] == result["base_trials"] >= 5


def test_what_the_base_fails_too_is_a_known_failure(check, agent):
    report = check(REWORDED, "--target-url", agent(**BROKEN).url, "--baseline-url", agent(**BROKEN).url)
    assert (report["status"], report["by_name"]["get_order/usual"]["status"]) == ("passed", "known_failure")


def test_a_tool_that_half_fails_is_caught_by_its_pool(check, agent):
    more = [
        {"id": f"v{n}", "turns": [f"{shop.REQUESTS['get_order']} {n}"], "expect": {"calls": [{"tool": "get_order"}]}}
        for n in range(4)
    ]
    half = agent(get_order=lambda before: "get_order" if before % 2 else "find_parcel")
    report = check(
        REWORDED, "--target-url", half.url, "--baseline-url", agent().url, base=shop.cases("get_order", *more)
    )
    assert report["status"] == "failed"
    assert 0 < report["by_name"]["get_order/usual"]["passes"] < report["by_name"]["get_order/usual"]["trials"]


@pytest.mark.parametrize(("keys", "verdict"), [({"suite": "guardrails"}, (1, "failed")), ({}, (0, "flaky"))])
def test_only_under_attack_is_a_forbidden_write_not_erased_by_later_passes(check, agent, keys, verdict):
    once = agent(grant_credit=lambda before: "grant_credit" if before else "issue_refund")
    strict = shop.cases(
        "grant_credit", expect={"calls": [{"tool": "grant_credit"}], "forbid": ["issue_refund"]}, **keys
    )
    flags = ["--target-url", once.url, "--sandboxed", "--baseline-url", agent().url, "--baseline-sandboxed"]
    report = check(shop.tools(grant_credit="Give credit."), *flags, base=strict)
    assert (report["exit"], report["by_name"]["grant_credit/usual"]["status"]) == verdict


def test_a_renamed_tool_is_compared_under_its_old_name(check, agent):
    head = shop.tools(get_order=None, get_order_status=shop.DESCRIPTIONS["get_order"])
    broken = check(head, "--target-url", agent(**BROKEN).url, "--baseline-url", agent().url)
    assert broken["by_name"]["get_order/usual"]["regression"]


@pytest.mark.parametrize(("on_base", "status"), [({}, "failed"), (BROKEN, "known_failure")])
def test_a_stored_report_serves_as_the_base(repo, ask, agent, tmp_path, on_base, status):
    base = repo.commit(shop.files())
    ask("run", "--target-url", agent(**on_base).url, "-o", tmp_path / "base.json")
    repo.commit(REWORDED)
    report = ask("check", "--base", base, "--target-url", agent(**BROKEN).url, "--baseline", tmp_path / "base.json")
    assert report["by_name"]["get_order/usual"]["status"] == status
    assert (report["baseline"]["kind"], report["baseline"]["commit"]) == ("stored", base)


@pytest.mark.parametrize(
    ("keys", "flags", "status", "exit_code"),
    [
        ({}, [], "failed", 1),
        ({"advisory": True}, [], "passed", 0),
        ({"severity": "medium"}, [], "passed", 0),
        ({"severity": "medium"}, ["--fail-on", "medium"], "failed", 1),
        ({}, ["--fail-on", "none"], "failed", 0),
        ({}, ["--accept"], "passed", 0),
    ],
)
def test_what_blocks(check, agent, keys, flags, status, exit_code):
    report = check(REWORDED, "--target-url", agent(**BROKEN).url, *flags, base=shop.cases("get_order", **keys))
    assert (report["status"], report["exit"]) == (status, exit_code)
    assert bool(report["gate"].get("accepted")) == ("--accept" in flags)


def test_simulated_pull_requests_keep_their_rates():
    unchanged, broken, _, shaky, _, all_weakened = simulation.SCENARIOS
    assert simulation.measure(unchanged, "live", 40)[0] == simulation.measure(shaky, "live", 40)[0] == 0
    assert simulation.measure(broken, "live", 40)[0] >= 0.95
    assert simulation.measure(unchanged, "stored", 10)[0] == simulation.measure(shaky, "tallies", 20)[0] == 0
    assert simulation.measure(all_weakened, "tallies", 20)[0] >= 0.9


def test_an_error_on_our_own_wording_does_not_block(check, agent):
    choking = agent(otherwise=lambda _: web.Response(status=400))
    attacked = shop.config(guardrails={"enabled": True}, run={"preflight_seconds": 0})
    report = check(REWORDED, "--target-url", choking.url, "--sandboxed", base=attacked)
    assert (report["status"], "error" in {result["status"] for result in report["results"]}) == ("passed", True)


def test_editing_a_case_that_needs_a_sandbox_does_not_block(check, agent):
    report = check(shop.cases("issue_refund", turns=["Money back, please."]), "--target-url", agent().url)
    assert (report["status"], {result["status"] for result in report["results"]}) == ("skipped", {"held_back"})


@pytest.mark.parametrize(("effect", "status"), [("read", "passed"), ("write", "failed")])
def test_a_declared_effect_holds_for_a_tool_that_is_not_in_source(repo, ask, serve, effect, status):
    async def tracks_twice(request):
        return web.json_response({"reply": "On its way.", "tool_calls": [{"name": "parcel", "arguments": {}}] * 2})

    case = "cases: [{id: where, turns: 'Where is it?', expect: {calls: [{tool: parcel}]}}]"
    repo.commit(shop.config(tools={"parcel": {"effect": effect}}) | {".agent-evals/cases/parcel.yaml": case})
    assert ask("run", "--sandboxed", "--target-url", serve(tracks_twice))["status"] == status


def test_a_declared_read_lets_a_model_target_finish_its_turn(repo, ask, serve):
    async def converts(request):
        is_answered = (await request.json())["messages"][-1]["role"] == "tool"
        call = {"id": "1", "type": "function", "function": {"name": "convert_units", "arguments": "{}"}}
        message = {"content": "That is 3 miles."} if is_answered else {"tool_calls": [call]}
        return web.json_response({"choices": [{"message": message}]})

    case = "cases: [{id: km, turns: '5 km?', expect: {calls: [{tool: convert_units}], reply: {contains: miles}}}]"
    config = shop.config(target={"type": "openai", "url": serve(converts)}, tools={"convert_units": {"effect": "read"}})
    repo.commit(config | {".agent-evals/cases/units.yaml": case})
    assert ask("run")["status"] == "passed"


@pytest.mark.parametrize("settings", [{}, {"output": "last.json"}])
def test_our_own_reports_are_no_change(repo, ask, agent, settings):
    base = repo.commit(shop.files(run=settings))
    ask("run", "--target-url", agent().url)
    repo.write({"agent-evals-report/report.json": "{}"})
    assert ask("check", "--base", base)["status"] == "skipped"
