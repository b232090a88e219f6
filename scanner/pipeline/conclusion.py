"""The Report, built once from what the stages returned."""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from scanner.config.load import USUAL_PATHS
from scanner.gate.verdict import decide
from scanner.git import Revision
from scanner.log import redact_model
from scanner.model.contract import Diff
from scanner.model.coverage import CoverageDelta
from scanner.model.problem import Problem, ProblemKind
from scanner.model.report import Gate, Report, Result, Usage
from scanner.model.scope import ChangedFile, Scope
from scanner.pipeline.host import Host
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source

if TYPE_CHECKING:
    from scanner.run.agent import Agents
    from scanner.run.runner import Listener, Outcome, Selection


def skipped(policy: Policy, source: Source) -> Report:
    problems = [Problem(kind="unchanged"), *_by_reason("unrelated", source.diff.files)]
    return _report(policy, source.base, source.head, problems, Usage(), scope="none", files=source.diff.files)


def decided(
    policy: Policy, source: Source, agents: "Agents", selection: "Selection", outcome: "Outcome", digest: str
) -> Report:
    """`digest` is that of the agent in source, before the running one added to it."""
    from scanner.gate.coverage import measure, shortfalls
    from scanner.gate.namesakes import unattributed

    options, diff, known = policy.options, agents.diff, selection.known
    results = [_with_remedy(result) for result in outcome.results]
    covered = measure(diff.head, known, results, policy.config)
    if policy.command == "check":
        coverage = CoverageDelta(base=measure(diff.base, source.base_cases, results, policy.config), head=covered)
    else:
        coverage = CoverageDelta(base=policy.baseline.coverage.head if policy.baseline else covered, head=covered)
    problems = [*_removals(policy, source), *agents.problems, *selection.problems, *outcome.problems]
    problems += unattributed(diff, results)
    if not (options.case or options.cases or options.suite):
        problems += shortfalls(coverage, policy.config.run.coverage)
    if policy.command == "check":
        problems += _notes_on_change(policy, diff, source.scope)
    patch = ""
    if any(case.origin == "proposed" or case.refreshed for case in known):
        from scanner.cases import update

        patch = update.patch(source.head, policy.config, known)
    baseline = outcome.baseline
    if baseline and baseline.kind == "live" and source.base and agents.base:
        from scanner.pipeline.agents import summary_of

        baseline = baseline.model_copy(update={"commit": source.base.commit, "target": summary_of(agents.base.config)})
    return _report(
        policy,
        source.base,
        source.head,
        problems,
        agents.usage,
        agent_digest=digest,
        scope=source.scope,
        files=diff.files,
        changes=diff.changes,
        agent_changes=diff.agent_changes,
        tools=diff.head.tools,
        unresolved=diff.head.unresolved,
        coverage=coverage,
        results=results,
        consistency=outcome.consistency,
        total_cases=max(len(results), sum(case.refreshed != "retired" for case in known)),
        target=agents.target,
        listed_only=agents.listed_only,
        baseline=baseline,
        patch=patch,
        recordings=outcome.recordings,
    )


def listener(host: Host) -> "Listener | None":
    """Tells the host of each case as it is settled."""

    def on_settled(result: Callable[[], Result], done: int, total: int) -> None:
        if host.on_progress:
            host.on_progress(done, total)
        if host.on_result:
            host.on_result(redact_model(_with_remedy(result())))

    return on_settled if host.on_progress or host.on_result else None


def _report(
    policy: Policy, base: Revision | None, head: Revision, problems: list[Problem], usage: Usage, **found: Any
) -> Report:
    config, options = policy.config, policy.options
    report = Report(
        gate=Gate(status="incomplete"),
        command=policy.command,
        name=config.name,
        config=None if config.path in USUAL_PATHS else config.path,
        case_file=str(options.cases) if options.cases else None,
        suites=options.suite,
        base_commit=base.commit if base else None,
        head_commit=head.commit,
        shard=options.shard,
        setup=policy.setup,
        usage=usage.model_copy(update={"seconds": round(time.monotonic() - policy.started, 2)}),
        **found,
    )
    return redact_model(decide(report, [*policy.problems, *problems], config.run.fail_on, options.accept))


def _with_remedy(result: Result) -> Result:
    if not result.findings:
        return result
    from scanner.gate.remedies import remedy

    return result.model_copy(update={"fix": remedy(result.definition, result.findings)})


def _notes_on_change(policy: Policy, diff: Diff, scope: Scope) -> Iterator[Problem]:
    for change in (change for change in diff.changes if change.old_name_at):
        yield Problem(kind="old_name", names=change.old_name_at, detail=change.previous_name or change.tool)
    # Beside a tool's change, each sampled case says enough for itself.
    worth_a_note = [file for file in diff.sampled_files if scope == "sample" or file.reason != "loadable"]
    yield from _by_reason("sampled", worth_a_note)
    if not (diff.head.tools or diff.head.unreadable or policy.config.scan.watch):
        yield Problem(kind="no_known_tool")


def _by_reason(kind: ProblemKind, files: list[ChangedFile]) -> Iterator[Problem]:
    for why in dict.fromkeys(file.why for file in files):
        yield Problem(kind=kind, names=[file.path for file in files if file.why == why], detail=why)


def _removals(policy: Policy, source: Source) -> Iterator[Problem]:
    """A removed tool's cases cannot run, so its removal is the finding."""
    kept = {tool.name for tool in source.diff.head.tools}
    for change in source.diff.changes:
        if "removed" in change.kinds and change.tool not in kept:
            cases = [case for case in source.base_cases if change.tool in {case.tool, *case.expected_tools}]
            if any(map(policy.rule.would_block, cases)):
                yield Problem(kind="tool_removed", names=[change.tool], detail=str(len(cases)))
