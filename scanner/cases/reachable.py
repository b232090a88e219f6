"""Which tools a customer of the entry agent can reach, as far as the source shows."""

from pathlib import PurePosixPath

from scanner import files
from scanner.cases.words import slug
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.model.contract import Agent, Contract


def unreachable(contract: Contract, config: Config) -> set[str]:
    """In doubt a tool counts as reachable, as when an agent's list of tools could not be read whole."""
    names = {tool.name for tool in contract.tools}
    if config.scan.entry:
        bound = {name for agent in _entered(contract, config) for name in agent.tools}
        return names - bound if bound else set()
    outer = [agent for agent in contract.agents if not _is_inside_tools(agent, contract)] or contract.agents
    if names - {name for agent in outer if _fills_a_form(agent) for name in agent.tools}:
        outer = [agent for agent in outer if not _fills_a_form(agent)]
    bound = {name for agent in outer for name in agent.tools}
    if not bound or any(agent.partial for agent in outer):
        return {name for agent in contract.agents for name in agent.tools} - bound
    # A server offers its tools to clients that are not in this repository.
    return names - bound - {tool.name for tool in contract.tools if "mcp" in tool.framework}


def _fills_a_form(agent: Agent) -> bool:
    """Its model has no choice, so nothing that a customer says decides the call."""
    return agent.is_forced and len(agent.tools) == 1 and not agent.partial


def _is_inside_tools(agent: Agent, contract: Contract) -> bool:
    """Only other tools ask it, as a router does that picks among tools of its own."""
    near = [other for other in contract.agents if {other.file, *other.given_in} & {*agent.given_in}]
    homes = {tool.file for tool in contract.tools if not any(tool.name in other.tools for other in near)}
    return bool(agent.given_in) and homes.issuperset(agent.given_in)


def _entered(contract: Contract, config: Config) -> list[Agent]:
    named = {name: [agent for agent in contract.agents if slug(name) in _names(agent)] for name in config.scan.entry}
    return [agent for agents in named.values() for agent in agents] if all(named.values()) else []


def require_entry(contract: Contract, config: Config) -> None:
    """Not on a pull request, whose config is the base's: one that renames the agent could never mend it."""
    known = sorted({name for agent in contract.agents for name in _names(agent)})
    for name in (name for name in config.scan.entry if slug(name) not in known):
        hint = files.did_you_mean(name, known) or f" The source has: {', '.join(known) or 'none'}."
        raise UsageError(f"{config.path}: `scan.entry` names `{name}`, which is no agent or agent's file.{hint}")


def _names(agent: Agent) -> tuple[str, str]:
    return slug(agent.name), slug(PurePosixPath(agent.file).stem)
