"""Failures that a user reads. Each message names the cause and the fix, and needs no traceback."""

from scanner.model.transcript import Call


class AgentEvalsError(Exception):
    """The base of every expected failure."""


class UsageError(AgentEvalsError):
    """Bad configuration, input or usage: exit 2."""


class TargetError(AgentEvalsError):
    """The agent gave no usable answer. Never a pass, and never the agent's failure of a case."""

    def __init__(self, message: str, *, transient: bool = False, crashed: bool = False) -> None:
        super().__init__(message)
        self.transient = transient  # Waiting may cure it: a refused connection, a timeout, a 5xx.
        self.crashed = crashed  # The agent took the request and failed on it: a 500, an error event.
        self.calls: list[Call] = []  # Those that the reply showed before it broke off.


class MixedUpError(TargetError):
    """The proxy could not tell this conversation's requests from another's. It says nothing about the agent."""


class ModelError(AgentEvalsError):
    """One of our own model calls gave no usable answer."""


class BudgetError(AgentEvalsError):
    """A budget for conversations, tokens or time is spent, or the run was interrupted."""
