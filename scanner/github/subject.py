"""What an event asks us to evaluate."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from scanner.errors import UsageError
from scanner.github import deployments
from scanner.github.api import Api, GitHubError
from scanner.github.payloads import Deployment, DeploymentStatus, Event, Pull

WHOLE_SUITE_EVENTS = ("push", "schedule", "workflow_dispatch")
PULL_REQUEST_EVENTS = ("pull_request", "pull_request_target", "deployment_status", "merge_group", "workflow_run")


class NothingToDo(Exception):
    """The event concerns no commit of ours. Nothing may be published, least of all a pass."""


@dataclass(frozen=True)
class Subject:
    head: str  # The commit that gets the status.
    base: str | None = None  # None runs the whole suite.
    pull: Pull | None = None  # Gets the comment.
    queued: int | None = None  # The number of the pull request that a merge queue is trying.
    deployed: deployments.Preview | None = None  # Where the event says that `head` was deployed.


def subject_of(name: str, event: Event, sha: str, api: Api, environment: str | None) -> Subject:
    """`sha` is GITHUB_SHA, which is a pull request's head on none of its events."""
    if name in WHOLE_SUITE_EVENTS:
        if event.deleted:
            raise NothingToDo("The branch was deleted.")
        return Subject(head=sha)
    if name in ("pull_request", "pull_request_target") and event.pull_request:
        return _of_pull([event.pull_request], event.pull_request.head.sha)
    if name == "merge_group" and (group := event.merge_group):
        number = re.search(r"/pr-(\d+)-[0-9a-f]+$", group.head_ref)
        return Subject(head=group.head_sha, base=group.base_sha, queued=int(number[1]) if number else None)
    if name == "deployment_status" and (deployment := event.deployment) and event.deployment_status:
        return _of_deployment(api, deployment, event.deployment_status, environment or deployments.AUTO)
    if name == "workflow_run" and (run := event.workflow_run):
        if run.event != "pull_request" or run.head_repository is None:
            raise NothingToDo("The finished workflow did not run on a pull request.")
        # GitHub lists no fork's pull request in this event, nor for its commit.
        owner = run.head_repository.full_name.partition("/")[0]
        return _of_pull(api.each(Pull, "pulls", state="open", head=f"{owner}:{run.head_branch}"), run.head_sha)
    known = ", ".join(PULL_REQUEST_EVENTS + WHOLE_SUITE_EVENTS)
    raise UsageError(f"This `{name}` event names no commit to evaluate. Run the workflow on one of: {known}.")


def _of_deployment(api: Api, deployment: Deployment, status: DeploymentStatus, environment: str) -> Subject:
    name = deployment.environment
    if status.state in deployments.UNDER_WAY:
        raise NothingToDo("The deployment is still under way.")
    if not deployments.is_wanted(deployment, environment):
        raise NothingToDo(f"`{name}` is not the preview environment.")
    # Every deployment starts a run, and the first to finish looks like the only one.
    if environment == deployments.AUTO and not deployments.is_named_as_preview(name):
        raise NothingToDo(f"`{name}` is not named as a preview. If the agent runs there, set `preview-environment`.")
    deployed = deployments.Preview.of(deployment, status)
    if deployed.is_job and not deployed.has_address and (status.state == "success" or environment == deployments.AUTO):
        raise NothingToDo(f"`{name}` is the environment of a workflow job, which gives no address.")
    try:
        return _of_pull(api.each(Pull, f"commits/{deployment.sha}/pulls"), deployment.sha, deployed)
    except GitHubError:
        return _of_pull(api.each(Pull, "pulls", state="open"), deployment.sha, deployed)


def _of_pull(pulls: Iterable[Pull], head: str, deployed: deployments.Preview | None = None) -> Subject:
    for pull in pulls:
        if pull.state == "open" and pull.head.sha == head:
            return Subject(head=head, base=pull.base.sha, pull=pull, deployed=deployed)
    raise NothingToDo(f"{head[:7]} is not the head of an open pull request.")
