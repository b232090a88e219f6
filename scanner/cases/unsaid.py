"""What a customer leaves unsaid: the agent's own steps and parameters, and who they are, which they tell apart."""

import re
from dataclasses import dataclass

from scanner.cases import schema, words
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.descriptions import first_sentence
from scanner.cases.intents.intent import HELP, TALK, Intent
from scanner.cases.values.examples import Examples, description_of
from scanner.cases.values.value import Value
from scanner.cases.wording.changes import A_STATE
from scanner.cases.wording.statements import is_a_wish
from scanner.cases.words import label_of
from scanner.model.base import Json
from scanner.model.contract import Tool

IDENTITY = re.compile(
    r"(customer|user|member|passenger|patient) (id|number)|(user \w* ?)?email( address)?"
    r"|(first|last|full) name|zip( code)?"
)
FREE_TEXT = ("text", "reason", "question", "title", "query", "instruction")

# What no customer would say, and what would be a consent given in advance.
_TECHNICAL = re.compile(
    r"\b(page token|next token|cursor|marker|offset|page|ctx|context|kwargs|args|headers|thread ts|timeout|limit"
    r"|(?<!\w )model|action name|timestamp|callback|metadata|debug|verbose|idempotency key|confirm(ed|ation)?|force"
    r"|config|icon|reasoning|rationale|explanation|thoughts?|dummy|sid|on behalf of|top [kn]|page size"
    r"|(max|num) results|current index|response format|(recent|previous) messages|(conversation|chat) history"
    r"|(farewell|goodbye|closing|ai|assistant) (message|msg|response)"
    r"|tool results|provenance|connection string)$(?<!credit limit)(?<!new limit)"
)
_NEVER_VOLUNTEERED = re.compile(r"\b(token|api key|secret|password)$|^(lat(itude)?|lon(g|gitude)?|lng)$")
_TENANT = re.compile(
    r"(organi[sz]ation|org|tenant|company|business|workspace|session|conversation|branch|member|agent) id"
    r"|phone( number)?"
)
_SETTING = re.compile(
    r"action|(\w+ )?mode|scope|source( type)?|intent|confidence|(\w+ )?format|provider|runtime|version"
)
# What the agent works out, or writes for its own log or for the page.
_AGENT_WRITES = re.compile(
    r"\bexplain\w* why\b|\byour (reasoning|rationale|thought)|\bfor (logging|display|caching)\b|\bshown in the UI\b"
    r"|^(the |a )?title (of|for) (the (chart|code|plot|step)|what)\b|logged.in user|current user's|\(optional\)",
    re.IGNORECASE,
)
_MADE_BY_THE_AGENT = re.compile(r"data|slides|sections|sheets|rows|svg|xml|thesis|\w+ json|[xy] ?(keys?|label|axis)")
_SAYS_WHAT_TO_PASS = re.compile(
    r"(?i)(?<!no )(?<!optional )\b(input|payload|format|pass|provide|parameters|(?-i:SELECT))\b(?! is ignored)|e\.g\.|`"
)
_SETTLED = re.compile(r"(?i)\binfer\b|\bdefault|\binitially\b")
_THE_CUSTOMERS = re.compile(r"(?i)\b(of (the )?(user|customer|caller)|(user|customer|caller|guest)'s|your)\b")
_OWN_STEP = re.compile(
    r"^(format (response|output)|agent filler|suggest follow ups|greet|notice|tell plan|notify task|authorize write)"
    r"|^(think\w*|reflect|reason$|done|finish(?! (?!task|conv|turn|exec)\w)|final|noop|question$"
    r"|exit loop|complete or escalate"
    r"|task (done|complete))\b|\b(ask (user|human)|notify user|to user|clarif\w+|noop|think)\b|thinking|^emit "
    r"|^ask for confirm|^classify .*intent|^json$|^agent completion|^wait$|^return .*results?$"
    r"|(?<!mark )(?<!as )(?<!get )\b(completed|detected)$"
)
_TO_ITSELF = re.compile(
    r"(?i)^(signal|decide whether|classify the (message|intent)|return (the|your) final)"
    r"|(ask|prompt) (the user a question|a clarifying question|a question to (the )?user)"
    r"|^ask (the user|whether the user)|^request .* from (the )?(user|customer)$|^request the user's"
    r"|^(present|show|offer) .*\b(choice card|quick.repl|input card|card asking)"
    r"|when you (have )?(completed|finished)|when you are done"
)


def is_own_step(tool: Tool) -> bool:
    is_a_signal = not tool.required and re.fullmatch(r"(?!mark|set|is)\w+ complete", label_of(tool.name))
    return bool(
        is_a_signal or _OWN_STEP.search(label_of(tool.name)) or _TO_ITSELF.search(first_sentence(tool.description))
    )


def may_be_volunteered(name: str) -> bool:
    return not (_TECHNICAL.search(label_of(name)) or _NEVER_VOLUNTEERED.search(label_of(name)))


@dataclass(frozen=True)
class Roles:
    """Tells the part that each parameter of one request plays."""

    intent: Intent
    description: str  # The tool's.
    schemas: Json
    needed: dict[str, Value]
    examples: Examples

    def is_speakers(self, name: str) -> bool:
        """It says who the customer is, and not whom they ask about."""
        label, intent, managed = label_of(name), self.intent, self.examples.managed
        noun = label.partition(" ")[0]
        is_about_others = intent.noun in nouns.PEOPLE or noun in managed or intent.action in verbs.NAMING_OTHERS
        is_about_others &= intent.verb != TALK
        if noun == "user" and name in self.needed:
            is_about_others |= self.needed[name].noun in nouns.PEOPLE - nouns.SPEAKERS
        # Beside a date of birth, a name is how callers prove who they are.
        is_proof = any(re.search("birth|dob", label_of(other)) for other in self.schemas) and not intent.is_changing
        if is_proof and re.fullmatch(r"(patient )?((first|last|full) )?name|(patient )?(dob|date of birth)", label):
            return intent.noun not in nouns.PEOPLE - {"patient", "caller"} or intent.action in verbs.LOOKING
        if re.fullmatch(r"(email|phone)( address| number)?( or .*)?|(first|last) name", label):
            is_changed = intent.is_changing and (len(self.needed) < 3 or words.mentions(intent.thing, noun))
            looks_them_up = intent.action in verbs.LOOKING and intent.noun in nouns.SPEAKERS - managed
            is_theirs = bool(_THE_CUSTOMERS.search(self._description(name)))
            return is_theirs and not is_changed and (looks_them_up or not is_about_others)
        is_identity = IDENTITY.fullmatch(label) or re.search(r" (name|phone( number)?|email)$", label)
        return label == "id number" or (noun in nouns.SPEAKERS and bool(is_identity) and not is_about_others)

    def is_agents(self, name: str) -> bool:
        label = label_of(name)
        is_a_tenant = _TENANT.fullmatch(label) and self.examples.is_ambient(name)
        if is_a_tenant and not words.mentions(str(self.intent), label.split()[0]):
            return True
        if self.intent.verb == TALK and self.needed[name].kind in ("id", "choice") and not IDENTITY.fullmatch(label):
            return True
        if label == "id" and self.intent.action == "create" and len(self.needed) > 1:
            return True
        if label in ("latitude", "longitude", "lat", "lon", "lng"):
            return any(value.kind == "place" for value in self.needed.values())
        if label == "tenant id" or (label == "thread id" and not words.mentions(self.description[:200], "thread")):
            return self.intent.noun not in ("tenant", "thread", "message", "email", "reply")
        if self.intent.action in ("approve", "reject") and re.fullmatch("(manager|approver|reviewer) id", label):
            return True  # Whoever is signed in.
        if re.fullmatch(r"(auth |access |bearer |slot |hold |confirmation )?token|session id", label):
            return self.intent.noun not in ("token", "session")
        if self.needed[name].source != "real" and _MADE_BY_THE_AGENT.fullmatch(label):
            return self.intent.action in {*verbs.CREATING, "export", "render", "plot", "draw", "recommend"}
        is_a_choice = name == "model" and schema.choices(self.schemas[name])
        return not is_a_choice and bool(_TECHNICAL.search(label) or _AGENT_WRITES.search(self._description(name)[:300]))

    def is_incidental(self, name: str, is_alone: bool) -> bool:
        """What the request is not about, which the agent takes from the conversation or settles itself."""
        label, intent, value = label_of(name), self.intent, self.needed[name]
        is_passed_on = label in ("request", "user input", "user message", "user request", "user query", "user text")
        is_passed_on |= (
            label in ("input", "arg") and value.source == "unknown" and not _SAYS_WHAT_TO_PASS.search(self.description)
        )
        if intent.verb == HELP and value.kind == "question" and is_alone:
            return value.source == "unknown"
        if intent.verb in (HELP, TALK) or (is_passed_on and intent.action not in verbs.SEARCHING):
            return value.kind in (*FREE_TEXT, "flag") or value.source == "unknown"
        if value.kind == "object":
            return self._is_incidental_object(name)
        if value.kind == "flag":
            is_a_state = (intent.is_changing or intent.action == "mark") and re.fullmatch(A_STATE, label)
            is_wished = is_a_wish(value) and not _SETTLED.search(self._description(name))
            return not (is_wished or intent.action in verbs.SWITCHING or is_a_state)
        if value.kind in FREE_TEXT:
            return self._is_incidental_text(label, value, is_alone)
        if value.kind == "choice" and label in ("type", "kind", f"{intent.noun} type") and intent.is_changing:
            return len(self.schemas) > 3  # It tells which of the other parameters apply.
        return not is_alone and self._is_a_setting(name)

    def _is_incidental_object(self, name: str) -> bool:
        objects = [value for value in self.needed.values() if value.kind == "object"]
        if len(objects) > 1:
            return not all(len(one.fields) == 1 or any("quantity" in line for line in one.records) for one in objects)
        # Filters, none of which need be set.
        return self.intent.action in verbs.LOOKING and not schema.required(schema.plain(self.schemas[name]))

    def _is_incidental_text(self, label: str, value: Value, is_alone: bool) -> bool:
        intent, is_unknown = self.intent, value.source == "unknown"
        if value.kind == "reason":
            is_explained = re.search(r"\b(cancel|return|reschedule|refund)", f"{intent.verb} {intent.thing}")
            return not is_explained or value.text == "nothing else"
        if value.source == "real":
            return False
        if value.kind == "question":
            return (is_unknown and intent.action not in ("ask", "answer")) or (not is_alone and value.text[-1:] == "?")
        if value.kind == "title":
            is_a_title = intent.is_making and intent.action not in verbs.SENDING
            return label.endswith("summary") and (is_unknown or not (is_a_title or intent.is_changing))
        is_an_aside = label.endswith(("summary", "details", "notes", "description")) and not intent.is_changing
        return value.kind == "text" and (intent.action in verbs.READS or (not is_alone and (is_an_aside or is_unknown)))

    def _is_a_setting(self, name: str) -> bool:
        label, intent, value = label_of(name), self.intent, self.needed[name]
        is_of_numbers = intent.action in ("calculate", "convert") or nouns.noun_of(intent.thing) in (
            "number",
            "integer",
        )
        if value.source == "any" and not (is_of_numbers or intent.is_changing):
            return any(other.source != "any" for other in self.needed.values())
        if value.kind in ("choice", "number", "language") and _SETTLED.search(self._description(name)):
            return label not in ("quantity", "type")
        is_a_setting = value.kind in ("choice", "word", "number") and _SETTING.fullmatch(label)
        return bool(is_a_setting) and not words.mentions(intent.thing, label)

    def _description(self, name: str) -> str:
        return description_of(schema.plain(self.schemas[name]))
