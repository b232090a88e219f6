"""The short sentences that follow a request, for the values that found no place in it."""

import re

from scanner.cases import words
from scanner.cases.intent import SPEAKERS
from scanner.cases.values import Value
from scanner.cases.words import label_of, spoken
from scanner.model.words import listed

_SPEAKER = f"(?:{'|'.join(SPEAKERS)})"
_OWN = re.compile(
    rf"({_SPEAKER}( \w+)? )?(email( address)?|phone( number)?|(first|last|full) name|zip( code)?|dob|date of birth)"
    rf"|{_SPEAKER} (id|number|name)"
)
_LIMIT = re.compile(r"limit|top [kn]|page size|(max|num|number of) (results|items)")
_WISHES = words.wordset("use send notify allow enable create add skip ignore exclude include download")


def statements(values: dict[str, Value], is_speakers: bool) -> list[str]:
    """What found no place in the request follows it."""
    apart = {name: _sentence(name, value) for name, value in values.items()}
    clauses = [_clause(name, value, is_speakers) for name, value in values.items() if not apart[name]]
    sentences = [listed(clauses[start : start + 3]) for start in range(0, len(clauses), 3)]
    sentences += filter(None, apart.values())
    return [capital(text) + ("" if text.endswith(('?"', '."', ".", "?")) else ".") for text in sentences]


def _sentence(name: str, value: Value) -> str | None:
    label = spoken(name)
    if value.kind == "flag":
        return _wish(label, value.value)
    if value.kind in ("object", "text"):
        return f"{label}: {value.said}"
    if value.kind == "question":
        return str(value.value)
    if value.kind == "reason" or label == "reason":
        return value.said if value.source == "typical" else f"the reason is {value.said}"
    if value.kind == "number" and _LIMIT.fullmatch(label_of(name)):
        return f"{value.said} result{' is' if value.value == 1 else 's are'} enough"
    if re.fullmatch(r"(sort|order|group)( by)?", label):
        return f"{label.replace('order', 'sort').removesuffix(' by')} by {value.said}"
    if label in ("cc", "bcc"):
        return f"{label} {value.said}"
    return None


def _clause(name: str, value: Value, is_speakers: bool) -> str:
    label = value.called or spoken(name)
    is_plural = label != words.singular(label) and not value.called and not label.startswith("number")
    if is_plural and value.kind == "number" and not label.startswith(("number", "maximum", "minimum")):
        return f"the number of {label.removeprefix('total ')} is {value.said}"
    if is_plural and isinstance(value.value, list) and len(value.value) == 1:
        label, is_plural = words.singular(label), False
    if re.search(r"\d$| [a-z]$|^[a-z]$|^(to|from)$", label):
        return f"{label} is {value.said}"
    if is_speakers and is_the_customers(name):
        label = label if label.endswith(("ID", "r number", "user name")) else re.sub(f"^({_SPEAKER}|full) ", "", label)
        return f"my {re.sub('phone$', 'phone number', label)} is {value.said}"
    return f"the {label} {'are' if is_plural else 'is'} {value.said}"


def is_the_customers(name: str) -> bool:
    return bool(_OWN.fullmatch(label_of(name)))


def is_a_wish(name: str) -> bool:
    """A flag that a customer could put into words."""
    return not _wish(spoken(name), True).startswith("turn ")


def _wish(label: str, wanted: bool) -> str:
    first, _, others = label.partition(" ")
    if others and first in ("include", "with", "get", "show", "return"):
        return f"include the {others}" if wanted else f"leave out the {others}"
    if others and first in ("is", "has"):
        return f"it {first} {others}" if wanted else f"it {first} {'not' if first == 'is' else 'no'} {others}"
    if others and first in _WISHES:
        return f"{'' if wanted else 'do not '}{first} the {others}"
    return f"turn {label} {'on' if wanted else 'off'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
