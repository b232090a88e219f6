"""A file with only the statements that a search could match, since Semgrep's time goes by what it parses.

The rest is blanked, so every offset and line stays.
"""

import ast
import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import accumulate, zip_longest

from scanner.extract.python.modules import first_line, imported_as
from scanner.extract.python.syntax import tree_of

_Span = tuple[int, int]
_BLANKS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))


def outline(path: str, data: bytes, words: Iterable[re.Pattern[bytes]]) -> bytes:
    """Keeps each statement that holds one of the words, or a name imported with one, and the headers around it."""
    try:
        file = _Python(tree_of(path, data), data)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return data
    hits = _offsets(words, data)
    imports = (node for node, _, is_kept in file.statements(hits) if is_kept)
    aliases = (alias for node in imports if isinstance(node, ast.Import | ast.ImportFrom) for alias in node.names)
    names = {re.compile(re.escape(imported_as(alias).encode()) + rb"\b") for alias in aliases}
    hits = sorted(hits + _offsets(names, data))
    text = bytearray(data)
    for _, (start, end), is_kept in file.statements(hits):
        if not is_kept:
            text[start:end] = b"0" + data[start + 1 : end].translate(_BLANKS)  # A block must not be empty.
    return bytes(text)


def _offsets(words: Iterable[re.Pattern[bytes]], data: bytes) -> list[int]:
    return sorted(found.start() for word in words for found in word.finditer(data))


class _Python:
    def __init__(self, tree: ast.Module, data: bytes) -> None:
        self._tree, self._lines = tree, data.removeprefix(BOM_UTF8).splitlines(keepends=True)
        self._starts = [*accumulate(map(len, self._lines), initial=len(BOM_UTF8) * data.startswith(BOM_UTF8))]

    def statements(self, hits: list[int]) -> Iterator[tuple[ast.stmt, _Span, bool]]:
        """Those that hold a hit, and the outermost that do not, each with whether it is kept."""
        blocks = [self._tree.body]
        for block in blocks:
            for node, following in zip_longest(block, block[1:]):
                first, last = first_line(node), vars(node)["end_lineno"]
                start, end = self._starts[first - 1], self._starts[last]
                line = self._lines[first - 1]
                # It goes by whole lines, so `a; b` and `else: c` stay. So does `elif`, which is half a statement.
                shares_a_line = line[: node.col_offset].strip() or (following and following.lineno == last)
                is_cut = first < node.lineno and not line.startswith(b"@", node.col_offset)
                is_kept = bool(shares_a_line) or is_cut or line.startswith(b"elif", node.col_offset)
                is_kept = is_kept or bisect_left(hits, start) < bisect_left(hits, end)
                yield node, (start + node.col_offset, end), is_kept
                if is_kept:
                    clauses = [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]
                    blocks += (getattr(each, part, []) for each in clauses for part in ("body", "orelse", "finalbody"))
