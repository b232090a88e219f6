"""The languages that have a reader."""

from typing import Literal

from scanner.extract.found import Reader, Sources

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
