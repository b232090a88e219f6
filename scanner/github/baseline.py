"""Find the report that the default branch saved for the base."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from scanner.errors import UsageError
from scanner.github.api import Api, GitHubError
from scanner.github.payloads import Payload, Repository, WorkflowRun
from scanner.github.subject import WHOLE_SUITE_EVENTS
from scanner.model.report import Report
from scanner.report import saved

ARTIFACT_PREFIX = "agent-evals"
MOST_RECENT_RUNS, MOST_ARTIFACTS = 20, 8  # Each costs a request.
MAX_BYTES = 64 * 2**20  # Of an artifact, and of all the JSON in it once unpacked.


class Artifact(Payload):
    id: int
    name: str
    expired: bool = False


def find(
    api: Api, repository: Repository, commit: str | None, name: str | None, config: str | None, agent: str | None = None
) -> Report | None:
    """The commit's own report, or else a recent one of the same `agent`, by its digest.

    Raises GitHubError if it may be in an unreadable artifact.
    """
    failure = None
    own = api.each(WorkflowRun, "actions/runs", "workflow_runs", head_sha=commit) if commit else ()
    recent = api.each(WorkflowRun, "actions/runs", "workflow_runs", branch=repository.default_branch) if agent else ()
    runs = chain((run for run in own if run.head_sha == commit), islice(recent, MOST_RECENT_RUNS))
    for run, artifact in islice(_trusted_artifacts(api, repository, runs), MOST_ARTIFACTS):
        try:
            for report in _reports_in(api.download(f"actions/artifacts/{artifact.id}/zip", MAX_BYTES)):
                is_whole = report.command == "run" and report.shard is None and bool(report.results)
                is_same = report.head_commit == commit or (agent and report.agent_digest == agent)
                if (
                    is_whole
                    and is_same
                    and (report.name, report.config, report.head_commit) == (name, config, run.head_sha)
                ):
                    return report
        except GitHubError as error:
            failure = error
    if failure:
        raise failure
    return None


def _trusted_artifacts(
    api: Api, repository: Repository, runs: Iterable[WorkflowRun]
) -> Iterator[tuple[WorkflowRun, Artifact]]:
    """A pull request can upload anything under any name, so the run decides, not the artifact."""
    for run in runs:
        if run.event in WHOLE_SUITE_EVENTS and run.is_on(repository.full_name, repository.default_branch):
            for artifact in api.each(Artifact, f"actions/runs/{run.id}/artifacts", "artifacts"):
                if artifact.name.startswith(ARTIFACT_PREFIX) and not artifact.expired:
                    yield run, artifact


def _reports_in(archive: bytes) -> Iterator[Report]:
    """Read in memory: no name in the archive becomes a path."""
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            members = [member for member in zipped.infolist() if member.filename.endswith(".json")]
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise GitHubError(f"Its artifact unpacks to more than the limit of {MAX_BYTES // 2**20} MiB.")
            for member in members:
                with zipped.open(member) as file:
                    data = file.read(member.file_size)  # Bounded, even if the size is a lie.
                try:
                    yield saved.parse(data, member.filename)
                except UsageError:
                    continue  # Some other JSON.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise GitHubError("Its artifact is not a readable zip file.") from None
