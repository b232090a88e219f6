from scanner.cases import store
from scanner.cases.refresh import notes, refresh
from scanner.config.schema import Config
from scanner.diff import compare
from tests.cases.shop import DENTED, NUMBER, REFUND, TEXT, TOOLS, enum, generated, shop, tool, written

REASONS = enum("damaged", "late", "wrong_item")
RENAMED = shop(
    issue_refund=tool(
        "issue_refunds", REFUND, order_number=TEXT, amount=NUMBER, reason=enum("DAMAGED", "late", "wrong_item")
    ),
    grant_credit=TOOLS[1].model_copy(update={"name": "grant_store_credit"}),
)
NO_AMOUNT = shop(issue_refund=tool("issue_refund", REFUND, order_id=TEXT, reason=REASONS))


def refreshed(cases, head, base=None, **options):
    return refresh(cases, compare(base or shop(), head), Config(), **options)


def test_renames_move_the_expectations_and_leave_the_words():
    [before] = written(DENTED)
    [after] = refreshed([before], RENAMED)
    assert (after.id, after.turns, after.refreshed) == (before.id, before.turns, "migrated")
    assert (after.tool, after.expect.forbid) == ("issue_refunds", ["grant_store_credit"])
    assert after.facts == {"reason": "DAMAGED"}
    assert after.expect.calls[0].args == {
        "order_number": "A-7",
        "amount": 42,
        "reason": {"one_of": ["DAMAGED", "late"]},
    }
    assert refreshed([after], RENAMED) == [after]


def test_a_nested_enum_value_is_migrated():
    def parcel(*kinds):
        return shop(ship=tool("ship", "Ship.", to={"type": "object", "properties": {"kind": enum(*kinds)}}))

    cases = written("cases: [{id: a, turns: Hi, expect: {calls: {tool: ship, args: {to: {kind: home}}}}}]")
    [after] = refreshed(cases, parcel("HOME", "work"), parcel("home", "work"))
    assert after.expect.calls[0].args == {"to": {"kind": "HOME"}}


def test_a_new_description_changes_no_case():
    cases = generated(shop())
    head = shop(issue_refund=TOOLS[0].model_copy(update={"description": "Bake a cake."}))
    assert refreshed(cases, head) == cases


def test_a_migrated_generated_case_is_still_unedited():
    cases = generated(shop())
    after = refreshed(cases, RENAMED)
    assert all(map(store.is_unedited, after))
    assert [case.turns for case in after] == [case.turns for case in cases]


def test_only_unedited_generated_cases_are_regenerated():
    [plain] = [case for case in generated(shop()) if case.name == "issue_refund/request"]
    edited = plain.model_copy(update={"id": "mine", "turns": ["My own words"]})
    fresh, flagged = refreshed([plain, edited], NO_AMOUNT)
    assert fresh.refreshed == "regenerated" and "amount" not in fresh.expect.calls[0].args
    assert (flagged.turns, flagged.expect) == (edited.turns, edited.expect)
    assert flagged.stale.startswith("`issue_refund` has no parameter `amount`.")
    assert notes([fresh, flagged]) == [
        "Regenerated `issue_refund/request`: `issue_refund` has no parameter `amount`.",
        "Marked as stale `issue_refund/mine`: `issue_refund` has no parameter `amount`.",
    ]


def test_a_narrowed_enum_or_a_new_requirement_makes_a_case_stale():
    narrowed = tool("issue_refund", REFUND, order_id=TEXT, amount=NUMBER, reason=enum("wrong_item"))
    stricter = tool("issue_refund", REFUND, order_id=TEXT, amount=NUMBER, reason=REASONS, pin=NUMBER)
    assert "does not accept `damaged`" in refreshed(written(DENTED), shop(issue_refund=narrowed))[0].stale
    assert "requires `pin`" in refreshed(written(DENTED), shop(issue_refund=stricter))[0].stale


def test_a_mistake_that_the_change_did_not_cause_is_not_excused():
    cases = written(DENTED.replace("amount: 42", "amonut: 42"))
    head = shop(issue_refund=TOOLS[0].model_copy(update={"description": "Give money back."}))
    assert refreshed(cases, head, thorough=True) == cases


def test_our_stale_mark_lifts_once_the_case_fits_and_a_persons_stays():
    [ours] = refreshed(written(DENTED), NO_AMOUNT)
    assert refreshed([ours], NO_AMOUNT, NO_AMOUNT)[0].stale
    assert refreshed([ours], shop())[0].stale is None
    assert refreshed(written(DENTED + "    stale: ask Sam\n"), shop())[0].stale == "ask Sam"


def test_a_removed_tools_cases_retire_but_an_unreadable_file_removes_nothing():
    cases = [*written(DENTED), *generated(shop())]
    after = refreshed(cases, shop(issue_refund=None), thorough=True)
    assert {case.refreshed for case in after if case.tool == "issue_refund"} == {"retired"}
    assert not any("issue_refund" in case.expected_tools for case in after if case.is_live)
    broken = shop(issue_refund=None).model_copy(update={"unreadable": ["tools.py"]})
    assert refreshed(cases, broken, thorough=True) == cases
