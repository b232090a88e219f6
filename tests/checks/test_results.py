"""What a result says of its call, and what stays the same among results."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner.model.transcript import Call, Transcript, Turn
from scanner.run import steady

DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab .…\n", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab.", max_size=2), inner, max_size=3),
)


def answered(result):
    call = Call(name="t")
    call.answer(result)
    return call


@pytest.mark.parametrize(
    "result",
    [
        "An error occurred while running the tool. Please try again.",
        "Error: KeyError('id')\n Please fix your mistakes.",
        "TypeError: x is not a function\n Please fix your mistakes.",
        "Error executing tool get_order",
        "Error invoking tool 'get_order' with kwargs {}",
        "I encountered an error while trying to use the tool.",
        "1 validation error for get_order\norder_id\n  Field required",
        "Tool 'get_order' timed out after 5 seconds.",
        "No such order.\n\nFix the errors and try again.",
        {"error": "Invoking `get_order()` failed with an internal error."},
        {"result": "Error: Function failed."},
        {"status": "ERROR", "message": "down"},
        {"content": [{"type": "text", "text": "boom"}], "isError": True},
        [{"type": "text", "text": '{"ok": false}'}],
        {"data": None, "errors": [{"message": "denied"}]},
    ],
)
def test_an_error_given_as_a_result(result):
    assert answered(result).failed


@pytest.mark.parametrize(
    "result",
    [
        "Error rate is 2%.",
        "No errors found.",
        {"error": None, "id": 1},
        {"status": "failed"},
        {"errors": [1], "ok": True},
        0,
        False,
    ],
)
def test_an_answer_that_only_looks_like_an_error_or_like_nothing(result):
    call = answered(result)
    assert (call.ended, call.came_back_empty) == ("answered", False)


@pytest.mark.parametrize(
    "result", [None, "", " \n", "[]", "None", "null", {"items": []}, {"result": ""}, {"content": []}]
)
def test_an_empty_result(result):
    assert answered(result).came_back_empty


def seen(*results):
    return steady.results(Transcript(turns=[Turn(role="assistant", calls=[answered(one)])]) for one in results)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(DATA, DATA)
def test_a_result_that_the_base_gave_too_is_no_change_however_it_is_wrapped(one, other):
    assert not list(steady.differing(seen(one, other), seen(one, one)))
    assert not list(steady.differing(seen({"v": one}), seen(json.dumps({"v": one}))))


@pytest.mark.parametrize("text", ["[" * 100_000, "{'a':" * 10_000, "[" * 150 + "]" * 150])
def test_deep_nesting_is_only_text(text):
    assert answered(text).ended == "answered"
