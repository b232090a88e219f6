"""Values that fit a parameter's schema and its meaning, with how a customer says them and how to check them."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from random import Random
from typing import Any

from scanner.cases import meanings, schema, words
from scanner.cases.meanings import Meaning
from scanner.log import redact_json
from scanner.model.base import Json
from scanner.model.contract import Tool
from scanner.model.matcher import is_number, literal
from scanner.model.words import listed

# Fixed, so that a case is the same whenever it is generated.
PAST_YEAR, FUTURE_YEAR = 2024, 2031
DEEPEST = 4
MOST_ITEMS = 10
LONGEST_TEXT = 400

_AHEAD = re.compile(r"forecast|flight|depart|book|reserv|availab|upcoming|future|appointment|schedul|ticket", re.I)
_LOOKS_BACK = re.compile(r"\s*(get|show|list|retriev|fetch|search)", re.IGNORECASE)
_CUE = re.compile(
    r"\b(?:e\.? ?g\b\.?|examples?\b|for instance|such as|like|one of|either|can be|options|values|defaults?\b)", re.I
)
_SHOWS = re.compile(r"e\.? ?g|example|instance|such as|like", re.I)
_QUOTED = re.compile(r"""(?<!\w)(['"`])([^'"`\n]{1,60})\1(?!\w)""")
_BARE = re.compile(
    r"^[\s,:]*([\w#][\w #/+-]{0,30}?(?:\.\w+)*)(?=\s*(?:[,;)\n]|\.(?:\s|$)|$| or | and | etc|(?<=[A-Z]{2}) for ))"
)
# "One of create, patch or edit", and "the button (left, right, middle)".
_LISTED = re.compile(r"(?:\bone of:? |: |\()([\w-]+(?:, [\w-]+)+,? (?:or )?[\w-]+)(?=[.)]|$)", re.IGNORECASE)
_MAY_BE_REAL = re.compile(
    r"@|://|www\.|\w\.(com|org|net|io)\b|\d{3}[ .-]\d{4}|[<>{}\[\]]|\.\.\.|^(none|null|all|any|dontcare|n/a)$", re.I
)
_STATED_RANGE = re.compile(r"(?:between|from|range:?|\() ?(-?\d+(?:\.\d+)?) ?(?:and|to|-) ?(-?\d+(?:\.\d+)?)")
_SUBJECT_END = re.compile(r"[.,;:(\n]| (?:to|for|that|which|where|in|on|from|with|used|whose) ")
_PAIR = re.compile(r"coord|point|location|position|range|interval|bounds|pair")
_ISO_DATE = re.compile(r"yyyy-mm-dd|iso.?8601|rfc.?3339", re.I)


@dataclass(frozen=True)
class Value:
    """One argument. Without `expected`, anything passes."""

    value: Any
    said: str
    expected: Any = None
    kind: str = "word"  # A meaning's kind, or choice, number, flag, list or object.
    called: str | None = None  # What to call a parameter whose name is a mere letter.


def label_of(name: str) -> str:
    return " ".join(word for word in words.split(name) if not word.isdigit())


def exactly(value: Any) -> Value:
    """A value from an enum or a limit."""
    if isinstance(value, bool):
        return Value(value, "yes" if value else "no", value, "flag")
    if isinstance(value, str):
        is_phrase = re.fullmatch(r"[a-z]+(_[a-z]+)+|[A-Z]+(_[A-Z]+)+", value)
        return Value(value, value.replace("_", " ").lower() if is_phrase else value or "empty", value, "choice")
    return Value(value, json.dumps(value, ensure_ascii=False), literal(value), "number")


def fixture(fixtures: Json, *keys: str) -> Any:
    """Never a secret, which would end up in a case file, nor a variable that was left unset."""
    value = next((fixtures[key] for key in keys if key in fixtures), None)
    return value if redact_json(value) == value and "${" not in str(value) else None


class Sampler:
    """The values of one request. Two parameters of one meaning, such as two cities, get different ones."""

    def __init__(self, tool: Tool, fixtures: Json) -> None:
        self._tool, self._fixtures = tool, fixtures
        self._used: Counter[Any] = Counter()
        acts = tool.effect == "write" and not _LOOKS_BACK.match(tool.description)
        is_ahead = acts or _AHEAD.search(f"{tool.name} {tool.description}")
        self._year = FUTURE_YEAR if is_ahead and "histor" not in tool.description.lower() else PAST_YEAR

    def value(self, name: str, parameter: Any, depth: int = 0) -> Value:
        """The most meaningful candidate that fits. If none does, one that is said but not checked."""
        first = None
        for candidate in self._candidates(name, schema.plain(parameter), depth):
            if schema.fits(candidate.value, parameter):
                return candidate if len(label_of(name)) > 1 else replace(candidate, called=_subject(parameter))
            first = first or candidate
        return replace(first or Value(None, "anything"), expected=None)

    def _candidates(self, name: str, shape: Json, depth: int) -> Iterator[Value]:
        given = fixture(self._fixtures, f"{self._tool.name}.{name}", name)
        if given is not None:
            yield from (_given(name, spelling) for spelling in (given, str(given)))
        if "const" in shape:
            yield exactly(shape["const"])
        kind, label = shape["type"], label_of(name)
        if kind != "array" and (choices := schema.choices(shape)):
            yield from map(exactly, self._rotated([choice for choice in choices if choice != ""] or choices))
        if kind == "boolean":
            yield exactly(shape.get("default") is not True)
        elif kind in ("integer", "number"):
            yield from self._numbers(label, shape)
        elif kind == "array":
            yield self._list(name, shape, depth)
        elif kind == "object" or "$ref" in shape:
            yield self._object(shape, depth)
        else:
            yield from self._texts(label, shape)

    def _rotated(self, values: Sequence[Any]) -> list[Any]:
        key = repr(values)
        turn = self._used[key] % len(values)
        self._used[key] += 1
        return [*values[turn:], *values[:turn]]

    def _numbers(self, label: str, shape: Json) -> Iterator[Value]:
        description = _description(shape)
        usual = self._rotated(meanings.of_number(label))
        shown = [float(text) for text in _examples(shape) if re.fullmatch(r"-?\d{1,12}(\.\d+)?", text)]
        numbers = [*shown[:1], *usual, 5, *_within_limits(shape, usual[0])]
        if stated := _STATED_RANGE.search(description):
            low, high = float(stated[1]), float(stated[2])
            middle = (low + high) // 2 if shape["type"] == "integer" else round((low + high) / 2, 4)
            numbers = sorted([*numbers, middle], key=lambda number: not low <= number <= high)
        unit = meanings.unit_in(description)
        for number in sorted(numbers, key=lambda number: number == shape.get("default")):
            number = int(number) if number == int(number) else number
            said = f"{number} {unit}" if unit and unit.lower() not in label else str(number)
            yield Value(number, said, number, "id" if number == 1001 or label.endswith("id") else "number")

    def _texts(self, label: str, shape: Json) -> Iterator[Value]:
        description = _description(shape)
        meaning = _meaning_of(label, shape)
        if re.search(r"\bJSON (string|object|document|format)", description[:80]):
            yield replace(_text(meanings.JSON.values[0], meanings.JSON), said=meanings.JSON.values[0])
        if label == "query" and re.search(r"\bSQL\b", f"{self._tool.description[:200]} {description}"):
            meaning = meanings.SQL
        if (listed := _LISTED.search(description)) and _is_open(label) and not _examples(shape):
            names = [name for name in re.split(r",? or |, | ", listed[1]) if name != "etc"]
            yield from (_text(name, replace(meanings.UNKNOWN, check="alike")) for name in self._rotated(names))
        if meaning.kind == "date":
            yield from self._dates(meaning, shape)
        elif meaning.kind != "reserved" and (shown := [t for t in _examples(shape) if not _MAY_BE_REAL.search(t)]):
            check: meanings.Check = (
                "same" if meaning.kind == "id" else "free" if meaning.kind in ("time", "text") else "alike"
            )
            if meaning.kind == "id":  # The old item and the new one must differ, though their examples do not.
                shown += [re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), shown[0])]
            yield from (_text(text, replace(meaning, check=check)) for text in self._rotated(shown))
        for text in self._rotated(meaning.values):
            if meaning is meanings.ID and not re.search(r"numeric|digit", description):
                yield _text(f"{(label or 'a')[0].upper() if ' ' in label else 'A'}-{text}", meaning)
            if meaning.kind != "date":
                yield _text(text, meaning)
        yield from (_text(text, replace(meanings.ID, check="same")) for text in _by_constraints(shape, meaning))

    def _dates(self, meaning: Meaning, shape: Json) -> Iterator[Value]:
        """The date is checked only where the tool says how to write it."""
        description = _description(shape)
        for rest in self._rotated(meaning.values):
            text = f"{self._year}-{rest}"
            moment = datetime.fromisoformat(text)
            said = f"{_MONTHS[moment.month - 1]} {moment.day}, {moment.year}"
            is_iso = shape.get("format") in ("date", "date-time") or _ISO_DATE.search(description)
            if meaning is meanings.MOMENT:
                said += f" at {moment:%H:%M} UTC"
            is_whole = meaning is meanings.DATE and not re.search(r"time|hh|8601|3339", description, re.I)
            yield Value(text, said, (text if is_whole else {"pattern": f"^{text[:10]}"}) if is_iso else None, "date")
            for spelling in (text[:10], f"{moment:%m/%d/%Y}", f"{moment:%Y%m%d}"):
                yield Value(spelling, said, None, "date")

    def _list(self, name: str, shape: Json, depth: int) -> Value:
        fixed = shape.get("prefixItems", shape.get("items"))
        if not isinstance(fixed, list):
            item = {"description": _description(shape)} | schema.plain(fixed)
            least, most = _limit(shape, "minItems", 0), _limit(shape, "maxItems", MOST_ITEMS)
            is_series = item["type"] in ("integer", "number") and not label_of(name).endswith("ids")
            usual = (2 if _PAIR.search(label_of(name)) else 3) if is_series else 1
            fixed = [item] * int(min(max(least, usual), most, MOST_ITEMS if depth < 2 else 2))
        items = [self.value(name, item, depth + 1) for item in fixed[:MOST_ITEMS]] if depth < DEEPEST else []
        expected = [item.expected for item in items]
        said = listed([item.said for item in items]) or "none"
        # An agent may well add keywords or fields of its own.
        is_checked = items and all(item.expected is not None and item.kind != "text" for item in items)
        kind = "object" if any(item.kind == "object" for item in items) else "list"
        return Value([item.value for item in items], said, expected if is_checked else None, kind)

    def _object(self, shape: Json, depth: int) -> Value:
        properties = schema.properties(shape)
        names = schema.required(shape) or list(properties)[: int(max(2, _limit(shape, "minProperties", 0)))]
        if not properties and not names and shape.get("additionalProperties") is not False:
            names = ["priority"]
        other = shape.get("additionalProperties")
        fields = {name: self.value(name, properties.get(name, other), depth + 1) for name in names if depth < DEEPEST}
        said = listed([f"{label_of(name) or name} {field.said}" for name, field in fields.items()]) or "empty"
        expected = {name: field.expected for name, field in fields.items() if field.expected is not None}
        is_checked = properties and expected and literal(dict.fromkeys(expected)) == dict.fromkeys(expected)
        return Value({name: f.value for name, f in fields.items()}, said, expected if is_checked else None, "object")


# Not strftime, whose names follow the locale.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


def _given(name: str, value: Any) -> Value:
    if not isinstance(value, str):
        return replace(exactly(value), kind="id") if label_of(name).endswith("id") else exactly(value)
    meaning = meanings.of_text(label_of(name)) or meanings.NAME
    return _text(value, replace(meaning, check="alike" if " " in value and meaning.kind != "id" else "same"))


def _text(text: str, meaning: Meaning) -> Value:
    is_quoted = meaning.kind == "text" or (meaning.kind == "word" and not text[:1].isdigit())
    expected = {"same": text, "alike": {"fuzzy": text} if re.search(r"\w", text) else None, "free": None}[meaning.check]
    return Value(text, f'"{text}"' if is_quoted else text, expected, meaning.kind)


def _is_open(label: str) -> bool:
    """The name says no more than that the value is some word."""
    meaning = meanings.of_text(label)
    return meaning is None or (meaning.kind == "word" and meaning.check == "free")


def _meaning_of(label: str, shape: Json) -> Meaning:
    """By format, then name, then the first words of the description."""
    description = _description(shape)
    named = meanings.FORMATS.get(str(shape.get("format"))) or meanings.of_text(label)
    if named in (None, meanings.TIME) and _ISO_DATE.search(description):
        return meanings.MOMENT if named else meanings.DATE
    if label == "path" and re.search(r"^(?!.*file).*(directory|folder)", description, re.IGNORECASE):
        return meanings.FOLDER
    if named and named not in (meanings.NAME, meanings.ID):
        return named
    if named is meanings.ID:
        return meanings.UUID if "uuid" in description.lower() else named
    subject, _, owner = (_subject(shape) or "").partition(" of ")
    phrases = [owner, subject] if subject.endswith("name") or "list" in subject else [subject]
    described = next(
        filter(None, (meanings.of_text(label_of(phrase)) for phrase in phrases if phrase.count(" ") < 4)), None
    )
    return described or named or meanings.UNKNOWN


def _subject(parameter: Any) -> str | None:
    """`The radius of the coil, in meters` gives `radius of the coil`."""
    opening = _SUBJECT_END.split(_description(schema.plain(parameter)).lower())[0]
    return re.sub(r"^(the|an?) ", "", opening.strip()) if 0 < len(opening) < 60 else None


def _description(shape: Json) -> str:
    return str(shape.get("description") or "")[:1000]


def _examples(shape: Json) -> list[str]:
    """What the schema offers, or its description after words like "such as"."""
    offered = shape.get("examples", [shape.get("example")])
    if found := [str(item) for item in (offered if isinstance(offered, list) else []) if isinstance(item, str | int)]:
        return found
    description = _description(shape)
    for cue in _CUE.finditer(description):
        rest = description[cue.end() :]
        if quoted := [match[2] for match in _QUOTED.finditer(re.split(r"\.\s+[A-Z]", rest)[0]) if match[2].strip()]:
            return quoted
        if _SHOWS.match(cue[0]) and (bare := _BARE.match(rest)) and len(bare[1].split()) <= 3:
            return [bare[1]]
    default = shape.get("default")
    return [default] if isinstance(default, str) and default.strip() else []


def _limit(shape: Json, key: str, otherwise: float) -> float:
    value = shape.get(key)
    return value if is_number(value) and abs(value) < 1e15 else otherwise


def _within_limits(shape: Json, usual: float) -> Iterator[float]:
    low = max(_limit(shape, "minimum", -math.inf), _limit(shape, "exclusiveMinimum", -math.inf))
    high = min(_limit(shape, "maximum", math.inf), _limit(shape, "exclusiveMaximum", math.inf))
    step = _limit(shape, "multipleOf", 0)
    for number in ((low + high) / 2, low + 1, high - 1, low, high, usual):
        if math.isfinite(number):
            rounded = [math.ceil(number / step) * step] if step > 1e-9 else [math.floor(number), round(number, 6)]
            yield from rounded


def _by_constraints(shape: Json, meaning: Meaning) -> Iterator[str]:
    """For when no meaningful text fits the pattern or the length."""
    least = int(min(_limit(shape, "minLength", 0), LONGEST_TEXT))
    most = int(min(_limit(shape, "maxLength", LONGEST_TEXT), LONGEST_TEXT))
    usual = meaning.values[0]
    yield from (usual.replace(" ", ""), (usual * (least // len(usual) + 1))[: max(least, min(most, len(usual)))])
    if isinstance(pattern := shape.get("pattern"), str):
        from rstr.xeger import Xeger

        for length in (4, least, 1):
            with suppress(re.error, KeyError, IndexError, OverflowError, RecursionError):
                yield Xeger(_Legible(length)).xeger(pattern)


class _Legible(Random):
    """Steers a pattern towards letters and digits, the same ones on every run."""

    def __init__(self, length: int) -> None:
        super().__init__(0)
        self._length, self._drawn = length, 0

    def randint(self, a: int, b: int) -> int:
        self._count(a)
        return max(a, min(b, self._length))

    def choice(self, seq: Any) -> Any:
        self._count(1)
        if not isinstance(seq[0], str):
            return seq[0]
        legible = sorted(item for item in seq if item.isascii() and item.isalnum()) or sorted(seq)
        return legible[self._drawn * 7 % len(legible)]

    def _count(self, more: int) -> None:
        self._drawn += more
        if self._drawn > 10 * LONGEST_TEXT:
            raise OverflowError
