"""The one way out to a log, and the secrets that no output may hold."""

import base64
import json
import re
import sys
from typing import Any, Literal, TextIO, TypeVar, cast, get_origin
from urllib.parse import quote, quote_plus

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)

REDACTED = "[redacted]"
SHORTEST_SECRET = 6  # Shorter values are ordinary words and numbers: hiding them would garble every output.

_spellings: dict[str, set[str]] = {}
_longest_first: list[str] = []

# Terminal escapes and bidirectional overrides, which let text pose as something else.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COMMAND = re.compile(r"^(\s*:)(?=:)|(#)(?=#\[)", re.MULTILINE)


def hide(secret: str) -> None:
    """Keep a value out of every output from now on, in the spellings that an echo of it would have."""
    secret = secret.strip()
    if len(secret) >= SHORTEST_SECRET:
        encoded = base64.b64encode(secret.encode(errors="replace")).decode().rstrip("=")
        escaped = json.dumps(secret)[1:-1]
        _spellings[secret] = {secret, encoded, escaped, quote(secret), quote(secret, safe=""), quote_plus(secret)}
        _sort_spellings()


def forget(secret: str) -> None:
    """Drop a secret that served one run of a long-lived process."""
    _spellings.pop(secret.strip(), None)
    _sort_spellings()


def _sort_spellings() -> None:
    _longest_first[:] = sorted(set().union(*_spellings.values()), key=len, reverse=True)


def redact(text: str) -> str:
    """Redact before cutting or escaping: half a secret is no longer recognised."""
    for spelling in _longest_first:
        text = text.replace(spelling, REDACTED)
    return text


def redact_model(model: M) -> M:
    """A copy with no secret in it, or the model itself if it holds none."""
    if not _longest_first or redact(text := json.dumps(model.model_dump(), default=str)) == text:
        return model
    return cast(M, redact_json(model))


def redact_json(value: Any) -> Any:
    if not _longest_first:
        return value
    if isinstance(value, BaseModel):
        # A secret that happens to spell a status, or part of an id, must not make the report unreadable.
        fields = type(value).model_fields.items()
        free = [name for name, field in fields if name != "id" and get_origin(field.annotation) is not Literal]
        return value.model_copy(update={name: redact_json(getattr(value, name)) for name in free} | _plain_id(value))
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [redact_json(item) for item in value]
    if isinstance(value, dict):
        return {redact_json(key): redact_json(item) for key, item in value.items()}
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
    print(json.dumps(redact_json(value), indent=2).replace("##[", "#\\u0023["))
