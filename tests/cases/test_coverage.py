from scanner.config.schema import Config, Floors
from scanner.gate.coverage import measure, shortfalls
from scanner.model.contract import Prompt
from scanner.model.coverage import CoverageDelta
from scanner.model.report import Result
from scanner.model.transcript import Call, Transcript, Turn
from tests.cases.shop import DENTED, generated, proposed, shop, tool, written

PROMPT = "You are the support agent of a shop. Only help with orders."


def test_only_committed_cases_cover_and_gaps_have_names():
    cases = [*written(DENTED), *proposed(shop(), only={"get_forecast"})]
    transcript = Transcript(turns=[Turn(role="assistant", calls=[Call(name="grant_credit"), Call(name="ghost")])])
    coverage = measure(shop(), cases, [Result(case="a", status="failed", definition=cases[0], transcript=transcript)])
    assert (coverage.tools, coverage.covered) == (4, 1)
    assert coverage.gaps == ["get_forecast", "grant_credit", "reset_password"]
    assert (coverage.proposed, coverage.seen) == (["get_forecast"], ["grant_credit"])
    assert (coverage.parameters.covered, coverage.parameters.total) == (3, 7)
    assert coverage.enum_values.gaps == ["issue_refund.reason=wrong_item"]
    assert coverage.guardrails.covered == 0


def test_stale_cases_and_ignored_arguments_cover_nothing():
    assert measure(shop(), written(f"{DENTED}    stale: old\n")).covered == 0
    assert "issue_refund.amount" in measure(shop(), written(DENTED.replace(": 42", ": {ignore: true}"))).parameters.gaps


def test_generated_cases_meet_every_floor():
    floors = Floors(tools=100, parameters=100, enum_values=100, guardrails=100)
    contract = shop().model_copy(update={"prompts": [Prompt(text=PROMPT)]})
    coverage = measure(shop(), generated(contract, Config(run={"coverage": floors})))
    assert shortfalls(CoverageDelta(head=coverage), floors) == []


def test_a_floor_names_what_is_missing():
    [reason] = shortfalls(CoverageDelta(head=measure(shop(), written(DENTED))), Floors(tools=25, enum_values=90))
    assert "2/3, below the floor of 90%" in reason.sentence and "`issue_refund.reason=wrong_item`" in reason.sentence


def test_may_not_drop_blocks_a_new_gap_but_not_a_removal():
    def after(head):
        delta = CoverageDelta(base=measure(shop(), written(DENTED)), head=measure(head, written(DENTED)))
        return shortfalls(delta, Floors(may_drop=False))

    assert "from 1/4 to 1/5" in after(shop(pause=tool("pause")))[0].sentence
    assert after(shop(issue_refund=None)) == []


def test_a_request_that_update_would_not_store_is_not_offered_to_keep():
    contract = shop()
    contract.tools.append(tool("frobnicator"))
    coverage = measure(contract, proposed(contract, only={"get_forecast", "frobnicator"}))
    assert "frobnicator" in coverage.gaps and coverage.proposed == ["get_forecast"]
