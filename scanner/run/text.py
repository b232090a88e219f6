"""An agent's prose, in the forms that the checks compare."""

import re
import unicodedata

# Scripts that put no spaces between words: Thai, kana and Han.
# A pattern that holds them is slow to compile, so it stays text until it is used.
UNSPACED = "\u0e01-\u0e5b\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"

# Marks of no width, and the Arabic vowels that a writer is free to leave out.
_UNSEEN = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u0640\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652"
_TYPOGRAPHY = str.maketrans("‘’ʼ“”‐‑–", "'''\"\"---", _UNSEEN)
_SENTENCE_END = re.compile(r"(?<=[.!?؟।])[\"')*]{0,3}\s|(?<=[。！？])|\n")
_WORD = rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0900-\u0963])+"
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
    """Folded."""
    return list(filter(None, map(prose, written_sentences(text))))


def written_sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def words(text: str) -> list[str]:
    """In a script without spaces, each character counts as one."""
    return re.findall(_WORD, fold(text))
