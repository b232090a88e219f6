"""What a customer calls a parameter, and which thing it identifies."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from scanner.cases import schema, words
from scanner.cases.english import nouns
from scanner.cases.values import meanings
from scanner.cases.values.examples import description_of
from scanner.cases.values.value import Value

_TAIL = re.compile(
    r"(?<=\w) (or|per(?= night| day| unit| person)|to(?= \w)|for|in(?= \w+s$)"
    r"|of(?<!number of)(?<!num of)(?<!date of)(?<!day of)) .*"
)
_TYPE = re.compile(r"(?<!search)(?<!old)(?<!new)(?<!user) (string|strs?|list|utc|iso|input|param|(?<=type )code)$")
_ROLES = re.compile(
    r"^(?:(?:new|old|current|selected|source|target|destination|from|to|parent|updated|desired|preferred|proposed) )+"
)
_ONLY_AN_IDENTIFIER = re.compile(
    r"(^| )(ids?|uuid|identifier|(display |full )?names?|number|no|num|code|key|path|slug|index|ref)$"
)
_IDENTIFIES = re.compile(
    r"^(?:the |an? )?(?:unique |exact )?(?:ids?|identifier|name|slug) (?:of|for) (?:the |an? )?(?:\w+ )??(\w+)"
    r"(?= to | that |[.,(]|$)"
    r"|^(?:the )?(?:unique |exact )?(?!(?:new|full|display|the|unique|exact|updated|optional|short|numeric|\w+ive) )"
    r"(\w+) (?:ids?|name)\b"
)
_SUBJECT_END = re.compile(r"[.,;:(\n]| (?:to|for|that|which|where|in|on|from|with|used|whose) ")


@lru_cache(maxsize=4096)
def plain_label(name: str) -> str:
    """`files_to_add` are files, and `date_strs` are dates."""
    return _TYPE.sub("", _TAIL.sub("", words.label_of(name)))


def labelled(value: Value, name: str, parameter: Any) -> Value:
    label, description = plain_label(name), description_of(schema.plain(parameter))
    label = "source branch" if label == "head" and value.kind == "label" else label
    if value.kind in ("number", "money"):
        label = re.sub(r"^(requested|desired) (?=quantity)|(?<=quantity) (needed|\w+ed)$", "", label)
        label = meanings.UNIT_SUFFIX.sub("", label)
    if re.search(r"[a-z]_?\d+_?[a-z]", name) and value.kind != "date":  # `last_4_digits`
        said = words.spoken(name)
    else:
        said = re.sub("zip$", "zip code", words.spoken(label)) if len(label) > 1 else subject_of(description) or name
    owner = re.sub(r"(?<=\w{4}) address$", "", label) if value.kind == "id" else label  # `wallet_address`
    noun = "element" if label == "selector" else identified_by(owner, description)
    noun = "user" if label.endswith("username") else noun
    if value.kind == "id" and re.fullmatch("[b-df-hj-np-tv-xz]{4,}", noun):  # A catalogue's, as `tmdb_id` is.
        said, noun = f"{noun.upper()}{said.removeprefix(noun)}", ""
    if value.kind == "query" and str(value.value).endswith("?"):
        value = replace(value, kind="question", expected=None)
    if value.kind in ("choice", "word") and nouns.noun_of(noun) in nouns.PEOPLE and label.endswith("name"):
        value = replace(value, kind="person", said=value.said.title())
    return replace(value, label=said, noun="" if noun in ("title", "subject") else noun.removesuffix(" title"))


def identified_by(label: str, description: str) -> str:
    """`order` for an `order id`, or for an `id` that is described as the order's."""
    noun = words.singular(_ONLY_AN_IDENTIFIER.sub("", _ROLES.sub("", label))) or "source" * (label == "source id")
    if noun in ("", "user") and (found := _IDENTIFIES.match(description.lower())):
        stated = found[1] or found[2]
        if not noun or stated in nouns.PEOPLE:
            noun = "" if stated in nouns.ANYTHING else stated
    if {*noun.split()} <= nouns.PEOPLE:  # A `manager_employee_id` is a manager's.
        noun = noun.partition(" ")[0]
    return noun and words.spoken(noun)


def subject_of(description: str) -> str:
    """`The radius of the coil, in meters` gives `radius of the coil`."""
    opening = _SUBJECT_END.split(description.lower())[0]
    return re.sub(r"^(the|an?) ", "", opening.strip()) if re.fullmatch(r"\w[\w /-]{0,58}", opening) else ""
