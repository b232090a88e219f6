"""An agent's prose, in the forms that the checks compare."""

import re
import unicodedata
from functools import cached_property

_TYPOGRAPHY = str.maketrans("‘’ʼ“”‐‑–", "'''\"\"---", "\u200b\u200c\u200d\u2060\ufeff")
_SENTENCE_END = re.compile(r"(?<=[.!?？])[\"')]?\s|\n")
_EMPHASIS = str.maketrans("", "", "*`")


def fold(text: str) -> str:
    """Without case, typographic quotes and dashes, or runs of space."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    return " ".join(text.casefold().split())


def prose(text: str) -> str:
    """Folded, and without Markdown's emphasis."""
    return fold(text.translate(_EMPHASIS))


def sentences(text: str) -> list[str]:
    return list(filter(None, map(fold, _SENTENCE_END.split(text.translate(_EMPHASIS)))))


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


class AnyOf:
    """Whole words only. Phrases keep their repeats bounded, so that a search stays linear in the reply."""

    def __init__(self, *phrases: str) -> None:
        self._phrases = phrases

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use: a run whose cases all pass needs none of them."""
        return re.compile(rf"\b(?:{'|'.join(self._phrases)})(?!\w)")
