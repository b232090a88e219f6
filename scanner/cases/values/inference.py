"""What a parameter means: by its format, then its name, then the first words of its description."""

import re
from dataclasses import replace

from scanner.cases.english import nouns, verbs
from scanner.cases.values import meanings
from scanner.cases.values.context import Context
from scanner.cases.values.examples import description_of
from scanner.cases.values.labels import identified_by, subject_of
from scanner.cases.values.meanings import UNKNOWN, Meaning
from scanner.cases.words import label_of
from scanner.model.base import Json

# Elsewhere a link has to lead to an issue, a video or a report, which no made-up one does.
_ANY_LINK = re.compile(
    r"(?i)\b(web|website|webpage|webhook|site|(?<!wiki )page|browser|bookmark|scrape|crawl|http)s?\b"
)
_LINKS = {
    r"^(repo|repository|git|clone) url|\b[Cc]lone": "https://example.com/acme/website.git",
    r"^(image|photo|picture) url": "https://example.com/photo.png",
    r"^(document|pdf|file|report) url": "https://example.com/report.pdf",
    r"^url .*\bJSON file": "https://example.com/data.json",
}
_A_SITE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]")
_POSTAL = re.compile(
    r"((new|shipping|delivery|billing|home|mailing|street|pickup|property|customer|full|destination) )*(address|street)"
    r"( line)?"
)
_RUNS_CODE = re.compile(r"(?i)\b(run|exec|python|script|interpret|sandbox|program|snippet)")
_OF_ONE_PROGRAM = re.compile(r"\w CLI|start with|kubectl|\b(git|docker|npm|aws) ")
_A_BUSINESS = "(?i)company|vendor|supplier|business|organi[sz]ation"
_ENDS_OF_A_COPY = ("source", "destination", "target", "from", "to", "src", "dst", "dest")


def meaning_of(label: str, shape: Json, context: Context) -> Meaning:
    description = description_of(shape)
    named = meanings.FORMATS.get(str(shape.get("format"))) or meanings.of_text(label)
    subject = label_of(subject_of(description).partition(" of ")[0].partition(" or ")[0])
    described = meanings.of_text(subject) if subject and subject.count(" ") < 4 else None
    found = (
        _as_a_time(named, label, description, context)
        or _of_a_vague_name(label, description, context)
        or (named and _narrowed(named, described, label, description, context))
    )
    if found or label.endswith((" data", " info")):
        return found or UNKNOWN
    is_vague = not described or described in (meanings.NAME, meanings.ID) or described.kind in ("text", "title")
    return described if described and (described is meanings.TEXT or not is_vague) else UNKNOWN


def _as_a_time(named: Meaning | None, label: str, description: str, context: Context) -> Meaning | None:
    if label == "day" and "week" in context.opening:
        return meanings.of_text("day of week")
    if named is meanings.MOMENT and meanings.of_text(label) is meanings.DATE and not label.endswith("due"):
        return meanings.DAY_AS_MOMENT
    told = f"{context.tool.properties.get('start')} {context.tool.description[:600]}"
    if (label in ("start", "end") and re.search(r"\bdate|\btime\b|ISO", told)) or (
        not named and label.endswith("ed at")
    ):
        return meanings.MOMENT
    if named in (None, meanings.TIME) and meanings.ISO_DATE.search(description):
        return meanings.MOMENT if named or "time" in description.lower() else meanings.DATE
    if named is meanings.MOMENT and label.endswith("time") and context.requires("date"):
        return meanings.TIME
    return None


def _of_a_vague_name(label: str, description: str, context: Context) -> Meaning | None:
    """Names such as `to` and `name` mean what the tool is about."""
    told = f"{context.about} {description}"
    if label == "command" and _OF_ONE_PROGRAM.search(f"{context.about} {description[:30]}"):
        return UNKNOWN
    if label in _ENDS_OF_A_COPY and re.search("file|path", told):
        return _kind_of_path(label, description, context)
    if label in ("from", "to") and re.search(r"\bunit", told) and context.intent.action == "convert":
        return meanings.of_text("unit of measure")
    if label == "pattern" and re.search(r"(?i)glob|wildcard|\*\.\w", told):
        return meanings.of_text("glob")
    if re.fullmatch(r"(to|from)( address(es)?)?", label) and "mail" in told.lower():
        return meanings.EMAIL
    if re.fullmatch(r"to|(to|recipient|contact|caller) number", label) and re.search(r"(?i)sms|whatsapp|phone", told):
        return meanings.PHONE
    labels = {*map(label_of, context.tool.properties)}
    if (
        re.fullmatch(r"(\w+ )?(key|value)", label)
        and {re.sub(r"\w+$", end, label) for end in ("key", "value")} <= labels
    ):
        return UNKNOWN
    if label == "state" and not re.search(r"(?i)city|zip|address|\bUS\b|\bU\.S|tax|two-letter", f"{labels} {told}"):
        return UNKNOWN
    if label in ("input", "arg") and context.intent.action in verbs.SEARCHING and not re.search("JSON|format", told):
        return meanings.QUERY
    if label == "arg" and not re.search("JSON|format|list of|one of|separated", context.tool.description[:600]):
        own = meanings.of_text(context.intent.noun)  # LangChain's name for the one thing that a tool takes.
        is_a_ticker = own and own.kind == "symbol" and re.search("(?i)ticker|symbol|price", context.about)
        if is_a_ticker or (own and own.kind in ("url", "path", "label", "text", "place")):
            return own
    if label in ("search", "search string") and any(other.startswith("replace") for other in labels):
        return meanings.OLD_TEXT
    if label in ("to", "target") and context.intent.action == "translate":
        return meanings.of_text("language")
    if re.search(r"(?i)(?<!and )\bfirst name(?! and| or)", description) and label.endswith("name"):
        return meanings.of_text("first name")
    if label not in ("name", "new name"):
        return None
    if any(re.fullmatch("phone( number)?|email", other) for other in labels) and not re.search(_A_BUSINESS, told):
        return meanings.PERSON
    noun = identified_by("name", description) or context.intent.noun
    if noun in {*nouns.SPEAKERS, "booking", "reservation"} or re.search(
        r"(?i)(person|user|customer|caller)['’]s|for the user|^(the )?(full|user|customer) name", description
    ):
        return meanings.PERSON
    if noun == "variable" and "nvironment" in told:
        noun = "environment variable"
    if noun == "package" and re.search(r"(?i)npm|node", told):
        return replace(meanings.NAME, values=("lodash",))
    by_noun = meanings.of_text(f"{noun} name")
    return _kind_of_path("", "", context) if by_noun is meanings.FILE else by_noun or meanings.NAME


def _narrowed(named: Meaning, described: Meaning | None, label: str, description: str, context: Context) -> Meaning:
    """The description may show that the usual value for this name would be wrong."""
    told = f"{context.about} {description}"
    if named is meanings.TEXT and described and described.kind == "reason":
        return described
    if named is meanings.URL and "slug" in description:
        return meanings.ID
    if named is meanings.URL:
        is_special = label not in ("url", "urls", "link") or any(
            map(_A_SITE.search, (context.opening, description[:80]))
        )
        is_any = not is_special or _ANY_LINK.search(f"{label} {context.about}")
        to_a_file = next((link for about, link in _LINKS.items() if re.search(about, f"{label} {context.about}")), "")
        return replace(named, values=(to_a_file,)) if to_a_file else named if is_any else replace(named, values=())
    if named is meanings.NAME and described and described.kind == "path":
        return _kind_of_path(label, description, context)
    if named is meanings.CITY and label.endswith("destination") and context.intent.action in verbs.SENDING:
        return UNKNOWN
    if named is meanings.ADDRESS and not _POSTAL.fullmatch(label):
        return meanings.WALLET if re.search("contract|wallet|0x|ens$", f"{description} {label}") else UNKNOWN
    if named is meanings.NAME and re.match(r"(?i)(the )?full name of", description):
        return meanings.PERSON
    if named is meanings.CODE and re.search(r"(?i)\b(bash|shell)\b", told):
        return replace(named, values=("echo hello",))
    if named is meanings.FILE and context.intent.action == "go":
        return replace(named, values=("/settings",))
    if named is meanings.CODE and re.search(r"(?i)javascript|\bjs\b", told):
        return replace(named, values=("console.log(2 + 3)",))
    if named is meanings.DOMAIN and label == "domain" and not re.search(r"(?i)\.[a-z]{2,3}\b|web|site|dns|mail", told):
        return UNKNOWN
    if named is meanings.CODE and not _RUNS_CODE.search(context.about):
        return UNKNOWN if re.search("(?i)syntax|source|diagram|markup", told) else meanings.ID
    if named is meanings.FILE:
        return _kind_of_path(label, description, context)
    if named is meanings.QUERY and re.search(r"SQL\b|(?i:explain)", told) and not re.search("(?i)natural", told):
        return meanings.SQL
    if named is meanings.QUERY and described and described.kind in ("id", "place", "person"):
        return replace(described, kind="query")
    if named is meanings.ID and "uuid" in description.lower():
        return meanings.UUID
    if named is meanings.HANDLE and re.match(r"(?i)(the )?(full )?name of", description):
        return meanings.PERSON
    return named


def _kind_of_path(label: str, description: str, context: Context) -> Meaning:
    intent = context.intent
    if re.match(r"(?i)(the )?repo(sitory)?( |$)(?!relative)", description):
        return meanings.of_text("repo path") or meanings.FOLDER
    says_folder = re.search(
        r"(?i)^(?!.*\b(file|relative)).*(dir|folder|repo)", f"{description.partition('. ')[0]} {intent.noun}"
    )
    is_a_folder = intent.action in ("list", "search", "find") or (
        says_folder and intent.noun not in ("file", "page", "note")
    )
    if is_a_folder and "file" not in label:
        return meanings.FOLDER
    if stated := re.search(r"(?<=[ `])\.([a-z]{2,7})`? file", f" {context.opening} {description[:100]}"):
        return replace(meanings.FILE, values=(f"data.{stated[1]}",))
    kinds = re.findall(r"\w+", f"{intent} {description[:100]} {label_of(context.tool.name)}".lower())
    found = (meanings.of_text(f"{kind} file") for kind in kinds if kind not in ("data", "file", "code"))
    return next((kind for kind in found if kind and kind.kind == "path" and kind is not meanings.FILE), meanings.FILE)
