"""Values that one reply gives and later requests need: a token, a thread's id."""

from collections.abc import Iterator, Mapping
from typing import Any

from scanner.config.placeholders import as_text, fill_text, names_in
from scanner.config.requests import FROM_HEADER
from scanner.config.secrets import SECRET_NAME
from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.log import hide
from scanner.model import dotted
from scanner.targets import faults
from scanner.targets.base import Reply, Session

MOST_PATHS_SHOWN = 12


def keep_values(keep: Mapping[str, str], reply: Reply, session: Session, config: TargetConfig) -> list[str]:
    """Gives the names that still have no value."""
    kept = session.kept = session.kept or {}
    for name, path in keep.items():
        found = [value for value in _found(reply, path) if value not in (None, "")]
        if found:
            kept[name] = found[-1]
            if SECRET_NAME.search(f"{name} {path}") or name in _in_headers(config):
                hide(as_text(kept[name]))
                hide(as_text(kept[name]).rpartition(" ")[2])  # Less a scheme, such as `Bearer`.
    return [name for name in keep if name not in kept]


def not_kept(name: str, keep: Mapping[str, str], reply: Reply) -> TargetError:
    """Names the reply's fields and never their values, one of which may be the token."""
    bodies = [reply.body] if reply.events is None else reply.events
    paths = list(dict.fromkeys(path for body in bodies for path, _ in dotted.places(body) if path))
    has = f"It has: {faults.quoted(', '.join(paths[:MOST_PATHS_SHOWN]))}." if paths else "It has no JSON fields."
    return TargetError(f"The reply has no value at `{keep[name]}` to keep as `{name}`. {has} Correct `keep`.")


def fill_headers(headers: Mapping[str, str], values: Mapping[str, Any]) -> dict[str, str]:
    """A header is sent once its values are known."""
    filled = {name: text for name, value in headers.items() if (text := fill_text(value, values)) is not None}
    if broken := next((name for name, text in filled.items() if not text.isprintable()), None):
        raise TargetError(f"A kept value for the header `{broken}` holds a line break or control character.")
    return filled


def _found(reply: Reply, path: str) -> list[Any]:
    if path.lower().startswith(FROM_HEADER):
        return [reply.headers.get(path[len(FROM_HEADER) :].strip())]
    return reply.values_at(path)


def _in_headers(config: TargetConfig) -> Iterator[str]:
    return names_in([config.headers, *(step.headers for step in config.setup)])
