"""Values that fit a parameter's schema: a fixture, an example, or what suits its meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from scanner.cases import schema
from scanner.cases.intents.intent import TALK, Intent
from scanner.cases.values import constraints, dates, meanings, topics, vocabulary
from scanner.cases.values.constraints import limit
from scanner.cases.values.context import Context
from scanner.cases.values.examples import Examples, description_of, listed_in, said_of
from scanner.cases.values.inference import meaning_of
from scanner.cases.values.labels import identified_by, labelled, plain_label
from scanner.cases.values.meanings import Meaning
from scanner.cases.values.typical import typical
from scanner.cases.values.value import Source, Value, exactly, is_a_percentage, of_fields, of_items, of_number, of_text
from scanner.cases.words import label_of
from scanner.model.base import Json
from scanner.model.contract import Tool
from scanner.model.matcher import expectation, is_number

DEEPEST = 4
MOST_ITEMS = 10
PLACEHOLDER = "up to you"  # What the customer answers when asked for a value that nothing suggests.

_STATED_RANGE = re.compile(r"(?:between|from|range:?|\() ?(-?\d+(?:\.\d+)?) ?(?:and|to|-) ?(-?\d+(?:\.\d+)?)")
_PLAIN_FIELDS = ("title", "name", "description", "notes", "email", "priority")
_AN_OUTCOME = re.compile("(?i)done|completed?|resolved|paid|shipped|confirmed|approved|closed|applied")
_PAIR = re.compile(r"coord|point|location|position|range|interval|bounds|pair")
# Quoted beside a parameter of this kind, these are no examples of it.
_MISFITS = {
    "id": "[A-Z]+(_[A-Z]+)+|[a-z]+ [a-z ]+",
    "path": r".* .*|\W*",
    "label": "[A-Z]+(_[A-Z]+)+",
    "person": "(?i)(I'm|I am|my name is) .*",
}


class Sampler:
    """The values of one request. Two parameters of one meaning, such as two cities, get different ones."""

    def __init__(self, tool: Tool, examples: Examples, intent: Intent) -> None:
        self._tool, self._examples, self._intent = tool, examples, intent
        self._context = Context(tool, intent, examples.trade, examples.region)
        self._used: Counter[str] = Counter()

    def value(self, name: str, parameter: Any, depth: int = 0) -> Value:
        """The most meaningful candidate that fits. If none does, one that is said but not checked."""
        first = None
        for candidate in self._candidates(name, schema.plain(parameter), depth):
            if schema.fits(candidate.value, parameter):
                return labelled(candidate, name, parameter)
            first = first or candidate
        return labelled(replace(first or Value(None, "anything"), expected=None, source="unknown"), name, parameter)

    def _candidates(self, name: str, shape: Json, depth: int) -> Iterator[Value]:
        kind, label = shape["type"], plain_label(name)
        meaning = meaning_of(label, shape, self._context)
        owned = [f"{self._intent.noun}_id"] if label in ("id", "ids") else []
        if (given := self._examples.fixture(self._tool.name, *owned, name)) is not None:
            spellings = [given, str(given), [given], [str(given)], *([int(given)] if str(given).isdecimal() else [])]
            yield from (self._given(label, spelling, meaning, shape) for spelling in spellings)
        if "const" in shape:
            yield exactly(shape["const"])
        if kind != "array" and (choices := schema.choices(shape)):
            choices = [choice for choice in choices if choice != ""] or choices
            if self._intent.verb == TALK:
                choices = sorted(choices, key=lambda choice: not re.search("(?i)user|customer|request", str(choice)))
            if label.endswith("status") and self._intent.is_changing:
                choices = sorted(choices, key=lambda choice: not _AN_OUTCOME.fullmatch(str(choice)))
            yield from map(exactly, self._rotated(choices))
        meaning, shown = self._shown(name, shape, meaning)
        if kind == "integer" and meaning.values and label.endswith(("name", "channel")):  # An id, or else a name.
            yield from self._texts(label, shape, meaning, [])
        if kind == "boolean":
            yield exactly(shape.get("default") is not True)
        elif kind in ("integer", "number"):
            yield from self._numbers(label_of(name), shape, shown)
        elif meaning is meanings.QUANTITY and kind == "string":
            numbers = self._numbers(label, shape, shown)
            yield from (replace(number, value=str(number.value), expected=None) for number in numbers)
        elif kind in ("array", "object") or "$ref" in shape:
            whole = [one for one in shown if isinstance(one, dict | list) and meaning.kind not in meanings.RESERVED]
            yield from (self._given(label, one, meaning, shape) for one in whole)
            yield self._list(name, shape, depth) if kind == "array" else self._object(shape, depth)
        else:
            yield from self._texts(label, shape, meaning, [str(item) for item in shown if isinstance(item, str | int)])

    def _shown(self, name: str, shape: Json, meaning: Meaning) -> tuple[Meaning, list[Any]]:
        """The authors' examples, which may show that the name misleads."""
        if meaning.kind == "code" and not label_of(name).endswith("expression") and meaning is not meanings.SQL:
            return meaning, []  # An example of a command may do harm.
        if meaning is meanings.SQL and self._examples.table:
            meaning = replace(meaning, values=(f"SELECT count(*) FROM {self._examples.table}",))
        shown = self._examples.of(self._tool, name, shape, is_prose=meaning.kind in ("text", "reason", "question"))
        if label_of(name).endswith(" json"):  # What is quoted beside it are its keys.
            return meaning, [one for one in shown if str(one)[0] in "{["]
        if meaning.kind == "url" and shown and str(shown[0]).startswith("/"):
            meaning = meanings.FILE
        if meaning.kind == "host" and shown and not re.search(r"\.|\d", str(shown[0])):
            meaning = meanings.UNKNOWN  # A `domain` such as "light".
        if label_of(name).startswith("is ") and shape["type"] != "boolean":
            return meanings.UNKNOWN, shown or ["yes"]
        listed = listed_in(shape) or listed_in(said_of(name, self._tool))
        if meaning is meanings.ID and not shown and len(listed) > 2:  # A `leave_type_code`.
            meaning = meanings.UNKNOWN
        if meaning.kind == "word" and meaning is not meanings.OLD_TEXT:
            shown = shown or listed
        if meaning.kind == "id" and (shaped := constraints.in_stated_format(label_of(name), description_of(shape))):
            shown = [*(one for one in shown if len(str(one)) == len(shaped)), shaped]
        return meaning, shown or self._literals(label_of(name), shape, meaning)

    def _literals(self, label: str, shape: Json, meaning: Meaning) -> list[Any]:
        """They may be about something else of that name, so they serve only where our own value is a guess."""
        found = self._examples.literals.get(label, [])
        if shape["type"] in ("integer", "number"):
            is_a_guess = meanings.of_number(label) is meanings.ANY_NUMBER
            return [one for one in found if isinstance(one, float) and is_a_guess]
        form = {"label": ".*", "word": ".*", "place": "[A-Z].*", "path": r".*[./].*"}.get(meaning.kind)
        return [one for one in found if form and isinstance(one, str) and re.fullmatch(form, one)]

    def _rotated(self, values: Sequence[Any]) -> list[Any]:
        key = repr(values)
        turn = self._used[key] % len(values) if values else 0
        self._used[key] += 1
        return [*values[turn:], *values[:turn]]

    def _given(self, label: str, value: Any, meaning: Meaning, shape: Json) -> Value:
        if isinstance(value, list):
            return of_items([self._given(label, item, meaning, {}) for item in value])
        if isinstance(value, dict):
            return of_fields({key: self._given_field(key, item) for key, item in value.items()}, is_checked=False)
        if is_number(value):
            return replace(of_number(value, label, shape, self._currency(label, shape)), source="real")
        if not isinstance(value, str):
            return exactly(value)
        return replace(of_text(value, meaning, "real"), expected=expectation(label, value, shape))

    def _given_field(self, key: str, value: Any) -> Value:
        return labelled(self._given(label_of(key), value, meaning_of(label_of(key), {}, self._context), {}), key, {})

    def _numbers(self, label: str, shape: Json, shown: list[Any]) -> Iterator[Value]:
        real = [float(text) for text in map(str, shown) if re.fullmatch(r"-?\d{1,12}(\.\d+)?", text)][:1]
        label = re.sub(r"(?<=price) per .*|(?<=cost) per .*|(?<=rate) per .*", "", label)
        plain = (
            label
            if re.search("(pct|percent(age)?|height cm| (ml|g|km|sqft))$", label)
            else meanings.UNIT_SUFFIX.sub("", label)
        )
        if plain == "level" and self._intent.noun in ("volume", "brightness"):
            plain = self._intent.noun
        if plain in ("income", "salary") and "monthly" in description_of(shape).lower():
            plain = f"monthly {plain}"
        suited = topics.values_for(plain, [], self._examples.trade)
        suited = suited if suited and is_number(suited[0]) else meanings.of_number(plain)
        if suited is meanings.ANY_NUMBER:
            suited = vocabulary.examples_of(plain, "numbers") or suited
        if plain.endswith("rate") and suited[0] < 1 and is_a_percentage(label, shape):
            suited = (6.5, 4.5)
        currency = self._currency(label, shape)
        if meanings.MONEY.search(plain) and suited[0] < 10000:
            suited = tuple(topics.scale_of(currency) * number for number in suited)
        is_a_bound = label.startswith(("min", "max"))
        usual = sorted(suited, reverse=label.startswith("max")) if is_a_bound else self._rotated(suited)
        if meanings.unit_in(description_of(shape)) == "cents":
            usual = [100 * number for number in usual]
        numbers = [*real, *usual, 5, *constraints.numbers(shape, usual[0])]
        if stated := _STATED_RANGE.search(description_of(shape)):
            low, high = float(stated[1]), float(stated[2])
            middle = (low + high) // 2 if shape["type"] == "integer" else round((low + high) / 2, 4)
            numbers = sorted([*numbers, middle], key=lambda number: not low <= number <= high)
        source: Source = "typical"
        if suited is meanings.ANY_NUMBER and "minimum" not in shape:
            source = "unknown" if re.search(r"(start|end) time$|date$|^frequency$", label) else "any"
        for number in sorted(numbers, key=lambda number: number == shape.get("default")):
            value = of_number(int(number) if number == int(number) else number, label, shape, currency)
            yield replace(value, source="real" if number in real else source)

    def _currency(self, label: str, shape: Json) -> str:
        """As the parameter states it, or else the agent's own. Nothing stands for dollars."""
        told = f"{label.rpartition(' ')[2].upper()} {description_of(shape)}"
        is_open = not (re.search(r"USD|\$|dollar", told) or self._context.requires("currency"))
        return meanings.currency_in(told) or str(self._examples.region.get("currency", "") if is_open else "")

    def _texts(self, label: str, shape: Json, meaning: Meaning, shown: list[str]) -> Iterator[Value]:
        description = description_of(shape)
        if meaning.kind == "date":
            for day in self._rotated(meaning.values):
                yield from dates.spellings(day, meaning, shape, self._context)
        elif meaning.kind not in meanings.RESERVED:
            yield from self._examples_of(label, meaning, shown)
        is_an_id = meaning is meanings.ID and not re.search(r"numeric|digit", description)
        suited = typical(label, meaning, description, self._context)
        for text in self._rotated(suited.values) if suited.kind != "date" else ():
            if is_an_id and suited is meaning:
                initial = (identified_by(label, description) or self._intent.noun or "a")[0].upper()
                yield of_text(f"{initial}-{text}", suited)
            yield of_text(text, suited)
        if not suited.values:
            yield of_text(PLACEHOLDER, replace(suited, check="free"), "unknown")
        for text in constraints.texts(shape, (*suited.values, "sample")[0]):
            is_id = suited.kind == "id"
            yield of_text(text, replace(suited, check="same" if is_id else "free"), "typical" if is_id else "unknown")

    def _examples_of(self, label: str, meaning: Meaning, shown: list[str]) -> Iterator[Value]:
        misfit = r".*[*:|=].*" if meaning is meanings.QUERY else _MISFITS.get(meaning.kind, "")
        has_a_name = label.endswith(" id") and any("name" in name.lower() for name in self._tool.properties)
        shown = [text for text in shown if len(text) > 1 or text.isdigit()]
        shown = [text for text in shown if not (re.fullmatch(misfit, text) or (has_a_name and text.isalpha()))]
        if meaning.kind == "id" and shown:  # An old item and a new one must differ, though their examples do not.
            shown = [shown[0], re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), shown[0])]
        if meaning.kind not in ("id", "time", "text", "reason", "code", "question"):
            meaning = replace(meaning, check="alike")
        if meaning.kind == "path" and self._writes_prose:
            shown = [text for text in shown if text.endswith((".md", ".txt")) or "." not in text]
        for text in sorted(self._rotated(shown), key=self._used.__getitem__):
            self._used[text] += 1
            yield of_text(text, meaning, "real")

    @property
    def _writes_prose(self) -> bool:
        """Our texts suit no source file."""
        return any(label_of(name).endswith("content") for name in self._tool.required)

    def _list(self, name: str, shape: Json, depth: int) -> Value:
        fixed = shape.get("prefixItems", shape.get("items"))
        if not isinstance(fixed, list):
            item = {"description": description_of(shape)} | schema.plain(fixed)
            least, most = limit(shape, "minItems", 0), limit(shape, "maxItems", MOST_ITEMS)
            usual = self._usual_count(label_of(name), item)
            fixed = [item] * int(min(max(least, usual), most, MOST_ITEMS if depth < 2 else 2))
        return of_items([self.value(name, item, depth + 1) for item in fixed[:MOST_ITEMS]] if depth < DEEPEST else [])

    def _usual_count(self, label: str, item: Json) -> int:
        if item["type"] in ("integer", "number") and not label.endswith(("ids", "indexes", "indices")):
            return 2 if _PAIR.search(label) else 3
        is_for_several = (
            label == "ids"
            or self._intent.action in ("compare", "merge", "reorder")
            or re.search("bulk|batch|multiple", label_of(self._tool.name))
            or self._examples.has_singular(self._tool)
        )
        return 2 if is_for_several else 1

    def _object(self, shape: Json, depth: int) -> Value:
        properties = schema.properties(shape) or _fields_in(description_of(shape))
        by_worth = sorted(properties, key=lambda name: meanings.of_text(label_of(name)) in (None, meanings.ID))
        names = schema.required(shape) or by_worth[: int(max(1, limit(shape, "minProperties", 0)))]
        if not properties and not names and shape.get("additionalProperties") is not False:
            names = ["details"]
        other = shape.get("additionalProperties")
        fields = {name: self.value(name, properties.get(name, other), depth + 1) for name in names if depth < DEEPEST}
        value = of_fields(fields, is_checked=bool(properties))
        return value if properties else replace(value, source="unknown")


def _fields_in(description: str) -> Json:
    """Of an open object, the plainest key that its description lists: "Editable fields: title, severity"."""
    listed = re.search(r"(?i)\b(?:fields|keys)\b[^:.(]{0,20}[:(] ?(\w+(?:, \w+)+)", description)
    known = (name for name in (listed[1].split(", ") if listed else ()) if label_of(name) in _PLAIN_FIELDS)
    return {name: {"type": "string"} for name in islice(known, 1)}
