"""The intent in a tool's name."""

import re
from dataclasses import replace

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare
from scanner.cases.intents.descriptions import first_sentence, is_participle
from scanner.cases.intents.intent import LEADS, Intent, Phrase
from scanner.model.contract import Tool
from scanner.model.words import words_of

_NOISE = words.wordset(
    "tool api fn func function mcp handler processor bulk batch global id ids async op impl semantic hybrid vector "
    "fuzzy safe unsafe smart intelligent quick raw simple basic advanced multi multiple dense str ripgrep online "
    "keyword enhanced detailed now parallel merged full executor wrapper datastore"
)
_DOERS = {
    "calculator": "calculate", "converter": "convert", "generator": "generate", "finder": "find", "reader": "read",
    "checker": "check", "scraper": "scrape", "analyzer": "analyze", "translator": "translate", "getter": "get",
    "retriever": "get", "runner": "run", "formatter": "format",
}  # fmt: skip
_UNSAID = words.wordset(
    "user users patient info information data detail details content contents current new available"
)
_ENDS_AS_A_WORD = re.compile(r"(tion|ment|ity|ing|[ae]nce|able|ory|ary|ive|er|ed|al|ic|ure)s?$")
_REWORDINGS = (
    (rf"(?i)^(all )?(?:my|(?:current )?users?) (?=\w)(?!(?:{LEADS}) )", r"\1my "),
    (r"\b(opt|check|sign|follow|pick|drop|wake|top) (in|out|up|off)\b", r"\1-\2"),
    (r"\b(out|back) (of|in) stock\b", r"\1-\2-stock"),
    (r"(?i)\bfear greed\b", "Fear & Greed"),
    (r"\bknowledge$", "knowledge base"),
    (r"(?<=\w) user(?= (?!id)\w)", ""),
    (r"^(\w+) (recent|latest|current|upcoming)$", r"\2 \1"),
    (r"\btodays\b|^today(?= \w)", "today's"),
    (r"^(\w+) today$", r"today's \1"),
)
_BEFORE_AN_ASPECT = re.compile(r"\w{4,}s(?= (details|info|list|status|progress|summary|history)$)")
_AN_ADJECTIVE = re.compile(
    r"\w+[^e]ed|\w{3,}able|sent|lost|found|similar|latest|recent|next|nearby|high|low|top|popular|overdue|unread|active"
)
_LEAD = re.compile(rf"(?:^| )({LEADS}) ")
AN_AGENT = words.wordset("agent assistant specialist expert subagent analyst")
HANDING_OVER = words.wordset("transfer back to hand off over handoff delegate ask call route switch consult an a the")


def name_words(name: str) -> list[str]:
    name = re.sub(r"[A-Z]{2,}s(?![a-z])", lambda found: found[0].title(), name)  # GPUs
    parts = [_DOERS.get(word, word) for word in words_of(name) if not re.fullmatch(r"v\d+|\d{3,}", word)]
    is_a_backend = len(parts) > 2 and re.fullmatch("direct|(?!tv)[b-df-hj-np-tv-xz]{2}", words.spoken(parts[-1]))
    parts = parts[:-1] if is_an_agent(name) or is_a_backend else parts
    return [word for word in parts if word not in _NOISE] or parts


def is_an_agent(name: str) -> bool:
    """`billing_agent` is one, and `create_agent` is not."""
    parts = words_of(name)
    is_done_to = verbs.is_verb("".join(parts[:1]), verbs.VERBS - verbs.NOUNS_TOO - HANDING_OVER - verbs.SEARCHING)
    return len(parts) > 1 and parts[-1] in AN_AGENT and not is_done_to


def subject_words(name: str, description: str) -> list[str]:
    """What a request has to mention. Not the verb, what only groups tools, or how the tool finds its object."""
    parts = re.sub(r" (by|with|using|for|on|in|between) .*", "", " ".join(name_words(name))).split()
    at = next((at for at, word in enumerate(parts) if verbs.is_verb(word)), -1)
    parts = parts[at + 1 :] if at < len(parts) - 1 else parts[:at][-2:]
    return [
        word
        for word in parts
        if words.terms(word)
        and (word not in _UNSAID or parts[-1:] == [word] == ["users"])
        and _is_a_word(word, description)
    ]


def is_an_adjective(word: str) -> bool:
    return bool(_AN_ADJECTIVE.fullmatch(word)) or is_participle(word)


def _is_a_word(word: str, description: str) -> bool:
    """Not `ha` or `cryptoprice`, unless the description says so too."""
    is_shaped_so = len(word) < 10 or _ENDS_AS_A_WORD.search(word) or nouns.is_common(word)
    is_plain = (len(word) > 3 and is_shaped_so) or is_an_adjective(word)
    return bool(is_plain) or not description or words.mentions(description[:600], word)


def intent_in_name(tool: Tool, hint: str | None = None) -> Intent | None:
    """The description's verb, `hint`, tells a verb from a noun: `order_status` orders nothing."""
    parts = name_words(tool.name)
    at = _verb_at(parts, tool, hint)
    if at is None:
        is_a_noun = tool.known_effect != "write" and len(parts) > 1 and bool(tool.description)
        is_question = hint in verbs.GIVING_BACK if hint else tool.known_effect == "read" or is_a_noun
        if not parts or not (is_question or nouns.is_aspect(parts[-1])) or {"to", "from", "into"} & {*parts}:
            return None
        is_a_doer = re.search("[^b]er$|or$", parts[-1]) and not nouns.is_common(parts[-1]) and parts[-1] != "weather"
        return _parsed("get", _without_prefix(parts, tool), tool).doubted(5 if is_a_doer else 1)
    before = parts[:at]
    verb, after = _whole_verb(parts[at], parts[at + 1 :])
    if before and len(after) == 1 and verb == "list" and not nouns.is_plural(after[0]):  # `deals_list_overdue`
        after = [*after, nouns.plural(before[-1])]
    elif before and (not after or _LEAD.match(f"{after[0]} ")):  # `invoices_create`, `todo_add_to_list`
        *group, last = _without_prefix(before, tool)
        is_counted = not tool.description or words.plural(before[-1]) in words.split(tool.description[:300])
        is_many = verb in ("list", "export", "import") or (verb in verbs.SEARCHING and is_counted and last != "web")
        after = [*group, nouns.plural(last) if is_many else words.singular(last), *after]
    intent = _parsed(verb, after, tool)
    return intent.doubted(bool(at) + (at > 2) + 2 * (not intent.thing and not intent.phrases and " " not in verb))


def _whole_verb(verb: str, after: list[str]) -> tuple[str, list[str]]:
    """As a customer says it, and the words that are left."""
    if verb in verbs.SEARCHING and after[:1] == ["and"] and verbs.is_verb(after[-1], verbs.OPENING_VERBS):
        verb, after = after[-1], []  # `search_and_play`
    elif after[:1] in (["or"], ["and"]):
        after = after[2:]
    if verb in verbs.LEADING_IN and len(after) > 1 and verbs.is_verb(after[0], verbs.VERBS - verbs.NOUNS_TOO):
        verb, after = after[0], after[1:]
    if after and after[0] in verbs.PARTICLES.get(verb, ()):
        verb, after = f"{verb} {after[0]}", after[1:]
    verb = "get" if verb == "describe" else verbs.said_as(verb)
    if verb == "report" and len(after) == 1 and nouns.is_plural(after[0]):  # Nobody means to report the drivers.
        verb, after = "get", [words.singular(after[0]), "report"]
    if verb == "check" and after in (["conflict"], ["conflicts"], ["duplicate"], ["duplicates"]):
        verb, after = "check for", [words.plural(after[0])]
    if after[:1] == ["all"] and verb in verbs.LOOKING:
        after = after[1:]
    if verb == "get" and after[-1:] in (["list"], ["search"]) and len(after) > 1 and not after[-2].endswith("ing"):
        verb, after = after[-1], [*after[:-2], nouns.plural(after[-2])]
    return verb, after


def _verb_at(parts: list[str], tool: Tool, hint: str | None) -> int | None:
    places = [0, len(parts) - 1, *range(1, len(parts) - 1)] if parts else []
    found = [at for at in places if verbs.is_verb(parts[at], verbs.VERBS if at or hint else verbs.OPENING_VERBS)]
    found = [at for at in found if not (at and parts[at - 1] in ("top", "recent", "latest"))]
    found = [at for at in found if not (hint and at and parts[at] in verbs.NOUNS_TOO)]
    if not hint and tool.known_effect != "write":  # "A sales report for one month" describes no deed.
        opening = words.split(first_sentence(tool.description))[1:6]
        found = [at for at in found if not (at and parts[at] in verbs.NOUNS_TOO and parts[at] in opening)]
    found.sort(key=lambda at: parts[at] in verbs.NOUNS_TOO and (at > 0 or len(parts) < 4))
    said = {at: verbs.said_as(parts[at]).partition(" ")[0] for at in places}
    if agreeing := [at for at in places if said[at] == hint or (said[at] in verbs.READS and hint in verbs.READS)]:
        return 0 if 0 in found and said[0] in verbs.LOOKING and hint in verbs.GIVING_BACK else agreeing[0]
    is_question = hint in verbs.GIVING_BACK if hint else nouns.is_aspect(parts[-1] if parts else "")
    if is_question and (tool.effect == "read" or not found or found[0] or parts[-1] in ("status", "history")):
        asking = (verbs.EXAMINING | {"track", "verify"}) if hint else verbs.LOOKING | verbs.CHANGING
        found = [at for at in found if said[at] in (verbs.LOOKING if at and hint else asking)]
    return found[0] if found else None


def _without_prefix(parts: list[str], tool: Tool) -> list[str]:
    """A first word that the description never uses only groups tools, as in `reports_cash_flow`."""
    is_prefix = len(parts) > 1 and tool.description and not words.mentions(first_sentence(tool.description), parts[0])
    return parts[1:] if is_prefix and not is_an_adjective(parts[0]) else [*map(words.singular, parts[:-1]), *parts[-1:]]


def _parsed(verb: str, parts: list[str], tool: Tool) -> Intent:
    text = spelled(parts, tool)
    if len(parts) > 1 and (
        way := re.search(rf"\b(through|via|on|in) ((?=[A-Z])(?i:{re.escape(parts[-1])}))\b", tool.description[:150])
    ):
        text = f"{spelled(parts[:-1], tool)} on {way[2]}" if parts[-2] not in LEADS.split("|") else text
    text = _BEFORE_AN_ASPECT.sub(lambda found: words.singular(found[0]), text)
    for pair in re.finditer(r"(?i)\b(\w+) (?:and|&) (?=(\w+))", first_sentence(tool.description)):  # `get_profit_loss`
        text = re.sub(rf"(?i)\b({pair[1]}) (?={pair[2]}\b)", r"\1 and ", text)
    for pattern, said in _REWORDINGS:
        text = re.sub(pattern, said, text)
    text = "email" if text == "Gmail" and verb in verbs.MAKING else text
    thing, *others = (part.strip() for part in _LEAD.split(f"{text} "))
    phrases = [_phrase(lead, said) for lead, said in zip(others[::2], others[1::2], strict=True) if said]
    if phrases and not thing and verb == "check":  # `check_for_conflicts`
        thing, verb = bare(phrases[0].thing), f"check {phrases.pop(0).lead}"
    things, _, last = thing.rpartition(" ")
    if phrases and nouns.is_plural(things) and is_participle(last):  # `queries_waiting_on_locks`
        thing, phrases[0] = things, Phrase(f"{last} {phrases[0].lead}", bare(phrases[0].thing))
    intent = Intent(verb, thing, tuple(phrases))
    if intent.is_making and bare(thing) == thing:
        intent = replace(intent, thing=nouns.indefinite(thing))
    return intent.doubted(_doubt(intent, text, parts, tool))


def _phrase(lead: str, thing: str) -> Phrase:
    takes_no_article = lead in ("as", "by") or thing in nouns.NOT_COUNTED
    is_needed = lead in ("to", "from", "as", "into", "of", "at")
    return Phrase(lead, thing if takes_no_article else nouns.definite(thing), is_needed)


def _doubt(intent: Intent, text: str, parts: list[str], tool: Tool) -> int:
    """A word that the description never uses may be no word at all."""
    description, sure_verbs = tool.description, verbs.VERBS - verbs.NOUNS_TOO - {"list"}
    is_no_word = any(
        word.islower() and words.terms(word) and not _is_a_word(word, description) for word in text.split()
    )
    last = intent.thing.rpartition(" ")[2]
    is_no_noun = re.search(r"(ly|(?<!\w)me|exists|made|today|soon)$", intent.thing) or is_an_adjective(last)
    is_two = any(word in ("and", "or") or verbs.is_verb(word, sure_verbs) for word in parts)
    is_unused = (
        len(description) > 20 and description[:40].isascii() and not words.mentions(description[:600], intent.noun)
    )
    is_strange = is_unused and not nouns.is_common(intent.noun)
    return 3 * bool(is_no_word or is_no_noun) + 2 * is_two + is_strange + (len(parts) > 4)


def spelled(parts: list[str], tool: Tool) -> str:
    """As the description writes names such as GitHub and QR."""
    written = re.findall(r"(?<=[a-z,] )\w+", tool.description[:300])
    proper = {word.lower(): word for word in written if word.lower() not in written and not nouns.is_common(word)}
    counted = re.findall(
        r"\b[Aa]n? (?:\w+ ){0,2}?([A-Z][a-z]+)(?=[.,]| (?:for|to|in|of|with) |$)", tool.description[:300]
    )
    proper = {word: it for word, it in proper.items() if it not in counted}  # "Add a Blocker."
    # Capitals also stress a plain word, and a plain word may look like an acronym, as "pins" does.
    proper = {
        word: it for word, it in proper.items() if not (it.isupper() and re.search("[aeiou].*[aeiou].|.{6}", word))
    }
    proper |= {word.lower(): word for word in re.findall(r"\(([A-Z]{2,6})\)", tool.description[:300])}
    proper |= {word: word for word in written if word in ("pin", "pins")}
    acronyms = {word.lower(): word for word in re.findall(r"\b[A-Z]{2,3}\b", tool.description[:300])}
    proper = {word: it for word, it in acronyms.items() if words.terms(word) and word not in ("new", "one")} | proper
    said = " ".join(proper.get(word) or words.spoken(word) for word in parts)
    return re.sub(r"(?i)\b(\d+) ([a-z])\b", lambda found: found[1] + found[2].upper(), re.sub(r" \d+$", "", said))
