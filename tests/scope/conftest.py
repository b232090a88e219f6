import pytest

from scanner.config.schema import Config
from scanner.git import Commit
from scanner.scope import assess, scope_of
from tests.extract.agent import FILES


@pytest.fixture
def verdict(repo):
    """verdict(edits, files added to the shop) gives the scope, with each reason and the file that it names."""

    def decide(edits, before=None, start=FILES, **scan):
        base, head = (Commit(repo.root, repo.commit(files)) for files in (start | (before or {}), edits))
        diff = assess(base, head, Config(scan=scan))
        reasons = [
            *((f"{change.tool} {' '.join(change.kinds)}", change.file) for change in diff.changes),
            *((change.kind, change.file) for change in diff.agent_changes),
            *((file.reason, file.path) for file in diff.files),
        ]
        return scope_of(diff), reasons

    return decide
