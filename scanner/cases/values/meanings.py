"""What a parameter's name says about its value. Addresses and numbers are the ones reserved for examples."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from scanner.cases.english.nouns import PEOPLE

# same: any other value is wrong. alike: the agent may reword it. free: it may recode it, as French to `fr`.
Check = Literal["same", "alike", "free"]
# The part that a value plays in a sentence. A label is a name that somebody gave to a thing.
Kind = Literal[
    "id", "email", "phone", "url", "host", "date", "time", "place", "person", "symbol", "label", "path", "term", "word",
    "query", "question", "title", "text", "reason", "purpose", "code", "choice", "number", "money", "flag", "object",
    "language", "currency", "address", "instruction",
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
PHONE = _meaning("phone", "free", "+1 202 555 0142|+1 202 555 0178|+12025550142|(202) 555-0142|202-555-0142|2025550142")
QUANTITY = _meaning("number", "free")
DOMAIN = _meaning("host", "same", "example.com|example.org|example.net")
IP = _meaning("host", "same", "192.0.2.10|198.51.100.7|203.0.113.25")
UUID = _meaning(
    "id",
    "same",
    "3f2b8c1e-7d4a-4e6b-9c15-0a1b2c3d4e5f|9a7c5e31-2b4d-4f68-8a0c-1e2f3a4b5c6d|c41d7b92-5e3a-4c07-b6f1-8d2e9a0c7b34",
)
ID = _meaning("id", "same", "1001|2002|3003|4004")
DATE = _meaning("date", "free", "03-14|03-21|03-28|04-04|04-11")
MOMENT = _meaning("date", "free", "03-14T14:00:00Z|03-14T15:00:00Z|03-14T16:00:00Z|03-14T17:00:00Z")
DAY_AS_MOMENT = _meaning("date", "free", "03-14T12:00:00Z|03-21T12:00:00Z|03-28T12:00:00Z")
TIME = _meaning("time", "free", "09:30|10:30|11:30")
CITY = _meaning("place", "alike", "Chicago|Denver|Seattle")
ADDRESS = _meaning("address", "alike", "12 Example Street, Springfield|48 Sample Avenue, Riverton")
TICKER = _meaning("symbol", "same", "AAPL|MSFT")
PERSON = _meaning("person", "alike", "Dana Reyes|Sam Okafor|Lee Novak")
NAME = _meaning("label", "alike")
FOLDER = _meaning("path", "alike", "reports|archive")
FILE = _meaning("path", "alike", "notes.md|archive/notes.md")
WALLET = _meaning("id", "same", f"0x{'4f2a9c1b' * 5}|0x{'b81d3e70' * 5}")
HANDLE = _meaning("id", "same", "dreyes|sokafor")
SQL = _meaning("code", "free", "SELECT CURRENT_DATE")
CODE = _meaning("code", "free", "print(2 + 3)")
QUESTION = _meaning("question", "free")
TEXT = _meaning("text", "free")
INSTRUCTION = _meaning("instruction", "free")
ITEM = _meaning("label", "alike")
CATEGORY = _meaning("word", "alike")
STATUS = _meaning("word", "free")
OLD_TEXT = _meaning("word", "alike", "Tuesday")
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
    "(contract|wallet|token) address": WALLET,
    "(phone|mobile|telephone|fax)( number)?": PHONE,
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
    "(child|kid|baby) name": _meaning("person", "alike", "Mia"),
    "insurance (provider|company)|insurer|payer( name)?": _meaning("label", "alike", "Aetna"),
    "airline( code| name)?|carrier code": _meaning("term", "free", "United"),
    "campaign( name)?": _meaning("label", "alike", "Spring sale"),
    "(pod|container|deployment)( name)?": _meaning("id", "same", "checkout-api|checkout-web"),
    "(namespace|cluster|resource group)( name)?": _meaning("id", "same", "staging|preview"),
    "(server|node|instance|vm)( name)?": _meaning("id", "same", "web-01|web-02"),
    "(database|db|bucket|dataset|index) name|database|bucket|dataset": _meaning("id", "same", "analytics|archive"),
    "schema name|^schema": _meaning("id", "same", "public"),
    "column( name)?": _meaning("label", "same", "status|email"),
    "(sheet|worksheet|tab) name": _meaning("label", "alike", "Budget|Forecast"),
    "(env|environment) var(iable)?( name)?": _meaning("label", "same", "LANG"),
    "package( name)?|library( name)?|dependency": _meaning("label", "alike", "requests|lodash"),
    "commit message": _meaning("text", "free", "Fix the login redirect"),
    "(job|person) title|position title": _meaning("label", "alike", "Data analyst"),
    "industry|sector": _meaning("word", "alike", "healthcare|retail"),
    "glob( pattern)?|file pattern": _meaning("query", "alike", "*.md"),
    "uuid|guid|uid": UUID,
    "zip( ?code)?|post(al)? ?code": _meaning("term", "same", "60614|80202"),
    "currency( code)?": _meaning("currency", "free", "USD|EUR|GBP"),
    "(from|to|source|target) unit|unit of measure": _meaning("word", "free", "miles|kilometers"),
    "^word": _meaning("label", "alike", "serendipity"),
    "country code": _meaning("term", "free", "CA|JP"),
    "lang(uage)?( code| name)?|locale": _meaning("language", "free", "French|Spanish"),
    "(departure|arrival) id": _meaning("place", "free", "ORD|DEN"),
    "city code": _meaning("place", "free", "CHI|DEN"),
    "(airport|iata)( code)?": _meaning("place", "free", "ORD|DEN"),
    "flight (number|no|code)": _meaning("id", "same", "UA123|UA456"),
    "seat( number)?": _meaning("term", "same", "14C|22A"),
    "time ?zone|tz": _meaning("term", "same", "America/Chicago|Europe/London"),
    "ticker( symbol)?|symbol|stock( name| code)?": TICKER,
    "coin": _meaning("symbol", "same", "BTC|ETH"),
    "(promo|coupon|discount|voucher)( code)?": _meaning("id", "same", "SPRING20|WELCOME10"),
    "sha|hash|commit|revision": _meaning("id", "same", "4f2a9c1|b81d3e7"),
    "branch( name)?|^head|^base": _meaning("label", "same", "fix-login|main"),
    "^state( code)?": _meaning("term", "free", "IL"),
    "room type": _meaning("word", "free", "double"),
    "time ?frame": _meaning("word", "free", "7d"),
    "(approved|rejected|requested|created|updated|paid) by": HANDLE,
    "grade": _meaning("term", "same", "90"),
    "(card )?expiry|card expiration": _meaning("term", "same", "12/31"),
    "pid": _meaning("id", "same", "4242"),
    "(issue|ticket|epic) key": _meaning("id", "same", "WEB-142|WEB-187"),
    "(project|space) key": _meaning("id", "same", "WEB|DOCS"),
    "selector": _meaning("label", "alike", "#subscribe"),
    "button( name| text| label)?": _meaning("label", "alike", "Sign in"),
    "isbn": _meaning("id", "same", "9780142437247|9780141439518"),
    "version": _meaning("term", "same", "2.4.1|2.5.0"),
    "(old|original) (text|str|string|content|snippet|code)|^find( text)?": OLD_TEXT,
    "(new|replace(ment)?) (text|str|string|snippet|code)|replacement|^replace": _meaning("word", "alike", "Thursday"),
    "sql( query| statement)?": SQL,
    "^(source |python )?code|(java)?script|snippet": CODE,
    "command|cmd": _meaning("code", "alike", "echo hello"),
    "expression|equation|formula": _meaning("code", "free", "(17 + 25) * 3"),
    "id|identifier|number|num|no|code|key|ref(erence)?|sku|token|account": ID,
    "date ?time|timestamp|(start|end|due|created|updated|scheduled|\\w+bound|return|departure|arrival) (time|at)"
    "|^(new |time )?slot( start)?"
    "|time (min|max)": MOMENT,
    "birth ?(date|day)?|dob": _meaning("term", "free", "1988-06-02"),
    "date|day|deadline|due|since|until|before|after|check ?(in|out)|^date (?!format|range)\\w+"
    "|(period|window|range)( [ab])? (start|end)": DATE,
    "time": TIME,
    "month": _meaning("place", "free", "March|April"),
    "year": _meaning("place", "alike", "2023|2024"),
    "address( line)?|street": ADDRESS,
    "(city|town|municipality|location|place)( name)?|destination|origin|departure|arrival": CITY,
    "country( name)?": _meaning("place", "free", "Canada|Japan"),
    "(dir(ectory)?|folder) path|dir(ectory)?|cwd": FOLDER,
    "repo(sitory)? path": _meaning("path", "alike", "~/code/website"),
    "(audio|sound)( path| file)?": _meaning("path", "alike", "recordings/call.wav"),
    "pdf( path| file)?|attachment": _meaning("path", "alike", "contract.pdf"),
    "(image|photo|picture)( path| file)?": _meaning("path", "alike", "photo.png|logo.png"),
    "notebook (file|path)": _meaning("path", "alike", "analysis.ipynb"),
    "sql file": _meaning("path", "alike", "report.sql"),
    "(excel|xlsx|spreadsheet) file": _meaning("path", "alike", "sales.xlsx"),
    "(powerpoint|pptx?) file": _meaning("path", "alike", "review.pptx"),
    "(ya?ml|playbook) (file|path)": _meaning("path", "alike", "deploy.yml"),
    "json (file|path)": _meaning("path", "alike", "data.json"),
    "parquet (file|path)": _meaning("path", "alike", "sales.parquet"),
    "(csv|data) (file|path)": _meaning("path", "alike", "sales.csv"),
    "zip (file|path)( name| path)?": _meaning("path", "alike", "reports.zip"),
    "(python|script|code) (file|path)": _meaning("path", "alike", "main.py"),
    "video( path| file)": _meaning("path", "alike", "demo.mp4"),
    "path|file( ?name)?|filepath": FILE,
    "pattern|regex": _meaning("query", "alike", "TODO"),
    "first name|given name|^first": _meaning("person", "same", "Dana|Sam"),
    "last name|surname|family name|^last": _meaning("person", "same", "Reyes|Okafor"),
    "user( ?name)?|login|handle|owner|assignee|assigned to|reviewer": HANDLE,
    "doctor( name)?|physician": _meaning("person", "alike", "Dr. Okafor|Dr. Novak"),
    f"({'|'.join(sorted(PEOPLE - {'agent'}))})s?( full)?( name)?|^full name|holder name": PERSON,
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
    "repo(sitory)? full name": _meaning("id", "same", "acme/website|acme/handbook"),
    "repo(sitory)?( name)?": _meaning("label", "same", "website|handbook"),
    "project( name)?": _meaning("label", "alike", "Website redesign|Mobile app"),
    "table( ?name)?|collection( name)?": _meaning("label", "same", "users|events"),
    "password|secret|passphrase|passcode": _meaning("word", "same", "Example-Only-2468"),
    "question|prompt|user input": QUESTION,
    "query( text)?|q|search( string| text| term)?|keyword|^term|topic|phrase|^request": QUERY,
    "(additional|extra|other) (info|information|note|comment|detail)": _meaning("reason", "free", "nothing else"),
    "reason|justification": _meaning("reason", "free"),
    "title|subject|summary|headline|task|goal|todo|objective|reminder": _meaning("title", "alike"),
    "description|text|body|content|message|msg|html|note|comment|detail|feedback|instruction|memo|narration"
    "|complaint|problem|concern|fact|memory|entry|caption|reply|response|^info|information|observation"
    "|transcript": TEXT,
    "name|slug|alias": NAME,
    "[a-z]+[^aeioulrbm ]id": ID,
    "amount|price|cost|budget|salary|quantity|qty|lat(itude)?|lon(gitude)?|lng": QUANTITY,
}

NUMERIC_IDS = (1001, 2002, 3003)
_NUMBERS: dict[str, tuple[float, ...]] = {
    "id|[a-z]+[^aeioulrbm ]id|identifier|code|^number|(issue|pull|order|ticket|account|pr) number": NUMERIC_IDS,
    "year": (2023, 2024),
    "ml": (250,),
    "g|gram": (100,),
    "duration min|mins": (30, 45),
    "annual rent": (24000,),
    "down payment": (60000,),
    "lat(itude)?": (41.88, 39.74),
    "lon(g|gitude)?|lng": (-87.63, -104.99),
    "port": (8080,),
    "index|position": (2, 4),
    "volume|brightness|volume percent": (40, 60),
    "adjustment|delta": (10,),
    "temperature": (21, 19),
    "age": (34, 8),
    "monthly (income|salary|revenue)": (5000,),
    "(monthly )?(debt|expense|saving)": (600,),
    "(property|home|house) (value|price)": (300000,),
    "credit score": (720,),
    "(guest|passenger|attendee|people) count": (4,),
    "(flight|hotel|ticket)s? (price|cost)": (300, 450),
    "budget": (1500,),
    "height cm": (175,),
    "km|mile": (5, 10),
    "income|salary|revenue|principal|(coverage|loan|mortgage) amount|sum insured": (60000, 75000),
    "(credit|daily|spending|new) limit|(target|goal) amount": (5000,),
    "(weekly|monthly) (limit|budget)": (500,),
    "footage|area|sq ?ft": (1200,),
    "party size|group size": (4,),
    "percent(age)?|pct|discount( value)?": (10, 15),
    "confidence": (0.9,),
    "rate|probability|ratio|threshold": (0.05, 0.08),
    "rating|star": (4, 3),
    "priority": (2, 1),
    "(amount|budget) limit": (500,),
    "limit|top k|count|result|page size|per page|max (item|entry|record|row)": (5, 8),
    "quantity|qty|guest|adult|people|travell?er|passenger|ticket|seat|night|room|bag(gage)?|(num|number)( of)? \\w+": (
        2,
        1,
        3,
    ),
    "amount|price|cost|total|fee|balance|(deal|new|estimated) value": (42, 65, 90),
    "radius|distance": (500, 200),
    "x|y|width|height": (400, 300),
    "line|row|slide|page number": (3, 12),
    "weight": (70,),
    "cargo value|rent": (2000, 1500),
    "calorie": (450,),
    "score": (4,),
    "minute|second|timeout|duration|delay": (30, 45),
    "(from|to|start|end) day": (7, 12),
    "day|week|month|hour": (7, 3),
}
ANY_NUMBER = (6, 8, 10, 12)
MONEY = re.compile(
    r"(?<!gb )(?<!data )\b(amount|price|cost|fee|budget|(deal|estimated|property) value|income|salary|principal|debt"
    r"|down payment|rent|deposit|(cart |order |sub)total"
    r"|(credit|daily|weekly|monthly|spending) limit)$"
)
ISO_DATE = re.compile(r"(?i)yyyy-mm-dd|iso.?8601|rfc.?3339")
STARTS = re.compile(
    r"\b(from|src|base(?= currency)|start(ing|s)?|origins?|source|sender|depart(ure)?|outbound|pickup|begin|since|after"
    r"|min(imum)?|old|check ?in)\b"
)
ENDS = re.compile(
    r"\b(to|dest|dst|end(ing|s)?|destinations?|quote(?= currency)|target|receiver|arrival|return|dropoff"
    r"|until|stop|before|max(imum)?|new|check ?out)\b"
)
_UNIT = re.compile(
    r"\bin ((?:milli)?seconds|minutes|hours|days|weeks|months|years|cents|meters|km|miles|kg"
    r"|lbs|ml|oz|ounces|grams)\b",
    re.I,
)
CURRENCIES = "USD EUR GBP INR PKR JPY CAD AUD SGD AED NGN KES LKR BRL MXN CHF IDR PHP VND MAD ZAR SAR USDC".split()  # noqa: SIM905
_CURRENCY = re.compile(rf"\b(?:{'|'.join(CURRENCIES[1:])})\b")
UNIT_SUFFIX = re.compile(
    rf"(?<=\w) (kg|lbs?|km|cm|mm|cbm|gb|mb|sqft|ms|ml|oz|g|kcal|pct|percent(age)?|{'|'.join(CURRENCIES).lower()})$"
)


@lru_cache(maxsize=4096)
def of_text(label: str) -> Meaning | None:
    return next((meaning for ending, meaning in _TEXTS.items() if _ends(label, ending)), None)


@lru_cache(maxsize=4096)
def of_number(label: str) -> tuple[float, ...]:
    if label.endswith("years"):  # A length of time, where `year` is a date.
        return ANY_NUMBER
    found = (values for ending, values in _NUMBERS.items() if _ends(label, ending))
    return next(found, None) or (of_number(label.rpartition(" ")[0]) if " " in label else ANY_NUMBER)


def _ends(label: str, ending: str) -> bool:
    found = _at_the_end(ending).search
    return bool(found(label) or (label.endswith("ies") and found(f"{label[:-3]}y")))


@cache
def _at_the_end(ending: str) -> re.Pattern[str]:
    """There are more of these than `re` keeps."""
    return re.compile(rf"\b(?:{ending})(?:e?s)?$")


def unit_in(description: str) -> str:
    found = _UNIT.search(description)
    return found[1] if found else ""


def currency_in(description: str) -> str:
    found = _CURRENCY.search(re.sub(r"\beuros?\b|€", "EUR", re.sub(r"\brupees?\b|₹", "INR", description)))
    return found[0] if found and "USD " not in description else ""
