"""Two agents may each have a tool of one name, and a call of one says nothing about the other."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from scanner.model import arguments
from scanner.model.contract import Contract, Diff, Tool
from scanner.model.problem import Problem
from scanner.model.report import Result
from scanner.model.words import words_of


def unattributed(diff: Diff, results: Sequence[Result]) -> Iterator[Problem]:
    """Changed tools that were called by name, with nothing to show that the call was theirs."""
    names = []
    for tool in (change.head for change in diff.changes if change.head):
        others = [other for other in diff.head.tools if other.name == tool.name and _differ(tool, other)]
        reaching = [result for result in results if result.reached and tool.name in result.definition.expected_tools]
        if others and reaching and not any(_reaches(result, tool, others, diff.head) for result in reaching):
            names.append(tool.name)
    if names:
        yield Problem(kind="namesake", names=sorted(set(names)))


def _differ(one: Tool, other: Tool) -> bool:
    """An entry in a JSON list has no body of its own."""
    return (one.file, one.line) != (other.file, other.line) and bool(one.implementation and other.implementation)


def _reaches(result: Result, tool: Tool, others: list[Tool], contract: Contract) -> bool:
    if result.blocking or result.changed_results:
        return True
    theirs = {owner for other in others for owner in _owners(other, contract)}
    own = _owners(tool, contract) - theirs
    stated = {_plain(call.agent) for call in result.definition.expect.calls if call.tool == tool.name and call.agent}
    if stated - theirs:
        return True
    speaker = ""  # The last handoff, whose name or arguments say to whom.
    for call in result.transcript.calls if result.transcript else ():
        if call.handoff:
            speaker = _plain(f"{call.name} {' '.join(map(str, call.arguments.values()))}")
        elif call.name == tool.name:
            is_named = _plain(call.agent) in own if call.agent else any(owner in speaker for owner in own)
            if is_named or not any(_fits(call.arguments, other) for other in others):
                return True
    return False


def _owners(tool: Tool, contract: Contract) -> set[str]:
    """The names of the agents that bind it, and of their files."""
    agents = [agent for agent in contract.agents if tool.name in agent.tools]
    binding = [agent for agent in agents if agent.file in (tool.file, *tool.found_in)]
    return {_plain(name) for agent in binding for name in (agent.name, PurePosixPath(agent.file).stem)}


def _fits(given: dict[str, object], tool: Tool) -> bool:
    return tool.partial or (given.keys() <= tool.properties.keys() and not arguments.fault(tool.parameters, given))


def _plain(name: str) -> str:
    return "".join(words_of(name))
