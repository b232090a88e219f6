"""Values made from a schema's limits and pattern, for when no meaningful one fits."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from scanner.model.base import Json
from scanner.model.matcher import is_number

LONGEST_TEXT = 400


def limit(shape: Json, key: str, otherwise: float) -> float:
    value = shape.get(key)
    return value if is_number(value) and abs(value) < 1e15 else otherwise


def numbers(shape: Json, usual: float) -> Iterator[float]:
    low = max(limit(shape, "minimum", -math.inf), limit(shape, "exclusiveMinimum", -math.inf))
    high = min(limit(shape, "maximum", math.inf), limit(shape, "exclusiveMaximum", math.inf))
    step = limit(shape, "multipleOf", 0)
    for number in ((low + high) / 2, low + 1, high - 1, low, high, usual):
        if math.isfinite(number):
            rounded = [math.ceil(number / step) * step] if step > 1e-9 else [math.floor(number), round(number, 6)]
            yield from rounded


def in_stated_format(label: str, description: str) -> str | None:
    """An id with so many digits, or of a shape such as CUSTXXXX."""
    if count := re.search(r"\b(\d\d?)[ -]digit", f"{description} {label}"):
        return ("1001" * 25)[: int(count[1])]
    shape = re.search(r"\b([A-WYZ]{1,6}-?)(X{3,12})\b", description)
    return shape and shape[1] + ("1001" * 3)[: len(shape[2])]


def texts(shape: Json, usual: str) -> Iterator[str]:
    least = int(min(limit(shape, "minLength", 0), LONGEST_TEXT))
    most = int(min(limit(shape, "maxLength", LONGEST_TEXT), LONGEST_TEXT))
    yield from (usual.replace(" ", ""), (usual * (least // len(usual) + 1))[: max(least, min(most, len(usual)))])
    if isinstance(pattern := shape.get("pattern"), str):
        from rstr.xeger import Xeger

        for length in (4, least, 1):
            with suppress(re.error, KeyError, IndexError, OverflowError, RecursionError):
                yield Xeger(_Legible(length)).xeger(pattern)


class _Legible(Random):
    """Steers a pattern towards letters and digits, the same ones on every run."""

    def __init__(self, length: int) -> None:
        super().__init__(0)
        self._length, self._drawn = length, 0

    def randint(self, a: int, b: int) -> int:
        self._count(a)
        return max(a, min(b, self._length))

    def choice(self, seq: Any) -> Any:
        self._count(1)
        if not isinstance(seq[0], str):
            return seq[0]
        legible = sorted(item for item in seq if item.isascii() and item.isalnum()) or sorted(seq)
        return legible[self._drawn * 7 % len(legible)]

    def _count(self, more: int) -> None:
        self._drawn += more
        if self._drawn > 10 * LONGEST_TEXT:
            raise OverflowError
