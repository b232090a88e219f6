"""A revision as readers see it, keeping note of what they asked about it."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from scanner.errors import UsageError
from scanner.extract.languages import SUFFIXES, Language
from scanner.extract.scanned import ScannedFiles
from scanner.git import Commit, Revision, git
from scanner.model.base import Model
from scanner.model.contract import Contract, Unresolved

MAX_SOURCE_BYTES = 2 * 2**20


class Lookups(Model):
    """What readers asked about a revision. Another answer means that an import or a call may lead elsewhere."""

    exists: dict[str, bool] = {}
    ending_with: dict[str, list[str]] = {}
    containing: dict[str, list[str]] = {}


class RevisionSources:
    def __init__(self, revision: Revision, language: Language, scanned: ScannedFiles) -> None:
        self._revision, self._suffixes, self._scanned = revision, SUFFIXES[language], scanned
        self.lookups = Lookups()
        self.searched: set[str] = set()  # For whoever clears it: the words asked for since.
        self.like: RevisionSources | None = None  # Another revision's, whose searches hold for the files in common.

    def exists(self, path: str) -> bool:
        return self.lookups.exists.setdefault(path, path in self._revision.paths)

    def ending_with(self, suffix: str) -> list[str]:
        if suffix not in self.lookups.ending_with:
            namesakes = self._by_name.get(suffix.rpartition("/")[2], [])
            ending = f"/{suffix}"
            self.lookups.ending_with[suffix] = sorted([path[1:] for path in namesakes if path.endswith(ending)])
        return list(self.lookups.ending_with[suffix])

    def containing(self, word: str) -> list[str]:
        self.searched.add(word)
        if not self._knows(word):
            self._search([word], self._all_texts)
        return list(self.lookups.containing[word])

    def read(self, path: str) -> bytes:
        return read_source(self._revision, path)

    def resolves_like(self, earlier: Lookups) -> bool:
        """Asking again also makes the questions ours, as they must be if we reuse what rests on them."""
        return all(self.exists(path) == answer for path, answer in earlier.exists.items()) and all(
            self.ending_with(suffix) == answer for suffix, answer in earlier.ending_with.items()
        )

    def moved_words(self, earlier: Lookups) -> set[str]:
        """Those that are no longer in the same files."""
        if words := sorted(word for word in earlier.containing if not self._knows(word)):
            self._search(words, self._texts(self._revision.grep(words, [f"*{suffix}" for suffix in self._suffixes])))
        return {word for word, answer in earlier.containing.items() if self.lookups.containing[word] != answer}

    def _knows(self, word: str) -> bool:
        if word not in self.lookups.containing and self.like and word in self.like.lookups.containing:
            self._search([word], self._edited_texts)
            kept = self._unedited.intersection(self.like.lookups.containing[word])
            self.lookups.containing[word] = sorted([*kept, *self.lookups.containing[word]])
        return word in self.lookups.containing

    @cached_property
    def _unedited(self) -> set[str]:
        ours, theirs = self._revision, (self.like or self)._revision
        shared = (path for path in ours.paths if path.endswith(self._suffixes) and path in theirs.paths)
        return {path for path in shared if ours.blob_id(path) == theirs.blob_id(path)}

    @cached_property
    def _edited_texts(self) -> dict[str, bytes]:
        return self._texts(set(self._revision.paths) - self._unedited)

    def _search(self, words: list[str], texts: dict[str, bytes]) -> None:
        for word in words:
            encoded = word.encode(errors="replace")
            self.lookups.containing[word] = [path for path, data in texts.items() if encoded in data]

    def _texts(self, paths: Iterable[str]) -> dict[str, bytes]:
        texts = {}
        for path in sorted(paths):
            if path.endswith(self._suffixes) and path in self._scanned:
                with suppress(UsageError):
                    texts[path] = self.read(path)
        return texts

    @cached_property
    def _all_texts(self) -> dict[str, bytes]:
        return self._texts(self._revision.paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._revision.paths:
            by_name[path.rpartition("/")[2]].append(f"/{path}")
        return by_name


def read_source(revision: Revision, path: str) -> bytes:
    data = revision.read(path)
    if len(data) > MAX_SOURCE_BYTES:
        limit = f"{MAX_SOURCE_BYTES // 2**20} MiB"
        raise UsageError(
            f"{path}: larger than the limit of {limit} for source. Split it, or list it in `scan.exclude`."
        )
    return data


def unreadable(path: str, reason: str, line: int = 1) -> Contract:
    return Contract(unreadable=[path], unresolved=[Unresolved(file=path, line=line, reason=reason)])


def is_behind_link(revision: Revision, path: str) -> bool:
    """Whether the path, or a folder above it, is a symbolic link or a submodule. Neither is followed."""
    steps = [str(step) for step in (PurePosixPath(path), *PurePosixPath(path).parents[:-1])]
    if isinstance(revision, Commit):
        entries = (git(revision.root, "ls-tree", revision.commit, "--", f":(literal){step}") for step in steps)
        return any(entry.startswith(("120000", "160000")) for entry in entries)
    return any((revision.root / step).is_symlink() for step in steps)


def as_stored(contract: Contract) -> Contract:
    """Only what JSON can hold, so that a fresh answer equals a cached one and every output can print it."""
    text = json.dumps(contract.model_dump(), default=str, ensure_ascii=False).encode(errors="replace")
    return Contract.model_validate(json.loads(text, parse_constant=lambda _: None))
