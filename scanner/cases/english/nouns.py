"""Noun phrases, and what a few kinds of noun need in a sentence."""

import re

from scanner.cases import words

SPEAKERS = words.wordset("user customer passenger guest caller patient traveler traveller player")
PEOPLE = SPEAKERS | words.wordset(
    "contact member employee client lead person candidate student recipient assignee agent owner author friend "
    "collaborator attendee participant sender manager mentor doctor influencer colleague teammate beneficiary "
    "payee hire lawyer staff moderator creator teacher tutor therapist stylist driver dentist nurse coach worker hcp "
    "guardian cardholder borrower landlord buyer seller visitor"
)
# These say little without what follows them: "the status of an order".
ASPECTS = words.wordset(
    "detail info information data content status number result summary history overview stat statistic state "
    "metadata value text name description count field attribute"
)
# What could be the object of any tool.
ANYTHING = words.wordset("object entity resource thing content item record data element entry it")
# Other things are in these.
HOLDERS = words.wordset(
    "chat channel folder directory playlist project list repository workspace board group calendar cart space table "
    "sheet worksheet spreadsheet document file namespace database schema branch collection thread conversation "
    "cluster bucket vault library notebook watchlist portfolio deck presentation course module"
)
# A customer calls these "my".
OWNED = words.wordset(
    "order booking reservation flight ticket appointment account subscription plan cart profile balance card password "
    "address invoice bill payment transaction task todo reminder note meal alarm timer event meeting calendar playlist "
    "email inbox contact project goal habit workout expense portfolio position holding watchlist memory preference "
    "setting claim loan wallet device phone trip prescription membership bookmark draft notification schedule agenda "
    "document file deal clipboard package shipment delivery purchase budget message income spending worth saving "
    "debt risk progress usage medication allergy resume application streak chore activity identity attendance"
)
NOT_COUNTED = words.wordset(
    "info information data weather status history money credit time content access text code approval compensation "
    "feedback mail memory availability progress authentication support help seating billing shipping parking audio "
    "playback music wifi luggage baggage insurance equipment furniture food payroll research leave pto media speech "
    "metadata roaming assistance inventory stock usage software knowledge html sql json input output health "
    "web internet news work wrapping staff grass water advice knowledge attendance intake"
)
# No customer says these.
JARGON = words.wordset(
    "json dict dictionary string array object payload parameter param argument arg criteria endpoint api tool function "
    "widget dialog ui representation stdin stdout handler various specified given identifier "
    "pagination embedding vector rag llm prompt pair context capability operation action db "
    "implementation subagent blob datastore"
)
_ALSO_COMMON = words.wordset("image photo video tweet page product report issue new all search code query web catalog")
_SYNONYMS = [
    words.wordset(text)
    for text in (
        "message email mail", "document doc note", "repository repo", "reservation booking", "chat group channel",
        "folder directory dir", "sheet worksheet", "track song", "task todo", "event meeting appointment",
        "item product", "thread conversation", "user contact", "app application", "ticket issue",
    )
]  # fmt: skip
_A_CODE = re.compile(r"(?i)\b(qr|promo\w*|discount|verification|coupon|invite|referral|access) code$")
_STATE = re.compile(
    r"\w+(ed|ing|ly|al)|recent|current|active|open|past|next|last|unread|overdue|new|net|credit|debit|bank|support"
)
_DETERMINER = re.compile(r"^(?:(?:all|an?|the|some|any|each|every|my|this) )*")


def bare(thing: str) -> str:
    return _DETERMINER.sub("", thing)


def noun_of(thing: str) -> str:
    return words.singular(thing.rpartition(" ")[2].lower().replace("-", ""))


def is_plural(thing: str) -> bool:
    return thing != words.singular(thing)


def plural(thing: str) -> str:
    """Without its article."""
    is_fixed = not thing or noun_of(thing) in NOT_COUNTED or thing.endswith("news") or thing.istitle()
    return bare(thing) if is_fixed else words.plural(bare(thing))


def is_indefinite(thing: str) -> bool:
    return bool(re.match("an? ", thing))


def is_aspect(thing: str) -> bool:
    return noun_of(thing) in ASPECTS


def are_alike(one: str, other: str) -> bool:
    return any(one in group and other in group for group in _SYNONYMS)


def indefinite(thing: str) -> str:
    """With "a" or "an", where it takes one."""
    thing = bare(thing)
    if (
        not thing
        or is_plural(thing)
        or _is_a_name(thing)
        or re.match(r"\w+['’]s ", thing)
        or (noun_of(thing) in NOT_COUNTED and not _A_CODE.search(thing))
    ):
        return thing
    opens_with_a_vowel = re.match(
        r"(?i:[ai]|e(?!u)|o(?!ne)|u(?![sr]|ni|ti|(?-i:[A-Z]))|hour|hono)|[FHLMNRSX](?=[A-Z]|\b)|8", thing
    )
    return f"{'an' if opens_with_a_vowel else 'a'} {thing}"


def _is_a_name(thing: str) -> bool:
    return all(word[0].isupper() for word in thing.split()) and not (thing.isupper() or is_common(thing))


def is_common(word: str) -> bool:
    return any(noun_of(word) in group for group in (PEOPLE, ASPECTS, HOLDERS, OWNED, NOT_COUNTED, _ALSO_COMMON))


def definite(thing: str, may_be_mine: bool = True) -> str:
    """With "my" or "the". A proper name takes neither."""
    thing = bare(thing)
    if not thing or _is_a_name(thing) or re.match(r"(today|tomorrow|[A-Z]\w+)['’]s ", thing):
        return thing
    said = [noun_of(word) for word in thing.split()]
    head = next((word for word in reversed(said) if word not in ASPECTS), "")
    is_anybodys = (
        re.search(r"\b(available|public|world|similar|matching|nearest|trending|latest|popular|other|all)\b", thing)
        or said[0] in PEOPLE
        or not all(map(_may_be_ones_own, thing.split()[:-1]))
    )
    return f"{'my' if may_be_mine and head in OWNED and not is_anybodys else 'the'} {thing}"


def _may_be_ones_own(word: str) -> bool:
    """Recent positions are the customer's, and whale positions need not be."""
    return is_common(word) or not word.islower() or bool(_STATE.fullmatch(word))
