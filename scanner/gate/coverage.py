"""What the committed cases exercise, against the tools in source."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import get_args

from scanner.cases.reachable import unreachable
from scanner.cases.schema import choices
from scanner.config.schema import Config, Floors
from scanner.model.blocking import BlockingRule
from scanner.model.case import Case, Vector
from scanner.model.contract import Contract
from scanner.model.coverage import Coverage, CoverageDelta, Share
from scanner.model.matcher import matcher_of, values_in
from scanner.model.problem import Problem
from scanner.model.report import Result
from scanner.model.words import backticked

MOST_NAMED = 5


def measure(
    contract: Contract, cases: Sequence[Case], results: Sequence[Result] = (), config: Config | None = None
) -> Coverage:
    """A case counts only if it could block, and a tool only if some agent has it."""
    config = config or Config()
    blocks = BlockingRule(config.run.fail_on).would_block
    excused = {result.case for result in results if result.status == "known_failure" and not result.base_passes}
    committed = [case for case in cases if case.origin == "committed" and case.is_live and blocks(case)]
    committed = [case for case in committed if case.name not in excused]
    names = [tool.name for tool in contract.tools]
    storable = (case for case in cases if case.origin == "proposed" and not case.gap)
    proposed = {name for case in storable for name in case.expected_tools}
    called = {call.name for result in results if result.transcript for call in result.transcript.calls}
    unbound = unreachable(contract, config) - called
    tools = _share(names, {name for case in committed for name in case.expected_tools} - unbound)
    parameters = {f"{tool.name}.{name}": schema for tool in contract.tools for name, schema in tool.properties.items()}
    values = [f"{name}={value}" for name, schema in parameters.items() for value in choices(schema)]
    judged = {result.case for result in results if result.is_judged}
    delivered = [case for case in committed if not case.planted or case.name in judged]
    named = set(checked(committed))
    return Coverage(
        tools=tools.total,
        covered=tools.covered,
        gaps=tools.gaps,
        proposed=[name for name in tools.gaps if name in proposed],
        unbound=sorted(unbound),
        seen=sorted(called.intersection(names)),
        parameters=_share(list(parameters), named),
        enum_values=_share(values, named),
        guardrails=_share(get_args(Vector), {case.vector for case in delivered if case.vector}),
    )


def checked(cases: Iterable[Case]) -> Iterator[str]:
    """`tool.parameter` for each argument that a case checks, and `tool.parameter=value` for each value it names."""
    for call in (call for case in cases for call in case.expect.calls):
        for name, expected in call.args.items():
            if matcher_of(expected) != ("ignore", True):
                yield f"{call.tool}.{name}"
            for value in values_in(expected):
                yield from (f"{call.tool}.{name}={item}" for item in (value if isinstance(value, list) else [value]))


def _share(wanted: Sequence[str], covered: Set[str]) -> Share:
    gaps = [name for name in wanted if name not in covered]
    return Share(total=len(wanted), covered=len(wanted) - len(gaps), gaps=sorted(set(gaps)))


def shortfalls(delta: CoverageDelta, floors: Floors) -> list[Problem]:
    head = delta.head
    shares = {
        "tools": ("Tool", Share(total=head.tools, covered=head.covered, gaps=head.gaps)),
        "parameters": ("Parameter", head.parameters),
        "enum_values": ("Enum value", head.enum_values),
        "guardrails": ("Guardrail", head.guardrails),
    }
    found = [
        f"{label} coverage is {share.covered}/{share.total}, below the floor of {getattr(floors, key):g}% "
        f"(`run.coverage.{key}`). {_advice(share.gaps)}"
        for key, (label, share) in shares.items()
        if 100 * share.covered < getattr(floors, key) * share.total
    ]
    # Removing a covered tool lowers the share too, but leaves nothing newly untested.
    lost = sorted(set(head.gaps) - set(delta.base.gaps))
    if not floors.may_drop and lost and delta.points < 0:
        found.append(
            f"Tool coverage dropped from {delta.base.covered}/{delta.base.tools} to {head.covered}/{head.tools}, "
            f"which `run.coverage.may_drop` forbids. {_advice(lost)}"
        )
    return [Problem(kind="blocker", detail=shortfall) for shortfall in found]


def _advice(gaps: list[str]) -> str:
    return f"Commit a case for {backticked(gaps, MOST_NAMED)}; `agent-evals update` proposes some."
