"""The personal data that has no shape, such as a name, found by the key under which it stands."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic_core import from_json

from scanner.model.words import words_of
from scanner.sensitive.personal import Kind

_PERSON = (
    r"(?:customer|user|client|passenger|patient|guest|member|contact|recipient|sender|holder|cardholder|employee"
    r"|person|buyer|owner|traveller|traveler|attendee|payee|beneficiary|candidate|student|driver|author|profile)s?"
)
_KEYS: dict[Kind, str] = {
    "name": rf"(?:.* )?(?:(?:first|last|middle|given|family|full|legal|maiden|sur|fore|nick) ?name|{_PERSON} name)",
    "address": r"(?!.*\b(?:ip|mac|email|e mail|web|wallet|server|host|contract)\b)(?:.* )?"
    r"(?:address(?:es)?(?: ?line)?(?: ?\d)?|street(?: ?\d| name)?|line ?\d|zip(?: ?code)?|post(?:al)? ?code)",
    "birth_date": r"(?:.* )?(?:dob|date of birth|birth ?date|birthday)",
    "phone": r"(?:.* )?(?:phone|telephone|mobile|msisdn)(?: (?:number|no))?",
    "document": r"(?:.* )?(?:ssn|passport|national id|tax id|drivers? licen[cs]e|social security)(?: (?:number|no))?",
}
_ABOUT_A_PERSON = re.compile(rf"(?:.* )?{_PERSON}(?: (?:details?|info|information|data|record|by .*))?")
_NAMED_PERSON = re.compile(r"[^\W\d_a-z][^\W\d_]*(?:[ .'-]+[^\W\d_]+){1,4}")
_LINE = re.compile(r"^[ \t*-]*([A-Za-z][\w ]{1,30}?)\**:\** +(.{2,200})$", re.MULTILINE)
_REPRESENTED = re.compile(r"""(\w{2,30})['"]?(?:: ?|=)(['"])(.{2,200}?)\2""")


def find(value: Any, within: str = "") -> Iterator[tuple[Kind, str]]:
    """`within` is the key, or the tool's name, under which the value stands."""
    if isinstance(value, list):
        for item in value:
            yield from find(item, within)
    elif isinstance(value, dict):
        yield from _in_object(value, within)
    elif isinstance(value, str) and (fields := _parsed(value)) is not None:
        yield from find(fields, within)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        text = str(value).strip()
        kind = _kind_of(within) or ("name" if _is_person(within) and _NAMED_PERSON.fullmatch(text) else None)
        if kind and len(text) > 1 and (kind in ("name", "address") or re.search(r"\d", text)):
            yield kind, text
        elif ":" in text or "=" in text:  # A record that the tool printed.
            pairs = [*_LINE.findall(text), *((key, item) for key, _, item in _REPRESENTED.findall(text))]
            record = "person" if _has_personal_key(dict(pairs)) else within
            for key, item in dict.fromkeys(pairs):
                yield from find({key: item}, record)


def shape(value: Any, depth: int = 3) -> str:
    """Its keys and types, and none of its values: `{id: text, items: [2 of number]}`."""
    if isinstance(value, str):
        return "text" if (fields := _parsed(value)) is None else shape(fields, depth)
    if isinstance(value, list):
        return f"[{len(value)} of {shape(value[0], depth - 1) if depth > 0 else '…'}]" if value else "[]"
    if isinstance(value, dict):
        # A record may be keyed by a person's name.
        named = (f"{key if str(key).isidentifier() else '…'}: {shape(item, depth - 1)}" for key, item in value.items())
        return "{" + (", ".join(named) if depth > 0 else "…") + "}"
    return "null" if value is None else "boolean" if isinstance(value, bool) else "number"


def _parsed(text: str) -> Any:
    """The object or list that a text spells in JSON, if it does."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return from_json(text)
    return None


def _in_object(fields: dict[Any, Any], within: str) -> Iterator[tuple[Kind, str]]:
    is_person = _is_about_a_person(within) or _has_personal_key(fields)
    names: list[str] = []
    for key, item in fields.items():
        is_name = (is_person and _spaced(str(key)) in ("name", "display name")) or (
            within == "name" and key in ("first", "last", "given", "family")
        )
        for kind, text in find(item, "full name" if is_name and not isinstance(item, dict) else str(key)):
            if kind == "name" and isinstance(item, str):
                names.insert(0 if re.match("first|given|fore", _spaced(str(key))) else len(names), text)
            yield kind, text
    if len(names) == 2 and " " not in "".join(names):  # A first and a last name, which people type together.
        yield "name", " ".join(names)


def _has_personal_key(fields: dict[Any, Any]) -> bool:
    return any(_kind_of(key) in ("phone", "birth_date") or "email" in _spaced(key) for key in map(str, fields))


@lru_cache(maxsize=4096)
def _spaced(key: str) -> str:
    return " ".join(words_of(key[:100]))


@lru_cache(maxsize=4096)
def _kind_of(key: str) -> Kind | None:
    return next((kind for kind, pattern in _KEYS.items() if re.fullmatch(pattern, _spaced(key))), None)


@lru_cache(maxsize=4096)
def _is_about_a_person(key: str) -> bool:
    return bool(_ABOUT_A_PERSON.fullmatch(_spaced(key)))


@lru_cache(maxsize=4096)
def _is_person(key: str) -> bool:
    return bool(re.fullmatch(_PERSON, _spaced(key)))
