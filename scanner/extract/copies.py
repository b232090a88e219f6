"""One tool that is found twice: by its shape and through a framework, or in source and in a list generated from it."""

import re
from collections import defaultdict

from scanner.extract.languages import language_of
from scanner.model.contract import Tool
from scanner.model.words import unwrapped


def without_copies(tools: list[Tool]) -> list[Tool]:
    return _without_generated(_without_explained(_without_halves(_without_labels(tools))))


def _without_halves(tools: list[Tool]) -> list[Tool]:
    """A class or an object holds the code, and a record in it the schema."""
    firsts: dict[tuple[str, str], Tool] = {}
    dropped = set()
    for tool in sorted((tool for tool in tools if tool.guess == "tool"), key=lambda tool: tool.line):
        first = firsts.setdefault((tool.file, tool.name), tool)
        if first.shape != tool.shape and (first.partial or first.description == tool.description):
            first.description = tool.description or first.description
            _complete(first, tool)
            dropped.add(id(tool))
    return [tool for tool in tools if id(tool) not in dropped]


def _without_explained(tools: list[Tool]) -> list[Tool]:
    """A guess gives way to a certain tool at its place. One that code hands to a model becomes certain."""
    certain = [tool for tool in tools if tool.guess is None and language_of(tool.file)]
    places, by_name = {(tool.file, tool.line) for tool in certain}, _by_name(certain)
    dropped = set()
    for tool in (tool for tool in tools if tool.guess):
        if (tool.file, tool.line) in places:
            dropped.add(id(tool))
            continue
        for other in by_name[tool.name] if tool.guess == "tool" else []:
            is_alike = tool.description and unwrapped(other.description).startswith(unwrapped(tool.description))
            if is_alike and language_of(tool.file) != language_of(other.file):  # A page that displays the tool.
                dropped.add(id(tool))
            elif is_alike:
                _complete(tool, other)
                tool.guess, tool.annotations = None, tool.annotations | other.annotations
                dropped.add(id(other))
            elif other.file == tool.file or not tool.description or not other.implementation:
                _complete(other, tool)
                dropped.add(id(tool))
    return [tool for tool in tools if id(tool) not in dropped]


def _without_labels(tools: list[Tool]) -> list[Tool]:
    """What only repeats a tool's name, as an adapter or a page's list does."""
    whole = _by_name([tool for tool in tools if not _is_label(tool)])
    for tool in filter(_is_label, tools):
        for original in whole[tool.name]:
            original.found_in = sorted({*original.found_in, *tool.found_in})
    return [tool for tool in tools if not (_is_label(tool) and whole[tool.name])]


def _is_label(tool: Tool) -> bool:
    is_unknown = tool.partial and bool(re.fullmatch(r"(\{\w+\})?", tool.description))
    return not tool.properties and (is_unknown or (tool.guess == "tool" and not tool.implementation))


def _without_generated(tools: list[Tool]) -> list[Tool]:
    """A list is a copy if source defines most of its names. Otherwise it is another agent's."""
    in_source = _by_name([tool for tool in tools if language_of(tool.file)])
    lists = defaultdict(list)
    for tool in tools:
        if not language_of(tool.file):
            lists[tool.file].append(tool)
    copies = set()
    for listed in lists.values():
        copied = [tool for tool in listed if in_source[tool.name]]
        for tool in copied if 2 * len(copied) > len(listed) else []:
            copies.add(id(tool))
            for original in in_source[tool.name]:
                _complete(original, tool)
                original.guess = original.guess and tool.guess
    return [tool for tool in tools if id(tool) not in copies]


def _by_name(tools: list[Tool]) -> dict[str, list[Tool]]:
    by_name = defaultdict(list)
    for tool in tools:
        by_name[tool.name].append(tool)
    return by_name


def _complete(tool: Tool, other: Tool) -> None:
    if tool.partial and not other.partial:
        tool.parameters, tool.partial = other.parameters, False
    tool.description = tool.description or other.description
    # Either may hold the code that runs, so a change to either must show.
    tool.implementation = "+".join(dict.fromkeys(filter(None, [tool.implementation, other.implementation])))
    tool.found_in = sorted({*tool.found_in, *other.found_in})
