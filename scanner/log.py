"""The one way out to a log, and the secrets that no output may hold."""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any, Literal, TextIO, TypeVar, cast, get_origin

from pydantic import BaseModel

from scanner.model.matcher import is_number
from scanner.model.transcript import Call
from scanner.sensitive import keys
from scanner.sensitive.spellings import Span, beginnings, covered, in_any_escaping, occurrences, spellings

M = TypeVar("M", bound=BaseModel)

REDACTED = "[redacted]"
SHORTEST_SECRET = 6  # Shorter values are ordinary words and numbers: hiding them would garble every output.
SHORTEST_START = 12  # Of a secret that a server cut short.

_spellings: dict[str, set[str]] = {}
_short: dict[str, re.Pattern[str]] = {}  # Hidden only where they stand as a word.

# Terminal escapes and bidirectional overrides, which let text pose as something else.
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COMMAND = re.compile(r"^(\s*:)(?=:)|(#)(?=#\[)", re.MULTILINE)


def hide(secret: str, however_short: bool = False) -> None:
    """Keep a value out of every output from now on, in the spellings that an echo of it would have."""
    secret = secret.strip()
    if however_short and 0 < len(secret) < SHORTEST_SECRET:
        _short[secret] = re.compile(rf"(?<![\w-]){re.escape(secret)}(?![\w-])")
    if len(secret) >= SHORTEST_SECRET and secret not in _spellings:
        _spellings[secret] = spellings(secret)


def is_hidden(secret: str) -> bool:
    return secret.strip() in _spellings


def forget(secret: str) -> None:
    """Drop a secret that served one run of a long-lived process."""
    _spellings.pop(secret.strip(), None)
    _short.pop(secret.strip(), None)


def redact(text: str) -> str:
    """Redact before cutting or escaping: half a secret is no longer recognised."""
    spans = in_any_escaping(text, _secrets) if len(text) >= SHORTEST_SECRET or _short else None
    return covered(text, spans, REDACTED) if spans else text


def _secrets(text: str) -> Iterator[Span]:
    for secret, written in list(_spellings.items()):  # Another thread may hide one meanwhile.
        if len(secret) > SHORTEST_START and secret[:SHORTEST_START] in text and keys.is_random(secret[:SHORTEST_START]):
            yield from beginnings(text, secret, SHORTEST_START)
        for spelling in written:
            if spelling in text:
                yield from occurrences(text, spelling)
    yield from (found.span() for word in list(_short.values()) for found in word.finditer(text))
    yield from keys.find(text)


def redact_model(model: M) -> M:
    """A copy with no secret in it, or the model itself if it holds none."""
    return cast(M, redact_json(model)) if _holds_secret(model) else model


def _holds_secret(value: Any) -> bool:
    """One search of its distinct texts, which is far quicker than one of each."""
    texts: set[str] = set()
    pending = [value]
    for item in pending:
        if isinstance(item, str):
            texts.add(item)
        elif isinstance(item, list | tuple):
            pending += item
        elif isinstance(item, dict):
            if any(map(keys.is_setting, item, item.values())):
                return True
            pending += [*item, *item.values()]
        elif isinstance(item, BaseModel):
            pending += filter(None, vars(item).values())
        elif isinstance(item, int):
            texts.add(str(item))
    return bool(in_any_escaping("\n".join(texts), _secrets))


def redact_json(value: Any, by_name: bool = False) -> Any:
    """With `by_name`, a value under a key such as `password` goes too. That holds for whatever is in a Call."""
    if isinstance(value, BaseModel):
        # A secret that happens to spell a status, a count or part of an id must not make the report unreadable.
        fields = type(value).model_fields.items()
        free = [name for name, field in fields if name != "id" and get_origin(field.annotation) is not Literal]
        by_name = isinstance(value, Call)
        held = {name: item for name in free if not is_number(item := getattr(value, name)) or by_name}
        return value.model_copy(update={name: redact_json(held[name], by_name) for name in held} | _plain_id(value))
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, int) and str(value) in _spellings:
        return REDACTED
    if isinstance(value, list | tuple):
        return type(value)(redact_json(item, by_name) for item in value)
    if isinstance(value, dict):
        return {
            redact_json(key): REDACTED if by_name and keys.is_setting(key, item) else redact_json(item, by_name)
            for key, item in value.items()
        }
    return value


def _plain_id(model: BaseModel) -> dict[str, str]:
    name = getattr(model, "id", None)
    return {"id": redact(name).replace(REDACTED, "redacted")} if isinstance(name, str) else {}


def excerpt(text: str, limit: int = 200) -> str:
    """One short line of untrusted text, for a message."""
    line = " ".join(redact(text).split())
    return line if len(line) <= limit else line[:limit] + "…"


def inert(text: str) -> str:
    """Text with no secret, terminal escape or workflow command (`::name::` or `##[name]`) left in it."""
    text = _CONTROL.sub("\ufffd", redact(text).replace("\r\n", "\n"))
    return _COMMAND.sub(lambda match: match[0] + " ", text)


def encodable(text: str, stream: TextIO) -> str:
    """With `?` for each character that the stream's encoding lacks."""
    encoding = stream.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def say(text: str, file: TextIO | None = None) -> None:
    """Print untrusted text, to standard error unless told otherwise."""
    stream = file or sys.stderr
    print(encodable(inert(text), stream), file=stream, flush=True)


def say_json(value: Any) -> None:
    """Print JSON alone on standard output. The escape keeps its meaning, and hides it from the runner."""
    print(json.dumps(redact_json(value) if _holds_secret(value) else value, indent=2).replace("##[", "#\\u0023["))
