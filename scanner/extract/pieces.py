"""A long file in pieces that can each be searched alone."""

import ast
import warnings
from dataclasses import dataclass
from itertools import accumulate

PIECE_LINES = 400
OVERLAP_LINES = 100  # What a pattern may look ahead or behind.


@dataclass(frozen=True)
class Piece:
    data: bytes
    own: range  # The offsets where its matches start. The rest is context, and another piece's.
    offset: int = 0  # To add to an offset or line of the piece, for the file's.
    lines: int = 0


def whole(data: bytes) -> Piece:
    return Piece(data, range(len(data) + 1))


def by_lines(data: bytes) -> list[Piece]:
    starts, pieces = _line_starts(data), []
    for first in range(0, len(starts) - 1, PIECE_LINES):
        lines = (first - OVERLAP_LINES, first, first + PIECE_LINES, first + PIECE_LINES + OVERLAP_LINES)
        before, start, end, after = (starts[min(max(line, 0), len(starts) - 1)] for line in lines)
        pieces.append(Piece(data[before:after], range(start - before, end - before), before, max(lines[0], 0)))
    return pieces


def by_statements(data: bytes) -> list[Piece]:
    """Python, cut between top-level statements. Each piece gets the imports, by which Semgrep knows an alias."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [whole(data)]
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    header = "".join(dict.fromkeys(f"{ast.unparse(node)}\n" for node in imports)).encode()
    starts, cuts = _line_starts(data), [0]
    for statement in tree.body:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])]) - 1
        if statement.col_offset == 0 and cuts[-1] + PIECE_LINES <= first < len(starts):
            cuts.append(first)
    pieces = []
    for first, last in zip(cuts, [*cuts[1:], len(starts) - 1], strict=True):
        context = header if first else b""
        text = context + data[starts[first] : starts[last]]
        lines = first - context.count(b"\n")
        pieces.append(Piece(text, range(len(context), len(text)), starts[first] - len(context), lines))
    return pieces


def _line_starts(data: bytes) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]
