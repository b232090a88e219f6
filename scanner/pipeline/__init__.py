"""The pass: policy → diff → open the agents → select → run → decide. Each stage takes values and returns one."""

from scanner.config.options import Options
from scanner.git import Revision
from scanner.model.report import Report
from scanner.pipeline import conclusion
from scanner.pipeline.host import Host
from scanner.pipeline.policy import Policy, policy_for_check, policy_for_run
from scanner.pipeline.source import Source, as_running, read_change, read_whole

__all__ = ["Host", "check", "evaluate", "run"]


def check(base: Revision, head: Revision, options: Options, host: Host | None = None) -> Report:
    """The pull-request job."""
    policy = policy_for_check(base, head, options, host or Host())
    source = read_change(policy, base, head)
    if source.scope == "none" and not policy.setup:
        return conclusion.skipped(policy, source)
    return evaluate(policy, source)


def run(head: Revision, options: Options, host: Host | None = None) -> Report:
    """The whole suite, or the part that `options` names."""
    policy = policy_for_run(head, options, host or Host())
    return evaluate(policy, read_whole(policy, head))


def evaluate(policy: Policy, source: Source) -> Report:
    # Imported here, because most pull requests end before this.
    import asyncio

    from scanner.pipeline.agents import open_agents
    from scanner.pipeline.baseline import counting, find_baseline
    from scanner.pipeline.selection import select
    from scanner.run.runner import run_cases

    async def stages() -> Report:
        async with open_agents(policy, source) as agents:
            seen = as_running(policy, source, agents.diff)
            selection = await select(policy, seen, agents)
            baseline, tallies = find_baseline(policy, source, agents), counting(policy, source, agents)
            listener = conclusion.listener(policy.host)
            outcome = await run_cases(agents, selection, baseline, policy.rule, listener, tallies)
        if agents.head and agents.head.proxy:
            from scanner.pipeline.proxying import conclude

            outcome = conclude(policy, seen, agents, outcome)
        return conclusion.decided(policy, seen, agents, selection, outcome, source.diff.head.digest)

    return asyncio.run(stages())
