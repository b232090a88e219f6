"""Does an argument meet its expectation? The grammar is in `scanner.model.matcher`."""

import json
import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from typing import Any

from scanner.model.matcher import is_formula, is_free_text, is_number, matcher_of, searcher
from scanner.model.moments import compare, moment, relative_day
from scanner.run.fuzzy import resembles
from scanner.run.text import fold

_DECIMAL = re.compile(r"-?(0|[1-9]\d{0,30})(\.\d{1,30})?")  # "007" is a code, not seven.
# Punctuation that only style decides: in "Acme, Inc." and "D.C.", but not in "1.50" or "notes.txt".
_STYLE = re.compile(r"(?<=[^\W\d])(?:[.!?。]+(?= |,|$)|,)")
_INITIALS = re.compile(r"(?<![\w.])(?:[a-z]\.){2,}")
_SPACE_AT_PUNCTUATION = re.compile(r" ?([^\w ]) ?")


def matches(expected: Any, actual: Any) -> bool:
    """An argument that was not given is None."""
    match matcher_of(expected):
        case ("exact", value):
            return _identical(value, actual)
        case ("one_of", options):
            return any(matches(option, actual) for option in options)
        case ("pattern", pattern):
            search = searcher(str(pattern))
            return actual is not None and search is not None and search(as_text(actual))
        case ("range", [low, high]):
            return _within(low, high, actual)
        case ("fuzzy", text):
            return actual is not None and resembles(str(text), as_text(actual))
        case ("date", day) if not isinstance(actual, dict):
            return _same_scalar(day, actual) or _within(day, day, actual)
        case ("ignore", _):
            return True
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(matches(item, actual.get(key)) for key, item in expected.items())
    if isinstance(expected, list):
        return isinstance(actual, list) and _same_items(expected, actual)
    return _same_scalar(expected, actual)


def advice(expected: Any, actual: Any) -> str:
    """For a near miss, a sentence that names the matcher which would take it. Otherwise nothing."""
    if isinstance(expected, dict) and isinstance(actual, dict) and not matcher_of(expected):
        return next(filter(None, (advice(item, actual.get(key)) for key, item in expected.items())), "")
    if not (isinstance(expected, str) and isinstance(actual, str)) or matches(expected, actual):
        return ""
    if relative_day(expected) and moment(actual):
        return f" To expect that day's date, write `{{date: {expected}}}`."
    if (is_free_text(expected) or is_formula(expected)) and resembles(expected, actual):
        return f" If only the wording differs, write `{{fuzzy: {json.dumps(expected, ensure_ascii=False)}}}`."
    return ""


def pair_up(wanted: int, offers: Iterable[int], fits: Callable[[int, int], bool]) -> dict[int, int]:
    """The largest one-to-one pairing of range(wanted) with offers. An earlier offer is never dropped for a later."""
    pairs: dict[int, int] = {}
    for offer in offers:
        if len(pairs) == wanted:
            break
        _place(offer, set(range(wanted)), pairs, fits)
    return pairs


def _place(offer: int, untried: set[int], pairs: dict[int, int], fits: Callable[[int, int], bool]) -> bool:
    """No closure: one that calls itself is a cycle, which would keep each conversation until garbage is collected."""
    fitting = [want for want in sorted(untried) if fits(want, offer)]
    untried.difference_update(fitting)
    for want in sorted(fitting, key=pairs.__contains__):
        if want not in pairs or _place(pairs[want], untried, pairs, fits):
            pairs[want] = offer
            return True
    return False


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _identical(expected: Any, actual: Any) -> bool:
    """Equality as JSON has it: true is not 1."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return expected.keys() == actual.keys() and all(_identical(expected[key], actual[key]) for key in expected)
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(_identical, expected, actual))
    return isinstance(expected, bool) == isinstance(actual, bool) and bool(expected == actual)


def _same_items(expected: list[Any], actual: list[Any]) -> bool:
    if len(expected) != len(actual):
        return False
    if all(map(matches, expected, actual)):
        return True
    if all(map(is_number, actual)):  # Coordinates and bounds mean something else in another order.
        return False
    pairs = pair_up(len(expected), range(len(actual)), lambda want, offer: matches(expected[want], actual[offer]))
    return len(pairs) == len(expected)


def _same_scalar(expected: Any, actual: Any) -> bool:
    if expected is None or actual is None or isinstance(actual, dict | list):
        return expected is actual
    if is_number(expected) or is_number(actual):
        one, other = _number(expected), _number(actual)
        return one is not None and other is not None and _same_number(one, other)
    one_text, other_text = as_text(expected), as_text(actual)
    if one_text == other_text or _tight(one_text) == _tight(other_text):
        return True
    one_moment, other_moment = (_at_midnight(moment(text)) for text in (one_text, other_text))
    return one_moment is not None and one_moment == other_moment


def _at_midnight(value: date | time | None) -> date | time | None:
    return datetime.combine(value, time()) if type(value) is date else value


def _same_number(one: float, other: float) -> bool:
    """Fractions may differ by rounding, as 0.1 + 0.2 does from 0.3. Whole numbers may be long ids, and may not."""
    return one == other or bool(one % 1 and other % 1 and math.isclose(one, other, rel_tol=1e-14))


def _number(value: Any) -> float | None:
    if isinstance(value, str) and _DECIMAL.fullmatch(value.strip()):
        return float(value) if "." in value else int(value)
    return value if is_number(value) else None


def _tight(text: str) -> str:
    text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), fold(text))
    return _SPACE_AT_PUNCTUATION.sub(r"\1", " ".join(_STYLE.sub(" ", text).split()))


def _within(low: Any, high: Any, actual: Any) -> bool:
    above, below = (0 if bound is None else _against(bound, actual) for bound in (low, high))
    return above is not None and below is not None and above >= 0 >= below


def _against(bound: Any, actual: Any) -> int | None:
    """Which side of the bound it is on, or None if it is not the same kind of thing."""
    if limit := relative_day(bound) or moment(bound):
        given = moment(actual)
        return None if given is None else compare(given, limit)
    if isinstance(bound, str):  # Such as a month, `2031-05`: a word is neither before nor after it.
        start = actual[: len(bound)] if isinstance(actual, str) else ""
        is_alike = start and start[0].isdigit() == bound[:1].isdigit()
        return (start > bound) - (start < bound) if is_alike else None
    number = _number(actual)
    return None if number is None or number != number else (number > bound) - (number < bound)
