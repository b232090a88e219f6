"""New cases for what the stored ones leave out."""

from collections import defaultdict
from collections.abc import Iterator

from scanner.cases import guardrails, store
from scanner.cases.generate import Generator
from scanner.cases.paths import CasePaths
from scanner.config.schema import Config
from scanner.llm import Models
from scanner.log import redact_json
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff


async def propose(
    cases: list[Case],
    contract: Contract,
    config: Config,
    models: Models | None = None,
    only: set[str] | None = None,
    diff: Diff | None = None,
) -> list[Case]:
    """For the tools in `only`, or all. With `diff`, a changed tool is asked for in the words that it had before."""
    stored = _Stored(cases)
    generator = Generator(contract, config, diff)
    names = sorted({tool.name for tool in contract.tools if only is None or tool.name in only})
    drafts = {name: [case for case in generator.cases(name) if stored.lacks(case)] for name in names}
    if models:
        from scanner.cases.model_wording import rewritten

        drafts = await rewritten(drafts, cases, generator, models)
    proposed = [*(case for name in names for case in drafts[name]), *guardrails.propose(contract, config, only)]
    places = CasePaths.among(cases, config)
    return [
        places.placed(store.stamped(case.model_copy(update={"origin": "proposed"})))
        for case in proposed
        if stored.has_room_for(case) and not holds_secret(case)
    ]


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
        for case in cases:
            self._ids[case.tool or case.group].add(case.id)
            if case.is_live and case.suite == "tools":
                self._covered.update(_covered_by(case))

    def has_room_for(self, case: Case) -> bool:
        """A deleted case stays deleted, except that a tool with no case left still needs its plain request."""
        home = case.tool or case.group
        is_needed = case.id == "request" and f"calls {case.tool}" not in self._covered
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
    return {
        "request": [f"calls {case.tool}"],
        "missing": [f"asks {case.tool}"],
        "rival": [f"forbids {case.tool}"],
        "options": [f"passes {case.tool} {name}" for name in args],
    }.get(kind, [f"passes {case.tool} {name} {value}" for name, value in args.items()])
