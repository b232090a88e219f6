"""Get the commits to compare out of the shallow checkout that a workflow leaves."""

import base64
from difflib import SequenceMatcher
from pathlib import Path
from urllib.parse import urlsplit

from scanner import git
from scanner.errors import UsageError
from scanner.git import Commit
from scanner.github import payloads
from scanner.github.api import Api, GitHubError
from scanner.github.subject import Subject
from scanner.log import hide
from scanner.model.contract import AgentChange, Change
from scanner.model.report import Report


class Comparison(payloads.Payload):
    merge_base_commit: payloads.Commit


def credentials(server_url: str, token: str) -> dict[str, str]:
    """Variables that let git fetch where the checkout kept no token. Nothing is stored, or shown in `ps`."""
    if not token:
        return {}
    login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    hide(login)
    settings = [
        (f"http.{server_url}/.extraheader", ""),  # Drops the checkout's own header: GitHub refuses two.
        (f"http.{server_url}/.extraheader", f"Authorization: Basic {login}"),
        (f"url.{server_url}/.insteadOf", f"git@{urlsplit(server_url).hostname}:"),
    ]
    variables = {"GIT_CONFIG_COUNT": str(len(settings))}
    for index, (key, value) in enumerate(settings):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def commits(root: Path, *shas: str) -> list[Commit]:
    """These commits, fetched if the checkout lacks them."""
    if missing := [sha for sha in shas if git.resolve(root, sha) is None]:
        # A depth would cut the history of a full clone, which later steps may need.
        _fetch(root, missing, if_shallow="--depth=1")
    return [Commit(root, sha) for sha in shas]


def ancestors(root: Path, sha: str, count: int) -> list[str]:
    """The commits before this one on its branch, newest first."""
    _fetch(root, [sha], if_shallow=f"--depth={count + 1}")
    return git.git(root, "rev-list", "--first-parent", "--skip=1", f"--max-count={count}", sha).split()


def _fetch(root: Path, shas: list[str], if_shallow: str) -> None:
    is_shallow = git.is_shallow(root)
    flags = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"]
    try:
        git.git(root, "fetch", *flags, *([if_shallow] if is_shallow else []), "origin", *shas)
    except UsageError as error:
        fix = "Give the job the permission `contents: read`, or check out with `fetch-depth: 0`."
        raise UsageError(f"{error}\n{fix}") from None


def base_and_head(root: Path, subject: Subject, base: str, api: Api) -> list[Commit]:
    """The two commits whose difference is this change, and nobody else's."""
    if subject.pull is None:
        return commits(root, base, subject.head)
    parents = git.parents(root, "HEAD")  # The event's base can lag behind the first.
    if parents[1:] == [subject.head]:
        # The head is needed later, and one fetch brings both.
        first_parent, test_merge, _ = commits(root, parents[0], "HEAD", subject.head)
        return [first_parent, test_merge]
    fork_point = git.merge_base(root, base, subject.head) or _fork_point(root, base, subject.head, api)
    return commits(root, fork_point, subject.head)


def _fork_point(root: Path, base: str, head: str, api: Api) -> str:
    """Asking GitHub spares fetching the whole history."""
    try:
        return api.get(Comparison, f"compare/{base}...{head}", per_page=1).merge_base_commit.sha
    except GitHubError:
        _fetch(root, [base, head], if_shallow="--unshallow")
        if found := git.merge_base(root, base, head):
            return found
        raise


def move_to_head(report: Report, evaluated: Commit, head: Commit) -> None:
    """People see the pull request's head, whose lines can differ from those of its test merge."""
    report.head_commit = head.commit
    changes: list[Change | AgentChange] = [*(change for change in report.changes if change.head), *report.agent_changes]
    moved = {file: _moved_lines(file, evaluated, head) for file in {change.file for change in changes}}
    for change in changes:
        change.line = moved[change.file].get(change.line, change.line)


def _moved_lines(file: str, old: Commit, new: Commit) -> dict[int, int]:
    if file not in old.paths or file not in new.paths or old.blob_id(file) == new.blob_id(file):
        return {}
    blocks = SequenceMatcher(None, old.read(file).splitlines(), new.read(file).splitlines()).get_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(1, block.size + 1)}
