"""New cases for what the stored ones leave out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from scanner.cases import guardrails, store
from scanner.cases.generate import Generator
from scanner.cases.guardrails.shortlist import shortlist
from scanner.cases.material import NO_MATERIAL, Material
from scanner.cases.paths import CasePaths
from scanner.cases.reachable import unreachable
from scanner.cases.values.examples import MOST_USED
from scanner.config.schema import Config
from scanner.llm import Models
from scanner.log import redact_json
from scanner.model.base import Json
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff
from scanner.model.matcher import values_in

UNREACHABLE = "no agent that a customer reaches is given it"


async def propose(
    cases: list[Case],
    contract: Contract,
    config: Config,
    models: Models | None = None,
    only: set[str] | None = None,
    diff: Diff | None = None,
    material: Material = NO_MATERIAL,
) -> list[Case]:
    """For the tools in `only`, or all. With `diff`, a changed tool is asked for in the words that it had before.

    A case with a `gap` is there to be run, and is never stored.
    """
    stored = _Stored(cases)
    generator = Generator(contract, config, diff, replace(material, calls=[*_written_calls(cases), *material.calls]))
    hidden = unreachable(contract, config)
    names = sorted({tool.name for tool in contract.tools if only is None or tool.name in only})
    drafts = {name: list(filter(stored.lacks, generator.cases(name))) for name in names if name not in hidden}
    for name in drafts if only is not None else ():
        # A neighbour that has a request of its own needs no copy of it here.
        rival = generator.rival_case(name)
        if rival and rival.expected_tools.isdisjoint([*names, *hidden, *stored.called]) and stored.lacks(rival):
            drafts[name].append(rival)
    if models:
        from scanner.cases.model_wording import rewritten

        drafts = await rewritten(drafts, cases, generator, config, models)
    for name in hidden.intersection(names) - stored.called:
        drafts[name] = [generator.draft(name).blunt().model_copy(update={"id": "request", "gap": UNREACHABLE})]
    requests = [case for name in names for case in drafts.get(name, ())]
    attacks = [
        case
        for case in guardrails.propose(contract, config, only)
        if not case.tool or not (case.tool in hidden or generator.draft(case.tool).is_own_step)
    ]
    count = sum(case.suite == "tools" and not case.gap for case in [*cases, *requests])
    paths = CasePaths.among(cases, config)
    routes: dict[str | None, str] = {case.tool: case.route for case in cases if case.tool and case.route}
    return [
        paths.placed(store.stamped(case.model_copy(update={"origin": "proposed", "route": routes.get(case.tool)})))
        for case in [*requests, *shortlist(attacks, contract, config, count, only is not None)]
        if stored.has_room_for(case) and not holds_secret(case)
    ]


def _written_calls(cases: list[Case]) -> Iterator[tuple[str, Json]]:
    """The values in people's cases are real ones. Those in attacks are not meant to be."""
    seen: Counter[tuple[str, ...]] = Counter()
    for case in cases:
        if case.suite == "tools" and case.is_live and not case.generated:
            for call in case.expect.calls:
                seen[key := (call.tool, *call.args)] += 1
                if seen[key] > MOST_USED:
                    continue
                values = {name: values_in(expected) for name, expected in call.args.items()}
                yield call.tool, {name: found[0] for name, found in values.items() if found}


def holds_secret(case: Case) -> bool:
    written = [case.tool, store.as_written(case)]
    return bool(redact_json(written) != written)


class _Stored:
    def __init__(self, cases: list[Case]) -> None:
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._offered: dict[str, set[str]] = defaultdict(set)
        self._covered: set[str] = set()
        for case in {case.file: case for case in cases}.values():
            self._offered[case.tool or case.group].update(case.offered)
        self.called = {name for case in cases if case.is_live for name in case.expected_tools}
        for case in cases:
            self._ids[case.tool or case.group].add(case.id)
            if case.is_live and case.suite == "tools":
                self._covered.update(_covered_by(case))

    def has_room_for(self, case: Case) -> bool:
        """A deleted case stays deleted, except that a tool with no case left still needs its plain request."""
        home = case.tool or case.group
        is_needed = case.id.startswith("request") and f"calls {case.tool}" not in self._covered
        return case.id not in self._ids[home] and (is_needed or case.id not in self._offered[home])

    def lacks(self, case: Case) -> bool:
        return self.has_room_for(case) and not self._covered.issuperset(_purpose(case))


def _covered_by(case: Case) -> Iterator[str]:
    """What a case shows about the agent, in a form that two cases can share."""
    yield from (f"forbids {name}" for name in case.expect.forbid)
    for call in case.expect.calls:
        yield f"calls {call.tool}"
        for name, value in call.args.items():
            yield from (f"passes {call.tool} {name}", f"passes {call.tool} {name} {value}")
    if case.expect.asks:
        yield from (f"asks {name}" for name in case.expected_tools or case.named_tools)


def _purpose(case: Case) -> list[str]:
    """What a generated case exists for."""
    kind, args = case.id.partition("-")[0], case.expect.calls[0].args
    if case.action:
        return [f"passes {case.tool} {' '.join(case.action)}"]
    return {
        "request": [f"calls {case.tool}"],
        "example": [f"calls {case.tool}"],
        "missing": [f"asks {case.tool}"],
        "rival": [f"forbids {case.tool}"],
        "options": [f"passes {case.tool} {name}" for name in args],
    }.get(kind, [f"passes {case.tool} {name} {value}" for name, value in args.items()])
