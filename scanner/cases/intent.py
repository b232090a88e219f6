"""What a tool is for, as a verb and its object: "Retrieves an order by its ID." gives "retrieve an order"."""

import re

from scanner.cases import words
from scanner.model.contract import Tool

LONGEST = 20  # Words.

READS = words.wordset("get retrieve fetch return provide give show display obtain list view describe lookup query")
VERBS = READS | words.wordset(
    """
    accept access activate add adjust analyse analyze answer append apply approve archive ask assess assign attach
    authenticate block book browse build buy calculate call cancel capture change charge check choose classify clear
    click close combine comment commit compare complete compose compute configure confirm connect control convert copy
    count crawl create deactivate define delete deploy detach detect determine disable discover download draft draw echo
    edit enable escalate estimate evaluate exchange execute explain export extend extract filter find follow forecast
    fork format forward generate grant hand identify import initialize initiate insert inspect install invite issue join
    launch leave link load locate lock log look make manage mark measure merge mix modify monitor move navigate notify
    open order parse pause pay perform place plan play plot post predict prepare press print process publish pull
    purchase push put rate react read recommend record redeem refund register reject remove rename renew reopen replace
    reply report request rerank reschedule reserve reset resolve restart restore resume review revoke run save scan
    schedule scrape search select sell send set share simulate solve sort start stop store submit subscribe suggest
    summarise summarize switch sync take test toggle track transfer translate trigger turn unlock unsubscribe update
    upgrade upload validate verify vote withdraw write
    """
)
# In a name these are as often nouns (`room_type`), so they count only where they open a description.
_OPENING_VERBS = VERBS | words.wordset(
    "conduct delegate drag fill go highlight hover present reload scroll type uncheck wait"
)
_PREAMBLE = re.compile(
    r"^(?:(?:this|the|an?) (?:[\w-]+ ){0,2}?(?:tool|function|api|endpoint|method|action|utility|wrapper)\b"
    r"|an? (?:[\w-]+ ){1,4}that(?= \w+s )"
    r"|(?:tool|use)(?= (?:to|for|that|when)\b)|(?:use|call) (?:this|it|the tool)(?: tool| function)?"
    r"|uses [^,]{1,40}? to|function|useful|used|semantic|batch|[a-z]{3,}[^p]ly"
    r"|that|which|will|can(?: be)?|is(?: designed| meant)?|for|to|only"
    r"|(?:allows?|enables?|lets|helps?)(?: (?:you|(?:the |an? )?(?:user|customer|agent)s?)(?= to))"
    r"|(?:when(?:ever)?|if) (?:you|(?:the |an? )?(?:user|customer)s?) (?:needs?|wants?|asks?|wish(?:es)?))[ ,]+",
    re.IGNORECASE,
)
# From here on a description speaks to the programmer: how it works, and what it takes or gives back.
_HOW = re.compile(
    r",? (?:given(?= (?:its|their|the|an?)\b|.* and )(?<!\ba given)(?<!the given)"
    r"|based (?:on|upon)|using|via|according to|(?:through|from) the [\w. -]{0,40}API"
    r"|(?:identified|specified|filtered|provided) by"
    r"|by(?= (?:its|their|\w+ing|(?:[\w']+ ){0,3}(?:id|name|email|and|or))\b)"
    r"|(?:and|to) \w+ (?:if|whether)|(?<=..)if|when|unless|so that|which|where|that can"
    r"|such as|including|like|e\.g|i\.e|optionally"
    r"|with (?:optional|(?:advanced )?options?|support|the (?:option|ability))"
    r"|with (?:comprehensive|intelligent|robust|built-in|smart)"
    r"|(?:and |then )+(?:return|provide|output)s?|along with|as (?:an? )?(?:json|string)"
    r"|allowing|ensuring|considering|taking|returning|providing|supporting|specifying|focusing"
    r")\b.*|, (?:\w+ing|the|with) .*|[;:] .*| [-–—] .*",
    re.IGNORECASE,
)
_ASIDE = re.compile(r" ?\([^()]*\)| ?\[[^\[\]]*\]|, (?:such as|including|like) [^,]+,(?= (?:of|for|in|from) )")
_SENTENCE_END = re.compile(r"(?<!\b[A-Za-z])(?<!\betc)[.!?](?:\s|$)|\n\s*(?:\n|[-*#:@]|\w+:)|\n(?=\s*[A-Z][a-z]+ )|。")
_DANGLING = re.compile(r"(?:[ ,]+(?:and|or|of|for|to|in|on|with|from|under|by|at|the|an?|that|is|are))*[ ,.:;]*$")
_SIGNATURE = re.compile(r"^\w+\(.*")
_ARTICLES = words.wordset("a an the all one two any each multiple")
_NOT_COUNTED = words.wordset("info information data weather status history stats money credit time content access")


def intent_of(tool: Tool) -> str:
    """A description that is missing, or says nothing usable, gives way to the name."""
    description = _SIGNATURE.sub("", tool.description.strip()[:2000]).strip()
    for sentence in _SENTENCE_END.split(description)[:2]:
        if phrase := _verb_phrase(_tidy(sentence, tool.name)):
            return phrase
    return intent_in_name(tool)


def _tidy(sentence: str, name: str) -> str:
    text = " ".join(re.sub(r"[`*]|<[^>]*>|https?://\S+", "", _ASIDE.sub("", sentence)).split())
    text = re.sub(rf"^(?:{re.escape(name)}|[A-Z]+) ?[:-] |^\W+", "", text)
    if len(words.split(name)) > 1 and " " not in name:
        text = re.sub(rf"^{re.escape(name)} (?=\w+s )", "", text).replace(name, " ".join(words.split(name)))
    text = re.sub(r"\b(paginated|formatted|structured|JSON) (?=list)", "", text)
    text = re.sub(r"\b[a-z]+(?:_[a-z]+)+\b", lambda match: match[0].replace("_", " "), text)
    while (shorter := _PREAMBLE.sub("", text)) != text:
        text = shorter
    return text


def _verb_phrase(text: str) -> str | None:
    first, _, rest = text.partition(" ")
    verb = _infinitive(first.rstrip(","))
    if not verb and first.isalpha() and rest.partition(" ")[0] in _ARTICLES and first.lower() not in _ARTICLES:
        verb = re.sub(r"(?:(?<=ss|sh|ch)es|(?<!s)s)$", "", re.sub(r"ies$", "y", first.lower()))
    if not verb or not rest or rest.startswith("of "):
        return None
    rest = _HOW.sub("", f"{',' if first.endswith(',') else ''} {rest}")
    if verb != first.lower().rstrip(","):  # "Finds and books a table": the second verb is inflected like the first.
        rest = re.sub(r"(?:^,| and| or) (\w+)(?= \w)", lambda m: m[0].replace(m[1], _infinitive(m[1]) or m[1]), rest)
    kept = rest.split(" ")
    if len(kept) > LONGEST:
        rest = re.sub(r"(.+)(?:,| (?:and|or|for|to|in|with|from|that)) .*", r"\1", " ".join(kept[:LONGEST]))
    rest = _DANGLING.sub("", rest)
    return verb + rest if rest else None


def _infinitive(word: str) -> str | None:
    word = word.lower()
    bare = word.removesuffix("ing")
    spellings = [word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
    if bare != word:
        spellings += [bare, f"{bare}e", bare[:-1]]
    return next((spelling for spelling in spellings if spelling.rpartition("-")[2] in _OPENING_VERBS), None)


def intent_in_name(tool: Tool) -> str:
    parts = [word for word in words.split(tool.name) if word not in ("tool", "api", "fn") and not word.isdigit()]
    position = next((index for index, word in enumerate(parts) if word in VERBS), None)
    if position is None:
        return f"help me with {' '.join(parts) or 'this'}"
    verb = parts[position]
    things = re.sub(r" by .*", "", " ".join(parts[position + 1 :] or parts[:position]))
    if not things:
        return f"{verb} something for me"
    if verb == "search" and position:  # web_search
        return f"run a {things} search"
    last = things.rpartition(" ")[2]
    if re.match(r"(to|for|up|in|out|all|my|an?|the)\b", things):
        return f"{verb} {things}"
    article = "the" if verb in READS or last.endswith("s") or last in _NOT_COUNTED else "a"
    return f"{verb} {'an' if article == 'a' and re.match('[aei]|o(?!ne)', things) else article} {things}"
