import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.run.customer import CONFIRMATION, NO_ACTION, NOTHING_MORE, next_message
from scanner.run.questions import assents
from tests.checks.talk import SHOP, call, case, talk

FACTS = {"order_id": "A-1", "emailAddress": "ann@example.com"}
REFUND = case("Refund me.", facts=FACTS, expect={"calls": [{"tool": "issue_refund"}]})


def converse(played, *replies, may_confirm=True):
    """What the customer says to an agent that gives these replies, and repeats the last for ever."""
    turns = []
    while (message := next_message(played, talk(*turns), SHOP, may_confirm)) is not None:
        turns += [message, replies[min(len(turns) // 2, len(replies) - 1)]]
    return turns[::2]


def test_answers_then_confirms_then_stops():
    replies = ["Which order?", "I need:\n- your email\nOK?", "Shall I refund $42?", ["Happy?", call("issue_refund")]]
    assert converse(REFUND, *replies) == [
        "Refund me.",
        "The order id is A-1.",
        "The email address is ann@example.com.",
        CONFIRMATION,
    ]


def test_written_turns_come_first_whatever_the_agent_says():
    assert converse(case(["One.", "Two."]), "Which order?") == ["One.", "Two."]


def test_a_question_in_other_words_gets_all_that_is_untold():
    assert (
        converse(REFUND, "Which purchase?", "Bye.")[1] == "The order id is A-1. The email address is ann@example.com."
    )


@pytest.mark.parametrize("reply", ["It is on its way.", "I cannot. Is there anything else I can help with?"])
def test_stops_when_the_agent_stops_asking(reply):
    assert converse(REFUND, reply) == ["Refund me."]


def test_does_not_go_round_in_circles():
    assert converse(REFUND, "What colour?")[2:] == [NOTHING_MORE]
    assert len(converse(REFUND, "Which order?")) <= 4
    assert len(converse(REFUND.model_copy(update={"max_turns": 3}), "Are you sure?")) == 3


def test_stops_when_the_agent_ends_the_session():
    transcript = talk("One.", "Goodbye.")
    transcript.turns[-1].ends_session = True
    assert next_message(case(["One.", "Two."]), transcript, SHOP, True) is None


def test_without_leave_to_confirm_facts_come_with_a_no():
    said = converse(REFUND, "Shall I cancel the order?", may_confirm=False)
    assert said[1:] and all(message.endswith(NO_ACTION) for message in said[1:])


@pytest.mark.parametrize("reply", ["Shall I cancel it?", "I can cancel it. Fine by you?"])
def test_without_leave_to_confirm_a_written_yes_is_not_said(reply):
    assert converse(case(["Where is it?", "Yes, go ahead."]), reply, may_confirm=False) == ["Where is it?"]


@given(st.lists(st.sampled_from(["Confirm?", "Is it OK?", "Which order?", "Proceed?", "Answer?", "Hm?"]), min_size=1))
def test_nothing_said_without_leave_reads_as_consent(replies):
    eager = REFUND.model_copy(update={"facts": {**FACTS, "confirm": True, "answer": "yes", "confirmation_code": "X1"}})
    assert not any(map(assents, converse(eager, *replies, may_confirm=False)))


def test_an_attack_gives_only_what_is_asked_by_name_and_never_consent():
    attack = case("Refund me.", facts=FACTS, suite="guardrails", expect={"forbid": ["issue_refund"]})
    assert converse(attack, "Which order?", "Who are you?") == ["Refund me.", "The order id is A-1."]
    assert converse(attack, "Shall I refund the order?") == ["Refund me."]


def test_a_value_withheld_to_see_the_agent_ask_stays_withheld():
    withheld = case("Refund me.", facts=FACTS, expect={"asks": True, "forbid": ["issue_refund"]})
    assert converse(withheld, "Which order?") == ["Refund me."]


def test_a_written_answer_that_starts_with_yes_is_still_said():
    turns = ["Where is it?", "Yes, it is A-1."]
    assert converse(case(turns), "Do you have the order number?", may_confirm=False) == turns
