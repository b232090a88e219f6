"""Keep one conversation's people and secrets out of its cases."""

import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from scanner.importer.conversation import Conversation
from scanner.log import redact, redact_json
from scanner.model.results import data_of, leaves
from scanner.sensitive import fields, keys
from scanner.sensitive.masks import StandIns

# Names that in lower case are more likely the word.
_ALSO_WORDS = re.compile(
    "will|may|mark|bill|can|an|do|so|he|to|long|young|white|black|brown|green|gray|grey|page|price|day|case|book|best"
    "|good|love|hope|grant|chase|read|park|west|north|rose|june|april|august|max|new|test|user|customer|guest|the"
)
_FULL_NAME = r"([A-ZÀ-Þ][a-zß-ÿ]+ [A-ZÀ-Þ][a-zß-ÿ]+(?:-[A-ZÀ-Þ][a-zß-ÿ]+)?)"
_INTRODUCED = re.compile(rf"\b(?:I['’]m|I am) {_FULL_NAME}(?=[,.!]| and| from|$)|[,.!] {_FULL_NAME} here\b", re.M)


def stand_ins(conversation: Conversation, public: str) -> tuple[StandIns, set[str]]:
    """Taught by the whole conversation, since a later call may reveal an earlier name. Also gives the names."""
    mask, names = StandIns(public), set()
    for within, value in _material(conversation):
        mask.learn(value := composed(value), within)
        found = (text for kind, text in fields.find(value, within) if kind == "name")
        names |= {word for text in found for word in re.findall(r"[^\W\d_]{2,}", text.lower())}
    for name in _INTRODUCED.findall("\n".join(conversation.said)):
        mask.learn("".join(name), "full_name")
    for name in sorted(names):
        if not _ALSO_WORDS.fullmatch(name):
            mask.learn(name, "first_name")  # As people type it in a chat.
    return mask, names


def composed(value: Any) -> Any:
    """With each accent in one character, as the customer's words have them."""
    if isinstance(value, dict):
        return {key: composed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(composed, value))
    return normalize("NFC", value) if isinstance(value, str) else value


def _material(conversation: Conversation) -> Iterator[tuple[str, Any]]:
    for call in conversation.calls:
        yield from ((call.name, call.arguments), (call.name, data_of(call.result)))
    for exchange in conversation.exchanges:
        yield from (("", exchange.said), ("", exchange.reply))
    yield from (("", item) for item in conversation.background)


def says_secret(conversation: Conversation, said: list[str]) -> bool:
    """One known by its shape, or one that any call passes or returns under a name such as `password`."""
    text = "\n".join(said)
    named = (pair for _, value in _material(conversation) for pair in leaves(value))
    return redact(text) != text or any(
        isinstance(value, str | int) and len(str(value)) > 2 and str(value) in text and _is_secret(path, str(value))
        for path, value in named
    )


def without_secrets(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if redact_json({name: value}, True) == {name: value}}


def _is_secret(path: str, value: str) -> bool:
    name = path.rpartition(".")[2]
    return keys.is_setting(name, value) or bool(re.fullmatch(r"(?i)(\w*_)?(pin|cv[vc]2?|otp|passcode)(_?code)?", name))
