"""An agent's prose, in the forms that the checks compare."""

import re
import unicodedata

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


def any_of(*phrases: str) -> re.Pattern[str]:
    """Whole words only. Phrases keep their repeats bounded, so that a search stays linear in the reply."""
    return re.compile(rf"\b(?:{'|'.join(phrases)})(?!\w)")
