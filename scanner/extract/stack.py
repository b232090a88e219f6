"""Room for deep recursion.

CPython keeps frames in chunks of 16 KiB, and maps or unmaps one whenever a call crosses an edge. An evaluator crosses
edges all the time, which costs it a third of its speed. A frame too large for a chunk gets one of twice its size,
whose rest then holds the frames above it.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def with_room(work: Callable[[], T]) -> T:
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=2**16)
