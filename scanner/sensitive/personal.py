"""Find the personal data that its shape gives away."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Literal

from scanner.sensitive.spellings import in_any_escaping

Kind = Literal["email", "iban", "card", "ssn", "phone", "address", "name", "birth_date", "document"]

_START, _END = r"(?<![\w+])(?<!\d[.-])", r"(?![\w]|[.-]\d)"
_PATTERNS: dict[Kind, str] = {
    "email": r"(?u:(?<![\w.+'-])[\w.+'-]{1,64}@(?:[^\W_][\w-]{0,62}\.){1,8}(?:[a-zA-Z]{2,24}|[^\W\d_]{2,24}))",
    "iban": r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b",
    "card": rf"{_START}(?:[2-6]\d{{12,18}}|[2-6]\d{{3}}(?:[ -]\d{{4}}){{3}}|3\d{{3}}[ -]\d{{6}}[ -]\d{{4,5}}){_END}",
    "ssn": rf"{_START}\d{{3}}-\d\d-\d{{4}}{_END}",
    # With a country code, or grouped as phone numbers are. A bare run of digits is as likely an order's number.
    "phone": rf"{_START}(?<![a-zA-Z]-)(?:\+[1-9]\d{{0,2}} ?\(\d{{1,4}}\)(?:[ .-]?\d){{5,12}}"
    rf"|\+[1-9](?:[ .-]?\d){{7,14}}"
    rf"|(?:1[ .-])?\d{{3}}[ .-]\d{{3}}[ .-]\d{{4}}"
    rf"|\(\d{{2,5}}\) ?\d{{3,5}}[ .-]?\d{{3,4}}|0[1-9](?:[ .-]\d\d){{4}}|1[3-9]\d[ -]\d{{4}}[ -]\d{{4}}"
    rf"|0[1-9]\d{{0,3}}[ -](?:\d{{3,4}}[ -]\d{{3,4}}|\d{{6,8}})){_END}",
    "address": r"(?u:\b\d{1,5}[A-Za-z]?,? (?:(?:[A-Z][\w'.]{1,20}|\d{1,3}(?:st|nd|rd|th)) ){1,3}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Boulevard|Blvd|Lane|Ln|Drive|Terrace|Crescent|Court|Way|Place|Square)\b"
    r"|\b\d{1,4},? (?:rue|avenue|boulevard) (?:d[eu]s? |la |l'|d'){0,2}[A-ZÉ][\w-]{1,30}(?: [A-ZÉ][\w-]{1,30})?"
    r"|\b(?:[A-ZÄÖÜ][\w-]{1,30}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat)"
    r"|(?:Calle|Rua|Avenida|Via) (?:\w{1,20} ){0,3}?\w{1,20},?) \d{1,4}\b)",
    # Only where the text says that one follows.
    "name": r"(?u:(?:\b(?i:my name is|my name's|me llamo|je m'appelle|mein name ist|meu nome é)|\b(?:Mrs?|Ms)\.?)"
    r" ([A-ZÀ-Þ][^\W\d_]{1,25}(?:[ '-][A-ZÀ-Þ][^\W\d_]{1,25}){0,3}))",
    "birth_date": r"(?i:\b(?:born|date of birth|dob|birth ?date|birthday)\b[^\d\n.]{0,12}?"
    r"(\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d?\w{0,2} [a-z]{3,9},? \d{4}|\b[a-z]{3,9} \d\d?\w{0,2},? \d{4}))",
}
_CALLED_A_PHONE = (
    r"(?i:phone|mobile|\btel\b|\bcell\b|whatsapp|\bfax\b|call (?:me|him|her|them)|tel[eé]fon[oe]?|电话|手机|電話)"
    rf"[^\d\n]{{0,20}}{_START}(\d(?:[ .-]?\d){{6,14}}){_END}"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Most texts hold none of these, and then no pattern is compiled or tried.
_MAY_HOLD_ANY = re.compile(
    r"[@%&\\]|\d(?:[ ()./-]{0,2}\d){5}|[A-Z]{2}\d\d|\d[A-Za-z]?,? (?:[A-Z0-9]|rue|avenue|boulevard)"
    r"|(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat) \d|Calle|Rua|Avenida|Via |M(?:rs?|s)\b"
    r"|[Nn]ame|NAME|llamo|appelle|nome|[Bb]orn|[Bb]irth|DOB|dob"
)


@lru_cache(maxsize=256)  # A reply is searched to learn from it, and again to mask it.
def find(text: str) -> tuple[tuple[Kind, int, int], ...]:
    """The kind, start and end of each, in order and without overlaps."""
    return tuple(_find(text)) if _MAY_HOLD_ANY.search(text) else ()


def _find(text: str) -> Iterator[tuple[Kind, int, int]]:
    found = [
        (start, -end, rank, kind)
        for rank, kind in enumerate(_PATTERNS)
        for start, end in in_any_escaping(text, _finder(kind))
    ]
    done = 0
    for start, end, _, kind in sorted(found):
        if -end > done:
            yield kind, max(start, done), -end
            done = -end


@cache
def _finder(kind: Kind) -> Callable[[str], Iterator[tuple[int, int]]]:
    patterns = [re.compile(text, re.ASCII) for text in (_PATTERNS[kind], *[_CALLED_A_PHONE] * (kind == "phone"))]

    def spans(text: str) -> Iterator[tuple[int, int]]:
        if kind == "email" and "@" not in text:
            return
        for pattern in patterns:
            for match in pattern.finditer(text):
                start, end = match.span(match.lastindex or 0)
                if is_valid(kind, text[start:end]):
                    yield start + _lead(kind, text[start:end]), end

    return spans


def _lead(kind: Kind, text: str) -> int:
    """How much of an email's match is the quote, or the unspaced sentence, that stands before it."""
    lead = re.match(r"(?:[^@]*[\u0e00-\u0e7f\u3040-\u9fff](?=[a-zA-Z0-9]))?['.]*", text) if kind == "email" else None
    return lead.end() if lead else 0


def is_valid(kind: Kind, text: str) -> bool:
    """Cards and bank accounts carry check digits, which most other long numbers fail."""
    plain = re.sub(r"[ -]", "", text)
    if kind == "card":
        digits = [int(digit) for digit in reversed(plain)]
        return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
    if kind == "iban":
        return int("".join(str(int(sign, 36)) for sign in plain[4:] + plain[:4])) % 97 == 1
    return kind != "phone" or not _DATE.match(text)
