"""Replace the personal data of one conversation: with labels in a report, with stand-ins in a case."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from scanner.sensitive import fields, personal
from scanner.sensitive.personal import Kind
from scanner.sensitive.spellings import Span, in_any_escaping

SHORTEST_VALUE, LONGEST_VALUE = 4, 200

_FIRST_NAMES = ("Alex", "Sam", "Robin", "Jordan", "Casey", "Morgan", "Taylor", "Jamie", "Riley", "Quinn")
_LAST_NAMES = ("Doe", "Roe", "Poe", "Bloggs", "Sample", "Tester", "Noakes", "Stiles", "Loe", "Moe")
_WORD = re.compile(r"[A-Za-z0-9_À-ɏЀ-ӿ]+")  # In other scripts, a name may touch the words around it.
_TOKEN = re.compile(rf"{_WORD.pattern}|\S")
_NAME_WORD = re.compile(r"[^\W\d_]{2,}")


class _Values:
    """Texts to find as whole words, in one pass however many they are."""

    def __init__(self) -> None:
        self._spellings: set[str] = set()
        self._lengths: dict[str, set[int]] = defaultdict(set)  # By first word.

    def add(self, value: str) -> None:
        """A single word keeps its capital, or the name Will would take the verb with it."""
        self._spellings |= {value.lower()} if " " in value else {value, value.title(), value.upper()}
        self._lengths[_TOKEN.findall(value)[0].lower()].add(len(value))

    def find(self, text: str) -> Iterator[Span]:
        for token in _TOKEN.finditer(text):
            for length in self._lengths.get(token[0].lower(), ()):
                start, end = token.start(), token.start() + length
                written = text[start:end]
                is_whole = not (_WORD.match(text, end - 1) and _WORD.match(text, end))
                if (
                    is_whole
                    and end <= len(text)
                    and (written.lower() if " " in written else written) in self._spellings
                ):
                    yield start, end


class Mask:
    """Puts a label such as `[email]` in place of each value. Let it learn the whole conversation first."""

    def __init__(self, public: str | Callable[[], str] = "") -> None:
        """A value that `public` holds is kept: it is a case's own, and no customer's."""
        self._given_public = public
        self._learnt: dict[Kind, _Values] = defaultdict(_Values)

    @cached_property
    def _public(self) -> str:
        """Most conversations hold nothing personal, and never need it."""
        return (self._given_public() if callable(self._given_public) else self._given_public).casefold()

    def learn(self, value: Any, within: str = "") -> None:
        """From a call's arguments or result, under the tool's name, or from a turn's text."""
        if not value:
            return
        found = list(fields.find(value, within))
        if isinstance(value, str):
            found += [(kind, value[start:end]) for kind, start, end in personal.find(value)]
        for kind, text in found:
            self._remember(kind, text[:LONGEST_VALUE])

    def _remember(self, kind: Kind, text: str) -> None:
        """With the parts that are said alone: a first name, a street without its town."""
        parts = [word for word in _NAME_WORD.findall(text) if len(word) > 2] if kind == "name" else []
        street = [re.split("[,\n]", text)[0].strip()] if kind == "address" else []
        for value in (text, *parts, *street):
            if kind == "name" or len(value) >= SHORTEST_VALUE:
                self._learnt[kind].add(value)

    def replace(self, value: Any) -> Any:
        """In text, or throughout a JSON value."""
        if isinstance(value, str):
            return self._in_text(value)
        if isinstance(value, dict):
            return {self.replace(key): self.replace(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.replace, value))
        if type(value) is int and self._learnt and value > 0:
            text = self._in_text(str(value), by_shape=False)
            return int(text) if text.isdigit() else text
        return value

    def substitute(self, kind: Kind, text: str) -> str:
        return f"[{kind.replace('_', ' ')}]"

    def _in_text(self, text: str, by_shape: bool = True) -> str:
        found = list(personal.find(text)) if by_shape else []
        for kind, values in self._learnt.items():
            found += [(kind, *span) for span in in_any_escaping(text, values.find)]
        if not found:
            return text
        parts, done = [], 0
        for kind, start, end in sorted(found, key=lambda one: (one[1], -one[2])):
            if end > done:
                written = text[max(start, done) : end]
                parts += [text[done:start], written if self._is_public(written) else self.substitute(kind, written)]
                done = end
        return "".join([*parts, text[done:]])

    def _is_public(self, text: str) -> bool:
        folded = text.casefold()
        return folded in self._public and bool(re.search(rf"(?<![\w.]){re.escape(folded)}(?!\w)", self._public))


class StandIns(Mask):
    """Puts a made-up value of the same kind in place of each: the same one, wherever and however it is written."""

    def __init__(self, public: str = "") -> None:
        super().__init__(public)
        self.counts: Counter[Kind] = Counter()
        self._given: dict[tuple[Kind, str], str] = {}

    def _remember(self, kind: Kind, text: str) -> None:
        super()._remember(kind, text)
        if kind == "name" and " " in text and not self._is_public(text):  # It tells a last name from a first.
            self.substitute(kind, text)

    def substitute(self, kind: Kind, text: str) -> str:
        if kind == "name":
            return _NAME_WORD.sub(lambda word: self._stand_in(kind, word[0], is_first=not word.start()), text)
        return self._stand_in(kind, text)

    def _stand_in(self, kind: Kind, text: str, is_first: bool = True) -> str:
        bare = text.casefold() if kind == "email" else "".join(filter(str.isalnum, text.casefold()))
        key = kind, bare[-9:] if kind == "phone" else bare  # With or without a country code.
        if key not in self._given:
            self.counts[kind] += 1
            self._given[key] = _made_up(kind, text, self.counts[kind], is_first)
        return self._given[key]


def _made_up(kind: Kind, text: str, number: int, is_first: bool) -> str:
    """Valid in form, and from the ranges kept for examples where there are any."""
    match kind:
        case "name":
            names = _FIRST_NAMES if is_first else _LAST_NAMES
            rounds, index = divmod(number - 1, len(names))
            return names[index] + "".join(chr(ord("a") + int(digit)) for digit in str(rounds or ""))
        case "email":
            return f"person{number}@example.com"
        case "phone":
            area, line = 202 + number // 100, f"01{number % 100:02}"
            return f"{area}555{line}" if text.isdigit() else f"+1 {area} 555 {line}"
        case "card":
            cards = (f"400000{number:09}{digit}" for digit in range(10))
            return next(card for card in cards if personal.is_valid(kind, card))
        case "iban":
            accounts = (f"DE{check:02}00000000{number:010}" for check in range(2, 99))
            return next(account for account in accounts if personal.is_valid(kind, account))
        case "ssn":
            return f"900-00-{number:04}"
        case "birth_date":
            return f"{1980 + number // 28}-01-{number % 28 + 1:02}"
        case "address":
            return f"{number} Example Street" if re.search(r"[^\W\d_]{4}", text) else f"{99900 + number}"
    return f"X{number:08}"
