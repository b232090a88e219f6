"""Which thing in a description a parameter stands for."""

import re

from scanner.cases import words
from scanner.cases.intent import bare, noun_of
from scanner.cases.values import Value
from scanner.cases.words import label_of

_IDENTIFYING = words.wordset("id label path url host symbol place date email phone person word term")
_ONLY_AN_IDENTIFIER = re.compile(r"(^| )(ids?|uuid|identifier|names?|number|no|num|code|key|path|symbol|address)$")
# What a description calls a value of each kind.
_CALLED = {
    "place": "location city place area region",
    "symbol": "ticker symbol company stock security cryptocurrency asset",
    "path": "file directory folder path",
    "url": "url page webpage website site link",
    "date": "date day",
    "phone": "number",
}
_ALSO_CALLED = {
    "message": ["email", "mail"],
    "document": ["doc"],
    "repo": ["repository"],
    "playlist": ["list"],
    "reservation": ["booking"],
    "booking": ["reservation"],
}
STARTS = re.compile(r"\b(from|start(ing)?|origin|source|departure|pickup|begin|since|after|min|check ?in)\b")
ENDS = re.compile(r"\b(to|end(ing)?|destination|target|arrival|dropoff|until|stop|before|max|check ?out)\b")


def noun_in(name: str) -> str:
    """What a parameter identifies: `order` for `order_id`, and nothing for `id`."""
    return _ONLY_AN_IDENTIFIER.sub("", label_of(name).partition(" or ")[0])


def stands_for(name: str, value: Value, thing: str) -> bool:
    """The value is what the description means by "an order" or "a given city"."""
    own = noun_of(noun_in(name))
    nouns = [own, *_ALSO_CALLED.get(own, ()), *_CALLED.get(value.kind, "").split()]
    if value.kind in ("place", "date") and thing != words.singular(thing):
        return False
    return value.kind in _IDENTIFYING and noun_of(re.sub(r"(?i) (id|name)$", "", thing)) in filter(None, nouns)


def other_end(name: str, values: dict[str, Value]) -> list[str]:
    """The destination of an origin, or the last day after a first."""
    ends = [
        other for other, value in values.items() if value.kind == values[name].kind and ENDS.search(label_of(other))
    ]
    return ends[:1] if STARTS.search(label_of(name)) else []


def is_an_end(label: str) -> bool:
    return bool(STARTS.search(label) or ENDS.search(label))


def identified(thing: str, value: Value) -> str:
    if value.kind == "word":
        return f'the {bare(thing)} "{value.said}"'
    if value.kind == "term" and re.fullmatch(r"\d+[A-Z]", value.said):  # A seat.
        return f"{noun_of(thing)} {value.said}"
    if value.kind not in ("id", "label"):
        return value.said
    noun = words.singular(re.sub(r"(?i) (id|name)$|^(new|active) ", "", bare(thing)))
    noun = words.plural(noun) if isinstance(value.value, list) and len(value.value) > 1 else noun
    return f"{'the ' if value.kind == 'label' else ''}{noun} {value.said}"
