"""The ways to read what a tool is for: by its description, its name, and both. The best request decides."""

import re
from dataclasses import replace

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.descriptions import first_sentence, intent_in_sentence, wish_in
from scanner.cases.intents.handoffs import handed_over
from scanner.cases.intents.intent import LEADS, TALK, Intent, Phrase
from scanner.cases.intents.names import HANDING_OVER, intent_in_name, is_an_adjective, name_words
from scanner.model.builtin import is_handoff
from scanner.model.contract import Tool

_KEYS = "name id email phone number address location place"  # One looks up by these, and groups by none.
_WRITTEN = words.wordset("file document page email mail message note article url webpage pdf content")
_GOES_ON_TO_WRITE = re.compile(r"\band (saves|stores|writes|sends|creates|updates|deletes) (it|them|the)")


def readings_of(tool: Tool) -> list[Intent]:
    """Empty if neither its name nor its description says what it does."""
    name, sentence = name_words(tool.name), first_sentence(tool.description)
    handed = handed_over(tool, name, sentence)
    if handed and (handed.verb == TALK or is_handoff(tool.name) or name[0] in HANDING_OVER or not handed.doubt):
        return [handed]
    if re.fullmatch("(login|log in|sign in|authenticate)( user)?|user login", " ".join(name)):
        return [Intent("log me in", "")]
    by = " ".join(name).partition(" by ")[2]
    given = [name for name in tool.required if not re.search("(?i)date|start|end|limit|month|year|user", name)]
    is_grouping = by and not words.mentions(" ".join([*tool.properties, _KEYS]), by.split()[0]) and not given
    grouped = (Phrase("by", by),) if is_grouping and not tool.partial else ()  # `revenue_by_month`
    own = [replace(intent, phrases=intent.phrases + grouped) for intent in _own_readings(tool, name, sentence)]
    wished = intent_in_sentence(wish_in(tool.description), name)
    wished = wished and replace(wished, origin="wish", doubt=wished.doubt + 1)
    whole = [_in_full(intent) for intent in own if intent.origin == "description"]
    return [*own, *whole, *filter(None, [wished, handed])]


def _in_full(intent: Intent) -> Intent:
    """With every phrase that the description has, as in "scan a path for secrets"."""
    phrases = tuple(replace(it, is_needed=it.is_needed or not nouns.is_indefinite(it.thing)) for it in intent.phrases)
    return replace(intent, phrases=phrases, origin="full", doubt=intent.doubt + (phrases != intent.phrases))


def _own_readings(tool: Tool, name: list[str], sentence: str) -> list[Intent]:
    is_read = tool.known_effect == "read"
    sentence = sentence if " " in sentence else ""
    described = intent_in_sentence(sentence, name)
    named = intent_in_name(tool, described.action if described else None)
    may_read = tool.known_effect != "write" and (not named or named.action in verbs.READS)
    opening = re.match(rf"(?i)(use|call)\b|(\w+[^su])s (?!(?:{LEADS}|and|or|that) )", sentence)
    is_a_deed = opening and not (opening[2] and words.mentions(tool.name, opening[2].lower()))
    if not described and sentence and may_read and not is_a_deed:  # "Orders of a customer."
        described = intent_in_sentence(f"get {words.uncapitalized(sentence)}", name)
        described = described and replace(described.doubted(2), origin="noun")
    described, named = (it and replace(it, thing=_as_mine(it.thing, tool)) for it in (described, named))
    if described and described.verb in verbs.GIVING_BACK - verbs.LOOKING and (is_read or described.verb not in name):
        described = replace(described, verb="get")
    if not (described and named):
        is_misleading = described and described.verb in verbs.READS and _GOES_ON_TO_WRITE.search(sentence)
        return [one for one in (None if is_misleading else described, named) if one]
    if named.verb == "read" and described.verb in verbs.READS and named.noun not in _WRITTEN:
        named = replace(named, verb="get")
    if is_an_adjective(adjective := nouns.bare(named.thing)) and nouns.is_plural(described.thing):  # `find_similar`
        named = Intent(named.verb, f"{adjective} {nouns.plural(described.noun)}", named.phrases, doubt=1)
    if named.noun in map(nouns.noun_of, described.thing.split()[:-1]) and described.noun != named.noun:
        named = named.doubted(2)  # `get_inbound`, of "inbound shipments".
    if name[1:] and named.noun == name[0] != described.noun and not nouns.is_common(name[0]):
        named = named.doubted(2)  # The `browser` of `browser_click` only groups tools.
    slots = tuple(replace(phrase, is_needed=False) for phrase in described.phrases)
    found = [replace(named, phrases=named.phrases + tuple(p for p in slots if p.lead not in str(named).split()))]
    if described.action == named.action or {described.action, named.action} <= verbs.READS:
        return [
            replace(described, verb=max(described.verb, named.verb, key=len)) if " " in named.verb else described,
            *found,
        ]
    if (described.action in verbs.LOOKING) != (named.action in verbs.LOOKING) and named.action not in verbs.MECHANICAL:
        return [*found, described.doubted(4 if described.action in verbs.LOOKING else 2)]
    is_how = described.action in verbs.MECHANICAL and named.action not in verbs.MECHANICAL
    is_vague = named.action in verbs.MECHANICAL and not is_how
    with_verb = replace(described, verb=named.verb, origin="both").doubted(2 + is_vague)
    return [described.doubted(3 if is_how else 0 if is_vague else 1), found[0].doubted(2 * is_vague), with_verb]


def _as_mine(thing: str, tool: Tool) -> str:
    """The patient's history is the speaker's own, unless a parameter says which patient."""
    found = re.match(r"(all )?(?:the |my )?(?:(user)s? (?!id\b)|([a-z]+)['’]s )(?=[a-z])", thing)
    is_owned = any(nouns.noun_of(word) in nouns.OWNED or word == "billing" for word in thing.split()[1:])
    found = found or (re.match(r"(all )?(?:the )?(patient|caller)() (?=[a-z])", thing) if is_owned else None)
    owner = found[2] or found[3] if found else ""
    is_a_person = owner in nouns.PEOPLE
    is_speaker = is_a_person and not any(owner in name.lower() for name in tool.required)
    return f"{found[1] or ''}my {thing[found.end() :]}" if found and is_speaker else thing
