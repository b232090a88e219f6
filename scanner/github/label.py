"""Whether the accept label was applied to the commit that is being judged.

A label belongs to a pull request and outlives every push. Its commit is worked out from times that GitHub itself
records, so there is no record of ours to forge or lose, and a fork's read-only token is enough.
"""

from datetime import datetime

from scanner.github.api import Api
from scanner.github.payloads import Event, Label, Payload, Pull, WorkflowRun
from scanner.github.subject import Subject

ACCEPT = "agent-evals: accept"
_REWINDS = ("head_ref_force_pushed", "head_ref_restored")


class IssueEvent(Payload):
    event: str
    created_at: datetime
    label: Label | None = None


def state(api: Api, subject: Subject, event: Event) -> str | None:
    """`accepted`, `outdated` if the label was applied to another commit, or None without the label."""
    number = subject.pull.number if subject.pull else subject.queued
    if number is None:
        return None
    pull = api.get(Pull, f"pulls/{number}")  # A rerun replays the labels of long ago.
    if not any(map(_is_accept, pull.labels)):
        return None
    if event.action == "labeled" and _is_accept(event.label):
        return "accepted"
    # A push takes a pull request out of the merge queue, so its head is what was queued.
    is_current = subject.queued is not None or pull.head.sha == subject.head
    return "accepted" if is_current and _was_head_when_labeled(api, pull) else "outdated"


def _is_accept(label: Label | None) -> bool:
    return label is not None and label.name.lower() == ACCEPT


def _was_head_when_labeled(api: Api, pull: Pull) -> bool:
    """A workflow started on this head before the label came, and the branch has only moved forward since."""
    history = list(api.each(IssueEvent, f"issues/{pull.number}/events"))
    labeled = [each.created_at for each in history if each.event == "labeled" and _is_accept(each.label)]
    if not labeled or pull.head.repo is None or pull.created_at is None:
        return False
    since = max([pull.created_at, *(each.created_at for each in history if each.event in _REWINDS)])
    return any(
        run.is_on(pull.head.repo.full_name, pull.head.ref) and since <= run.created_at < max(labeled)
        for run in api.each(WorkflowRun, "actions/runs", "workflow_runs", head_sha=pull.head.sha)
    )
