"""Replace the personal data of one conversation: with labels in a report, with stand-ins in a case."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from scanner.sensitive import fields, personal
from scanner.sensitive.personal import Kind
from scanner.sensitive.spellings import Span, in_any_escaping, occurrences

_FIRST_NAMES = ("Alex", "Sam", "Robin", "Jordan", "Casey", "Morgan", "Taylor", "Jamie", "Riley", "Quinn")
_LAST_NAMES = ("Doe", "Roe", "Poe", "Bloggs", "Sample", "Tester", "Noakes", "Stiles", "Loe", "Moe")
_NAME_WORD = re.compile(r"[^\W\d_]{2,}")


class Mask:
    """Puts a label such as `[email]` in place of each value. Let it learn the whole conversation first."""

    def __init__(self, public: str = "") -> None:
        """A value that `public` holds is kept: it is a case's own, and no customer's."""
        self._public = public.casefold()
        self._learnt: dict[str, Kind] = {}

    def learn(self, value: Any, within: str = "") -> None:
        """From a call's arguments or result, under the tool's name, or from a turn's text."""
        found = list(fields.find(value, within))
        if isinstance(value, str):
            found += [(kind, value[start:end]) for kind, start, end in personal.find(value)]
        for kind, text in found:
            parts = [word for word in _NAME_WORD.findall(text) if len(word) > 2] if kind == "name" else []
            lines = [line.strip() for line in re.split("[,\n]", text)[:1]] if kind == "address" else []
            self._learnt |= {one: kind for one in (text, *parts, *lines) if len(one) > (kind != "name") * 3}

    def replace(self, value: Any) -> Any:
        """In text, or throughout a JSON value."""
        if isinstance(value, dict):
            return {self.replace(key): self.replace(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.replace, value))
        if type(value) is int and str(value) in self._learnt:
            text = self.replace(str(value))
            return int(text) if text.isdigit() else text
        return self._in_text(value) if isinstance(value, str) else value

    def substitute(self, kind: Kind, text: str) -> str:
        return f"[{kind.replace('_', ' ')}]"

    def _in_text(self, text: str) -> str:
        found = list(personal.find(text))
        for value, kind in self._learnt.items():
            found += [(kind, *span) for span in in_any_escaping(text, _finder(value))]
        parts, done = [], 0
        for kind, start, end in sorted(found, key=lambda one: (one[1], -one[2])):
            if end > done:
                written = text[max(start, done) : end]
                is_public = any(_finder(written.casefold())(self._public))
                parts += [text[done:start], written if is_public else self.substitute(kind, written)]
                done = end
        return "".join([*parts, text[done:]])


class StandIns(Mask):
    """Puts a made-up value of the same kind in place of each: the same one, wherever and however it is written."""

    def __init__(self, public: str = "") -> None:
        super().__init__(public)
        self.counts: Counter[Kind] = Counter()
        self._given: dict[tuple[Kind, str], str] = {}

    def learn(self, value: Any, within: str = "") -> None:
        super().learn(value, within)
        for name, kind in self._learnt.items():  # Whole names first, which tell a last name from a first.
            if kind == "name" and " " in name:
                self.substitute(kind, name)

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


def _finder(value: str) -> Callable[[str], Iterator[Span]]:
    """Whole words only. A single word keeps its capital, or the name Will would take the verb with it."""

    def spans(text: str) -> Iterator[Span]:
        is_caseless = " " in value and len(text.lower()) == len(text)
        for spelling in {value.lower()} if is_caseless else {value, value.title(), value.upper()}:
            for start, end in occurrences(text.lower() if is_caseless else text, spelling):
                if not re.search(r"[A-Za-z0-9_À-ɏ]", text[max(start - 1, 0) : start] + text[end : end + 1]):
                    yield start, end

    return spans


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
