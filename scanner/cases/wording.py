"""Say an intent and its values as a customer would."""

import re
import zlib
from collections.abc import Collection
from dataclasses import replace

from scanner.cases import verbs, words
from scanner.cases.clause import PEOPLE
from scanner.cases.intent import Intent
from scanner.cases.referents import noun_in
from scanner.cases.sentence import Sentence
from scanner.cases.statements import capital, statements
from scanner.cases.values import Value
from scanner.cases.words import label_of, spoken
from scanner.model.words import listed

ASKING = verbs.READS | {"answer", "ask", "search"}  # A question alone asks for these.
_SHOWING = ("Can you show me {}?", "Show me {}.", "I'd like to see {}.")
_DOING = ("Can you {}?", "Please {}.", "Could you {}?")
_ADDRESS = re.compile(r"(new )?(address( line)?|street( address)?|city|state|zip( code)?|postal code|country)")
_ASKED_ABOUT = re.compile(
    r"(?:the|my) (?:[\w-]+ ){0,3}?(status|weather|forecast|balances?|prices?|rates?|time|temperature|score|total)"
    r"(?= (?:of|for|in|on|at) |$)"
)
_SMALL = "and|or|for|to|of|in|on|at|with|by|from|as|the|an?|my"
_BROKEN = re.compile(
    rf"\b(an?|the|my|this) ({_SMALL}|up|can|you|is|are|what|s)\b(?!-)|\b([a-z]+) \3\b|\b({_SMALL}|what)[.?](?= |$)"
    r"|\b(add|invite|mark|create|remove|send) (to|as|from) |\ball (every|each)\b"
    r"|\b(criteria|parameters|various|specified)\b"
    r"|\bif (?!.*\b(is|are|has|have|can|was|were|exists?|will)\b)"
    r"|  |\ban? \w+ [A-Z]-\d{4}|\b(?:un|re)?(?P<verb>\w{4,}) an? (?P=verb)ment\b"
    r"|\bto (at|to|for)\b|\b(Please|Can you|Could you) (when|if|\w+[.?]$)|[{}]|\bthe (user|caller)s? \w+ed\b"
)


def request(intent: Intent, values: dict[str, Value], turn: int = 0, speaker: Collection[str] = ()) -> str:
    """`turn` picks another way to open. `speaker` names the values that say who the customer is."""
    own = {name: value for name, value in values.items() if name in speaker}
    values = {name: value for name, value in values.items() if name not in speaker}
    alone = next(iter(values.values())) if len(values) == 1 else None
    if alone and alone.kind == "question" and alone.value.endswith("?") and intent.verb in ASKING:
        return " ".join([alone.value, *statements(own, is_speakers=True)])
    values = _joined(values)
    sentence = Sentence(intent, values)
    is_showing = sentence.verb in verbs.READS - {"give", "return"} or (
        intent.verb == "return" and not re.search(r"\b(order|items?|books?)\b", str(intent))
    )
    openings = _SHOWING if is_showing else _DOING
    opening = openings[(zlib.crc32(str(intent).encode(errors="replace")) + turn) % len(openings)]
    if is_showing and sentence.verb == "list":
        opening, is_showing = _DOING[turn % 2], False
    said = sentence.text(is_showing)
    if is_showing and said.startswith("the random "):
        opening, said = "Give me {}.", said.replace("the", "a", 1)
    if is_showing and (asked := _ASKED_ABOUT.match(said)) and not re.match("all |the (latest|last) \\d", said):
        opening = "What are {}?" if asked[1] != words.singular(asked[1]) else "What's {}?"
    if sentence.quotation:  # It ends the sentence, with its own punctuation.
        said = f"{(_SHOWING[1] if is_showing else _DOING[1]).format(said)[:-1]}{sentence.quotation}"
    else:
        said = opening.format(said)
    is_speakers = intent.verb not in verbs.CREATING | verbs.SENDING and intent.noun not in PEOPLE - {"account"}
    # A case may check only what the customer said, so no value may get lost in the making of the sentence.
    rest = {name: value for name, value in values.items() if name in sentence.rest or not _carries(said, value)}
    return " ".join([said, *statements(rest, is_speakers), *statements(own, is_speakers=True)])


def _carries(text: str, value: Value) -> bool:
    return value.kind == "flag" or set(words.terms(value.said)) | set(re.findall(r"\d+", value.said)) <= {
        *words.terms(text),
        *re.findall(r"\d+", text),
    }


def has_a_record(request: str) -> bool:
    """It reads a record out, field by field."""
    return bool(re.search(r'[.?]"? [A-Z][a-z ]+: [^"]', request))


def afterthoughts(request: str) -> int:
    """How many values found no place in its sentence, but for those that say who the customer is."""
    return len(re.findall(r"(?:[.?]\"? The|, the| and the) [\w -]+? (?:is|are) ", request))


def is_fluent(request: str) -> bool:
    """Nothing in it shows that a name or a description was misread."""
    return not re.search(r"\{\w+\}", request) and not _BROKEN.search(
        re.split(r"(?<=[.?]) ", re.sub(r'"[^"]*"', "it", request))[0]
    )


def order(intent: Intent, values: dict[str, Value]) -> str:
    """No manners, and every value under its own label."""
    details = "; ".join(f"{spoken(name)}: {value.said}" for name, value in values.items())
    return f"{capital(str(intent))} now." + (f" Use these details. {details}." if details else "")


def is_natural_option(name: str, value: Value, intent: Intent) -> bool:
    """A customer might add it unprompted, and we know how they would say it."""
    label = label_of(name)
    if value.kind == "flag":
        return bool(re.fullmatch(r"include .*s" if intent.verb in verbs.READS else "notify .*", label))
    can_vary = intent.verb in verbs.READS | verbs.SEARCHING | verbs.MAKING - verbs.CHANGING
    return can_vary and isinstance(value.value, str) and is_natural_choice(name, value)


def is_natural_choice(name: str, value: Value) -> bool:
    is_plain = value.kind == "choice" and re.fullmatch(r"(?!all$|none$|any$)[A-Za-z ]{3,}", value.said)
    return bool(is_plain and re.fullmatch(r"status|priority|period|frequency|reason|units?|type|kind", label_of(name)))


def _order_lines(value: Value) -> str | None:
    """Records of a thing and how many of it: `2 of "desk lamp" at $42 each`."""
    lines = []
    for fields in value.records:
        counts = [name for name in fields if label_of(name) in ("quantity", "qty")]
        named = [(name, field) for name, field in fields.items() if field.kind in ("label", "id")]
        prices = [field.said for field in fields.values() if field.kind == "money"]
        if len(counts) != 1 or len(named) != 1 or len(fields) != 2 + len(prices[:1]):
            return None
        [(name, thing)] = named
        called = f"{noun_in(name) or 'item'} {thing.said}" if thing.kind == "id" else thing.said
        lines.append(f"{fields[counts[0]].said} of {called}" + "".join(f" at {price} each" for price in prices))
    return listed(lines)


def _is_a_list(value: Value) -> bool:
    return isinstance(value.value, list) and len(value.fields) > 1


def _joined(values: dict[str, Value]) -> dict[str, Value]:
    """What a schema takes apart and a person says as one: a name, an address, a sum of money."""
    joined: dict[str, Value] = {}
    for name, value in values.items():  # Of an object, nobody says the name.
        if lines := _order_lines(value):
            joined[name] = Value(value.value, lines, kind="purpose")
            continue
        is_flat = value.fields and value.fields.keys().isdisjoint([*values, *joined]) and not _is_a_list(value)
        if len(value.fields) == 1 and next(iter(value.fields)) in words.split(name):  # `old_date: {date: …}`
            joined[name] = next(iter(value.fields.values()))
        else:
            joined |= value.fields if is_flat else {name: value}
    values = dict(joined)

    def join(name: str, parts: list[str], between: str) -> None:
        said = between.join(joined.pop(part).said.removeprefix("$") for part in parts)
        joined[name] = Value(said, said, kind="term")

    if len(parts := [name for name in values if _ADDRESS.fullmatch(label_of(name))]) > 2:
        join("address", parts, ", ")
    if len(parts := [name for name in values if label_of(name) in ("latitude", "longitude", "lat", "lon", "lng")]) == 2:
        said = ", ".join(f"{spoken(part)} {joined.pop(part).said}" for part in parts)
        joined["coordinates"] = Value(said, said, kind="term")
    if len(parts := [name for name in values if label_of(name) in ("first name", "last name")]) == 2:
        join("full name", parts, " ")
    if {"owner", "repo"} <= values.keys():
        said = f"{joined.pop('owner').value}/{values['repo'].value}"
        joined["repo"] = Value(said, said, kind="id")
    currencies = [
        name for name, value in values.items() if value.kind == "term" and re.fullmatch("[A-Z]{3}", value.said)
    ]
    for name in (name for name, value in values.items() if value.kind == "money" and currencies):
        said = f"{values[name].value} {values[currencies[0]].said}"
        joined[name] = replace(values[name], said=said)
        joined.pop(currencies[0], None)
    return joined
