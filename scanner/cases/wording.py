"""Say an intent and its values as a customer would."""

import re
import zlib
from collections import Counter
from dataclasses import replace

from scanner.cases import words
from scanner.cases.intent import READS, VERBS
from scanner.cases.values import Value, label_of
from scanner.model.words import listed

_ASKING = ("Can you show me {}?", "I'd like to see {}.", "Could you look up {}?")
_DOING = ("Can you {}?", "Please {}.", "I need you to {}.")
_CREATING = words.wordset("create add make register open start generate")
_CHANGING = words.wordset("update modify change set edit")
_SETTLED = "\0"  # Stands for the spaces around a value, so that no later pattern takes it for prose.
_VAGUE = r"(?:specific|specified|given|particular|certain|provided|selected|chosen|desired|existing|whole)"
_PREPOSITION = r"(?:for|of|in|on|at|from|to|with|within|about|between|near|into|during|over)"
_GENERIC = words.wordset("id ids identifier name names number code key path")
_PLACES = "location|city|place|area|region"
_SYNONYMS = {"place": f"{_PLACES} state country", "date": "date range period", "time": "time"}
_SELF = r"\b(?:the|an?) (?:current |authenticated |logged-in )?(?:user|customer|caller)"
_OWN = re.compile(r"(customer |user )?(email( address)?|phone( number)?|(first|last|full) name|zip( code)?|dob)")
_SPELLED = {
    "id": "ID",
    "ids": "IDs",
    "url": "URL",
    "urls": "URLs",
    "arn": "ARN",
    "ip": "IP",
    "sku": "SKU",
    "num": "number of",
    "max": "maximum",
    "min": "minimum",
    "qty": "quantity",
    "msg": "message",
    "dir": "folder",
    "dob": "date of birth",
    "lat": "latitude",
    "lon": "longitude",
    "lng": "longitude",
    "lang": "language",
}
_STARTS = words.wordset("from start origin source departure pickup begin since")
_ENDS = words.wordset("to end destination target arrival dropoff until")


def request(intent: str, values: dict[str, Value], turn: int = 0) -> str:
    """`turn` picks another way to open."""
    rest = dict(values)
    phrase = _with_slots_filled(_without_parameter_list(intent, values), rest)
    phrase = _personal(_with_values_attached(phrase, rest))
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
    return " ".join(parts).replace("of of", "of").removesuffix(" of").removeprefix("the ") or name


def mentions(intent: str, name: str) -> bool:
    """The intent speaks of "a given city", so that a request without one would be odd."""
    noun = _noun(name)
    return bool(noun and re.search(rf"\b(?:an?|{_VAGUE}) (?:\w+ )?{re.escape(noun)}\b", intent, re.IGNORECASE))


def _noun(name: str) -> str:
    return " ".join(word for word in label_of(name).split() if word not in _GENERIC)


def _without_parameter_list(intent: str, values: dict[str, Value]) -> str:
    """Drop an ending that only announces the parameters, such as "for a given state and year"."""
    kinds = [value.kind for value in values.values()]
    nouns = set(words.terms(" ".join([*values, *(_SYNONYMS.get(kind, "") for kind in kinds)])))
    if values:
        intent = re.sub(r" from one \w+ to another", "", intent)
    if "place" in kinds:
        intent = re.sub(r" between two (cities|locations|places|points|airports)", "", intent)
    ending = re.search(rf" {_PREPOSITION} (?:(?! {_PREPOSITION} ).)*$", intent)
    if ending and re.search(r",| and | or |^ with an? ", ending[0]) and nouns.intersection(words.terms(ending[0])):
        others = set(words.terms(re.sub(_VAGUE, "", ending[0]))) - nouns
        if not others or (re.search(_VAGUE, ending[0]) and len(others) <= 3):
            return re.sub(r" (associated|related|linked)$", "", intent[: ending.start()])
    return intent


def _with_slots_filled(intent: str, rest: dict[str, Value]) -> str:
    """`cancel an order` becomes `cancel order A-1001`. A value that finds its place leaves `rest`."""
    verb = intent.partition(" ")[0]
    for name, value in list(rest.items()):
        if not (slot := _slot(intent, name, value)):
            continue
        before, after = intent[: slot.start()], intent[slot.end() :]
        is_object = not re.search(rf" {_PREPOSITION} ", before)
        if verb in _CHANGING and is_object and after.startswith((" of ", " for ", " on ")):
            rest[name] = replace(value, called=f"new {spoken(name)}")
            continue
        if verb in _CREATING and is_object and not after.startswith(" to "):
            if not label_of(name).endswith("name"):
                continue
            filled = f"{slot[0]} called {value.said}"
        elif value.kind in ("place", "date", "name"):
            filled = value.said
        else:
            filled = f"{'' if value.kind == 'id' else 'the '}{slot['thing']} {value.said}"
        intent = before + filled.replace(" ", _SETTLED) + after
        del rest[name]
    tail = r"[a-z -]+" if rest else rf"(?:{_PLACES}|date|time)"
    intent = re.sub(rf" (?:for|in|on|at|with|within|over|during|under) (?:(?:an?|the) )?{_VAGUE} {tail}$", "", intent)
    intent = re.sub(rf"\ban? {_VAGUE} (?!one\b)(?=(\w))", lambda match: "an " if match[1] in "aeio" else "a ", intent)
    return re.sub(rf"\b{_VAGUE} (?!one\b)", "", intent)


def _slot(intent: str, name: str, value: Value) -> re.Match[str] | None:
    noun = re.escape(_noun(name))
    if value.kind == "place" and re.fullmatch(_PLACES, noun):
        noun = _PLACES
    if not noun or value.kind in ("flag", "number", "choice", "object", "list", "text"):
        return None
    determiner = rf"(?:(?:an?|the|one) (?:(?:{_VAGUE}|single) )*|{_VAGUE} )"
    thing = rf"(?P<thing>(?:(?!{_PREPOSITION} |and |or |an? |the )[\w.-]+ ){{0,2}}(?:{noun}))(?: (?:id|name|number))?"
    return re.search(rf"\b{determiner}{thing}(?=$|'s |,(?!.* or )| (?:{_PREPOSITION}|and|as) )", intent, re.IGNORECASE)


def _with_values_attached(phrase: str, rest: dict[str, Value]) -> str:
    """CasePaths, dates, a query and a first id read better in the sentence than after it."""
    kinds = Counter(value.kind for value in rest.values())
    if " between " in phrase or kinds["place"] > 2 or any("address" in name for name in rest):
        return phrase
    taken = set(re.findall(r"\b(?:from|to) ", phrase))
    for name, value in sorted(rest.items(), key=lambda item: _position(item[0])):
        lead = None if value.called else _lead(name, value, phrase, is_one_of_two=kinds[value.kind] > 1)
        if lead and taken.isdisjoint([f"{lead} ", (lead, value.kind)]):
            taken.add((lead, value.kind))
            phrase += f" {lead} {value.said}".replace(" ", _SETTLED)
            del rest[name]
    return phrase


def _position(name: str) -> int:
    parts = set(words.split(name))
    return 0 if parts & _STARTS else 1 if parts & _ENDS else 2


def _lead(name: str, value: Value, phrase: str, is_one_of_two: bool) -> str | None:
    parts = set(words.split(name))
    if value.kind in ("place", "date", "time", "name"):
        if (is_one_of_two or value.kind == "place") and parts & (_STARTS | _ENDS):
            return "from" if parts & _STARTS else "to"
        return {"place": "in", "date": "on", "time": "at"}.get(value.kind) if len(parts) == 1 else None
    if value.kind == "id" and label_of(name).endswith(" id") and _noun(name) not in phrase.lower():
        return None if " for " in phrase or _SETTLED in phrase else f"for {spoken(_noun(name))}"
    if value.kind == "text" and re.fullmatch(r"(search )?(query|q|keyword|term)", label_of(name)):
        return ("matching" if " for " in phrase else "for") if re.search(r"search|^find", phrase) else None
    return None


def _personal(phrase: str) -> str:
    """The description's "the user" is the one who speaks."""
    phrase = re.sub(rf"(?:{_SELF}|\buser|\bcustomer)['’]s\b|\byour\b", "my", phrase)
    phrase = re.sub(rf"{_SELF}(?=$| {_PREPOSITION} | an? )", lambda m: m[0] if m[0][0] == "a" else "me", phrase)
    return re.sub(r"^(find|get) (?=(user|customer) id)", r"\1 my ", phrase).replace(_SETTLED, " ")


def _definite(things: str) -> str:
    things = re.sub(r"^((an?|the) )?list of |^for ", "", things)
    is_bare = re.match(r"(current|latest|available|detailed|historical|top|recent|details|contents?|status)\b", things)
    return f"the {things}" if is_bare and not things.startswith("detailed") else things


def _statements(values: dict[str, Value]) -> list[str]:
    clauses = [_clause(name, value) for name, value in values.items() if value.kind not in ("flag", "object")]
    sentences = [listed(clauses[start : start + 3]) for start in range(0, len(clauses), 3)]
    sentences += [f"for the {spoken(name)}, use {v.said}" for name, v in values.items() if v.kind == "object"]
    if wishes := [_wish(name, value.value) for name, value in values.items() if value.kind == "flag"]:
        sentences.append(listed(wishes))
    return [text[0].upper() + text[1:] + ("" if text.endswith(('?"', '."')) else ".") for text in sentences]


def _clause(name: str, value: Value) -> str:
    label = value.called or ("search" if name == "q" and value.kind == "text" else spoken(name))
    if value.kind == "number" and re.fullmatch(r"limit|count|top [kn]|(maximum|number of) (results|items)", label):
        return f"I want {value.said} result{'' if value.value == 1 else 's'} at most"
    if label in ("to", "from", "cc", "bcc"):
        return f"it goes {label} {value.said}" if label in ("to", "from") else f"{label} {value.said}"
    label = "sort by" if label == "sort" else label
    if re.search(r" (by|with|after|before|since)$", label):
        return (
            f"{label} {value.said}"
            if label.startswith(("sort", "order", "group"))
            else f"I want it {label} {value.said}"
        )
    if value.kind == "choice" and label in ("action", "operation", "type") and value.said.partition(" ")[0] in VERBS:
        return f"I want to {value.said}"
    is_plural = (
        re.search(r"[^sui]s$", label) and not value.called and not label.startswith(("number", "maximum", "minimum"))
    )
    if is_plural and value.kind == "number" and not label.startswith("total"):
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
