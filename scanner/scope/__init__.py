"""The one place that decides how much a change calls for. `diff` and `check` both take their answer from here."""

from collections.abc import Iterator

from scanner.config.schema import Config
from scanner.extract.dependencies import dependency_changes
from scanner.extract.prompts import PromptFiles
from scanner.extract.scanned import ScannedFiles, is_ours, matcher
from scanner.git import Revision, changed_paths
from scanner.model.contract import AgentChange, Contract, Diff
from scanner.model.scope import Scope


def assess(base: Revision, head: Revision, config: Config, *, needs_tools: bool = False) -> Diff:
    """What changed. If only unrelated files did, its Contracts are empty, unless the caller `needs_tools`."""
    from scanner.scope.files import Files  # `run` has no use for it.

    changed = {path for path in changed_paths(base, head) if not is_ours(path)} - {config.run.output, config.run.html}
    by_path = list(_changes_by_path(base, head, changed, config))
    if not (needs_tools or by_path):
        diff = Diff(base=Contract(), head=Contract(), files=Files(base, head, config).explain(changed))
        if not diff.sampled_files:
            return diff

    # Imported here because most pull requests end above.
    from scanner.diff import compare
    from scanner.extract.contract import extract_both
    from scanner.scope.models import untraced_model_changes
    from scanner.scope.prompts import untraced_prompt_changes

    diff = compare(*extract_both(base, head, config), changed)
    diff.agent_changes += by_path
    diff.agent_changes = diff.agent_changes or list(untraced_prompt_changes(base, head, changed, diff, config))
    for change in diff.agent_changes:
        change.file = change.file or _likeliest_file(base, head, changed, diff)
    if not diff.agent_changes:
        defining = changed & _accounted_for(diff)
        others = Files(base, head, config, diff).explain(changed - defining)
        loaded = defining | {file.path for file in others if file.needs_sample}
        diff.agent_changes = list(untraced_model_changes(base, head, loaded))
        diff.files = [] if diff.agent_changes else others
    return diff


def scope_of(diff: Diff, *, cases_changed: bool = False) -> Scope:
    if diff.agent_changes:
        return "all"
    if diff.changes or cases_changed:
        return "tools"
    return "sample" if diff.sampled_files else "none"


def _accounted_for(diff: Diff) -> set[str]:
    """The files of the changed tools, less those that may also hold a tool which we do not see."""
    defining = {tool.file for change in diff.changes for tool in (change.base, change.head) if tool}
    return defining - {place.file for place in diff.head.blind_spots}


def _likeliest_file(base: Revision, head: Revision, changed: set[str], diff: Diff) -> str:
    """A model or a policy is known without its place: take a changed file that spells it out."""
    before, after = ({*side.models, *side.policies} for side in (diff.base, diff.head))
    for revision, texts in ((head, after - before), (base, before - after)):
        words = sorted(text.strip().partition("\n")[0] for text in texts)
        if words and (found := revision.grep(words, ["*"]) & changed):
            return min(found, key=lambda path: (path.endswith(".md") or "test" in path, path))
    return min(changed, default="")


def _changes_by_path(base: Revision, head: Revision, changed: set[str], config: Config) -> Iterator[AgentChange]:
    """The changes to the whole agent that show without extracting it."""
    scanned = ScannedFiles(config)
    yield from dependency_changes(base, head, changed, config)
    prompts, is_watched = PromptFiles(config, scanned), matcher(config.scan.watch, "scan.watch")
    watched_folders = [pattern.strip().removeprefix("./").lstrip("/") for pattern in config.scan.watch]
    for path in sorted(changed):
        # A submodule or a link changes as one path, which a pattern may name as a folder or lead into.
        is_link = path not in base.paths and path not in head.paths
        leads_into = is_link and (
            is_watched(f"{path}/") or any(each.startswith(f"{path}/") for each in watched_folders)
        )
        if is_watched(path) or leads_into:
            yield AgentChange(kind="watched", detail=f"`{path}` changed", file=path)
        elif is_link and path in prompts:
            yield AgentChange(kind="prompt", detail="a system prompt changed behind a symbolic link", file=path)
