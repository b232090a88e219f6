"""The real Contract: what an agent sent its model adds to what source gave, and corrects its guesses."""

from collections.abc import Iterator

from scanner.config.schema import Config
from scanner.diff.tools import compare_tools
from scanner.effects import with_effect
from scanner.model.contract import AgentChange, Change, Contract, Diff, Prompt, Tool
from scanner.model.words import backticked, unwrapped
from scanner.proxy.apis.base import Definition
from scanner.proxy.sent import Sent

FRAMEWORK = "proxy"  # Of a tool that source never showed.


def tool_from(sent: Definition, source: Contract, config: Config) -> Tool:
    """Source's own, under the name that the model sees, or else a new one."""
    if known := source.tool(sent.name):
        return known
    if guessed := misnamed(sent, source):
        tool = guessed.model_copy(update={"name": sent.name, "defined_as": guessed.defined_as or guessed.name})
        return with_effect(tool, config) if config.declared_effect(sent.name) else tool
    return with_effect(_as_sent(Tool(name=sent.name, framework=FRAMEWORK), sent), config)


def misnamed(sent: Definition, source: Contract) -> Tool | None:
    alike = [tool for tool in source.tools if tool.description and contains(sent.description, tool.description)]
    alike = [tool for tool in alike if tool.partial or tool.properties.keys() == sent.properties.keys()]
    return alike[0] if len(alike) == 1 and alike[0].framework != FRAMEWORK else None


def _as_sent(tool: Tool, sent: Definition) -> Tool:
    return tool.model_copy(update={"description": sent.description, "parameters": sent.schema, "partial": False})


def contains(text: str, part: str) -> bool:
    return unwrapped(part) in unwrapped(text)


def shows_tools(source: Contract, sent: Sent) -> bool:
    """Whether source accounts for every definition that was sent, so that its diff can be believed."""
    return all(_accounts_for(source.tool(name), definition) for name, definition in sent.tools.items())


def _accounts_for(tool: Tool | None, sent: Definition) -> bool:
    if tool is None or tool.partial or tool.properties.keys() != sent.properties.keys():
        return False
    return contains(sent.description, tool.description) and bool(tool.description or not sent.description)


def grown(diff: Diff, base: Sent | None, head: Sent, config: Config) -> Diff:
    """Without the base's, what the head sent counts as unchanged wherever source does not say otherwise."""
    before, after = _comparable(base or head, head), _comparable(head, base or head)
    if base is None:
        before = {name: sent for name, sent in before.items() if not any(c.tool == name for c in diff.changes)}
    explained = {change.tool for change in diff.changes if {"description", "schema"} & set(change.kinds)}
    differing = {name for name in before.keys() & after.keys() if before[name] != after[name]} - explained
    old, touched_old = _corrected(diff.base, before, differing, config)
    new, touched_new = _corrected(diff.head, after, differing, config)
    touched = touched_old | touched_new
    for change in diff.changes:
        if not touched.isdisjoint(names := {change.tool, change.previous_name or change.tool}):
            touched |= names
    changes = [change for change in diff.changes if change.tool not in touched]
    changes += compare_tools(_only(old, touched), _only(new, touched))[0]
    seen = list(_agent_changes(base, head, changes)) if base else []
    kinds = {change.kind for change in diff.agent_changes}
    return diff.model_copy(
        update={
            "base": _with_settings(old, base or head),
            "head": _with_settings(new, head),
            "changes": changes,
            "agent_changes": [*diff.agent_changes, *(change for change in seen if change.kind not in kinds)],
        }
    )


def _comparable(own: Sent, other: Sent) -> dict[str, Definition]:
    """A sub-agent that was met on one side only may just not have been reached, so its tools count on both."""
    unmet = [agent for agent in other.agents if not any(map(agent.is_like, own.agents))]
    is_same_count = len(own.agents) == len(other.agents) == 1
    return own.tools if is_same_count else Sent([*own.agents, *unmet]).tools


def _corrected(
    source: Contract, sent: dict[str, Definition], differing: set[str], config: Config
) -> tuple[Contract, set[str]]:
    """And the names of the tools that were added or altered."""
    tools, touched = list(source.tools), set()
    for name, definition in sent.items():
        tool = tool_from(definition, source, config)
        if tool.partial or name in differing:
            tool = _as_sent(tool, definition)
        known = source.tool(name) or misnamed(definition, source)
        if tool is not known:
            is_replaced = known is not None and (known.name == name or known.name not in sent)
            tools = [each for each in tools if not (is_replaced and each is known)] + [tool]
            touched |= {name, known.name if known and is_replaced else name}
    return source.model_copy(update={"tools": tools}), touched


def _only(contract: Contract, names: set[str]) -> Contract:
    return Contract(tools=[tool for tool in contract.tools if tool.name in names])


def _with_settings(contract: Contract, sent: Sent) -> Contract:
    known = {unwrapped(prompt.text) for prompt in contract.prompts}
    texts = dict.fromkeys(
        agent.prompt for agent in sent.agents if agent.prompt and unwrapped(agent.prompt) not in known
    )
    models = dict.fromkeys([*contract.models, *(agent.model for agent in sent.agents if agent.model)])
    prompts = [*contract.prompts, *(Prompt(text=text) for text in texts)]
    return contract.model_copy(update={"prompts": prompts, "models": list(models), "offered": list(sent.tools)})


def _agent_changes(base: Sent, head: Sent, changes: list[Change]) -> Iterator[AgentChange]:
    if {unwrapped(agent.prompt) for agent in base.agents} != {unwrapped(agent.prompt) for agent in head.agents}:
        yield AgentChange(kind="prompt", detail="the system prompt that the agent sends changed")
    before, after = (sorted({agent.model for agent in side.agents}) for side in (base, head))
    if before != after:
        yield AgentChange(kind="model", detail=f"the models changed from {backticked(before)} to {backticked(after)}")
    explained = {name for change in changes for name in (change.tool, change.previous_name)}
    old, new = ({name: it for agent in side.agents for name, it in agent.handoffs.items()} for side in (base, head))
    if handoffs := sorted(name for name in old | new if old.get(name) != new.get(name) and name not in explained):
        yield AgentChange(kind="binding", detail=f"the handoff {backticked(handoffs)} changed")
    elif names := sorted((base.tools.keys() ^ head.tools.keys()) - explained):
        yield AgentChange(kind="binding", detail=f"only one side offers the model {backticked(names)}", tools=names)
