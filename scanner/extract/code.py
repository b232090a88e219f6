"""Definitions in source code: narrow by marker, locate with Semgrep, and read what no earlier pass has."""

from collections.abc import Sequence
from functools import cached_property

from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.cache import Cache, Reading, Snapshot, digest
from scanner.extract.found import EVERY_MATCH, Match, Reader
from scanner.extract.languages import SUFFIXES, Language, reader_for
from scanner.extract.rules import Rule, check_metadata, files_holding, load_rules, markers_of
from scanner.extract.scope import Scope
from scanner.extract.semgrep import Located, blob_name, locate
from scanner.extract.sources import RevisionSources, as_stored, unreadable
from scanner.git import Revision
from scanner.model.contract import Contract, Unresolved


def read_code(revisions: Sequence[Revision], config: Config, scope: Scope) -> list[dict[str, Contract]]:
    """For each revision, what each of its files defines."""
    rules = load_rules(config)
    check_metadata(rules, config)
    results: list[dict[str, Contract]] = [{} for _ in revisions]
    sides = [
        (result, _Files(revision, language, scope, rules))
        for revision, result in zip(revisions, results, strict=True)
        for language in SUFFIXES
    ]
    sides = [(result, files) for result, files in sides if files.blob_names]
    languages = {files.language for _, files in sides}
    caches = {language: Cache(revisions[0].root, language, config, rules) for language in languages}
    snapshots = (snapshot for cache in caches.values() for snapshot in cache.snapshots)
    located = {name: found for snapshot in snapshots for name, found in snapshot.located.items()}
    located |= _locate_new([files for _, files in sides], located, rules)
    for result, files in sides:
        result |= files.read_all(located, caches[files.language])
    for cache in caches.values():
        cache.save()
    return results


def parse_failure(revision: Revision, path: str, language: Language, scope: Scope) -> Contract | None:
    """For a file that no rule located: a file cut short has lost its markers too."""
    contract = _read(reader_for(language, RevisionSources(revision, language, scope)), {path: []}, path).contract
    return contract if path in contract.unreadable else None


def _locate_new(sides: list["_Files"], known: dict[str, Located], rules: list[Rule]) -> dict[str, Located]:
    blobs, refused = {}, {}
    for files in sides:
        for path, name in files.blob_names.items():
            if name not in known and name not in blobs:
                try:
                    blobs[name] = files.sources.read(path)
                except UsageError as error:
                    refused[name] = Located(failure=str(error).removeprefix(f"{path}: "))
    return locate(blobs, rules) | refused


class _Files:
    """The files of one language and revision that hold a marker."""

    def __init__(self, revision: Revision, language: Language, scope: Scope, rules: list[Rule]) -> None:
        self._revision, self.language, self._rules = revision, language, rules
        self.sources = RevisionSources(revision, language, scope)
        marked = files_holding(markers_of(rules, language), revision, language, scope)
        self.blob_names = {path: blob_name(revision.blob_id(path), path) for path in marked}
        self._located: dict[str, Located] = {}

    def read_all(self, located: dict[str, Located], cache: Cache) -> dict[str, Contract]:
        failures = {}
        for path, name in self.blob_names.items():
            if failure := located[name].failure:
                failures[path] = unreadable(path, failure)
            elif located[name].places or located[name].unparsed_line:
                self._located[path] = located[name]
        readings: dict[str, Reading] = {}
        for snapshot in cache.snapshots:
            if len(readings) < len(self._located):
                readings = self._still_valid(snapshot) | readings
        readings = {path: readings.get(path) or self._read(path) for path in self._located}
        rested_on = set().union(*(reading.rests_on for reading in readings.values()))
        # Failures are not kept: a timeout may not happen again.
        cache.add(
            Snapshot(
                located={name: located[name] for path, name in self.blob_names.items() if path not in failures},
                readings=readings,
                blob_ids={path: self._blob_id(path) for path in rested_on},
                answers=self.sources.answers,
            )
        )
        return {path: reading.contract for path, reading in readings.items()} | failures

    def _still_valid(self, snapshot: Snapshot) -> dict[str, Reading]:
        if not self.sources.resolves_like(snapshot.answers):
            return {}
        changed = {path for path, blob_id in snapshot.blob_ids.items() if self._blob_id(path) != blob_id}
        if moved := self.sources.moved_words(snapshot.answers):
            changed.add(EVERY_MATCH)
        return {
            path: reading
            for path, reading in snapshot.readings.items()
            if path in self._located and changed.isdisjoint(reading.rests_on) and moved.isdisjoint(reading.searched)
        }

    def _blob_id(self, path: str) -> str | None:
        if path == EVERY_MATCH:
            return digest(*(f"{path} {self.blob_names[path]}" for path in self._located))
        return self._revision.blob_id(path) if path in self._revision.paths else None

    @cached_property
    def _matches(self) -> dict[str, list[Match]]:
        rules = self._rules
        return {
            path: [Match(rules[at].id, rules[at].metadata, line, start, end) for start, end, line, at in found.places]
            for path, found in self._located.items()
        }

    @cached_property
    def _reader(self) -> Reader:
        return reader_for(self.language, self.sources)

    def _read(self, path: str) -> Reading:
        self.sources.searched.clear()
        reading = _read(self._reader, self._matches, path)
        reading.searched = sorted(self.sources.searched)
        if (line := self._located[path].unparsed_line) and path not in reading.contract.unreadable:
            reason = "Semgrep cannot parse this line, so a definition here would be missed"
            reading.contract.unresolved.append(Unresolved(file=path, line=line, reason=reason))
        return reading


def _read(reader: Reader, matches: dict[str, list[Match]], path: str) -> Reading:
    try:
        contract, rests_on = reader.read(matches, path)
        return Reading(contract=as_stored(contract), rests_on=sorted({path, *rests_on}))
    except Exception as error:  # One odd file must not cost the rest, and this way it is reported.
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else f"the reader failed with {error!r}"
        return Reading(contract=unreadable(path, cause), rests_on=[path, EVERY_MATCH])
