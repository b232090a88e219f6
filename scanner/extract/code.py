"""Definitions in source code: narrow by marker, locate with Semgrep, and read what no earlier pass has."""

from collections.abc import Sequence
from functools import cached_property, partial

from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.cache import Cache, FileResult, Snapshot
from scanner.extract.found import EVERY_MATCH, Match, Reader
from scanner.extract.languages import SUFFIXES, Language
from scanner.extract.readers import check_metadata, reader_for
from scanner.extract.rules import Rule, files_holding, load_rules, markers_of
from scanner.extract.scanned import ScannedFiles
from scanner.extract.semgrep import Blob, Located, blob_name, locate
from scanner.extract.sources import RevisionSources, as_stored, unreadable
from scanner.extract.stack import with_room
from scanner.files import digest
from scanner.git import Revision
from scanner.model.contract import Contract, Unresolved


def read_code(revisions: Sequence[Revision], config: Config, scanned: ScannedFiles) -> list[dict[str, Contract]]:
    """For each revision, what each of its files defines."""
    rules = load_rules(config)
    check_metadata(rules, config)
    results: list[dict[str, Contract]] = [{} for _ in revisions]
    sides, last = [], dict[Language, RevisionSources]()
    for revision, result in zip(revisions, results, strict=True):
        for language in SUFFIXES:
            marked = _Marked(revision, language, scanned, rules)
            marked.sources.like, last[language] = last.get(language), marked.sources
            sides.append((result, marked))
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


def parse_failure(revision: Revision, path: str, language: Language, scanned: ScannedFiles) -> Contract | None:
    """For a file that no rule located: a file cut short has lost its markers too."""
    contract = _read(reader_for(language, RevisionSources(revision, language, scanned)), {path: []}, path).contract
    return contract if path in contract.unreadable else None


def _locate_new(sides: list["_Marked"], known: dict[str, Located], rules: list[Rule]) -> dict[str, Located]:
    blobs, refused = {}, {}
    for files in sides:
        for path, name in files.blob_names.items():
            if name not in known and name not in blobs:
                try:
                    blobs[name] = Blob(path, files.sources.read(path))
                except UsageError as error:
                    refused[name] = Located(failure=str(error).removeprefix(f"{path}: "))
    marked = {files.blob_names[path] for files in sides for path in files.marked}
    return locate(blobs, rules, marked) | refused


class Files:
    """Some files of one language and revision."""

    def __init__(
        self, revision: Revision, language: Language, scanned: ScannedFiles, rules: list[Rule], paths: list[str]
    ) -> None:
        self._revision, self.language, self._rules = revision, language, rules
        self.sources = RevisionSources(revision, language, scanned)
        self.blob_names = {path: blob_name(revision.blob_id(path), path) for path in paths}
        self._located: dict[str, Located] = {}

    def read_all(self, located: dict[str, Located], cache: Cache) -> dict[str, Contract]:
        failures = {}
        for path, name in self.blob_names.items():
            if failure := located[name].failure:
                failures[path] = unreadable(path, failure)
            elif located[name].places or located[name].unparsed_line:
                self._located[path] = located[name]
        results: dict[str, FileResult] = {}
        for snapshot in cache.snapshots:
            if len(results) < len(self._located):
                results = self._still_valid(snapshot) | results
        results = {path: results.get(path) or self._read(path) for path in self._located}
        depended_on = set().union(*(result.depends_on for result in results.values()))
        # Failures are not kept: a timeout may not happen again.
        cache.add(
            Snapshot(
                located={name: located[name] for path, name in self.blob_names.items() if path not in failures},
                results=results,
                blob_ids={path: self._blob_id(path) for path in depended_on},
                lookups=self.sources.lookups,
            )
        )
        return {path: result.contract for path, result in results.items() if self._counts(path, result)} | failures

    def _counts(self, path: str, result: FileResult) -> bool:
        """What cannot be read in a file that only looked like a tool's is no gap in the agent."""
        found, contract = self._located[path], result.contract
        is_marked = found.unparsed_line or any(not self._rules[at].is_shape for *_, at in found.places)
        return bool(is_marked or contract.tools or contract.prompts)

    def _still_valid(self, snapshot: Snapshot) -> dict[str, FileResult]:
        if not self.sources.resolves_like(snapshot.lookups):
            return {}
        changed = {path for path, blob_id in snapshot.blob_ids.items() if self._blob_id(path) != blob_id}
        if moved := self.sources.moved_words(snapshot.lookups):
            changed.add(EVERY_MATCH)
        return {
            path: result
            for path, result in snapshot.results.items()
            if path in self._located and changed.isdisjoint(result.depends_on) and moved.isdisjoint(result.searched)
            if snapshot.located.get(self.blob_names[path]) == self._located[path]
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

    def _read(self, path: str) -> FileResult:
        self.sources.searched.clear()
        result = _read(self._reader, self._matches, path)
        result.searched = sorted(self.sources.searched)
        if (line := self._located[path].unparsed_line) and path not in result.contract.unreadable:
            reason = "Semgrep cannot parse this line, so a definition here would be missed"
            result.contract.unresolved.append(Unresolved(file=path, line=line, reason=reason))
        return result


class _Marked(Files):
    """Those that hold a marker."""

    def __init__(self, revision: Revision, language: Language, scanned: ScannedFiles, rules: list[Rule]) -> None:
        self.marked = set(files_holding(markers_of(rules, language), revision, language, scanned))
        shaped = files_holding(markers_of(rules, language, of_shapes=True), revision, language, scanned)
        super().__init__(revision, language, scanned, rules, sorted({*self.marked, *shaped}))


def _read(reader: Reader, matches: dict[str, list[Match]], path: str) -> FileResult:
    try:
        contract, depends_on = with_room(partial(reader.read, matches, path))
        return FileResult(contract=as_stored(contract), depends_on=sorted({path, *depends_on}))
    except Exception as error:  # One odd file must not cost the rest, and this way it is reported.
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else f"the reader failed with {error!r}"
        return FileResult(contract=unreadable(path, cause), depends_on=[path, EVERY_MATCH])
