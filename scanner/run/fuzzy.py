"""Do two pieces of free text say the same? It goes by words: a small edit to a name or a number is another fact."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from scanner.model.matcher import is_formula
from scanner.run.text import UNSPACED

KEPT_IF_SHORTER = 0.6  # The share of the expected words that must be there when nothing else is.
KEPT_IF_REWORDED = 0.8  # And when other words stand in their place.
MOST_WORDS = 400  # Of a longer text, only equal words are paired.

_TOKEN = rf"[{UNSPACED}]|\d+(?:\.\d+)?|[^\W\d_{UNSPACED}]+(?:[+#]+(?!\w))?|[<>=*/^+]|(?<![\w-])-(?=\d)"
_INITIALS = re.compile(r"\b(?:[^\W\d_]\.){1,5}[^\W\d_]\b")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_FILLERS = frozenset(
    "a an the of for to in on at by with from and about is are was my our your s please "  # noqa: SIM905
    "de del la el los las le les des du et y e o da do der die das und für para por pour 的 了 の を は が".split()
)
_NEGATIONS = frozenset("not no non never without t cannot except nicht kein sin não sem pas sans 不 没 无".split())  # noqa: SIM905
_OTHER_PLACE = frozenset({"New", "North", "South", "East", "West"})
_SHORT_FORMS = frozenset({"ave", "inc", "corp", "co", "apt", "dept", "univ"})


@dataclass(frozen=True)
class _Word:
    text: str  # Without case or accents.
    written: str
    after: str  # The word before it.

    @property
    def is_number(self) -> bool:
        return self.text[0].isdigit()

    @property
    def is_abbreviation(self) -> bool:
        is_clipped = self.text in _SHORT_FORMS or (self.text.isascii() and not re.search("[aeiouy]", self.text))
        return 2 <= len(self.text) <= 4 and self.text.isalpha() and (self.written.isupper() or is_clipped)


def resembles(expected: str, actual: str) -> bool:
    """`actual` may add words and may reword, but must keep what `expected` says."""
    if is_formula(expected):
        return _as_formula(expected) == _as_formula(actual)
    wanted, given = _words(expected), _words(actual)
    if not wanted or not given:
        return expected.strip() == actual.strip()
    if "".join(word.text for word in wanted if not word.is_number) == "".join(word.text for word in given):
        return not any(word.is_number for word in wanted)
    missing, added = _unpaired(wanted, given)
    if any(word.text in _NEGATIONS for word in (*missing, *added)):
        return False
    if _names_another_place(wanted, missing) or _names_another_place(given, added):
        return False
    # "Miami" will do for "Miami, FL", but not "Miami, OH".
    if not added and "," in expected and [word for word in wanted if word not in missing] == _place(expected):
        return True
    if any(word.is_number or not word.text[0].isalpha() for word in missing):
        return False
    if any(word.written[0].isupper() for word in missing if word is not wanted[0]) and any(
        word.written[0].isupper() for word in added if word is not given[0]
    ):
        return False  # One name for another.
    return 1 - len(missing) / len(wanted) >= (KEPT_IF_REWORDED if added else KEPT_IF_SHORTER)


def _names_another_place(words: list[_Word], unpaired: list[_Word]) -> bool:
    """York is not New York."""
    pairs = pairwise(words)
    return any(one.written in _OTHER_PLACE and one in unpaired and other not in unpaired for one, other in pairs)


def _as_formula(text: str) -> str:
    return re.sub(r"(?<=[\d)])\*(?=[a-z(])", "", "".join(text.split()).replace("**", "^"))


def _place(text: str) -> list[_Word] | None:
    """What stands before a last qualifier. Two words may as well be a second person's name."""
    place, _, qualifier = text.rpartition(", ")
    own = [word for word in qualifier.split() if word not in _OTHER_PLACE and word != "United"]
    return _words(place) if len(own) == 1 and qualifier[:1].isupper() else None


def _words(text: str) -> list[_Word]:
    text = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), _THOUSANDS.sub("", text))
    tokens = re.findall(_TOKEN, unicodedata.normalize("NFC", text))
    found = [_Word(token.casefold(), token, before.casefold()) for before, token in pairwise(["", *tokens])]
    # In capitals, "IN" and "LA" are places, and "A" is a label unless it opens the text.
    telling = [
        word
        for index, word in enumerate(found)
        if word.text not in _FILLERS or (word.written.isupper() and (index or len(word.text) > 1))
    ]
    return telling or found


def _unpaired(wanted: list[_Word], given: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    shared = {word.text for word in wanted} & {word.text for word in given}
    missing, added = ([word for word in words if word.text not in shared] for words in (wanted, given))
    if len(wanted) + len(given) > MOST_WORDS:
        return missing, added
    paired: set[_Word] = set()
    for ones, others in ((missing, given), (added, wanted)):
        for word in ones:
            if counterpart := _counterpart(word, others, shared):
                paired |= {word, *counterpart}
    return [word for word in missing if word not in paired], [word for word in added if word not in paired]


def _counterpart(word: _Word, others: list[_Word], shared: set[str]) -> list[_Word]:
    for start, other in enumerate(others):
        run = others[start : start + len(word.text)]
        # Two letters are short for many words, so they must stand in the same place: "Denver, CO" is not "Chicago".
        may_shorten = word.is_abbreviation and (word.after == other.after or {word.after, other.after} <= shared)
        if may_shorten and "".join(part.text[0] for part in run) == word.text:
            return run
        if _is_inflection(word, other) or (may_shorten and other.text not in shared and _abbreviates(word, other)):
            return [other]
    return []


def _is_inflection(one: _Word, other: _Word) -> bool:
    if one.is_number or other.is_number:
        return (
            one.is_number and other.is_number and float(one.text) == float(other.text) and "." in one.text + other.text
        )
    short, long = sorted((one.text, other.text), key=len)
    if one.written[0].isupper() and other.written[0].isupper():  # Alice is not Alicia.
        return long == f"{short}s"
    stem = max(4, len(short) - 2, len(long) - 4)
    return long == f"{short}s" or short[:stem] == long[:stem]


def _abbreviates(short: _Word, long: _Word) -> bool:
    letters = iter(long.text)
    is_within = short.text[0] == long.text[0] and all(letter in letters for letter in short.text)
    return is_within and not long.is_abbreviation
