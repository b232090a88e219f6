"""Which value a noun stands for: `cancel an order` becomes `cancel order A-1001`."""

import re
from dataclasses import replace

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.intent import Phrase
from scanner.cases.values.value import Value
from scanner.cases.wording.clause import Clause

# What a description calls a value of each kind.
_CALLED = {
    "place": words.wordset("location city place area region"),
    "symbol": words.wordset("ticker symbol company stock security cryptocurrency asset coin token"),
    "path": words.wordset("file directory folder path note image"),
    "url": words.wordset("url web page webpage website site link"),
    "host": words.wordset("address domain"),
    "phone": words.wordset("number"),
    "email": words.wordset("address email"),
    "person": nouns.PEOPLE - {"agent"},
}
_NAMING = ("id", "label", "title", "word", "choice", "term", *_CALLED)


def fit(value: Value, thing: str, own: str, is_making: bool = False) -> int:
    """How surely the value is what "an order" or "a city" stands for. `own` is what the tool is about."""
    noun, thing = noun_of(value.noun), re.sub(r"(?i) (id|name|symbol)$", "", thing)
    head = noun_of(thing)
    is_padded = head in ("item", "record", "entry") and " " in bare(thing) and not nouns.is_plural(thing)
    if is_padded and head != (noun or own):  # "A client record" is a client.
        return min(2, fit(value, thing.rpartition(" ")[0], own, is_making))
    is_called_so, is_a_file = head in _CALLED.get(value.kind, ()), value.kind == "path" and "." in value.said[1:]
    can_name = value.kind in _NAMING or (value.kind == "number" and bare(thing) == value.label and not is_making)
    can_be_many = value.kind == "id" or is_a_file or isinstance(value.value, list) or is_making
    can_name &= not (value.is_a_period or "birth" in value.label)
    if not (head and can_name and (can_be_many or not nouns.is_plural(thing))):
        return 0
    if value.kind in ("email", "phone") and not is_called_so:
        return 0
    if noun == head or (head == "code" and value.label.endswith(" code")):
        return 4
    if (not noun or value.kind == "title") and head == own and value.kind not in ("word", "choice", "term"):
        suits = {"person": is_making or head in nouns.PEOPLE, "path": is_a_file or is_called_so}
        return 3 * suits.get(value.kind, True)
    return 2 if nouns.are_alike(noun, head) or (head in value.noun.split() and not is_making) else int(is_called_so)


def specify(clause: Clause) -> None:
    """`delete an object`, of the type "project", becomes `delete a project`."""
    is_generic = (
        noun_of(clause.thing) in nouns.ANYTHING - {"item", "record", "entry"}
        or clause.noun in nouns.ANYTHING
        or (noun_of(clause.thing) == "record" and clause.is_given("id"))
        or clause.action in verbs.SEARCHING
        or (clause.thing.istitle() and clause.action in verbs.READS)
    )
    is_a_part = is_generic and nouns.is_aspect(clause.thing) and clause.noun not in nouns.ANYTHING
    if own := is_a_part and clause.take("choice", label=f"^{re.escape(clause.noun)} type$"):
        clause.restate(clause.verb, f"the {own.said} {clause.noun}")  # Not "the shipping of a policy".
    a_noun = r"(?!all$)[a-z]{3,}( [a-z]+)?(?<!ed)(?<!eral)(?<!ic)(?<!ive)"
    if sort := is_generic and clause.take("choice", "word", label=r"(^| )(type|kind|entity|resource)$", said=a_noun):
        is_many = clause.action in verbs.SEARCHING or nouns.is_plural(clause.thing)
        clause.thing = words.plural(sort.said) if is_many else nouns.indefinite(sort.said)
        clause.noun, clause.is_sought = noun_of(sort.said), True


def identify(clause: Clause) -> None:
    slots = [clause.thing, *(phrase.thing for phrase in clause.phrases)]
    fits = [
        (-surely, at, number, name)
        for number, (name, value) in enumerate(clause.rest.items())
        for at, thing in enumerate(slots)
        if (surely := fit(value, thing, clause.noun, clause.is_making))
        if (_suits_phrase(clause.phrases[at - 1], value) if at else _suits_object(clause, value))
    ]
    taken = set()
    for _, at, _, name in sorted(fits):
        if name in clause.rest and at not in taken:
            taken.add(at)
            if at:
                _fill_phrase(clause, at - 1, clause.rest.pop(name))
            else:
                _fill_object(clause, clause.rest.pop(name))
    _identify_owner(clause)
    _supply_object(clause)


def _suits_phrase(phrase: Phrase, value: Value) -> bool:
    return phrase.lead not in ("by", "between", *["with"] * (value.kind == "place")) and not (
        value.kind in ("place", "date", "path") and value.is_either_end
    )


def _suits_object(clause: Clause, value: Value) -> bool:
    if clause.is_changing and _is_its_new_value(clause, value):
        return False
    if clause.is_making:
        others = (other for other in clause.given.values() if other.kind not in ("id", "email"))
        is_named = value.kind == "id" and any(fit(other, clause.thing, clause.noun, True) for other in others)
        if is_named or value.kind in ("email", "phone", "url", "date", "place", "word", "choice"):
            return False
    if clause.action in ("export", "go") and value.kind == "path":
        return False
    is_where = clause.action in ("list", "search", "find") and (value.kind in ("path", "place") or clause.noun == "web")
    is_a_sort = value.kind in ("word", "choice") and value.label.endswith("type")
    is_a_subject = value.label.endswith("subject") and clause.noun in ("email", "mail", "message", "draft", "reply")
    return not (is_where or is_a_sort or is_a_subject)


def _is_its_new_value(clause: Clause, value: Value) -> bool:
    if value.is_new or value.kind not in ("id", "label", "path", "person"):
        return True
    if value.kind != "id" and not value.noun and (len(clause.given) == 1 or clause.is_given("id")):
        return True
    others = [other for other in clause.rest.values() if other is not value]
    owners = (phrase.thing for phrase in clause.phrases if phrase.lead == "of")  # "The plan of an account."
    return len(others) == 1 and any(fit(others[0], owner, clause.noun) for owner in owners)


def _fill_phrase(clause: Clause, at: int, value: Value) -> None:
    phrase = clause.phrases.pop(at)
    lead = phrase.lead
    if (value.kind == "place" and lead in ("at", "from", "to")) or (value.kind, lead) == ("path", "at"):
        lead = "in"
    elif (lead, value.kind) == ("of", "person") and clause.is_making:
        lead = "with"
    elif lead == "to" and clause.action in verbs.LOOKING:
        lead = "in" if noun_of(phrase.thing) in nouns.HOLDERS else "for"
    clause.insert(at, Phrase(lead, clause.referred(value, phrase.thing)))
    clause.has_changed |= lead == "to"
    if not clause.is_making:  # "The order status of an order".
        repeated = rf"(?i)^(the |my |all )?.*\b{re.escape(noun_of(phrase.thing))}s? (?=\w)"
        clause.thing = re.sub(repeated, r"\1", clause.thing)


def _fill_object(clause: Clause, value: Value) -> None:
    is_written_to = value.kind == "path" and clause.action in ("write", "save", "add")
    gives_a_name = clause.is_making and clause.action in verbs.CREATING | {"schedule", "set"} and not is_written_to
    is_many = nouns.is_plural(clause.thing) and not isinstance(value.value, list)
    clause.flaws += 2 * (is_many and clause.action in verbs.SEARCHING and "similar" not in clause.thing)
    gives_a_name |= value.kind == "person" and clause.action in ("book", "reserve")
    is_counted = any(other.label == "quantity" for other in clause.given.values())
    gives_a_name &= not (clause.action == "add" and clause.noun == "item" and (is_counted or clause.phrases))
    is_a_model = clause.action in ("recommend", "suggest") or bool(
        clause.action in verbs.LOOKING and re.search("similar|related|linked", clause.thing)
    )
    if gives_a_name and value.kind in ("label", "title", "person", "path"):
        clause.call(value)
    elif is_a_model and nouns.is_plural(clause.thing):
        like = "".join(re.findall("related|linked", clause.thing)[:1]) or "similar"
        clause.name(f"{nouns.plural(clause.noun)} {like} to {clause.referred(value, clause.noun)}")
    else:
        clause.verb = "read" if value.kind == "url" and clause.verb in verbs.READS else clause.verb
        clause.verb = "look up" if value.kind in ("person", "place") and clause.verb in verbs.READS else clause.verb
        clause.name(clause.referred(value, clause.thing))
        clause.is_identified = value.kind == "id"
        if clause.phrases and clause.phrases[0].lead == "are" and " and " not in value.said:
            clause.phrases[0] = replace(clause.phrases[0], lead="is")


def _identify_owner(clause: Clause) -> None:
    """`the order status` becomes `the status of order A-1001`."""
    for name, value in list(clause.rest.items()):
        if value.kind in ("id", "label") and not (clause.is_named or clause.is_making or value.is_new):
            owner = re.escape(value.noun.rpartition(" ")[2] or clause.noun)
            if found := re.fullmatch(rf"(?i)(.*\b{owner})s? (.+)", bare(clause.thing)):
                said = clause.referred(clause.rest.pop(name), found[1])
                if found[2] == clause.verb:  # One runs a pipeline, and not its run.
                    clause.name(said)
                elif found[2] in ("request", "suggestion", "entry", "record", "email") and value.kind == "id":
                    clause.name(clause.referred(value, clause.thing))  # A leave's id is its request's.
                else:
                    clause.thing = f"the {found[2]}"
                    clause.insert(0, Phrase("of", said))


def _supply_object(clause: Clause) -> None:
    """`add to the cart` adds what the values name."""
    is_anything = words.singular(bare(clause.thing)) in nouns.ANYTHING and not (clause.is_named or clause.filled)
    if not clause.thing and clause.action in verbs.READS and clause.filled:
        clause.phrases.remove(clause.filled[0])
        clause.restate("read", clause.filled[0].thing, *clause.phrases)
        return
    lacks_one = (is_anything or not clause.thing) and clause.action not in verbs.SEARCHING | verbs.SENDING
    if value := lacks_one and clause.take("id", "label", "path", "url", "person"):
        clause.name(clause.referred(value, clause.thing))
