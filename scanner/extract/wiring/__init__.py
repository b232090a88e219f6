"""Code that defines nothing and still shapes the agent: it runs or alters one, or loads a file of tools."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

from scanner.errors import UsageError
from scanner.extract.imports import Imports, text_of
from scanner.extract.languages import language_of
from scanner.extract.scanned import ScannedFiles
from scanner.extract.sources import read_source
from scanner.extract.wiring.named import Kind, Named, may_hold_parts, named_changes
from scanner.git import Revision
from scanner.model.contract import AgentChange, Contract, Diff
from scanner.model.words import unwrapped


class Outline(Protocol):
    def imports(self) -> Iterator[tuple[str, set[str], bool]]:
        """Each import's text, the names that it binds, and whether it is there to register something."""

    def uses(self, names: set[str], agent_lines: set[int]) -> Iterator[tuple[str, int]]:
        """The shape and line of each call or assignment that involves one of the names, or an agent built here."""

    def named(self) -> Iterator[tuple[Kind, str, int]]:
        """The parts of an agent that are known by their names, each with its line."""

    def texts(self) -> Iterator[str]: ...


class _Wiring:
    """Of some files at one revision."""

    def __init__(self, revision: Revision, contract: Contract, paths: list[str], hinted: set[str]) -> None:
        self.named = Named()
        self.uses: dict[str, tuple[str, int]] = {}  # By shape.
        self.loaded: dict[str, str] = {}  # A file of tools, and who loads it.
        self.imported: set[str] = set()
        self.tool_files = {tool.file for tool in contract.tools}
        self._revision, self._agents, self._imports = revision, contract.agents, Imports(revision, ())
        for path in (path for path in paths if path in revision.paths):
            # A file that does not parse has lost its wiring, and is reported for that.
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError, UsageError):
                self._read(path)
                if path in hinted:
                    self._read_named(path)

    def _read_named(self, path: str) -> None:
        outline = _outline(path, read_source(self._revision, path))
        self.named.texts.update(map(unwrapped, outline.texts()))
        for kind, text, line in outline.named():
            self.named.add(kind, text, path, line)

    def _read(self, path: str) -> None:
        agent_files = {agent.file for agent in self._agents}
        imported = {path, *self._imports.through_indexes(path, text_of(self._revision, path))}
        if imported.isdisjoint(agent_files) and (imported - {path}).isdisjoint(self.tool_files):
            return
        outline, names = _outline(path, read_source(self._revision, path)), set[str]()
        for statement, bound, registers in outline.imports():
            files = self._imports.through_indexes(path, statement)
            self.imported |= files
            names |= bound if files & agent_files else set()
            self.loaded |= dict.fromkeys(files & self.tool_files if registers else (), path)
        lines = {agent.line for agent in self._agents if agent.file == path}
        self.uses |= {shape: (path, line) for shape, line in outline.uses(names, lines)}


def wiring_changes(
    base: Revision, head: Revision, changed: set[str], diff: Diff, scanned: ScannedFiles
) -> Iterator[AgentChange]:
    """Over all changed files together, so that moving a statement changes nothing."""
    paths = sorted(path for path in changed - {*diff.head.unreadable} if language_of(path) and path in scanned)
    hinted = {path for path in paths for side in (base, head) if _may_hold_parts(side, path)}
    before, after = _Wiring(base, diff.base, paths, hinted), _Wiring(head, diff.head, paths, hinted)
    yield from named_changes(before.named, after.named, diff)
    come = [place for shape, place in after.uses.items() if shape not in before.uses]
    gone = [place for shape, place in before.uses.items() if shape not in after.uses]
    for file, line in dict(come or gone).items():
        yield AgentChange(kind="builder", detail="code that runs or alters an agent changed", file=file, line=line)
    # A file of tools that comes or goes with its import is those tools' change.
    switched = (before.loaded.keys() - after.imported) | (after.loaded.keys() - before.imported)
    for file in sorted(switched & before.tool_files & after.tool_files):
        detail = f"the tools of `{file}` are {'now' if file in after.loaded else 'no longer'} loaded here"
        yield AgentChange(kind="builder", detail=detail, file=(before.loaded | after.loaded)[file])


def _may_hold_parts(revision: Revision, path: str) -> bool:
    with suppress(UsageError):
        return path in revision.paths and may_hold_parts(text_of(revision, path))
    return False


def _outline(path: str, data: bytes) -> Outline:
    if language_of(path) == "python":
        from scanner.extract.wiring.python import PythonOutline

        return PythonOutline(data)
    from scanner.extract.wiring.typescript import TypeScriptOutline

    return TypeScriptOutline(path, data)
