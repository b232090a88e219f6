"""Which of a logged call's arguments a case may hold the agent to: those that the conversation settles."""

import re
from typing import Any

from scanner.cases.schema import choices, plain, properties, required
from scanner.cases.words import terms
from scanner.config.placeholders import as_text
from scanner.model.base import Json
from scanner.model.matcher import expectation, is_free_text, is_number, matcher_of
from scanner.model.words import words_of

LONGEST_PHRASE = 12  # Words. No agent words a longer text the same way twice.
LONGEST_EXACT = 4
LONGEST_LIST = 20
FREE = {"ignore": True}

_NUMBER = re.compile(r"(?<![\w-])-?\d+(?:,\d{3})*(?:\.\d+)?")


class Grounds:
    def __init__(self, said: list[str], looked_up: list[Any], created: list[Any], is_test: bool) -> None:
        """`looked_up` are the results of reads. An id in those of writes, `created`, is another on each run."""
        text = "\n".join(said)
        self._words, self._terms = f" {' '.join(words_of(text))} ", set(terms(text))
        self._numbers = {float(number.replace(",", "")) for number in _NUMBER.findall(text)}
        self._looked_up, self._created = ("\n".join(map(as_text, results)) for results in (looked_up, created))
        self._is_test = is_test

    def was_said(self, value: Any) -> bool:
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return bool(value) and all(map(self.was_said, items))
        if is_number(value):
            return value in self._numbers
        words = words_of(value) if isinstance(value, str) else []
        if not 0 < len(words) <= LONGEST_PHRASE:
            return False
        joined = "".join(words)
        # "a 1001" is A-1001, and Chinese has no spaces.
        is_spelt_freely = (len(joined) > 3 and re.search(r"\d", joined)) or re.search(r"[\u0e00-\u9fff]", joined)
        return joined in self._words.replace(" ", "") if is_spelt_freely else f" {' '.join(words)} " in self._words

    def arguments(self, given: Json, schema: Json, decides: bool, is_required: bool = True) -> Json:
        """`decides`: the call acts, so an amount or a switch that it must be given is the agent's decision."""
        shapes, needed = properties(schema), required(schema) if is_required else []
        found = {name: self._of(name, item, shapes.get(name), decides, name in needed) for name, item in given.items()}
        return {name: expected for name, expected in found.items() if expected is not FREE}

    def _of(self, name: str, value: Any, schema: Any, decides: bool, is_required: bool) -> Any:
        shape = plain(schema)
        if isinstance(value, dict):
            inner = self.arguments(value, shape, decides, is_required)
            return FREE if not inner or matcher_of(inner) else inner
        if isinstance(value, list):
            items = [self._of(name, item, shape.get("items"), decides, is_required) for item in value[:LONGEST_LIST]]
            return items if len(value) <= LONGEST_LIST and any(item is not FREE for item in items) else FREE
        if value is None or value == "" or not self._is_settled(name, value, shape, decides, is_required):
            return FREE
        return expectation(name, value, schema if isinstance(schema, dict) else None)

    def _is_settled(self, name: str, value: Any, shape: Json, decides: bool, is_required: bool) -> bool:
        if self.was_said(value):
            return True
        if self._is_test:
            # A recorded test holds the agent's own sentences too. Those that cannot be matched fuzzily go free.
            longest = LONGEST_PHRASE if is_free_text(str(value)) else LONGEST_EXACT
            return len(str(value).split()) <= longest and not self._is_new(value)
        if value in choices(shape):
            return is_required
        if not isinstance(value, str):
            is_id = words_of(name)[-1:] == ["id"]
            return self._was_looked_up(value) if is_id else is_required and decides
        if is_free_text(value):
            wanted = terms(value)
            return 0 < len(wanted) <= LONGEST_PHRASE and self._terms.issuperset(wanted)
        return len(value) > 2 and not re.search(r"\s", value) and self._was_looked_up(value)

    def _was_looked_up(self, value: Any) -> bool:
        return _holds(self._looked_up, value) and not self._is_new(value)

    def _is_new(self, value: Any) -> bool:
        return bool(re.search(r"\d", str(value))) and _holds(self._created, value)


def _holds(text: str, value: Any) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(str(value))}(?![\w-])", text))
