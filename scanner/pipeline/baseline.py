"""What is known of the base without asking it, and what this run adds for later ones."""

from scanner.model.report import Report
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source
from scanner.run import kept_tallies
from scanner.run.agent import Agents
from scanner.run.stored import Stored
from scanner.run.tallies import Counting

TRIALS_IF_UNSTEADY = 4


def stored_report(policy: Policy, source: Source) -> Report | None:
    """The one that was named, else the default branch's."""
    find = policy.host.find_baseline
    return policy.baseline or (find(policy.config, source.diff.base.digest) if find else None)


def find_baseline(policy: Policy, source: Source, agents: Agents) -> Stored | None:
    """A stored report, or else the tallies that the base commits."""
    if agents.head is None or source.base is None:
        return Stored.of(policy.baseline) if policy.baseline else None
    is_answerable = agents.base and agents.base.config.is_sandboxed  # It can be asked anything.
    report = policy.baseline if is_answerable else stored_report(policy, source)
    return Stored.of(report) if report else kept_tallies.load_from_base(source.base, policy.config)


def counting(policy: Policy, source: Source, agents: Agents) -> Counting | None:
    """A whole run carries an earlier one's tallies forward while the agent is unchanged. CI's also tops them up."""
    if policy.command != "run" or agents.head is None or not (policy.host.in_ci or policy.baseline):
        return None
    report = stored_report(policy, source)
    earlier = Stored.of(report) if report and report.agent_digest == source.diff.head.digest else None
    return Counting(1, TRIALS_IF_UNSTEADY if policy.host.in_ci else 1, earlier)
