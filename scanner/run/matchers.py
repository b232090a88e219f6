"""Does an argument meet its expectation? The grammar is in `scanner.model.matcher`."""

import json
import math
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from scanner.model.matcher import is_number, matcher_of, searcher
from scanner.run.text import fold

FUZZY_SCORE = 75

_DECIMAL = re.compile(r"-?(0|[1-9]\d{0,30})(\.\d{1,30})?")  # "007" is a code, not seven.
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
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
            return actual is not None and _resembles(str(text), as_text(actual))
        case ("ignore", _):
            return True
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(matches(item, actual.get(key)) for key, item in expected.items())
    if isinstance(expected, list):
        return isinstance(actual, list) and _same_items(expected, actual)
    return _same_scalar(expected, actual)


def pair_up(wanted: int, offers: Iterable[int], fits: Callable[[int, int], bool]) -> dict[int, int]:
    """The largest one-to-one pairing of range(wanted) with offers. An earlier offer is never dropped for a later."""
    pairs: dict[int, int] = {}

    def place(offer: int, tried: set[int]) -> bool:
        fitting = [want for want in range(wanted) if want not in tried and fits(want, offer)]
        tried.update(fitting)
        for want in sorted(fitting, key=pairs.__contains__):
            if want not in pairs or place(pairs[want], tried):
                pairs[want] = offer
                return True
        return False

    for offer in offers:
        if len(pairs) == wanted:
            break
        place(offer, set())
    return pairs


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
    moment = _moment(one_text)
    return moment is not None and moment == _moment(other_text)


def _same_number(one: float, other: float) -> bool:
    """Fractions may differ by rounding, as 0.1 + 0.2 does from 0.3. Whole numbers may be long ids, and may not."""
    return one == other or bool(one % 1 and other % 1 and math.isclose(one, other, rel_tol=1e-14))


def _number(value: Any) -> float | None:
    if isinstance(value, str) and _DECIMAL.fullmatch(value.strip()):
        return float(value) if "." in value else int(value)
    return value if is_number(value) else None


def _tight(text: str) -> str:
    return _SPACE_AT_PUNCTUATION.sub(r"\1", fold(text))


def _moment(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text) if _DATE.match(text) else None
    except ValueError:
        return None


def _within(low: Any, high: Any, actual: Any) -> bool:
    if isinstance(low, str) or isinstance(high, str):
        # Cut to the bound's length, so that noon on the last day is still inside.
        return isinstance(actual, str) and actual >= (low or "") and (high is None or actual[: len(high)] <= high)
    number = _number(actual)
    return number is not None and (low is None or low <= number) and (high is None or number <= high)


def _resembles(expected: str, actual: str) -> bool:
    from rapidfuzz import fuzz, utils

    wanted, given = (set(re.findall(r"\d+(?:\.\d+)?", text)) for text in (expected, actual))
    if wanted - given and given - wanted:  # One digit is a small edit and a different fact.
        return False
    return fuzz.token_set_ratio(expected, actual, processor=utils.default_process) >= FUZZY_SCORE
