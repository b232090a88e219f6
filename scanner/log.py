"""The one way out to a log, and the secrets that no output may hold."""

import base64
import json
import re
import sys
from typing import Any, TextIO
from urllib.parse import quote, quote_plus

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


def redact_json(value: Any) -> Any:
    if not _longest_first:
        return value
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [redact_json(item) for item in value]
    if isinstance(value, dict):
        return {redact_json(key): redact_json(item) for key, item in value.items()}
    return value


def excerpt(text: str, limit: int = 200) -> str:
    """One short line of untrusted text, for a message."""
    line = " ".join(redact(text).split())
    return line if len(line) <= limit else line[:limit] + "…"


def inert(text: str) -> str:
    """Text with no secret, terminal escape or workflow command (`::name::` or `##[name]`) left in it."""
    text = _CONTROL.sub("\ufffd", redact(text).replace("\r\n", "\n"))
    return _COMMAND.sub(lambda match: match[0] + " ", text)


def say(text: str, file: TextIO | None = None) -> None:
    """Print untrusted text, to standard error unless told otherwise."""
    print(inert(text), file=file or sys.stderr, flush=True)


def say_json(value: Any) -> None:
    """Print JSON alone on standard output. The escape keeps its meaning, and hides it from the runner."""
    print(json.dumps(redact_json(value), indent=2).replace("##[", "#\\u0023["))
