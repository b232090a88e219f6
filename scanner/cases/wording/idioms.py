"""Requests that have a set form of their own, whatever the tool's description says."""

import re

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.intent import Phrase
from scanner.cases.wording.clause import Clause
from scanner.model.words import listed

_OF_ONESELF = words.wordset("name age email phone address level experience birthday")
_OLD = "old|original|find|search"


def use_idiom(clause: Clause) -> bool:
    return any(use(clause) for use in (_replace, _convert, _remember, _calculate, _list, _compare, _record, _press))


def _replace(clause: Clause) -> bool:
    old, new = (clause.find("word", "text", "title", label=f"^({start})") for start in (_OLD, "new|replace"))
    if not (old and new):
        return False
    clause.has_changed = True
    before, after = (f'"{clause.rest.pop(name).text}"' for name in (old, new))
    if clause.given[old].kind == "title":
        return clause.restate("rename", f"the {bare(clause.thing)} {before}", Phrase("to", after))
    clause.restate("replace", before, Phrase("with", after))
    if where := clause.take("id"):
        clause.add("in", clause.referred(where, where.noun or clause.noun))
    return True


def _list(clause: Clause) -> bool:
    is_a_folder = clause.noun in ("directory", "folder", "dir") and not nouns.is_plural(clause.thing)
    folder = clause.action == "list" and is_a_folder and clause.take("path")
    return bool(folder and clause.restate("list", "the files", Phrase("in", clause.referred(folder))))


def _compare(clause: Clause) -> bool:
    alike = [name for name, it in clause.rest.items() if it.kind in ("query", "label", "place", "symbol", "person")]
    if clause.action != "compare" or len(alike) != 2 or len({clause.rest[name].kind for name in alike}) > 1:
        return False
    both = listed([clause.rest.pop(name).said for name in alike])
    is_them = clause.noun == noun_of(clause.given[alike[0]].label.rstrip(" 12ab")) or not clause.thing
    return clause.restate("compare", both) if is_them else clause.add("for", both)


def _record(clause: Clause) -> bool:
    """A voice agent notes what its caller tells it, one thing at a time."""
    [name, *others] = clause.rest or [""]
    if others or not name or clause.action not in ("record", "collect", "capture") or clause.noun not in _OF_ONESELF:
        return False
    said = re.sub("phone$", "phone number", bare(clause.thing))
    return clause.restate("note that", f"my {said} is {clause.rest.pop(name).said}")


def _press(clause: Clause) -> bool:
    key = clause.action == "press" and clause.take("id", "word", "choice", "label", label="key")
    return bool(key and clause.restate("press", key.text.replace(",", "+").title()))


def _convert(clause: Clause) -> bool:
    rest = clause.rest
    units = [name for name, value in rest.items() if re.fullmatch("[A-Z]{3}", value.said)]
    units = units or [name for name, value in rest.items() if value.is_either_end and value.kind in ("choice", "word")]
    is_converting = len(units) == 2 and clause.action in ("convert", "exchange", "swap", "calculate")
    if not (amount := is_converting and clause.take("money", "number")):
        return False
    start, end = (rest.pop(name).said for name in units)
    return clause.restate(clause.action.replace("calculate", "convert"), f"{amount.value} {start}", Phrase("to", end))


def _remember(clause: Clause) -> bool:
    is_about_memory = "memory" in (clause.noun, *map(noun_of, clause.thing.split()))
    is_kept = (
        clause.action == "remember"
        or (clause.action in ("save", "set") and clause.noun in ("fact", "preference"))
        or (is_about_memory and clause.action not in {*verbs.LOOKING, *verbs.TAKING, "forget"})
    )
    if not is_kept or clause.is_given("id", "path"):
        return False
    if (key := clause.find("label", label=r"\bkey$")) and (value := clause.find("label", label=r"\bvalue$")):
        return clause.restate("remember that", f"my {clause.rest.pop(key).text} is {clause.rest.pop(value).text}")
    text = clause.take("text")
    clause.is_making &= not text  # Its category is no adjective of what is remembered.
    said = text and re.sub(r"^(The|My|We|Our|An?) ", lambda opening: opening[0].lower(), text.text.rstrip("."))
    return bool(said and clause.restate("remember that", said))


def _calculate(clause: Clause) -> bool:
    numbers = [name for name, value in clause.rest.items() if value.kind == "number"]
    if len(numbers) == 2 and (sign := clause.take("choice", said=r"[-+*/]")):
        return clause.restate("calculate", f" {sign.said} ".join(clause.rest.pop(name).said for name in numbers))
    if formula := clause.take("code", label="expression|equation|formula", said=r'"[\d(].*'):
        return clause.restate("calculate", formula.text)
    if len(numbers) == 2 and noun_of(clause.thing) in ("number", "integer") and clause.action != "generate":
        return clause.restate(clause.verb, listed([clause.rest.pop(name).said for name in numbers]))
    return False
