"""A revision as readers see it, keeping note of what they asked about its layout."""

from collections import defaultdict
from functools import cached_property

from scanner.errors import UsageError
from scanner.git import Revision

MAX_SOURCE_BYTES = 2 * 2**20


class RevisionSources:
    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        # An answer that differs in another revision means that an import may resolve elsewhere there.
        self.existing: dict[str, bool] = {}
        self.endings: dict[str, list[str]] = {}

    def exists(self, path: str) -> bool:
        self.existing[path] = path in self._revision.paths
        return self.existing[path]

    def ending_with(self, suffix: str) -> list[str]:
        if suffix not in self.endings:
            namesakes = self._by_name.get(suffix.rpartition("/")[2], [])
            self.endings[suffix] = sorted(path for path in namesakes if f"/{path}".endswith(f"/{suffix}"))
        return list(self.endings[suffix])

    def read(self, path: str) -> bytes:
        data = self._revision.read(path)
        if len(data) > MAX_SOURCE_BYTES:
            raise UsageError(
                f"larger than the limit of {MAX_SOURCE_BYTES // 2**20} MiB for source. Split it, or add it to scan.exclude"
            )
        return data

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._revision.paths:
            by_name[path.rpartition("/")[2]].append(path)
        return by_name
