"""What an agent's authors quote a customer as saying, and for which tool."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from scanner.cases import words
from scanner.cases.english import verbs
from scanner.log import redact_json
from scanner.model.contract import Tool

LONGEST_PASSAGE = 600  # Characters.

_QUOTED = re.compile(r"""["“]([^"“”\n]*)["”]|(?<!\w)['‘]((?:[^'‘’"\n]|(?<=\w)['’](?=[a-z]))*)['’](?!\w)""")
_PASSAGE_END = re.compile(r"\n|(?<=[\w)\"'][.!;])(?<!e\.g\.)\s+(?=[A-Z])| - (?=[A-Z\"'])")
_CITES = re.compile(
    r"(?i)\b(user|customer|caller|ask(s|ed)?|says?|questions?|requests?|answer(s|ing)|examples?|quer(y|ies)|prompts?"
    r"|triggers?|use (this |it |tool )*(for|when))\b|e\.g\.|→|->|=>|^\s*\|"
)
# What follows these is not asked of the tool, or is not the customer's to say.
_WARNS = re.compile(
    r"(?i)\b(not|never|don't|instead|avoid|wrong|bad|rather|unless|except|vs|respond|reply|tell (the|them)|offer"
    r"|ask (the \w+|them|for)|(?<!they )say|before|after|agent:|assistant:|bot:|ai:)(?!\w)|❌|✗"
)
_OF_THE_CALL = re.compile(r"(?i)\W*(args|arguments|param(eter)?s?|returns?|raises|output|response)\b[^:]{0,20}:")
_SPEAKER = re.compile(r"(?i)\W*(?:\d\W+)?(?:user|customer|caller|you|human)\W{0,2}:\W{0,2} *(.+)")
_ASKS = re.compile(
    r"(?i)(what|when|where|who|which|how|why|is|are|am|do|does|did|has|have|can|could|should|will|any)\b"
)
_STATES = re.compile(r"(?i)(i|my|we|please|tell me|give me|help me)\b")
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9 ,'’$€£₹%&:/#+-]*(?:\.[A-Za-z0-9][\w ,'’-]*)?[.?!]?")
_A_BLANK = r"\b[XYZN]\b|\b(?i:xyz|x{3,}|abc|foo|etc)\b|[a-z] ?/ ?[a-z]"
_SOMEBODYS = r"\d{3}[ -]?\d{4}|\.(com|org|net|io)\b"
_THE_AGENTS = (
    r"\b(your|user|tool|would you|do you (want|need|know)|are you|you['’](d|re|ve))\b|^let me"
    r"|^i(['’](ll|ve)| will| can| found| have(?! an? )| am \w+ing)\b"
)
_FOLLOWS_UP = (
    r"\b(it|them|those|these|one|instead|again|else|he|she|they)\b|^(what|how) about|\bme more\b"
    r"|\b(this|that)\b(?! (week|month|year|quarter|morning|evening|afternoon))"
)
_UNFINISHED = (
    r"^(when|how to|what the|is|does|has) (the|you)\b.*[^?]$|^my( \S+){2}$"
    r"|\b(to|for|about|of|in|on|at|the|a|my|and|or|with)$"
)
_NO_OPENING = re.compile(f"{_A_BLANK}|{_SOMEBODYS}|(?i:{_THE_AGENTS}|{_FOLLOWS_UP}|{_UNFINISHED})")
_AN_INPUT = re.compile(
    r"""(?i)\b(?:user_?)?(?:input|query|prompt|question|message|utterance|request|user)["']?\s*[:=] *"""
    r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^"'\s{\[|>][^\n]*))"""
)
_EXPECTS = re.compile(
    r"""(?i)\b(?:expect\w*?tool\w*|tools?_?expected)["']?\s*[:=][\s\[{(-]*["']?([\w.-]+)["']?(\s*,?\s*["'-]\s*\w+["']?\s*[\],\n])?"""
)


@dataclass(frozen=True)
class Quote:
    tool: str
    text: str
    around: str = ""  # The rest of its passage, which may name an action.


def in_description(tool: Tool, names: Collection[str]) -> Iterator[Quote]:
    """`names` are those of all the agent's tools."""
    heading = ""
    for passage in _passages(tool.description):
        is_a_parameter = "".join(re.findall(r"\w+", passage)[:1]) in tool.properties and not _is_an_item(passage)
        is_own = not (_named_in(passage, names) - {tool.name} or is_a_parameter or _OF_THE_CALL.match(heading))
        if is_own and not _OF_THE_CALL.match(passage):
            yield from _cited(tool.name, passage, heading if _is_an_item(passage) else "")
        heading = passage if passage.rstrip("* ").endswith(":") else heading


def in_prose(text: str, names: Collection[str]) -> Iterator[Quote]:
    """In a prompt or a manual: a quote before the name of one tool, or a customer's line above it."""
    said = ""
    for passage in _passages(text):
        named = _named_in(passage, names)
        if len(named) == 1:
            [name] = named
            yield from (Quote(name, sentence, passage) for sentence in _as_sentence(said))
            is_a_row = passage.lstrip().startswith("|")
            end = len(passage) if is_a_row or _is_its_heading(name, passage) else passage.index(name)
            yield from _cited(name, passage[:end], "", passage)
        if (spoken := _SPEAKER.fullmatch(passage)) and not named:
            said = spoken[1].strip('*_"“” ')
        elif re.search(r"\w", passage):
            said = ""


def in_eval_set(text: str, names: Collection[str]) -> Iterator[Quote]:
    """An input and the one tool that is expected of it, be they JSON, YAML, Python or TypeScript."""
    inputs = list(_AN_INPUT.finditer(text))
    for given, following in zip(inputs, [*inputs[1:], None], strict=False):
        rest = text[given.end() : following.start() if following else None][:LONGEST_PASSAGE]
        if (expected := _EXPECTS.search(rest)) and expected[1] in names and not expected[2]:
            yield from (Quote(expected[1], sentence) for sentence in _as_sentence(given[given.lastindex or 0]))


def _passages(text: str) -> Iterator[str]:
    return (passage for passage in _PASSAGE_END.split(text) if 0 < len(passage) <= LONGEST_PASSAGE)


def _is_an_item(passage: str) -> bool:
    return bool(re.match(r"""[\s*•\d.-]*["'“‘]|\s*[*•-] """, passage))


def _is_its_heading(name: str, passage: str) -> bool:
    return bool(re.match(rf"\W*(?:\d+\W+|(?i:use|call) \W*)?{re.escape(name)}\b(?!\(\W*\w+\W*=|\(['\"])", passage))


def _named_in(passage: str, names: Collection[str]) -> set[str]:
    """A name that is also a plain word counts only as code."""
    found = re.findall(r"(`?)\b([A-Za-z_][\w.-]*\w)(\(?)", passage)
    return {word for tick, word, call in found if word in names and (tick or call or not word.islower() or "_" in word)}


def _cited(name: str, passage: str, heading: str, around: str = "") -> Iterator[Quote]:
    for quoted in _QUOTED.finditer(passage):
        before = f"{heading} {_QUOTED.sub('', passage[: quoted.start()])}"
        is_a_value = re.search(r"\w\s*[=(]\s*\[?$", before)
        if _CITES.search(f"{passage} {heading}") and not (_WARNS.search(before) or is_a_value):
            sentences = _as_sentence(quoted[quoted.lastindex or 0])
            yield from (Quote(name, sentence, _QUOTED.sub(_if_a_word, around or passage)) for sentence in sentences)


def _if_a_word(quoted: re.Match[str]) -> str:
    return "" if " " in quoted[0] else quoted[0]


def _as_sentence(text: str) -> Iterator[str]:
    """If a conversation could open with it."""
    text = text.strip().removesuffix(",")
    said = text.split()
    if not 2 < len(said) < 26 or not _PLAIN.fullmatch(text) or _NO_OPENING.search(text) or redact_json(text) != text:
        return
    if _ASKS.match(text) or _STATES.match(text) or verbs.is_verb(said[0].lower()):
        ending = "" if text[-1] in ".?!" else "?" if _ASKS.match(text) else "."
        yield re.sub(r"\bi\b", "I", text[0].upper() + text[1:]) + ending


def is_a_question(text: str) -> bool:
    return bool(_ASKS.match(text)) and not re.match(r"(?i)(can|could|will) you", text)


def verb_of(text: str) -> str:
    """What it tells the agent to do, if it does."""
    first = re.sub(r"(?i)^(please|(can|could|will) you|(i|we)( want| need|['’]d like| would like) to) ", "", text)
    word = "".join(words.split(first)[:1])
    return verbs.said_as(word) if verbs.is_verb(word) else ""
