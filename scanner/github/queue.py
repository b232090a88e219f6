"""Most hosts build no preview for a merge queue's commit. The verdict on the queued pull request then stands."""

from scanner.github.api import Api, GitHubError
from scanner.github.label import ACCEPT
from scanner.github.payloads import CommitStatus, PullHead
from scanner.github.publish import is_pass
from scanner.model.problem import Problem


def verdict_on_head(api: Api, number: int, status_name: str) -> Problem:
    """What the gate gets in place of a preview. Any other finding stands beside it."""
    try:
        head = api.get(PullHead, f"pulls/{number}").head.sha  # A push would have taken it out of the queue.
        statuses = api.each(CommitStatus, f"commits/{head}/statuses")
        status = next((each for each in statuses if each.context == status_name), None)
    except GitHubError as error:
        detail = f"The pull request's own verdict could not be looked up. {error}"
        return Problem(kind="no_pass_to_carry", detail=detail)
    place = f"The status `{status_name}` on the pull request's head `{head[:7]}`"
    if status and is_pass(status):
        return Problem(kind="pass_carried_over", detail=place)
    fix = f"Get a pass there, or add the label `{ACCEPT}`, and queue it again."
    return Problem(kind="no_pass_to_carry", detail=f"{place} is {'not a pass' if status else 'missing'}. {fix}")
