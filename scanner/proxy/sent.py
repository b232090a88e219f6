"""What a revision sends its model."""

from dataclasses import dataclass, field

from scanner.proxy.apis.base import Definition


@dataclass(frozen=True)
class SentAgent:
    """The agent, or one of its sub-agents or guardrails, as a request shows it."""

    prompt: str
    model: str
    tools: dict[str, Definition]
    handoffs: dict[str, Definition]

    def is_like(self, other: "SentAgent") -> bool:
        return self.prompt == other.prompt or not self.tools.keys().isdisjoint(other.tools)


@dataclass
class Sent:
    """What one revision sent for a greeting and behind each known handoff."""

    agents: list[SentAgent] = field(default_factory=list)

    @property
    def tools(self) -> dict[str, Definition]:
        return {name: tool for agent in reversed(self.agents) for name, tool in agent.tools.items()}
