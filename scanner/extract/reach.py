"""Whether a change can touch the agent at all, decided without Semgrep or a parser."""

import posixpath
import re

from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.dependencies import dependency_changes
from scanner.extract.imports import Imports
from scanner.extract.languages import SUFFIXES, language_of
from scanner.extract.lists import LIST_SUFFIXES, read_list
from scanner.extract.prompts import PromptFiles
from scanner.extract.rules import files_holding, load_rules, markers_of
from scanner.extract.scope import Scope, is_ours, watched
from scanner.extract.wrappers import wrapper_uses
from scanner.git import Revision

MAX_NAMES = 500  # For one `git grep`.
_DEPENDENCY_LINE = re.compile(rb'"[^"]*"\s*:\s*"[\^~<>=]*\d[^"]*",?|\s+')


def reaches_agent(base: Revision, head: Revision, changed: set[str], config: Config) -> bool:
    """False only when extracting both revisions would find no change."""
    scope = Scope(config)
    prompts = PromptFiles(config, scope)
    if watched(changed, config) or any(path in prompts for path in changed):
        return True
    changed = {path for path in changed if not is_ours(path)}
    try:
        return (
            any(dependency_changes(base, head, changed, scope))
            or any(
                _is_tool_list(base, head, path) for path in changed if path.endswith(LIST_SUFFIXES) and path in scope
            )
            or any(_alters_imports(base, head, path) for path in changed if scope.is_governed_by(path, head.paths))
            or _is_reached_by_code(base, head, changed, config, scope)
        )
    except UsageError:  # A file too large to look into.
        return True


def _is_tool_list(base: Revision, head: Revision, path: str) -> bool:
    return any(read_list(revision, path) for revision in (base, head) if path in revision.paths)


def _alters_imports(base: Revision, head: Revision, path: str) -> bool:
    name = posixpath.basename(path)
    if name == "__init__.py":
        return (path in base.paths) != (path in head.paths)
    if name == "package.json" and path in base.paths and path in head.paths:
        return _DEPENDENCY_LINE.sub(b"", base.read(path)) != _DEPENDENCY_LINE.sub(b"", head.read(path))
    return name == "package.json" or (name.startswith(("tsconfig", "jsconfig")) and name.endswith(".json"))


def _is_reached_by_code(base: Revision, head: Revision, changed: set[str], config: Config, scope: Scope) -> bool:
    """The head's imports are enough: on any route that only the base has, some changed file comes first."""
    importable = {path for path in changed if language_of(path) or path.endswith(".json")}
    names = sorted({posixpath.basename(path) for path in changed if not language_of(path)})
    if len(names) > MAX_NAMES:
        return True
    # Code reaches any other file by its name, as in `read_text("policy.md")`.
    globs = [f"*{suffix}" for suffixes in SUFFIXES.values() for suffix in suffixes]
    targets = importable | (head.grep(names, globs) if names else set())
    if not targets:
        return False
    rules = load_rules(config)
    reached: set[str] = set()
    for language in SUFFIXES:
        words = markers_of(rules, language)
        reached |= (marked := set(files_holding(words, head, language, scope)))
        if language == "typescript":
            wrappers, callers = wrapper_uses(head, marked, words, scope)
            words, reached = [*words, *wrappers], reached | callers
        edited = (path for path in changed if language_of(path) == language and path in base.paths and path in scope)
        if any(word.encode() in data for data in map(base.read, edited) for word in words):
            return True
    imports, waiting = Imports(head, changed), list(reached)
    while waiting and reached.isdisjoint(targets):
        found = {imported for path in waiting for imported in imports.of(path)} - reached
        reached |= found
        waiting = list(found)
    return not reached.isdisjoint(targets)
