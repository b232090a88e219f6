"""Free text that suits what a tool is about, and its agent's trade. The words are data, in rules/topics.yaml."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from scanner import files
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
    """What most of an agent's tools speak of, by their names and first sentences. The prompt counts as three."""
    texts = [*tools, *[prompt[:600]] * 3]
    counts = [(sum(bool(about.search(text)) for text in texts), trade) for about, trade in _read("trades")]
    count, trade = max(counts, key=lambda counted: counted[0])
    return trade if count >= max(2, LEAST_SHARE * len(tools)) else {}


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
    found: Json = files.parse_yaml(files.read(RULES / "topics.yaml"), "topics.yaml")
    return found
