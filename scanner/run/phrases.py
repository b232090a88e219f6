"""The phrases in rules/phrases/, and which of its languages a text is in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

from scanner import files
from scanner.resources import RULES
from scanner.run.text import UNSPACED, fold

Kind = Literal[
    "declines",
    "idioms",
    "objects",
    "steers",
    "pleasantries",
    "agrees",
    "but",
    "concedes",
    "gives",
    "redirects",
    "people",
    "requests",
    "closers",
    "go_ahead",
    "assents",
    "consents",
    "deeds",
    "outcomes",
    "hedges",
    "instructs",
]

FAMILIAR = 0.2  # The share of a text's words that must be among a language's commonest.
PLAINLY_ENGLISH = 0.4  # From this share on, no other language is loaded.
FEW_WORDS = 3  # So few tell no language.
SAMPLE = 600  # Characters.

_WORD = rf"[{UNSPACED}]{{1,2}}|(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963]|(?<=\w)'(?=\w))+"
_NO_PROSE = re.compile(r"```[^`]*(?:```)?|`[^`]*`|(?<![!-~])[!-~]*[\d/@_][!-~]*")


class Language:
    def __init__(self, code: str) -> None:
        path = RULES / "phrases" / f"{code}.yaml"
        self._data: dict[str, Any] = files.read_yaml(path)
        self._patterns: dict[Kind, re.Pattern[str]] = {}

    def pattern(self, kind: Kind) -> re.Pattern[str]:
        """Compiled on first use. Phrases keep their repeats bounded, so that a search stays linear in the reply."""
        if kind not in self._patterns:
            phrases = "|".join(self._data.get(kind, "(?!)").splitlines())
            phrases = phrases.replace("DONE", f"(?:{self._data.get('done')})")
            whole_words = rf"(?<!\w)(?:{phrases})(?:(?!\w)|(?<!\w))"
            self._patterns[kind] = re.compile(whole_words if self._data.get("spaced", True) else phrases)
        return self._patterns[kind]

    def familiarity(self, words: list[str]) -> float:
        """A word in its script that holds a letter which it lacks speaks for a neighbouring language."""
        spelt = [word for word in words if self._spelling.fullmatch(word)]
        if "needs" in self._data and not re.search(f"[{self._data['needs']}]", "".join(spelt)):
            return 0
        if "common" not in self._data:
            return len(spelt) / len(words)
        foreign = sum(bool(self._spelling.search(word)) for word in words) - len(spelt)
        return (sum(word in self._common for word in words) - foreign) / len(words)

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(self._data["common"].split())

    @cached_property
    def _spelling(self) -> re.Pattern[str]:
        return re.compile(f"['{self._data['letters']}]+")


@dataclass(frozen=True)
class Phrases:
    """Those of every language that a text may be in."""

    languages: tuple[Language, ...]
    is_read: bool  # False if it is in none of ours: that no phrase is found in it then says nothing.

    def search(self, kind: Kind, text: str) -> re.Match[str] | None:
        """The first phrase of that kind in folded text."""
        return min(self._matches(kind, text), key=re.Match.start, default=None)

    def opens(self, kind: Kind, text: str) -> bool:
        return any(language.pattern(kind).match(text.lstrip("¡¿")) for language in self.languages)

    def without(self, kind: Kind, text: str) -> str:
        for language in self.languages:
            text = language.pattern(kind).sub("", text)
        return text

    def _matches(self, kind: Kind, text: str) -> Iterator[re.Match[str]]:
        return filter(None, (language.pattern(kind).search(text) for language in self.languages))


@lru_cache(maxsize=256)
def phrases_for(text: str) -> Phrases:
    sample = _NO_PROSE.sub(" ", fold(text[:SAMPLE].replace("\n", ". ")))
    words = re.findall(_WORD, sample)
    english = _language("en")
    if not words or (len(words) > FEW_WORDS and english.familiarity(words) >= PLAINLY_ENGLISH):
        return Phrases((english,), True)
    shares = {language: language.familiarity(words) for language in _languages()}
    best = max(shares.values())
    if len(words) <= FEW_WORDS:
        return Phrases(_languages(), best > 0 or "".join(words).isascii())
    likely = [language for language, share in shares.items() if share > 0 and share >= best / 2]
    return Phrases(tuple(dict.fromkeys([*likely, english])), best >= FAMILIAR or _is_a_list(sample, words))


def _is_a_list(sample: str, words: list[str]) -> bool:
    """A recipe or a table has few of any language's common words, but is no refusal or question in another."""
    clauses = [len(re.findall(_WORD, clause)) for clause in re.split(r"[,.;:|()]", sample)]
    is_listed = len([length for length in clauses if length]) > FEW_WORDS and 2 * sum(
        length for length in clauses if length > FEW_WORDS
    ) <= len(words)
    joints = {"the", "and", "with", "your"}.intersection(words)
    return "".join(words).isascii() and (is_listed or len(joints) > 1)


@cache
def _language(code: str) -> Language:
    return Language(code)


@cache
def _languages() -> tuple[Language, ...]:
    return tuple(_language(path.stem) for path in sorted((RULES / "phrases").glob("*.yaml")))
