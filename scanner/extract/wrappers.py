"""TypeScript files that may define a tool through another file's function or class, and so hold no marker."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from scanner.extract.rules import files_holding
from scanner.extract.scope import Scope
from scanner.git import Revision

_DECLARATION = re.compile(
    r"^(?=(?:export|const|let|var|function|async|class|abstract|module\.exports)\b)", re.MULTILINE
)
_NAME = re.compile(r"(?:function\*?|class|const|let|var)\s+([\w$]+)")
# A value built by a call, such as `const getWeather = tool(`, can be imported but not called.
_CALLABLE = re.compile(r"[^=({]*\b(function|class)\b|.*?=\s*(async\s*)?([(<{]|function\b|[\w$]+\s*=>)")


def wrapper_uses(revision: Revision, marked: set[str], markers: list[str], scope: Scope) -> tuple[set[str], set[str]]:
    """The names of the wrappers, and the files that call or extend one. A wrapper may wrap another."""
    names: set[str] = set()
    callers: set[str] = set()
    files = marked
    while fresh := {name for path in files for name in _wrappers(revision, path, [*markers, *names])} - names:
        names |= fresh
        # Another file's own `function POST` is no use of ours.
        use = re.compile(rf"(?<!function )(?<![\w$])(?:{'|'.join(map(re.escape, fresh))})(?![\w$])")
        holding = files_holding(sorted(fresh), revision, "typescript", scope)
        files = {path for path in holding if use.search(revision.read(path).decode(errors="replace"))}
        callers |= files
    return names, callers


def _wrappers(revision: Revision, path: str, words: list[str]) -> Iterator[str]:
    for declaration in _DECLARATION.split(revision.read(path).decode(errors="replace")):
        if _CALLABLE.match(declaration) and any(word in declaration for word in words):
            heading = declaration.partition("\n")[0]
            yield from _NAME.findall(heading)[:1]
            if heading.startswith(("export default", "module.exports")):
                yield PurePosixPath(path).stem
