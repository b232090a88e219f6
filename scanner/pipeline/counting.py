"""Try the cases on the target, for `update`. A tally is counted again only when the agent contradicts it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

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


async def count(policy: Policy, source: Source, cases: Sequence[Case], kept: Mapping[Key, Tally]) -> list[Result]:
    """The results of the cases that got a new tally. Raises TargetError if the target is down or shows no calls."""
    policy.require_variables()
    policy = replace(policy, config=policy.config.model_copy(update={"baseline": None}))
    unchanged = Source(source.head, Diff(base=source.diff.head, head=source.diff.head), list(cases))
    stored = Stored(Baseline(kind="tallies"), kept)
    async with open_agents(policy, unchanged) as agents:
        if agents.head is None and agents.problems:
            raise TargetError(agents.problems[0].sentence)
        tallied = [case for case in cases if stored.find(case)[0]]
        checked = await _run(policy, agents, tallied, cases, stored, None)
        holding = {result.case for result in checked if not _contradicts(result, stored.find(result.definition)[0])}
        results = await _run(policy, agents, [case for case in cases if case.name not in holding], cases, None, AFRESH)
    unjudged = [result.reason for result in results if result.status in ("error", "unobserved")]
    if unjudged and not any(result.is_judged for result in [*checked, *results]):
        raise TargetError(str(unjudged[0]))
    return results


async def _run(
    policy: Policy,
    agents: Agents,
    cases: list[Case],
    known: Sequence[Case],
    stored: Stored | None,
    counting: Counting | None,
) -> list[Result]:
    selection = Selection([case.selected(Reason(kind="whole_suite")) for case in cases], list(known))
    outcome = await run_cases(agents, selection, stored, policy.rule, conclusion.listener(policy.host), counting)
    if obstacle := next((problem for problem in outcome.problems if problem.is_red), None):
        raise TargetError(obstacle.sentence)
    return outcome.results


def _contradicts(result: Result, tally: Tally | None) -> bool:
    if tally is None or not result.is_judged:
        return False
    tools = result.definition.expected_tools
    is_new = any(result.endings.get(tool, {}).keys() - tally.endings.get(tool, {}).keys() for tool in tools)
    has_flipped = bool(result.passes) != bool(tally.passes) and (result.passes > 0 or result.trials >= AFRESH.least)
    return result.regression or has_flipped or is_new or bool(result.changed_results)
