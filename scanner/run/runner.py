"""Cases in, Results out. It needs no Report, so `update` uses it too."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from scanner.errors import BudgetError
from scanner.model.blocking import BlockingRule
from scanner.model.case import Case, Expect
from scanner.model.contract import Diff
from scanner.model.problem import Problem
from scanner.model.reason import Reason
from scanner.model.recording import Recordings
from scanner.model.report import Baseline, Consistency, Result
from scanner.run.agent import Agents, RunningAgent
from scanner.run.evidence import Evidence, Unjudged
from scanner.run.pools import shard
from scanner.run.renames import Renames
from scanner.run.safety import unsettled_calls
from scanner.run.sampling import Sampler
from scanner.run.stored import Stored
from scanner.run.tallies import Counting
from scanner.run.trials import Trials

# What makes a settled case's result, how many are settled, and of how many.
Listener = Callable[[Callable[[], Result], int, int], None]


@dataclass(frozen=True)
class Selection:
    cases: list[Case]  # Of every shard, since false alarms are bounded per pull request.
    known: list[Case]  # Selected or not.
    problems: list[Problem] = field(default_factory=list)
    shard: tuple[int, int] | None = None


@dataclass(frozen=True)
class Outcome:
    results: list[Result] = field(default_factory=list)
    baseline: Baseline | None = None
    consistency: list[Consistency] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    recordings: Recordings | None = None


async def run_cases(
    agents: Agents,
    selection: Selection,
    stored: Stored | None,
    rule: BlockingRule,
    listener: Listener | None = None,
    counting: Counting | None = None,
) -> Outcome:
    """A run that is cut short gives the results that it has."""
    head, meter = agents.head, agents.meter
    if head is None:
        return Outcome()
    renames, sampler = Renames(agents.diff), Sampler(agents, head, selection.known)
    changed_code = _changed_code(agents.diff, selection.cases)
    trials = Trials(sampler, selection.cases, rule, changed_code, stored is None or stored.is_steady)
    evidence: list[Evidence] = []

    async def run(cases: list[Case]) -> None:
        added = [_evidence_for(case, head, agents.base, stored, renames) for case in cases]
        evidence.extend(added)
        total = sum(not item.unjudged or item.settled for item in evidence)
        done = sum(item.settled for item in evidence)
        async for item in trials.settle([item for item in added if not item.unjudged]):
            done += 1
            if listener:
                listener(partial(item.result, rule), done, total)

    async def run_all() -> None:
        await run(shard(selection.cases, *selection.shard) if selection.shard else selection.cases)
        if head.shown_call and agents.diff.changes:
            await run(_plainer_requests(agents, selection.cases, evidence))
        if counting:
            await counting.top_up(sampler, evidence)

    work, watch = asyncio.create_task(run_all()), asyncio.create_task(meter.watch())
    await asyncio.wait([work, watch], return_when=asyncio.FIRST_COMPLETED)
    watch.cancel()
    work.cancel()
    try:
        await work
    except BudgetError as error:
        meter.stop(str(error))
    except asyncio.CancelledError:
        pass

    staleness = agents.base.staleness() if agents.base else None
    problems = [Problem.obstacle(cause) for cause in (meter.stopped, head.outage, staleness) if cause]
    if sampler.base_errors and not staleness:
        cause = sampler.base_errors[0]
        problems.append(Problem.note(f"The baseline could not be asked, so failures stand uncompared. {cause}"))
    if unsettled := _unsettled_tools(evidence, agents):
        problems.append(Problem(kind="unknown_effect", names=unsettled, detail=unsettled[0]))
    if unread := [item.case.name for item in evidence if any(trial.words_unread for trial in item.head)]:
        problems.append(Problem(kind="words_unread", names=unread))
    results = [item.result(rule, meter.stopped) for item in evidence]
    if counting:
        for result, item in zip(results, evidence, strict=True):
            result.tally = counting.tally(item)
    is_live = agents.base is not None and not (stored and sampler.base_errors)
    baseline = Baseline(kind="live") if is_live else stored.baseline if stored else None
    return Outcome(results, baseline, trials.consistency, problems)


def _unsettled_tools(evidence: list[Evidence], agents: Agents) -> list[str]:
    made = ((item.case, trial.transcript.calls) for item in evidence for trial in item.head)
    return sorted({tool for case, calls in made for tool in unsettled_calls(case, calls, agents.effects)})


def _changed_code(diff: Diff, selected: list[Case]) -> set[str] | None:
    """None if only descriptions and cases changed, which no tool's result depends on."""
    changed = {change.tool for change in diff.changes if change.kinds != ["description"]}
    is_whole_run = any(case.because and case.because.kind in ("whole_suite", "asked_for") for case in selected)
    return changed if changed or diff.agent_changes or diff.sampled_files or is_whole_run else None


def _evidence_for(
    case: Case, head: RunningAgent, base: RunningAgent | None, stored: Stored | None, renames: Renames
) -> Evidence:
    item = Evidence(case)
    if renames.is_fair(case):
        item.live = base is not None and not base.why_held_back(case)
        tally, item.stored_result = stored.find(case) if stored else (None, None)
        item.stored = renames.tally(tally) if tally else None
    if why := head.why_held_back(case):
        item.unjudged = Unjudged("held_back", f"It needs `target.sandboxed: true`, because {why}.")
    elif not head.config.tool_calls and head.checkable(case).expect == Expect() and not case.rubric:
        item.unjudged = Unjudged("unobserved", "It checks only tool calls, and `target.tool_calls` is false.")
    return item


def _plainer_requests(agents: Agents, selected: list[Case], evidence: list[Evidence]) -> list[Case]:
    """Our own wording may be why a changed tool was never called, so it gets one more, blunter request."""
    committed = {tool for case in selected if case.origin != "proposed" for tool in case.exercised}
    tried = {item.case.tool for item in evidence if item.head and item.case.tool in item.case.exercised}
    reached = {call.name for item in evidence for trial in item.head for call in trial.transcript.calls}
    tools = [c.head for c in agents.diff.changes if c.head and c.tool in tried - committed - reached]
    if not tools:
        return []
    from scanner.cases.generate import plain_request

    return [
        plain_request(tool, agents.config).selected(Reason(kind="not_reached"), origin="proposed") for tool in tools
    ]
