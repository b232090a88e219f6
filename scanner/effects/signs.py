"""What a tool's name, description and parameters each say of its effect."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from scanner.effects.verbs import (
    ALSO_NOUNS,
    ARITHMETIC,
    DESCRIBING_VERBS,
    DETERMINERS,
    HARMLESS_IN_PROSE,
    JOINERS,
    NEVER_NOUNS,
    READ_VERBS,
    SERVICES,
    SUBJECT_NOUNS,
    WRITE_VERBS,
)
from scanner.model.base import Json
from scanner.model.contract import Tool
from scanner.model.words import words_of

Sign = Literal["read", "write", "doubt", "silent"]  # Silence leaves the answer to the others, and doubt does not.

_WRITE_PHRASE = re.compile(r"\bcheck( \w+)? (in|out|off)$|\bcheck (in|out|off)\b|\bfor sale\b|\bget rid\b")
# These run whatever they are given, a DELETE as readily as a SELECT; and a new thing may have to be made first.
_DOUBTFUL_PHRASE = re.compile(
    r"\bquery( (db|database|graphql|\w*sql\w*|postgres\w*)\b|$)"
    r"|\bget (an? )?(new|fresh|replacement|another|temporary)\b(?!.*(s|history|policy|price|cost)$)"
)
_COMPUTES = re.compile(r"(current |today s )?(time|date|datetime)|clock|think|reflect|calculator|calc")
_INFORMATION = re.compile(r"status|details|info|information|data|history|balance|search|lookup|retriever|price|summary")

_LEAD_IN = re.compile(
    r"^(?:(?:use|call) (?:this|it|me)(?: tool| function)?|tool|useful|used"
    r"|(?:this is an?|this|an?|the) (?:\w+ ){0,3}?(?:tool|function|method|endpoint|api))"
    r"(?: that| which)?(?: (?:is|can be) (?:used|useful))?(?: (?:for )?when you (?:need|want))?"
    r"(?: (?:to|for|will|allows you to|lets you))? "
)
# "Performs a web search" and "sends a GET request" say "search" and "get".
_PERFORMS = re.compile(
    r"^(?:perform|run|execute|do|make|send)(?:e?s)? (?:(?!or |and )[\w-]+ ){0,4}?(search|lookup|get)(?:es|s)?\b"
    r"|^semantic (search)"
)
_CHECKS_IN = re.compile(r"checks?[ -](?:in|out|off)\b|checks? (?:\w+ ){1,2}(?:in|out)(?:$| and| for| to)|gets? rid\b")
_WORD = re.compile(r"[^\W_]+(?:'\w+)?|[,;:(]")
_REFERENCE = re.compile(r"\n\s*(?:args|arguments|parameters|params|returns?|raises|examples?|usage):|:param\b|```")
_NEGATION = re.compile(r"\b(?:not|never|no|without|cannot|nothing|instead|before|after|use|call|see)\b|n't\b")
_SIDE_EFFECT = re.compile(
    r"\b(?:side effects?|irreversibl[ey]|permanently|stops? working|uses? up|incurs?)\b|\bcannot be undone"
)
# Openings with a read verb that a customer would still hear as a request to act.
_MAY_GRANT = re.compile(
    r"(?:give|provide|return|send)s? "
    r"(?:(?:the|an?) (?:customer|user|passenger|guest|client|caller|member) (?:an?|with)\b"
    r"|(?:the |an? )?(?:money|funds|payment|item|order|product|book)s? (?:back |to ))"
    r"|(?:get|obtain)s? (?:(?:the )?\w+ )?(?:an?|some) (?:[\w%]+ ){0,2}"
    r"(?:refund|loan|credit|discount|upgrade|replacement"
    r"|advance|voucher|coupon|ride|taxi|appointment|extension|reimbursement|payout|exchange|callback)"
    r"(?:$| (?:for|on|paid|issued|of|to)\b)"
    r"|lists? .*\b(?:for (?:sale|rent)|on the market\w*)$"
    r"|(?:get|have)s? (?:\w+ ){1,4}(?:mailed|emailed|texted|shipped|delivered|reissued|refunded) to\b"
)
_IS_DONE = re.compile(r"\b(?:is|are|gets?) (sent|paid|\w+ed)\b")
_CONDITION = re.compile(r"\b(?:if|when|whether|that|where|until|once|only)\b")
_SUBJECTS = {"this", "it", "also", "will", "automatically", "which", "tool", "immediately", "first", "may", "can"}
_NOUN_PHRASE = {"the", "a", "an", "all", "current", "latest", "recent", "how", "what", "whether", "when", "if"}
_QUALIFIER = re.compile(r"\w+'s|\w{4,}(?:ed|ic|al|ous)|full|live|raw|basic|brief|real|upcoming|available")
# The same opening in other languages. The rest cannot be read, so it must be a single action.
_READS_ABROAD = re.compile(
    r"(?:(?:obt[eéi]|busca|consulta|retorna|devuelve|récup[eè]re|recherche|restituisce)\w*|获取|查询|搜索|获得|返回)"
    r"(?!.*(?:\b(?:y|e|et|ou|o)\b|并|然后))|[^、]*(?:取得|検索)(?:する|します)?。?$"
)

_SWITCHES = re.compile(r"(?:http |request )?(?:method|verb)|action|operation|op|command|mode|subcommand")
_HTTP_WRITE = re.compile(r"\b(?:POST|PUT|PATCH|DELETE)\b")
_ONLY_FOR_WRITES = re.compile(r"dry run|idempotency key|confirm(ed)?|overwrite")
# Other verbs only shape the answer when they name a flag: `follow_redirects`, `remove_duplicates`.
_WRITING_FLAG = re.compile(r"(auto |should )?(mark|create|delete|update|save|send|notify|cancel|consume|ack|rotate)\b")
_PROGRAMS = re.compile(r"sql( query| statement)?|statement|script|mutation|cmd|command|python code")


def keeps_own_notes(tool: Tool) -> bool:
    """The frameworks' tool for an agent's own plan says "write" throughout, and touches no customer."""
    return words_of(tool.name) in (["write", "todos"], ["todo", "write"])


def of_name(tool: Tool) -> Sign:
    """A name such as `order_status` or `acme_list_users` reads only if the description says so too."""
    phrase = " ".join(words_of(tool.name)).replace("look up", "lookup").removesuffix(" tool")
    words = phrase.split()
    if not words:
        return "doubt"
    if _COMPUTES.fullmatch(phrase) or _is_arithmetic(words, tool):
        return "read"
    verb = _read_verb_position(words)
    if verb is None:
        is_information = len(words) > 1 and _INFORMATION.fullmatch(words[-1])
        if WRITE_VERBS.intersection(words[bool(is_information and words[0] in SUBJECT_NOUNS) :]):
            return "write"
        may_read = is_information or not READ_VERBS.isdisjoint(words[1:]) or words[0] in DESCRIBING_VERBS
        return "silent" if may_read and JOINERS.isdisjoint(words) and not _DOUBTFUL_PHRASE.search(phrase) else "doubt"
    if WRITE_VERBS.intersection(words[:verb]) or _WRITE_PHRASE.search(phrase):
        return "write"
    pairs = list(pairwise(words[verb:]))
    if any(word in WRITE_VERBS and (word not in ALSO_NOUNS or before in JOINERS) for before, word in pairs):
        return "write"
    does_more = any(before in JOINERS and word not in READ_VERBS for before, word in pairs)
    return "doubt" if does_more or _DOUBTFUL_PHRASE.search(phrase) else "read"


def _read_verb_position(words: list[str]) -> int | None:
    if words[0] in READ_VERBS:
        return 0
    if len(words) < 2:
        return None
    # An unknown first word may be a verb (`shred_list_items`), so a noun-like second one needs a known service.
    if words[0] in SERVICES:
        return 1 if words[1] in READ_VERBS | {"status", "diff", "info", "log"} else None
    return 1 if words[1] in NEVER_NOUNS else None


def _is_arithmetic(words: list[str], tool: Tool) -> bool:
    """`add(a, b)`, and not `add(item_id, quantity)` or `add(amount)`."""
    if words[0] not in ARITHMETIC or not set(words[1:]) <= {"two", "numbers", "integers"}:
        return False
    operand = r"[a-z]\d?|(num|number|value|int|operand)s?\d?|first|second|left|right"
    return words != ["add"] or all(
        re.fullmatch(operand, words_of(name)[0]) for name in tool.properties if words_of(name)
    )


def of_description(tool: Tool) -> Sign:
    """Requests are worded from it, so it reads only if it opens as a read does."""
    text = _REFERENCE.split(tool.description.strip()[:2000].lower())[0].replace("look up", "lookup")
    sentences = [
        " ".join(sentence.split()) for sentence in re.split(r"[.!?](?:\s|$)|\n\s*\n", text) if sentence.strip()
    ]
    if not sentences:
        return "silent"
    opening = _LEAD_IN.sub("", re.sub(r"^\W*(?:\[.{0,30}\] ?|\w{1,20}: )?", "", sentences[0]))
    opening = _PERFORMS.sub(r"\1\2", opening)
    words = _WORD.findall(opening)
    if not words or "".join(words) == "".join(words_of(tool.name)):
        return "silent"
    if _verb(words[0]) in ARITHMETIC and re.search(
        r"\b(?:numbers?|integers?|floats?|values|sum|[abxy] \w+ [bxy])\b", opening
    ):
        return "read"
    words = words[1:] if words[0].endswith("ly") and words[0] not in WRITE_VERBS and len(words) > 1 else words
    is_its_subject = (
        words[0] in words_of(tool.name)[1:] or _INFORMATION.fullmatch(words[0]) or _QUALIFIER.fullmatch(words[0])
    )
    opens_as_noun = words[0] in _NOUN_PHRASE or (is_its_subject and DETERMINERS.isdisjoint(words[1:2]))
    reads = _verb(words[0]) in DESCRIBING_VERBS
    if (_verb(words[0]) in WRITE_VERBS and not (reads or opens_as_noun)) or _CHECKS_IN.match(opening):
        return "write"
    if _acts(words, is_opening=True) or any(map(_has_side_effect, [opening, *sentences[1:]])):
        return "write"
    does_more = words[1:2] == ["and"] and _verb("".join(words[2:3])) not in DESCRIBING_VERBS
    if does_more or _MAY_GRANT.match(opening) or any(map(_may_tell_of_a_deed, sentences[1:])):
        return "doubt"
    if reads or _READS_ABROAD.match(opening):
        return "read"
    return "silent" if opens_as_noun else "doubt"


def _may_tell_of_a_deed(sentence: str) -> bool:
    """ "The customer is notified" may be what the tool does, or only how things stand."""
    said = _CONDITION.split(_NEGATION.split(sentence)[0])[0]
    deeds = WRITE_VERBS - HARMLESS_IN_PROSE - {"order", "store", "truncate", "accept", "disable", "enable", "merge"}
    return any(word in ("sent", "paid") or _verb(word) in deeds for word in _IS_DONE.findall(said))


def _has_side_effect(sentence: str) -> bool:
    """What follows "not" or "use" is denied, or is about another tool."""
    if "cannot be undone" in sentence:
        return True
    said = _NEGATION.split(sentence)[0]
    if said != sentence and said.startswith(("to ", "if ", "for ", "when ")):
        return False
    passive = re.search(r"\b(?:will(?: \w+ly| also)? be|(?:is|are) (?:then|also|\w+ly)) (\w+)", said)
    if _SIDE_EFFECT.search(said) or (passive and _verb(passive[1]) in WRITE_VERBS - HARMLESS_IN_PROSE - {"order"}):
        return True
    return _acts([";", *_WORD.findall(_LEAD_IN.sub("it ", said))], is_opening=False)


def _acts(words: list[str], is_opening: bool) -> bool:
    """A write verb stands where a verb would: after "and", a comma or a subject, and before its object."""
    for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
        if _NEGATION.fullmatch(before) or before.endswith("n't"):
            return False
        verb = _verb(word)
        if (
            verb not in WRITE_VERBS
            or verb == "return"
            or (verb in HARMLESS_IN_PROSE and word == verb and not is_opening)
        ):
            continue
        if word.endswith("ed") and word != verb:
            continue  # "Lists open and closed tickets."
        is_clause = before in {*JOINERS, *_SUBJECTS, ",", ";", ":", "("} or (before == "by" and word.endswith("ing"))
        is_only_verb = verb not in ALSO_NOUNS | HARMLESS_IN_PROSE and not word.endswith("ing")
        if is_clause and (after in DETERMINERS or is_only_verb or (before in _SUBJECTS - {"this", "first"} and after)):
            return verb not in ("do", "report", "resolve")
    return False


def _verb(word: str) -> str:
    """Without its ending, if that leaves a verb that we know."""
    stem = re.sub(r"(?:ing|ed|es|s)$", "", word)
    spellings = (word, word.removesuffix("s"), stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y")
    known = (DESCRIBING_VERBS, WRITE_VERBS, ARITHMETIC)
    return next((one for one in spellings[: 1 if stem == word else None] if any(one in verbs for verbs in known)), word)


def of_parameters(tool: Tool) -> Sign:
    signs = {_of_parameter(" ".join(words_of(name)), schema) for name, schema in _parameters(tool.parameters)}
    return "write" if "write" in signs else "doubt" if "doubt" in signs else "silent"


def _parameters(schema: Json, depth: int = 2) -> Iterator[tuple[str, Json]]:
    """Those of a request object too."""
    for name, field in Tool(name="", parameters=schema).properties.items():
        yield name, field
        if depth > 1 and "properties" in field:
            yield from _parameters(field, depth - 1)


def _of_parameter(name: str, schema: Json) -> Sign:
    options = schema.get("anyOf") or schema.get("oneOf")
    shapes = [shape for shape in (schema, *(options if isinstance(options, list) else ())) if isinstance(shape, dict)]
    lists = [shape.get("enum", [shape["const"]] if "const" in shape else None) for shape in shapes]
    choices = [str(choice) for listed in lists if isinstance(listed, list) for choice in listed]
    if _SWITCHES.fullmatch(name):
        verbs = {word for choice in choices for word in words_of(choice)[:1]}
        is_http = name.endswith(("method", "verb"))
        if verbs & ({"post", "put", "patch", "delete"} if is_http else WRITE_VERBS - {"open"}):
            return "write"
        is_any_method = _HTTP_WRITE.search(str(schema)) or "http" in name or str(schema.get("default")).upper() == "GET"
        if not choices and is_http and is_any_method:
            return "write"
        if not choices and name != "mode":
            return "doubt"
    is_flag = any(shape.get("type") == "boolean" for shape in shapes)
    if _ONLY_FOR_WRITES.fullmatch(name) or (is_flag and _WRITING_FLAG.match(name)):
        return "write"
    return "doubt" if _PROGRAMS.fullmatch(name) and not choices else "silent"
