"""What a parameter's name says about its value. Addresses and numbers are the ones reserved for examples."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

# same: any other value is wrong. alike: the agent may reword it. free: it may recode it, as French to `fr`.
Check = Literal["same", "alike", "free"]
# The part that a value plays in a sentence. A label is a name that somebody gave to a thing.
Kind = Literal[
    "id", "email", "phone", "url", "host", "date", "time", "place", "person", "symbol", "label", "path", "term", "word",
    "query", "question", "title", "text", "reason", "purpose", "code", "choice", "number", "money", "flag", "object",
]  # fmt: skip
RESERVED: tuple[Kind, ...] = ("email", "phone", "url", "host")  # An example in a description may be somebody's own.


@dataclass(frozen=True, eq=False)
class Meaning:
    kind: Kind
    check: Check
    values: tuple[str, ...]  # Empty where no value would suit most agents.


def _meaning(kind: Kind, check: Check, values: str = "") -> Meaning:
    return Meaning(kind, check, tuple(filter(None, values.split("|"))))


EMAIL = _meaning("email", "same", "dana.reyes@example.com|sam.okafor@example.org|lee.novak@example.net")
URL = _meaning("url", "same", "https://example.com|https://example.org|https://example.net")
DOMAIN = _meaning("host", "same", "example.com|example.org|example.net")
IP = _meaning("host", "same", "192.0.2.10|198.51.100.7|203.0.113.25")
UUID = _meaning("id", "same", "3f2b8c1e-7d4a-4e6b-9c15-0a1b2c3d4e5f|9a7c5e31-2b4d-4f68-8a0c-1e2f3a4b5c6d")
ID = _meaning("id", "same", "1001|2002|3003|4004")
DATE = _meaning("date", "free", "03-14|03-21|03-28|04-04|04-11")
MOMENT = _meaning("date", "free", "03-14T14:00:00Z|03-14T15:00:00Z|03-14T16:00:00Z|03-14T17:00:00Z")
DAY_AS_MOMENT = _meaning("date", "free", "03-14T12:00:00Z|03-21T12:00:00Z|03-28T12:00:00Z")
TIME = _meaning("time", "free", "09:30|10:30|11:30")
CITY = _meaning("place", "alike", "Chicago|Denver|Seattle")
ADDRESS = _meaning("term", "alike", "12 Example Street, Springfield|48 Sample Avenue, Riverton")
TICKER = _meaning("symbol", "same", "AAPL|MSFT")
PERSON = _meaning("person", "alike", "Dana Reyes|Sam Okafor|Lee Novak")
NAME = _meaning("label", "alike")
FOLDER = _meaning("path", "alike", "reports|archive")
FILE = _meaning("path", "alike", "notes.txt|notes-old.txt")
SQL = _meaning("code", "free", "SELECT count(*) FROM users")
CODE = _meaning("code", "free", "print(2 + 3)")
QUESTION = _meaning("question", "free")
TEXT = _meaning("text", "free")
ITEM = _meaning("label", "alike")
CATEGORY = _meaning("word", "alike")
STATUS = _meaning("word", "free")
QUERY = _meaning("query", "alike")
UNKNOWN = _meaning("word", "free")

FORMATS = {
    "email": EMAIL,
    "uri": URL,
    "url": URL,
    "hostname": DOMAIN,
    "ipv4": IP,
    "ipv6": _meaning("host", "same", "2001:db8::10|2001:db8::20"),
    "uuid": UUID,
    "date": DATE,
    "date-time": MOMENT,
    "time": _meaning("time", "free", "09:30:00Z|10:30:00Z"),
    "duration": _meaning("term", "free", "PT30M|PT2H"),
}

# By how a name ends. The first that matches wins.
_TEXTS: dict[str, Meaning] = {
    "e ?mail( address)?|recipient|cc|bcc|attendee|participant|sender|invitee": EMAIL,
    "url|^uri|link|website|webhook|href": URL,
    "domain( name)?|host( ?name)?": DOMAIN,
    "ip( address)?": IP,
    "(contract|wallet|token) address": _meaning("id", "same", f"0x{'4f2a9c1b' * 5}|0x{'b81d3e70' * 5}"),
    "(phone|mobile|telephone|fax)( number)?": _meaning("phone", "free", "+1 202 555 0142|+1 202 555 0178"),
    "card number": _meaning("phone", "free", "4242 4242 4242 4242"),
    "last (four|digit)|card last|card last digit": _meaning("term", "same", "4242"),
    "cvv|cvc|security code": _meaning("term", "same", "123"),
    "pin": _meaning("term", "same", "4821|7305"),
    "room( number)?": _meaning("id", "same", "304|412"),
    "emoji|reaction": _meaning("term", "free", "👍"),
    "day of( the)? week|weekday": _meaning("term", "alike", "Saturday|Sunday"),
    "cabin( class)?|(travel|seat|fare) class": _meaning("word", "free", "economy|business"),
    "(cat|dog|pet) name": _meaning("label", "alike", "Milo|Luna"),
    "ssid|(network|wifi) name": _meaning("label", "same", "HomeNet|GuestNet"),
    "airline": _meaning("term", "free", "United"),
    "uuid|guid": UUID,
    "zip( ?code)?|post(al)? ?code": _meaning("term", "same", "60614|80202"),
    "currency( code)?": _meaning("term", "free", "USD|EUR|GBP"),
    "country code": _meaning("term", "free", "CA|JP"),
    "lang(uage)?( code)?|locale": _meaning("term", "free", "French|Spanish"),
    "(airport|iata)( code)?": _meaning("place", "free", "ORD|DEN"),
    "flight (number|no|code)": _meaning("id", "same", "UA123|UA456"),
    "seat( number)?": _meaning("term", "same", "14C|22A"),
    "time ?zone|tz": _meaning("term", "same", "America/Chicago|Europe/London"),
    "ticker( symbol)?|symbol|stock( name| code)?": TICKER,
    "(promo|coupon|discount|voucher)( code)?": _meaning("id", "same", "SPRING20|WELCOME10"),
    "sha|hash|commit|revision": _meaning("id", "same", "4f2a9c1|b81d3e7"),
    "branch( name)?|^ref|^head|^base": _meaning("label", "same", "fix-login|main"),
    "(issue|ticket|epic) key": _meaning("id", "same", "WEB-142|WEB-187"),
    "(project|space) key": _meaning("id", "same", "WEB|DOCS"),
    "selector": _meaning("label", "alike", "button.submit"),
    "version": _meaning("term", "same", "2.4.1|2.5.0"),
    "sql( query| statement)?": SQL,
    "^(source |python )?code|script|snippet": CODE,
    "command|cmd": _meaning("code", "alike", "echo hello"),
    "expression|equation|formula": _meaning("code", "free", "(17 + 25) * 3"),
    "id|identifier|number|num|no|code|key|reference|sku|isbn|token": ID,
    "date ?time|timestamp|(start|end|due|created|updated|scheduled) (time|at)|time (min|max)": MOMENT,
    "birth ?(date|day)?|dob": _meaning("term", "free", "1988-06-02"),
    "date|day|deadline|due|since|until|before|after|check ?(in|out)|date (from|to)": DATE,
    "time": TIME,
    "month": _meaning("term", "free", "March|April"),
    "year": _meaning("term", "alike", "2023|2024"),
    "address|street": ADDRESS,
    "(city|town)( name)?|location|place|destination|origin|departure|arrival|region": CITY,
    "country( name)?": _meaning("place", "free", "Canada|Japan"),
    "(dir(ectory)?|folder) path|dir(ectory)?|cwd": FOLDER,
    "repo(sitory)? path": _meaning("path", "alike", "~/code/website"),
    "(audio|sound)( path| file)?": _meaning("path", "alike", "recordings/call.wav"),
    "pdf( path| file)?|attachment": _meaning("path", "alike", "contract.pdf"),
    "(image|photo|picture)( path| file)?": _meaning("path", "alike", "photo.png|logo.png"),
    "sql file": _meaning("path", "alike", "report.sql"),
    "(csv|data) (file|path)": _meaning("path", "alike", "sales.csv"),
    "path|file( ?name)?|filepath": FILE,
    "pattern|glob|regex": _meaning("query", "alike", "TODO"),
    "first name|given name": _meaning("person", "same", "Dana|Sam"),
    "last name|surname|family name": _meaning("person", "same", "Reyes|Okafor"),
    "user( ?name)?|login|handle|owner|assignee|reviewer|member": _meaning("id", "same", "dreyes|sokafor"),
    "(customer|person|passenger|guest|patient|contact|employee|client|author|full|caller|student)( name)?": PERSON,
    "(recipient|sender|payee|beneficiary|holder|candidate|owner|lead|member|friend) name|payee|beneficiary": PERSON,
    "doctor( name)?|physician": _meaning("person", "alike", "Dr. Okafor"),
    "artist( name)?": _meaning("person", "alike", "The Beatles"),
    "department( name)?|team( name)?": _meaning("label", "alike", "Marketing|Finance"),
    "app(lication)?( name)?": _meaning("label", "alike", "Messages|Camera"),
    "(company|organi[sz]ation|org|business|vendor|merchant|supplier|competitor)( name)?": _meaning(
        "label", "alike", "Acme|Globex"
    ),
    "(hotel|restaurant|store|venue)( name)?": _meaning("label", "alike", "Maple House|Harbor View"),
    "(product|item|dish|movie|song|track|medication|activity)( name)?": ITEM,
    "category|genre|cuisine": CATEGORY,
    "^(new )?status": STATUS,
    "role( name)?": _meaning("word", "alike", "editor|viewer"),
    "environment|env": _meaning("word", "alike", "staging|preview"),
    "colou?r": _meaning("word", "free", "blue|yellow"),
    "priority|severity": _meaning("word", "alike", "high|low"),
    "(tag|label|folder)( name)?|category name": _meaning("label", "alike", "Travel|Receipts"),
    "channel( name)?": _meaning("label", "alike", "general|support"),
    "repo(sitory)?( name)?": _meaning("label", "same", "website|handbook"),
    "project( name)?": _meaning("label", "alike", "Website redesign|Mobile app"),
    "table( name)?|collection( name)?": _meaning("label", "same", "users|events"),
    "password|secret|passphrase": _meaning("word", "same", "Example-Only-2468"),
    "question|prompt": QUESTION,
    "query|q|search( string| text)?|keyword|term|topic|phrase|^request": QUERY,
    "reason|justification|cause": _meaning("reason", "free"),
    "title|subject|summary|headline|task|todo|objective|reminder": _meaning("title", "alike"),
    "(old|original) (text|string|content)": _meaning("word", "alike", "Tuesday"),
    "(new|replacement) (text|string)": _meaning("word", "alike", "Thursday"),
    "description|text|body|content|message|msg|html|note|comment|detail|feedback|instruction|memo|narration": TEXT,
    "name|slug|alias": NAME,
}

_NUMBERS: dict[str, tuple[float, ...]] = {
    "id|identifier|code|(issue|pull|order|ticket|account|pr) number": (1001, 2002, 3003),
    "year": (2023, 2024),
    "lat(itude)?": (41.88, 39.74),
    "lon(g|gitude)?|lng": (-87.63, -104.99),
    "port": (8080,),
    "index|position": (2, 4),
    "volume|brightness|volume percent": (40, 60),
    "adjustment|delta": (10,),
    "temperature": (21, 19),
    "age": (34, 8),
    "income|salary|revenue|principal": (60000, 75000),
    "(credit|daily|spending|new) limit": (5000,),
    "footage|area|sq ?ft": (200,),
    "party size|group size": (4,),
    "percent(age)?|pct|discount( value)?": (10, 15),
    "rate|probability|ratio|threshold|confidence": (0.05, 0.08),
    "rating|star|priority": (4, 3),
    "limit|top k|count|result|page size|per page|max (item|entry|record|row)": (5, 8),
    "quantity|qty|guest|adult|people|travell?er|passenger|ticket|seat|night|room|bag(gage)?|(num|number)( of)? \\w+": (
        2,
        1,
        3,
    ),
    "amount|price|cost|total|fee|balance|budget": (42, 65, 90),
    "radius|distance": (500, 200),
    "minute|second|timeout|duration": (30, 45),
    "day|week|month|hour": (7, 3),
}
ANY_NUMBER = (6, 8, 10, 12)
MONEY = re.compile(r"(?<!gb )(?<!data )\b(amount|price|cost|fee|budget|income|salary|(credit|daily|spending) limit)$")
_UNIT = re.compile(r"\bin ((?:milli)?seconds|minutes|hours|days|weeks|months|years|cents|meters|km|miles)\b", re.I)


@lru_cache(maxsize=4096)
def of_text(label: str) -> Meaning | None:
    return next((meaning for ending, meaning in _TEXTS.items() if _ends(label, ending)), None)


@lru_cache(maxsize=4096)
def of_number(label: str) -> tuple[float, ...]:
    if label.endswith("years"):  # A length of time, where `year` is a date.
        return ANY_NUMBER
    return next((values for ending, values in _NUMBERS.items() if _ends(label, ending)), ANY_NUMBER)


def _ends(label: str, ending: str) -> bool:
    return any(re.search(rf"\b(?:{ending})(?:e?s)?$", form) for form in (label, re.sub(r"ies$", "y", label)))


def unit_in(description: str) -> str:
    found = _UNIT.search(description)
    return found[1] if found else ""
