"""Whether the accept label was applied to the commit that is being judged.

A label belongs to a pull request and outlives every push. Its commit is worked out from times that GitHub itself
records, so there is no record of ours to forge or lose, and a fork's read-only token is enough.
"""

from datetime import datetime, timedelta
from typing import Literal

from scanner.github.api import Api, GitHubError
from scanner.github.payloads import Event, Label, Payload, PullHead, WorkflowRun
from scanner.github.subject import Subject

ACCEPT = "agent-evals: accept"
OPENING = timedelta(seconds=30)  # The labels and first runs of a new pull request follow it within this time.
_REWINDS = ("head_ref_force_pushed", "head_ref_restored")


class IssueEvent(Payload):
    event: str
    created_at: datetime
    label: Label | None = None


class LabeledPull(PullHead):
    labels: list[Label]
    created_at: datetime | None = None


def state(api: Api, subject: Subject, event: Event) -> Literal["accepted", "outdated"] | None:
    """`accepted`, `outdated` if the label was applied to another commit, or None without the label."""
    number = subject.pull.number if subject.pull else subject.queued
    if number is None:
        return None
    try:
        pull = api.get(LabeledPull, f"pulls/{number}")  # A rerun replays the labels of long ago.
    except GitHubError:
        if _is_applied_by(event):
            return "accepted"
        raise
    if not any(map(_is_accept, pull.labels)):
        return None
    if _is_applied_by(event):
        return "accepted"
    # A push takes a pull request out of the merge queue, so its head is what was queued.
    is_current = subject.queued is not None or pull.head.sha == subject.head
    was_pushed = event.action == "synchronize"
    return "accepted" if is_current and _was_head_when_labeled(api, number, pull, was_pushed) else "outdated"


def _is_accept(label: Label | None) -> bool:
    return label is not None and label.name.lower() == ACCEPT


def _is_applied_by(event: Event) -> bool:
    """Whether the event itself ties the label to its head. On any other, the label may be left from before a push."""
    if event.action == "opened" and event.pull_request:
        return any(map(_is_accept, event.pull_request.labels))
    return event.action == "labeled" and _is_accept(event.label)


def _was_head_when_labeled(api: Api, number: int, pull: LabeledPull, was_pushed: bool) -> bool:
    """A workflow started on this head before the label came, and the branch has only moved forward since."""
    history = list(api.each(IssueEvent, f"issues/{number}/events"))
    labeled = [each.created_at for each in history if each.event == "labeled" and _is_accept(each.label)]
    head, opened = pull.head, pull.created_at
    if not labeled or head.repo is None or opened is None:
        return False
    source = head.repo.full_name
    rewinds = [each.created_at for each in history if each.event in _REWINDS]
    since = max([opened, *rewinds])

    def runs(**query: str) -> list[WorkflowRun]:
        listed = api.each(WorkflowRun, "actions/runs", "workflow_runs", **query)
        return [run for run in listed if run.is_on(source, head.ref) and since <= run.created_at]

    first = min((run.created_at for run in runs(head_sha=head.sha)), default=None)
    if first is None:
        return False
    if first < max(labeled):
        return True
    # A label that comes with the pull request precedes every run. It holds while no other head has had one.
    if was_pushed or rewinds or first - opened > OPENING:
        return False
    return {run.head_sha for run in runs(branch=head.ref, event="pull_request")} == {head.sha}
