"""Two Contracts to Changes."""

from collections.abc import Collection

from scanner.diff.agents import compare_agents
from scanner.diff.old_names import places_naming
from scanner.diff.tools import compare_tools
from scanner.model.contract import AgentChange, Contract, Diff, Tool


def compare(base: Contract, head: Contract, edited: Collection[str] = ()) -> Diff:
    """`edited` are the paths that differ: an edit to a file that cannot be read would not show otherwise."""
    changes, unknown = compare_tools(base, head)
    for renamed in changes:
        renamed.old_name_at = list(places_naming(renamed, head))
    unreadable = sorted(set(head.unreadable) - set(base.unreadable))
    if unreadable:
        agent_changes = [_unreadable_change(file, head) for file in unreadable]
        for change in agent_changes:
            change.tools = [tool.name for tool in unknown if _may_hide(change.file, tool, unreadable)]
    else:
        agent_changes = [_unresolved_change(tool) for tool in unknown]
    agent_changes += (
        _unreadable_change(file, head) for file in base.unreadable if file in head.unreadable and file in edited
    )
    agent_changes += compare_agents(base, head, changes, unknown)
    return Diff(base=base, head=head, changes=changes, agent_changes=agent_changes)


def _unreadable_change(file: str, head: Contract) -> AgentChange:
    first = next((item for item in head.unresolved if item.file == file), None)
    detail = f"`{file}` cannot be read"
    if first is None:
        return AgentChange(kind="unreadable", detail=detail, file=file)
    return AgentChange(kind="unreadable", detail=f"{detail}: {first.reason.rstrip('.')}", file=file, line=first.line)


def _may_hide(file: str, tool: Tool, unreadable: list[str]) -> bool:
    """A tool whose own files all parse may have been lost through any file that does not."""
    own = {tool.file, *tool.found_in}
    return file in own or own.isdisjoint(unreadable)


def _unresolved_change(tool: Tool) -> AgentChange:
    detail = f"`{tool.name}` can no longer be resolved"
    return AgentChange(kind="unreadable", detail=detail, file=tool.file, tools=[tool.name])
