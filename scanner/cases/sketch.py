"""What one request asks for, which values it carries, and the case made of them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from scanner.cases import schema, words
from scanner.cases.actions import Action
from scanner.cases.english import nouns, verbs
from scanner.cases.implied import implied, spares
from scanner.cases.intents.descriptions import first_sentence
from scanner.cases.intents.intent import HELP, TALK, Intent
from scanner.cases.paths import stem
from scanner.cases.unsaid import FREE_TEXT, IDENTITY, Roles, may_be_volunteered
from scanner.cases.values.constraints import limit
from scanner.cases.values.examples import Examples, description_of, parameters_of
from scanner.cases.values.sampler import Sampler
from scanner.cases.values.value import Value, exactly
from scanner.cases.wording.joining import joined
from scanner.cases.wording.request import Request, order, request
from scanner.cases.words import label_of
from scanner.model.base import Json
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.contract import Tool
from scanner.model.matcher import matcher_of

MOST_SAID = 6  # Values. With more, the customer opens with a few and tells the rest when asked.
_TAKE_NO_TEXT = words.wordset("pause resume stop list clear mute unmute")
_IS_EARLIER = re.compile(r"(?i)(prev(ious)?|prior)_?(start|end|period|date)")


class Omission(NamedTuple):
    names: tuple[str, ...]  # Of the values that the customer tells only when asked.
    price: int  # How much less the request then shows.


@dataclass(frozen=True)
class _Wrapper:
    """A parameter that only holds the real ones: an object, or a list of them."""

    name: str
    is_list: bool

    def around(self, fields: Json) -> Json:
        return {self.name: [fields] if self.is_list else fields}


def _unwrapped(tool: Tool) -> tuple[_Wrapper | None, Tool]:
    if len(tool.required) == 1 and len(tool.properties) < 3:
        outer = schema.plain(tool.properties.get(tool.required[0]))
        inner = schema.plain(outer.get("items")) if outer["type"] == "array" else outer
        if len(schema.properties(inner)) > 1 and limit(outer, "minItems", 0) < 2:
            return _Wrapper(tool.required[0], inner is not outer), tool.model_copy(update={"parameters": inner})
    return None, tool


class Sketch:
    def __init__(
        self,
        tool: Tool,
        intent: Intent | None,
        examples: Examples,
        action: Action | None = None,
        omission: Omission | None = None,
    ) -> None:
        self.tool, self.action, self._examples = tool, action, examples
        self.id = f"request-{words.slug(action.value)}" if action else "request"
        self.intent = intent or Intent(HELP, words.spoken(action.value if action else tool.name))
        self._requests: dict[object, Request] = {}
        self._is_understood = intent is not None
        shaped = action.tool if action else tool
        # A request for one issue would belong to `delete_issue`, and not to `delete_issues`.
        self._wrapper, shaped = (None, shaped) if examples.has_singular(tool) else _unwrapped(shaped)
        self.required = shaped.required
        self.schemas = parameters_of(shaped)
        sampler = Sampler(tool, examples, self.intent)
        required = schema.required(schema.plain(shaped.parameters))
        self.needed = {
            name: sampler.value(name, parameter)
            # Days are given out in order, so the earlier period goes first.
            for name, parameter in sorted(self.schemas.items(), key=lambda item: not _IS_EARLIER.match(item[0]))
            if name in required and not schema.is_nullable(parameter)
        }
        roles = Roles(self.intent, tool.description, self.schemas, self.needed, examples)
        self.optional = {
            name: value
            for name, parameter in self.schemas.items()
            if name not in self.needed and self.intent.verb != TALK and may_be_volunteered(name)
            if (value := sampler.value(name, parameter)).source in ("real", "typical")
            if value.kind == "id" or not roles.is_speakers(name) or words.mentions(tool.name, label_of(name))
        }
        if action:
            self.needed[action.parameter] = exactly(action.value)
        self._claim_the_id()
        self._speaker = [name for name in self.needed if roles.is_speakers(name)]
        if self._speaker:
            self.intent = self.intent.of_speaker()
        self._leave_unsaid(replace(roles, intent=self.intent))
        usable = {name: value for name, value in self.optional.items() if not self._is_default(name, value.value)}
        fixed = [name for name in usable if examples.is_fixed_for(tool.name, name)]
        for name in dict.fromkeys([*fixed, *implied(tool, self.intent, self.about, usable)]):
            self.needed[name] = self.optional.pop(name)
        self.omitted, self._price = omission or Omission((), 0)
        self.unsaid.update(self.omitted)

    def _claim_the_id(self) -> None:
        """The only id of a tool that goes "by its id" is that of its own thing, whatever it is called."""
        ids = [name for name, value in self.needed.items() if value.kind == "id"]
        if len(ids) == 1 and (self._goes_by_id or (ids == ["id"] and not self.intent.is_making)):
            value = self.needed[ids[0]]
            told = f"{self.intent} {' '.join(map(str, self.intent.phrases)) * (not self._goes_by_id)}"
            if not words.mentions(told, nouns.noun_of(value.noun)):
                self.needed[ids[0]] = replace(value, noun="")

    def _leave_unsaid(self, roles: Roles) -> None:
        """What the agent knows, writes or has to ask for is neither said nor checked."""
        names = [name for name in self.needed if name != self._selector]
        is_alone = len(names) - len(self._speaker) < 2
        self._agents = {name for name in names if roles.is_agents(name)}
        self._own = self._agents | {name for name in names if roles.is_incidental(name, is_alone)}
        if self.action and self.intent.action in _TAKE_NO_TEXT:  # What its other actions need, it may require of all.
            self._own |= {name for name in names if self.needed[name].kind in FREE_TEXT}
        self._unknown = [name for name in names if self.needed[name].source == "unknown" and name not in self._own]
        self.unsaid = {*self._own, *self._unknown, *self._speaker[0 if self._examples.knows_customer else 2 :]}
        texts = [name for name, value in self.said(self.needed).items() if value.kind in ("text", "instruction")]
        self.unsaid.update(texts[1:], self._second_ids())
        if len(joined(said := self.said(self.needed))) > MOST_SAID:
            self.unsaid |= said.keys() - [name for name, value in said.items() if value.kind != "object"][:4]

    def _second_ids(self) -> list[str]:
        """An invoice's id and its number would read as two invoices. The customer knows the number."""
        ids = {
            name: it.noun for name, it in self.needed.items() if it.kind == "id" and it.noun and not it.is_either_end
        }
        numbered = {noun for name, noun in ids.items() if label_of(name) == f"{noun} number"}
        return [name for name, noun in ids.items() if noun in numbered and label_of(name) == f"{noun} id"]

    @property
    def _selector(self) -> str | None:
        return self.action.parameter if self.action else None

    @property
    def about(self) -> dict[str, Value]:
        """The values that say what the request is about."""
        return {name: value for name, value in self.said(self.needed).items() if name not in self._speaker}

    @property
    def _goes_by_id(self) -> bool:
        return bool(re.search(r"(?i)\bby (its |their |the )?(\w+ )?ids?\b", first_sentence(self.tool.description)))

    @cached_property
    def frame(self) -> str:
        """The request without its values."""
        said = self.said(self.needed)
        text = self._request(said).text
        for value in [*said.values(), *joined(said).values()]:
            text = text.replace(value.said, "…")
        return re.sub(r'"[^"]*"|`[^`]*`', "…", text)

    @property
    def details(self) -> dict[str, Value]:
        """All that the call needs and a customer could give."""
        return {name: value for name, value in self.needed.items() if name not in self._agents}

    @property
    def made_up_ids(self) -> set[str]:
        """The keys under `fixtures` that would make them real."""
        ids = (name for name, value in self.said(self.needed).items() if value.kind == "id" and value.source != "real")
        return {f"{self.intent.noun}_id" if label_of(name) in ("id", "ids") else name for name in ids}

    def said(self, values: dict[str, Value]) -> dict[str, Value]:
        return {name: value for name, value in values.items() if name not in self.unsaid and name != self._selector}

    def case(
        self, case_id: str, values: dict[str, Value], withheld: str | None = None, turn: int = 0, message: str = ""
    ) -> Case:
        said = {name: value for name, value in self.said(values).items() if name != withheld}
        message = message or self._request(said, turn).text
        args = {name: value.expected for name, value in values.items() if self.is_checked(name, value)}
        # An expectation may name only some of an object's fields, or a day without its year.
        facts = {
            name: self._answer(name, value, message)
            for name, value in (values | self._spares).items()
            if name not in args or name == withheld or value.kind == "object" or self._wrapper
        }
        if self._wrapper:
            args = self._wrapper.around(args) if args and not matcher_of(args) else {}
            facts = self._wrapper.around(facts)
        return self._case(case_id, message, args, facts, asks=withheld is not None)

    @property
    def _spares(self) -> dict[str, Value]:
        """Where every parameter has a default, the agent may still need to be told who, where or when."""
        is_open = not self.required and (self.about or re.search("availab|slot|nearest|nearby", str(self.intent)))
        found = spares(self.schemas, self.optional) if is_open and not self._wrapper else []
        return {name: self.optional[name] for name in found if name not in self.unsaid}

    def _answer(self, name: str, value: Value, message: str) -> Any:
        """A description that we made up could contradict the title, so it is the title again."""
        titles = [one.text for one in self.needed.values() if one.kind == "title" and one is not value]
        is_its_description = label_of(name).endswith(("description", "details")) and name in self.unsaid
        if is_its_description and titles and value.source != "real" and schema.fits(titles[0], self.schemas[name]):
            return titles[0]
        return message if self._is_repeated(name, value, message) else value.value

    def _is_repeated(self, name: str, value: Value, message: str) -> bool:
        """Asked for a text that the agent should write itself, the customer can only repeat the request."""
        is_stated = value.kind == "reason" and self.intent.verb not in (HELP, TALK)
        is_stated |= name in self.omitted
        if is_stated or re.search("title|description", label_of(name)):
            return False
        if value.kind == "text" and value.source == "typical" and self.intent.verb not in (HELP, TALK):
            return False
        is_free = value.kind in FREE_TEXT and name not in self._agents
        is_unsaid = name in self.unsaid and value.source != "real"
        return is_free and is_unsaid and isinstance(value.value, str) and schema.fits(message, self.schemas[name])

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

    def _request(self, said: dict[str, Value], turn: int = 0) -> Request:
        key = (turn, *((name, value.said) for name, value in said.items()))
        if key not in self._requests:
            self._requests[key] = request(self.intent, said or self._referent(), turn, self._speaker)
        return self._requests[key]

    def _referent(self) -> dict[str, Value]:
        """For a tool that is passed the customer's sentence, or whose parameters could not be read."""
        thing, is_open = self.intent.thing, self._own or (self.tool.partial and not self.schemas)
        is_one = nouns.is_indefinite(thing) or self._goes_by_id
        is_one |= self.intent.action in {*verbs.TAKING, "cancel"}
        is_one &= self.intent.action != "play"
        if self.intent.action == "search" and not self.schemas and self.intent.noun in ("web", "internet", "search"):
            return {"query": Sampler(self.tool, self._examples, self.intent).value("query", {})}
        name = "file" if self.intent.noun == "file" else "id" if is_one and self.tool.partial else ""
        if not (is_open and name) or self.intent.is_making or nouns.is_plural(thing):
            return {}
        return {name: Sampler(self.tool, self._examples, self.intent).value(name, {})}

    def blunt(self) -> Case:
        """In the plainest words, and with every value."""
        return self.case("plain", self.needed, message=order(self.intent, self.details))

    def is_checked(self, name: str, value: Value) -> bool:
        """An agent may rightly leave out a value that is the default."""
        is_required = name in self.required
        return (
            value.expected is not None
            and name not in self.unsaid
            and (bool(self._wrapper) or self._examples.is_always_taken(self.tool.name, name))
            and (is_required or not self._is_default(name, value.value))
        )

    def choices(self, name: str) -> list[Any]:
        return schema.choices(self.schemas[name])

    def _shape(self, name: str) -> Json:
        return schema.plain(self.schemas[name])

    def _is_default(self, name: str, value: Any) -> bool:
        shape = self._shape(name)
        if "default" in shape:
            return bool(shape["default"] == value)
        stated = rf"default[^.]{{0,30}}\b{re.escape(str(value))}\b|\b{re.escape(str(value))}\b[^.,]{{0,12}}default"
        return bool(re.search(stated, description_of(shape), re.IGNORECASE))
