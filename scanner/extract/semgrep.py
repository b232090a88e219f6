"""One run of Semgrep over the blobs of any number of revisions."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from scanner.errors import UsageError
from scanner.extract.languages import SUFFIXES, language_of
from scanner.extract.rules import Rule
from scanner.model.base import Json, Model

RULE_SECONDS = 30  # For one rule on one file.
_FLAGS = [
    *("scan", "--experimental", "--json", "--quiet", "--config=rules.json", "--no-rewrite-rule-ids"),
    *("--metrics=off", "--disable-version-check", "--oss-only"),
    # Nothing in a pull request may hide a tool.
    *("--disable-nosem", "--no-git-ignore", "--x-ignore-semgrepignore-files", "--project-root=."),
    *("--max-target-bytes=0", "--no-exclude-minified-files", "--no-exclude-binary-files"),
    *(f"--timeout={RULE_SECONDS}", "--timeout-threshold=1"),
]


class Located(Model):
    """What Semgrep made of one blob."""

    places: list[tuple[int, int, int, int]] = []  # Start, end, line, and the rule's position in the list.
    unparsed_line: int | None = None  # Semgrep's grammar gave up here, and matched the rest.
    failure: str | None = None  # Why the places are not all there are.


def blob_name(blob_id: str, path: str) -> str:
    """Semgrep picks its grammar by suffix, and skips some. TSX reads JavaScript too, with or without JSX."""
    suffix = PurePosixPath(path).suffix
    return blob_id + (".py" if suffix == ".py" else ".ts" if suffix in (".ts", ".mts", ".cts") else ".tsx")


def locate(blobs: Mapping[str, bytes], rules: list[Rule]) -> dict[str, Located]:
    """Blobs go by `blob_name`. A rule counts only in a blob that holds one of its markers."""
    applying = {name: _applying(rules, name, data) for name, data in blobs.items()}
    located = {name: Located() for name in blobs}
    wanted = sorted(set().union(*applying.values()))
    if not wanted:
        return located
    sent = {name: data for name, data in blobs.items() if applying[name]}
    output = _run(sent, [_as_sent(rules[position], position) for position in wanted])
    for result in output["results"]:
        name, position = PurePosixPath(result["path"]).name, int(result["check_id"].removeprefix("r"))
        if position in applying[name]:
            start, end = result["start"], result["end"]
            located[name].places.append((start["offset"], end["offset"], start["line"], position))
    for error in output["errors"]:
        _record(error, located, rules)
    scanned = {PurePosixPath(path).name for path in output["paths"]["scanned"]}
    for name, found in located.items():
        found.places = sorted(set(found.places))
        if applying[name] and name not in scanned:
            found.failure = found.failure or "Semgrep skipped it"
    return located


def _applying(rules: list[Rule], name: str, data: bytes) -> set[int]:
    language = language_of(name)
    return {
        position
        for position, rule in enumerate(rules)
        if rule.language == language and any(marker.encode() in data for marker in rule.markers)
    }


def _as_sent(rule: Rule, position: int) -> Json:
    """Ids are positions, so that a user's may repeat ours. `paths` cannot apply to a blob."""
    body = {key: value for key, value in rule.body.items() if key not in ("metadata", "paths")}
    body |= {"id": f"r{position}", "languages": [rule.language], "message": "-", "severity": "INFO"}
    if _is_regex(body):  # Under a real language, Semgrep would parse each file that matches, for nothing.
        body |= {"languages": ["regex"], "paths": {"include": [f"*{suffix}" for suffix in SUFFIXES[rule.language]]}}
    return body


def _is_regex(body: Json) -> bool:
    operators = body.get("pattern-either", [body])
    return isinstance(operators, list) and all(isinstance(item, dict) and "pattern-regex" in item for item in operators)


def _record(error: Json, located: dict[str, Located], rules: list[Rule]) -> None:
    kind = error["type"] if isinstance(error["type"], str) else error["type"][0]
    found = located.get(PurePosixPath(error.get("path", "")).name)
    if found is None:
        position = str(error.get("rule_id", "")).removeprefix("r")
        rule = rules[int(position)] if position.isdigit() else None
        where = f"{rule.file}: rule `{rule.id}`" if rule else "A rule under `scan.rules`"
        raise UsageError(f"{where} is not valid for Semgrep: {error.get('message', kind).strip()}")
    if kind == "PartialParsing":
        found.unparsed_line = error["spans"][0]["start"]["line"]
    else:
        found.failure = f"Semgrep could not finish it ({kind.lower()})"


def _run(blobs: Mapping[str, bytes], rules: list[Json]) -> Json:
    with tempfile.TemporaryDirectory(prefix="agent-evals-") as scratch:
        Path(scratch, "rules.json").write_text(json.dumps({"rules": rules}))
        Path(scratch, "blobs").mkdir()
        for name, data in blobs.items():
            Path(scratch, "blobs", name).write_bytes(data)
        # A bare environment: SEMGREP_* variables and a saved login would add rules or network calls.
        env = {"HOME": scratch, "TMPDIR": scratch, "PATH": os.environ.get("PATH", "")}
        # The binary acts as the `semgrep` command when started under this name.
        command = ["osemgrep", *_FLAGS, "blobs"]
        done = subprocess.run(
            command, executable=_binary(), cwd=scratch, env=env, capture_output=True, stdin=subprocess.DEVNULL
        )
    try:
        output: Json = json.loads(done.stdout.decode(errors="replace"))
    except ValueError:
        cause = done.stderr.decode(errors="replace").strip()[-500:]
        raise UsageError(f"Semgrep stopped with exit code {done.returncode}: {cause}") from None
    return output


def _binary() -> Path:
    package = find_spec("semgrep")
    if package is None or package.origin is None:
        raise UsageError("Semgrep is not installed beside agent-evals. Reinstall agent-evals with its dependencies.")
    return Path(package.origin).parent / "bin" / "semgrep-core"
