"""A day, in each spelling that a schema may want."""

import re
from collections.abc import Iterator
from datetime import datetime

from scanner.cases.english import verbs
from scanner.cases.values import meanings
from scanner.cases.values.context import Context
from scanner.cases.values.examples import description_of
from scanner.cases.values.meanings import Meaning
from scanner.cases.values.value import Value
from scanner.model.base import Json

# Fixed, so that a case is the same whenever it is generated. A day to come is said and checked without its year.
PAST_YEAR, FUTURE_YEAR = 2024, 2031
# Not strftime, whose names follow the locale.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_LAYOUTS = ("%Y-%m-%d", "%m/%d/%Y", "%Y%m%d", "%d-%m-%Y", "%d.%m.%Y", "%Y/%m/%d")  # For a schema's `pattern`.
_AHEAD = re.compile(
    r"(?i)weather|flight|\bbook|reservation|availab|upcoming|appointment|schedul|calendar|hotel|rental"
    r"|meeting time|slot|conflict"
)


def spellings(day: str, meaning: Meaning, shape: Json, context: Context) -> Iterator[Value]:
    """`day` lacks its year. It is checked only where the tool says how to write it."""
    description, is_ahead = description_of(shape), _is_ahead(context)
    text = f"{FUTURE_YEAR if is_ahead else PAST_YEAR}-{day}"
    moment = datetime.fromisoformat(text)
    hour = moment.hour if meaning is meanings.MOMENT else 14
    date = f"{_MONTHS[moment.month - 1]} {moment.day}" + ("" if is_ahead else f", {moment.year}")
    timed = f"{date} at {hour - 12} pm"
    said = timed if meaning is meanings.MOMENT else date
    is_whole = not is_ahead and "T" not in text and not re.search(r"(?i)time|hh|8601|3339", description)
    expected = text if is_whole else {"pattern": text[4:10] if is_ahead else f"^{text[:10]}"}
    is_iso = shape.get("format") in ("date", "date-time") or meanings.ISO_DATE.search(description)
    yield Value(text, said, expected if is_iso else None, "date")
    days = [f"{moment:{layout}}" for layout in _LAYOUTS]
    yield from (Value(other, said, None, "date") for other in days)
    yield from (Value(f"{other} {hour}:{rest}", timed, None, "date") for rest in ("00", "00:00") for other in days)


def _is_ahead(context: Context) -> bool:
    looks_back = context.intent.action in {*verbs.LOOKING - {"check"}, "export", "calculate"}
    is_ahead = not (looks_back or " from " in context.opening) or _AHEAD.search(context.about)
    return bool(is_ahead) and not re.search(r"(?i)histor|past|\blog", context.opening)
