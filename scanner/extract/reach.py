"""Whether a change can touch the agent at all, decided without Semgrep or a parser."""

import posixpath
import re
from collections.abc import Iterator

from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.dependencies import dependency_changes
from scanner.extract.imports import Imports, text_of
from scanner.extract.languages import SUFFIXES, Language, language_of
from scanner.extract.lists import LIST_SUFFIXES, read_list, read_lists
from scanner.extract.prompts import PromptFiles
from scanner.extract.rules import files_holding, load_rules, markers_of
from scanner.extract.scanned import ScannedFiles, is_ours, watched
from scanner.extract.wiring.named import may_hold_parts
from scanner.extract.wrappers import uses_any, wrappers_in
from scanner.git import Revision

MAX_NAMES = 500  # For one `git grep`.
_NO_CODE = re.compile(r"^\.|^docs?/|LICEN[CS]E|\.(md|mdx|rst|png|jpe?g|gif|svg|ico|css)$")
_DEPENDENCY_LINE = re.compile(rb'"[^"]*"\s*:\s*"[\^~<>=]*\d[^"]*",?|\s+')


def reaches_agent(base: Revision, head: Revision, changed: set[str], config: Config) -> bool:
    """False only when extracting both revisions would find no change."""
    scanned = ScannedFiles(config)
    prompts = PromptFiles(config, scanned)
    if watched(changed, config) or any(path in prompts for path in changed):
        return True
    changed = {path for path in changed if not is_ours(path)}
    try:
        return (
            any(dependency_changes(base, head, changed, scanned))
            or any(
                _is_tool_list(base, head, path) for path in changed if path.endswith(LIST_SUFFIXES) and path in scanned
            )
            or any(_alters_imports(base, head, path) for path in changed if scanned.is_governed_by(path, head.paths))
            or _is_reached_by_code(base, head, changed, config, scanned)
        )
    except UsageError:  # A file too large to look into.
        return True


def unexplained_change(head: Revision, changed: set[str], config: Config) -> str | None:
    """A changed file that may hold the agent, where nothing in the repository looks like one."""
    scanned = ScannedFiles(config)
    suspect = min((path for path in changed if path in scanned and not _NO_CODE.search(path)), default=None)
    if suspect is None or config.scan.watch:
        return None
    rules = load_rules(config)
    in_code = (files_holding(markers_of(rules, language), head, language, scanned) for language in SUFFIXES)
    return None if any(in_code) or read_lists(head, scanned) else suspect


def _is_tool_list(base: Revision, head: Revision, path: str) -> bool:
    return any(read_list(revision, path) for revision in (base, head) if path in revision.paths)


def _alters_imports(base: Revision, head: Revision, path: str) -> bool:
    name = posixpath.basename(path)
    if name == "__init__.py":
        return (path in base.paths) != (path in head.paths)
    if name == "package.json" and path in base.paths and path in head.paths:
        return _DEPENDENCY_LINE.sub(b"", base.read(path)) != _DEPENDENCY_LINE.sub(b"", head.read(path))
    return name == "package.json" or (name.startswith(("tsconfig", "jsconfig")) and name.endswith(".json"))


def _is_reached_by_code(
    base: Revision, head: Revision, changed: set[str], config: Config, scanned: ScannedFiles
) -> bool:
    """The head's imports are enough: on any route that only the base has, some changed file comes first."""
    names = sorted({posixpath.basename(path) for path in changed if not language_of(path)})
    if len(names) > MAX_NAMES:
        return True
    # Code reaches any other file by its name, as in `read_text("policy.md")`.
    globs = [f"*{suffix}" for suffixes in SUFFIXES.values() for suffix in suffixes]
    targets = changed | (head.grep(names, globs) if names else set())
    imports = Imports(head, changed)
    languages = {"typescript" if path.endswith(".json") else language_of(path) for path in targets}
    if _is_out_of_sight(head, {path for path in targets if language_of(path) == "python"}, scanned):
        languages.discard("python")
    for language in (language for language in SUFFIXES if language in languages):
        markers, wrappers = markers_of(load_rules(config), language), set[str]()
        marked = set(files_holding(markers, head, language, scanned))
        edited = (path for path in changed if language_of(path) == language and path in scanned)
        texts = [(path, text_of(side, path)) for path in edited for side in (base, head) if path in side.paths]
        if (
            any(may_hold_parts(text) or any(marker in text for marker in markers) for _, text in texts)
            # A file that imports an agent may run or alter it.
            or any(marked & imports.through_indexes(path, text) for path, text in texts)
            or not targets.isdisjoint(_reached(head, language, marked, markers, wrappers, imports, scanned))
            or any(uses_any(text, wrappers) for _, text in texts)
        ):
            return True
    return False


def _is_out_of_sight(head: Revision, paths: set[str], scanned: ScannedFiles) -> bool:
    """Python files, such as tests, that are not scanned and that only their like can import: an import names a file."""
    seen: set[str] = set()
    while paths:
        stems = sorted({posixpath.basename(path).removesuffix(".py") for path in paths})
        if "__init__" in stems or len(stems) > MAX_NAMES or any(path in scanned for path in paths):
            return False
        seen |= paths
        paths = head.grep(stems, ["*.py"]) - seen
    return True


def _reached(
    head: Revision,
    language: Language,
    marked: set[str],
    markers: list[str],
    wrappers: set[str],
    imports: Imports,
    scanned: ScannedFiles,
) -> Iterator[str]:
    """Files with a marker, what they import, the callers of their wrappers, and so on. Fills `wrappers`."""
    seen: set[str] = set()
    waiting = marked
    while waiting:
        yield from waiting
        seen |= waiting
        found, fresh, words = set[str](), set[str](), [*markers, *wrappers]
        for path in (path for path in waiting if path in head.paths and language_of(path)):
            text = text_of(head, path)
            found.update(imports.of(path, text))
            fresh.update(wrappers_in(path, text, language, words))
        fresh -= wrappers
        wrappers |= fresh
        holding = files_holding(sorted(fresh), head, language, scanned)
        waiting = (found | {path for path in holding if uses_any(text_of(head, path), fresh)}) - seen
