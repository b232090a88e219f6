"""Which tools a customer of the entry agent can reach, as far as the source shows."""

from pathlib import PurePosixPath

from scanner import files
from scanner.cases.words import slug
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.model.contract import Agent, Contract


def unreachable(contract: Contract, config: Config) -> set[str]:
    """In doubt a tool counts as reachable, as all do if an agent's list of tools could not be read whole."""
    agents = _entered(contract, config)
    bound = {name for agent in agents for name in agent.tools}
    if not bound or (any(agent.partial for agent in agents) and not config.scan.entry):
        return set()
    # A server offers its tools to clients that are not in this repository.
    offered = {tool.name for tool in contract.tools if "mcp" in tool.framework and not config.scan.entry}
    return {tool.name for tool in contract.tools} - bound - offered - set(contract.offered)


def _entered(contract: Contract, config: Config) -> list[Agent]:
    if not config.scan.entry:
        return contract.agents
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
