import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scanner.github import label
from scanner.github.api import GitHubError
from scanner.github.label import ACCEPT
from scanner.github.payloads import Event
from scanner.github.subject import subject_of
from tests.github.server import BOT, event

A, B, BASE = "a" * 40, "b" * 40, "0" * 40
QUEUE = event(merge_group={"head_sha": "c" * 40, "base_sha": BASE, "head_ref": f"refs/heads/queue/main/pr-7-{BASE}"})


@pytest.fixture
def state(api):
    def state(payload):
        parsed = Event.model_validate(payload)
        name = "merge_group" if parsed.merge_group else "pull_request"
        return label.state(api, subject_of(name, parsed, "", api, None), parsed)

    return state


@pytest.mark.parametrize("source", ["acme/support", "stranger/support"])
def test_it_holds_for_its_commit_in_reruns_and_the_merge_queue(github, state, source):
    opened = github.open_pull(A, BASE, source=source)
    assert state(opened) is None
    labeled = github.label(ACCEPT)
    assert {state(labeled), state(opened), state(github.label("bug")), state(QUEUE)} == {"accepted"}
    assert github.writes == []


def test_a_later_push_needs_it_again(github, state):
    github.open_pull(A, BASE)
    github.label(ACCEPT)
    pushed = github.push(B)
    github.add_comment(f"<!-- agent-evals -->\n{ACCEPT} {B}", BOT)
    assert {state(pushed), state(github.label("bug")), state(QUEUE)} == {"outdated"}
    github.unlabel(ACCEPT)
    assert {state(github.label(ACCEPT)), state(pushed), state(QUEUE)} == {"accepted"}


def test_removing_it_takes_it_back_even_from_a_rerun(github, state):
    github.open_pull(A, BASE)
    labeled = github.label(ACCEPT)
    assert {state(github.unlabel(ACCEPT)), state(labeled), state(QUEUE)} == {None}


def test_a_commit_that_ran_elsewhere_before_the_label_is_not_accepted(github, state):
    github.open_pull(A, BASE)
    github.add_run(B, "push", "another-branch")
    github.add_run(B, "pull_request", "feature", source="stranger/support")
    github.label(ACCEPT)
    assert state(github.push(B)) == "outdated"


def test_one_given_at_opening_holds_until_a_push(github, state):
    opened = github.open_pull(A, BASE, labels=[ACCEPT])
    assert {state(opened), state(github.label("bug")), state(QUEUE)} == {"accepted"}
    assert {state(github.push(B)), state(github.label("wip")), state(QUEUE)} == {"outdated"}


def test_one_given_at_opening_does_not_pass_to_the_first_commit_that_starts_a_workflow(github, state):
    github.open_pull(A, BASE, labels=[ACCEPT])
    github.runs.clear()  # As with `[skip ci]`, or a conflict.
    assert state(github.push(B)) == "outdated"
    github.runs[0]["created_at"] = "2027-01-01T00:05:00Z"
    assert state(QUEUE) == "outdated"


@pytest.mark.parametrize("status", [404, 200])
def test_with_no_answer_only_the_event_that_brings_it_counts(github, state, status):
    github.fail("GET", "pulls/7", status, times=9)
    opened = github.open_pull(A, BASE, labels=[ACCEPT])
    github.unlabel(ACCEPT)
    assert {state(opened), state(github.label(ACCEPT))} == {"accepted"}
    for later in (github.push(B), github.label("bug"), QUEUE):
        with pytest.raises(GitHubError):
            state(later)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["label", "other label", 1, 2, 3]), max_size=8), st.booleans())
def test_only_the_head_at_the_time_of_the_label_is_accepted(github, state, steps, at_opening):
    """Commits 1 to 3 are a chain, so going back is a forced push."""
    github.events.clear()
    github.runs.clear()
    head, is_labeled, is_accepted = 2, at_opening, at_opening
    payload = github.open_pull(str(head) * 40, BASE, labels=[ACCEPT] * at_opening)
    for step in steps:
        if step == "label":
            if is_labeled:
                github.unlabel(ACCEPT)
            payload, is_labeled, is_accepted = github.label(ACCEPT), True, True
        elif step == "other label":
            payload = github.label("bug")
        elif step != head:
            payload, head, is_accepted = github.push(str(step) * 40, force=step < head), step, False
    assert (state(payload) == "accepted") == (state(QUEUE) == "accepted") == is_accepted
