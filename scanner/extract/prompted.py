"""Tools that only a prompt describes. Such a list counts where the program branches on the names in it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from scanner.extract.branches import Branches, sources_holding
from scanner.extract.scanned import ScannedFiles
from scanner.git import Revision
from scanner.model.contract import Prompt, Tool

HEADING_LENGTH = 300  # What is read above a list, to tell what it lists.
_ADDRESSES = ["You are", "You have", "You can", "You're", "Description:"]
_LONG_TEXT = re.compile(r'(?s)"""(.*?)"""|\'\'\'(.*?)\'\'\'|`((?:[^`\\]++|\\.)*+)`')
_HEADING = re.compile(r"(?i)\b(tools?|functions|actions|commands)\b")
# `- name(a, b?): Text`, `2. **name** - Text`, or `## name` with its text below.
_ENTRY = re.compile(
    r"""(?mx)^(?P<mark>[ \t]*+(?:[-*•|]|\#++|\d++[.)])?)[ \t*`"\\]*+(?P<name>[A-Za-z][\w-]{2,63}+)[*`"\\]*+
    (?:\ ?\((?P<given>[^()\n]*+)\))?[*`\\]*+(?:\ *+->[^:\n]{1,40}?(?=:|\ -|\n))?
    (?:[ \t]*+[:–—→|-]++[*\s]++|[ \t]*+\n\s*+)(?:[-*]\ )?(?:Description:\ *+)?(?P<text>\w\S*+\ .+)"""
)
_PARAMETER = re.compile(r"(?:^|,)\s*(\w+)(\?|[^,=]*=)?")


def prompted_tools(revision: Revision, prompts: list[Prompt], scanned: ScannedFiles, earlier: list[Tool]) -> list[Tool]:
    """Those of an `earlier` revision stay while a prompt names them: to reword a list removes no tool."""
    prompts = [*prompts, *_long_texts(revision, scanned)]
    lists = _lists_in(prompts)
    branches = Branches({entry["name"] for entries in lists for _, entry in entries}, revision, scanned)
    tools: dict[str, Tool] = {}
    for entries in lists:
        run = [
            (prompt, each)
            for prompt, each in entries
            if each["name"] in branches.chosen or (each["given"] is not None and each["name"] in branches.defined)
        ]
        if len(run) >= 3 and 2 * len(run) > len(entries) and _is_headed(*run[0]):
            tools = {entry["name"]: _tool(entry, prompt, revision) for prompt, entry in run} | tools
    reworded = (tool for tool in earlier if tool.name not in tools)
    return [
        *tools.values(),
        *(tool for tool in reworded if any(re.search(rf"\b{tool.name}\b", each.text) for each in prompts)),
    ]


def _long_texts(revision: Revision, scanned: ScannedFiles) -> Iterator[Prompt]:
    """Strings that address someone. A prompt need not be sent as a system message."""
    for path, source in sources_holding(_ADDRESSES, revision, scanned):
        texts = (match[match.lastindex or 0] for match in _LONG_TEXT.finditer(source))
        yield from (Prompt(text=text, file=path) for text in texts if any(map(text.__contains__, _ADDRESSES)))


def _lists_in(prompts: list[Prompt]) -> list[list[tuple[Prompt, re.Match[str]]]]:
    """The entries that are written alike. Whole sections may each have a file of a folder."""
    lists = defaultdict(list)
    for prompt in prompts:
        for entry in _ENTRY.finditer(prompt.text):
            where = posixpath.dirname(prompt.file) if "#" in entry["mark"] else prompt.text
            lists[where, re.sub(r"\d+", "1", entry["mark"]), entry["given"] is None].append((prompt, entry))
    return [entries for entries in lists.values() if len(entries) >= 3]


def _is_headed(prompt: Prompt, first: re.Match[str]) -> bool:
    return bool(_HEADING.search(prompt.text[: first.start()][-HEADING_LENGTH:] or prompt.file))


def _tool(entry: re.Match[str], prompt: Prompt, revision: Revision) -> Tool:
    given = _PARAMETER.findall(entry["given"] or "")
    required = [name for name, is_optional in given if not is_optional]
    source = revision.read(prompt.file).decode(errors="replace")
    return Tool(
        name=entry["name"],
        description=entry["text"].strip(),
        parameters={"type": "object", "properties": {name: {} for name, _ in given}}
        | ({"required": required} if required else {}),
        file=prompt.file,
        line=source.count("\n", 0, at) + 1
        if (at := source.find(entry[0].strip().partition("\n")[0])) >= 0
        else prompt.line,
        framework="custom",
        partial=entry["given"] is None,
        guess="tool",
        shape=prompt.file,
    )
