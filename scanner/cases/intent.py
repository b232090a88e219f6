"""What a customer wants of a tool, as a verb and its object: in the description's words, or else in the name's."""

import re
from dataclasses import dataclass, replace

from scanner.cases import verbs, words
from scanner.cases.verbs import READS, VERBS, infinitive
from scanner.model.contract import Tool
from scanner.model.words import words_of

SPEAKERS = ("user", "customer", "passenger", "guest", "caller", "patient")
LONGEST_THING = 5  # Words. A longer one is written for a programmer.

_PREAMBLE = re.compile(
    r"^(?:(?:this|the|an?) (?:[\w-]+ ){0,2}?(?:tool|function|api|endpoint|method|action|utility|wrapper|agent)\b"
    r"|an? (?:[\w-]+ ){1,4}that(?= \w+s )"
    r"|given [^,]{1,60},|simulates?|mock"
    r"|(?:tool|use|call|called)(?= (?:to|for|that|when|if)\b)|(?:use|call) (?:this|it|the tool)(?: tool| function)?"
    r"|uses [^,]{1,40}? to|function|useful|used|semantic|batch|[a-z]{3,}[^p]ly"
    r"|that|which|will|can(?: be)?|is(?: designed| meant)?|for|to|only"
    r"|(?:allows?|enables?|lets|helps?)(?: (?:you|(?:the |an? )?(?:user|customer|agent)s?)(?= to))"
    r"|(?:when(?:ever)?|if) (?:you|(?:the |an? )?(?:user|customer|caller)s?)"
    r" (?:needs?|wants?|asks?|requests?|wish(?:es)?|would like)(?= to))[ ,]+",
    re.IGNORECASE,
)
# From here on a description speaks to the programmer: how it works, and what it takes or gives back.
_HOW = re.compile(
    r",? (?:given(?= (?:its|their|the|an?|some)\b|.* and )(?<!\ba given)(?<!the given)"
    r"|based (?:on|upon)|using|via|according to|(?:through|from) the [\w. -]{0,40}API"
    r"|(?:identified|specified|filtered|provided) by"
    r"|by(?= (?:its|their|\w+ing|(?:[\w']+ ){0,3}(?:id|name|email|and|or))\b)"
    r"|(?:and|to) \w+ (?:if|whether)|(?<=..)if|when|unless|so|which|where|that|who|you|they|after|before|without|while"
    r"|such as|including|like|e\.g|i\.e|optionally"
    r"|with (?:optional|(?:advanced )?options?|support|the (?:option|ability))"
    r"|with (?:comprehensive|intelligent|robust|built-in|smart)"
    r"|(?:and |then )+(?:return|provide|output)s?|along with|as (?:an? )?(?:json|string)"
    r"|matching(?= (?:the|a|various|certain) )"
    r"|allowing|ensuring|considering|taking|returning|providing|supporting|specifying|focusing"
    r")\b.*|, (?:\w+ing|the|with) .*|[;:] .*| [-–—] .*",
    re.IGNORECASE,
)
_ASIDE = re.compile(r" ?\([^()]*\)| ?\[[^\[\]]*\]|, (?:such as|including|like) [^,]+,(?= (?:of|for|in|from) )")
_SENTENCE_END = re.compile(r"(?<!\b[A-Za-z])(?<!\betc)[.!?](?:\s|$)|\n\s*(?:\n|[-*#:@]|\w+:)|\n(?=\s*[A-Z][a-z]+ )|。")
_HANDED_OVER = re.compile(
    r"(?:transfer|hand|delegate|route)s? [\w ]{0,40}?\b(?:assistant|agent|specialist) "
    r"(?:to handle|that handles|for|responsible for) ([\w -]{3,60})(?:\.|$)"
    r"|(?:delegate|route)s? ([\w ]{3,40}?)(?:-\w+)? (?:requests|questions|tasks) to ",
    re.IGNORECASE,
)
_GOES_ON_TO_WRITE = re.compile(r"\band (saves|stores|writes|sends|creates|updates|deletes) (it|them|the)")
_CONDITION = re.compile(r"(when|if|the|an?|always|never|do not) ", re.IGNORECASE)
_SIGNATURE = re.compile(r"^\w+\(.*")
_LEADS = "for|of|in|on|at|from|to|with|within|about|between|near|into|inside|across|through|over|by|as|per|under"
_LEADS += "|around|against|involving"
_LEAD = re.compile(rf"(?:^| )(?:(?:associated|related|accessible|available|requested|directly) )?({_LEADS}|is|are) ")
_DANGLING = re.compile(r"(?:[ ,]+(?:and|or|of|for|to|in|on|with|from|under|by|at|the|an?|that|is|are))*[ ,.:;]*$")
# "Files stored" and "a file safely" lead on to what was cut.
_TRAILING = re.compile(r"(?<=\w)(?<!\ba)(?<!\ban)(?<!\bthe) (?:\w{2,}[^e]ed|shown|\w{3,}[^pi]ly)$")
_WITH_PREPOSITION = {"reply": "reply to", "navigate": "navigate to", "subscribe": "subscribe to"}
_NO_OBJECT = words.wordset("back forward")
_DETERMINER = re.compile(r"^(?:(?:all|an?|the|one(?! way)|some|any|each|every|my|this) )*")
_FILLER = re.compile(
    r"\b(?:specific|specified|given|particular|certain|provided|selected|chosen|desired|existing|whole|single|exact"
    r"|comprehensive|detailed|complete|precise|raw|relevant|supported|paginated|formatted|structured|interactive"
    r"|full|authoritative|mock|simulated|sample|previously|markdown|clickable|different"
    r"|up to \d+|multiple|one or (?:more|multiple)|(?:an? |the )?list of),? (?=\w)",
    re.IGNORECASE,
)
_SELF = (
    r"(?:(?:the|an?) )?(?:current |authenticated |logged-in )?(?:user|caller)|the (?:customer|passenger"
    r"|travell?er)|an? customer(?=['’]s)"
)
# These say little without what follows them: "the status of an order".
_ASPECTS = words.wordset("detail info information data content status list number result summary history overview")
_ASPECT_TERMS = {words.root(word) for word in _ASPECTS}
_LOOKING = READS | verbs.SEARCHING | {"check", "read"}
_SECOND_VERBS = READS | words.wordset("save create update send add remove delete")
_NOUNS_TOO = words.wordset("refund return upgrade")
_ANY_FIELDS = (["details"], ["fields"], ["properties"], ["attributes"])
_NOISE = words.wordset("tool api fn func function mcp handler by bulk batch global")
# Objects that could be those of any tool.
_EMPTY = _ASPECTS | words.wordset("dictionary dict string object json response record value item thing user it")
_NOT_COUNTED = words.wordset(
    "info information data weather status history money credit time content access text code approval compensation "
    "feedback mail memory availability progress authentication support help seating billing shipping parking "
    "playback music wifi luggage baggage insurance equipment furniture food"
)


@dataclass(frozen=True)
class Phrase:
    lead: str  # A preposition.
    thing: str
    is_needed: bool = True  # Otherwise it is said only if a value takes its place.


@dataclass(frozen=True)
class Intent:
    verb: str
    thing: str  # With its article.
    phrases: tuple[Phrase, ...] = ()

    def __str__(self) -> str:
        needed = (f"{phrase.lead} {phrase.thing}" for phrase in self.phrases if phrase.is_needed)
        return " ".join(filter(None, [self.verb, self.thing, *needed]))

    @property
    def noun(self) -> str:
        """What it is about: `order`, for "the status of an order" as for "the order status"."""
        owner = self.phrases[0] if self.phrases else None
        if owner and (_is_aspect(self.thing) or owner.lead == "of") and re.match("an? ", owner.thing):
            return noun_of(self.phrases[0].thing)
        said = [noun_of(word) for word in bare(self.thing).split()]
        return next((word for word in reversed(said) if word not in _ASPECTS), "".join(said[-1:]))

    def of_speaker(self) -> "Intent":
        """`the address of a user` becomes `my address`."""
        phrases = tuple(phrase for phrase in self.phrases if noun_of(phrase.thing) not in SPEAKERS)
        if self.verb == "send":
            return Intent("send me", self.thing, phrases)
        thing = re.sub(rf"\b({'|'.join(SPEAKERS)}) (?=\w)", "", self.thing)
        if self.verb in _LOOKING and not re.search("^(an?|my) |available|recommend", thing):
            return Intent(self.verb, f"{'all ' if thing.startswith('all ') else ''}my {bare(thing)}", phrases)
        return Intent(self.verb, thing if self.verb in _LOOKING else re.sub("^the ", "my ", thing), phrases)


def bare(thing: str) -> str:
    return _DETERMINER.sub("", thing)


def noun_of(thing: str) -> str:
    return words.singular(thing.rpartition(" ")[2].lower().replace("-", ""))


def with_article(verb: str, thing: str) -> str:
    if not thing or bare(thing) != thing or thing == "me":
        return thing
    last = thing.rpartition(" ")[2]
    if verb in READS or verb in ("check", "read", "calculate"):
        return f"the {thing}"
    if last != words.singular(last) or last in _NOT_COUNTED:
        return thing
    return f"{_indefinite(thing)} {thing}"


def _indefinite(thing: str) -> str:
    return "an" if re.match("(?i)[aei]|o(?!ne)|u(?!s|ni|r)|hour|sms|html|sql|mcp", thing) else "a"


def intent_of(tool: Tool) -> Intent | None:
    """None if neither its name nor its description says what it does."""
    intent = _reconciled(tool)
    if intent is None:
        return None
    thing = re.sub(r"\bdetail$", "details", intent.thing)
    if not any(name.lower().startswith("user") for name in tool.required):
        thing = re.sub(r"^(all )?(?:the )?(?:users? (?!id$)|(?=user id$))", r"\1my ", thing)
    if intent.verb in verbs.CHANGING and intent.phrases and bare(thing).split()[-1:] in _ANY_FIELDS:
        return Intent(intent.verb, intent.phrases[0].thing, intent.phrases[1:])  # The new value will say which.
    return replace(intent, thing=thing)


def _reconciled(tool: Tool) -> Intent | None:
    name_words = _name_words(tool)
    if re.fullmatch(r"\{[^{}]*\}", tool.description.strip()) and not tool.properties:  # Known only at run time.
        return None
    if handed := _HANDED_OVER.match(tool.description):
        return Intent("help me with", words.plural((handed[1] or handed[2]).partition(" and other")[0]))
    described = _described(tool)
    if described is None:
        return intent_in_name(tool)
    described = _with_needed_phrases(_without_alternatives(described, name_words), name_words)
    if described.verb == "load" and tool.effect == "read":
        described = replace(described, verb="get")
    named = intent_in_name(tool, described)
    if described.verb in READS and _GOES_ON_TO_WRITE.search(tool.description.partition(". ")[0]):
        return named if named and named.verb not in READS else None
    if named is None or not named.thing:
        return described if _is_sayable(described) else named
    is_filed = name_words[0] != named.verb.partition(" ")[0]  # As `invoices_remind` and `cash_flow` are.
    if _is_sayable(described) and (is_filed or _agrees(described, named)):
        return described
    return replace(named, phrases=named.phrases or tuple(replace(p, is_needed=False) for p in described.phrases))


def _agrees(described: Intent, named: Intent) -> bool:
    """The description tells of the same deed as the name does, and not of how it is done."""
    verb, named_verb = described.verb.partition(" ")[0], named.verb.partition(" ")[0]
    wanted = [word for word in words.terms(named.thing) if words.singular(word) not in _ASPECT_TERMS]
    said = [word for word in words.terms(str(described))[1:] if word not in _ASPECT_TERMS]
    is_mentioned = all(_mentions(str(described), word) for word in wanted[-1:])
    if len(said) < len(wanted) and verb != "mark":  # It says less than the name: "tasks" for `get_scheduled_tasks`.
        return False
    if verb == named_verb or {verb, named_verb} <= _LOOKING or named_verb in verbs.VAGUE:
        return is_mentioned or (len(said) > len(wanted) and described.noun not in _EMPTY)
    is_alike = (verb in _LOOKING) == (named_verb in _LOOKING) or not verbs.is_verb(named_verb)
    return is_mentioned and verb not in verbs.MECHANICAL and is_alike


def intent_in_name(tool: Tool, described: Intent | None = None) -> Intent | None:
    """The description tells a verb from a noun: `order_status` orders nothing."""
    parts, hint = _name_words(tool), described.verb.partition(" ")[0] if described else None
    allowed = _LOOKING if hint in _LOOKING and tool.effect == "read" else VERBS
    places = [0, len(parts) - 1, *range(1, len(parts) - 1)] if parts else []
    found = [index for index in places if parts[index] == hint or verbs.is_verb(parts[index], allowed)]
    found = found or ([0] if len(parts) > 1 and parts[0] in verbs.OPENING_VERBS and tool.effect == "write" else [])
    position = next((index for index in found if parts[index] == hint), found[0] if found else None)
    is_a_noun = position is not None and parts[position] not in {*verbs.OWNING - _NOUNS_TOO, *_LOOKING, hint}
    if is_a_noun and parts[-1] in ("status", "history"):
        position, hint = None, "get"
    if position is None:
        if {"to", "from", "into"} & {*parts}:  # It names a deed, with a verb that we do not know.
            return None
        is_question = hint in _LOOKING or (not hint and (tool.effect == "read" or _is_aspect(" ".join(parts))))
        return Intent("get", f"the {_spelled(_without_prefix(parts, tool), tool)}") if parts and is_question else None
    verb, before, after = parts[position], parts[:position], parts[position + 1 :]
    if len(after) > 2 and after[0] in ("or", "and") and after[1] in VERBS:
        after = after[2:]
    if verb == "search" and (after or before)[-1:] in (["web"], ["internet"], ["google"]):
        return Intent(verb, "the web")
    intent = _parsed(verb, _spelled(after or before, tool))
    if verb == "search" and not after:
        return replace(
            intent, thing=intent.thing if tool.properties.keys() - {"request"} else words.plural(intent.thing)
        )
    thing = intent.thing if after or verb == "list" else words.singular(intent.thing)
    return replace(intent, thing=with_article(verb, thing))


def _without_prefix(parts: list[str], tool: Tool) -> list[str]:
    """A first word that the description never uses only groups tools, as in `reports_cash_flow`."""
    is_prefix = len(parts) > 2 and tool.description and not _mentions(tool.description.partition(". ")[0], parts[0])
    return parts[1:] if is_prefix else [*map(words.singular, parts[:-1]), *parts[-1:]]


def _without_alternatives(intent: Intent, name_words: list[str]) -> Intent:
    """Of "a file or directory", one."""
    thing = re.sub(r"/\w+$", "", re.sub(r"\b\w+(/\w+)+ (?=\w)", "", intent.thing))
    if found := re.fullmatch(r"((?:an?|the) )?([\w ]+) or (?:an? )?([\w ]+)", thing):
        last = "".join(name_words[-1:])
        if (
            len(pair := found[3].split()) == 2
            and " " not in found[2]
            and _mentions(found[2], "".join(name_words[-2:-1]))
        ):
            thing = f"{found[1] or ''}{found[2]} {pair[1]}"  # "a stock or ETF order"
        elif _mentions(found[3], last) and not _mentions(found[2], last):
            thing = with_article(intent.verb, found[3])
        elif " " not in found[3] or any(_mentions(found[2], word) for word in name_words):
            thing = f"{found[1] or ''}{found[2]}"
    return replace(intent, thing=thing)


def _name_words(tool: Tool) -> list[str]:
    """Without what only says how it finds its object, as in `get_user_by_email`."""
    parts = re.sub(r" by .*", "", " ".join(words_of(tool.name))).split()
    parts = parts[:-1] if parts[-1:] == ["agent"] and len(parts) > 1 and parts[-2] in VERBS else parts
    return [word for word in parts if word not in _NOISE and not re.fullmatch(r"v\d+|\d{3,}", word)]


def _spelled(parts: list[str], tool: Tool) -> str:
    """As the description writes names such as GitHub and QR."""
    written = re.findall(r"(?<=[\w,] )\w+", tool.description[:300])
    proper = {word.lower(): word for word in written if word.lower() not in written}
    said = " ".join(proper.get(word, words.spoken(word)) for word in parts)
    return re.sub(r"(?i)\b(\d+) ([a-z])\b", lambda found: found[1] + found[2].upper(), re.sub(r" \d+$", "", said))


def _mentions(text: str, word: str) -> bool:
    """`dir` is found in "directory", and `trades` in "trading"."""
    stem = words.root(word)
    return any(term == stem or (len(stem) > 2 and term.startswith(stem)) for term in map(words.root, words.split(text)))


def _is_aspect(thing: str) -> bool:
    return all(words.singular(word) in _ASPECTS for word in bare(thing).split()[-1:])


def _is_sayable(intent: Intent) -> bool:
    things = [intent.thing, *(phrase.thing for phrase in intent.phrases if phrase.is_needed)]
    is_plain = all(re.fullmatch(r"[\w' -]*", thing) and " or " not in thing for thing in things)
    return is_plain and all(len(bare(thing).split()) <= LONGEST_THING for thing in things) and len(things) < 4


def _with_needed_phrases(intent: Intent, name_words: list[str]) -> Intent:
    """A phrase is needed if it says a word of the name that nothing before it does, or completes what precedes it."""
    phrases, said = [], f"{intent.verb} {intent.thing}"
    for number, phrase in enumerate(intent.phrases):
        is_news = any(_mentions(phrase.thing, w) and not _mentions(said, w) for w in name_words if w not in VERBS)
        is_bare = len(bare(intent.thing).split()) == 1 and _is_aspect(intent.thing)
        completes = number == 0 and (
            phrase.lead in ("of", "is", "are") or intent.verb == "mark" or is_bare or intent.thing == "me"
        )
        phrases.append(replace(phrase, is_needed=is_news or completes))
        said += f" {phrase.thing}" if is_news or completes else ""
    return replace(intent, phrases=tuple(phrases))


def _described(tool: Tool) -> Intent | None:
    description = _SIGNATURE.sub("", tool.description.strip()[:2000]).strip()
    return intent_in_sentence(_SENTENCE_END.split(description)[0], tool.name)


def intent_in_sentence(sentence: str, name: str = "") -> Intent | None:
    text = _tidy(sentence, name)
    # "Set, list or clear alarms" and "Finds and books a table": the verb of the name, or else the first.
    opening = re.match(r"([\w-]+(?:(?:,? (?:and|or) |, |/)[\w-]+)*) (.+)", text)
    listed = re.split(r",? (?:and|or) |, |/", opening[1]) if opening else []
    found = [verb for verb in map(infinitive, listed) if verb]
    if not opening or opening[2].lower().startswith(("of ", "when ", "only ")) or _CONDITION.match(text):
        return None
    first = "".join(words.split(name)[:1])
    if not found and listed[0].lower() == f"{first}s" and opening[2].islower():  # `refuel_data`: "Refuels data".
        found = [first]
    if helped := found == ["help"] and re.match(r"(?:the )?(?:user|customer)s? (?:to )?(\w+ .+)", opening[2]):
        return intent_in_sentence(re.sub("^with ", "show ", helped[1]), name)
    if not found and len(listed) == 1 and bare(opening[2]) != opening[2] and bare(text.lower()) == text.lower():
        found = [words.singular(listed[0].lower())]
    if not found:
        return None
    verb = next((verb for verb in found if verb in words.split(name)), found[0])
    rest = _FILLER.sub("", _first_clause(_HOW.sub("", f" {opening[2]}").strip(" ,.:;")))
    rest = re.sub(rf"(?:{_SELF})['’]s\b|\b(?:your|their)\b", "my", _DANGLING.sub("", rest))
    rest = re.sub(r"\bthe (?:current |authenticated )?(?:user|customer|caller|passenger)(?=$| (?:to|an?) )", "me", rest)
    rest = re.sub(r"^(an?(?: \w+){1,2})['’]s ([\w -]+?)(?=$|,| for )", r"the \2 for \1", rest)
    rest = re.sub(r"\ban? (\w+)", lambda found: f"{_indefinite(found[1])} {found[1]}", rest)
    rest = re.sub(r"^the (.+) (?:for|of) the current(?: \w+)? user$", r"my \1", rest)
    rest = re.sub(r"^one (?=\w+ \w)", "a ", re.sub(r"^(a few \w+)", lambda few: words.plural(few[1]), rest))
    if verb == "look" and rest.startswith("up "):
        verb, rest = "get", rest.removeprefix("up ")
    return _parsed(verb, rest)


def _first_clause(text: str) -> str:
    """Up to a second verb, as in "a page and convert it" or "a link to start a call"."""
    text = re.sub(
        r",? (?:and|with|or) (?:its|their|all|any) .*| to be .*|,? and \w+ (?:it|them)\b.*"
        r"| (?:and|or) \w+ (?:an?|the) .*",
        "",
        text,
    )
    for found in re.finditer(r"(?:,? (?:and|or|then)|,| to) ([\w-]+)(?= \w|$)", text):
        is_verb = found[1] in verbs.OPENING_VERBS - {"end"} or (
            found[1].endswith("s") and found[1][:-1] in _SECOND_VERBS
        )
        if is_verb and (found.end() < len(text) or found[0].startswith(" to")):
            return text[: found.start()]
    return text


def _parsed(verb: str, rest: str) -> Intent:
    if joined := re.match(rf"(up|out|off|if|whether|{_LEADS}) ", rest):
        verb, rest = f"{verb} {joined[1]}", rest[joined.end() :]
    thing, *others = (_TRAILING.sub("", part).strip(" ,") for part in _LEAD.split(rest))
    phrases = (Phrase(lead, said) for lead, said in zip(others[::2], others[1::2], strict=True))
    return Intent(verb if thing in _NO_OBJECT else _WITH_PREPOSITION.get(verb, verb), thing, tuple(phrases))


def _tidy(sentence: str, name: str) -> str:
    text = " ".join(re.sub(r"[`*]|<[^>]*>|https?://\S+", "", _ASIDE.sub("", sentence)).split())
    text = re.sub(rf"^(?:{re.escape(name)}|[A-Z]+) ?[:-] |^\W+", "", text)
    text = re.sub(r"(?i)^(\w+) (?:and|&) (?:formats?|returns?|displays?) ", r"\1 ", text)
    if len(words.split(name)) > 1 and " " not in name:
        text = re.sub(rf"^{re.escape(name)} (?=\w+s )", "", text).replace(name, " ".join(words.split(name)))
    text = re.sub(r"\b[a-z]+(?:_[a-z]+)+\b", lambda match: match[0].replace("_", " "), text)
    while (shorter := _PREAMBLE.sub("", text)) != text:
        text = shorter
    return text
