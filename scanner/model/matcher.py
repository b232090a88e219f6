"""The grammar of expected arguments: a plain value, or a mapping whose one key names a matcher. Both nest."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeGuard

from pydantic_core import SchemaError, SchemaValidator, core_schema

from scanner.model.base import Json
from scanner.model.moments import compare, moment, relative_day
from scanner.model.words import words_of

MATCHERS = ("exact", "one_of", "pattern", "range", "fuzzy", "ignore")

_FIXING_KEYWORDS = {"enum", "const", "format", "pattern"}
# Parameters whose text a program reads, so that another wording is another value.
_READ_BY_PROGRAM = re.compile(
    r"(id|uuid|key|code|token|password|sku|number|path|file|filename|dir|directory|folder|url|uri|email|username|command"
    r"|cmd|sql|script|expression|regex|pattern|format|date|time|timestamp|timezone|status|branch|version)s?"
)
_PROSE = re.compile(r"(?:[^\W_]|[ \n,.'’\"“”!?&:;()%$€£，。、？！-]|[\u0900-\u0e7f])+")
_CODE = re.compile(r"\w\(|^[^ ]*(?:[0-9.:][^ ]|[^ ][0-9]|[a-z][A-Z])[^ ]*$|^[A-Z-]+$|^[a-z-]+$")
_FORMULA = re.compile(r"(?:[\d +*/^().=-]|sin|cos|tan|log|exp|sqrt|[a-z](?![a-z]))++")
_PLACE = re.compile(r"location|city|state|country|region|place")  # Where "CA" is no code, but short for a name.


def matcher_of(expected: Any) -> tuple[str, Any] | None:
    """The matcher's name and operand, or None for a plain value."""
    if isinstance(expected, dict) and len(expected) == 1:
        [(name, operand)] = expected.items()
        if name in MATCHERS or (name == "date" and relative_day(operand)):  # Else `date` is a key like any other.
            return name, operand
    return None


def literal(value: Any) -> Any:
    """The expectation of a real value, even one that looks like a matcher, such as {"pattern": "*.py"}."""
    if matcher_of(value):
        return {"exact": value}
    if isinstance(value, dict):
        return {key: literal(item) for key, item in value.items()}
    return [literal(item) for item in value] if isinstance(value, list) else value


def expectation(name: str, value: Any, schema: Json | None = None) -> Any:
    """What a case should expect of the parameter `name`, where a right call had `value`. Free text may be reworded."""
    options = (schema or {}).get("anyOf")
    shape = dict(schema or {})
    for option in options if isinstance(options, list) else ():
        shape |= _shape(option) or {}
    if isinstance(value, dict) and not matcher_of(value):
        fields = shape.get("properties")
        fields = fields if isinstance(fields, dict) else {}
        return {key: expectation(str(key), item, _shape(fields.get(key))) for key, item in value.items()}
    if isinstance(value, list):
        return [expectation(name, item, _shape(shape.get("items"))) for item in value]
    if isinstance(value, str) and is_formula(value) and not (schema or {}).keys() & _FIXING_KEYWORDS:
        return {"fuzzy": value}
    noun = [name, *words_of(name)][-1]
    if not isinstance(value, str) or shape.keys() & _FIXING_KEYWORDS or _READ_BY_PROGRAM.fullmatch(noun):
        return literal(value)
    is_free = is_free_text(value) or (_PLACE.fullmatch(noun) and value.isalpha())
    return {"fuzzy": value} if is_free else value


def is_free_text(text: str) -> bool:
    """Words, as against a keyword, an id, a date, a path or a line of code."""
    has_word = re.search(r"[^\W\d_]{2}", text)
    return bool(has_word and _PROSE.fullmatch(text) and not _CODE.search(text[:500]) and not moment(text))


def is_formula(text: str) -> bool:
    """Such as `2x^2 + 1`, which has several spellings."""
    has_variable = re.search(r"(?<![a-z])[a-z](?![a-z])", text)
    return bool(has_variable and re.search(r"[\da-z)] ?(?:[+^]|\*\*?) ?[\da-z(]", text) and _FORMULA.fullmatch(text))


def _shape(schema: Any) -> Json | None:
    return schema if isinstance(schema, dict) else None


def validate(expected: Any) -> None:
    """Raises ValueError, with the fix, for a matcher that could never be applied."""
    match matcher_of(expected):
        case None if isinstance(expected, dict | list):
            for item in expected.values() if isinstance(expected, dict) else expected:
                validate(item)
        case None | ("exact" | "date", _) | ("ignore", True):
            pass
        case ("one_of", [_, *_] as options):
            validate(options)
        case ("pattern", str(pattern)):
            if searcher(pattern) is None:
                raise ValueError(
                    f"`{pattern}` is not a usable pattern. Check its brackets; look-around and back-references "
                    "are not supported"
                )
        case ("range", [low, high]) if _is_range(low, high):
            pass
        case ("fuzzy", str(text)) if text.strip():
            pass
        case (name, _):
            raise ValueError(
                f"write `{name}` as {{{name}: {_EXAMPLES[name]}}}, or wrap an object of that shape in {{exact: ...}}"
            )


def values_in(expected: Any) -> list[Any]:
    """The whole values that an expectation names: none for a pattern, range, date, fuzzy text or ignore."""
    match matcher_of(expected):
        case None:
            return [] if _holds_matcher(expected) else [expected]
        case ("exact", value):
            return [value]
        case ("one_of", options):
            return [value for option in options for value in values_in(option)]
    return []


def with_renamed(expected: Any, renamed: Mapping[str, Any]) -> Any:
    """The expectation after enum values were renamed. `renamed` is keyed by the old value as text."""
    match matcher_of(expected):
        case ("exact" | "one_of" as name, operand):
            return {name: with_renamed(operand, renamed)}
        case None if isinstance(expected, list):
            return [with_renamed(item, renamed) for item in expected]
        case None if not isinstance(expected, dict):
            return renamed.get(str(expected), expected)
    return expected


@lru_cache(maxsize=1024)
def searcher(pattern: str) -> Callable[[str], bool] | None:
    """A search that takes linear time whatever the pattern, or None if the pattern needs backtracking or is broken."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python
    except (SchemaError, UnicodeError):
        return None


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


_EXAMPLES = {
    "one_of": "[small, medium]",
    "pattern": "'^A-[0-9]+$'",
    "range": "[1, 50]",
    "fuzzy": "arrived dented",
    "ignore": "true",
}


def _is_range(low: Any, high: Any) -> bool:
    """Numbers, dates or times, in order. One end may be null."""
    ends = [end for end in (low, high) if end is not None]
    alike = all(map(is_number, ends)) or all(isinstance(end, str) for end in ends)
    first, last = moment(low), moment(high)
    order = compare(first, last) if first and last else None
    in_time_order = any(map(relative_day, ends)) or (order is not None and order <= 0)
    return bool(ends) and alike and (in_time_order or ends[0] <= ends[-1])


def _holds_matcher(expected: Any) -> bool:
    if isinstance(expected, dict):
        return matcher_of(expected) is not None or any(map(_holds_matcher, expected.values()))
    return isinstance(expected, list) and any(map(_holds_matcher, expected))
