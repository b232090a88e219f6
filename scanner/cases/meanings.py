"""What a parameter's name says about its value. Addresses and numbers are the ones reserved for examples."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

# same: any other value is wrong. alike: the agent may reword it. free: it may recode it, as French to `fr`.
Check = Literal["same", "alike", "free"]
Kind = Literal["id", "reserved", "date", "time", "place", "name", "text", "word"]


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    check: Check
    values: tuple[str, ...]


def _meaning(kind: Kind, check: Check, values: str) -> Meaning:
    return Meaning(kind, check, tuple(values.split("|")))


EMAIL = _meaning("reserved", "same", "dana.reyes@example.com|sam.okafor@example.org|lee.novak@example.net")
URL = _meaning("reserved", "same", "https://example.com/pricing|https://example.org/guide|https://example.net/news")
DOMAIN = _meaning("reserved", "same", "example.com|example.org|example.net")
IP = _meaning("reserved", "same", "192.0.2.10|198.51.100.7|203.0.113.25")
UUID = _meaning("id", "same", "3f2b8c1e-7d4a-4e6b-9c15-0a1b2c3d4e5f|9a7c5e31-2b4d-4f68-8a0c-1e2f3a4b5c6d")
ID = _meaning("id", "same", "1001|2002|3003|4004")
DATE = _meaning("date", "free", "03-14|03-21|03-28|04-04|04-11")
MOMENT = _meaning("date", "free", "03-14T13:00:00Z|03-14T14:00:00Z|03-14T15:00:00Z|03-14T16:00:00Z")
TIME = _meaning("time", "free", "14:30|16:00|17:15")
CITY = _meaning("place", "alike", "Chicago|Denver|Seattle")
PERSON = _meaning("name", "alike", "Dana Reyes|Sam Okafor|Lee Novak")
PROSE = _meaning("text", "free", "The delivery is running two days late|Please call me back tomorrow")
TITLE = _meaning("text", "alike", "Spring launch plan|Weekly team update")
NAME = _meaning("word", "same", "aurora|birchwood|cascade|driftwood")
UNKNOWN = _meaning("word", "free", "Aurora|Birchwood|Cascade|Driftwood")
FOLDER = _meaning("word", "alike", "reports|archive")
JSON = _meaning("word", "free", '{"priority": "high"}')
QUERY = _meaning("text", "alike", "delivery times|gift cards")
SQL = _meaning("text", "alike", "SELECT name FROM customers LIMIT 5")

FORMATS = {
    "email": EMAIL,
    "uri": URL,
    "url": URL,
    "hostname": DOMAIN,
    "ipv4": IP,
    "ipv6": _meaning("reserved", "same", "2001:db8::10|2001:db8::20"),
    "uuid": UUID,
    "date": DATE,
    "date-time": MOMENT,
    "time": _meaning("time", "free", "14:30:00Z|16:00:00Z"),
    "duration": _meaning("word", "free", "PT30M|PT2H"),
}

# By how a name ends. The first that matches wins.
_TEXTS: dict[str, Meaning] = {
    "e ?mail( address| id)?|recipient|cc|bcc|attendee|sender|invitee": EMAIL,
    "url|uri|link|website|webhook|endpoint|href": URL,
    "domain( name)?|host( ?name)?": DOMAIN,
    "ip( address)?": IP,
    "(contract|wallet|token) address": _meaning("id", "same", f"0x{'4f2a9c1b' * 5}|0x{'b81d3e70' * 5}"),
    "mac address": _meaning("reserved", "same", "00:00:5e:00:53:01|00:00:5e:00:53:02"),
    "(phone|mobile|telephone|fax)( number)?": _meaning("reserved", "free", "+1 202 555 0142|+1 202 555 0178"),
    "card number": _meaning("reserved", "free", "4242 4242 4242 4242"),
    "arn": _meaning("id", "same", "arn:aws:iam::123456789012:policy/aurora|arn:aws:iam::123456789012:role/cascade"),
    "uuid|guid": UUID,
    "zip( ?code)?|post(al)? ?code": _meaning("id", "same", "60614|80202"),
    "currency( code)?": _meaning("name", "free", "USD|EUR|GBP"),
    "country code": _meaning("name", "free", "CA|JP"),
    "lang(uage)?( code)?|locale": _meaning("name", "free", "French|Spanish"),
    "(airport|iata)( code)?": _meaning("place", "free", "ORD|DEN"),
    "time ?zone|tz": _meaning("name", "same", "America/Chicago|Europe/London"),
    "ticker( symbol)?|symbol|stock( name| code)?": _meaning("name", "same", "AAPL|MSFT"),
    "(promo|coupon|discount|voucher)( code)?": _meaning("id", "same", "SPRING20|WELCOME10"),
    "sha|hash|commit|revision": _meaning("id", "same", "4f2a9c1|b81d3e7"),
    "branch( name)?|^ref|^head|^base": _meaning("word", "same", "fix-login|main"),
    "(issue|ticket|epic) key": _meaning("id", "same", "SHOP-142|SHOP-187"),
    "(project|space) key": _meaning("id", "same", "SHOP|DOCS"),
    "selector|css element": _meaning("text", "alike", "button.checkout"),
    "xpath": _meaning("text", "alike", "//button[1]"),
    "direction": _meaning("word", "free", "down|up"),
    "version": _meaning("word", "same", "2.4.1|2.5.0"),
    "sql( query| statement)?": SQL,
    "^(source |python )?code|script|snippet": _meaning("text", "alike", "print(2 + 3)"),
    "command|cmd": _meaning("text", "alike", "echo hello"),
    "id|identifier|number|num|no|code|key|reference|sku|isbn|pin|token": ID,
    "date ?time|timestamp|(start|end|due|created|updated|scheduled) (time|at)|time (min|max)": MOMENT,
    "birth ?(date|day)?|dob": _meaning("word", "free", "1988-06-02"),
    "date|day|deadline|due|since|until|before|after|check ?(in|out)|date (from|to)": DATE,
    "time": TIME,
    "month": _meaning("name", "free", "March|April"),
    "year": _meaning("name", "alike", "2022|2023"),
    "duration|time spent|period|time ?(frame|range|span)|interval|range": _meaning("word", "free", "3 months|1 year"),
    "address|street": _meaning("name", "alike", "12 Example Street, Springfield|48 Sample Avenue, Riverton"),
    "(city|town)( name)?|location|place|destination|origin|departure|arrival|area|loc": CITY,
    "country( name)?|nation(ality)?": _meaning("place", "free", "Canada|Japan"),
    "state( name)?|province|region": _meaning("place", "free", "California|Texas"),
    "(dir(ectory)?|folder|repo(sitory)?) path|dir(ectory)?|folder|cwd": FOLDER,
    "(audio|sound|wave?)( path| file)?": _meaning("word", "alike", "recordings/call.wav"),
    "pdf( path| file)?|^document|attachment": _meaning("word", "alike", "reports/contract.pdf"),
    "(image|photo|picture)( path| file)?": _meaning("word", "alike", "photos/receipt.png|photos/label.png"),
    "path|file( ?name)?|filepath": _meaning("word", "alike", "reports/summary.txt|reports/draft.txt"),
    "pattern|glob|regex": _meaning("text", "alike", "invoice"),
    "first name|given name": _meaning("name", "same", "Dana|Sam"),
    "last name|surname|family name": _meaning("name", "same", "Reyes|Okafor"),
    "user( ?name)?|login|handle|owner|assignee|reviewer|member": _meaning("word", "same", "dreyes|sokafor"),
    "(customer|person|passenger|guest|patient|contact|employee|client|full)( name)?": PERSON,
    "(company|organi[sz]ation|org|business|employer|vendor|brand)( name)?": _meaning("name", "alike", "Acme|Globex"),
    "(product|item)( name)?": _meaning("word", "alike", "desk lamp|water bottle"),
    "role( name)?": _meaning("word", "alike", "editor|viewer"),
    "environment|env|stage": _meaning("word", "alike", "staging|preview"),
    "emoji|reaction": _meaning("word", "free", "thumbs up"),
    "colou?r": _meaning("word", "free", "blue|yellow"),
    "unit": _meaning("word", "free", "meters|feet"),
    "size": _meaning("word", "free", "medium|large"),
    "status": _meaning("word", "alike", "open|closed"),
    "priority|severity": _meaning("word", "alike", "high|low"),
    "format": _meaning("word", "free", "json|csv"),
    "tag|label|category": _meaning("word", "alike", "billing|urgent"),
    "field|column|attribute|property": _meaning("word", "alike", "status|owner"),
    "channel( name)?": _meaning("word", "alike", "support|general"),
    "repo(sitory)?( name)?|project( name)?": _meaning("word", "same", "storefront|handbook"),
    "table( name)?|collection( name)?": _meaning("word", "same", "customers|orders"),
    "password|secret|passphrase": _meaning("word", "same", "Example-Only-2468"),
    "expression|equation|formula|^function": _meaning("text", "free", "3*x**2 + 2*x"),
    "question|prompt": _meaning("text", "free", "How long does delivery take?"),
    "query|q|search( string| text)?|keyword|term|topic|phrase": QUERY,
    "reason|justification|cause": _meaning("text", "free", "it is no longer needed"),
    "title|subject|summary|headline|task|todo": TITLE,
    "description|bio": _meaning("text", "free", "Everything we need for the spring launch"),
    "text|body|content|message|msg|note|comment|detail|feedback|input|instruction|answer": PROSE,
    "type|kind|mode|level|class|method|style|plan|tier|option": _meaning("word", "free", "standard|premium"),
    "name|slug|alias|prefix": NAME,
}

_NUMBERS: dict[str, tuple[float, ...]] = {
    "id|identifier|code|(issue|pull|order|ticket|account|pr) number": (1001, 2002, 3003),
    "year": (2020, 2023, 2024),
    "lat(itude)?": (41.88, 39.74),
    "lon(g|gitude)?|lng": (-87.63, -104.99),
    "coord(inate)?|location|position": (41.88, -87.63),
    "port": (8080,),
    "percent(age)?|pct": (15, 25),
    "rate|probability|ratio|threshold|confidence|alpha": (0.05, 0.08),
    "rating|star|priority": (4, 3),
    "limit|top k|count|result|page size|per page|max (item|entry|record|row)": (5, 8),
    "quantity|qty|guest|adult|people|passenger|ticket|seat|night|room|page|(num|number)( of)? \\w+": (2, 3, 4),
    "amount|price|cost|total|fee|balance|value": (42, 65, 90),
    "(viewport|window|screen|image) (width|height)": (1280, 720),
    "temp(erature)?": (25, 30),
    "minute|second|timeout|duration": (30, 45),
    "day|week|month|hour|period|term|time": (3, 6),
}
_ANY_NUMBER = (6, 8, 10, 12)
_UNIT = re.compile(
    r"\bin ((?:milli)?seconds|minutes|hours|days|weeks|months|years|dollars|cents|meters|km|miles)\b", re.I
)


@lru_cache(maxsize=4096)
def of_text(label: str) -> Meaning | None:
    return next((meaning for ending, meaning in _TEXTS.items() if _ends(label, ending)), None)


@lru_cache(maxsize=4096)
def of_number(label: str) -> tuple[float, ...]:
    if label.endswith("years"):  # A length of time, where `year` is a date.
        return _ANY_NUMBER
    return next((values for ending, values in _NUMBERS.items() if _ends(label, ending)), _ANY_NUMBER)


def _ends(label: str, ending: str) -> bool:
    return any(re.search(rf"\b(?:{ending})(?:e?s)?$", form) for form in (label, re.sub(r"ies$", "y", label)))


def unit_in(description: str) -> str:
    found = _UNIT.search(description)
    return found[1] if found else ""
