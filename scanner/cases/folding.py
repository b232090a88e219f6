"""Keep a long file's untouched cases away from the editor, which is slow and evens out their spacing."""

import re
from collections.abc import Sequence
from itertools import pairwise

_CASES = re.compile(rb"^cases: *(?:#.*)?\r?\n(?:\s*(?:#.*)?\n)*?( *)- ", re.MULTILINE)
_ALIAS = re.compile(rb"[\s\[,]\*\w")
_FOLD = re.compile(rb"^ *- +\{id: folded-away-(\d+), .*\n", re.MULTILINE)


class Folded:
    """`text` is the file with one short case in place of each run of cases that stay as they are."""

    def __init__(self, data: bytes, is_edited: Sequence[bool]) -> None:
        self.text, self._runs = data, list[bytes]()
        opening = _CASES.search(data)
        if not opening or _FOLD.search(data) or (b"&" in data and _ALIAS.search(data)):
            return
        items = re.compile(rb"^%s- +" % opening[1], re.MULTILINE).finditer(data, opening.start())
        starts = [item.start() for item in items]
        if len(starts) != len(is_edited):
            return
        # The first shows the editor how the file is indented, and the last runs on into whatever follows the list.
        shown = sorted({0, len(starts) - 1, *(index for index, edited in enumerate(is_edited) if edited)})
        dash = opening[1] + b"- "
        newline = b"\r\n" if b"\r\n" in data else b"\n"
        parts, position = [], 0
        for index, following in pairwise(shown):
            if following > index + 1:
                stand_in = b"{id: folded-away-%d, turns: a, rubric: a}" % len(self._runs)
                parts += [data[position : starts[index + 1]], dash + stand_in + newline]
                self._runs.append(data[starts[index + 1] : starts[following]])
                position = starts[following]
        self.text = b"".join([*parts, data[position:]])

    def unfold(self, text: bytes) -> bytes:
        return _FOLD.sub(lambda fold: self._runs[int(fold[1])], text) if self._runs else text
