"""The languages that have a reader."""

from typing import Literal

from scanner.extract.found import Reader, Sources
from scanner.model.base import Model

Language = Literal["python", "typescript"]
SUFFIXES: dict[Language, tuple[str, ...]] = {
    "python": (".py",),
    "typescript": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
}


def language_of(path: str) -> Language | None:
    return next((language for language, suffixes in SUFFIXES.items() if path.endswith(suffixes)), None)


def reader_for(language: Language, sources: Sources) -> Reader:
    if language == "python":
        from scanner.extract.python import PythonReader

        return PythonReader(sources)
    from scanner.extract.typescript import TypeScriptReader

    return TypeScriptReader(sources)


def metadata_model(language: Language) -> type[Model]:
    if language == "python":
        from scanner.extract.python.apis import Metadata

        return Metadata
    from scanner.extract.typescript.sites import Rule

    return Rule
