"""Untrusted text made fit to show. Always in this order: redact, cut, escape."""

import re

from scanner.log import inert, redact

_NONCHARACTERS = re.compile("[\ufffe\uffff]")  # XML cannot hold them.

# What GitHub leaves alone: words and numbers. Other ASCII might be markup, a mention, a link or an emoji.
_LETTER = r"(?:[A-Za-z0-9]|[^\x00-\x7f])"
_WORD = rf"(?:{_LETTER}|(?<={_LETTER})['/-](?={_LETTER})|(?<=\d)[.,:](?=\d)|(?<=\d)%)+"
_BEFORE, _AFTER = r"[(\"']*", r"(?:'s)?[.,;:!?)\"'…]*"
_PLAIN = re.compile(rf"{_BEFORE}{_WORD}{_AFTER}")
_LINKED = re.compile(r"gh-\d|\b[0-9a-f]{7,40}\b|www\.", re.IGNORECASE | re.ASCII)  # An issue, a commit, a host.
_TOKEN = re.compile(r"(?:`[^`]+`|\S)+")
_PARTS = re.compile(rf"({_BEFORE})(?:`([^`]+)`|(.+?))({_AFTER})")
_LIST_MARKER = re.compile(r"^(\d+)([.)])")


def clip(text: str, limit: int = 2000) -> str:
    text = redact(text)
    return _NONCHARACTERS.sub("\ufffd", inert(text if len(text) <= limit else text[: limit - 1] + "…"))


def line(text: str, limit: int = 400) -> str:
    return clip(" ".join(redact(text).split()), limit)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def code(text: str, limit: int = 120) -> str:
    """A Markdown code span."""
    text = clip(text, limit).replace("\n", " ")
    if not text.strip():
        return ""
    ticks = _delimiter(text, 1)
    space = " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{ticks}{space}{text}{space}{ticks}"


def prose(text: str, limit: int = 600) -> str:
    """One line of Markdown in which plain words stay words, and all else stands in code spans."""
    words = (_word(token, limit) for token in _TOKEN.findall(line(text, limit)))
    return _LIST_MARKER.sub(r"\1\\\2", " ".join(words))


def cell(markdown: str) -> str:
    """A pipe ends a table's cell even inside a code span."""
    return markdown.replace("|", "\\|")


def fence(lines: list[str], language: str = "text", width: int = 400) -> str:
    text = "\n".join(clip(one, width).replace("\n", " ") for one in lines)
    ticks = _delimiter(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def _word(token: str, limit: int) -> str:
    if _PLAIN.fullmatch(token) and not _LINKED.search(token):
        return token
    parts = _PARTS.fullmatch(token)
    span = parts and code(parts[2] or parts[3], limit)
    return f"{parts[1]}{span}{parts[4]}" if parts and span else code(token, limit)


def _delimiter(text: str, least: int) -> str:
    """More backticks than any run of them in the text, which then cannot close it."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
