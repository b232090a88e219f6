"""Sentences that many of an agent's descriptions share, and that so say nothing of any one tool."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

LEAST_SHARERS = 3
_SENTENCE = re.compile(r"\s*+[^\n]{1,400}?(?:[.!](?=\s)|(?=\n))")


def shared_sentences(descriptions: Iterable[str]) -> set[str]:
    counts = Counter(sentence for description in set(descriptions) for sentence in set(_opening(description)))
    return {sentence for sentence, count in counts.items() if count >= LEAST_SHARERS and sentence.count(" ") > 2}


def without(description: str, shared: Collection[str]) -> str:
    """From its first sentence of its own on."""
    at = 0
    while (found := _SENTENCE.match(description, at)) and found[0].strip() in shared:
        at = found.end()
    return description[at:].lstrip() if description[at:].strip() else description


def _opening(description: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(description[:1000])]
