"""The languages that have a reader."""

from typing import Literal

Language = Literal["python", "typescript"]
SUFFIXES: dict[Language, tuple[str, ...]] = {
    "python": (".py",),
    "typescript": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
}


def language_of(path: str) -> Language | None:
    return next((language for language, suffixes in SUFFIXES.items() if path.endswith(suffixes)), None)
