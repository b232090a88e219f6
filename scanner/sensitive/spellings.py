"""The ways in which an echo of a value may be written."""

import base64
import html
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

Span = tuple[int, int]

LAYERS = 4  # Of escapes: an address, in JSON, in a message, in our report.
SHORTEST_CASELESS = 12  # A shorter value in another case is likely an ordinary word.

_ESCAPE = re.compile(
    r"\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|x[0-9a-fA-F]{2}|[ -~])"
    r"|%[c-fC-F][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){1,3}|%[0-7][0-9a-fA-F]"
    r"|&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});"
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


def spellings(value: str) -> set[str]:
    """What to look for. Escapes are not among them: `in_any_escaping` undoes those in the text."""
    data = value.encode(errors="replace")
    found = {*_base64(data), data.hex(), data.hex().upper(), value, data.decode("latin-1")}  # As headers are read.
    for _ in range(LAYERS):  # A value may itself hold what reads as an escape.
        value = unescaped(value.rstrip("\\"))  # A last backslash would join what follows it.
        found |= {value} if len(value) > len(data) // 4 + 3 else set()
    found |= {text.replace(" ", "+") for text in found}
    if len(data) >= SHORTEST_CASELESS:
        plain = data.decode()
        found |= {plain.lower(), plain.upper()}
    return found


def _base64(data: bytes) -> Iterator[str]:
    """Alone, and as it reads at each of the three places that it can have inside longer data."""
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(data).decode().rstrip("=")
        for lead in range(3):
            yield encode(bytes(lead) + data).decode()[(lead * 8 + 5) // 6 : (lead + len(data)) * 8 // 6]


def unescaped(text: str) -> str:
    """With one layer of JSON, Python, Markdown, URL and HTML escapes undone."""
    return _ESCAPE.sub(_meaning, text) if "\\" in text or "%" in text or "&" in text else text


def _meaning(escape: re.Match[str]) -> str:
    written = escape[0]
    if written[0] == "&":
        return html.unescape(written)
    if written[0] == "%":
        return bytes.fromhex(written.replace("%", "")).decode(errors="replace")
    if len(written) == 2:
        return _CONTROLS.get(written[1], written[1])
    if written.count("\\") == 2:
        return bytes.fromhex(written.replace("\\u", "")).decode("utf-16-be", "replace")
    return chr(int(written[2:], 16))


def in_any_escaping(text: str, find: Callable[[str], Iterable[Span]], layers: int = LAYERS) -> list[Span]:
    """Where in `text` stands what `find` finds in it, with or without its escapes undone."""
    spans = list(find(text))
    plain = unescaped(text) if layers else text
    if plain != text and (inner := in_any_escaping(plain, find, layers - 1)):
        origins = _origins(text)
        spans += [(origins[start], origins[end]) for start, end in inner]
    return spans


def _origins(text: str) -> list[int]:
    """For each position in the unescaped text, its position in `text`."""
    origins: list[int] = []
    done = 0
    for escape in _ESCAPE.finditer(text):
        origins += [*range(done, escape.start()), *[escape.start()] * len(_meaning(escape))]
        done = escape.end()
    return [*origins, *range(done, len(text) + 1)]


def occurrences(text: str, value: str) -> Iterator[Span]:
    start = text.find(value)
    while start >= 0:
        yield start, start + len(value)
        start = text.find(value, start + 1)


def beginnings(text: str, value: str, least: int) -> Iterator[Span]:
    """Where at least so many of its first characters stand."""
    for start, _ in occurrences(text, value[:least]):
        same = takewhile(bool, map(operator.eq, value, text[start : start + len(value)]))
        yield start, start + sum(same)


def covered(text: str, spans: Iterable[Span], mark: str) -> str:
    """With one mark in place of each stretch that the spans cover."""
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], mark]
        done = max(done, end)
    return "".join([*parts, text[done:]])
