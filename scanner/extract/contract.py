"""A revision's Contract: what its code, its tool lists and its prompt files define, as one."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scanner.config.schema import Config
from scanner.effects import with_effect
from scanner.extract import shapes
from scanner.extract.code import parse_failure, read_code
from scanner.extract.copies import without_copies
from scanner.extract.families import MIN_MEMBERS, Parts, add_families
from scanner.extract.languages import language_of
from scanner.extract.lists import read_list, read_lists
from scanner.extract.prompts import PromptFiles
from scanner.extract.scanned import ScannedFiles
from scanner.extract.sources import is_behind_link, unreadable
from scanner.extract.unnamed import unnamed_tools
from scanner.git import Revision
from scanner.model.contract import Agent, Contract, Tool, Unresolved
from scanner.model.words import unwrapped


def extract(revision: Revision, config: Config) -> Contract:
    return _merge(revision, _read_parts([revision], config)[0], config)


def extract_both(base: Revision, head: Revision, config: Config) -> tuple[Contract, Contract]:
    before, after = _read_parts([base, head], config)
    after |= _out_of_sight(before, after, head, ScannedFiles(config))
    return _merge(base, before, config), _merge(head, after, config)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Syntax trees are millions of objects that all live to the end, so searching them for garbage is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Together, these two make them old without a search.
        gc.unfreeze()
        gc.enable()


@_uncollected()
def _read_parts(revisions: Sequence[Revision], config: Config) -> list[Parts]:
    scanned = ScannedFiles(config)
    prompts = PromptFiles(config, scanned)
    parts = read_code(revisions, config, scanned)
    for revision, found in zip(revisions, parts, strict=True):
        found |= read_lists(revision, scanned)
        for path, prompt in prompts.read(revision).items():
            found[f"{path}/prompt" if path in found else path] = prompt  # A file may be both.
    add_families(revisions, parts, config, scanned)
    return parts


def _out_of_sight(before: Parts, after: Parts, head: Revision, scanned: ScannedFiles) -> Parts:
    """Files whose tools are all gone because the head cannot read them, which the head alone does not show."""
    fewer = _count_names(before) - _count_names(after)
    lost = {
        file for path, part in before.items() for tool in part.tools if tool.name in fewer for file in (path, tool.file)
    }
    return {path: failure for path in sorted(lost - after.keys()) if (failure := _failure(head, path, scanned))}


def _count_names(parts: Parts) -> Counter[str]:
    return Counter(name for name, _ in {(tool.name, tool.file) for part in parts.values() for tool in part.tools})


def _failure(revision: Revision, path: str, scanned: ScannedFiles) -> Contract | None:
    if path not in revision.paths:
        reason = "it is now behind a symbolic link or a submodule, which is not followed"
        return unreadable(path, reason) if is_behind_link(revision, path) else None
    if language := language_of(path):
        return parse_failure(revision, path, language, scanned)
    contract = read_list(revision, path, expected=True)
    return contract if contract and contract.unreadable else None


def _merge(revision: Revision, parts: Parts, config: Config) -> Contract:
    """Several files may report one definition."""
    ordered = [parts[path] for path in sorted(parts)]
    tools = [with_effect(tool, config) for tool in _merge_tools(parts, config.scan.shapes)]
    prompts = {unwrapped(prompt.text): prompt for part in ordered for prompt in part.prompts}
    agents = {(agent.file, agent.line, agent.name): agent for part in ordered for agent in part.agents}
    for tool in tools:
        tool.reaches_agent, tool.reaches = any(_reaches(tool, agent) for agent in agents.values()), []
    contract = Contract(
        tools=tools,
        unresolved=_merge_unresolved(parts, tools),
        unreadable=sorted({file for part in ordered for file in part.unreadable}),
        prompts=sorted(prompts.values(), key=lambda prompt: (prompt.file, prompt.line)),
        agents=[agents[key] for key in sorted(agents)],
        models=sorted({model for part in ordered for model in part.models}),
        policies=list(dict.fromkeys(policy for part in ordered for policy in part.policies)),
    )
    contract.unresolved += unnamed_tools(revision, contract, ScannedFiles(config))
    return contract


def _reaches(tool: Tool, agent: Agent) -> bool:
    is_reached = any(file == agent.file and first <= agent.line <= last for file, first, last in tool.reaches)
    return is_reached and bool(agent.tools) and tool.name not in agent.tools


def _merge_tools(parts: Parts, verdicts: dict[str, bool]) -> list[Tool]:
    reports: dict[tuple[str, int, str], list[tuple[str, Tool]]] = defaultdict(list)
    for path in sorted(parts):
        for tool in parts[path].tools:
            reports[tool.file, tool.line, tool.name].append((path, tool))
    exposed = {(tool.file, tool.line, tool.defined_as) for part in parts.values() for tool in part.tools}
    tools = []
    for key, found in reports.items():
        best = min(
            (tool for _, tool in found), key=lambda tool: (tool.guess == "tool", tool.defined_as is None, tool.partial)
        )
        if best.defined_as or key not in exposed:
            tools.append(best.model_copy(update={"found_in": sorted({path for path, _ in found})}))
    doubted = _look_alikes([tool for tool in tools if tool.guess == "tool"])
    tools = without_copies(
        [tool for tool in tools if tool.guess != "tool" or verdicts.get(tool.shape or "", id(tool) not in doubted)]
    )
    for tool in tools:
        tool.guess = None if tool.guess == "tool" and tool.shape in verdicts else tool.guess
    return sorted(tools, key=lambda tool: (tool.file, tool.line))


def _look_alikes(guesses: list[Tool]) -> set[int]:
    """A translation, a client's name for a server's tool, and what no model could tell from its like."""
    bare = [tool for tool in guesses if tool.description and not (tool.properties or tool.partial)]
    shared = Counter(description for description, _ in {(tool.description, tool.name) for tool in bare})
    mentions = (tool for tool in guesses if tool.name.startswith("mcp__") or shapes.TRANSLATIONS.search(tool.file))
    return {*map(id, mentions), *(id(tool) for tool in bare if shared[tool.description] >= MIN_MEMBERS)}


def _merge_unresolved(parts: Parts, tools: list[Tool]) -> list[Unresolved]:
    # A factory that says nothing alone is resolved by the file that calls it.
    resolved_by = {(tool.file, tool.line): tool.found_in for tool in tools if not tool.partial}
    found = set()
    for path, part in parts.items():
        open_items = (item for item in part.unresolved if path in resolved_by.get((item.file, item.line), [path]))
        found |= {(item.file, item.line, item.reason) for item in open_items}
        if path not in part.unreadable:
            found |= {(path, 1, f"it rests on `{file}`, which cannot be read") for file in part.unreadable}
    unexplained = {file for part in parts.values() for file in part.unreadable} - {file for file, _, _ in found}
    found |= {(file, 1, "it has a syntax error, or is too large") for file in unexplained}
    return [Unresolved(file=file, line=line, reason=reason) for file, line, reason in sorted(found)]
