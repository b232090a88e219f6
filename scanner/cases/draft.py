"""What one request asks for, and which values it carries."""

import re
from dataclasses import dataclass
from typing import Any

from scanner.cases import schema, verbs, wording, words
from scanner.cases.actions import Action
from scanner.cases.constraints import limit
from scanner.cases.examples import Examples, description_of, parameters_of
from scanner.cases.intent import SPEAKERS, Intent, bare, noun_of
from scanner.cases.paths import stem
from scanner.cases.referents import noun_in, other_end, stands_for
from scanner.cases.statements import is_a_wish
from scanner.cases.values import MADE_UP, Sampler, Value, exactly
from scanner.cases.words import label_of
from scanner.model.base import Json
from scanner.model.builtin import is_handoff
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.contract import Tool
from scanner.model.matcher import matcher_of
from scanner.model.words import listed

MOST_SAID = 7  # Values. With more, the customer opens with a few and tells the rest when asked.
MOST_AFTERTHOUGHTS = 2
IDENTITY = re.compile(
    r"(customer|user|member|passenger|patient) (id|number)|(user \w* ?)?email( address)?"
    r"|(first|last|full) name|zip( code)?"
)

# What no customer would say, and what would be a consent given in advance.
_TECHNICAL = re.compile(
    r"\b(page token|next token|cursor|marker|offset|page|ctx|context|kwargs|args|headers|session id|thread ts|timeout"
    r"|model|action name|timestamp|callback|metadata|debug|verbose|idempotency key|confirm(ed)?|force|config|icon"
    r"|reasoning|rationale|explanation|thoughts?)$"
)
_SECRET = re.compile(r"\b(token|api key|secret|password)$")
# What the agent writes for its own log or for the page.
_AGENT_WRITES = re.compile(
    r"\bexplain\w* why\b|\byour (reasoning|rationale|thought)|\bfor (logging|display|caching)\b|\bshown in the UI\b"
    r"|^(the |a )?title (of|for) (the (chart|code|plot|step)|what)\b",
    re.IGNORECASE,
)
_OWN_STEP = re.compile(
    r"^(think\w*|reflect|done|finish|finali[sz]e|final|noop|question$|exit loop|complete or escalate)\b"
    r"|\b(ask user|clarif\w+|noop|think)\b|thinking"
)
_HANDS_OVER = re.compile(r"^escalate|\bto an? (human|person|live agent|specialist|supervisor)")
_COORDINATE = re.compile(r"lat(itude)?|lon(g|gitude)?|lng")
_FREE_TEXT = ("text", "reason", "question", "title")


@dataclass(frozen=True)
class _Wrapper:
    """A parameter that only holds the real ones: an object, or a list of them."""

    name: str
    is_list: bool

    def around(self, fields: Json) -> Json:
        return {self.name: [fields] if self.is_list else fields}


def _is_made_up(value: Value) -> bool:
    return value.source == "typical" and str(value.value).startswith(MADE_UP)


def _unwrapped(tool: Tool) -> tuple[_Wrapper | None, Tool]:
    if len(tool.required) == 1 and len(tool.properties) < 3:
        outer = schema.plain(tool.properties.get(tool.required[0]))
        inner = schema.plain(outer.get("items")) if outer["type"] == "array" else outer
        if len(schema.properties(inner)) > 1 and limit(outer, "minItems", 0) < 2:
            return _Wrapper(tool.required[0], inner is not outer), tool.model_copy(update={"parameters": inner})
    return None, tool


class Draft:
    """`managed` are the things that the agent's users make or list, and so know by name."""

    def __init__(
        self, tool: Tool, intent: Intent | None, examples: Examples, managed: set[str], action: Action | None = None
    ) -> None:
        self.tool, self.action, self._examples, self._managed = tool, action, examples, managed
        self.id = f"request-{words.slug(action.value)}" if action else "request"
        self.intent = intent or Intent("help me with", words.spoken(action.value if action else tool.name))
        self.is_own_step = bool(_OWN_STEP.search(label_of(tool.name)))
        self._is_understood = intent is not None
        self._wrapper, shaped = _unwrapped(action.tool if action else tool)
        self._required = shaped.required
        self._schemas = parameters_of(shaped)
        sampler = Sampler(tool, examples, self.intent)
        required = [name for name in self._schemas if name in schema.required(schema.plain(shaped.parameters))]
        required = [name for name in required if not schema.is_nullable(self._schemas[name])]
        self.needed = {name: sampler.value(name, self._schemas[name]) for name in required}
        self.optional = {
            name: value
            for name in self._schemas
            if name not in required and not self._is_agents_own(name) and not _SECRET.search(label_of(name))
            if (value := sampler.value(name, self._schemas[name])).source in ("real", "typical")
            if not (self._is_speaker(name, value) or _COORDINATE.fullmatch(label_of(name)))
        }
        if action:
            self.needed[action.parameter] = exactly(action.value)
        hands_over = is_handoff(tool.name) or _HANDS_OVER.search(str(self.intent))
        # What the agent knows or writes itself is neither said nor checked.
        self.unsaid = {
            name
            for name, value in self.needed.items()
            if self._is_agents_own(name) or self._is_incidental(name, value)
            or (self._is_speaker(name, value) and examples.knows_customer)
            or (hands_over and value.kind in _FREE_TEXT)
        }  # fmt: skip
        self._speaker = {name for name, value in self.needed.items() if self._is_speaker(name, value)}
        if any(self.needed[name].kind == "id" for name in self._speaker):
            self.intent = self.intent.of_speaker()
        if len(said := self.said(self.needed)) > MOST_SAID:
            self.unsaid |= said.keys() - [name for name, value in said.items() if value.kind != "object"][:4]
        if hands_over:
            self.optional = {}
        self.needed |= {name: self.optional.pop(name) for name in self._implied()}

    @property
    def gap(self) -> str | None:
        """Why no natural request can be made without a model."""
        if self.is_own_step:
            return "it is a step of the agent's own, which no customer asks for"
        if not self._is_understood:
            return f"nothing says what {f'the action `{self.action.value}`' if self.action else 'it'} does"
        if unknown := [name for name, value in self.said(self.needed).items() if not self._is_known(name, value)]:
            return f"no example shows what to give as {listed([f'`{name}`' for name in unknown])}"
        verb, said = self.intent.verb, self.said(self.needed)
        if self.tool.partial and not self._schemas and verb in verbs.CREATING | verbs.CHANGING:
            return "its parameters could not be read"
        is_all_ids = all(value.kind == "id" and not name.startswith("new") for name, value in said.items())
        if (
            verb in verbs.CHANGING - {"set"}
            and len(said) < min(2, len(self._schemas) - bool(self.action))
            and is_all_ids
        ):
            return "no example shows what to change"
        if not wording.is_fluent(request := self._request(said)):
            return "its name and description make no sentence"
        if self._lacks_an_object(self._with_referent(said)):
            return "no example shows what to apply it to"
        if wording.afterthoughts(request) > MOST_AFTERTHOUGHTS or wording.has_a_record(request):
            return "it takes more values than a plain sentence holds"
        return None

    @property
    def details(self) -> dict[str, Value]:
        """All that the call needs and a customer could give."""
        return {name: value for name, value in self.needed.items() if not self._is_agents_own(name)}

    @property
    def made_up_ids(self) -> set[str]:
        """The keys under `fixtures` that would make them real."""
        ids = (name for name, value in self.said(self.needed).items() if value.kind == "id" and value.source != "real")
        return {f"{self.intent.noun}_id" if label_of(name) in ("id", "ids") else name for name in ids}

    def said(self, values: dict[str, Value]) -> dict[str, Value]:
        selector = self.action.parameter if self.action else None
        return {name: value for name, value in values.items() if name not in self.unsaid and name != selector}

    def case(
        self, case_id: str, values: dict[str, Value], withheld: str | None = None, turn: int = 0, message: str = ""
    ) -> Case:
        said = {name: value for name, value in self.said(values).items() if name != withheld}
        args = {name: value.expected for name, value in values.items() if self.is_checked(name, value)}
        # An expectation may name only some of an object's fields, or a day without its year.
        facts = {
            name: value.value
            for name, value in values.items()
            if name not in args or name == withheld or value.kind == "object" or self._wrapper
        }
        if self._wrapper:
            args = self._wrapper.around(args) if args and not matcher_of(args) else {}
            facts = self._wrapper.around(facts)
        return self._case(case_id, message or self._request(said, turn), args, facts, asks=withheld is not None)

    def case_with(self, case_id: str, message: str, arguments: dict[str, Value]) -> Case:
        """For words and arguments that somebody else wrote."""
        args = {name: value.expected for name, value in arguments.items() if value.expected is not None}
        facts = {name: value.value for name, value in arguments.items() if name not in args}
        return self._case(case_id, message, args, facts, asks=False)

    def _case(self, case_id: str, message: str, args: Json, facts: Json, asks: bool) -> Case:
        identity = {name: value for name, value in self._examples.identity(IDENTITY).items() if name not in args}
        return Case(
            id=case_id,
            turns=[message],
            facts=identity | facts,
            expect=Expect(calls=[ExpectedCall(tool=self.tool.name, args=args)], asks=asks),
            group=stem(self.tool.name),
            tool=self.tool.name,
            origin="proposed",
            made_up_ids=tuple(sorted(self.made_up_ids)),
            action=(self.action.parameter, self.action.value) if self.action else None,
        )

    def _request(self, said: dict[str, Value], turn: int = 0) -> str:
        return wording.request(self.intent, self._with_referent(said), turn, self._speaker)

    def _lacks_an_object(self, said: dict[str, Value]) -> bool:
        """As in "close tickets", where the tool has to be told which."""
        verb, thing = self.intent.verb.partition(" ")[0], self.intent.thing
        is_vague = thing == bare(thing) != words.singular(thing) or bool(re.match("an? ", thing) and self.unsaid)
        acts_on_one = self.tool.known_effect == "write" and verb not in verbs.MAKING | verbs.READS | verbs.SEARCHING
        is_named = any(not label_of(name).startswith("user") for name in said)
        is_own = verb in verbs.OWNING - verbs.CHANGING and thing != bare(thing)  # "Cancel my order."
        return acts_on_one and is_vague and bool(self._schemas) and not (is_named or is_own or verb == "help")

    def _with_referent(self, said: dict[str, Value]) -> dict[str, Value]:
        """The values under the names by which the sentence knows them."""
        if not said and self.unsaid and "file" in (self.intent.noun, *map(noun_of, self.intent.thing.split())):
            return {"file": Sampler(self.tool, self._examples, self.intent).value("file", {})}
        ids = [name for name, value in said.items() if value.kind == "id" and name not in self._speaker]
        if self._goes_by_id and len(ids) == 1 and noun_of(noun_in(ids[0])) not in str(self.intent).lower():
            said = {"id" if name in ids else name: value for name, value in said.items()}
        elif self._goes_by_id and self.tool.partial and not said and not self.details:  # Its id could not be read.
            said = {"id": Sampler(self.tool, self._examples, self.intent).value("id", {})}
        return said

    @property
    def _goes_by_id(self) -> bool:
        is_stated = re.search(r"(?i)\bby (its |their |the )?(\w+ )?ids?\b", self.tool.description.partition(". ")[0])
        has_one = len({noun_in(name) for name in self._schemas if label_of(name).endswith((" id", " ids"))}) < 2
        return bool(is_stated) and has_one and self.intent.verb not in verbs.MAKING

    def blunt(self) -> Case:
        """In the plainest words, and with every value."""
        return self.case("plain", self.needed, message=wording.order(self.intent, self.details))

    def is_checked(self, name: str, value: Value) -> bool:
        """An agent may rightly leave out a value that is the default."""
        is_required = name in self._required
        return (
            value.expected is not None
            and name not in self.unsaid
            and (is_required or not self._is_default(name, value.value))
        )

    def choices(self, name: str) -> list[Any]:
        return schema.choices(self._schemas[name])

    def _shape(self, name: str) -> Json:
        return schema.plain(self._schemas[name])

    def _is_default(self, name: str, value: Any) -> bool:
        shape = self._shape(name)
        if "default" in shape:
            return bool(shape["default"] == value)
        stated = rf"default[^.]{{0,30}}\b{re.escape(str(value))}\b|\b{re.escape(str(value))}\b[^.,]{{0,12}}default"
        return bool(re.search(stated, description_of(shape), re.IGNORECASE))

    def _is_known(self, name: str, value: Value) -> bool:
        """Any name suits a thing that users name themselves, and none suits a thing that they do not."""
        is_new = self.intent.verb in verbs.CREATING or name not in self._required
        if _is_made_up(value) and not is_new:
            return (noun_of(noun_in(name)) or self.intent.noun) in self._managed
        return value.source != "unknown"

    def _is_agents_own(self, name: str) -> bool:
        return bool(_TECHNICAL.search(label_of(name)) or _AGENT_WRITES.search(description_of(self._shape(name))[:300]))

    def _is_speaker(self, name: str, value: Value) -> bool:
        """It says who the customer is, and not whom they ask about."""
        noun = label_of(name).partition(" ")[0]
        is_about_them = self.intent.noun in (noun, "contact", "admin", "member") or noun in self._managed
        is_identity = IDENTITY.fullmatch(label_of(name)) or re.search(r" (name|phone( number)?|email)$", label_of(name))
        return noun in SPEAKERS and bool(is_identity) and not (is_about_them or self.intent.verb in verbs.NAMING_OTHERS)

    def _is_incidental(self, name: str, value: Value) -> bool:
        """Free text that the request is not about, which the agent takes from the conversation."""
        label, verb = label_of(name), self.intent.verb
        if list(self._schemas) in (["request"], ["input"]) and (
            name == "request" or verb == "help me with"
        ):  # A sub-agent's, which is passed what the customer said.
            return verb not in {*verbs.SEARCHING, "get"}
        if name == "request" and value.kind == "query":
            return True
        if value.kind == "choice" and label in ("type", "kind", f"{self.intent.noun} type") and verb in verbs.CHANGING:
            return len(self._schemas) > 3  # It tells which of the other parameters apply.
        if value.kind == "question" and value.source != "real" and not self._is_the_request(name, value):
            return True
        if value.kind == "object" and verb in verbs.READS and not schema.required(self._shape(name)):
            return True  # Filters, none of which need be set.
        if value.kind == "flag":
            return not is_a_wish(name) and verb not in verbs.SWITCHING
        if value.source == "real" or not (value.kind in ("text", "reason") or label.endswith("summary")):
            return False
        if value.kind == "reason":
            return verb not in ("cancel", "return", "reschedule", "refund")
        if value.kind == "title":
            return _is_made_up(value) or verb not in verbs.CREATING | verbs.CHANGING
        is_aside = value.source == "unknown" and len(self._required) > 1 + bool(self.action)
        return verb in verbs.READS or is_aside or (label in ("details", "notes") and len(self._required) > 1)

    def _is_the_request(self, name: str, value: Value) -> bool:
        """Otherwise it is what the customer said, passed on, and no stock question may stand in for that."""
        if label_of(name) == "prompt":
            is_its_subject = self.intent.verb in ("search", "generate") and len(self._required) == 1
            return not value.value.endswith("?") if value.source == "typical" else is_its_subject
        return len(self._required) == 1 and self.intent.verb in wording.ASKING

    def _implied(self) -> list[str]:
        """Optional parameters without which the request would make no sense."""
        optional = {name: value for name, value in self.optional.items() if not self._is_default(name, value.value)}
        said = {name: value for name, value in self.said(self.needed).items() if name not in self._speaker}
        verb = self.intent.verb.partition(" ")[0]
        implied = [name for name in optional if self._examples.is_fixed_for(self.tool.name, name)]
        by = set(label_of(self.tool.name).partition(" by ")[2].split()) - {"id"}
        if by and not said:  # As in `find_tasks_by_date`.
            implied += [name for name in optional if by & set(words.split(name))][:1]
        things = [self.intent.thing, *(phrase.thing for phrase in self.intent.phrases)]
        for thing in (
            thing
            for thing in things
            if (self.action or re.match("an? ", thing)) and verb not in verbs.MAKING | {"list"}
        ):
            fitting = [name for name, value in (said | optional).items() if self._identifies(name, value, thing)]
            implied += [name for name in fitting[:1] if name in optional]
        if not said and verb in verbs.READS | {"check"} and self.intent.thing == words.singular(self.intent.thing):
            implied += [n for n, it in optional.items() if it.kind == "id" and noun_in(n) == self.intent.noun][:1]
        if verb == "list" and self.intent.phrases and self.intent.phrases[0].is_needed:
            implied += [n for n, value in optional.items() if stands_for(n, value, self.intent.phrases[0].thing)][:1]
        is_bare = all(value.kind == "id" for value in said.values())
        if verb in verbs.CHANGING and verb != "set" and is_bare:
            optional = {
                name: value for name, value in optional.items() if not label_of(name).endswith(("type", "kind"))
            }
            implied += self._first(
                optional, "label", "person", "title", "choice", "date", "email", "money", "term", "text"
            )
        elif not said and not implied and verb in verbs.CREATING:
            implied += self._first(optional, "title", "text", "time") if verb != "generate" else []
            implied = implied or (self._first(optional, "label", "person", "url") if verb in ("create", "add") else [])
        elif not said and not implied and verb != "list" and verb not in verbs.MAKING:
            wanted: tuple[str, ...] = (
                ("place", "symbol", "query") if verb in verbs.SEARCHING else ("symbol", "place", "path", "url")
            )
            wanted = ("code",) if verb in ("run", "execute") else ("id",) if self._goes_by_id else wanted
            implied += self._first(optional, *wanted)
        for name in list(implied):  # Nobody goes from a place, or a day, to nowhere.
            implied += other_end(name, optional)
        return list(dict.fromkeys(implied))

    def _identifies(self, name: str, value: Value, thing: str) -> bool:
        is_bare_id = label_of(name) == "id" and noun_of(bare(thing)) == self.intent.noun
        return is_bare_id or stands_for(name, value, thing)

    @staticmethod
    def _first(values: dict[str, Value], *kinds: str) -> list[str]:
        return [name for kind in kinds for name, value in values.items() if value.kind == kind][:1]
