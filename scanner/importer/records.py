"""The JSON values of a file of any size, one at a time."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from pydantic_core import from_json

from scanner.errors import UsageError
from scanner.importer.conversation import Skips

LARGEST = 8 * 2**20  # Characters in one conversation. A larger value can only be a list of them, or hold one.
DEEPEST = 8  # Of the lists and objects around a record.

_SPACE = re.compile(r"[\s\ufeff]*")  # Files that were joined have a byte-order mark between them.
_decode = json.JSONDecoder(strict=False).raw_decode


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]))
    except UnicodeError:
        raise UsageError(f"{path}: is not UTF-8 text. Save or export it as JSON, in UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"{path}: cannot be read ({getattr(error, 'strerror', 0) or error}). Check it.") from None


def records(path: Path, skips: Skips) -> Iterator[tuple[str, Any]]:
    """Each with its place. A broken line loses only itself, but nothing after a fault in a document can be trusted."""
    is_lines = not {".jsonl", ".ndjson"}.isdisjoint(path.suffixes)
    has_read = False
    with opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LARGEST), ""), 1):
            if not (text := line.strip().lstrip("\ufeff")):
                continue
            try:
                value = from_json(text.removesuffix(","))
            except ValueError:
                is_long = len(line) == LARGEST
                opens = text in ("{", "[") or (text[0] in "{[" and (is_long or not is_lines))
                if opens and not has_read:
                    yield from _Document(file, line, path, number).values()
                    return
                skips.add("too_large" if is_long else "broken", f"{path}:{number}")
                while line and not line.endswith("\n"):
                    line = file.readline(LARGEST)
            else:
                has_read = True
                yield f"{path}:{number}", value


class _Document:
    """JSON that spans lines. A value that is too large to hold is opened, and gives what it lists."""

    def __init__(self, file: TextIO, start: str, path: Path, line: int) -> None:
        self._file, self._path = file, path
        self._text, self._at, self._line, self._is_whole = start, 0, line, False

    def values(self) -> Iterator[tuple[str, Any]]:
        while self._next():
            yield from self._value(0)

    def _value(self, depth: int, is_member: bool = False) -> Iterator[tuple[str, Any]]:
        opening, place = self._next(), f"{self._path}:{self._line}"
        try:
            value, end = _decode(self._text, self._at)
        except RecursionError:
            raise UsageError(f"{place}: is nested too deeply. Export it again.") from None
        except ValueError as error:
            is_json = isinstance(error, json.JSONDecodeError)
            if self._is_whole or opening not in "{[" or depth == DEEPEST:
                self._move(getattr(error, "pos", self._at))
                raise self._fault(error.msg if is_json else str(error)) from None  # type: ignore[attr-defined]
        else:
            self._move(end)
            if isinstance(value, list) or not is_member:
                yield place, value
            return
        closing = "]" if opening == "[" else "}"
        self._move(self._at + 1)
        while self._next() != closing:
            if opening == "{":
                [_] = self._value(DEEPEST)
                self._expect(":")
            for place, value in self._value(depth + 1, is_member=opening == "{"):
                if isinstance(value, dict) and "role" in value:
                    raise UsageError(f"{place}: one conversation is over {LARGEST // 2**20} MiB. Take it out.")
                yield place, value
            if self._next() != closing:
                self._expect(",")
        self._move(self._at + 1)

    def _next(self) -> str:
        """The next character that is no space, with a whole record's worth of text behind it."""
        while True:
            self._move(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._is_whole or len(self._text) - self._at > LARGEST:
                return self._text[self._at : self._at + 1]
            more = self._file.read(LARGEST)
            self._text, self._at, self._is_whole = self._text[self._at :] + more, 0, len(more) < LARGEST

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _expect(self, sign: str) -> None:
        if self._next() != sign:
            raise self._fault(f"Expecting '{sign}'")
        self._move(self._at + 1)

    def _fault(self, cause: str) -> UsageError:
        return UsageError(
            f"{self._path}:{self._line}: not valid JSON ({cause}). Mend it there, or export the file again. "
            "If it has one record a line, name it .jsonl."
        )
