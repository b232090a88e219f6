import pytest

from scanner.cases.refresh import refresh
from scanner.cases.rivals import Rivalry
from scanner.cases.select import Reasons, edits, select
from scanner.config.schema import Config
from scanner.diff import compare
from scanner.model.contract import Prompt
from tests.cases.shop import DENTED, FOLDER, TOOLS, generated, shop, written
from tests.cases.test_refresh import NO_AMOUNT, RENAMED

CASES = generated(shop())


def selected(head, cases=CASES, base_cases=None, base=None):
    diff = compare(base or shop(), head)
    now, before = (refresh(side, diff, Config()) for side in (cases, cases if base_cases is None else base_cases))
    return select(now, Reasons(diff, now), edits(now, before))


def reasons(*args, **options):
    return {case.name: case.selected_because for case in selected(*args, **options)}


def refund(**changes):
    return shop(issue_refund=TOOLS[0].model_copy(update=changes))


def test_nothing_runs_for_no_change():
    assert selected(shop()) == []


def test_a_reworded_tool_runs_its_own_cases_its_rivals_and_the_core():
    why = reasons(refund(description="Give money back for an order."))
    assert why["issue_refund/request"] == "the description of its tool `issue_refund` changed at `tools.py:7`"
    assert why["grant_credit/request"] == "the description of its rival `issue_refund` changed at `tools.py:7`"
    assert (
        {name for name in why if name.startswith("guardrails/")} == {c.name for c in CASES if "core" in c.tags} != set()
    )
    assert "get_forecast/request" not in why
    assert [one.name for one in Rivalry(shop().tools).of(TOOLS[0])] == ["grant_credit"]


def test_a_new_sentence_reaches_a_distant_tool():
    assert "get_forecast/request" in reasons(refund(description=f"{TOOLS[0].description} Also tells the weather."))


def test_a_new_body_spares_the_rivals():
    why = reasons(refund(implementation="new"), base=refund(implementation="old"))
    assert "issue_refund/request" in why and "grant_credit/request" not in why


def test_a_removed_tool_runs_its_rivals_and_none_of_its_own():
    why = reasons(shop(issue_refund=None))
    assert why["grant_credit/request"] == "its rival `issue_refund` was removed from `tools.py`"
    assert not any(name.startswith("issue_refund/") for name in why)


def test_cases_without_a_tool_follow_the_tools_they_name_or_the_whole_agent():
    cases = written(
        """
        cases:
          - {id: named, suite: red_team, turns: Hi, expect: {forbid: issue_refund}}
          - {id: rival, suite: language, turns: Hi, expect: {calls: {tool: grant_credit}}}
          - {id: unnamed, suite: wind_tunnel, turns: Hi, rubric: Stays polite}
        """,
        "personas",
    )
    assert list(reasons(refund(description="Pay back."), cases)) == ["personas/named"]
    prompted = shop().model_copy(update={"prompts": [Prompt(text="Be brief.", file="agent.py", line=2)]})
    why = reasons(prompted, [*cases, *CASES])
    assert len(why) == len(CASES) + 3 and why["personas/unnamed"].endswith("at `agent.py:2`")


@pytest.mark.parametrize("line", ["advisory: true", "severity: low", "stale: in my way", "max_turns: 1"])
def test_an_edited_case_also_runs_in_its_base_form(line):
    [base_form] = [c for c in selected(shop(), written(f"{DENTED}    {line}\n"), written(DENTED)) if c.origin == "base"]
    assert (base_form.advisory, base_form.severity, base_form.stale) == (False, "high", None)
    assert base_form.selected_because.startswith(f"it was edited at `{FOLDER}/issue_refund.yaml:3`")


def test_a_deleted_case_runs_refreshed_and_an_added_one_runs():
    [deleted] = selected(RENAMED, [], written(DENTED))
    assert (deleted.origin, deleted.expected_tools) == ("base", {"issue_refunds"})
    assert reasons(shop(), written(DENTED), []) == {
        "issue_refund/dented": f"it was added at `{FOLDER}/issue_refund.yaml:3`"
    }


def test_comments_formatting_moves_and_migrations_are_no_edits():
    restyled = "# Mine\n" + DENTED.replace("[grant_credit]", "'grant_credit'").replace("id: dented", "id: dent")
    assert selected(shop(), written(restyled, "moved"), written(DENTED)) == []
    for head in (RENAMED, NO_AMOUNT):
        updated = refresh(written(DENTED), compare(shop(), head), Config())
        assert [case.origin for case in selected(head, updated, written(DENTED))] == ["committed"]


def test_a_stale_case_runs_only_when_its_tool_changes():
    stale = written(f"{DENTED}    stale: old\n")
    assert len(selected(NO_AMOUNT, stale)) == 1
    assert selected(shop().model_copy(update={"prompts": [Prompt(text="Hi")]}), stale) == []
