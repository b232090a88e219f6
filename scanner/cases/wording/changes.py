"""A request to change something says what, and to which value."""

import re
from dataclasses import replace

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import noun_of
from scanner.cases.intents.intent import Phrase
from scanner.cases.values.value import Value
from scanner.cases.wording.attachments import attach_id, holds_others
from scanner.cases.wording.clause import Clause
from scanner.model.words import listed

MOST_CHANGES = 3
A_STATE = r"^(is \w+|\w+ed|done|complete|active|(\w+ )?paid)$"
_NEVER_NEW = ("flag", "object", "reason", "purpose", "question", "instruction", "query")


def switch(clause: Clause) -> None:
    """`set shuffle`, with a flag, becomes `turn on shuffle`."""
    is_marked = clause.action in {*verbs.CHANGING, "toggle", "mark"} and clause.find("flag", label=A_STATE)
    flag = clause.take("flag") if clause.action in verbs.SWITCHING and not (is_marked and clause.is_named) else None
    if (
        not flag
        and clause.action in {*verbs.SWITCHING, "control"}
        and (state := clause.take("choice", said="(?i)on|off"))
    ):
        flag = replace(state, value=state.said.lower() == "on")
    if is_marked and (state := clause.take("flag", label=A_STATE)):
        owner = clause.phrases.pop(0).thing if clause.phrases and clause.phrases[0].lead == "of" else clause.thing
        clause.restate("mark", owner, *(phrase for phrase in clause.phrases if phrase.lead != "as"))
        clause.add("as", "not " * (not state.value) + state.label.rpartition(" ")[2])
        clause.is_changing = False
    elif flag or clause.verb == "toggle":
        thing = clause.thing if clause.is_named else re.sub("^(the|an?) ", "", clause.thing)
        thing, is_on = re.sub(r"(?i) (on|state|status)$", "", thing), not flag or flag.value
        others = [replace(phrase, lead="for") if phrase.lead == "of" else phrase for phrase in clause.phrases]
        if (verb := verbs.of_participle(thing)) and others:  # `set_muted`
            clause.restate(verb if is_on else f"un{verb}", others[0].thing, *others[1:])
        else:
            thing = nouns.definite(thing) if clause.is_given("place") and not clause.is_named else thing
            clause.restate("turn on" if is_on else "turn off", thing, *others)
        clause.is_changing = False


def change(clause: Clause) -> None:
    """`change the name of tag T-1001 to "Travel"`, and so on for a second new value."""
    names = [name for name, value in clause.rest.items() if _is_a_change(clause, value)]
    if not clause.is_changing or not 0 < len(names) <= MOST_CHANGES:
        return
    first, *others = (clause.rest.pop(name) for name in names)
    field = _field(first)
    clause.phrases = [p for p in clause.phrases if p in clause.filled or (p.is_needed and p.lead != "to")]
    for name, owner in list(clause.rest.items()):
        is_owner = owner.kind == "id" and (not (clause.is_named or clause.filled) or holds_others(owner))
        if is_owner and attach_id(clause, owner):
            del clause.rest[name]
    if clause.is_named and field in ("name", "title") and not others:
        clause.verb = "rename"
    elif clause.is_named and first.kind != "id":
        clause.phrases.insert(0, Phrase("of", clause.thing))
        clause.name(f"the {field}")
    elif not clause.is_named and (others or not _is_the_thing(clause, first)):
        is_mine = nouns.bare(clause.thing) in ("info", "information", "details")
        lead = "on" if clause.noun in nouns.OWNED else "of"
        clause.phrases[:0] = [] if clause.filled or is_mine else [Phrase(lead, nouns.definite(clause.thing))]
        clause.name(f"{'my' if is_mine else 'the'} {field}")
    is_relative = re.search("adjust|delta|step|increment|change", field)
    clause.verb = clause.verb if clause.verb in ("set", "rename") or is_relative else "change"
    said = clause.referred(first) if first.kind == "id" and clause.is_identified else first.said
    more = [f"the {_field(value)} to {value.said}" for value in others]
    clause.ending, clause.has_changed = f" {'by' if is_relative else 'to'} {listed([said, *more])}", True
    clause.flaws += len(others) + (noun_of(field) in ("field", "key", "path", "action", "index"))
    clause.flaws += 3 * field.startswith("old ")


def _field(value: Value) -> str:
    return "recipient" if value.label == "to" else re.sub("^(new|updated) | hint$|(?<=date) time", "", value.label)


def _is_the_thing(clause: Clause, value: Value) -> bool:
    """As a `new_seat` is, in "change my seat"."""
    return (
        words.mentions(clause.thing, noun_of(_field(value)))
        or _is_named_in(clause.thing, value)
        or (
            not value.noun
            and value.kind not in ("title", "number")
            and clause.noun != "profile"
            and not nouns.is_aspect(clause.thing)
        )
        or _field(value) in ("value", "level", "amount", "temperature")
        or value.kind == "address"
    )


def _is_named_in(thing: str, value: Value) -> bool:
    return bool(value.noun) and words.mentions(thing, noun_of(value.noun))


def _is_a_change(clause: Clause, value: Value) -> bool:
    """The other values say which thing is changed, or why."""
    if value.kind == "path" and (clause.is_identified or clause.filled or clause.noun in ("photo", "image", "avatar")):
        return not clause.is_named or clause.is_identified
    if value.kind in ("id", "path"):
        return value.is_new or (not clause.is_named and bool(clause.filled) and _is_named_in(clause.thing, value))
    if value.kind == "label" and re.match(r"(?!new|display).* name$", value.label):
        return _is_named_in(clause.thing, value) or clause.is_identified or len(clause.given) == 1
    is_old = value.label.startswith(("old ", "current ")) and any(other.is_new for other in clause.given.values())
    return not is_old and value.kind not in _NEVER_NEW
