"""The parts that we read of GitHub's objects. Events and the REST API give them the same shape."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]  # Safe as a git argument and in a path.

DEPENDABOT = "dependabot[bot]"


class Payload(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Commit(Payload):
    sha: Sha


class Label(Payload):
    name: str


class Repository(Payload):
    full_name: str
    default_branch: str = ""


class Branch(Commit):
    ref: str = ""
    repo: Repository | None = None  # None once a fork is deleted.


class Author(Payload):
    login: str | None = None


class PullHead(Payload):
    head: Branch


class Pull(PullHead):
    number: int
    state: str = "open"
    base: Branch
    labels: list[Label] = []
    user: Author | None = None

    @property
    def is_from_dependabot(self) -> bool:
        return self.user is not None and self.user.login == DEPENDABOT

    @property
    def is_from_fork(self) -> bool:
        head, base = (branch.repo.full_name if branch.repo else None for branch in (self.head, self.base))
        return head != base


class WorkflowRun(Payload):
    id: int
    event: str
    head_sha: Sha
    head_branch: str | None = None
    head_repository: Repository | None = None
    created_at: datetime

    def is_on(self, repository: str, branch: str) -> bool:
        """A fork can have a branch of any name."""
        source = self.head_repository.full_name if self.head_repository else None
        return (source, self.head_branch) == (repository, branch)


class App(Payload):
    slug: str | None = None


class Deployment(Commit):
    id: int
    environment: str
    production_environment: bool | None = None
    performed_via_github_app: App | None = None


class DeploymentStatus(Payload):
    state: str
    description: str | None = None
    environment_url: str | None = None
    target_url: str | None = None


class CommitStatus(Payload):
    context: str
    state: str
    description: str | None = None
    target_url: str | None = None


class MergeGroup(Payload):
    head_sha: Sha
    head_ref: str
    base_sha: Sha


class Event(Payload):
    repository: Repository | None = None
    action: str | None = None
    label: Label | None = None
    deleted: bool = False
    pull_request: Pull | None = None
    merge_group: MergeGroup | None = None
    deployment: Deployment | None = None
    deployment_status: DeploymentStatus | None = None
    workflow_run: WorkflowRun | None = None
