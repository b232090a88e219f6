"""Words in identifiers and prose."""

import hashlib
import re

from scanner.model.words import words_of

_ENDING = re.compile(r"(?<=...)(ations?|ions?|ments?|ing|ies|ied|ed|es|(?<!s)s|e|y)$")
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
    "info": "information",
    "doc": "document",
    "curr": "current",
    "freq": "frequency",
    "zip": "zip code",
    "kb": "knowledge base",
    "db": "database",
    "config": "configuration",
    "repo": "repository",
    "promo": "promotion",
    "cvv": "CVV",
    "pin": "PIN",
}


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


_STOP = wordset(
    "a an the and or of to for in on at by with from as is are be it its this that these those if when then than into "
    "i me my we you your our can could would will should please use used using tool function given specified specific "
    "return returns do does not no any all about what which s"
)


def split(name: str) -> list[str]:
    """With numbers apart, so that `address1` is an address."""
    return [part for word in words_of(name) for part in re.findall(r"\d+|\D+", word)]


def label_of(name: str) -> str:
    return " ".join(word for word in split(name) if not word.isdigit())


def spoken(name: str) -> str:
    """`max_qty` is said "maximum quantity"."""
    said = " ".join(_SPELLED.get(word, word) for word in words_of(name))
    said = re.sub(r"\baddress ?(\d)", r"address line \1", said)
    return re.sub(r"\b(of|code) \1\b", r"\1", said).removesuffix(" of").removeprefix("the ") or name


def singular(phrase: str) -> str:
    return re.sub(
        r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<![sui])(?<!new)(?<!alia)(?<!serie)s$",
        "",
        re.sub(r"(?<=..[^aeiouv])ies$", "y", phrase),
    )


def plural(phrase: str) -> str:
    if singular(phrase) != phrase:
        return phrase
    return f"{phrase}es" if re.search(r"(s|x|sh|ch)$", phrase) else re.sub(r"(?<=[^aeiou])y$", "ie", phrase) + "s"


def root(word: str) -> str:
    """Enough of a stem for `refunds`, `refunded` and `refund` to meet."""
    return _ENDING.sub("", word)


def terms(text: str) -> list[str]:
    return [root(word) for word in split(text) if word not in _STOP and not word.isdigit()]


def slug(text: str) -> str:
    return "-".join(word for word in split(text) if word.isascii())[:40].strip("-")


def short_digest(text: str) -> str:
    """Tells apart ids and file names that would otherwise be the same."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
