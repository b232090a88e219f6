"""The cases that a pass calls for: the stored ones that it concerns, and new ones for what they leave out."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice

from scanner.cases.suites.slots import UNWRITTEN, open_slots
from scanner.errors import BudgetError, ModelError, UsageError
from scanner.files import did_you_mean
from scanner.llm import Models
from scanner.model.builtin import is_builtin
from scanner.model.case import Case
from scanner.model.contract import Diff, Tool
from scanner.model.problem import Problem
from scanner.model.reason import Reason
from scanner.model.report import Report
from scanner.model.words import backticked
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source
from scanner.run.agent import Agents
from scanner.run.controls import controls
from scanner.run.runner import Selection

SETUP_CASES = 3
MOST_MISSPELT = 10


async def select(policy: Policy, source: Source, agents: Agents) -> Selection:
    # No token is spent for an agent that is down, nor by shards, which must all choose alike.
    models = agents.models if agents.head and not policy.options.shard else None
    found = await (_affected if policy.command == "check" else _whole_suite)(policy, source, agents, models)
    problems = [*found.problems, *_misspelt_tools(found.known, agents.diff)]
    return Selection(_named(policy, found.cases), found.known, problems, policy.options.shard)


async def _affected(policy: Policy, source: Source, agents: Agents, models: Models | None) -> Selection:
    from scanner.cases import refresh, select
    from scanner.cases.propose import propose

    config, diff, known = policy.config, agents.diff, list(source.cases)
    reasons = select.Reasons(diff, known)
    covered = {tool for case in known if case.is_live for tool in case.expected_tools}
    changed = {c.tool for c in diff.changes if c.head and (c.kinds != ["implementation"] or c.tool not in covered)}
    if changed:
        known += await propose(known, diff.head, config, models, changed, diff, source.material)
    # The change can affect a tool that has no case, too. With a live base, one request each can show it.
    uncovered = {tool.name for tool in diff.head.tools if reasons.concern(tool.name)} - covered - changed
    if uncovered and agents.head:
        known += await _plain_requests(policy, source, known, uncovered)

    chosen = _deployed(policy, source, select.select(known, reasons, source.edits))
    suites = await _suite_cases(policy, agents, known, None if diff.agent_changes else changed)
    cases = chosen.cases + [
        case.selected(Reason(kind="suite", tool=case.tool) if case.tool in changed else reasons.everything)
        for case in suites.cases
    ]
    problems = [*map(Problem.note, refresh.notes(source.cases)), *chosen.problems, *suites.problems]
    if diff.sampled_files and not diff.agent_changes:
        sampled = await _sample(policy, source, agents, known, cases)
        cases, known, problems = cases + sampled.cases, known + sampled.known, problems + sampled.problems
    if policy.setup and not cases:
        harmless = islice(controls(known, diff.head, agents.effects, config), SETUP_CASES)
        cases = [case.selected(Reason(kind="setup")) for case in harmless]
    return Selection(cases, known + suites.known, problems)


async def _plain_requests(policy: Policy, source: Source, known: list[Case], tools: set[str]) -> list[Case]:
    from scanner.cases.propose import propose

    offered = await propose(known, source.diff.head, policy.config, None, tools, source.diff, source.material)
    return list({case.tool: case for case in reversed(offered) if case.id.startswith("request")}.values())


async def _sample(policy: Policy, source: Source, agents: Agents, known: list[Case], chosen: list[Case]) -> Selection:
    """One case for each tool that the `chosen` ones leave out. A tool that has none gets a plain request."""
    from scanner.cases.sample import sample
    from scanner.scope.nearness import named_less, nearest_first

    head, diff, files = agents.head, agents.diff, agents.diff.sampled_files
    if head is None or source.base is None:
        return Selection([], [])
    covered = {tool for case in known if case.is_live for tool in case.exercised}
    offered = await _plain_requests(policy, source, known, {tool.name for tool in diff.head.tools} - covered)
    # Failing those, the listed suites are all that this agent has.
    suites = Selection([], []) if known or offered else await _suite_cases(policy, agents, known, None)
    offered += suites.cases
    names, tried = {case.name for case in chosen}, {tool for case in chosen for tool in case.exercised}
    tools = [*diff.head.tools, *(Tool(name=name) for name in sorted(covered))]
    nearest = nearest_first((tool for tool in tools if tool.name not in tried), files, source.base, source.head)
    left = [case for case in [*known, *offered] if case.name not in names and (case.exercised or not tried)]
    candidates = _deployed(policy, source, left).cases
    sendable = [case for case in candidates if not head.why_held_back(case)]
    # If nothing at all can be sent, those that are held back show why.
    cases = sample(sendable if sendable or chosen else candidates, nearest, files[0], policy.config.run.sample)
    # A sample passes over what cannot be sent, but not over a tool that may just have been unwired.
    testable = tried | {tool for case in [*sendable, *cases] for tool in case.exercised}
    untried = [tool for tool in diff.head.tools if tool.name not in testable]
    for name, path in named_less(untried, files, source.base, source.head).items():
        dropped = Reason(kind="named_less", file=path, detail=name)
        if any(name in case.exercised for case in cases):
            continue  # One case may be about several.
        own = (case for case in candidates if name in case.exercised and not case.is_simulated)
        cases += [case.selected(dropped) for case in sample(own, {name: nearest[name]}, files[0], 1)]
    if head.proxy:
        taken, reason = names | {case.name for case in cases}, Reason(kind="recorded", file=files[0].path)
        free = (case for case in known if case.is_live and not case.is_costly and head.proxy.has_recording(case))
        cases += [case.selected(reason) for case in free if case.name not in taken and not head.why_held_back(case)]
    return Selection(cases, [case for case in offered if case.name in {each.name for each in cases}], suites.problems)


async def _whole_suite(policy: Policy, source: Source, agents: Agents, models: Models | None) -> Selection:
    config, options, contract = policy.config, policy.options, agents.diff.head
    known, problems = list(source.cases), []
    if options.cases is None:
        known += _replayed(policy.baseline, known) if policy.baseline else []
        wants_own = not options.suite or not {"tools", "guardrails"}.isdisjoint(options.suite)
        if not known and wants_own and (contract.tools or options.suite or not config.suites.any_listed):
            from scanner.cases.propose import propose

            known += [c for c in await propose(known, contract, config, models, material=source.material) if not c.gap]
            advice = "" if config.suites.any_listed else " Personas and attacks run only if `suites` lists them."
            problems.append(Problem.note(f"No case is stored, so proposed ones ran.{advice}"))
    suites = await _suite_cases(policy, agents, known, None)
    wanted = [case for case in known if getattr(getattr(config.suites, case.suite, None), "enabled", True)]
    cases = [case for case in [*wanted, *suites.cases] if case.is_live or options.case]
    if stale := len(wanted) + len(suites.cases) - len(cases):
        problems.append(Problem.note(f"Stale cases did not run ({stale}). Mend them, and delete their `stale` lines."))
    reason = Reason(kind="asked_for" if options.case else "whole_suite")
    # With `run`, listing a suite is the user's way to commit to it.
    cases = [case.selected(reason, binding=True) if case.is_simulated else case.selected(reason) for case in cases]
    return Selection(cases, known + suites.known, problems + suites.problems)


def _replayed(baseline: Report, stored: list[Case]) -> list[Case]:
    """A stored case runs as it now stands. The baseline supplies those that were made for its run alone."""
    names = {case.name for case in stored}
    saved = [result.definition for result in baseline.results]
    return [
        case
        for case in saved
        if case.name not in names and case.turns != UNWRITTEN and (case.origin == "proposed" or not stored)
    ]


async def _suite_cases(policy: Policy, agents: Agents, known: list[Case], only: set[str] | None) -> Selection:
    """The listed suites' missing cases. Only those that can be sent are written; the rest stand by name alone."""
    head, options = agents.head, policy.options
    if head is None or options.case or options.cases:
        return Selection([], [])
    held_back, sendable = Selection([], []), []
    slots = open_slots(known, head.contract, policy.config, only)
    for number, slot in enumerate((slot for slot in slots if not options.suite or slot.suite in options.suite), 1):
        if head.why_held_back(stand_in := slot.unwritten(number)):
            held_back.cases.append(stand_in)
        else:
            sendable.append(slot)
    if not sendable:
        return held_back
    from scanner.cases import suites

    try:
        if options.shard:
            raise ModelError("Each shard would write different suites. Store them first with `agent-evals update`.")
        written = await suites.write(sendable, known, head.contract, policy.config, head.require_models())
    except (ModelError, BudgetError) as error:
        return replace(held_back, problems=[Problem.obstacle(error)])
    return Selection([*written, *held_back.cases], written)


def _deployed(policy: Policy, source: Source, cases: list[Case]) -> Selection:
    """Previews are built from the branch, which lacks the tools that the base has gained since it left."""
    branch, head, target = policy.host.branch, source.head, policy.config.target
    if branch is None or branch.commit == head.commit or (target and target.runs_own_code):
        return Selection(cases, [])
    newer = {path for path in head.paths if path not in branch.paths or branch.blob_id(path) != head.blob_id(path)}
    expected = {name for case in cases for name in case.expected_tools}
    absent = {
        tool.name
        for tool in source.diff.base.tools
        if tool.name in expected and tool.file in newer and not branch.grep([tool.defined_as or tool.name], ["*"])
    }
    note = Problem.note(f"The branch does not yet have {backticked(sorted(absent))}. Update it to run their cases too.")
    return Selection([case for case in cases if absent.isdisjoint(case.expected_tools)], [], [note] if absent else [])


def _named(policy: Policy, cases: list[Case]) -> list[Case]:
    """Those that `--suite` and `--case` leave."""
    options = policy.options
    cases = [case for case in cases if not options.suite or case.suite in options.suite]
    for pattern in options.case:
        if not any(_is_named(case, pattern) for case in cases):
            hint = did_you_mean(pattern, [case.name for case in cases])
            raise UsageError(f"No case to run is called `{pattern}`. A name is FILE/ID.{hint}")
    return [case for case in cases if not options.case or any(_is_named(case, name) for name in options.case)]


def _is_named(case: Case, pattern: str) -> bool:
    return pattern in (case.name, case.group, case.id) or fnmatchcase(case.name, pattern)


def _misspelt_tools(cases: list[Case], diff: Diff) -> Iterator[Problem]:
    """Forbidding a tool that does not exist checks nothing. It is no error, since we may have missed the tool."""
    known = [tool.name for tool in [*diff.head.tools, *diff.base.tools]]
    named = {name: case for case in cases for name in case.named_tools if not is_builtin(name)}
    for name in sorted(named.keys() - set(known))[:MOST_MISSPELT]:
        if hint := did_you_mean(name, known):
            place = f"{named[name].file}:{named[name].line}"
            yield Problem.note(f"`{place}` names `{name}`, which is no tool that was found.{hint}")
