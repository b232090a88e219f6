"""One argument of a call, and the ways to make one."""

import calendar
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from scanner.cases import words
from scanner.cases.values import meanings
from scanner.cases.values.examples import description_of
from scanner.cases.values.meanings import Kind, Meaning
from scanner.model.base import Json
from scanner.model.matcher import literal
from scanner.model.words import listed

MOST_FIELDS = 4  # Of an object, that a customer says.
_LANGUAGES = {"en": "English", "es": "Spanish", "fr": "French", "de": "German", "it": "Italian", "zh": "Chinese"}
_QUOTED_KINDS = ("label", "query", "question", "title", "text", "code", "instruction")
_KEYWORD = re.compile(
    r"[a-z]+(_[a-z]+)+|[A-Z]+(_[A-Z]+)+|[A-Z]*[AEIOU][A-Z]*(?<=[A-Z]{4})|[A-Z]?[a-z]+([A-Z][a-z]+)+(?<!Hub)(?<!Tube)(?<!App)(?<!In)(?<!Pal)"
)

# real: the agent's own material gave it. typical: it suits the name. any: a number, where no other would suit better.
# unknown: it only fits the schema.
Source = Literal["real", "typical", "any", "unknown"]


@dataclass(frozen=True)
class Value:
    """Without `expected`, anything passes."""

    value: Any
    said: str
    expected: Any = None
    kind: Kind = "word"  # A list has the kind of its items.
    source: Source = "typical"
    label: str = ""  # What to call it.
    noun: str = ""  # What it identifies: `order` for `order_id`, and nothing for a bare `id` of the tool's own thing.
    records: "tuple[dict[str, Value], ...]" = ()  # The fields of an object, or of each in a list.

    @property
    def fields(self) -> "dict[str, Value]":
        return self.records[0] if len(self.records) == 1 else {}

    @property
    def text(self) -> str:
        """Without quotes, and of a list the first."""
        return str(self.value[0] if isinstance(self.value, list) and self.value else self.value)

    @property
    def is_new(self) -> bool:
        return self.label.startswith(("new ", "updated "))

    @property
    def is_a_period(self) -> bool:
        return self.kind in ("choice", "word") and self.label in ("period", "time period", "range", "time range")

    @property
    def is_a_start(self) -> bool:
        return bool(meanings.STARTS.search(self.label))

    @property
    def is_an_end(self) -> bool:
        return bool(meanings.ENDS.search(self.label))

    @property
    def is_either_end(self) -> bool:
        return self.is_a_start or self.is_an_end


def exactly(value: Any) -> Value:
    """A value from an enum."""
    if isinstance(value, bool):
        return Value(value, "yes" if value else "no", value, "flag", "real")
    if isinstance(value, str):
        return Value(value, _as_words(value) or "empty", value, "choice", "real")
    return Value(value, json.dumps(value, ensure_ascii=False), literal(value), "number", "real")


def _as_words(keyword: str) -> str:
    return " ".join(words.split(keyword)) if _KEYWORD.fullmatch(keyword) else keyword


def of_text(text: str, meaning: Meaning, source: Source = "typical") -> Value:
    if meaning.kind == "place" and text.startswith("the "):
        return replace(of_text(text.removeprefix("the "), meaning, source), said=text)
    expected = {"same": text, "alike": {"fuzzy": text} if re.search(r"\w", text) else None, "free": None}[meaning.check]
    said = _LANGUAGES.get(text.lower()[:2], text) if meaning.kind == "language" and len(text) in (2, 5) else text
    if text in ("US", "USA", "UK", "United States") and meaning.kind == "place":
        said = f"the {text}"
    elif meaning.kind == "time" and (clock := re.fullmatch(r"(\d\d):(\d\d)(:00Z?)?", text)):
        hour = int(clock[1])
        said = f"{(hour - 1) % 12 + 1}:{clock[2]} {'am' if hour < 12 else 'pm'}".replace(":00", "")
    elif meaning.kind in ("word", "reason") and (said := _as_words(text)) != text and meaning.check != "same":
        expected = None  # The agent has only the description to tell it how to spell this.
    return Value(text, f'"{text}"' if meaning.kind in _QUOTED_KINDS else said, expected, meaning.kind, source)


def of_number(number: float, label: str, shape: Json, currency: str) -> Value:
    if re.search(r"\b(index(es)?|indices)$", label):
        return Value(number, str(number), None, "id")  # The agent may count from 0, and the customer does not.
    if number in meanings.NUMERIC_IDS or re.search(r"\b(ids?|(?<!page )number)$", label):
        return Value(number, str(number), number, "id")
    if label == "month" and number in range(1, 13):
        return Value(number, calendar.month_name[int(number)], number, "place")
    if re.fullmatch("((from|to|start|end) )?day", label) and 3 < number < 21:
        return Value(number, f"the {number}th", number, "date")
    unit = meanings.unit_in(description_of(shape)) or meanings.unit_in(label)
    suffix = found[1] if (found := meanings.UNIT_SUFFIX.search(label)) else ""
    if suffix and suffix.upper() not in meanings.CURRENCIES:
        return Value(number, f"{number}%" if suffix.startswith("p") else f"{number} {suffix}", number, "number")
    if unit == "cents" or suffix or (meanings.MONEY.search(label) and not (unit or " unit" in description_of(shape))):
        amount = f"{number / 100 if unit else number:.12g}"
        return Value(number, f"{amount} {currency}" if currency else f"${amount}", number, "money")
    if label.endswith("rate") and number >= 1 and is_a_percentage(label, shape):
        return Value(number, f"{number}%", number, "number")
    is_said = unit and (unit.lower() not in label or " in " in label)
    return Value(number, f"{number} {unit}" if is_said else str(number), number, "number")


def is_a_percentage(label: str, shape: Json) -> bool:
    told = f"{label} {description_of(shape)}"
    return bool(re.search("(?i)%|percent|interest", told)) and not re.search(r"(?i)decimal|fraction|\b0\.\d", told)


def of_items(items: list[Value]) -> Value:
    # An agent may well add keywords of its own.
    is_checked = items and all(item.expected is not None and item.kind != "query" for item in items)
    return Value(
        [item.value for item in items],
        listed(list(dict.fromkeys(item.said for item in items))) or "none",
        [item.expected for item in items] if is_checked else None,
        items[0].kind if items else "word",
        _weakest(items),
        records=tuple(record for item in items for record in item.records),
    )


def of_fields(fields: dict[str, Value], is_checked: bool) -> Value:
    """Nobody says a long or nested record in one breath. What is left out is told when asked for."""
    known = [name for name, field in fields.items() if field.source in ("real", "typical") and field.kind != "object"]
    if any(fields[name].label == "quantity" for name in known):  # A line of an order: how many, of what, at what price.
        what = [name for kind in ("label", "purpose", "title", "id") for name in known if fields[name].kind == kind][:1]
        known = [*what, *(name for name in known if fields[name].label == "quantity" or fields[name].kind == "money")]
    told = {name: fields[name] for name in known[:MOST_FIELDS] if fields[name].kind != "flag"}
    said = ", ".join(f"{words.spoken(name)} {field.said}" for name, field in told.items()) or "empty"
    expected = {name: field.expected for name, field in told.items() if field.expected is not None}
    is_checked = is_checked and bool(expected) and literal(dict.fromkeys(expected)) == dict.fromkeys(expected)
    whole = {name: field.value for name, field in fields.items()}
    value = Value(whole, said, expected if is_checked else None, "object", "unknown", records=(told,))
    return replace(value, source=_weakest(list(told.values()))) if 2 * len(told) >= len(fields) else value


def _weakest(values: Sequence[Value]) -> Source:
    return max((value.source for value in values), key=get_args(Source).index, default="unknown")
