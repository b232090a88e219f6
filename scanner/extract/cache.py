"""What earlier passes found, kept in the user's cache folder. Losing it costs only time."""

import sys
import time
from contextlib import suppress
from pathlib import Path

from scanner import files
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.rules import Rule
from scanner.extract.semgrep import Located
from scanner.extract.sources import Lookups
from scanner.files import digest
from scanner.model.base import Model
from scanner.model.contract import Contract

KEPT_SNAPSHOTS = 3  # A base, a head and a working tree.
KEPT_SECONDS = 30 * 24 * 3600


class FileResult(Model):
    """A reader's answer for one file."""

    contract: Contract
    depends_on: list[str]  # The file itself included.
    searched: list[str] = []  # The words that it looked for in other files.


class Snapshot(Model):
    """One revision's results, and everything about that revision that they assumed."""

    located: dict[str, Located] = {}  # By blob name.
    results: dict[str, FileResult] = {}  # By path.
    blob_ids: dict[str, str | None] = {}
    lookups: Lookups


class _Stored(Model):
    version: str
    snapshots: list[Snapshot]


class Cache:
    """For one subject, such as a language, of one checkout."""

    def __init__(self, root: Path, subject: str, config: Config, rules: list[Rule]) -> None:
        name = digest(str(root.resolve()), subject, repr(config.scan.include), repr(config.scan.exclude))
        self._file = files.cache_folder() / f"{name}.json"
        self._version = digest(sys.version, repr([rule.body for rule in rules]), *_own_code())
        self._stored = self._load()
        self.snapshots = list(self._stored)  # Newest first.

    def add(self, snapshot: Snapshot) -> None:
        self.snapshots = [snapshot, *(other for other in self.snapshots if other != snapshot)]

    def save(self) -> None:
        kept = self.snapshots[:KEPT_SNAPSHOTS]
        if all(snapshot in self._stored for snapshot in kept) or not self._file.is_absolute():
            return
        with suppress(UsageError, OSError, ValueError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds prompts.
            files.write(self._file, _Stored(version=self._version, snapshots=kept).model_dump_json())
            for file in self._file.parent.glob("*.json"):
                if time.time() - file.stat().st_mtime > KEPT_SECONDS:
                    file.unlink()

    def _load(self) -> list[Snapshot]:
        try:
            stored = _Stored.model_validate_json(self._file.read_bytes())
        except (OSError, ValueError):
            return []
        return stored.snapshots if stored.version == self._version else []


def _own_code() -> list[str]:
    """The source, not the release number, so that an edited checkout never gets its old answers."""
    return [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))]
