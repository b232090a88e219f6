"""Try the cases on the target, for `update`. A tally is counted again only when the agent contradicts it."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import NamedTuple

from scanner.errors import TargetError
from scanner.model.case import Case
from scanner.model.contract import Diff
from scanner.model.reason import Reason
from scanner.model.report import Baseline, Result
from scanner.model.tally import Tally
from scanner.pipeline import conclusion
from scanner.pipeline.agents import open_agents
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source
from scanner.run.agent import Agents
from scanner.run.runner import Selection, run_cases
from scanner.run.stored import Key, Stored
from scanner.run.tallies import Counting

AFRESH = Counting(least=3, if_unsteady=8)


class Counted(NamedTuple):
    results: list[Result]  # Of the cases that got a new tally.
    obstacle: str | None  # What cut the run short.


@asynccontextmanager
async def open_head(policy: Policy, source: Source) -> AsyncIterator[Agents]:
    policy.require_variables()
    policy = replace(policy, config=policy.config.model_copy(update={"baseline": None}))
    unchanged = Source(source.head, Diff(base=source.diff.head, head=source.diff.head), source.cases)
    async with open_agents(policy, unchanged) as agents:
        if agents.head is None and agents.problems:
            raise TargetError(agents.problems[0].sentence)
        yield agents


async def count(policy: Policy, agents: Agents, cases: Sequence[Case], kept: Mapping[Key, Tally]) -> Counted:
    """Raises TargetError if no case could be judged, as when the target is down or shows no calls."""
    stored = Stored(Baseline(kind="tallies"), kept)
    checked = await _run(policy, agents, [case for case in cases if stored.find(case)[0]], cases, stored, None)
    holding = {r.case for r in checked.results if not _contradicts(r, stored.find(r.definition)[0])}
    fresh = [] if checked.obstacle else [case for case in cases if case.name not in holding]
    counted = await _run(policy, agents, fresh, cases, None, AFRESH)
    obstacle = checked.obstacle or counted.obstacle
    unjudged = (result.reason for result in counted.results if result.status in ("error", "unobserved"))
    if (cause := obstacle or next(unjudged, None)) and not any(r.is_judged for r in checked.results + counted.results):
        raise TargetError(cause)
    # What a run that was cut short left unjudged is no fault of the case.
    return Counted([result for result in counted.results if result.is_judged or not obstacle], obstacle)


async def _run(
    policy: Policy,
    agents: Agents,
    cases: list[Case],
    known: Sequence[Case],
    stored: Stored | None,
    counting: Counting | None,
) -> Counted:
    selection = Selection([case.selected(Reason(kind="whole_suite")) for case in cases], list(known))
    outcome = await run_cases(agents, selection, stored, policy.rule, conclusion.listener(policy.host), counting)
    return Counted(outcome.results, next((problem.sentence for problem in outcome.problems if problem.is_red), None))


def _contradicts(result: Result, tally: Tally | None) -> bool:
    if tally is None or not result.is_judged:
        return False
    tools = result.definition.expected_tools
    is_new = any(result.endings.get(tool, {}).keys() - tally.endings.get(tool, {}).keys() for tool in tools)
    has_flipped = bool(result.passes) != bool(tally.passes) and (result.passes > 0 or result.trials >= AFRESH.least)
    return result.regression or has_flipped or is_new or bool(result.changed_results)
