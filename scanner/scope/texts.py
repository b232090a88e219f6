"""A file's bytes, where a file that is missing or too large has none to go by."""

from contextlib import suppress

from scanner.errors import UsageError
from scanner.git import Revision


def content(revision: Revision, path: str) -> bytes:
    with suppress(UsageError):
        return revision.read(path) if path in revision.paths else b""
    return b""
