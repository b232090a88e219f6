"""Say an intent and its values as a customer would."""

import re
import zlib

from scanner.cases import words
from scanner.cases.intent import READS
from scanner.cases.values import Value, label_of

_ASKING = ("Can you show me {}?", "I'd like to see {}.", "Could you look up {}?")
_DOING = ("Can you {}?", "Please {}.", "I need you to {}.")
_CREATING = words.wordset("create add make register open start generate")
_VAGUE = r"(?:specific|specified|given|particular|certain|provided|selected|requested|chosen|desired|single|existing)"
_PREPOSITION = r"(?:for|of|in|on|at|from|to|with|within|about|between|near|into|during|over)"
_GENERIC = words.wordset("id ids identifier name names number code key path")
_PLACES = "location|city|place|area|region"
_SELF = r"\b(?:the|an?) (?:current |authenticated |logged-in )?(?:user|customer|caller)"
_OWN = re.compile(r"(customer |user )?(email( address)?|phone( number)?|(first|last|full) name|zip( code)?|dob)")
_SPELLED = {
    **{"id": "ID", "ids": "IDs", "url": "URL", "urls": "URLs", "arn": "ARN", "ip": "IP", "sku": "SKU", "q": "search"},
    **{"num": "number of", "max": "maximum", "min": "minimum", "qty": "quantity", "msg": "message", "dir": "folder"},
    **{"dob": "date of birth", "lat": "latitude", "lon": "longitude", "lng": "longitude", "lang": "language"},
}
_STARTS = words.wordset("from start origin source departure pickup begin since")
_ENDS = words.wordset("to end destination target arrival dropoff until")


def request(intent: str, values: dict[str, Value], turn: int = 0) -> str:
    """`turn` picks another way to open."""
    rest = dict(values)
    phrase = _personal(_with_values_attached(_with_slots_filled(intent, rest), rest))
    verb, _, things = phrase.partition(" ")
    is_asking = verb in READS and not re.match(r"(and|or|me|up|an? (refund|credit))\b", things) and verb != "give"
    if verb == "return" and re.match(r"(some |an? )?(item|order|product)", things):
        is_asking = False
    openings = _ASKING if is_asking else _DOING
    opening = openings[(zlib.crc32(intent.encode(errors="replace")) + turn) % len(openings)]
    return " ".join([opening.format(_definite(things) if is_asking else phrase), *_statements(rest)])


def order(intent: str, values: dict[str, Value]) -> str:
    """No manners, and every value under its own label."""
    phrase = _personal(re.sub(rf"{_VAGUE} ", "", intent))
    details = "; ".join(f"{spoken(name)}: {value.said}" for name, value in values.items())
    return f"{phrase[0].upper()}{phrase[1:]} now." + (f" Use these details. {details}." if details else "")


def spoken(name: str) -> str:
    parts = [_SPELLED.get(word, word) for word in words.split(name)]
    return " ".join(parts).replace("of of", "of").removesuffix(" of") or name


def mentions(intent: str, name: str) -> bool:
    """The intent speaks of "a given city", so that a request without one would be odd."""
    noun = _noun(name)
    return bool(noun and re.search(rf"\b(?:an?|{_VAGUE}) (?:\w+ )?{re.escape(noun)}\b", intent, re.IGNORECASE))


def _noun(name: str) -> str:
    return " ".join(word for word in label_of(name).split() if word not in _GENERIC)


def _with_slots_filled(intent: str, rest: dict[str, Value]) -> str:
    """ "cancel an order" becomes "cancel order A-1001". What finds a place leaves `rest`."""
    is_creating = intent.partition(" ")[0] in _CREATING
    nouns = {noun for name in rest for noun in words.terms(name)}
    # "for a given state and year" only lists the parameters.
    listing = re.search(rf" {_PREPOSITION} (?:(?:an?|the) )?(?:(?! {_PREPOSITION} ).)*(?:,| and | or ).*$", intent)
    if listing and nouns.intersection(words.terms(listing[0])):
        others = set(words.terms(re.sub(_VAGUE, "", listing[0]))) - nouns
        if not others or (re.search(_VAGUE, listing[0]) and len(others) <= 3):
            intent = intent[: listing.start()]
    for name, value in list(rest.items()):
        slot = _slot(intent, name, value)
        if slot is None:
            continue
        is_new = is_creating and not re.search(rf" {_PREPOSITION} ", intent[: slot.start() + 1])
        if is_new and not label_of(name).endswith("name"):
            continue
        if is_new:
            filled = f"{slot[0]} called {value.said}"
        elif value.kind in ("place", "date", "name"):
            filled = value.said
        else:
            filled = f"{'' if value.kind == 'id' else 'the '}{slot['thing']} {value.said}"
        intent = (
            intent[: slot.start()] + filled.replace(" ", "\0") + intent[slot.end() :]
        )  # No later slot may match it.
        del rest[name]
    if rest:
        intent = re.sub(rf" (?:for|in|on|at|with|within|over|during) (?:(?:an?|the) )?{_VAGUE} [\w -]+$", "", intent)
    intent = re.sub(rf"\ban? {_VAGUE} (?=(\w))", lambda match: "an " if match[1] in "aeio" else "a ", intent)
    return re.sub(rf"\b{_VAGUE} ", "", intent)


def _slot(intent: str, name: str, value: Value) -> re.Match[str] | None:
    noun = re.escape(_noun(name))
    if value.kind == "place" and re.fullmatch(_PLACES, noun):
        noun = _PLACES
    if not noun or value.kind in ("flag", "number", "choice", "object", "list", "text"):
        return None
    determiner = rf"(?:(?:an?|the|one) (?:{_VAGUE} )*|{_VAGUE} )"
    thing = rf"(?P<thing>(?:(?!{_PREPOSITION} |and |an? |the )[\w.-]+ ){{0,2}}(?:{noun}))(?: (?:id|name|number))?"
    return re.search(rf"\b{determiner}{thing}(?=$|,| {_PREPOSITION} | and | as )", intent, re.IGNORECASE)


def _with_values_attached(phrase: str, rest: dict[str, Value]) -> str:
    """Places, dates and the first id read better in the sentence than after it."""
    used = set(re.findall(r"\b(from|to)[ ]", phrase))
    if re.search(r"\bbetween\b", phrase):
        return phrase
    for name, value in sorted(rest.items(), key=lambda item: _ENDS.isdisjoint(words.split(item[0])), reverse=True):
        parts = set(words.split(name))
        lead = None
        if value.kind in ("place", "date", "time"):
            usual = {"place": "in", "date": "on", "time": "at"}[value.kind] if len(parts) == 1 else None
            is_span = sum(other.kind == value.kind for other in rest.values()) > 1 or f"from {value.kind}" in used
            lead = "from" if parts & _STARTS and is_span else "to" if parts & _ENDS and is_span else usual
        elif value.kind == "id" and _noun(name) and label_of(name).endswith(" id") and " for " not in phrase:
            lead = f"for {spoken(_noun(name))}" if _noun(name) not in phrase.lower() else None
        elif value.kind == "text" and re.fullmatch(r"(search )?(query|q|keyword|term)", label_of(name)):
            lead = None if not re.match("search|find", phrase) else "about" if " for " in f"{phrase} " else "for"
        key = f"{lead} {value.kind}"
        if lead and key not in used and lead not in used:
            used.add(key)
            phrase += f" {lead} {value.said}".replace(" ", "\0")
            del rest[name]
    return phrase


def _personal(phrase: str) -> str:
    """The description's "the user" is the one who speaks."""
    phrase = re.sub(rf"(?:{_SELF}|\buser|\bcustomer)['’]s\b|\byour\b", "my", phrase)
    phrase = re.sub(rf"{_SELF}(?=$| {_PREPOSITION} | an? )", lambda m: m[0] if m[0][0] == "a" else "me", phrase)
    return phrase.replace("\0", " ")


def _definite(things: str) -> str:
    things = re.sub(r"^(an?|the) list of |^for ", "", things)
    is_bare = re.match(r"(current|latest|available|detailed|historical|top|recent|details|contents?|status)\b", things)
    return f"the {things}" if is_bare and not things.startswith("detailed") else things


def _statements(values: dict[str, Value]) -> list[str]:
    clauses = [_clause(name, value) for name, value in values.items() if value.kind != "flag"]
    sentences = [words.listed(clauses[start : start + 3]) for start in range(0, len(clauses), 3)]
    sentences += [_wish(name, value.value) for name, value in values.items() if value.kind == "flag"]
    return [text[0].upper() + text[1:] + ("" if text.endswith(('?"', '."')) else ".") for text in sentences]


def _clause(name: str, value: Value) -> str:
    label = spoken(name)
    if value.kind == "number" and re.fullmatch(r"limit|top [kn]|(maximum|number of) (results|items)", label):
        return f"I want {value.said} result{'' if value.value == 1 else 's'} at most"
    if label in ("to", "from", "cc", "bcc"):
        return f"it goes {label} {value.said}" if label in ("to", "from") else f"{label} {value.said}"
    if value.kind == "object":
        return f"for the {label}, use {value.said}"
    is_plural = re.search(r"[^sui]s$", label) and not label.startswith(("number", "maximum", "minimum"))
    if is_plural and value.kind == "number":
        return f"the number of {label} is {value.said}"
    if is_plural and value.kind == "list" and len(value.value) == 1:
        label, is_plural = re.sub("ies$", "y", label).removesuffix("s"), False
    if re.search(r"\d$| [a-z]$|^[a-z]$", label):
        return f"{label} is {value.said}"
    return f"{'my' if _OWN.fullmatch(label_of(name)) else 'the'} {label} {'are' if is_plural else 'is'} {value.said}"


def _wish(name: str, wanted: bool) -> str:
    first, _, others = (label := spoken(name)).partition(" ")
    if others and first in ("include", "with", "get", "show", "return"):
        return f"include the {others}" if wanted else f"leave out the {others}"
    if others and first in ("is", "has"):
        return f"it {first} {others}" if wanted else f"it {first} {'not' if first == 'is' else 'no'} {others}"
    if others and first in ("use", "send", "notify", "allow", "enable", "create", "add", "skip", "ignore", "exclude"):
        return f"please {label}" if wanted else f"do not {label}"
    return f"turn {label} {'on' if wanted else 'off'}"
