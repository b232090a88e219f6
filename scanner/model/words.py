"""Names and prose: without their formatting, and as messages list them."""

import re
from collections.abc import Sequence


def words_of(name: str) -> list[str]:
    """`getHTTPStatus`, `get-http-status` and `Get HTTP status` give the same three words."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W_]+", spaced.lower())


def unwrapped(text: str) -> str:
    return " ".join(text.split())


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def backticked(names: Sequence[str], most: int | None = None) -> str:
    """With `most=2`, five names read "`a`, `b` and 3 more"."""
    shown = names[:most]
    rest = f" and {len(names) - len(shown):,} more" if len(shown) < len(names) else ""
    return ", ".join(f"`{name}`" for name in shown) + rest


def first_few(items: Sequence[str], most: int = 5) -> str:
    return listed(items if len(items) <= most else [*items[:most], f"{len(items) - most} more"])
