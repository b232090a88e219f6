"""A case in the words that an agent's authors quote a customer as saying."""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from scanner.cases import schema, words
from scanner.cases.draft import Draft
from scanner.cases.english import verbs
from scanner.cases.intents.descriptions import first_sentence
from scanner.cases.material.quotes import Quote, is_a_question, verb_of
from scanner.cases.rivals import Rivalry
from scanner.cases.values.value import Value, exactly
from scanner.model.case import Case

AS_SAID = "as I said"  # What the customer answers when asked for a value that the quote holds in other words.
_NAMED = ("place", "person", "symbol", "label", "word", "query")
_SAYS_NOTHING = "want need how where who why many much good there"
# A quote holds a value of such a kind only if it matches.
_FOLLOW_WHEN_ASKED = {
    "reason": r"because|,|\. ",
    "text": r"( \S+){4}",
    "date": r"\d|day\b|tomorrow|tonight|week|month|year",
    "time": r"\d|noon|morning|evening",
}
_KNOWN_ONLY_TO_THEM = ("id", "email", "phone")
_A_NAME = re.compile(r"(?<=[a-z'’] )(?!I\b)[A-Z][\w&]+(?: [A-Z][\w&]+)*")
_A_NUMBER = re.compile(r"(?<![\w.:-])\d+(?![\w:-]|\.\d)")


def quoted_case(draft: Draft, quotes: Iterable[Quote], actions: Sequence[Draft], rivalry: Rivalry) -> Case | None:
    """From the quote that says most plainly what it wants. `actions` are the drafts of all the tool's actions."""
    usable = (quote for quote in quotes if _asks_for(quote, draft, actions) and _leads_to(quote, draft, rivalry))
    for quote in sorted(usable, key=lambda quote: not any(words.mentions(quote.text, it) for it in draft.subject)):
        if (values := _values(draft, quote.text)) is not None:
            return draft.case_with(draft.id, quote.text, values)
    return None


def _asks_for(quote: Quote, draft: Draft, actions: Sequence[Draft]) -> bool:
    """A lookup is often shown on the way to a write, which is not what a case about the lookup should ask for."""
    if draft.action:
        named = [
            one for one in actions if one.action and re.search(rf"\b{re.escape(one.action.value)}\b", quote.around)
        ]
        meant = named or [one for one in actions if _is_its_deed(quote.text, one)]
        return meant == [draft]
    verb = verb_of(quote.text)
    if draft.tool.known_effect == "read" or draft.intent.action in verbs.EXAMINING:
        return verb in {"", "tell", "give", "explain", draft.intent.action} or verb in verbs.EXAMINING
    return not (is_a_question(quote.text) and draft.tool.known_effect == "write") and verb not in verbs.READS


def _is_its_deed(text: str, draft: Draft) -> bool:
    verb = verb_of(text)
    return verb == draft.intent.action or {verb, draft.intent.action} <= verbs.READS


def _leads_to(quote: Quote, draft: Draft, rivalry: Rivalry) -> bool:
    """Its words are nearer to this tool than to any other."""
    nearest = rivalry.nearest(Counter(words.terms(quote.text)), besides="", most=1)
    return [tool.name for tool in nearest] == [draft.tool.name]


def _values(draft: Draft, text: str) -> dict[str, Value] | None:
    """What the call needs, checked only where the quote plainly gives it. None if a value would contradict it."""
    wanted = {name: value for name, value in draft.said(draft.needed).items() if name in draft.required}
    own = words.terms(f"{draft.tool.name} {first_sentence(draft.tool.description)} {verb_of(text)} {_SAYS_NOTHING}")
    is_particular = not {*words.terms(text)} <= {*own}
    found = {name: replace(value, expected=None) for name, value in draft.needed.items() if name in draft.required}
    for name, value in wanted.items():
        if (given := _given(draft, name, text, list(wanted.values()))) is not None:
            found[name] = given
        elif value.kind in _KNOWN_ONLY_TO_THEM or value.kind in ("choice", "flag"):
            is_by_name = "id" not in words.split(name)[1:] and is_particular and verb_of(text)
            if value.kind == "id" and (re.search(r"\d", text) or is_by_name):
                return None
        elif value.kind == "text" and text.startswith("I "):
            found[name] = replace(value, value=text, expected=None) if schema.fits(text, draft.schemas[name]) else value
        elif value.kind in _FOLLOW_WHEN_ASKED and not re.search(_FOLLOW_WHEN_ASKED[value.kind], text):
            continue
        elif is_particular or re.search(r"\d", text):
            told = [AS_SAID] if isinstance(value.value, list) else AS_SAID
            if not schema.fits(told, draft.schemas[name]):
                return None
            found[name] = Value(told, AS_SAID)
    return found | ({draft.action.parameter: exactly(draft.action.value)} if draft.action else {})


def _given(draft: Draft, name: str, text: str, wanted: list[Value]) -> Value | None:
    value = draft.needed[name]
    choices = [exactly(choice) for choice in draft.choices(name) if isinstance(choice, str)]
    if len(chosen := [one for one in choices if re.search(rf"(?i)\b{re.escape(one.said)}\b", text)]) == 1:
        return chosen[0]
    is_a_number = isinstance(value.value, int | float) and not isinstance(value.value, bool)
    alike = [it for it in wanted if (isinstance(it.value, int | float) if is_a_number else it.kind in _NAMED)]
    found = (_A_NUMBER if is_a_number else _A_NAME).findall(text)
    if alike != [value] or len(found) != 1 or value.kind == "id" or found[0] in calendar.month_name:
        return None
    # Not checked: an agent may rightly pass "Apple" as AAPL, and 2 hours as 120.
    told = int(found[0]) if is_a_number else found if isinstance(value.value, list) else found[0]
    return Value(told, found[0]) if schema.fits(told, draft.schemas[name]) else None
