"""A few cases for a tool, with no model. The same material always gives the same cases."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from scanner.cases import words
from scanner.cases.actions import Action, actions_of
from scanner.cases.alternatives import serves_as_well
from scanner.cases.draft import Draft
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.boilerplate import shared_sentences, without
from scanner.cases.intents.intent import Intent
from scanner.cases.intents.readings import readings_of
from scanner.cases.material import NO_MATERIAL, Material, quotes
from scanner.cases.material.quotes import Quote
from scanner.cases.paths import stem
from scanner.cases.quoted import AS_SAID, quoted_case
from scanner.cases.rivals import Rivalry
from scanner.cases.values.examples import Examples
from scanner.cases.values.value import Value, exactly
from scanner.config.schema import Config
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff, Tool

_ENDING = words.wordset("cancel delete remove pause close return refund")


def plain_request(tool: Tool, config: Config) -> Case:
    """The bluntest wording, for a second try and for controls."""
    return Generator(Contract(tools=[tool]), config).draft(tool.name).blunt()


class Generator:
    def __init__(
        self, contract: Contract, config: Config, diff: Diff | None = None, material: Material = NO_MATERIAL
    ) -> None:
        self.contract, self._material = contract, material
        self._examples = Examples(contract, config.fixtures, material)
        self._tools: dict[str, list[Tool]] = defaultdict(list)
        for tool in sorted(contract.tools, key=lambda tool: (-len(tool.required), tool.file)):
            if not any({*tool.required} <= {*other.required} for other in self._tools[tool.name]):
                self._tools[tool.name].append(tool)
        # A request that echoed the new description would pass whatever that says.
        changes = diff.changes if diff else []
        self._before = {(c.tool, c.head.file): c.base for c in changes if c.base and c.head and c.base.description}
        self._has_a_floor = bool(config.run.coverage.enum_values)  # Otherwise one other enum value is enough.
        self._drafts: dict[str, list[Draft]] = {}

    @cached_property
    def rivalry(self) -> Rivalry:
        return Rivalry(self.contract.tools)

    def worded_as(self, tool: Tool) -> Tool:
        return self._before.get((tool.name, tool.file), tool)

    def _trimmed(self, tool: Tool) -> Tool:
        return tool.model_copy(update={"description": without(tool.description, self._boilerplate)})

    @cached_property
    def _boilerplate(self) -> set[str]:
        return shared_sentences(tool.description for tool in self.contract.tools)

    @cached_property
    def _names(self) -> set[str]:
        return set(self._tools)

    @cached_property
    def _quotes(self) -> dict[str, list[Quote]]:
        found = defaultdict(list)
        for quote in [*quotes.in_prose(self.contract.prompt, self._names), *self._material.quotes]:
            found[quote.tool].append(quote)
        return found

    def drafts(self, name: str) -> list[Draft]:
        """One for each action, of each agent's tool of this name."""
        if name not in self._drafts:
            self._drafts[name] = [draft for tool in self._tools.get(name, []) for draft in self._drafts_of(tool)]
        return self._drafts[name]

    def draft(self, name: str) -> Draft:
        """The best of them."""
        return min(self.drafts(name), key=lambda draft: draft.gap is not None)

    def cases(self, name: str) -> list[Case]:
        """A draft with a gap gives its blunt request, which can check a changed tool and is never stored."""
        # Interchangeable providers of one tool would otherwise each repeat the same cases.
        distinct: dict[tuple[str, str], Case] = {}
        for draft in self.drafts(name):
            for case in self._cases_of(draft):
                distinct.setdefault((case.id, repr(case.expect)), case)
        found: dict[str, Case] = {}
        for case in distinct.values():
            case_id, number = case.id, 1
            while case_id in found:
                number += 1
                case_id = f"{case.id}-{number}"
            found[case_id] = case.model_copy(update={"id": case_id})
        return list(found.values())

    def rival_case(self, name: str) -> Case | None:
        """A neighbour's request, which this tool must leave alone."""
        draft = self.draft(name)
        for rival in self.rivalry.of(draft.tool):
            other = self.draft(rival.name)
            if not other.gap and other.intent != draft.intent and not _may_prepare(draft.tool, rival):
                case = other.case("rival", other.needed, turn=1)
                expect = case.expect.model_copy(update={"forbid": [name]})
                return case.model_copy(update={"expect": expect, "tool": name, "group": stem(name)})
        return None

    def _drafts_of(self, tool: Tool) -> list[Draft]:
        tool, readings = self._trimmed(tool), readings_of(self._trimmed(self.worded_as(tool)))
        if actions := actions_of(tool, readings):
            return [self._best(tool, action.readings, action) for action in actions]
        return [self._best(tool, readings)]

    def _best(self, tool: Tool, readings: Sequence[Intent], action: Action | None = None) -> Draft:
        return min(self._candidates(tool, readings, action), key=lambda draft: draft.cost)

    def _candidates(self, tool: Tool, readings: Sequence[Intent], action: Action | None) -> Iterator[Draft]:
        for intent in dict.fromkeys(readings) or [None]:
            yield (draft := Draft(tool, intent, self._examples, action))
            for omission in draft.omissions:
                yield Draft(tool, intent, self._examples, action, omission)

    def _cases_of(self, draft: Draft) -> Iterator[Case]:
        quoted = self._quoted(draft)
        if draft.gap:
            yield quoted or draft.blunt().model_copy(update={"id": draft.id, "gap": draft.gap})
            return
        own = draft.case(draft.id, draft.needed)
        if quoted and AS_SAID in str(quoted.facts):  # It may not hold the value after all, and ours does.
            quoted = None
        # Ours is worth having beside theirs only for the arguments that it checks, and ids that can be made real.
        if quoted and (own.expect.calls[0].args.keys() <= quoted.expect.calls[0].args.keys() or draft.cost[1] > 1):
            own, quoted = quoted, None
        yield self._with_alternatives(own, draft)
        if quoted and not draft.action:
            yield self._with_alternatives(quoted.model_copy(update={"id": "example"}), draft)
        if draft.action:
            return
        if option := _option(draft):
            yield self._with_alternatives(draft.case("options", draft.needed | option, turn=1), draft)
        # A text that suits the first value may not suit the next, as "office supplies" suits no income.
        is_plain = not any(value.kind in ("title", "text", "purpose") for value in draft.needed.values())
        choices = (
            other
            for other in _other_choices(draft)
            if self._has_a_floor or (is_plain and not draft.flaws(draft.needed | other[1]))
        )
        for case_id, choice in islice(choices, None if self._has_a_floor else 1):
            yield self._with_alternatives(draft.case(case_id, draft.needed | choice, turn=1), draft)
        if withheld := self._id_to_withhold(draft):
            yield draft.case(f"missing-{words.slug(withheld) or 'value'}", draft.needed, withheld, turn=1)

    def _quoted(self, draft: Draft) -> Case | None:
        name = draft.tool.name
        said = [*quotes.in_description(self.worded_as(draft.tool), self._names), *self._quotes.get(name, ())]
        return quoted_case(draft, said, self.drafts(name), self.rivalry) if said and not draft.why_unasked else None

    def _id_to_withhold(self, draft: Draft) -> str | None:
        """An id that a write must ask for, since no tool could look it up."""
        ids = [name for name, value in draft.said(draft.needed).items() if value.kind == "id"]
        is_write = draft.tool.effect == "write" and draft.intent.verb in _ENDING
        if not is_write or len(ids) != 1 or ids[0] not in draft.tool.required or draft.intent.noun not in nouns.OWNED:
            return None
        noun = words.root(draft.needed[ids[0]].noun or draft.intent.noun)
        reads = (tool for tool in self.contract.tools if tool.effect == "read" and ids[0] not in tool.required)
        is_findable = any(noun in words.terms(f"{tool.name} {tool.description}") for tool in reads)
        return None if is_findable or noun not in words.terms(str(draft.intent)) else ids[0]

    def _with_alternatives(self, case: Case, draft: Draft) -> Case:
        rivals = self.rivalry.of(draft.tool)
        serving = (it.name for it in rivals if serves_as_well(it, self.drafts(it.name), draft, case.turns[0]))
        case.expect.calls[0].alternatives = list(serving)
        return case


def _option(draft: Draft) -> dict[str, Value]:
    """An optional value that a customer might add unprompted, that can be checked, and that reads well."""
    can_vary = draft.intent.action in verbs.LOOKING or draft.intent.is_making
    for name, value in draft.optional.items():
        is_wished = value.kind == "flag" and value.label.startswith("notify ")
        is_natural = is_wished or (can_vary and isinstance(value.value, str) and _is_natural_choice(value))
        is_said = words.mentions(str(draft.intent), value.said.lower())
        is_new = value.kind == "flag" or not (is_said or nouns.is_indefinite(draft.intent.thing))
        values = draft.needed | {name: value}
        if (
            is_natural
            and is_new
            and draft.is_checked(name, value)
            and not (draft.flaws(values) or draft.lost_with(values))
        ):
            return {name: value}
    return {}


def _other_choices(draft: Draft) -> Iterator[tuple[str, dict[str, Value]]]:
    for name, usual in draft.said(draft.needed).items():
        others = draft.choices(name) if isinstance(usual.value, str) and len(draft.needed) < 5 else []
        for value in (replace(exactly(other), label=usual.label, noun=usual.noun) for other in others):
            if value.value != usual.value and _is_natural_choice(value):
                yield "-".join(filter(None, ["with", words.slug(name), words.slug(value.said)])), {name: value}


def _is_natural_choice(value: Value) -> bool:
    is_plain = value.kind == "choice" and re.fullmatch(r"(?!all$|none$|any$|other$)[A-Za-z ]{3,}", value.said)
    return bool(is_plain and re.fullmatch(r"status|priority|period|frequency|reason|units?|type|kind", value.label))


def _may_prepare(tool: Tool, rival: Tool) -> bool:
    """A good agent reads before it writes, and may look one thing up to find the next."""
    takes_an_id = any(words.label_of(name).endswith("id") for name in rival.required if name not in tool.required)
    return tool.effect == "read" and (rival.effect == "write" or takes_an_id)
