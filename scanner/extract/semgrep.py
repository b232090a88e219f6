"""One run of Semgrep over the blobs of any number of revisions."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from scanner import files
from scanner.errors import UsageError
from scanner.extract.found import Sibling
from scanner.extract.languages import language_of
from scanner.extract.pieces import Piece, by_lines, by_statements, whole
from scanner.extract.rules import Rule
from scanner.extract.searches import Search, is_regex, searches_of
from scanner.model.base import Json, Model

CROWDED = 200  # Occurrences of one marker in a file.
RULE_SECONDS = 30  # For one rule on one file.
_REINSTALL = "Reinstall agent-evals with its dependencies, on macOS or on Linux with glibc 2.34 or newer."
_FLAGS = [
    *("scan", "--experimental", "--json", "--quiet", "--config=rules.json", "--no-rewrite-rule-ids"),
    *("--metrics=off", "--disable-version-check", "--oss-only"),
    # Nothing in a pull request may hide a tool.
    *("--disable-nosem", "--no-git-ignore", "--x-ignore-semgrepignore-files", "--project-root=."),
    *("--max-target-bytes=0", "--no-exclude-minified-files", "--no-exclude-binary-files"),
    "--timeout-threshold=1",
    "--jobs=1",  # Its threads spin while they wait for each other, which doubles the work, or worse on a busy machine.
]
_COLLECTOR = "s=1M,o=400"  # OCaml's collects less often.


class Blob(NamedTuple):
    path: str  # One of those that have it.
    data: bytes


class Located(Model):
    """What Semgrep made of one blob."""

    places: list[tuple[int, int, int, int]] = []  # Start, end, line, and the rule's position in the list.
    unparsed_line: int | None = None  # Semgrep's grammar gave up here, and matched the rest.
    failure: str | None = None  # Why the places are not all there are.
    siblings: list[Sibling] = []  # Where a census, and not Semgrep, gave the places.


def blob_name(blob_id: str, path: str) -> str:
    """Semgrep picks its grammar by suffix, and skips some. TSX reads JavaScript too, with or without JSX."""
    suffix = PurePosixPath(path).suffix
    return blob_id + (".py" if suffix == ".py" else ".ts" if suffix in (".ts", ".mts", ".cts") else ".tsx")


def locate(blobs: Mapping[str, Blob], rules: list[Rule], marked: set[str]) -> dict[str, Located]:
    """Blobs go by `blob_name`. A rule counts only where its markers are, so beyond `marked` only a shape can."""
    applying = {name: _applying(rules, name, blob.data, name in marked) for name, blob in blobs.items()}
    located = {name: Located() for name in blobs}
    searches = [search for position, rule in enumerate(rules) for search in searches_of(rule, position)]
    pieces, sent, wanted = {}, {}, set()
    for name in (name for name in blobs if applying[name]):
        ours = {at: search for at, search in enumerate(searches) if search.position in applying[name]}
        for number, (piece, chosen) in enumerate(_assigned(blobs[name], ours, rules)):
            wanted.update(chosen)
            pieces[f"{number}-{name}"] = name, piece
            # Semgrep can choose files only by path, so a piece lies below a folder for each of its searches.
            sent["".join(f"r{at}/" for at in chosen) + f"{number}-{name}"] = piece.data
    if not sent:
        return located
    output = _run_patiently(sent, [_as_sent(searches[at], at, rules) for at in sorted(wanted)])
    for result in output["results"]:
        name, piece = pieces[PurePosixPath(result["path"]).name]
        start, end = result["start"], result["end"]
        position = searches[int(result["check_id"].removeprefix("r"))].position
        if start["offset"] in piece.own:
            offsets = start["offset"] + piece.offset, end["offset"] + piece.offset
            located[name].places.append((*offsets, start["line"] + piece.lines, position))
    for error in output["errors"]:
        if (label := PurePosixPath(error.get("path", "")).name) not in pieces:
            raise _bad_rule(error, [rules[search.position] for search in searches])
        name, piece = pieces[label]
        if isinstance(error["type"], list) and error["type"][0] == "PartialParsing":
            if any(not rules[at].is_shape and not is_regex(rules[at].body) for at in applying[name]):
                located[name].unparsed_line = error["spans"][0]["start"]["line"] + piece.lines
        else:
            located[name].failure = f"Semgrep could not finish it ({_kind(error).lower()})"
    for label in pieces.keys() - {PurePosixPath(path).name for path in output["paths"]["scanned"]}:
        found = located[pieces[label][0]]
        found.failure = found.failure or "Semgrep skipped it"
    for found in located.values():
        found.places = sorted(set(found.places))
    return located


def _assigned(blob: Blob, searches: dict[int, Search], rules: list[Rule]) -> Iterator[tuple[Piece, list[int]]]:
    """What to send of a file, and to which searches. Those that know their words get its outline."""
    possible = {at: search for at, search in searches.items() if search.may_match(blob.data)}
    for has_words in {bool(search.words) for search in possible.values()}:
        data, group = blob.data, {at: search for at, search in possible.items() if bool(search.words) == has_words}
        if has_words:
            from scanner.extract.outline import outline

            data = outline(*blob, {word for search in group.values() for word in search.words})
        for piece in _pieces(blob.path, data, [rules[search.position] for search in group.values()]):
            if chosen := [at for at, search in group.items() if search.may_match(piece.data)]:
                yield piece, chosen


def _pieces(path: str, data: bytes, rules: list[Rule]) -> list[Piece]:
    """Semgrep rereads a file for each match and gives up at 10,000, so a crowded one goes in pieces."""
    markers = {marker for rule in rules for marker in rule.markers if marker}
    if any(data.count(marker.encode()) > CROWDED for marker in markers):
        if all(is_regex(rule.body) for rule in rules):
            return by_lines(data)
        if path.endswith(".py"):
            return by_statements(data)
    return [whole(data)]


def _applying(rules: list[Rule], name: str, data: bytes, is_marked: bool) -> set[int]:
    language = language_of(name)
    possible = (
        (at, rule) for at, rule in enumerate(rules) if rule.language == language and (is_marked or rule.is_shape)
    )
    return {position for position, rule in possible if rule.applies_to(data)}


def _as_sent(search: Search, at: int, rules: list[Rule]) -> Json:
    """Ids are positions, so that a user's may repeat ours. Their `paths` cannot apply to a blob."""
    body = {key: value for key, value in search.body.items() if key != "metadata"}
    # Under a real language, Semgrep would parse each file that a regex matches, for nothing.
    language = "regex" if is_regex(body) else rules[search.position].language
    body |= {"id": f"r{at}", "languages": [language], "paths": {"include": [f"r{at}"]}}
    return body | {"message": "-", "severity": "INFO"}


def _kind(error: Json) -> str:
    return str(error["type"] if isinstance(error["type"], str) else error["type"][0])


def _bad_rule(error: Json, rules: list[Rule]) -> UsageError:
    position = str(error.get("rule_id", "")).removeprefix("r")
    rule = rules[int(position)] if position.isdigit() else None
    where = f"{rule.file}: rule `{rule.id}`" if rule else "A rule under `scan.rules`"
    return UsageError(f"{where} is not valid for Semgrep: {error.get('message', _kind(error)).strip()}")


def _run_patiently(blobs: Mapping[str, bytes], rules: list[Json]) -> Json:
    """Semgrep's limit goes by the clock. What ran out of it while waiting for a processor gets that time back."""
    before = os.times()
    output = _run(blobs, rules, RULE_SECONDS)
    _, _, user, system, elapsed = (end - start for start, end in zip(before, os.times(), strict=True))
    late = {error["path"] for error in output["errors"] if _kind(error) == "Timeout"}
    if late and 0 < user + system < elapsed * 0.8:
        again = {name: data for name, data in blobs.items() if Path("blobs", name) in map(Path, late)}
        second = _run(again, rules, RULE_SECONDS * elapsed / (user + system))
        output["results"] += second["results"]
        output["errors"] = [error for error in output["errors"] if error.get("path") not in late] + second["errors"]
    return output


def _run(blobs: Mapping[str, bytes], rules: list[Json], seconds: float) -> Json:
    with files.scratch_folder() as scratch:
        Path(scratch, "rules.json").write_text(json.dumps({"rules": rules}))
        for name, data in blobs.items():
            Path(scratch, "blobs", name).parent.mkdir(parents=True, exist_ok=True)
            # A lone CR ends a line in both languages, but not for Semgrep. Offsets stay as they are.
            Path(scratch, "blobs", name).write_bytes(re.sub(rb"\r(?!\n)", b"\n", data))
        # A bare environment: SEMGREP_* variables and a saved login would add rules or network calls.
        env = {"HOME": scratch, "TMPDIR": scratch, "PATH": os.environ.get("PATH", ""), "OCAMLRUNPARAM": _COLLECTOR}
        # The binary acts as the `semgrep` command when started under this name.
        command = ["osemgrep", *_FLAGS, f"--timeout={seconds}", "blobs"]
        binary = _binary()
        try:
            done = subprocess.run(
                command, executable=binary, cwd=scratch, env=env, capture_output=True, stdin=subprocess.DEVNULL
            )
        except OSError as error:
            raise UsageError(f"Semgrep's binary, {binary}, cannot be run ({error.strerror}). {_REINSTALL}") from None
    try:
        output: Json = json.loads(done.stdout.decode(errors="replace"))
    except ValueError:
        cause = done.stderr.decode(errors="replace").strip()[-500:]
        raise UsageError(f"Semgrep stopped with exit code {done.returncode}: {cause}") from None
    return output


def _binary() -> Path:
    package = find_spec("semgrep")
    if package is None or package.origin is None:
        raise UsageError(f"Semgrep is not installed beside agent-evals. {_REINSTALL}")
    return Path(package.origin).parent / "bin" / ("semgrep-core.exe" if sys.platform == "win32" else "semgrep-core")
