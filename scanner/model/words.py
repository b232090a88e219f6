"""Names and prose, without their formatting."""

import re


def words_of(name: str) -> list[str]:
    """`getHTTPStatus`, `get-http-status` and `Get HTTP status` give the same three words."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W_]+", spaced.lower())


def unwrapped(text: str) -> str:
    return " ".join(text.split())
