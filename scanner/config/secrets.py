"""Which of the values in a config and its environment are secrets."""

import base64
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from scanner.model.base import Json
from scanner.sensitive.keys import is_random

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}")
SECRET_NAME = re.compile(r"auth(?!or)|authoriz|key|token|secret|passw|bypass|cookie|credential|signature", re.I)
SHORTEST_UNNAMED = 12  # Of a value that only its looks, or a stranger's variable name, mark as a secret.

_SECRET_VARIABLE = re.compile(r".*(API_?KEY|TOKEN|SECRET|SECRET_?(ACCESS_)?KEY|PASSWORD|PASSWD)", re.I)
_SECRET_PARAMETER = re.compile(r"code|sig|sas|pass|pwd|pw|jwt|k|t", re.I)
# Words, versions and dates: `customer-support`, `gpt-4o`, `2024-10-21`.
_WORD = r"(?:[A-Z]?[a-z]{1,19}|[A-Z]{1,5}(?![a-z])|\d{1,4}(?:[a-z](?![^-_.]))?(?!\d))"
_READABLE = re.compile(rf"(?:{_WORD}(?:[-_.: /]|$|(?=\d|[A-Z][a-z]{{2}})))++")
_ADDRESSES = ("url", "base_url", "endpoint", "path")
_SENT = ("headers", "body", "form")


def secrets_of(written: Json, expanded: Json, env: Mapping[str, str]) -> Iterator[str]:
    """`written` is the config before its variables are expanded."""
    for name, value in env.items():
        is_named = _SECRET_VARIABLE.fullmatch(name) or (name.endswith("_KEY") and is_random(value))
        candidates = [value] if is_named else _login(value) if "://" in value else []
        yield from (text for text in candidates if len(text) >= SHORTEST_UNNAMED)
    yield from (env.get(name, "") for name, _ in VARIABLE.findall(str(written)) if SECRET_NAME.search(name))
    for section in ("target", "baseline", "provider"):
        for path, text in _texts(written.get(section)):
            if any(key in _SENT for key in path):
                yield from (env.get(name, "") for name, _ in VARIABLE.findall(text))
        for path, text in _texts(expanded.get(section)):
            if not VARIABLE.search(text):
                yield from _in_setting(path, text, env)


def in_address(address: str) -> Iterator[str]:
    """Webhooks and function hosts keep their key in the path, or in the query under any name."""
    yield from _login(address)
    place, _, query = address.partition("#")[0].partition("?")
    segments = re.sub(r"^\w+://[^/]*", "", place).split("/")
    found = [segment for segment in segments if _looks_secret(unquote(segment))]
    for name, _, value in (pair.partition("=") for pair in query.split("&")):
        if SECRET_NAME.search(name) or _SECRET_PARAMETER.fullmatch(name) or not _READABLE.fullmatch(unquote(value)):
            found.append(value or name * _looks_secret(name))
    for text in found:
        # A server may echo one part of `id:key` or `id.key`, and may read `+` as a space.
        parts = [part for part in re.split(r"[:.,;=]", unquote(text)) if _looks_secret(part)]
        yield from (text, unquote(text), unquote(text.replace("+", " ")), *parts)


def _in_setting(path: tuple[str, ...], text: str, env: Mapping[str, str]) -> Iterator[str]:
    name = path[-1] if path else ""
    if not any(key in _SENT for key in path):
        if name in _ADDRESSES:
            yield from in_address(text)
        elif name == "api_key_env":
            yield env.get(text, "")
        elif SECRET_NAME.search(name) and "keep" not in path:  # Under `keep` stands where a secret will be found.
            yield text
    elif "{{" in text:  # A placeholder, whose value is hidden when it is known.
        return
    elif SECRET_NAME.search(name):
        scheme, _, credential = text.rpartition(" ")
        yield from (text, credential, *re.findall(r"=([^;\s]{2,})", text))
        if scheme.lower() == "basic":
            with suppress(ValueError):
                yield base64.b64decode(credential).decode().partition(":")[2]
    elif "headers" in path and len(text) >= SHORTEST_UNNAMED and is_random(text) and " " not in text:
        yield text


def _looks_secret(text: str) -> bool:
    return len(text) >= SHORTEST_UNNAMED and "{{" not in text and not _READABLE.fullmatch(text)


def _login(address: str) -> list[str]:
    """The password, or a user that is a token."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return []
    user = parts.username or ""
    return [text for part in (parts.password or "", user * _looks_secret(user)) for text in (part, unquote(part))]


def _texts(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each text or long number under `value`, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, (*path, str(key)))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, path)
    elif isinstance(value, str) or (isinstance(value, int) and value >= 10**7):  # Not `max_tokens: 100000`.
        yield path, str(value)
