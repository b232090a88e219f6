"""Free text that suits what a tool is about. The words are data, in rules/topics.yaml."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

from scanner import files
from scanner.resources import RULES


def text_for(kind: str, mentions: Iterable[str]) -> str | None:
    """For the first of `mentions` to name a topic: the parameter, say, then the tool's name, then its description."""
    return next((topic[kind] for mention in mentions for topic in _named_in(mention) if kind in topic), None)


def shared_by(names: list[str]) -> str:
    """A word for what at least a third of an agent's tools are about, or nothing."""
    counts = Counter(found[0] for name in names for about, _ in _topics() if (found := about.search(name)))
    return next((word for word, count in counts.most_common(1) if 3 * count >= len(names)), "")


@lru_cache(maxsize=4096)
def _named_in(mention: str) -> list[dict[str, str]]:
    return [topic for about, topic in _topics() if about.search(mention)]


@cache
def _topics() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    topics = files.parse_yaml(files.read(RULES / "topics.yaml"), "topics.yaml")
    return [(re.compile(rf"\b(?:{topic['about']})(?=s?\b)", re.IGNORECASE), topic) for topic in topics]
