"""Whether a program acts on a name. That tells a list of tools from a list that only looks like one."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from scanner.errors import UsageError
from scanner.extract.languages import SUFFIXES
from scanner.extract.rules import files_holding
from scanner.extract.scanned import ScannedFiles
from scanner.extract.sources import read_source
from scanner.git import Revision

MAX_NAMES = 500
_COMPARED = re.compile(r"""(?:==|case) ?["']([\w.-]+)["']""")
_DEFINED = re.compile(r"(?:def|function|async) (\w+)\(|const (\w+) = \(?(?:async )?\(")
_ENTRY = re.compile(r"""[\s{]["']?([\w-]++)["']?: ?(?:\w++\.)?(\w++)[,\s}]""")


class Branches:
    def __init__(self, names: Iterable[str], revision: Revision, scanned: ScannedFiles) -> None:
        code = "\n".join(text for _, text in sources_holding(sorted(names)[:MAX_NAMES], revision, scanned))
        self.defined = {match[match.lastindex or 0] for match in _DEFINED.finditer(code)}
        # Compared with something, or the key of a function in a table.
        self.chosen = {*_COMPARED.findall(code), *(key for key, value in _ENTRY.findall(code) if value in self.defined)}


def sources_holding(words: list[str], revision: Revision, scanned: ScannedFiles) -> Iterator[tuple[str, str]]:
    for path in (path for language in SUFFIXES for path in files_holding(words, revision, language, scanned)):
        with suppress(UsageError):
            yield path, read_source(revision, path).decode(errors="replace")
