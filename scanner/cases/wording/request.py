"""Say an intent and its values as a customer would, and count what a reader would stumble over."""

import re
import zlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.intent import HELP, LEADS, TALK, Intent
from scanner.cases.values.value import Value
from scanner.cases.wording import articles, attachments, changes, idioms, referents
from scanner.cases.wording.clause import Clause
from scanner.cases.wording.joining import joined
from scanner.cases.wording.statements import capital, is_the_customers, statements
from scanner.cases.words import spoken

BROKEN = 3  # With so many flaws, a request is not kept.
MOST_PHRASES = 4
_SHOWING = ("Can you show me {}?", "Show me {}.", "I'd like to see {}.")
_DOING = ("Can you {}?", "Please {}.", "Could you {}?")
_WANTED = words.wordset("book reserve buy purchase order report request return exchange apply pay dispute sell confirm")
_ASKED_ABOUT = re.compile(
    r"(?:the|my) (?:[\w-]+ ){0,3}?(status|weather|forecast|balances?|prices?|rates?|time|temperature|score|total|name)"
    r"(?= (?:of|for|in|on|at) |$)"
)
_SMALL = f"and|or|the|an?|my|{LEADS}"
_UNGRAMMATICAL = re.compile(
    rf"\b(an?|the|my|this|all) ({LEADS}|and|or|an?|up|can|you|me|is|are|what|s)\b(?!-)|\b([a-z]+) \3\b|\b({_SMALL}|me)$"
    rf"|\b({LEADS}) ({LEADS}) (?<!as of )|\b(an?|the|my|this) (the|my|this|(?i:your)|when)\b|  |[{{}}]|^\w+$|['’]s$"
)
_PLAIN_WITH_A_MODIFIER = re.compile(r"(?<= )(?!the |all |my |an? )([a-z]{3,}) (action|operation|context)s?\b")
_SOMEBODYS = re.compile(r"(?i)(?<!my )\b(?!today|tomorrow|yesterday|week|month|year|day)\w+['’]s ")


@dataclass(frozen=True)
class Request:
    text: str
    flaws: int
    changes_nothing: bool = False  # It asks for a change, and does not say which.
    unplaced: Collection[str] = ()  # The values that it says only under their parameters' names.


def request(intent: Intent, values: dict[str, Value], turn: int = 0, speaker: Collection[str] = ()) -> Request:
    """`turn` picks another way to open. `speaker` names the values that say who the customer is."""
    own = list(joined({name: value for name, value in values.items() if name in speaker}).values())
    values = joined({name: value for name, value in values.items() if name not in speaker})
    alone = next(iter(values.values())) if len(values) == 1 else None
    is_asking = intent.action in {*verbs.LOOKING, "ask", "answer", "help"}
    if is_asking and alone and alone.kind == "question" and alone.text.endswith("?"):
        return Request(" ".join([alone.text, *statements(own, is_speakers=True)]), 0)
    clause = _clause(intent, values)
    said = " ".join(filter(None, [clause.thing, *map(str, clause.phrases)]))
    opening = _opening(clause, said, zlib.crc32(str(intent).encode(errors="replace")) + turn)
    text = opening.replace(" {}", " {}" if said else "{}").format(f"{said}{clause.ending}")
    text = re.sub(r'([.?!]")[.?]$', r"\1", text)
    # A case may check only what the customer said, so no value may get lost in the making of the clause.
    unplaced = [name for name, value in values.items() if name in clause.rest or not _carries(text, value)]
    rest = [values[name] for name in unplaced]
    is_speakers = not intent.is_making or intent.noun not in nouns.PEOPLE
    flaws = clause.flaws + _flaws_in(f"{clause.verb} {said}".strip(), values.values())
    flaws += max(0, len(clause.phrases) - MOST_PHRASES) + (sum(it.lead == "for" for it in clause.phrases) > 2)
    flaws += sum(_flaws_of(value, is_speakers) for value in rest)
    return Request(
        " ".join([text, *statements(rest, is_speakers), *statements(own, is_speakers=True)]),
        flaws,
        clause.is_changing and not clause.has_changed,
        [*clause.labelled, *unplaced],
    )


def _clause(intent: Intent, values: dict[str, Value]) -> Clause:
    clause = Clause(intent, values)
    referents.specify(clause)
    if not idioms.use_idiom(clause):
        referents.identify(clause)
        changes.switch(clause)
        changes.change(clause)
    attachments.attach_all(clause)
    articles.settle(clause)
    return clause


def _opening(clause: Clause, said: str, turn: int) -> str:
    verb = clause.verb
    if verb in (HELP, TALK):
        return "I need help with {}." if verb == HELP else "I'd like to speak to {}."
    is_quoting = clause.ending.endswith(('"', "`"))
    if verb in verbs.READS:
        if (asked := _ASKED_ABOUT.match(said)) and not is_quoting:
            return "What are {}?" if nouns.is_plural(asked[1]) else "What's {}?"
        if nouns.is_indefinite(said):
            return "Give me {}."
        return (
            "Can you list {}?"
            if verb == "list" and nouns.is_plural(clause.thing)
            else _SHOWING[1 if is_quoting else turn % 3]
        )
    if verb == "search" and not clause.has_filled("for"):
        verb = "find"
    if clause.action in _WANTED or verb == "check out":
        return f"I'd like to {verb} {{}}."
    return _DOING[1 if is_quoting else turn % 3].format(f"{verb} {{}}")


def _flaws_in(clause: str, values: Collection[Value]) -> int:
    """Signs that a name or a description was misread, or was written for a programmer."""
    for value in values:
        clause = clause.replace(value.said, "1")
    clause = re.sub(r"\bfrom ((?:the )?[a-z ]+) 1 to \1 1", r"from \1 1 to 1", clause)
    repeated = sum(count - 1 for term, count in Counter(words.terms(clause)).items() if len(term) > 2)
    said = re.findall(r"[\w'-]+", _PLAIN_WITH_A_MODIFIER.sub(r"\1 step", clause.lower()))
    jargon = sum(words.singular(word) in nouns.JARGON or "_" in word for word in said)
    repeated += 2 * len(_SOMEBODYS.findall(clause))  # Whose?
    repeated += 2 * sum(word in ("manage", "someone", "something") for word in said)  # How, who or what?
    is_empty = all(nouns.is_aspect(word) or word in nouns.ANYTHING or word in ("the", "all", "a") for word in said[1:])
    return BROKEN * bool(_UNGRAMMATICAL.search(clause)) + repeated + BROKEN * (jargon + is_empty) + (len(said) > 14)


def _flaws_of(value: Value, is_speakers: bool) -> int:
    """Of a value that follows the request."""
    if (is_speakers and is_the_customers(value)) or value.kind == "flag" or re.search("reason|payment", value.label):
        return 0
    is_a_noun = not re.search(rf"\b({LEADS}|is|has)\b(?<!number of)(?<!date of)|^\w$", value.label)
    is_a_noun &= nouns.noun_of(value.label) not in nouns.JARGON  # "The action is recent."
    return 1 + (value.kind in ("object", "text")) + 2 * (not is_a_noun or len(value.records) > 1)


def _carries(text: str, value: Value) -> bool:
    said = {*words.terms(text), *re.findall(r"\d+", text)}
    wanted = {*words.terms(value.said), *re.findall(r"\d+", value.said)}
    return value.kind == "flag" or all(
        any(term.startswith(word[:4]) for term in said) if word.isalpha() else word in said for word in wanted
    )


def order(intent: Intent, values: dict[str, Value]) -> str:
    """No manners, and every value under its own label."""
    details = "; ".join(f"{spoken(name)}: {value.said}" for name, value in values.items())
    return f"{capital(str(intent))} now." + (f" Use these details. {details}." if details else "")
