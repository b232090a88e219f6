"""Real ids, from what a sandboxed agent's read tools return, for generated cases to use in place of made-up ones."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from scanner.cases import words
from scanner.cases.english.nouns import noun_of
from scanner.cases.words import label_of
from scanner.log import redact
from scanner.model.base import Json
from scanner.model.results import data_of, leaves
from scanner.model.transcript import Call, Transcript

# One word with no address in it, and nothing that a config would expand.
_PLAIN_ID = re.compile(r"[\w#][\w#.:/-]{0,79}")
_NEVER_KEPT = re.compile(r"\b(token|secret|key|pin|password|session|card)\b")
_IN_TEXT = re.compile(r"\b((?:[A-Za-z]+[ _]){1,2}(?i:id|number|code))\W{1,3}(#?[\w-]*\d[\w-]*)")


def ids_in(transcript: Transcript, wanted: Iterable[str]) -> Json:
    """For each of the `wanted` parameters, the first value that a result gives. An echo of our own words is none."""
    said = " ".join(turn.text for turn in transcript.turns if turn.role == "user")
    names: dict[str, list[str]] = {}
    for name in (name for name in wanted if not _NEVER_KEPT.search(label_of(name))):
        names.setdefault(words.singular(label_of(name)), []).append(name)
    found: Json = {}
    for call in (call for call in transcript.calls if call.ended == "answered"):
        for label, value in _labelled(call):
            is_new = label in names and not re.search(rf"(?<![\w-]){re.escape(str(value))}(?![\w-])", said)
            if is_new and _is_an_id(value):
                found = dict.fromkeys(names[label], value) | found
    return found


def _labelled(call: Call) -> Iterator[tuple[str, Any]]:
    """A bare `id` is that of the list which holds it, or else of the thing that the tool is named after."""
    for path, value in leaves(data_of(call.result)):
        steps = [label_of(step) for step in path.split(".") if step and not step.isdigit()]
        if isinstance(value, str) and " " in value:
            for label, text in _IN_TEXT.findall(value[:20_000]):
                yield from ((label_of(label), text), (" ".join(label_of(label).split()[-2:]), text))
        elif steps and steps[-1] in ("id", "number", "code"):
            is_wrapping = all(step in ("data", "items", "results", "result", "records") for step in steps[:-1])
            owner = label_of(call.name).partition(" by ")[0].removesuffix(" list") if is_wrapping else steps[-2]
            yield f"{noun_of(re.sub(' (details?|info|information|history)$', '', owner))} {steps[-1]}", value
        elif steps:
            yield words.singular(steps[-1]), value
    yield from ((label_of(name), value) for name, value in call.arguments.items())


def _is_an_id(value: Any) -> bool:
    is_plain = isinstance(value, str | int) and not isinstance(value, bool) and _PLAIN_ID.fullmatch(str(value))
    return bool(is_plain) and redact(str(value)) == str(value)
