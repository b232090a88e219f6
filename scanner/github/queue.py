"""Most hosts build no preview for a merge queue's commit. The verdict on the queued pull request then stands."""

from scanner.gate.verdict import decide
from scanner.github.api import Api, GitHubError
from scanner.github.label import ACCEPT
from scanner.github.payloads import CommitStatus, PullHead
from scanner.github.publish import WAIVED
from scanner.model.report import Report

NO_PREVIEW = "The merge queue's commit got no preview, so no case ran on it."
HEADLINE = "no preview in the merge queue; the pull request's pass is carried over"


def carry_over(report: Report, api: Api, number: int, status_name: str) -> None:
    """Clears the missing preview if our status on the pull request's head is green. Any other finding stands."""
    obstacles = report.gate.obstacles
    if NO_PREVIEW not in obstacles:
        return
    try:
        head = api.get(PullHead, f"pulls/{number}").head.sha  # A push would have taken it out of the queue.
        statuses = api.each(CommitStatus, f"commits/{head}/statuses")
        status = next((each for each in statuses if each.context == status_name), None)
    except GitHubError as error:
        obstacles.append(f"The pull request's own verdict could not be looked up. {error}")
    else:
        place = f"The status `{status_name}` on the pull request's head `{head[:7]}`"
        if status and status.state == "success" and WAIVED not in (status.description or ""):
            obstacles.remove(NO_PREVIEW)
            report.target = None
            report.notes.append(f"{NO_PREVIEW} {place} is green, and is carried over.")
        else:
            fix = f"Get a pass there, or add the label `{ACCEPT}`, and queue it again."
            obstacles.append(f"{place} is {'not a pass' if status else 'missing'}. {fix}")
    report.gate = decide(report)


def promote_carried_pass(report: Report) -> bool:
    """Make a carried-over pass the gate's reason, and say if there was one. It was a note, to survive `merge`."""
    carried = [note for note in report.notes if note.startswith(NO_PREVIEW)]
    if not carried or report.gate.status != "static" or report.shard:
        return False
    report.gate.reasons, report.notes = carried, [note for note in report.notes if note not in carried]
    return True
