"""What is known of the base without asking it."""

from scanner.model.report import Report
from scanner.pipeline.policy import Policy
from scanner.run.agent import Agents


def find_baseline(policy: Policy, agents: Agents) -> Report | None:
    """The report that was named, else the default branch's. A sandboxed live base can be asked anything."""
    is_needed = agents.head and not (agents.base and agents.base.config.is_sandboxed)
    return policy.stored_report if is_needed else policy.baseline
