"""Words in identifiers and prose."""

import hashlib
import re
from functools import lru_cache

from scanner.model.words import words_of

_ENDING = re.compile(r"(?<=...)(ations?|ions?|ments?|ing|ies|ied|ed|es|(?<!s)s|e|y)$")
_DIGIT, _RUNS = re.compile(r"\d"), re.compile(r"\d+|\D+")
_ACRONYMS = (
    "id url arn ip sku cvv pin api pdf sql faq pto vpn crm sms qr csv html ai cpu dns ssid hr sec ui vat kyc css "
    "http gpu kpi"
)
_SPELLED = {
    **{word + ending: word.upper() + ending for word in _ACRONYMS.split() for ending in ("", "s")},
    **{name.lower(): name for name in "GitHub GitLab Google Gmail Slack Jira Spotify YouTube Notion Reddit".split()},  # noqa: SIM905
    **{name.lower(): name for name in "Wikipedia Twitter Telegram Discord WhatsApp LinkedIn Python Docker".split()},  # noqa: SIM905
    "num": "number of",
    "max": "maximum",
    "min": "minimum",
    "qty": "quantity",
    "msg": "message",
    "dir": "folder",
    "src": "source",
    "dest": "destination",
    "dst": "destination",
    "freebusy": "availability",
    "dob": "date of birth",
    "lat": "latitude",
    "lon": "longitude",
    "lng": "longitude",
    "lang": "language",
    "doc": "document",
    "curr": "current",
    "freq": "frequency",
    "kb": "knowledge base",
    "db": "database",
    "config": "configuration",
    "repo": "repository",
    "promo": "promotion",
    "pr": "pull request",
    "prs": "pull requests",
    "org": "organization",
    "env": "environment",
    "cmd": "command",
    "img": "image",
    "tx": "transaction",
    "txn": "transaction",
    "acct": "account",
    "appt": "appointment",
    "emp": "employee",
    "cust": "customer",
    "prod": "product",
    "acc": "account",
    "po": "purchase order",
    "dept": "department",
    "req": "request",
    "addr": "address",
    "amt": "amount",
    "desc": "description",
    "wifi": "Wi-Fi",
    "datetime": "date and time",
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
    found = words_of(name)
    return [part for word in found for part in _RUNS.findall(word)] if _DIGIT.search(name) else list(found)


@lru_cache(maxsize=4096)
def label_of(name: str) -> str:
    return " ".join(word for word in split(name) if not word.isdigit())


def spoken(name: str) -> str:
    """`max_qty` is said "maximum quantity"."""
    said = " ".join(_SPELLED.get(word, word) for word in words_of(name))
    said = re.sub(r"\baddress ?(\d)", r"address line \1", said)
    return re.sub(r"\bof of\b", "of", said).removesuffix(" of").removeprefix("the ") or name


def uncapitalized(sentence: str) -> str:
    """For use inside another. An acronym keeps its capitals."""
    return sentence if sentence[1:2].isupper() else sentence[:1].lower() + sentence[1:]


@lru_cache(maxsize=4096)
def singular(phrase: str) -> str:
    if phrase.endswith(("series", "species")):
        return phrase
    if phrase.endswith(("people", "children")):
        return phrase.replace("people", "person").replace("children", "child")
    return re.sub(
        r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<=\w\w)(?<![sui])(?<!new)(?<!alia)(?<!canva)s$",
        "",
        re.sub(r"(?<=..[^aeiouv])ies$", "y", phrase),
    )


def plural(phrase: str) -> str:
    if singular(phrase) != phrase:
        return phrase
    if re.search(r"(?<!s)is$", phrase):  # KPIs
        return phrase
    if phrase.endswith("person"):
        return phrase.removesuffix("person") + "people"
    return f"{phrase}es" if re.search(r"(s|x|sh|ch)$", phrase) else re.sub(r"(?<=[^aeiou])y$", "ie", phrase) + "s"


@lru_cache(maxsize=4096)
def root(word: str) -> str:
    """Enough of a stem for `refunds`, `refunded` and `refund` to meet."""
    return _ENDING.sub("", word)


def terms(text: str) -> list[str]:
    return [root(word) for word in split(text) if word not in _STOP and not word.isdigit()]


def mentions(text: str, word: str) -> bool:
    """`dir` is found in "directory", and `trades` in "trading"."""
    stems = {root(word), root(_SPELLED.get(word, word).lower().rpartition(" ")[2])}
    return any(term == stem or (len(stem) > 2 and term.startswith(stem)) for term in _roots(text) for stem in stems)


@lru_cache(maxsize=256)
def _roots(text: str) -> frozenset[str]:
    return frozenset(map(root, [*split(text), *re.findall(r"\w+", text.lower().replace("-", ""))]))


def slug(text: str) -> str:
    return "-".join(word for word in split(text) if word.isascii())[:40].strip("-")


def short_digest(text: str) -> str:
    """Tells apart ids and file names that would otherwise be the same."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
