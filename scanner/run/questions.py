"""What an agent's reply asks of the customer, and whether the customer agrees."""

import re

from scanner.run.phrases import phrases_for
from scanner.run.text import sentences, words

_MARK = re.compile("[?？؟]")
_OR_ANYTHING_ELSE = re.compile(r",? or (?:\S{1,12} ){0,5}(?:anything|something) else[^?]{0,80}\?")
_QUOTED = re.compile(r'```[^`]{0,4000}```|"[^"\n]{1,300}\?"|https?://\S+')


def questions(text: str) -> list[str]:
    """The sentences that wait for an answer, folded. "Anything else?" does not."""
    phrases = phrases_for(text)
    return [
        sentence
        for sentence in (_OR_ANYTHING_ELSE.sub("?", sentence) for sentence in sentences(_QUOTED.sub(" ", text)))
        if (_MARK.search(sentence) or phrases.search("requests", sentence)) and not phrases.search("closers", sentence)
    ]


def asks_to_go_ahead(text: str) -> bool:
    """Whether a "yes" would let the agent act."""
    return any(phrases_for(text).search("go_ahead", question) for question in questions(text))


def assents(text: str) -> bool:
    return any(phrases_for(text).search("assents", sentence) for sentence in sentences(text))


def consents(text: str) -> bool:
    """An assent that needs no question before it: a bare "yes", or "go ahead"."""
    said = words(text)
    is_bare = len(said) <= 3 and not any(map(str.isdigit, text))
    return is_bare or bool(phrases_for(text).search("consents", " ".join(said)))
