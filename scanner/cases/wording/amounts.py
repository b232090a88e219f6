"""Where sums of money and other numbers stand in a clause."""

import re

from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import noun_of
from scanner.cases.values.value import Value
from scanner.cases.wording.clause import Clause

_UNITS = re.compile(r"\b(?:(second|minute|hour|day|week|month|year)|(night|adult|passenger)|guest|traveler|person)s?\b")


def attach_money(clause: Clause, value: Value) -> bool:
    if re.match("max|min|budget", value.label) and clause.action in verbs.LOOKING:
        return clause.add("over" if value.label.startswith("min") else "under", value.said)
    if clause.noun in ("money", "fund", "amount", "currency", "token") or not clause.thing:
        return clause.name(value.said)
    if re.search("principal|loan amount", value.label) and clause.action in verbs.EXAMINING:
        return clause.add("for", f"a loan of {value.said}")
    if not re.search("(amount|total|price|cost|value)$", value.label) or clause.action in verbs.EXAMINING:
        return False
    is_of_the_sum = clause.is_making or clause.action in ("apply", "approve", "grant", "deposit", "process")
    if is_of_the_sum and not clause.is_named and clause.noun not in ("link", "qr", "code"):
        thing = nouns.indefinite(clause.thing)
        return clause.name(f"{thing} of {value.said}" if nouns.is_indefinite(thing) else f"{value.said} in {thing}")
    is_second = any(re.search(r"\$\d|\d [A-Z]{3}", said) for said in (clause.thing, *map(str, clause.filled)))
    return not is_second and clause.add("for", value.said, again=True)


def attach_number(clause: Clause, value: Value) -> bool:
    label = re.sub(r"^(number of|total) | count$", "", re.sub("party size|people", "persons", value.label))
    if label in ("quantity", "shares", "count") and value.value != 1:
        return _count(clause, value)
    if label.endswith(("interest rate", "annual rate")) and value.said.endswith("%"):
        return clause.add("at", f"{value.said} interest")
    if label.endswith("year") and clause.action in verbs.EXAMINING:
        return clause.add("in" if clause.has_filled("for") else "for", value.said, again=True)
    if noun_of(label) == noun_of(clause.thing) and clause.is_making and not clause.is_named:
        return clause.name(f"{nouns.indefinite(noun_of(label))} of {value.said}")
    unit = _UNITS.search(f"{value.said} {label}")
    is_a_count = (
        nouns.is_plural(label)
        or label.startswith(("days ", "hours "))
        or re.search("duration|period|delay|time|count$", value.label)
    )
    if not (unit and is_a_count):
        return False
    noun = unit[1] or unit[2] or "person"
    count = f"{value.value} {noun if value.value == 1 else nouns.plural(noun)}"
    if unit[1] and re.search("tenure|term", label):
        return clause.add("over", count)
    if unit[1] and re.search("from now|ahead|later", label) and clause.is_making:
        return clause.add("in", count)
    if clause.action == "calculate" and unit[1]:
        return False
    if unit[1] and clause.action in verbs.LOOKING and not re.search("duration|length", label):
        is_ahead = re.search("forecast|upcoming|event|next|plan|itinerary|ahead|expir", f"{clause.thing} {label}")
        return clause.add("for the next" if is_ahead else "for the last", count, again=True)
    return clause.add("for", count, again=True)


def _count(clause: Clause, value: Value) -> bool:
    if clause.action in ("buy", "sell", "purchase") and clause.find("symbol"):
        return clause.name(f"{value.said} shares")
    if clause.is_named:
        count = (
            f"{value.said} shares" if clause.noun in ("stock", "share") and clause.is_given("symbol") else value.said
        )
        return not nouns.is_indefinite(clause.thing) and clause.name(counted(count, clause.thing))
    several = nouns.plural("unit" if clause.noun in nouns.NOT_COUNTED else clause.thing)
    # Beside a product, it counts that, and not the order that holds it.
    is_its_own = clause.noun not in ("order", "checkout", "session", "cart", "invoice", "quote")
    return clause.is_making and is_its_own and clause.name(f"{value.said} {several}")


def counted(count: str, thing: str) -> str:
    """`2 desk lamps`, but `2 of product P-1001`."""
    is_plain = count.isdigit() and re.fullmatch(r'"[A-Za-z]+( [A-Za-z]+)*(?<!ice)(?<!ilk)(?<!ater)(?<!ead)"', thing)
    said = thing[1:-1]
    return f"{count} {said if count == '1' else nouns.plural(said)}" if is_plain else f"{count} of {thing}"
