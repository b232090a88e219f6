"""What passes between Semgrep, the readers and the cache."""

from dataclasses import dataclass
from typing import Literal, Protocol

from scanner.extract.shapes import Part
from scanner.model.base import Json
from scanner.model.contract import Contract

Form = Literal["decorated", "subclass", "record", "listed", "public"]
EVERY_MATCH = "*"  # As a dependency: the answer came from searching all located files, so a new one may alter it.


@dataclass(frozen=True)
class Match:
    """A place that a rule located. Offsets count bytes of the file as stored; lines count from 1."""

    rule: str
    metadata: Json  # The rule's own: `framework`, and whatever tells the reader how to read the place.
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Sibling:
    """A definition that is made as a tool might be. Its family settles whether it is one."""

    form: Form
    maker: str  # The decorator, base class, constructor or type, if it has one.
    name: str  # Empty if it is computed.
    line: int
    span: tuple[int, int]  # Where its reader finds it: a column in Python, and offsets in TypeScript.
    parts: list[Part]
    holder: str = ""  # The variable, key or class that it lies in.
    is_told: bool = False  # The description is given as data, which a docstring is not.
    is_shown: bool = False  # It has what only a screen needs.


class Sources(Protocol):
    """A revision as readers see it."""

    def exists(self, path: str) -> bool: ...

    def ending_with(self, suffix: str) -> list[str]:
        """Paths whose last parts are `suffix`, such as `pkg/models.py`."""

    def containing(self, word: str) -> list[str]:
        """The scanned files of the reader's language that hold `word`: where a wrapper may be called.

        Only the file being read counts as having asked. One that reuses another's answer rests on EVERY_MATCH.
        """

    def read(self, path: str) -> bytes:
        """Raises UsageError for a file that is too large."""


class Reader(Protocol):
    """One per language and revision."""

    def read(self, matches: dict[str, list[Match]], path: str) -> tuple[Contract, set[str]]:
        """What `path` defines, and every other file that the answer rests on.

        `matches` holds the whole revision's, since one file can mount or bind the tools of another.
        Such a tool keeps its definition's file and line, and sets `defined_as`.
        """
