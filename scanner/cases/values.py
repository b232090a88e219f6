"""Values that fit a parameter's schema and its meaning, with how a customer says them and how to check them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

from scanner.cases import constraints, meanings, schema, topics, verbs, words
from scanner.cases.constraints import limit
from scanner.cases.examples import Examples, description_of, listed_in
from scanner.cases.intent import Intent
from scanner.cases.meanings import Kind, Meaning
from scanner.cases.words import label_of
from scanner.model.base import Json
from scanner.model.contract import Tool
from scanner.model.matcher import expectation, is_number, literal
from scanner.model.words import listed

# Fixed, so that a case is the same whenever it is generated. A day to come is said and checked without its year.
PAST_YEAR, FUTURE_YEAR = 2024, 2031
DEEPEST = 4
MOST_ITEMS = 10
PLACEHOLDER = "sample"
MADE_UP = "Demo"  # With its noun, the name of a thing of no known topic.
MOST_FIELDS = 4

# Not strftime, whose names follow the locale.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_AHEAD = re.compile(
    r"weather|flight|\bbook|reservation|availab|upcoming|appointment|schedul|calendar|hotel|rental", re.I
)
_STATED_RANGE = re.compile(r"(?:between|from|range:?|\() ?(-?\d+(?:\.\d+)?) ?(?:and|to|-) ?(-?\d+(?:\.\d+)?)")
_SUBJECT_END = re.compile(r"[.,;:(\n]| (?:to|for|that|which|where|in|on|from|with|used|whose) ")
_PAIR = re.compile(r"coord|point|location|position|range|interval|bounds|pair")
_ISO_DATE = re.compile(r"yyyy-mm-dd|iso.?8601|rfc.?3339", re.I)
# Where an address is no street's, and a symbol no stock's.
_CRYPTO = re.compile(r"\b(token|mint|coin|nft|collection|wallet|contract address|blockchain)s?\b", re.IGNORECASE)
_RUNS_CODE = re.compile(r"\b(run|exec|python|script|interpret|sandbox|program|snippet)", re.IGNORECASE)
# What suits a text of any topic. A text that is not the point of the request is left to the agent.
_ANY_TOPIC = {"text": "The meeting has moved to Thursday.", "reason": "my plans have changed"}
_TAKES_ANY_TEXT = verbs.SENDING | words.wordset("write append save translate count type convert analyze summarize")
_QUOTED_KINDS = ("label", "query", "question", "title", "text", "code")


# real: the agent's own material gave it. typical: it suits the name. any: a number, where no other would suit better.
# unknown: it only fits the schema.
Source = Literal["real", "typical", "any", "unknown"]


@dataclass(frozen=True)
class Value:
    """One argument. Without `expected`, anything passes."""

    value: Any
    said: str
    expected: Any = None
    kind: Kind = "word"  # A list has the kind of its items.
    source: Source = "typical"
    called: str | None = None  # What to call a parameter whose name is a mere letter.
    records: "tuple[dict[str, Value], ...]" = ()  # The fields of an object, or of each in a list.

    @property
    def fields(self) -> "dict[str, Value]":
        return self.records[0] if len(self.records) == 1 else {}


def exactly(value: Any) -> Value:
    """A value from an enum."""
    if isinstance(value, bool):
        return Value(value, "yes" if value else "no", value, "flag", "real")
    if isinstance(value, str):
        return Value(value, _as_words(value) or "empty", value, "choice", "real")
    return Value(value, json.dumps(value, ensure_ascii=False), literal(value), "number", "real")


def _as_words(keyword: str) -> str:
    is_phrase = re.fullmatch(r"[a-z]+(_[a-z]+)+|[A-Z]+(_[A-Z]+)+|[A-Z]{6,}", keyword)
    return keyword.replace("_", " ").lower() if is_phrase else keyword


class Sampler:
    """The values of one request. Two parameters of one meaning, such as two cities, get different ones."""

    def __init__(self, tool: Tool, examples: Examples, intent: Intent) -> None:
        self._tool, self._examples = tool, examples
        self._thing = replace(
            intent, thing=intent.thing.removesuffix(" name")
        ).noun  # What a bare `id` or `name` belongs to.
        self._verb = intent.verb.partition(" ")[0]
        self._intent = intent
        self._used: Counter[Any] = Counter()
        self._opening = tool.description.partition(". ")[0][:200]
        acts = (
            self._verb not in {*verbs.READS, *verbs.SEARCHING, "export", "calculate"} and " from " not in self._opening
        )
        is_ahead = acts or _AHEAD.search(f"{label_of(tool.name)} {self._opening}")
        self._is_ahead = is_ahead and not re.search(r"histor|past", self._opening, re.IGNORECASE)

    def value(self, name: str, parameter: Any, depth: int = 0) -> Value:
        """The most meaningful candidate that fits. If none does, one that is said but not checked."""
        first = None
        for candidate in self._candidates(name, schema.plain(parameter), depth):
            if schema.fits(candidate.value, parameter):
                return candidate if len(label_of(name)) > 1 else replace(candidate, called=_subject(parameter))
            first = first or candidate
        return replace(first or Value(None, "anything"), expected=None, source="unknown")

    def _candidates(self, name: str, shape: Json, depth: int) -> Iterator[Value]:
        kind, label = shape["type"], label_of(name)
        meaning = self._meaning(label, shape)
        owned = [f"{self._thing}_id"] if label in ("id", "ids") else []
        if (given := self._examples.fixture(self._tool.name, *owned, name)) is not None:
            spellings = [given, str(given), [given], [str(given)], *([int(given)] if str(given).isdecimal() else [])]
            yield from (self._given(label, spelling, meaning, shape) for spelling in spellings)
        if "const" in shape:
            yield exactly(shape["const"])
        shown = self._examples.of(self._tool, name, shape)
        if kind != "array" and (choices := schema.choices(shape)):
            yield from map(exactly, self._rotated([choice for choice in choices if choice != ""] or choices))
        if kind == "integer" and meaning.values and label.endswith(("name", "channel")):  # An id, or else a name.
            yield from self._texts(label, shape, meaning, [])
        if kind == "boolean":
            yield exactly(shape.get("default") is not True)
        elif kind in ("integer", "number"):
            yield from self._numbers(label, shape, shown)
        elif kind == "array" or kind == "object" or "$ref" in shape:
            whole = (
                value for value in shown if isinstance(value, dict | list) and meaning.kind not in meanings.RESERVED
            )
            yield from (self._given(label, value, meaning, shape) for value in whole)
            yield self._list(name, shape, depth) if kind == "array" else self._object(shape, depth)
        else:
            yield from self._texts(label, shape, meaning, [str(item) for item in shown if isinstance(item, str | int)])

    def _rotated(self, values: Sequence[Any]) -> list[Any]:
        key = repr(values)
        turn = self._used[key] % len(values) if values else 0
        self._used[key] += 1
        return [*values[turn:], *values[:turn]]

    def _given(self, label: str, value: Any, meaning: Meaning, shape: Json) -> Value:
        if isinstance(value, list):
            return _listed([self._given(label, item, meaning, {}) for item in value])
        if isinstance(value, dict):
            inner = {
                key: self._given(label_of(key), item, self._meaning(label_of(key), {}), {})
                for key, item in value.items()
            }
            return _fields(inner, is_checked=False)
        if is_number(value):
            return replace(_number(value, label, shape), source="real")
        if not isinstance(value, str):
            return exactly(value)
        return replace(_text(value, meaning, "real"), expected=expectation(label, value, shape))

    def _numbers(self, label: str, shape: Json, shown: list[Any]) -> Iterator[Value]:
        real = [float(text) for text in map(str, shown) if re.fullmatch(r"-?\d{1,12}(\.\d+)?", text)][:1]
        usual = self._rotated(meanings.of_number(label))
        if meanings.unit_in(description_of(shape)) == "cents":
            usual = [100 * number for number in usual]
        is_meant = meanings.of_number(label) is not meanings.ANY_NUMBER or "minimum" in shape
        otherwise: Source = "unknown" if re.search(r"(start|end) time$|date$|^frequency$", label) else "any"
        numbers = [*real, *usual, 5, *constraints.numbers(shape, usual[0])]
        if stated := _STATED_RANGE.search(description_of(shape)):
            low, high = float(stated[1]), float(stated[2])
            middle = (low + high) // 2 if shape["type"] == "integer" else round((low + high) / 2, 4)
            numbers = sorted([*numbers, middle], key=lambda number: not low <= number <= high)
        for number in sorted(numbers, key=lambda number: number == shape.get("default")):
            value = _number(int(number) if number == int(number) else number, label, shape)
            yield replace(value, source="real" if number in real else "typical" if is_meant else otherwise)

    def _texts(self, label: str, shape: Json, meaning: Meaning, shown: list[str]) -> Iterator[Value]:
        description = description_of(shape)
        if meaning.kind == "date":
            yield from self._dates(meaning, shape)
        elif meaning.kind not in meanings.RESERVED:
            shown = [text for text in shown if meaning.kind != "id" or not re.fullmatch("[A-Z]+(_[A-Z]+)+", text)]
            shown = shown or (listed_in(shape) if meaning.kind == "word" else [])
            check = meaning.check if meaning.kind in ("id", "time", "text", "reason", "code", "question") else "alike"
            if (
                meaning.kind == "id" and shown
            ):  # The old item and the new one must differ, though their examples do not.
                shown = [shown[0], re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), shown[0])]
            yield from (_text(text, replace(meaning, check=check), "real") for text in self._rotated(shown))
        typical = meaning.values
        if not typical:
            meaning, typical = self._free_text(label, meaning, description)
        if re.search(r"\bJSON\b", description[:80]):
            typical = ()
        for text in self._rotated(typical) if meaning.kind != "date" else ():
            if meaning is meanings.ID and not re.search(r"numeric|digit", description):
                yield _text(f"{(label if ' ' in label else self._thing or 'a')[0].upper()}-{text}", meaning)
            yield _text(text, meaning)
        for text in constraints.texts(shape, (*typical, PLACEHOLDER)[0]):
            is_id = meaning.kind == "id"
            yield _text(text, replace(meaning, check="same" if is_id else "free"), "typical" if is_id else "unknown")

    @property
    def _kind_of_file(self) -> str:
        return self._intent.thing.lower().removesuffix(" file").rpartition(" ")[2]

    def _free_text(self, label: str, meaning: Meaning, description: str) -> tuple[Meaning, tuple[str, ...]]:
        """Words that suit the tool's topic, and the part that they play."""
        own = [self._thing, self._intent.thing, label_of(self._tool.name)]
        wider = [*own, str(self._intent), self._opening, self._examples.topic]
        if meaning is meanings.UNKNOWN:
            return meaning, ()
        if meaning is meanings.NAME:
            noun = label.removesuffix("s").rpartition(" ")[0] or self._thing
            is_new = self._verb in verbs.CREATING | verbs.CHANGING and noun == self._thing
            return meaning, (topics.text_for("title" if is_new else "item", [noun]) or f"{MADE_UP} {noun}".strip(),)
        if meaning is meanings.TEXT and self._verb in verbs.CHANGING and "changes" in description:
            return meaning, ("Make the introduction shorter.",)
        if meaning is meanings.TEXT and self._verb in verbs.MAKING and (purpose := topics.text_for("purpose", own[:2])):
            return replace(meaning, kind="purpose"), (purpose,)
        is_asked = self._verb in verbs.READS - {"lookup", "list"} and len(self._tool.required) == 1
        if (
            meaning is meanings.QUERY
            and label == "query"
            and is_asked
            and (asked := topics.text_for("question", wider))
        ):
            return meanings.QUESTION, (asked,)
        kind = {meanings.ITEM: "item", meanings.CATEGORY: "category", meanings.STATUS: "status"}.get(
            meaning, meaning.kind
        )
        mentions = wider if kind in ("query", "question", "reason") else [label, *own] if kind == "item" else own
        found = topics.text_for(kind, own if label == "prompt" else mentions)
        if not found and (kind != "text" or self._verb in _TAKES_ANY_TEXT):
            found = f"{MADE_UP} {self._thing}".strip() if kind == "title" else _ANY_TOPIC.get(kind)
        return meaning, (found,) if found else ()

    def _meaning(self, label: str, shape: Json) -> Meaning:
        """By format, then name, then the first words of the description."""
        description = description_of(shape)
        label = "day of week" if label == "day" and "week" in self._opening else label.partition(" or ")[0]
        label = re.sub(r"(?<!search)(?<!old)(?<!new) (string|str|list)$", "", label)
        named = meanings.FORMATS.get(str(shape.get("format"))) or meanings.of_text(label)
        if named is meanings.MOMENT and meanings.of_text(label) is meanings.DATE and not label.endswith("due"):
            return meanings.DAY_AS_MOMENT
        if label.endswith("uri") and not re.search(r"(?i)http|\burl", description):  # Any scheme may be meant.
            return meanings.UNKNOWN
        if named in (None, meanings.TIME) and _ISO_DATE.search(description):
            return meanings.MOMENT if named or re.search("time", description, re.IGNORECASE) else meanings.DATE
        if named is meanings.CODE and not _RUNS_CODE.search(f"{label_of(self._tool.name)} {self._opening}"):
            return meanings.ID
        if (
            named is meanings.FILE
            and (kind_of_file := meanings.of_text(f"{self._kind_of_file} file")) is not meanings.FILE
        ):
            return kind_of_file or named
        if label == "path" and re.search(r"^(?!.*file).*(dir|folder)", f"{description} {self._tool.name}", re.I):
            return meanings.FOLDER
        if named is meanings.QUERY and re.search(r"\bSQL\b", f"{self._opening} {description}"):
            return meanings.SQL
        if named is meanings.ID and "uuid" in description.lower():
            return meanings.UUID
        is_about_mail = re.search(r"mail|recipient", f"{self._tool.name} {description}", re.IGNORECASE)
        if re.fullmatch(r"(to|from)( address(es)?)?", label) and is_about_mail and shape.get("format") is None:
            return meanings.EMAIL
        if label in ("source", "destination") and self._thing == "file":
            return meanings.FILE
        if label == "name":
            is_speakers = re.search(
                r"\b(user|customer|caller|person)(['’]s)? (full )?name|name (of|for) the user", description
            )
            return meanings.PERSON if is_speakers else meanings.of_text(f"{self._thing} name") or meanings.NAME
        subject = label_of((_subject(shape) or "").partition(" of ")[0])
        described = meanings.of_text(subject) if subject.count(" ") < 4 else None
        if named is meanings.QUERY and described and described.kind in ("id", "place", "person"):
            return replace(described, kind="query")
        meaning = named or (described if described is not meanings.NAME else None) or meanings.UNKNOWN
        is_on_a_chain = _CRYPTO.search(f"{label} {description} {self._opening}")
        return meanings.UNKNOWN if is_on_a_chain and meaning in (meanings.ADDRESS, meanings.TICKER) else meaning

    def _dates(self, meaning: Meaning, shape: Json) -> Iterator[Value]:
        """The date is checked only where the tool says how to write it."""
        description = description_of(shape)
        is_iso = shape.get("format") in ("date", "date-time") or _ISO_DATE.search(description)
        for rest in self._rotated(meaning.values):
            text = f"{FUTURE_YEAR if self._is_ahead else PAST_YEAR}-{rest}"
            moment = datetime.fromisoformat(text)
            said = f"{_MONTHS[moment.month - 1]} {moment.day}" + ("" if self._is_ahead else f", {moment.year}")
            if meaning is meanings.MOMENT:
                said += f" at {moment.hour - 12} pm"
            expected = {"pattern": text[4:10] if self._is_ahead else f"^{text[:10]}"}
            is_whole = not self._is_ahead and not re.search(r"time|hh|8601|3339", f"{description} {rest}", re.I)
            yield Value(text, said, (text if is_whole and "T" not in text else expected) if is_iso else None, "date")
            for spelling in (text[:10], f"{moment:%m/%d/%Y}", f"{moment:%Y%m%d}"):
                yield Value(spelling, said, None, "date")
            timed = said if meaning is meanings.MOMENT else f"{said} at 2 pm"
            yield Value(f"{text[:10]} {moment.hour if meaning is meanings.MOMENT else 14}:00", timed, None, "date")

    def _list(self, name: str, shape: Json, depth: int) -> Value:
        fixed = shape.get("prefixItems", shape.get("items"))
        if not isinstance(fixed, list):
            item = {"description": description_of(shape)} | schema.plain(fixed)
            least, most = limit(shape, "minItems", 0), limit(shape, "maxItems", MOST_ITEMS)
            is_series = item["type"] in ("integer", "number") and not label_of(name).endswith("ids")
            usual = (2 if _PAIR.search(label_of(name)) else 3) if is_series else 2 if label_of(name) == "ids" else 1
            fixed = [item] * int(min(max(least, usual), most, MOST_ITEMS if depth < 2 else 2))
        return _listed([self.value(name, item, depth + 1) for item in fixed[:MOST_ITEMS]] if depth < DEEPEST else [])

    def _object(self, shape: Json, depth: int) -> Value:
        properties = schema.properties(shape)
        by_worth = sorted(properties, key=lambda name: meanings.of_text(label_of(name)) is None)
        names = schema.required(shape) or by_worth[: int(max(1, limit(shape, "minProperties", 0)))]
        if not properties and not names and shape.get("additionalProperties") is not False:
            names = [PLACEHOLDER]
        other = shape.get("additionalProperties")
        fields = {name: self.value(name, properties.get(name, other), depth + 1) for name in names if depth < DEEPEST}
        value = _fields(fields, is_checked=bool(properties))
        return value if properties else replace(value, source="unknown")


def _weakest(values: Sequence[Value]) -> Source:
    sources = {value.source for value in values}
    return max(sources, key=get_args(Source).index, default="unknown")


def _listed(items: list[Value]) -> Value:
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


def _fields(fields: dict[str, Value], is_checked: bool) -> Value:
    told = {name: field for name, field in fields.items() if (field.kind, field.source) != ("text", "unknown")}
    said = ", ".join(f"{words.spoken(name)} {field.said}" for name, field in told.items()) or "empty"
    expected = {name: field.expected for name, field in fields.items() if field.expected is not None}
    is_checked = is_checked and bool(expected) and literal(dict.fromkeys(expected)) == dict.fromkeys(expected)
    value = {name: field.value for name, field in fields.items()}
    # Nobody says such a thing in one breath.
    is_too_much = len(told) > MOST_FIELDS or any(f.kind == "object" or f.source == "any" for f in fields.values())
    source = "unknown" if is_too_much else _weakest(list(told.values()))
    return Value(value, said, expected if is_checked else None, "object", source, records=(told,))


def _number(number: float, label: str, shape: Json) -> Value:
    unit = meanings.unit_in(description_of(shape))
    if number in (1001, 2002, 3003) or re.search(r"\bids?$", label):
        return Value(number, str(number), number, "id")
    if unit == "cents" or (meanings.MONEY.search(label) and not unit):
        return Value(number, f"${number / 100 if unit else number:.12g}", number, "money")
    return Value(number, f"{number} {unit}" if unit and unit.lower() not in label else str(number), number, "number")


def _text(text: str, meaning: Meaning, source: Source = "typical") -> Value:
    expected = {"same": text, "alike": {"fuzzy": text} if re.search(r"\w", text) else None, "free": None}[meaning.check]
    said = f"the {text} folder" if text in meanings.FOLDER.values and meaning.kind == "path" else text
    if meaning.kind == "time" and (clock := re.fullmatch(r"(\d\d):(\d\d)(:00Z?)?", text)):
        hour = int(clock[1])
        said = f"{(hour - 1) % 12 + 1}:{clock[2]} {'am' if hour < 12 else 'pm'}".replace(":00", "")
    elif meaning.kind in ("word", "reason") and (said := _as_words(text)) != text and meaning.check != "same":
        expected = None  # The agent has only the description to tell it how to spell this.
    return Value(text, f'"{text}"' if meaning.kind in _QUOTED_KINDS else said, expected, meaning.kind, source)


def _subject(parameter: Any) -> str | None:
    """`The radius of the coil, in meters` gives `radius of the coil`."""
    opening = _SUBJECT_END.split(description_of(schema.plain(parameter)).lower())[0]
    return re.sub(r"^(the|an?) ", "", opening.strip()) if re.fullmatch(r"\w[\w /-]{0,58}", opening) else None
