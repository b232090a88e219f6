"""One line of `doctor`."""

from typing import Literal, NamedTuple


class Note(NamedTuple):
    level: Literal["ok", "note", "FIX"]
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.level:<4} {self.subject:<10} {self.text}"
