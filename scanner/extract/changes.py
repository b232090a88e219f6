"""Everything that differs for the agent between two revisions."""

from scanner.config.schema import Config
from scanner.diff import compare, unreadable_change
from scanner.extract.contract import extract_both
from scanner.extract.dependencies import dependency_changes
from scanner.extract.scanned import ScannedFiles, watched
from scanner.extract.wiring import wiring_changes
from scanner.git import Revision, changed_paths
from scanner.model.contract import AgentChange, Diff


def read_diff(base: Revision, head: Revision, config: Config) -> Diff:
    diff = compare(*extract_both(base, head, config))
    changed, scanned = changed_paths(base, head), ScannedFiles(config)
    # An edit to a tool that we do not see would not show as that tool's change.
    opaque = {*diff.head.unreadable, *(item.file for item in diff.head.blind_spots)}
    reported = {change.file for change in diff.agent_changes if change.kind == "unreadable"}
    diff.agent_changes += [
        *(unreadable_change(path, diff.head) for path in sorted((opaque & changed) - reported)),
        *wiring_changes(base, head, changed, diff, scanned),
        *dependency_changes(base, head, changed, scanned),
        *(AgentChange(kind="watched", detail=f"`{path}` changed", file=path) for path in watched(changed, config)),
    ]
    return diff
