"""The Semgrep rules, ours and the user's, and the words that a file must hold to be worth sending to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from scanner import files
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.languages import SUFFIXES, Language
from scanner.extract.scanned import ScannedFiles
from scanner.git import Revision
from scanner.model.base import Json
from scanner.resources import RULES

_SEMGREP_LANGUAGES: dict[str, Language] = {
    **dict.fromkeys(("python", "python3", "py"), "python"),
    **dict.fromkeys(("typescript", "ts", "javascript", "js"), "typescript"),
}
# The keys that Semgrep's own conventions put under `metadata`. They mean nothing here.
_SEMGREP_KEYS = {"category", "subcategory", "technology", "references", "source", "license", "author", "owner"}
_SEMGREP_KEYS |= {"cwe", "owasp", "confidence", "likelihood", "impact", "vulnerability_class"}
FILE_KEYS = ("markers", "file_matches", "installed_as")  # They say which files matter, and no reader sees them.
_MINIFIED_LINE = 300  # Bytes, on average.
_ANY_FILE = ""  # Every file holds the empty word.


@dataclass(frozen=True)
class Rule:
    id: str
    file: str
    language: Language
    markers: tuple[str, ...]
    metadata: Json
    body: Json
    file_matches: tuple[str, ...] = ()
    installed_as: tuple[str, ...] = ()

    @property
    def is_built_in(self) -> bool:
        return self.file.startswith(str(RULES))

    @property
    def is_shape(self) -> bool:
        return self.metadata.get("kind") == "shape"

    def applies_to(self, data: bytes) -> bool:
        if self.is_shape and len(data) > _MINIFIED_LINE * (data.count(b"\n") + 10):
            return False  # Minified code has lost the names that tell a shape, and takes Semgrep minutes.
        is_marked = any(marker.encode() in data for marker in self.markers)
        return is_marked and all(re.search(pattern.encode(), data) for pattern in self.file_matches)


def load_rules(config: Config) -> list[Rule]:
    own = [rule for name in config.scan.rules for rule in _parse(config.attached[name], name)]
    for rule in own:
        _check_regexes(rule)
    return [*_built_in(), *own]


def markers_of(rules: list[Rule], language: Language, *, of_shapes: bool = False) -> list[str]:
    """A shape's markers are everyday words, which say nothing of a file by themselves."""
    chosen = (rule for rule in rules if rule.language == language and rule.is_shape == of_shapes)
    return sorted({marker for rule in chosen for marker in rule.markers})


def files_holding(words: list[str], revision: Revision, language: Language, scanned: ScannedFiles) -> list[str]:
    suffixes = SUFFIXES[language]
    if not words or not any(path.endswith(suffixes) for path in revision.paths):
        return []
    lines = [max(word.split("\n"), key=len) for word in words]  # git grep takes each line as a word of its own.
    found = revision.grep(lines, [f"*{suffix}" for suffix in suffixes]) if all(lines) else revision.paths
    return sorted(path for path in found if path.endswith(suffixes) and path in scanned)


@cache
def _built_in() -> list[Rule]:
    paths = sorted(path for language in SUFFIXES for path in (RULES / language).rglob("*.yaml"))
    return [rule for path in paths for rule in _parse(path.read_bytes(), str(path))]


def _parse(data: bytes, file: str) -> Iterator[Rule]:
    document = files.parse_yaml(data, file)
    bodies = document.get("rules") if isinstance(document, dict) else None
    if not isinstance(bodies, list):
        raise UsageError(f"{file}:1: a rule file is a `rules:` list, as Semgrep takes it. See docs/frameworks.md.")
    for number, body in enumerate(bodies, 1):
        if not isinstance(body, dict) or "id" not in body or not isinstance(body.get("metadata") or {}, dict):
            raise UsageError(f"{file}: rule {number} needs an `id`, and `key: value` lines under any `metadata`.")
        named = [name.lower() for name in _words(body.get("languages"))]
        languages = {_SEMGREP_LANGUAGES[name] for name in named if name in _SEMGREP_LANGUAGES}
        if not languages:
            raise UsageError(
                f"{file}: rule `{body['id']}` needs `languages: [python]` or `[typescript]`. "
                "For another language, commit its tool list as JSON."
            )
        metadata = body.get("metadata") or {}
        markers = tuple(_words(metadata.get("markers"))) or (_longest_name(body.get("pattern")),)
        patterns = tuple(_words(metadata.get("file_matches")))
        installed_as = tuple(_words(metadata.get("installed_as", metadata.get("packages"))))
        metadata = {key: value for key, value in metadata.items() if key not in {*FILE_KEYS, *_SEMGREP_KEYS}}
        for language in sorted(languages):
            yield Rule(str(body["id"]), file, language, markers, metadata, body, patterns, installed_as)


def _words(value: Any) -> list[str]:
    return [str(word) for word in (value if isinstance(value, list) else [value]) if word is not None]


def _check_regexes(rule: Rule) -> None:
    for pattern in rule.file_matches:
        try:
            re.compile(pattern.encode())
        except re.error as error:
            place = f"{rule.file}: `file_matches` of rule `{rule.id}`"
            raise UsageError(f"{place} is not a regular expression: {error}.") from None


def _longest_name(pattern: Any) -> str:
    """Any file that a lone pattern matches spells its names out, at least in an import. Strings may be computed."""
    if not isinstance(pattern, str) or re.search("[\"'`#/]", pattern):
        return _ANY_FILE
    names: list[str] = re.findall(r"(?<![\w$])(?<!\$\.\.\.)[A-Za-z_]\w+", pattern)
    keywords = {"def", "class", "async", "function", "const", "let", "var", "new", "export", "return", "await"}
    return max((name for name in names if name not in keywords), key=len, default=_ANY_FILE)
