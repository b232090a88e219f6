"""Functions and classes through which another file may define a tool, without holding a marker itself."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from scanner.extract.languages import Language

_TOP_LEVEL = re.compile(r"^(?=@|(?:def|class|async|export|const|let|var|function|abstract|module\.exports)\b)", re.M)
_NAME = re.compile(r"\b(?:def|function\*?|class|const|let|var)\s+([\w$]+)")
# A value built by a call, such as `const getWeather = tool(`, can be imported but not called.
_CALLABLE = re.compile(r"[^=({\n]*\b(def|function|class)\b|(?!@).*?=\s*(async\s*)?([(<{]|function\b|[\w$]+\s*=>)")
# Python's registries name no framework: they only keep what they are given.
_COLLECTOR = re.compile(r"def ((?:\w*_)?(?:tool|regist|action|command|skill)\w*)\(")


def wrappers_in(path: str, text: str, language: Language, words: list[str]) -> Iterator[str]:
    """`words` are the markers, and the wrappers known so far."""
    if language == "python":
        yield from _COLLECTOR.findall(text)
    present = [word for word in words if word in text]
    for declaration in _TOP_LEVEL.split(text) if present else []:
        if _CALLABLE.match(declaration) and any(word in declaration for word in present):
            heading = declaration.partition("\n")[0]
            yield from (name for name in _NAME.findall(heading)[:1] if name != "main")
            if heading.startswith(("export default", "module.exports")):
                yield PurePosixPath(path).stem


def uses_any(text: str, names: set[str]) -> bool:
    """A file's own `function POST` is no use of another's."""
    return any(_use_of(name).search(text) for name in names if name in text)


@cache
def _use_of(name: str) -> re.Pattern[str]:
    """The name comes first, since a regex that starts with a literal is far quicker."""
    word = re.escape(name)
    return re.compile(rf"{word}(?![\w$])(?<![\w$]{word})(?<!def {word})(?<!function {word})")
