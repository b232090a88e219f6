"""Texts for a parameter that has no example: those that suit its name, or else the tool's topic."""

import re
from dataclasses import replace

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.intent import HELP
from scanner.cases.values import meanings, topics, vocabulary
from scanner.cases.values.context import Context
from scanner.cases.values.labels import identified_by
from scanner.cases.values.meanings import Meaning

MADE_UP = ("Atlas", "Beacon")  # Code names, which suit almost anything that has a name.
# What suits a text of any topic. A text that is not the point of the request is left to the agent.
_ANY_TOPIC = {"text": "I will get back to you tomorrow.", "reason": "my plans have changed", "status": "completed"}
_TAKES_ANY_TEXT = verbs.SENDING | words.wordset(
    "call fill write append save translate count type convert speak paste enter"
)
_KEEPS_A_NOTE = words.wordset("add create save log record remember submit report file")
_WRITES = verbs.MAKING | verbs.CHANGING | {"append", "replace"}  # Our texts are prose, and suit no source file.
_UNDOES = words.wordset("cancel reschedule return refund withdraw exchange pause")
_A_GRIEVANCE = re.compile("refund|return|replace|complain|dispute|claim|ticket|leave|time off|appointment|book|cancel")
_UNDERTAKINGS = ("task", "goal", "todo", "note", "document", "plan")
_IN_A_FORMAT = re.compile(r"(?i)\b(json|ya?ml|xml|csv|key-value)\b")
_TOPIC = r"[a-z][a-z-]{2,}(?: (?!and |or )[a-z-]+){0,2}"
_COVERS = re.compile(
    rf"\b(?:about|regarding|covers|covering|(?:questions|topics|information) (?:on|like)):? "
    rf"({_TOPIC}), {_TOPIC},? (?:and |or )?\w"
)
_TOPIC_KEYS = {meanings.ITEM: "item", meanings.CATEGORY: "category", meanings.STATUS: "status"}


def typical(label: str, meaning: Meaning, description: str, context: Context) -> Meaning:
    """The meaning with the values that suit here, if any do."""
    mentions = [*context.mentions, context.opening, description[:80]]
    if meaning is meanings.CITY and "cities" in context.region:
        meaning = _with(meaning, *context.region["cities"])
    if label.endswith("country") and "cities" not in context.region and context.requires("city"):
        meaning = replace(meaning, values=("United States",))
    elif meaning is meanings.ADDRESS and "city" in str(context.tool.parameters):
        meaning = _with(meaning, *(address.partition(",")[0] for address in meaning.values))
    elif meaning is meanings.FILE and "file" in context.trade and context.intent.action not in _WRITES:
        meaning = _with(meaning, *context.trade["file"])
    elif of_topic := tuple(map(str, topics.values_for(label, mentions, context.trade))):
        meaning = replace(_of_topic(label, meaning, of_topic[0]), values=of_topic)
    elif not meaning.values:
        meaning = _free_text(label, meaning, description, context)
    is_formatted = _IN_A_FORMAT.search(f"{label} {description[:80]}") and meaning.kind != "path"
    return replace(meaning, values=()) if is_formatted else meaning


def _of_topic(label: str, meaning: Meaning, text: str) -> Meaning:
    if text.startswith("the "):
        return meanings.CITY
    if (re.fullmatch(r"\S*\d\S*", text) and meaning.kind != "time") or meaning.kind == "id":
        return meanings.WALLET
    if meaning is not meanings.UNKNOWN and meaning.kind != "address":
        return meaning
    is_a_word = (text.islower() and label.startswith("service")) or label.endswith("type")
    return meanings.CATEGORY if is_a_word else meanings.ITEM


def _with(meaning: Meaning, *texts: str | None) -> Meaning:
    return replace(meaning, values=tuple(filter(None, texts)))


def _free_text(label: str, meaning: Meaning, description: str, context: Context) -> Meaning:
    intent, own = context.intent, context.mentions
    if everyday := _everyday(label, meaning, description, context):
        return everyday
    if meaning is meanings.UNKNOWN:
        is_its_name = nouns.noun_of(label) == intent.noun and not intent.is_making and "name" in description.lower()
        return _with(meanings.NAME, *MADE_UP) if is_its_name and nouns.is_common(label) else meaning
    if meaning is meanings.NAME:
        noun = identified_by(label, description) or intent.noun
        known = topics.text_for("title", [nouns.noun_of(noun)], context.trade if noun in _UNDERTAKINGS else {})
        return _with(
            meaning, known, *MADE_UP * bool(known or intent.is_making or intent.is_changing or nouns.is_common(noun))
        )
    is_an_errand = "task" in (intent.noun, label) and intent.action in ("delegate", "assign", "start", "run")
    if is_an_errand and meaning.kind != "query":
        return _with(meaning, topics.text_for("errand", [context.about], {}))  # What it is for says what it may be.
    subject = topics.text_for("subject", own, context.trade)
    is_an_instruction = re.search("changes|edits? |instruction", description) and not label.endswith("content")
    if meaning is meanings.TEXT and intent.is_changing and is_an_instruction:
        return _with(meanings.INSTRUCTION, "Make the introduction shorter.")
    if meaning is meanings.TEXT and (intent.is_making or label == "description") and not intent.is_changing:
        if purpose := topics.text_for("purpose", own[:2], {}):
            return _with(replace(meaning, kind="purpose"), purpose)
        if subject and intent.action in ("generate", "create", "draw"):
            return _with(meanings.QUESTION, subject)
    if meaning is meanings.QUESTION and intent.action not in {*verbs.LOOKING, "ask", "answer"}:
        return _with(meaning, subject)
    wider = [*own, context.opening.partition(" ")[2]]
    if meaning is meanings.QUERY and _is_a_question(description, wider, context):
        meaning = meanings.QUESTION
    if meaning is meanings.QUERY and (sought := _name_to_search_for(context)):
        return _with(meaning, *sought)
    if meaning in (meanings.QUERY, meanings.QUESTION) and (covered := _covered_topic(description, context)):
        return _with(meaning, covered if meaning is meanings.QUERY else f"What can you tell me about {covered}?")
    if meaning.kind == "reason" and intent.action in ("cancel", "reschedule"):
        return _with(meaning, _ANY_TOPIC["reason"])
    if meaning.kind == "reason" and intent.action not in _UNDOES and not _A_GRIEVANCE.search(context.about[:80]):
        return _with(meaning, "we agreed on this earlier")
    key = _TOPIC_KEYS.get(meaning, meaning.kind)
    mentions = {"item": [description[:60], *own, label]} | dict.fromkeys(("query", "question", "reason"), wider)
    # One searches for a thing by its title.
    title = key == "query" and not topics.text_for(key, own[:1], {}) and topics.text_for("title", own[:1], {})
    # The trade's text is a note to keep, and suits no tool that takes a text of some other sort.
    is_a_note = intent.action in _KEEPS_A_NOTE or nouns.noun_of(label) in ("memory", "fact")
    is_a_note &= not intent.is_changing or intent.noun in ("note", "memory", "fact")
    trade = context.trade if key != "text" or is_a_note else {}
    found = title or topics.text_for(key, mentions.get(key, [intent.thing, *own]), trade)
    second = MADE_UP[0] if key == "title" else None  # Two new things need two names.
    return _with(meaning, found, second) if found else _with(meaning, *_of_any_topic(key, label, context))


def _name_to_search_for(context: Context) -> tuple[str, ...]:
    """A search among things finds one of them, and not a subject of the agent's trade."""
    noun, is_by_name = context.intent.noun, re.search(r"\bby (\w+ ){0,3}(name|title)", context.opening)
    if noun in nouns.PEOPLE - {"agent"} or (is_by_name and re.search("phone|email", context.opening)):
        return meanings.PERSON.values
    if noun in ("product", "item", "inventory") and "item" in context.trade:
        return (context.trade["item"],)
    is_among_many = is_by_name or (nouns.is_plural(context.intent.thing) and not nouns.is_aspect(context.intent.thing))
    if not is_among_many or topics.text_for("query", context.mentions, {}) or topics.text_for("title", [noun], {}):
        return ()
    return vocabulary.examples_of(noun, "names") or MADE_UP * bool(is_by_name or nouns.is_common(noun))


def _everyday(label: str, meaning: Meaning, description: str, context: Context) -> Meaning | None:
    """A bare `name` or `type` is that of the thing that its description or the tool is about."""
    if meaning not in (meanings.UNKNOWN, meanings.NAME, meanings.TEXT):
        return None
    noun = identified_by(label, description) or context.intent.noun
    noun = {"name": noun, "new name": noun, "type": f"{context.intent.noun} type"}.get(label, label)
    if meaning is meanings.NAME and nouns.noun_of(noun) in _UNDERTAKINGS and "title" in context.trade:
        return None
    sections = {"texts": meanings.TEXT, "names": meanings.NAME, "sorts": meanings.CATEGORY}
    for section, like in sections.items():
        is_possible = meaning is meanings.UNKNOWN or (meaning is meanings.TEXT) == (like is meanings.TEXT)
        if is_possible and (found := vocabulary.examples_of(noun, section)):
            return _with(meanings.NAME if meaning is meanings.NAME else like, *found)
    return None


def _covered_topic(description: str, context: Context) -> str | None:
    """The first of those that its authors list: "questions about roaming, billing or devices"."""
    found = _COVERS.search(" ".join(f"{description} {context.tool.description[:600]}".split()))
    is_plain = found and not {*found[1].split()} & {*nouns.JARGON, "the", "their", "your", "any", "what", "how"}
    # "Asks about products, items or prices" lists kinds of question, and nothing to search the products for.
    is_a_kind = found and (
        found[1].endswith(("policies", "content")) or re.search(r"asks? $", found.string[: found.start()])
    )
    return found[1] if found and is_plain and not (is_a_kind or words.mentions(context.about[:40], found[1])) else None


def _is_a_question(description: str, mentions: list[str], context: Context) -> bool:
    """A `query` may be what the customer asks, and not what they search for."""
    intent = context.intent
    if intent.verb == HELP and intent.doubt:
        return True
    is_asked = intent.action in ("ask", "answer") or (
        intent.action in verbs.READS and re.search(r"(?i)question|natural.language", description)
    )
    return bool(is_asked and len(context.tool.required) == 1 and topics.text_for("question", mentions, context.trade))


def _of_any_topic(key: str, label: str, context: Context) -> tuple[str | None, ...]:
    intent = context.intent
    is_a_title = key == "title" and label.endswith(("title", "subject"))
    if label.endswith("topic"):
        return ("solar power", "wind power")
    if is_a_title or key == "item" or (key == "query" and nouns.is_plural(intent.thing)):
        return vocabulary.examples_of(intent.noun, "names") or vocabulary.examples_of(intent.noun, "sorts") or MADE_UP
    if key == "query" and (
        intent.thing.istitle() or intent.action == "research" or "search" in context.opening.lower()
    ):
        return (topics.text_for(key, ["web"], context.trade),)
    return (_ANY_TOPIC.get(key),) if key != "text" or intent.action in _TAKES_ANY_TEXT else ()
