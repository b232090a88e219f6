"""Two Contracts to Changes."""

from scanner.diff.agents import compare_agents
from scanner.diff.tools import compare_tools
from scanner.model.contract import AgentChange, Contract, Diff


def compare(base: Contract, head: Contract) -> Diff:
    changes, unknown = compare_tools(base, head)
    unreadable = sorted(set(head.unreadable) - set(base.unreadable))
    agent_changes = [unreadable_change(file, head) for file in unreadable]
    for change in agent_changes:
        # A tool whose own files parse was lost through one that does not.
        files = (({tool.file, *tool.found_in} & {*unreadable}, tool.name) for tool in unknown)
        change.tools = [name for broken, name in files if change.file in broken or not broken]
    if not unreadable:
        agent_changes += (
            AgentChange(
                kind="unreadable", detail=f"`{tool.name}` can no longer be resolved", file=tool.file, tools=[tool.name]
            )
            for tool in unknown
        )
    agent_changes += compare_agents(base, head, changes, unknown)
    return Diff(base=base, head=head, changes=changes, agent_changes=agent_changes)


def unreadable_change(file: str, head: Contract) -> AgentChange:
    first = next((item for item in head.unresolved if item.file == file), None)
    detail = f"`{file}` cannot be read{'' if file in head.unreadable else ' in full'}"
    if first is None:
        return AgentChange(kind="unreadable", detail=detail, file=file)
    return AgentChange(kind="unreadable", detail=f"{detail}: {first.reason.rstrip('.')}", file=file, line=first.line)
