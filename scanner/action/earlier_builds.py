"""Which earlier builds have the head's agent, and so can stand for one that the host skipped."""

from dataclasses import dataclass, field
from pathlib import Path

from scanner.config.schema import Config
from scanner.git import Commit
from scanner.github import checkout

DEPTH = 10


@dataclass
class EarlierBuilds:
    root: Path
    base: Commit
    head: Commit  # The test merge, where there is one.
    pushed: str  # The commit that the host saw.
    config: Config
    _commits: list[str] | None = field(default=None, init=False)

    def commits(self) -> list[str]:
        if self._commits is None:
            self._commits, pushed = [], Commit(self.root, self.pushed)
            for sha in checkout.ancestors(self.root, self.pushed, DEPTH):
                if not self._is_same_agent(Commit(self.root, sha), pushed):
                    break
                self._commits.append(sha)
        return self._commits

    def includes_base(self) -> bool:
        return self._is_same_agent(self.base, self.head)

    def _is_same_agent(self, old: Commit, new: Commit) -> bool:
        """For a file that only may reach the agent, we take the host's word."""
        from scanner.scope import assess

        diff = assess(old, new, self.config)
        return not (diff.changes or diff.agent_changes)
