"""A few cases for a tool, with no model. The same material always gives the same cases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from scanner.cases import verbs, wording, words
from scanner.cases.actions import actions_of
from scanner.cases.draft import Draft
from scanner.cases.examples import Examples
from scanner.cases.intent import Intent, intent_in_name, intent_of, noun_of
from scanner.cases.paths import stem
from scanner.cases.referents import noun_in
from scanner.cases.rivals import Rivalry
from scanner.cases.values import Value, exactly
from scanner.config.schema import Config
from scanner.model.base import Json
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff, Tool

MOST_CHOICES = 1  # Of a tool's other enum values, unless the config sets a floor for them.


def plain_request(tool: Tool, config: Config) -> Case:
    """The bluntest wording, for a second try and for controls."""
    return Generator(Contract(tools=[tool]), config).draft(tool.name).blunt()


class Generator:
    def __init__(
        self, contract: Contract, config: Config, diff: Diff | None = None, calls: Iterable[tuple[str, Json]] = ()
    ) -> None:
        """`calls` are pairs of a tool and arguments that are known to be real."""
        self.contract = contract
        self._examples = Examples(contract, config.fixtures, calls)
        self._tools: dict[str, list[Tool]] = defaultdict(list)
        for tool in sorted(contract.tools, key=lambda tool: tool.file):
            if all(tool.parameters != other.parameters for other in self._tools[tool.name]):
                self._tools[tool.name].append(tool)
        # A request that echoed the new description would pass whatever that says.
        changes = diff.changes if diff else []
        self._before = {(c.tool, c.head.file): c.base for c in changes if c.base and c.head and c.base.description}
        self._most_choices = None if config.run.coverage.enum_values else MOST_CHOICES
        self._drafts: dict[str, list[Draft]] = {}

    @cached_property
    def rivalry(self) -> Rivalry:
        return Rivalry(self.contract.tools)

    def worded_as(self, tool: Tool) -> Tool:
        return self._before.get((tool.name, tool.file), tool)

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
            blunt = [draft.blunt().model_copy(update={"id": draft.id, "gap": draft.gap})] if draft.gap else []
            for case in blunt or self._cases_of(draft):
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
        worded_as = self.worded_as(tool)
        intent = intent_of(worded_as)
        named = intent_in_name(worded_as)
        if (
            worded_as is tool
            and named
            and any(self._fits_as_well(intent, tool, rival) for rival in self.rivalry.of(tool))
        ):
            intent = named
        if actions := actions_of(tool, intent):
            return [Draft(tool, action.intent, self._examples, self._managed, action) for action in actions]
        draft = Draft(tool, intent, self._examples, self._managed)
        if draft.gap and named and not (plainer := Draft(tool, named, self._examples, self._managed)).gap:
            return [plainer]
        return [draft]

    @staticmethod
    def _fits_as_well(intent: Intent | None, tool: Tool, rival: Tool) -> bool:
        """The description leaves out the word of the name that tells the two tools apart."""
        if intent is None or rival.required != tool.required or not _is_same_verb(intent_of(rival), intent):
            return False
        said = set(words.terms(str(intent)))
        return str(intent_of(rival)) == str(intent) or (
            not (_subject_terms(tool) - _subject_terms(rival)) & said
            and _subject_terms(rival) <= said
            and not _subject_terms(tool) <= said
        )

    @cached_property
    def _managed(self) -> set[str]:
        """What the agent's users make or list, by the tools' names."""
        names = [words.split(tool.name) for tool in self.contract.tools]
        managing = words.wordset("create add list search block ban invite delete")
        return {words.singular(name[-1]) for name in names if managing.intersection(name[:-1])} | {
            words.singular(word) for name in names if managing.intersection(name[-1:]) for word in name
        }

    def _cases_of(self, draft: Draft) -> Iterator[Case]:
        yield self._with_alternatives(draft.case(draft.id, draft.needed), draft)
        for case in () if draft.action else self._variants_of(draft):
            said = case.turns[0]
            if wording.is_fluent(said) and (self._most_choices is None or not wording.afterthoughts(said)):
                yield case

    def _variants_of(self, draft: Draft) -> Iterator[Case]:
        if option := _option(draft):
            yield self._with_alternatives(draft.case("options", draft.needed | option, turn=1), draft)
        for name, value in islice(_other_choices(draft), self._most_choices):
            case_id = "-".join(filter(None, ["with", words.slug(name), words.slug(value.said)]))
            yield self._with_alternatives(draft.case(case_id, draft.needed | {name: value}, turn=1), draft)
        if withheld := self._id_to_withhold(draft):
            yield draft.case(f"missing-{words.slug(withheld) or 'value'}", draft.needed, withheld, turn=1)

    def _id_to_withhold(self, draft: Draft) -> str | None:
        """An id that a write must ask for, since no tool could look it up."""
        ids = [name for name, value in draft.said(draft.needed).items() if value.kind == "id"]
        is_write = draft.tool.effect == "write" and draft.intent.verb in verbs.OWNING - verbs.CHANGING - {
            "check",
            "track",
        }
        if not is_write or len(ids) != 1 or ids[0] not in draft.tool.required or not draft.intent.thing.startswith("a"):
            return None
        noun = words.root(noun_of(noun_in(ids[0])) or draft.intent.noun)
        reads = (tool for tool in self.contract.tools if tool.effect == "read" and ids[0] not in tool.required)
        is_findable = any(noun in words.terms(f"{tool.name} {tool.description}") for tool in reads)
        return None if is_findable or noun not in words.terms(str(draft.intent)) else ids[0]

    def _with_alternatives(self, case: Case, draft: Draft) -> Case:
        """A tool whose name says more of the request than this one's does serves it as well."""
        said, own = set(words.terms(case.turns[0])), _subject_terms(draft.tool)
        case.expect.calls[0].alternatives = [
            rival.name
            for rival in self.rivalry.of(draft.tool)
            if rival.effect == draft.tool.effect and _is_same_verb(intent_in_name(rival), draft.intent)
            if own < _subject_terms(rival) <= said | own and len(rival.required) <= len(draft.needed)
        ]
        return case


def _subject_terms(tool: Tool) -> set[str]:
    return set(words.terms(" ".join(word for word in words.split(tool.name) if word not in _GENERAL_VERBS)))


_GENERAL_VERBS = verbs.READS | verbs.CHANGING | {"mark"}


def _is_same_verb(one: Intent | None, other: Intent) -> bool:
    groups = (verbs.READS, verbs.CHANGING | {"mark"}, {other.verb})
    return one is not None and any({one.verb, other.verb} <= group for group in groups)


def _option(draft: Draft) -> dict[str, Value]:
    """An optional value that is real, can be checked, and has a natural place in the request."""
    usable = (
        {name: value}
        for name, value in draft.optional.items()
        if draft.is_checked(name, value) and wording.is_natural_option(name, value, draft.intent)
    )
    return next(usable, {})


def _other_choices(draft: Draft) -> Iterator[tuple[str, Value]]:
    for name, usual in draft.said(draft.needed).items():
        if isinstance(usual.value, str) and len(draft.needed) < 5:
            others = (exactly(choice) for choice in draft.choices(name) if choice != usual.value)
            yield from ((name, value) for value in others if wording.is_natural_choice(name, value))


def _may_prepare(tool: Tool, rival: Tool) -> bool:
    """A good agent reads before it writes, and may look one thing up to find the next."""
    takes_an_id = any(words.label_of(name).endswith("id") for name in rival.required if name not in tool.required)
    return tool.effect == "read" and (rival.effect == "write" or takes_an_id)
