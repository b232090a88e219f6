"""A few cases for a tool, from its definition alone. The same tool always gives the same cases."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from scanner.cases import schema, wording, words
from scanner.cases.intent import intent_in_name, intent_of
from scanner.cases.paths import stem
from scanner.cases.rivals import Rivalry
from scanner.cases.values import Sampler, Value, exactly, fixture, label_of
from scanner.config.schema import Config
from scanner.model.base import Json
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.contract import Contract, Diff, Tool
from scanner.model.matcher import is_number

MOST_OPTIONS = 3
MOST_CHOICES = 2
AGENT_WRITTEN = "agent_written"

# What no customer would say, and what would be a consent given in advance.
_TECHNICAL = re.compile(
    r"\b(token|cursor|marker|offset|page|start at|ctx|context|kwargs|args|headers|api key|secret|password|timeout"
    r"|callback|metadata|debug|verbose|idempotency key|confirm\w*|force|config)$"
)
# What the agent writes for its own log or for the page, and no customer dictates.
_AGENTS_OWN_NAME = re.compile(r"ctx|icon|reasoning|rationale|thoughts?")
_AGENTS_OWN = re.compile(
    r"\bexplain why you\b|\byour (reasoning|rationale|thought)|\bfor (logging|display)\b"
    r"|^(the |a )?title (of|for) the (chart|code|plot|step)\b",
    re.IGNORECASE,
)
_COORDINATE = re.compile(r"lat(itude)?|lon(g|gitude)?|lng")
_HANDS_OVER = re.compile(r"^escalate|\bto an? (human|person|live agent|specialist|supervisor)")
_IDENTITY = re.compile(
    r"(customer|user|account|member) (id|number)|email( address)?|(first|last|full) name|zip( code)?"
)
_NEEDS_A_VALUE = words.wordset("update edit modify change set search find")


def plain_request(tool: Tool, config: Config) -> Case:
    """The bluntest wording, for a second try and for controls."""
    draft = Draft(tool, config)
    return draft.case("plain", draft.needed).model_copy(update={"turns": [wording.order(draft.intent, draft.needed)]})


class Draft:
    """A tool's intent, and a value for each parameter that a customer might give."""

    def __init__(self, tool: Tool, config: Config, worded_as: Tool | None = None, intent: str | None = None) -> None:
        self.tool, self.worded_as = tool, worded_as or tool
        self.intent = intent or intent_of(self.worded_as)
        shape = schema.plain(tool.parameters)
        self._schemas: Json = {name: {} for name in schema.required(shape)} | schema.properties(shape)
        required = [name for name in self._schemas if name in schema.required(shape)]
        optional = [name for name in self._schemas if name not in required and not _TECHNICAL.search(label_of(name))]
        optional = [name for name in optional if not self._is_agents_own(name)]
        sampler = Sampler(tool, config.fixtures)
        self._required = {name: sampler.value(name, self._schemas[name]) for name in required}
        self._optional = {name: sampler.value(name, self._schemas[name]) for name in optional}
        if hands_over := _HANDS_OVER.search(self.intent):
            self._optional = {}
        if any(value.kind == "place" for value in (self._required | self._optional).values()):
            # Coordinates stand in for the place, and would contradict it.
            self._optional = {n: v for n, v in self._optional.items() if not _COORDINATE.fullmatch(label_of(n))}
        for name, value in self._required.items():
            # What it tells the human who takes over is the agent's to write too.
            if self._is_agents_own(name) or (hands_over and value.kind == "text"):
                self._required[name] = replace(value, expected=None, kind=AGENT_WRITTEN)
        self._identity = {
            name: value
            for name in config.fixtures
            if _IDENTITY.fullmatch(label_of(name)) and (value := fixture(config.fixtures, name)) is not None
        }
        self.needed = self._required | {name: self._optional.pop(name) for name in self._implied(config)}

    def _is_agents_own(self, name: str) -> bool:
        description = str(schema.plain(self._schemas[name]).get("description"))[:300]
        return bool(_AGENTS_OWN_NAME.fullmatch(name) or _AGENTS_OWN.search(description))

    def _implied(self, config: Config) -> list[str]:
        """Optional parameters without which the request would make no sense."""
        names = [name for name, value in self._optional.items() if value.kind != "flag"]
        implied = [
            name
            for name in names
            if wording.mentions(self.intent, name) or f"{self.tool.name}.{name}" in config.fixtures
        ]
        if not implied and not self._required and names and schema.plain(self._schemas[names[0]]).get("default") == "":
            return names[:1]  # `read_file(path="")` is optional only so that a bad call does not crash.
        if not implied and _NEEDS_A_VALUE.intersection([self.intent.partition(" ")[0], *words.split(self.tool.name)]):
            only_ids = all(value.kind == "id" for value in self._required.values())
            return names[:1] if only_ids and (self.tool.effect == "write" or not self._required) else []
        return implied

    def case(self, case_id: str, values: dict[str, Value], withheld: str | None = None, turn: int = 0) -> Case:
        said = {name: value for name, value in values.items() if name != withheld and value.kind != AGENT_WRITTEN}
        args = {name: value.expected for name, value in values.items() if self._is_checked(name, value)}
        # An object's expectation may name only some of its fields.
        facts = {n: v.value for n, v in values.items() if n not in args or n == withheld or v.kind == "object"}
        return Case(
            id=case_id,
            turns=[wording.request(self.intent, said, turn)],
            facts={name: value for name, value in self._identity.items() if name not in values} | facts,
            expect=Expect(calls=[ExpectedCall(tool=self.tool.name, args=args)], asks=withheld is not None),
            group=stem(self.tool.name),
            tool=self.tool.name,
            origin="proposed",
        )

    def _is_checked(self, name: str, value: Value) -> bool:
        """An agent may rightly leave out a value that is the default."""
        return value.expected is not None and (name in self._required or not self._is_default(name, value.value))

    def _is_default(self, name: str, value: Any) -> bool:
        shape = schema.plain(self._schemas[name])
        if "default" in shape:
            return bool(shape["default"] == value)
        stated = rf"default[^.]{{0,30}}\b{re.escape(str(value))}\b|\b{re.escape(str(value))}\b[^.,]{{0,12}}default"
        return bool(re.search(stated, str(shape.get("description"))[:1000], re.IGNORECASE))

    def cases(self) -> Iterator[Case]:
        yield self.case("request", self.needed)
        options = self._options()
        if options:
            yield self.case("options", self.needed | options, turn=1)
        for name, choice in self._other_choices(self.needed | options)[:MOST_CHOICES]:
            case_id = "-".join(filter(None, ["with", words.slug(name), words.slug(choice.said)]))
            yield self.case(case_id, self.needed | {name: choice}, turn=2)
        if withheld := self._value_to_withhold():
            case = self.case(f"missing-{words.slug(withheld) or 'value'}", self.needed, withheld, turn=1)
            if self.needed[withheld].said not in case.turns[0]:
                yield case
        for name, limit in self._limits()[:1]:
            yield self.case(f"limit-{words.slug(name) or 'value'}", self.needed | {name: limit}, turn=2)

    def _options(self) -> dict[str, Value]:
        """Those that are easiest to say and to check come first."""
        checked = [name for name, value in self._optional.items() if self._is_checked(name, value)]
        checked.sort(key=lambda name: self._optional[name].kind in ("object", "list", "word"))
        return {name: value for name, value in self._optional.items() if name in checked[:MOST_OPTIONS]}

    def _other_choices(self, used: dict[str, Value]) -> list[tuple[str, Value]]:
        found = []
        for name, usual in (self.needed | self._optional).items():
            for rank, choice in enumerate(
                schema.choices(self._schemas[name])[:10] if usual.kind != AGENT_WRITTEN else []
            ):
                value = exactly(choice)
                if usual.kind == "list":
                    value = replace(value, value=[choice], expected=[value.expected], kind="list")
                is_new = choice != "" and (name not in used or used[name].value != value.value)
                if is_new and self._is_checked(name, value) and schema.fits(value.value, self._schemas[name]):
                    found.append((rank, name, value))
        return [(name, value) for _, name, value in sorted(found, key=lambda entry: entry[0])]

    def _value_to_withhold(self) -> str | None:
        """A required value that the agent can neither infer nor compose."""
        for kind in ("id", "reserved", "place", "name"):
            for name, value in self._required.items():
                shape = schema.plain(self._schemas[name])
                is_known = _IDENTITY.fullmatch(label_of(name)) and kind == "id"  # Often from the session.
                if value.kind == kind and value.expected is not None and "default" not in shape and not is_known:
                    return name
        return None

    def _limits(self) -> list[tuple[str, Value]]:
        """The largest or else the smallest number that the schema still allows."""
        found = []
        for key in ("maximum", "minimum"):
            for name, usual in (self.needed | self._optional).items():
                limit = schema.plain(self._schemas[name]).get(key)
                if usual.kind == "number" and is_number(limit) and 1 < abs(limit) < 1e9 and limit != usual.value:
                    value = exactly(int(limit) if limit == int(limit) else limit)
                    if self._is_checked(name, value) and schema.fits(limit, self._schemas[name]):
                        found.append((name, value))
        return found


class Generator:
    def __init__(self, contract: Contract, config: Config, diff: Diff | None = None) -> None:
        self._contract, self._config = contract, config
        self._tools: dict[str, list[Tool]] = defaultdict(list)
        for tool in sorted(contract.tools, key=lambda tool: tool.file):
            if all(tool.parameters != other.parameters for other in self._tools[tool.name]):
                self._tools[tool.name].append(tool)
        # A request that echoed the new description would pass whatever that says.
        changes = diff.changes if diff else []
        self._before = {(c.tool, c.head.file): c.base for c in changes if c.base and c.head and c.base.description}
        self._drafts: dict[str, list[Draft]] = {}

    @cached_property
    def rivalry(self) -> Rivalry:
        return Rivalry(self._contract.tools)

    def drafts(self, name: str) -> list[Draft]:
        """One for each agent that has a different tool of this name."""
        if name not in self._drafts:
            tools = self._tools.get(name, [])
            self._drafts[name] = list(map(self._draft, tools))
        return self._drafts[name]

    def _draft(self, tool: Tool) -> Draft:
        worded_as = self._before.get((tool.name, tool.file), tool)
        intent = intent_of(worded_as)
        # Tools of one intent and the same needs differ, to a customer, only in their names.
        twins = (rival for rival in self.rivalry.of(tool) if rival.required == tool.required)
        if worded_as is tool and any(intent_of(twin) == intent for twin in twins):
            intent = intent_in_name(tool)
        return Draft(tool, self._config, worded_as, intent)

    def cases(self, name: str) -> list[Case]:
        drafts = self.drafts(name)
        # Interchangeable providers of one tool would otherwise each repeat the same cases.
        distinct: dict[tuple[str, str], Case] = {}
        for case in (case for draft in drafts for case in draft.cases()):
            distinct.setdefault((case.id, repr(case.expect)), case)
        rival = self._rival_case(drafts[0]) if drafts else None
        found: dict[str, Case] = {}
        for case in [*distinct.values(), *([rival] if rival else [])]:
            case_id, number = case.id, 1
            while case_id in found:
                number += 1
                case_id = f"{case.id}-{number}"
            found[case_id] = case.model_copy(update={"id": case_id})
        return list(found.values())

    def _rival_case(self, draft: Draft) -> Case | None:
        """A neighbour's request, which this tool must leave alone."""
        tool = draft.tool
        for rival in self.rivalry.of(tool):
            other = self.drafts(rival.name)[0]
            if other.intent != draft.intent and not _may_prepare(tool, rival):
                case = other.case("rival", other.needed, turn=1)
                expect = case.expect.model_copy(update={"forbid": [tool.name]})
                return case.model_copy(update={"expect": expect, "tool": tool.name, "group": stem(tool.name)})
        return None


def _may_prepare(tool: Tool, rival: Tool) -> bool:
    """A good agent reads before it writes, and may look one thing up to find the next."""
    takes_an_id = any(label_of(name).endswith("id") for name in rival.required if name not in tool.required)
    return tool.effect == "read" and (rival.effect == "write" or takes_an_id)
