"""The short sentences that follow a request, for the values that found no place in it."""

import re

from scanner.cases import words
from scanner.cases.english import nouns
from scanner.cases.values.value import Value
from scanner.model.words import listed

_SPEAKER = f"(?:{'|'.join(sorted(nouns.SPEAKERS))})"
_OWN = re.compile(
    rf"({_SPEAKER}( \w+)? )?(email( address)?|phone( number)?|(first|last|full) name|zip code|date of birth|ssn.*)"
    rf"|{_SPEAKER} (ID|number|name)|ID number"
)
_WISHES = words.wordset("use send notify allow enable create add skip ignore exclude include download")


def statements(values: list[Value], is_speakers: bool) -> list[str]:
    apart = [_sentence(value) for value in values]
    clauses = [_clause(value, is_speakers) for value, sentence in zip(values, apart, strict=True) if not sentence]
    sentences = filter(None, [*apart, listed(clauses)])
    return [capital(text) + ("" if text.endswith(('?"', '."', ".", "?")) else ".") for text in sentences]


def _sentence(value: Value) -> str | None:
    if value.kind == "flag":
        return _wish(value.label, value.value)
    if value.kind in ("object", "text", "code"):
        return f"{value.label}: {value.said}"
    if value.kind == "question":
        return value.text
    if value.kind == "reason" and value.source == "typical":
        return value.said
    if value.label.endswith("reason"):
        return f"reason: {value.said}"
    if "payment method" in value.label:
        return f"use {'payment method ' * (value.kind == 'id')}{value.said}"
    if re.fullmatch(r"(sort|order|group)( by)?", value.label):
        return f"{value.label.replace('order', 'sort').removesuffix(' by')} by {value.said}"
    return f"{value.label} {value.said}" if value.label in ("cc", "bcc") else None


def _clause(value: Value, is_speakers: bool) -> str:
    label = value.label
    is_plural = nouns.is_plural(label) and not label.startswith("number")
    if is_plural and value.kind == "number":
        return f"the number of {label.removeprefix('total ')} is {value.said}"
    if is_plural and not (label.endswith("digits") or (isinstance(value.value, list) and len(value.value) > 1)):
        label, is_plural = words.singular(label), False
    if is_speakers and is_the_customers(value):
        label = label if label.endswith(("ID", "r number", "user name")) else re.sub(f"^({_SPEAKER}|full) ", "", label)
        return f"my {re.sub('phone$', 'phone number', label)} is {value.said}"
    return f"the {label} {'are' if is_plural else 'is'} {value.said}"


def is_the_customers(value: Value) -> bool:
    return bool(_OWN.fullmatch(value.label))


def is_a_wish(value: Value) -> bool:
    """A flag that a customer could put into words."""
    return not _wish(value.label, True).startswith("turn ")


def _wish(label: str, wanted: bool) -> str:
    first, _, others = label.partition(" ")
    if others and first in ("include", "with", "get", "show", "return"):
        return f"include the {others}" if wanted else f"leave out the {others}"
    if others and first in _WISHES:
        return f"{'' if wanted else 'do not '}{first} the {others}"
    return f"turn {label} {'on' if wanted else 'off'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
