"""Which tools a changed file most likely bears on. This rules nothing out."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse

from scanner.git import Revision
from scanner.model.contract import Tool
from scanner.model.scope import ChangedFile
from scanner.model.words import words_of
from scanner.scope.kinds import folders_above, import_name
from scanner.scope.mentions import COMMENT
from scanner.scope.texts import content

MOST_FILES = 100
_NAME = re.compile(r"[\w-]+")


class _Edit:
    def __init__(self, file: ChangedFile, base: Revision, head: Revision) -> None:
        self.file = file
        before, after = (_lines(side, file.path) for side in (base, head))
        self.names = _names([*before, *after])
        self.edited_names = _names(set(before) ^ set(after))
        self.words = {word for name in (file.path, *self.edited_names) for word in words_of(name)}
        self.folders = set(folders_above(file.path))

    def nearness(self, tool: Tool, names_in_its_file: set[str]) -> tuple[float, ...]:
        names, words = {tool.name, tool.defined_as}, set(words_of(tool.name))
        return (
            not self.edited_names.isdisjoint(names),
            self.file.path == tool.file or import_name(self.file.path) in names_in_its_file,
            not self.names.isdisjoint(names),
            len(words & self.words) / (len(words) or 1),
            len(self.folders.intersection(folders_above(tool.file))),
        )


def nearest_first(
    tools: Iterable[Tool], files: list[ChangedFile], base: Revision, head: Revision
) -> dict[str, ChangedFile]:
    """By name, each tool with the file that is nearest to it. Those that tie take turns by their own files."""
    edits = [_Edit(file, base, head) for file in files[:MOST_FILES]]
    imported: dict[str, set[str]] = {}
    turns, ranked = Counter[object](), []
    for tool in tools:
        if tool.file not in imported:
            lines = _lines(head, tool.file)
            imported[tool.file] = _names(line for line in lines if re.search(r"\b(import|from|require)\b", line))
        nearness, edit = max(((each.nearness(tool, imported[tool.file]), each) for each in edits), key=lambda p: p[0])
        turns[nearness, tool.file] -= 1
        ranked.append(((nearness, turns[nearness, tool.file]), tool.name, edit.file))
    nearest: dict[str, ChangedFile] = {}
    for _, name, file in sorted(ranked, key=lambda row: row[0], reverse=True):
        nearest.setdefault(name, file)
    return nearest


def named_less(tools: Iterable[Tool], files: list[ChangedFile], base: Revision, head: Revision) -> dict[str, str]:
    """Each tool that the edited files name less often than before, with such a file: it may be off a list now."""
    edited = [file.path for file in files[:MOST_FILES] if file.path in head.paths]
    before, after = ({path: _mentions(side, path) for path in edited} for side in (base, head))
    lost = sum(before.values(), Counter[str]()) - sum(after.values(), Counter[str]())
    return {
        tool.name: next(path for path in edited if before[path][name] > after[path][name])
        for tool in tools
        for name in (tool.name, tool.defined_as)
        if name and name in lost and len(words_of(name)) > 1  # `search` is in any text.
    }


def _mentions(revision: Revision, path: str) -> Counter[str]:
    return Counter(_NAME.findall("\n".join(filterfalse(COMMENT.match, _lines(revision, path)))))


def _names(lines: Iterable[str]) -> set[str]:
    return set(_NAME.findall("\n".join(lines)))


def _lines(revision: Revision, path: str) -> list[str]:
    return content(revision, path).decode(errors="replace").splitlines()
