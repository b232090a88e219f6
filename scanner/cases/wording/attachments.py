"""Attach each value to a clause, in the place that its kind has. Each function says whether it found one."""

import re

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.intent import LEADS
from scanner.cases.values.value import Value
from scanner.cases.wording.amounts import attach_money, attach_number
from scanner.cases.wording.clause import Clause
from scanner.cases.wording.ranges import attach_ranges
from scanner.cases.wording.texts import attach_query, attach_text, attach_word
from scanner.model.words import listed

MOST_DETAILS = 3
# The order in which values follow the object.
_ORDER = (
    "money purpose number choice word language symbol path id label person email phone title url query place date time"
)
_RANKS = {kind: rank for rank, kind in enumerate(_ORDER.split())}
_PARENTS = words.wordset("order booking reservation account device line subscription invoice store debt payable loan")
_TRAVELS = re.compile(
    r"\b(flight|trip|booking|route|direction|train|bus|ticket|ride|distance|shipment|fare"
    r"|transport|delivery|shipping|go|ship|send|move|fly)(e?s)?\b"
)
_MET = words.wordset("doctor provider vendor staff therapist stylist participant attendee person")
_MEETINGS = words.wordset("appointment booking meeting consultation time session")
_DATE_LEADS = {"due": "due", "deadline": "due", "current": "as of", "since": "since", "until": "until"}


def holds_others(value: Value) -> bool:
    return noun_of(value.noun) in nouns.HOLDERS | _PARENTS


def attach_all(clause: Clause) -> None:
    attach_ranges(clause)
    rest = clause.rest
    for name in sorted(rest, key=lambda name: (_RANKS.get(rest[name].kind, len(_RANKS)), holds_others(rest[name]))):
        if not _attach(clause, value := rest.pop(name)):
            rest[name] = value
    _add_details(clause)


def _attach(clause: Clause, value: Value) -> bool:
    label, said, verb = value.label, value.said, clause.action
    match value.kind:
        case "money":
            return attach_money(clause, value)
        case "number":
            return attach_number(clause, value)
        case "choice" | "word":
            return attach_word(clause, value)
        case "query" | "text" if value.kind == "query" or verb in verbs.SEARCHING:
            return attach_query(clause, value)
        case "instruction" if not clause.ending:
            clause.ending, clause.has_changed = f": {said}", True
            return True
        case "text" | "code" if not clause.ending:
            return attach_text(clause, value)
        case "question" if verbs.is_verb(value.text.partition(" ")[0].lower()):
            return not clause.ending and attach_text(clause, value)
        case "question" if not value.text.endswith("?"):
            clause.drop_open()
            return clause.add("of" if value.text.startswith(("a ", "the ")) else "about", value.text)
        case "purpose":
            return _attach_purpose(clause, value)
        case "id" | "label" | "title":
            return _attach_name(clause, value)
        case "person" | "email" | "phone":
            return _attach_person(clause, value)
        case "symbol" if verb in ("buy", "sell", "purchase", "trade"):
            is_counted = clause.is_named and clause.thing.endswith("shares")
            return clause.name(f"{clause.thing} of {said}" if is_counted else said)
        case "symbol" | "host":
            return clause.add("for", said)
        case "language":
            clause.drop_open("between")
            return clause.add("from" if value.is_a_start else "to" if verb == "translate" else "in", said)
        case "currency":
            return clause.add("in", said, again=True)
        case "address":
            return clause.add(
                "to" if re.search("ship|deliver", f"{label} {clause.thing}") or verb in verbs.GIVING else "at", said
            )
        case "term" if label == "coordinates" or said.endswith("day") or label.startswith(("time", "airline")):
            return clause.add("at" if label == "coordinates" else "in" if label.startswith("time") else "on", said)
        case "term" if label == "month":
            return clause.add("for", said, again=True)
        case "place":
            is_a_goal = value.is_an_end and bool(_TRAVELS.search(f"{verb} {clause.thing}"))
            lead = "from" if value.is_a_start else "to" if is_a_goal else "in"
            is_its_topic = nouns.is_aspect(clause.thing) or clause.noun in ("itinerary", "requirement", "guide")
            lead = "for" if lead == "in" and is_its_topic and not clause.has_filled("for") else lead
            return clause.add(lead, said, again=lead == "in")
        case "date" if not re.search("expir|valid|birth|issue|hire", label):
            return _attach_date(clause, value)
        case "time":
            is_moved = verb == "reschedule" and not clause.has_filled("on", "to")
            return clause.add("to" if is_moved else "for" if verb == "set" else "at", said)
        case "url":
            return _attach_url(clause, value)
        case "path":
            return _attach_path(clause, value)
    return False


def _attach_purpose(clause: Clause, value: Value) -> bool:
    clause.has_changed = True
    if not value.label.endswith((" add", " remove")):
        return clause.add("for", value.said) or clause.add("with", value.said)
    is_second = any(phrase.lead.startswith("to ") for phrase in clause.phrases)
    return clause.add(f"{'and' if is_second else 'to'} {value.label.rpartition(' ')[2]}", value.said)


def _attach_name(clause: Clause, value: Value) -> bool:
    label, is_an_id = value.label, value.kind == "id"
    if is_an_id and clause.is_making and label in ("SKU", "code", "unique ID", "external ID"):
        return False
    is_apart = (value.is_new and clause.action not in verbs.GIVING) or "payment method" in label
    if value.noun and value.kind != "title" and not is_apart:
        return attach_id(clause, value)
    if is_an_id:
        is_swapped = value.is_new and clause.action in ("exchange", "swap", "replace")
        is_what_for = is_swapped or not (value.noun or clause.is_making)
        return is_what_for and clause.add("for", clause.referred(value), again=is_swapped)
    if label.endswith("subject"):
        return clause.add("with the subject", value.said)
    return clause.is_making and not clause.is_named and (value.kind == "title" or not value.noun) and clause.call(value)


def attach_id(clause: Clause, value: Value) -> bool:
    """With the preposition that its name or the verb calls for."""
    said, verb, noun = clause.referred(value), clause.action, noun_of(value.noun)
    if re.match(r"(from|to|source|target|destination|receiver|recipient)\b", value.label):
        clause.drop_open("between")
        return clause.add("from" if value.is_a_start else "to", said)
    if value.kind == "label" and value.noun in ("branch", "store", "clinic", "office") and value.text[:1].isupper():
        return clause.add("at", f"the {value.text} {value.noun}")
    if value.label == "assigned to":
        return clause.add("assigned to", value.said)
    if verb in ("notify", "ask", "contact") and clause.noun in nouns.PEOPLE and noun not in nouns.PEOPLE:
        return clause.add("about", said)
    if verb == "compare" and clause.is_named:
        return clause.add("with", said.removeprefix("other "))
    if noun == "table" and value.kind == "id":
        return clause.add("for", said, again=True)
    is_a_tag = value.kind == "label" and clause.is_making and noun in ("tag", "label")
    if is_a_tag or (noun == "reference" and clause.filled) or (verb == "share" and noun in nouns.PEOPLE):
        return clause.add("with", said)
    takes_mail = noun in {*nouns.HOLDERS, *nouns.PEOPLE, "ticket", "message", "email", "issue"}
    is_given = verb in verbs.GIVING and (takes_mail or (verb not in verbs.SENDING and value.kind == "id"))
    if (is_given or (verb == "move" and clause.is_named)) and clause.add("to", said):
        return True
    if verb in verbs.TAKING and clause.add("from", said):
        return True
    if noun in nouns.HOLDERS:
        return clause.add("in", said, again=True)
    is_for_an_id = any(phrase.lead == "for" and re.search(r"\d", phrase.thing) for phrase in clause.filled)
    is_a_part = noun in _PARENTS and clause.is_identified
    if noun in _MET and clause.noun in _MEETINGS and clause.add("with", said):
        return True
    is_for_a_count = any(phrase.lead == "for" and phrase.thing[:1].isdigit() for phrase in clause.filled)
    if not is_a_part and clause.add("for", said, again=(noun in nouns.PEOPLE and not is_for_an_id) or is_for_a_count):
        return True
    return noun in _PARENTS and clause.add("in" if value.noun in ("order", "store") else "on", said)


def _attach_person(clause: Clause, value: Value) -> bool:
    label, said, verb = value.label, value.said, clause.action
    if label in ("cc", "bcc"):
        return False
    if clause.verb == "log me in":
        return clause.add("as", said)
    if verb == "invite" and not clause.is_named:
        return clause.name(said)
    is_met = re.search("doctor|stylist|therapist", label) and clause.noun in {*_MEETINGS, "availability", "slot"}
    if is_met or re.search("attendee|participant|invitee", label) or verb == "share":
        return clause.add("with", said)
    if re.search(r"\b(from|sender|author)", label):
        return clause.add("by" if "author" in label else "from", said)
    is_about_them = re.search("doctor|stylist|therapist", label)
    if (verb in verbs.GIVING - {"add", "save"} and not is_about_them) or re.search(
        r"^to$|recipient|payee|beneficiary", label
    ):
        clause.verb = clause.verb.removesuffix(" me")
        return clause.add("to", said) or (value.kind != "person" and clause.add("at", said))
    is_sought = clause.noun in nouns.PEOPLE and not is_about_them and verb in verbs.LOOKING
    if is_sought and not (clause.is_named or nouns.is_aspect(clause.thing)):
        clause.name(f"the {words.singular(bare(clause.thing))}")
        lead = "named" if value.kind == "person" else f"with the {label.removeprefix(f'{clause.noun} ')}"
        return clause.add(lead, said)
    is_second = any(phrase.lead == "for" and phrase.thing.istitle() for phrase in clause.filled)
    return (value.kind == "person" or not clause.is_making) and clause.add("for", said, again=not is_second)


def _attach_date(clause: Clause, value: Value) -> bool:
    clause.phrases = [p for p in clause.phrases if p in clause.filled or noun_of(p.thing) not in ("day", "date")]
    thing, _, last = clause.thing.rpartition(" ")
    if thing and last in ("since", "until", "before", "after"):  # `find_notes_since`
        clause.thing = thing
        return clause.add(last, value.said)
    lead = next((lead for word, lead in _DATE_LEADS.items() if word in value.label), "on")
    if clause.action in ("reschedule", "move", "postpone"):
        lead = "to"
    elif lead == "on" and re.search("start|from|after", value.label) and clause.action in verbs.LOOKING:
        lead = "since" if ", 20" in value.said else "starting"
    elif lead == "on" and clause.action in verbs.READS:
        lead = "for"
    if clause.action in ("snooze", "renew", "extend") or (re.search(r"\bend\b", value.label) and lead == "on"):
        lead = "until"
    is_second = any(value.said.split()[0] in phrase.thing for phrase in clause.filled if phrase.lead == "on")
    return clause.add(lead, value.said) or (not is_second and clause.add("on", value.said, again=True))


def _attach_url(clause: Clause, value: Value) -> bool:
    if clause.action in ("go", "open", "visit", "browse", "scrape", "crawl"):
        return clause.restate("go to" if clause.action == "go" else clause.verb, value.said)
    if clause.is_making and value.label.startswith("website"):
        return clause.add("with the website", value.said)
    leads = {
        "from": {*verbs.READS, *verbs.TAKING, "upload", "read", "clone"},
        "to": {*verbs.SENDING, "make"},
        "of": {"take", "capture"},
    }
    return clause.add(next((lead for lead, some in leads.items() if clause.action in some), "for"), value.said)


def _attach_path(clause: Clause, value: Value) -> bool:
    verb, said = clause.action, clause.referred(value)
    if verb == "go":
        return clause.restate("go to", said)
    if verb in {*verbs.SENDING, "upload", "import"}:
        return clause.add("from", said)
    if verb in verbs.GIVING or value.is_an_end:
        return clause.add("to", said)
    return clause.add("for" if verb in verbs.READS and "." in value.said else "in", said, again=True)


def _add_details(clause: Clause) -> None:
    """A few plain values still fit: `with a rate of 0.05`."""
    plain = [
        name
        for name, value in clause.rest.items()
        if value.kind in ("number", "money", "email", "phone", "label", "choice", "word")
        or value.label in ("SKU", "code")
        if not re.search(
            "reason$|payment method|^(sort|order|group)", value.label
        )  # These have a sentence of their own.
    ]
    is_taken = any(phrase.is_needed and phrase.lead.startswith("with") for phrase in clause.phrases)
    if 0 < len(plain) <= MOST_DETAILS and not (is_taken or clause.is_changing):
        clause.labelled = [name for name in plain if not _is_said_so(clause, clause.rest[name])]
        clause.add("with", listed([_as_detail(clause.rest.pop(name)) for name in plain]))
        clause.flaws += bool(clause.labelled)


def _is_said_so(clause: Clause, value: Value) -> bool:
    """People do say "with a rating of 4", and not "with the entry type expense"."""
    if value.kind in ("number", "money"):
        is_plain = not re.search(rf"\b({LEADS}|year|amount|threshold)\b(?<!number of)", value.label)
        return is_plain and (clause.is_making or clause.action in verbs.EXAMINING - verbs.LOOKING)
    is_a_trait = value.label in ("status", "priority", "role", "SKU", "code")
    return value.kind in ("email", "phone") or (is_a_trait and (clause.is_making or nouns.is_plural(clause.thing)))


def _as_detail(value: Value) -> str:
    label = re.sub("^(number of|total) ", "", value.label)
    if value.kind == "number" and nouns.is_plural(label) and " " not in value.said:
        return f"{value.said} {label}"
    if value.kind in ("number", "money"):
        return f"{nouns.indefinite(label)} of {value.said}"
    if value.kind in ("choice", "word") and " and " not in value.said:
        return f'the {words.singular(label)} "{value.said}"'
    label = re.sub("^(customer|contact|client|user|patient|guest) (?=email|phone)", "", label)
    label = re.sub("phone$", "phone number", label)
    return f"the {label if ' and ' in value.said else words.singular(label)} {value.said}"
