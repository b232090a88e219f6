"""Find the parts of a contract that is written as Markdown or plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from scanner import files
from scanner.model.contract import Tool
from scanner.planner.parts import Part, part_named

TOOL_NAME = re.compile(r"[A-Za-z_][\w.-]{0,127}")

_HEADING = re.compile(r" {0,3}(#{1,6})\s*(.*)")
_BULLET = re.compile(r"(\s*)(?:[-*+•]|\d{1,3}[.)])\s+(.*)")
_LABEL = re.compile(r"\s*(?:[-*]\s+)?\**([^\W\d][\w -]{0,30}?)\** ?[:=]\**\s*(.*)")
_ENTRY = re.compile(rf"[*`]*({TOOL_NAME.pattern})[*`]*\s*(?:\([^)]*\))?[*`]*\s*(?:$|(?:[:—–|]|-\s)\s*(.*))")
_CODE_FIRST = re.compile(rf"\**`({TOOL_NAME.pattern})(?:\([^)]*\))?`\**\s*(.*)")
_CALLED_A_TOOL = re.compile(rf"`({TOOL_NAME.pattern})`\s*[—–(-]\s*tool\b", re.IGNORECASE)
_CODE = re.compile(r"\**`|\**[A-Za-z][a-z0-9]*(?:_\w|[A-Z][a-z])")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_RULE = re.compile(r"\s*(?:={3,}|-{3,})\s*")
_TABLE_RULE = re.compile(r"\s*\|[\s:|-]+")
_LONG_RUN = re.compile(r"((?:[^\S\n]|[*`]){24})(?:[^\S\n]|[*`])+")  # On which the patterns above would backtrack.
_NO_TOOL = {"none", "nenhuma", "n/a"}
_LABEL_LEVEL = 7  # "Tools:" on a line of its own ranks below every heading.


def parts_of(text: str, path: str) -> dict[Part, list[Any]]:
    parts: dict[Part, list[Any]] = {}
    sections: dict[Part | None, list[str]] = {}
    for part, line in _sectioned(_with_hash_headings(_LONG_RUN.sub(r"\1", text).split("\n"))):
        label = _LABEL.fullmatch(line)
        labelled = part_named(label[1]) if label else None
        # Within a section, "name: the customer's name" describes something else.
        if label and labelled and (part is None or labelled in ("tools", "scope", "excluded")) and part != "tools":
            parts.setdefault(labelled, []).append(_labelled_value(labelled, label[2]))
            if labelled != "prompt" and part != "prompt":
                continue
        sections.setdefault(part, []).append(line)
    loose = sections.get(None, [])
    parts.setdefault("tools", []).extend(_tools(sections["tools"], path) if "tools" in sections else [_strays(loose)])
    for name in ("name", "scope", "excluded", "policies"):
        parts.setdefault(name, []).extend(_items(sections.get(name, [])))
    parts["name"] = [name for name in parts["name"] if name and len(name) <= 80]
    lines = [line for line in (*sections.get("prompt", []), *loose) if line.strip() and not _is_markup(line)]
    parts["prompt"] = ["\n".join(line.strip() for line in lines)]
    return parts


def _with_hash_headings(lines: list[str]) -> list[str]:
    """An underlined or bold title becomes a `#` heading."""
    result = []
    for line, following in pairwise([*lines, ""]):
        bold = re.fullmatch(r"\s*\*\*([^*]{1,40})\*\*\s*", line)
        underlined = _RULE.fullmatch(following) and ":" not in line
        result.append(f"## {line.strip(' *:')}" if (bold or underlined) and part_named(line) else line)
    return result


def _sectioned(lines: list[str]) -> Iterator[tuple[Part | None, str]]:
    """Each line with the part that it stands under. A section lasts until a heading of its rank or higher."""
    part: Part | None = None
    level, fenced, has_list = 0, False, False
    for line in lines:
        fenced ^= bool(_FENCE.match(line))
        heading = None if fenced else _HEADING.fullmatch(line)
        label = None if fenced or heading or _BULLET.fullmatch(line) else _LABEL.fullmatch(line)
        if heading:
            named, rank = part_named(heading[2]), len(heading[1])
            if named or rank <= level:
                # "# Agent" is the document's title more often than a place for its name.
                part, level = (None if named == "name" and rank == 1 else named), rank
                continue
        elif label and not label[2] and (named := part_named(label[1])):
            part, level, has_list = named, _LABEL_LEVEL, False
            continue
        elif level == _LABEL_LEVEL and line.strip():
            is_listed = bool(_BULLET.fullmatch(line)) or line[0].isspace()
            part, has_list = (None if has_list and not is_listed else part), has_list or is_listed
        yield part, line


def _labelled_value(part: Part, value: str) -> Any:
    if part != "tools":
        return value.strip(" \"'`*")
    listed = (name.strip(" \"'`*.") for name in value.strip().strip("[].").split(","))
    found = (_ENTRY.fullmatch(name) for name in listed if name.lower() not in _NO_TOOL)
    return [entry[1] for entry in found if entry]


def _is_markup(line: str) -> bool:
    return bool(_FENCE.match(line) or _RULE.fullmatch(line) or _HEADING.fullmatch(line))


def _items(lines: list[str]) -> list[str]:
    """Bullets and sentences, each joined from the lines that it was wrapped over."""
    items: list[str] = []
    for line in (line for line in lines if line.strip() and not _is_markup(line)):
        bullet = _BULLET.fullmatch(line)
        if not bullet and items and line.lstrip()[0].islower() and not items[-1].endswith("."):
            items[-1] += f" {line.strip()}"
        else:
            items.append((bullet[2] if bullet else line).strip(" `"))
    return items


def _tools(lines: list[str], path: str) -> list[Any]:
    """A block of JSON, else headings, else a list or table. What stands under a tool describes it."""
    blocks = re.findall(r"^```(?:json|ya?ml)\s*\n(.*?)^```", "\n".join(lines), re.MULTILINE | re.DOTALL | re.IGNORECASE)
    headings = [heading[2] for line in lines if (heading := _HEADING.fullmatch(line))]
    if named := [tool for text in headings if (tool := _tool(text)) and _looks_like_code(text)]:
        return [named]
    bullets = [bullet for line in lines if (bullet := _BULLET.fullmatch(line))]
    outermost = min((len(bullet[1]) for bullet in bullets), default=0)
    entries = [bullet[2] for bullet in bullets if len(bullet[1]) == outermost]
    if blocks and not entries:
        return [_listed(files.parse_yaml(block.encode(), f"{path} (the block of tools)")) for block in blocks]
    for line, following in pairwise([*(line.strip() for line in lines if line.strip()), ""]):
        if line.startswith("|") and not (_TABLE_RULE.fullmatch(line) or _TABLE_RULE.fullmatch(following)):
            entries.append(line.strip("| "))
        elif not bullets:
            entries += filter(_looks_like_code, map(str.strip, [line] if _tool(line) else line.split(",")))
    return [[tool for entry in entries if (tool := _tool(entry))]]


def _listed(block: Any) -> Any:
    return [block] if isinstance(block, dict) and ("name" in block or "function" in block) else block


def _strays(lines: list[str]) -> list[Tool]:
    """With no section of tools, a bullet is one only if it is spelt like code."""
    bullets = (bullet[2] for line in lines if (bullet := _BULLET.fullmatch(line)) and _CODE.match(bullet[2]))
    marked = (name for line in lines for name in _CALLED_A_TOOL.findall(line))
    return [
        tool for entry in (*(text for text in bullets if _ENTRY.fullmatch(text)), *marked) if (tool := _tool(entry))
    ]


def _looks_like_code(text: str) -> bool:
    """Under a heading of tools, one word in lower case is a name too."""
    return bool(_CODE.match(text) or re.fullmatch(r"[a-z][a-z0-9-]*", text))


def _tool(entry: str) -> Tool | None:
    entry = re.sub(r"^tools?\s*:\s*", "", entry.strip(), flags=re.IGNORECASE)
    found = _ENTRY.fullmatch(entry) or _CODE_FIRST.fullmatch(entry)
    # "Note: ask first" and "None." are prose.
    if not found or found[1].lower().rstrip(".") in _NO_TOOL or (found[1].istitle() and not _looks_like_code(entry)):
        return None
    return Tool(name=found[1].rstrip("."), description=(found[2] or "").strip(" |"), partial=True)
