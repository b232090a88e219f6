"""Articles for what no value has named, and the flaws of a clause that is left vague."""

import re
from dataclasses import replace

from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.intent import Phrase
from scanner.cases.wording.clause import Clause

_NEED_NO_OBJECT = ("search", "go", "scroll", "click", "turn", "log", "check")
_ANY_ONE = re.compile(r"\b(joke|hint|fact|tip|idea|example)$|random")


def settle(clause: Clause) -> None:
    is_whole = clause.is_named and clause.filled
    clause.phrases = [
        _settled(clause, phrase)
        for phrase in clause.phrases
        if phrase.is_needed and not (is_whole and _is_vague(clause, phrase))
    ]
    if clause.phrases and clause.phrases[0].lead == "of":
        clause.thing = re.sub(r"^(the )?(data|info|information)$", "the details", clause.thing)
    is_bare = not (clause.filled or clause.ending or any(phrase.lead == "to" for phrase in clause.phrases))
    clause.flaws += 2 * (not clause.thing and clause.action not in _NEED_NO_OBJECT)
    clause.flaws += 2 * (clause.action in ("move", "assign", "link", "reschedule") and is_bare)
    clause.flaws += 3 * (clause.verb == "mark" and not any(phrase.lead == "as" for phrase in clause.phrases))
    if clause.is_named or clause.thing in ("", "me") or clause.action in ("speak", "help"):
        return
    if clause.is_making:
        clause.flaws += 2 * (clause.thing.istitle() and not clause.given)  # "Add Git."
        clause.thing = nouns.indefinite(clause.thing) if bare(clause.thing) == clause.thing else clause.thing
    else:
        clause.thing = _with_article(clause)


def _is_vague(clause: Clause, phrase: Phrase) -> bool:
    is_a_state = phrase.lead in ("is", "are", "has", "as")
    return phrase not in clause.filled and nouns.is_indefinite(phrase.thing) and not is_a_state


def _settled(clause: Clause, phrase: Phrase) -> Phrase:
    if _is_vague(clause, phrase):
        is_known = noun_of(phrase.thing) in nouns.OWNED
        clause.flaws += 1 if is_known else 2
    else:
        is_a_place = phrase not in clause.filled and phrase.lead in ("to", "from", "in")
        is_known = is_a_place and phrase.thing in (nouns.OWNED | nouns.HOLDERS) - {"memory"}
        is_known |= (
            phrase not in clause.filled
            and not clause.has_changed
            and phrase.lead in ("of", "about", "to")
            and _lacks_an_article(phrase.thing)
        )
    return replace(phrase, thing=nouns.definite(phrase.thing)) if is_known else phrase


def _lacks_an_article(thing: str) -> bool:
    """Descriptions leave them out, as in "information about booking process"."""
    is_counted = noun_of(thing) not in nouns.NOT_COUNTED and not thing.endswith(("ing", "tion", "ity", "ment"))
    return (
        bool(re.fullmatch("(?!some|any|every)[a-z ]+", thing))
        and thing == bare(thing)
        and is_counted
        and not nouns.is_plural(thing)
    )


def _with_article(clause: Clause) -> str:
    thing, is_plural = clause.thing, nouns.is_plural(clause.thing)
    thing = bare(thing) if thing.startswith("all ") and not is_plural else thing
    has_an_owner = clause.has_filled("of", "for", "in", "from", "on", "about") and clause.verb != "search"
    if clause.action in verbs.SEARCHING and is_plural and not (clause.given or clause.phrases):
        clause.verb = clause.action = "list"  # With nothing to look for.
    elif (
        clause.action in verbs.SEARCHING
        and not (clause.given or nouns.is_indefinite(thing))
        and (" " in bare(thing) or clause.noun in nouns.OWNED)
    ):
        clause.verb = clause.action = "get"
    if clause.action in verbs.SEARCHING:
        clause.flaws += 2 * (not (clause.filled or is_plural or clause.given))
        if is_plural:
            return thing if thing.startswith("my ") else bare(thing)
        if clause.has_filled("from"):
            return nouns.plural(thing)
    is_every_one = is_plural and not (clause.phrases or nouns.is_aspect(thing) or " " in bare(thing))
    if clause.action in verbs.READS and is_every_one:
        return f"all {'my ' * ('my' in f'{thing} {nouns.definite(thing)}'.split())}{bare(thing)}"
    if clause.verb == "check for":
        return bare(thing)
    is_offered = clause.action in ("recommend", "suggest", "propose") and not re.search(
        r"\b(best|next|top|optimal)\b|ing$", thing
    )
    if is_offered or bare(thing).startswith("new "):
        return nouns.indefinite(thing)
    if clause.noun in ("image", "photo", "picture") and is_plural and clause.has_filled("of"):
        return bare(thing)
    if _ANY_ONE.search(thing) and not clause.filled:
        return nouns.indefinite(thing)
    is_somebodys = has_an_owner and any(noun_of(value.noun) in nouns.PEOPLE for value in clause.given.values())
    if is_somebodys and thing.startswith("my "):
        return f"the {bare(thing)}"
    if any(phrase.thing.startswith("my ") for phrase in clause.phrases) and not thing.startswith("all "):
        return nouns.definite(thing, may_be_mine=False)
    is_a_mass = thing == bare(thing) and clause.noun in nouns.NOT_COUNTED - nouns.OWNED
    is_any = nouns.is_indefinite(thing) and clause.action in ("find", "search", "suggest", "recommend")
    if is_any or thing.startswith(("my ", "all ", "this ")) or (is_a_mass and clause.action not in verbs.EXAMINING):
        return thing
    definite = nouns.definite(thing, may_be_mine=not (has_an_owner or clause.action in ("approve", "reject", "deny")))
    clause.flaws += nouns.is_indefinite(thing) and definite.startswith("the ") and not has_an_owner  # Which one?
    return definite
