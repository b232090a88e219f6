"""Dates and times as cases and tools write them."""

import re
from datetime import date, datetime, time, timedelta

Moment = datetime | date | time

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_RELATIVE = re.compile(rf"({'|'.join([*_NAMED_DAYS, *_WEEKDAYS])}) ?(?:([+-]) ?(\d{{1,4}}))?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"\d\d?:\d\d")


def today() -> date:
    return date.today()


def relative_day(text: object) -> date | None:
    """`tomorrow`, `today+3` or `friday`, which is the first one after today."""
    match = _RELATIVE.fullmatch(text.strip().lower()) if isinstance(text, str) else None
    if match is None:
        return None
    word, sign, days = match.groups()
    ahead = _NAMED_DAYS[word] if word in _NAMED_DAYS else (_WEEKDAYS.index(word) - today().weekday() - 1) % 7 + 1
    return today() + timedelta(ahead + (int(sign + days) if days else 0))


def moment(text: object) -> Moment | None:
    """An ISO 8601 date, time of day, or both."""
    if not isinstance(text, str):
        return None
    text = text.strip().upper().replace(" UTC", "Z")
    try:
        if _DATE.match(text):
            return date.fromisoformat(text) if _DATE.fullmatch(text) else datetime.fromisoformat(text)
        return time.fromisoformat(text if text[2] == ":" else f"0{text}") if _TIME.match(text) else None
    except ValueError:
        return None


def compare(given: Moment, bound: Moment) -> int | None:
    """Negative if `given` is earlier, zero if the same, and None if one is a day and the other a time of day.

    What only one of them states, be it the day, the time or the zone, is set aside.
    """
    kinds = {type(given), type(bound)}
    if kinds == {date, time}:
        return None
    one, other = _as_datetime(given), _as_datetime(bound)
    if date in kinds:
        return (one.date() - other.date()).days
    if not (one.tzinfo and other.tzinfo):
        one, other = one.replace(tzinfo=None), other.replace(tzinfo=None)
    if time in kinds:
        clock = (other + (one - other) % timedelta(1)).time()  # What the bound's clock shows at that moment.
        return (clock > other.time()) - (clock < other.time())
    return (one > other) - (one < other)


def _as_datetime(value: Moment) -> datetime:
    if isinstance(value, time):
        return datetime.combine(date(2000, 1, 1), value)
    return value if isinstance(value, datetime) else datetime.combine(value, time())
