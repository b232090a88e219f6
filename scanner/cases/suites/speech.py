"""What speech-to-text makes of a message. The same words always get the same errors."""

import random
import re

_SOUND_ALIKE = {
    "account": "a count",
    "address": "a dress",
    "bill": "bell",
    "buy": "by",
    "cancel": "council",
    "card": "cart",
    "check": "czech",
    "fee": "free",
    "for": "four",
    "hour": "our",
    "know": "no",
    "loan": "lone",
    "need": "knead",
    "new": "knew",
    "order": "older",
    "please": "police",
    "refund": "re fund",
    "right": "write",
    "there": "their",
    "to": "two",
    "want": "won't",
    "week": "weak",
    "where": "wear",
}
_SWALLOWED = {"a", "an", "the", "is", "of", "my"}
_SOUNDS = [("tion", "shun"), ("ing", "in"), ("ck", "k"), ("ee", "i"), ("ph", "f"), ("nd", "n"), ("ed", "")]
_SOUNDS_BY_ACCENT = {
    "indian": [("w", "v"), ("v", "w"), ("th", "t")],
    "british": [("er", "a"), ("th", "f")],
    "american": [("tt", "dd"), ("nt", "n")],
    "spanish": [("v", "b"), ("sh", "ch")],
}


def misheard(message: str, accent: str, error_rate: float) -> str:
    """Ids, amounts and addresses come through whole: without them no agent could serve the need."""
    rng = random.Random(f"{accent}\n{message}")
    own = [pair for name, pairs in _SOUNDS_BY_ACCENT.items() if name in accent for pair in pairs]
    heard = []
    for written in message.split():
        word = written.strip('.,!?;:"()')
        if not re.search(r"[\d@_]", word):
            word = word.lower()
            word = _garbled(word, [*own, *_SOUNDS]) if rng.random() < error_rate else word
        heard.append(word)
    return " ".join(filter(None, heard)) or message


def _garbled(word: str, sounds: list[tuple[str, str]]) -> str:
    if word in _SWALLOWED:
        return ""
    altered = (word.replace(said, heard, 1) for said, heard in sounds if said in word)
    return _SOUND_ALIKE.get(word) or next(altered, word[:-1] if len(word) > 3 else word)
