"""The intent in a description's first sentence. Only a verb and plain noun phrases are read."""

import re
from collections.abc import Sequence
from itertools import takewhile

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.intent import LEADS, Intent, Phrase

LONGEST_THING = 3  # Words.

_SENTENCE_END = re.compile(
    r"(?<!\b[A-Za-z])(?<!\betc)[.!?](?:\s|$|(?=[A-Z][a-z]))|\n\s*(?:\n|[-*#:@]|\w+:|[A-Z][a-z]+ )|。"
)
_FOREIGN = re.compile(
    r"\b(de|del|um|uma|un|una|une|para|el|la|le|les|los|der|das|und|en|il|di)\b|[à-ÿ\u0400-\u1fff\u3000-\ud7ff]"
)
_A_FLAG = re.compile(r"[\w-]+|(?i:(writes|reads|modifies) data|(read|admin) only|calls AI)|[A-Z -]+")
_ASIDE = re.compile(
    r"^\w+\n\s*-{3,}|^\w+\(.*? — |^\w+\(.*| ?\([^()]*\)| ?\[[^\[\]]*\]|[`*]|<[^>]*>|https?://\S+"
    rf"|, (?:such as|including) [^,]+,(?= (?:{LEADS}) )"
)
_PREAMBLE = re.compile(
    r"^(?:(?:this is |(?=this|the|an?))(?:this|the|an?) (?:[\w-]+ ){0,2}?"
    r"(?:tool|function|api|endpoint|method|action|utility|wrapper|agent)\b"
    r"|an? (?:[\w-]+ ){1,4}that(?= \w+s | can )|(?:given|during) [^,]{1,60},|simulates?|mock"
    r"|(?:[\w-]+ ){0,2}tool(?= (?:to|for|that)\b)|(?:use|call|called)(?= (?:to|for|when|if)\b)"
    r"|(?:use|call) (?:this|it|the tool)(?: tool| function)?|uses [^,]{1,40}? to"
    r"|function|useful|used|semantic|batch|bulk|(?!apply|reply|multiply|supply)[a-z]{3,}ly"
    r"|that|which|will|(?:can|should)(?: be)?|is(?: designed| meant)?|for|to|only|always|start(?= \w+ing an? )"
    r"|(?:allows?|enables?|lets|helps?)(?: (?:you|(?:the |an? )?(?:user|customer|agent)s?))(?= to)"
    r"|helps? (?:the )?(?:user|customer)s?(?! with)|(?:asks?|prompts?) (?:the )?(?:user|customer)(?= to)"
    r"|(?:submits?|sends?|makes?) an? request(?= to \w+ \w)"
    r"|(?:shows?|prepares?) an? [\w-]+ (?:card|form|dialog)(?: so the user can|(?= to))"
    r"|(?:when(?:ever)?|if) (?:you|(?:the |an? )?(?:user|customer|caller)s?)"
    r" (?:needs?|wants?|asks?|requests?|wish(?:es)?|would like)(?= to))[ ,]+",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(?:specific|specified|selected|given|particular|certain|provided|chosen|desired|existing|whole|single|exact"
    r"|entire|comprehensive|detailed|complete|precise|raw|relevant|supported|paginated|formatted|structured|interactive"
    r"|full|authoritative|mock|simulated|sample|previously|markdown|clickable|different|various|unique|basic|simple"
    r"|arbitrary|generic|individual|optional|professional|concise|brief|aggregated?|real-time|real-world|own|small|target|rich"
    r"|end-to-end|plain-text|utf-8|focused|fast(?! food)|durable|configured|bounded|mutable|authenticated|core|real"
    r"|(?:live|compact|base|general|numerical|persistent|unified|future|inline|async|quick|static|"
    r"advanced|custom|enhanced|internal)"
    r"(?= [a-z]+ \w| [A-Z]| \w+s\b)(?! (?:chat|agent|stream|event|session|ledger))"
    r"|actual|\d+-\d+|up to \d+|(?<=top )n|multiple|several|many|top(?= most)|one or (?:more|multiple)"
    r"|(?:an? |the )?(?:[\w-]+ )?(?:list|batch|set|array) of),? (?=\w)",
    re.IGNORECASE,
)
_SELF = (
    r"(?:(?:the|an?|(?i:this)) )?(?:current(?:ly)? )?(?:authenticated |logged.in )?(?:user|caller|player)"
    r"|the (?:customer|passenger|travell?er)|the current(?:ly logged.in)? (?:customer|employee|member|admin)"
)
_A_WISH = re.compile(
    r"(?i)(?:^|[.:] )(?:use|call)(?: this| it)?(?: tool)?(?: only)? when(?:ever)? (?:the |an? )?(?!you )\w+"
    r"(?: explicitly)? (?:wants?|asks?|needs?|requests?|wish(?:es)?|would like) to (.+)"
)
_TOKEN = re.compile(r"[\w'’][\w'’+#-]*(?:\.\w+)*|[^\w\s]")
_DETERMINERS = words.wordset("a an the all my this any each every some")
_LEADS = frozenset(LEADS.split("|"))
_JOINS = {"and", "or", ",", "/", "&"}
_ENDS_A_THING = _LEADS | words.wordset(
    "that which who whose where when what how if whether unless so while after before without using via based such "
    "like including given is are was were has have can will should must may be it its them they you not no only but "
    "then than through per according along matching containing showing allowing returning providing supporting "
    "relative you've toward towards made whenever as-is "
    "belonging upon comparing related associated you're e.g i.e etc up out off down back once now until also together "
    "exists"
)
# After these, a phrase says how the tool finds its object or what it gives back.
_HOW = re.compile(
    r"^by |^with (?!an? )|^as (?!\w+$)|^(as|in|to|into) (\w+ )?(json|text|string|html|format)$"
    r"|\bAPI\b|^(for|of|to|from) the (\w+ ){0,2}(user|caller|patient)$",
    re.I,
)
_BOUNDS = _ENDS_A_THING | _DETERMINERS | _JOINS
_ADVERB = re.compile(r"(?!family|anomaly|assembly)[a-z]{2,}[^p]ly|online|again|aloud")
_DESCRIBES = re.compile(r"(?:\w+ )?(?:\w+(?:[^e]ed|ing|ual|ive|ous|kable)|\w+-[\w-]+)")
_AN_ASIDE = re.compile(
    r"(?!saved|scheduled|booked|completed|closed|starred|pinned|archived|deleted|failed|recommended|un|estimated)"
    r"[a-z-]{2,}[^e]ed|found|user|known|factual|official|standing|appropriate|compelling|smart|semantic|qualitative|personalized"
    r"|[A-Za-z]+-(?:native|related|powered|driven)|AI-\w+|[a-z]{2,}-(?!(?:up|in|out|off|do|day|term|time|way|trip)$)[a-z-]+"
)
_NOUNS_IN_ING = re.compile(
    r"(book|meet|sett|list|rat|record|train|bill|shipp|pric|fil|spend|track|roam|seat|call|warn"
    r"|draw|build|park|shar|hold|earn|sav|find|open|onboard|market|account|rout)ing"
)


def first_sentence(description: str) -> str:
    """The first that is more than a flag, such as "Read-only." """
    first, second, *_ = [*_SENTENCE_END.split(_ASIDE.sub("", description.strip()[:2000]).strip()), ""]
    return " ".join((second if second.strip() and _A_FLAG.fullmatch(first) else first).split())


def wish_in(description: str) -> str:
    """The "cancel a plan" of "Use this when the customer wants to cancel a plan", wherever that stands."""
    found = _A_WISH.search(" ".join(description[:1000].split()))
    return first_sentence(found[1]) if found else ""


def intent_in_sentence(sentence: str, name: Sequence[str] = ()) -> Intent | None:
    """`name` holds the words of the tool's name. They choose among "create, update or delete a file or folder"."""
    tokens = _TOKEN.findall(_tidy(sentence, name))
    verb, rest = _opening(tokens, name)
    if not verb or _FOREIGN.search(" ".join(tokens[:8])):
        return None
    if verb in verbs.LEADING_IN and rest and is_participle(rest[0]):  # "Propose creating an event."
        verb, rest = verbs.infinitive(rest[0]) or verb, rest[1:]
    if rest[:1] and rest[0].lower() in verbs.PARTICLES.get(verb, ()):
        verb, rest = f"{verb} {rest[0].lower()}", rest[1:]
    if rest[:1] and _ADVERB.fullmatch(rest[0]) and "".join(rest[1:2]) in {*_ENDS_A_THING, ""}:
        rest = rest[1:]
    if rest[:1] in (["if"], ["whether"]):
        return _question(rest[1:], name) if verb in ("check", "determine", "verify") else None
    if rest[:2] == ["me", "a"]:
        verb, rest = f"{verb} me", rest[1:]
    thing, after = _thing(rest, name)
    is_one_of_several = bool(_JOINS.intersection(rest[: len(rest) - len(after)]))
    doubt = 2 * (is_one_of_several and not any(words.mentions(noun_of(thing), word) for word in name))
    if thing.startswith("all ") and verbs.said_as(verb) in verbs.TAKING and after:
        return None  # What follows may spare most of them.
    doubt += after[:1] in (["that"], ["which"], ["who"]) and nouns.is_plural(thing)  # It leaves out which of them.
    rest, phrases = after, list[Phrase]()
    while rest[:1] and rest[0] in _LEADS and not _opens_a_clause(rest):
        lead = rest[0]
        said, rest = _thing(rest[1:], name)
        said = "" if re.fullmatch(r"[a-z]+[^e]ed", said) else said
        if said and not (_HOW.search(f"{lead} {said}") and (thing or phrases)):
            phrases.append(Phrase(lead, said))
        elif rest[:1] == ["of"]:
            break
    verb = verbs.said_as(verb)
    if phrases and (not thing or verb == "go"):  # "Reply to a message", "search for flights".
        lead, thing = phrases[0].lead, phrases.pop(0).thing
        verb = verb if verb in verbs.SEARCHING | verbs.READS else f"{verb} {lead}"
    if (not thing and " " not in verb) or re.fullmatch(r"(an?|the) \w{3,}[^e]ed", thing):
        return None  # "A booked" has lost its noun.
    if verb in verbs.CHANGING and phrases and noun_of(thing) in ("field", "detail", "property", "attribute"):
        thing = phrases.pop(0).thing  # The new value will say which.
    doubt += max(0, len(bare(thing).split()) - LONGEST_THING)
    name = name[: name.index("by")] if "by" in name else name
    return Intent(verb, thing, _with_needs(verb, thing, phrases[:3], name), doubt, "description")


def _tidy(sentence: str, name: Sequence[str]) -> str:
    text = re.sub(r"^(?:[\w.]+|[A-Z -]+) ?[:-] |^\w+_\w+ (?=\w+s )|^\W+", "", sentence)
    text = re.sub(r"^\w+ \w+: (?=[a-z]+ (?:an?|the) )", "", text)
    text = re.sub(r"\b[a-z]+(?:_[a-z]+)+\b", lambda match: match[0].replace("_", " "), text)
    text = re.sub(r"\b[a-z]{2,}(?:[A-Z][a-z]+)+\b", lambda match: words.spoken(match[0]), text)
    text = re.sub(
        r"\b(?:[A-Z]{4,}|NEW)\b",
        lambda word: (
            word[0].lower()
            if word[0].lower() in (*name, "live", "open", "new")
            or len(re.findall("[AEIOU]", word[0])) > 1 + (len(word[0]) < 5)
            else word[0]
        ),
        text,
    )
    while (shorter := _PREAMBLE.sub("", text)) != text:
        text = shorter
    if (
        (deed := re.match(r"\w+ an? (?:\w+ ){1,2}to ((\w+) .+)", text))
        and deed[2] in name[1:]
        and verbs.is_verb(deed[2])
    ):
        text = deed[1]  # "Prepare a transaction to withdraw tokens."
    first, _, rest = re.sub(r"(?i)^presents? (?:the )?user with", "show", text).partition(" ")
    if first.lower().startswith(("add", "remove")):
        rest = re.sub(r"(?i)^(an? |the )?(specified |given )?(quantity|(quantity )?(more )?units) of ", "", rest)
    rest = re.sub(r"(?<=s) per (?=[a-z])", " by ", rest)
    rest = re.sub(rf"(?<=\w) (live|right now)\b(?=$|,| (?:{LEADS}) )", "", rest)
    rest = re.sub(r" side.by.side", "", re.sub(r"\b(from|in|to|on) (?:the )?user (?=[a-z])", r"\1 my ", rest))
    rest = re.sub(r"\b[a-z]+-(?:safe|only|level|based|backed|keyed|specific|aware|ready|friendly|style)\b ", "", rest)
    rest = re.sub(rf"(?:{_SELF})['’]s\b|\b(?:your|their|his|her(?= \w))\b", "my", _FILLER.sub("", rest))
    rest = re.sub(
        rf"^(?:the )?(info\w*|details) (?:about|of|for|on) (?=the |current)(?:{_SELF})$", r"my account \1", rest
    )
    rest = re.sub(r"^((?:the |my )?(?:user )?(?:profile|account|contact|record)) fields\b", r"\1", rest)
    rest = re.sub(r"^(?:the )?(?:data|names|IDs|ids) (?:of|for) (?=all )", "", rest)
    rest = re.sub(r"^the (?:current )?(?:user|customer|caller|passenger)(?= (?:to|an?) )", "me", rest)
    rest = re.sub(r"^(an?(?: \w+){1,2})['’]s ([\w -]+?)(?=$|,| (?:for|by|and|or|with) )", r"the \2 of \1", rest)
    return " ".join([first, re.sub(r"(?i)\bone (?!way)(of (?:the |my )?)?", "a ", rest)])


def _opening(tokens: list[str], name: Sequence[str]) -> tuple[str | None, list[str]]:
    """Of "set, list or clear alarms", the verb that the name has, or else the first."""
    found, at = [], 0
    while at < len(tokens) and (verb := verbs.infinitive(tokens[at])):
        found.append(verb)
        at = following = at + 1
        while following < len(tokens) and tokens[following] in _JOINS:
            following += 1
        if following == at or following == len(tokens) or not verbs.infinitive(tokens[following]):
            break
        at = following
    if not found and (verb := _unlisted_verb(tokens, name)):
        found, at = [verb], 1
    # "Issues assigned to me", "Purchases by channel".
    after = " ".join(tokens[at : at + 3])
    is_a_noun = re.match(rf"\w+ed ({LEADS}) ", after) or (
        {*found} <= {*verbs.NOUNS_TOO, "count"} and re.match("(by|per) ", after)
    )
    if not found or is_a_noun or tokens[at : at + 1] in (["of"], ["when"], ["only"], [":"], ["tool"]):
        return None, tokens
    return next((verb for verb in found if verb in name), found[0]), tokens[at:]


def _unlisted_verb(tokens: list[str], name: Sequence[str]) -> str | None:
    """What stands before an article is a verb, and so is the "Dim" of "Dim lights in a room", beside `dim_lights`."""
    word = words.singular(tokens[0].lower()) if len(tokens) > 2 else ""
    if not word.isalpha() or word in _DETERMINERS | _ENDS_A_THING:
        return None
    is_inflected = tokens[0].lower() != word or re.search("(ate|[iy][sz]e|ify)$", word)
    is_a_compound = nouns.is_common(word) or any(nouns.is_aspect(it) or it.endswith(("er", "or")) for it in name[1:])
    takes_a_phrase = bool(_DETERMINERS.intersection(tokens[3:6])) and not (is_a_compound or verbs.infinitive(tokens[1]))
    is_in_the_name = len(name) > 1 and name[0] == word and (is_inflected or takes_a_phrase)
    return word if tokens[1] in _DETERMINERS or is_in_the_name else None


def _opens_a_clause(tokens: list[str]) -> bool:
    """As "to send it" and "for finding files" do."""
    after = "".join(tokens[1:2]).lower()
    if tokens[0] != "to":
        return is_participle(after)
    goes_on = "".join(tokens[2:3]).isalpha() and tokens[2] not in _LEADS | _JOINS
    return verbs.is_verb(after) or (
        goes_on and after == tokens[1] and after not in _DETERMINERS and not after.endswith("ed")
    )


def is_participle(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z]{3,}ing", word)) and not _NOUNS_IN_ING.fullmatch(word)


def _thing(tokens: list[str], name: Sequence[str]) -> tuple[str, list[str]]:
    """A noun phrase, and what follows it. Of several, the one that the name has."""
    options: list[list[str]] = []
    joins = set()
    while True:
        said, tokens = _plain_thing(tokens)
        said = _without_asides(said, name)
        options += [said] * bool(said)
        skipped = next((at for at, token in enumerate(tokens) if token not in _JOINS), len(tokens))
        after = tokens[skipped : skipped + 3]
        if not (said and skipped and after):
            break
        is_unfinished = is_participle(after[0]) and is_participle(said[-1])  # "A pending or running job."
        if verbs.infinitive(after[0]) and _is_a_clause(after) and not is_unfinished:
            break
        joins.update(tokens[:skipped])
        tokens = tokens[skipped:]
    return _one_of([" ".join(said) for said in options], joins == {"and"}, name) if options else "", tokens


def _without_asides(said: list[str], name: Sequence[str]) -> list[str]:
    """ "The stored chat memories" are the chat memories, unless the name makes a point of their being stored."""
    kept = [
        word
        for word in said[:-1]
        if not _AN_ASIDE.fullmatch(word) or any(words.mentions(word, part) for part in name if len(part) > 2)
    ]
    is_stored = said[-1:] in (["document"], ["record"], ["object"]) and said[-1] not in name
    is_stored &= bool(kept) and noun_of(kept[-1]) in map(words.singular, name)  # "A workout document."
    text = " ".join(kept if is_stored else [*kept, *said[-1:]])
    return (nouns.indefinite(text) if nouns.is_indefinite(text) else text).split()


def _is_a_clause(tokens: list[str]) -> bool:
    """ "And convert it" is one, and "and market cap" is not."""
    word = tokens[0].lower()
    has_an_object = bool(_DETERMINERS.union(["it", "them", "its"]).intersection(tokens[1:2]))
    return has_an_object or (len(tokens) > 1 and tokens[1] not in _ENDS_A_THING | _JOINS) or word in verbs.VERBS


def _plain_thing(tokens: list[str]) -> tuple[list[str], list[str]]:
    start = next((at for at, token in enumerate(tokens) if token.lower() not in _DETERMINERS), len(tokens))
    end = start
    while end < len(tokens) and tokens[end][0].isalnum() and tokens[end].lower() not in _BOUNDS:
        if (
            end > start
            and nouns.is_plural(tokens[end - 1])
            and tokens[end].endswith(("ed", "ing", "ly", "able", "ible"))
        ):
            break
        if end > start and (
            tokens[end] in ("currently", "visible", "already") or tokens[end : end + 2] == ["available", "in"]
        ):
            break
        end += 1
    last = end
    while last - 1 > start and (
        (re.search("[^e]ed$", tokens[last - 1]) or _ADVERB.fullmatch(tokens[last - 1]))
        or (is_participle(tokens[last - 1]) and "".join(tokens[last : last + 1]) in _DETERMINERS)
    ):
        last -= 1
    rest = tokens[end:]
    is_a_clause = rest[:1] and re.search("ed$|ing$|able$|ible$", rest[0]) and rest[0] not in ("based", "according")
    if is_a_clause and (lead := "".join(rest[1:2])) in _LEADS - {"by"}:
        rest = ["for" if lead == "to" else lead, *rest[2:]]  # "Files stored in a folder", or "uploaded to" one.
    if last == start:
        return [], rest
    article = " ".join(tokens[:start]).lower().replace("every", "all").replace("any", "a").replace("each", "all")
    said = " ".join(tokens[start:last])
    said = _in_prose(said, is_counted=article in ("a", "an"))
    said = re.sub(r"(?<=\w{3}[^siu]s) data$", "", said)
    said = nouns.plural(said) if {"every", "each"}.intersection(tokens[:start]) else said
    return (nouns.indefinite(said) if article in ("a", "an") else f"{article} {said}").split(), rest


def _in_prose(thing: str, is_counted: bool) -> str:
    """Authors capitalise plain words too, as in "send an Email", but "Google Calendar" is a name."""
    capitals = re.findall(r"\b[A-Z]\w+\b(?!-)", thing)
    last = thing.rpartition(" ")[2]
    is_a_noun = is_counted and last.istitle()
    plain = {it for it in capitals if it.istitle() and (nouns.is_common(it) or it.lower() in verbs.NOUNS_TOO)}
    plain |= {last} if is_a_noun else set()
    is_a_noun |= nouns.is_aspect(last)
    is_prose = is_a_noun or len(plain) == len({*capitals})
    return " ".join(word.lower() if is_prose and word in plain else word for word in thing.split())


def _one_of(options: list[str], is_both: bool, name: Sequence[str]) -> str:
    named = [option for option in options if any(words.mentions(option, word) for word in name)]
    if is_both and len(options) == 2 and named == options and not _DESCRIBES.fullmatch(noun_of(options[0])):
        return " and ".join(options)
    article = options[0].removesuffix(bare(options[0]))
    chosen = max(named or options, key=lambda option: sum(words.mentions(option, word) for word in name))
    last = bare(options[-1]).split()
    if not named and len(last) > 1 and _DESCRIBES.fullmatch(bare(chosen)):  # "a pending or running job"
        chosen = " ".join(last[1:])
    if (
        " " not in bare(chosen)
        and not nouns.is_plural(chosen)
        and len(last) > 1
        and noun_of(last[-1]) in set(name) - {noun_of(chosen)}
    ):
        chosen += f" {last[-1]}"  # "a stock or ETF order"
    return nouns.indefinite(chosen) if nouns.is_indefinite(article) else article + bare(chosen)


def _question(tokens: list[str], name: Sequence[str]) -> Intent | None:
    """As in "check if a product is in stock"."""
    thing, rest = _thing(tokens, name)
    said = [*rest[:2], *takewhile(lambda word: word not in _BOUNDS, rest[2:4])]
    state = re.fullmatch(r"(?:is|are|has) [\w -]+(?<! an)(?<! a)(?<! any)", " ".join(said))
    if not (thing and state) or noun_of(thing) in nouns.SPEAKERS:
        return None
    return Intent("check if", thing, (Phrase(said[0], " ".join(said[1:])),), origin="description")


def _with_needs(verb: str, thing: str, phrases: list[Phrase], name: Sequence[str]) -> tuple[Phrase, ...]:
    """A phrase is needed if it says a word of the name that nothing before it does, or completes what precedes it."""
    found, said = [], f"{verb} {thing}"
    for number, phrase in enumerate(phrases):
        is_news = any(
            words.mentions(phrase.thing, w) and not words.mentions(said, w)
            for w in name[1:] or name
            if w not in nouns.SPEAKERS
        )
        is_lacking = all(map(nouns.is_aspect, bare(thing).split())) or thing == "me" or verb in ("mark", "convert")
        is_own = phrase.lead in ("to", "from") and phrase.thing.startswith("my ") and verb in ("add", "remove")
        is_needed = is_news or (number == 0 and (is_lacking or is_own or phrase.lead == "of"))
        found.append(Phrase(phrase.lead, phrase.thing, is_needed))
        said += f" {phrase.thing}" * is_needed
    return tuple(found)
