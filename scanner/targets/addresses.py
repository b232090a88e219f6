"""The addresses that a target's requests go to."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from yarl import URL

from scanner.config.placeholders import as_text
from scanner.errors import TargetError

_PLACEHOLDER = re.compile(r"%7B%7B([\w-]+)%7D%7D")  # As a parsed address spells it.


def web_address(address: str | None) -> URL:
    try:
        url = URL(address or "")
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise TargetError("The target has no usable address. Give `target.url` or `--target-url` as https://host/path.")
    return url


def under(url: URL, path: str) -> URL:
    return url.with_path(f"{url.path.rstrip('/')}/{path}", keep_query=True) if path else url


def at_path(url: URL, path: str) -> URL:
    """From the host's root. The address keeps its query, where a key may travel."""
    given = URL("/" + path.lstrip("/"))
    return url.with_path(given.raw_path, encoded=True, keep_query=True).extend_query(given.query)


def fill_url(url: URL, values: Mapping[str, Any]) -> URL:
    """Each value stays one part of the path or query, whatever it holds."""

    def part(found: re.Match[str]) -> str:
        if found[1] not in values:
            return found[0]
        text = as_text(values[found[1]])
        if text in ("", ".", "..") and found.start() < len(url.raw_path):
            raise TargetError(f"`{{{{{found[1]}}}}}` is empty or only dots, so it cannot be part of a path.")
        return quote(text, safe="", errors="replace")

    filled = _PLACEHOLDER.sub(part, url.raw_path_qs)
    return URL(f"{url.scheme}://{url.raw_authority}{filled}", encoded=True)
