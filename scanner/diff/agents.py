"""Changes to what surrounds the tools: prompts, models, and how agents are put together."""

from collections.abc import Iterable, Iterator

from scanner.diff.pairing import Pairing
from scanner.model.contract import Agent, AgentChange, Change, Contract, Tool
from scanner.model.words import backticked, unwrapped


def compare_agents(base: Contract, head: Contract, changes: list[Change], unknown: list[Tool]) -> list[AgentChange]:
    agents = Pairing(base.agents, head.agents)
    agents.by_key(lambda agent: (agent.name, agent.digest, agent.model, frozenset(agent.tools)))
    agents.by_key(lambda agent: (agent.name, agent.file))
    agents.by_key(lambda agent: agent.name)
    agents.by_key(lambda agent: (agent.digest, agent.model, frozenset(agent.tools)))
    agents.by_unique_key(lambda agent: agent.file)
    # A tool that comes or goes together with its binding is that tool's change.
    explained = {tool.name for tool in unknown}
    explained |= {change.tool for change in changes if change.base is None or change.head is None}
    renamed = {change.previous_name: change.tool for change in changes if change.previous_name}
    found = [*_prompt_changes(base, head), *_model_changes(base, head, agents.pairs)]
    for old, new in agents.pairs:
        found += _binding_changes(old, new, explained, renamed)
        if old.digest != new.digest:
            found.append(_built(new, f"the code that builds {_called(new)} changed"))
    found += (_built(agent, f"the agent `{agent.name}` was added") for agent in agents.new)
    gone = (agent for agent in agents.old if agent.file not in head.unreadable)
    return [*found, *(_built(agent, f"the agent `{agent.name}` was removed") for agent in gone)]


def _called(agent: Agent) -> str:
    """One with no name of its own goes by the function that builds it, and a route's says nothing."""
    return "the agent" if agent.name in ("POST", "GET", "handler", "default") else f"`{agent.name}`"


def _built(agent: Agent, detail: str) -> AgentChange:
    return AgentChange(kind="builder", detail=detail, file=agent.file, line=agent.line)


def _prompt_changes(base: Contract, head: Contract) -> Iterator[AgentChange]:
    before, after = ({unwrapped(prompt.text): prompt for prompt in side.prompts} for side in (base, head))
    gone = [prompt for text, prompt in before.items() if text not in after and prompt.file not in head.unreadable]
    come = [prompt for text, prompt in after.items() if text not in before]
    verb = "changed" if gone and come else "was added" if come else "was removed"
    for file, line in dict.fromkeys((prompt.file, prompt.line) for prompt in come or gone):  # Variants share a place.
        yield AgentChange(kind="prompt", detail=f"a system prompt {verb}", file=file, line=line)
    if set(base.policies) != set(head.policies):
        yield AgentChange(kind="prompt", detail="a policy changed")


def _model_changes(base: Contract, head: Contract, pairs: list[tuple[Agent, Agent]]) -> Iterator[AgentChange]:
    switched = [(old, new) for old, new in pairs if old.model != new.model]
    for old, new in switched:
        detail = f"the model of {_called(new)} changed from {_listed([old.model])} to {_listed([new.model])}"
        yield AgentChange(kind="model", detail=detail, file=new.file, line=new.line)
    before, after = set(base.models), set(head.models)
    out_of_sight = after <= before and set(head.unreadable) - set(base.unreadable)
    if before != after and not switched and not out_of_sight:
        yield AgentChange(kind="model", detail=f"the models changed from {_listed(before)} to {_listed(after)}")


def _binding_changes(old: Agent, new: Agent, explained: set[str], renamed: dict[str, str]) -> Iterator[AgentChange]:
    after = set(new.tools)
    before = {name if name in after else renamed.get(name, name) for name in old.tools}
    lost = "may no longer have" if new.partial else "no longer has"
    for names, verb in ((before - after - explained, lost), (after - before - explained, "now has")):
        if names:
            detail = f"{_called(new)} {verb} {_listed(names)}"
            yield AgentChange(kind="binding", detail=detail, tools=sorted(names), file=new.file, line=new.line)


def _listed(names: Iterable[str | None]) -> str:
    return backticked(sorted(filter(None, names))) or "none known"
