"""Free text that suits what a tool is about, and its agent's trade. The words are data, in rules/topics.yaml."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from scanner import files
from scanner.cases.words import singular
from scanner.model.base import Json
from scanner.resources import RULES

LEAST_SHARE = 0.2  # Of an agent's tools, that have to speak of a trade.


def text_for(kind: str, mentions: Iterable[str], trade: Json) -> str | None:
    """For the first of `mentions` to name a topic: the parameter, say, then the tool's name, then its description."""
    return next((topic[kind] for topic in _likeliest(mentions, trade) if kind in topic), None)


def values_for(label: str, mentions: Iterable[str], trade: Json) -> tuple[Any, ...]:
    """Where the topic changes what a name means: a `team` plays football, and a `symbol` is a coin's."""
    overrides = (topic.get("values", {}) for topic in _likeliest(mentions, trade))
    found = (said for values in overrides for ending, said in values.items() if re.search(rf"\b(?:{ending})s?$", label))
    return tuple(next(found, ()))


def trade_of(tools: list[str], prompt: str) -> Json:
    """What an agent speaks of most, in its tools' names and first sentences and in the opening of its prompt."""
    scores = [(_score(about, tools, prompt[:400]), trade) for about, trade in _read("trades")]
    scores = [(score, trade) for score, trade in scores if score >= max(3, LEAST_SHARE * len(tools))]
    # Clinics and restaurants both take bookings, so such a trade counts half beside another.
    return max(scores, key=lambda it: it[0] / (2 if it[1].get("is_broad") else 1), default=(0, {}))[1]


def region_of(text: str) -> Json:
    """An agent that names many, as a travel agent does, is at home in none."""
    counts = sorted(((len(about.findall(text)), one) for about, one in _regions()), key=lambda it: -it[0])
    return counts[0][1] if counts[0][0] > max(1, sum(count for count, _ in counts[1:])) else {}


def scale_of(currency: str) -> int:
    return next((one.get("scale", 1) for _, one in _regions() if one.get("currency") == currency), 1)


@cache
def _regions() -> list[tuple[re.Pattern[str], Json]]:
    return [(re.compile(rf"(?<![a-z])(?:{one['about']})s?(?![a-z])", re.I), one) for one in _file()["regions"]]


def _score(about: re.Pattern[str], tools: list[str], prompt: str) -> int:
    """One word alone, however often it is used, may mean something else here."""
    in_tools, in_prompt = (
        [{singular(found[0].lower()) for found in about.finditer(text)} for text in texts]
        for texts in (tools, [prompt])
    )
    is_sure = len(set().union(*in_tools, *in_prompt)) > 1
    return is_sure * (sum(map(bool, in_tools)) + 2 * len(in_prompt[0]))


def _likeliest(mentions: Iterable[str], trade: Json) -> Iterator[Json]:
    """Notes and tasks are found in every trade, and are about that trade."""
    for mention in mentions:
        for topic in _named_in(mention):
            first = {key: trade[key] for key in topic.get("in_any_trade", ()) if key in trade}
            yield topic | first
    yield trade


@lru_cache(maxsize=4096)
def _named_in(mention: str) -> list[Json]:
    return [topic for about, topic in _read("topics") if about.search(mention)]


@cache
def _read(key: str) -> list[tuple[re.Pattern[str], Json]]:
    return [(re.compile(rf"\b(?:{one['about']})(?=s?\b)", re.IGNORECASE), one) for one in _file()[key]]


@cache
def _file() -> Json:
    found: Json = files.read_yaml(RULES / "topics.yaml")
    return found
