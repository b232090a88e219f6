"""An everyday example of a noun. The words are data, in rules/vocabulary.yaml."""

import re
from functools import cache
from typing import Any

from scanner import files
from scanner.cases import words
from scanner.model.base import Json
from scanner.resources import RULES


def examples_of(label: str, section: str) -> tuple[Any, ...]:
    """By the label's last words, the most of them first: a `home insurance type` is an insurance type."""
    said = words.singular(re.sub(r" (name|title)s?$", "", label.lower())).split()
    endings = (" ".join(said[at:]) for at in range(len(said)))
    found: Any = next((_file()[section][ending] for ending in endings if ending in _file()[section]), [])
    return tuple(found) if isinstance(found, list) else (found,)


@cache
def _file() -> Json:
    found: Json = files.read_yaml(RULES / "vocabulary.yaml")
    return found
