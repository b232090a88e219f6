"""Where words, search terms and quoted texts stand in a clause."""

import re

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.intent import Phrase
from scanner.cases.values.value import Value
from scanner.cases.wording.clause import Clause

_SORT = re.compile(
    r"(^| )(type|kind|period|frequency|priority|category|cabin|class|level|tier|size|style|severity|service)$"
)
_PUTS_TEXT = words.wordset("write append save type paste enter translate")
_COME_IN_SORTS = words.wordset("account card loan plan policy room property vehicle device plant grass")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SEARCHED = ("catalog", "base", "database", "index")
_CURRENT = {"day": "today", "week": "this week", "month": "this month", "year": "this year"}
_PERIODIC = {"day": "daily", "week": "weekly", "month": "monthly", "quarter": "quarterly", "year": "yearly"}
_FOUND_BY = {"name": "named", "title": "titled", "content": "containing", "text": "containing", "tag": "tagged"}
_TEXTS = words.wordset("text message note code snippet command query content reminder task script entry comment todo")
_WRITTEN = re.compile(
    r"(?i)\b(news|article|paper|post|tweet|video|info\w*|detail|doc\w*|note|memor\w+|email|message|fact|headline)s?$"
)
_OF_A_PERSON = re.compile(f"^(new|{'|'.join(sorted(nouns.PEOPLE))}) (?!called|named)")


def attach_word(clause: Clause, value: Value) -> bool:
    label, said = value.label, value.said
    is_a_code = re.fullmatch("[A-Z]{5,}", value.text) and not nouns.is_common(said)
    is_plain = re.fullmatch(r"[A-Za-z-]{3,}( [a-z]+){0,2}", said) and not is_a_code
    told = " ".join([clause.verb, clause.thing, *(phrase.thing for phrase in clause.phrases if phrase.is_needed)])
    told = re.sub('"[^"]*"', "", told)
    if is_plain and re.search(rf"(?i)\b{words.singular(said)}(e?s)?\b", told):
        return True  # It has been said.
    if re.search(r"(^| )(method|channel|via)$", label) and clause.action in verbs.SENDING:
        return clause.add("by", said)
    if re.search(r"(^| )(units?|format|currency)$", label):
        return clause.add("in", f"{said} format" if label.endswith("format") else said, again=True)
    if clause.action == "move" and clause.is_named and clause.add("to", said):
        return True
    if said in _CURRENT and value.is_a_period and clause.action in verbs.LOOKING:
        return clause.add("for", _CURRENT[said], again=True)
    if re.match(r"(this|last|next|past) |(today|yesterday|tomorrow)$", said):
        return clause.add(
            "for", said if said.startswith(("t", "y")) or said.count(" ") < 2 else f"the {said}", again=True
        )
    if is_plain and label in ("mode", "view") and clause.action in verbs.READS and nouns.is_aspect(said):
        return clause.name(f"{nouns.indefinite(said)} of {nouns.definite(clause.thing)}")
    if label.startswith("day") and (day := next((it for it in _DAYS if it.lower().startswith(said.lower())), None)):
        return len(said) > 2 and clause.add("on", day)
    if label in ("topic", "subject") and is_plain:
        return clause.add("about", said)
    if label == "direction":
        return clause.add("", said)
    if label.startswith("service") and clause.noun == "availability":
        return clause.add("for", nouns.indefinite(said))
    if is_plain and _is_its_sort(clause, value):
        return _qualify(clause, f"{said.lower()}-priority" if label == "priority" else _PERIODIC.get(said, said))
    owner = label.removesuffix(" type")
    if is_plain and owner in _COME_IN_SORTS and not words.mentions(told, owner):
        is_a_name = nouns.is_plural(said) or words.mentions(said, owner)
        sort = f"my {said} {owner}" if owner in nouns.OWNED else nouns.indefinite(f"{said} {owner}")
        return clause.add("for", said if is_a_name else sort)
    if (
        clause.action not in verbs.EXAMINING
        or len(label.split()) > 2
        or re.search(r"^type$|(mode|by|action|status|priority)$", label)
    ):
        return False
    noun = re.sub(r" (name|ID)$|.* (type|category)$|^(service|symptom|ingredient|role)$", "", words.singular(label))
    said = nouns.indefinite(said) if label.startswith("service") else said
    return clause.add("for", said if not noun or words.mentions(told, noun_of(noun)) else f"the {said} {noun}")


def _is_its_sort(clause: Clause, value: Value) -> bool:
    label, thing = value.label, clause.thing
    if label == "side" or (label == "status" and clause.action in verbs.LOOKING and nouns.is_plural(thing)):
        return label == "status" or value.said in ("buy", "sell")
    if label in ("ID", "name") and value.kind == "choice":
        return bool(thing) and not clause.is_named
    owner = noun_of(_SORT.sub("", label.replace("service type", "service")))
    is_a_sort = (_SORT.search(label) and owner in ("", *map(noun_of, thing.split()))) or noun_of(label) == noun_of(
        thing
    )
    is_open = thing and (clause.is_making or not clause.is_named) and not nouns.is_aspect(thing)
    return bool(is_a_sort and is_open and not value.said.endswith("ed"))


def _qualify(clause: Clause, said: str) -> bool:
    """`the income statements` becomes `the annual income statements`."""
    article = clause.thing.removesuffix(bare(clause.thing))
    said = said.removesuffix(f" {clause.noun}")
    if nouns.is_indefinite(article):
        article = nouns.indefinite(f"{said} one").removesuffix(f"{said} one")
    clause.thing = f"{article}{said} {_OF_A_PERSON.sub('', bare(clause.thing))}"
    return True


def attach_query(clause: Clause, value: Value) -> bool:
    by = next((noun_of(phrase.thing) for phrase in clause.phrases if phrase.lead == "by"), "")
    clause.drop_open("for", "by", "about")
    named = map(noun_of, clause.thing.split())
    if " " in value.text and value.source == "typical" and noun_of(value.text.split()[0]) in named:
        return clause.restate("find", value.text, *clause.phrases)  # "hotels in Chicago"
    if clause.noun == "research" and clause.action in ("run", "get", "start"):
        return clause.restate("research", value.said)
    if clause.noun == "search":  # "Run a web search".
        clause.verb, clause.action, clause.thing = "search", "search", bare(clause.thing).removesuffix("search").strip()
    if clause.action in verbs.READS and clause.noun in nouns.PEOPLE and not clause.is_named:
        if nouns.is_aspect(clause.thing):
            return clause.add("for", value.text)
        return clause.name(f"the {words.singular(bare(clause.thing))} {value.said}")
    if (clause.noun in ("topic", "subject") or clause.action == "play") and not clause.is_named:
        return clause.name(value.said)
    if clause.action in {*verbs.READS, "check", "browse", "explore"} and noun_of(clause.thing) in _SEARCHED:
        clause.verb = clause.action = "search"
    if clause.action not in verbs.SEARCHING:
        clause.flaws += not (nouns.is_plural(clause.thing) or noun_of(clause.thing) in nouns.NOT_COUNTED)
        is_written = re.search(_WRITTEN, clause.thing) or clause.action not in verbs.LOOKING
        lead = "matching" if "pattern" in value.label else "about" if is_written else "for"
        lead = "for" if clause.action in ("suggest", "recommend") else lead
        lead = "of" if clause.noun in ("image", "photo", "picture") else lead
        return clause.add(lead, value.said)
    clause.thing = "the web" if re.search(r"\b(web|internet)( search)?( results?)?$", clause.thing) else clause.thing
    clause.thing = re.sub(r"\bknowledge$", "knowledge base", clause.thing)
    clause.thing = "" if clause.noun in ("pattern", "expression", "regex", "query") else clause.thing
    if clause.noun in nouns.ASPECTS | {"keyword", "pattern", "query", "regex", "ripgrep", "grep"} and " " not in bare(
        clause.thing
    ):
        clause.thing = ""
    if clause.is_sought or by in _FOUND_BY or clause.action == "find":
        clause.verb, clause.thing, clause.is_sought = "find", nouns.plural(clause.thing) or "anything", True
        clause.is_named = not nouns.is_plural(clause.thing)
        return clause.add(_FOUND_BY.get(by, "matching"), value.said)
    if noun_of(clause.thing) in _SEARCHED:
        clause.thing = nouns.definite(clause.thing)
    elif nouns.is_indefinite(clause.thing) or _is_one_of_many(clause.thing):
        clause.thing = nouns.plural(clause.thing)
    elif not clause.thing and "pattern" in value.label:
        clause.thing = "the files"
    return clause.add("for", value.said, again=True)


def _is_one_of_many(thing: str) -> bool:
    """One searches the providers, but the calendar."""
    noun = noun_of(thing)
    return noun not in nouns.HOLDERS and (noun in nouns.OWNED | nouns.PEOPLE or noun.endswith(("er", "cy")))


def attach_text(clause: Clause, value: Value) -> bool:
    said, verb = f"`{value.text}`" if value.kind == "code" else value.said, clause.action
    is_text = noun_of(clause.thing) in _TEXTS or not clause.thing
    if value.kind == "code" and not clause.is_named:
        noun = (
            "SQL query"
            if value.text.upper().startswith("SELECT")
            else "".join(re.findall("command|expression", value.label)[:1])
        )
        clause.verb = "run" if verb in {*verbs.LOOKING, "run", "start", "write", "propose"} else clause.verb
        clause.ending = f": {said}"
        return clause.name(f"this {words.singular(bare(clause.thing) if is_text and clause.thing else noun or 'code')}")
    if verb in verbs.SENDING:
        clause.ending = f", saying {said}"
    elif verb in ("write", "append", "save", "add") and clause.is_given("path") and "called" not in clause.thing:
        files = [phrase for phrase in clause.filled if phrase.lead in ("of", "in", "at") and "." in phrase.thing]
        clause.phrases = [phrase for phrase in clause.phrases if phrase not in files]
        for file in [clause.thing] if clause.is_named else [phrase.thing for phrase in files]:
            clause.insert(0, Phrase("to", file))
        return clause.name(said)
    elif (is_text and not clause.is_named and clause.noun != "note" and verb in _PUTS_TEXT) or not clause.thing:
        return clause.name(said)
    elif verb in ("count", "analyze", "detect", "extract") and not is_text:
        clause.ending = f" in this text: {said}"
    elif verb in verbs.LOOKING | {"suggest"} and not is_text and value.text[-1:] not in ".?!":
        return clause.add("for", said)  # A few words that name something.
    elif clause.is_named and clause.is_making and value.label != "description":
        clause.ending = f" that says {said}"
    else:
        clause.ending = f": {said}"
        clause.flaws += not (clause.is_making or is_text)
        if not clause.is_named and (is_text or not clause.is_making):
            clause.name(f"this {words.singular(bare(clause.thing).removeprefix('new '))}")
    clause.is_named |= not clause.is_making
    return True
