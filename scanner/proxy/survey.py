"""Meet an agent's sub-agents at no model call: we answer a greeting with each known handoff in turn."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from scanner.cases import schema
from scanner.files import digest
from scanner.model.contract import Contract
from scanner.model.transcript import Call
from scanner.proxy.apis.base import Definition, Request
from scanner.proxy.contract import misnamed
from scanner.proxy.exchange import Observer
from scanner.proxy.holding import fitting
from scanner.proxy.masks import Masks
from scanner.proxy.sent import Sent, SentAgent
from scanner.targets.base import GREETING

MOST_PROBES = 30
Probe = Callable[[list[Call]], Awaitable[list[Request]]]


@dataclass
class Survey:
    sent: Sent = field(default_factory=Sent)
    unseen_behind: list[str] = field(default_factory=list)  # Handoffs after which no other agent asked the model.

    @cached_property
    def digest(self) -> str:
        """Once all is explored."""
        return digest(*sorted(map(repr, self.sent.agents)))

    async def explore(self, greeting: list[Request], observer: Observer, probe: Probe) -> None:
        queue: list[tuple[list[Call], list[Request]]] = [([], greeting)]
        tried: list[tuple[str, object]] = []
        for handoffs, requests in queue:
            for request in requests:
                agent = _agent_of(request, observer)
                if agent in self.sent.agents:
                    continue
                self.sent.agents.append(agent)
                for call in (call for tool in agent.handoffs.values() for call in _calls_to(tool, observer)):
                    if (call.name, call.arguments) in tried or len(tried) >= MOST_PROBES:
                        continue
                    tried.append((call.name, call.arguments))
                    call.id = f"call_agent_evals_{len(tried)}"
                    seen = await probe([*handoffs, call])
                    queue.append(([*handoffs, call], seen))
                    if _leads_out_of_sight(call, seen):
                        self.unseen_behind.append(call.name)

    def renamed(self, source: Contract) -> set[str]:
        """Source's names for the tools that the model sees under another."""
        return {tool.name for sent in self.sent.tools.values() if (tool := misnamed(sent, source))}


def _leads_out_of_sight(call: Call, seen: list[Request]) -> bool:
    """Only the agent that made the call asked again, if any did."""
    at = next((at for at, request in enumerate(seen) if any(t.name == call.name for t in request.tools)), None)
    return at is not None and all(
        (later.prompt, later.tools) == (seen[at].prompt, seen[at].tools) for later in seen[at:]
    )


def _agent_of(request: Request, observer: Observer) -> SentAgent:
    rules = observer.holding
    offered = {tool.name: tool for tool in request.tools if not rules.is_output(tool.name)}
    handoffs = {name: tool for name, tool in offered.items() if rules.is_handoff(name, request)}
    tools = {name: tool for name, tool in offered.items() if name not in handoffs or rules.contract.tool(name)}
    return SentAgent(Masks(observer.own).apply(request.prompt), request.model, tools, handoffs)


def _calls_to(tool: Definition, observer: Observer) -> Iterator[Call]:
    parameters = tool.schema
    arguments = fitting(parameters, GREETING)
    if (destination := schema.properties(parameters).get("agent_name")) is None:
        yield Call(name=tool.name, arguments=arguments)
        return
    for name in schema.choices(destination) or [agent.name for agent in observer.holding.contract.agents]:
        yield Call(name=tool.name, arguments=arguments | {"agent_name": name})
