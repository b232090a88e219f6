"""Turn refreshed and proposed cases into changes to the case files, on disk or as a patch."""

import difflib
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from scanner import files
from scanner.cases import store
from scanner.cases.folding import Folded
from scanner.cases.paths import CasePaths, stem
from scanner.cases.propose import holds_secret
from scanner.cases.refresh import ADVICE
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.git import Folder, Revision
from scanner.model.base import Json
from scanner.model.case import Case


class Snapshot(Folder):
    """A working tree whose YAML files stay as they were first read, so that `apply` can tell a later edit."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._read: dict[str, bytes] = {}

    def read(self, path: str) -> bytes:
        if path not in self._read and path.lower().endswith((".yaml", ".yml")):
            self._read[path] = super().read(path)
        return self._read[path] if path in self._read else super().read(path)


@dataclass
class Edit:
    path: str
    before: bytes | None  # None: the file is new.
    after: bytes | None  # None: the file goes.
    added: list[Case] = field(default_factory=list)
    moved_from: str | None = None


def edits(revision: Revision, config: Config, cases: list[Case], strict: bool = True) -> list[Edit]:
    """`cases` are the revision's own after a refresh, and proposed ones. A stored case that they omit is left alone.

    A file that cannot be edited faithfully raises UsageError if `strict`, and is otherwise left alone too.
    """
    wanted: dict[str, dict[str, Case]] = {path: {} for path in store.paths(revision, config)}
    for case in cases:
        if case.origin == "committed" and case.file in wanted:
            wanted[case.file][case.id] = case
    tools = {
        path: next(iter(held.values())).tool if held else store.parse_file(revision.read(path), path).tool
        for path, held in wanted.items()
    }
    places = CasePaths(tools, config)
    added: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        if case.origin == "proposed" and not case.gap and not holds_secret(case):
            case = places.placed(case)
            added[case.file].append(case)
            tools[case.file] = case.tool

    found = []
    taken = {path.casefold() for path in tools}
    stored = (case for held in wanted.values() for case in held.values())
    for path in sorted({*added, *(case.file for case in stored if case.refreshed)}):
        before = revision.read(path) if path in wanted else None
        try:
            edit = _edit(path, before, tools[path], wanted.get(path, {}), added[path])
        except UsageError:
            if strict:
                raise
            continue
        if edit.after != before:
            found += _following_its_tool(edit, tools[path], config, taken)
    return found


def _edit(path: str, before: bytes | None, tool: str | None, wanted: dict[str, Case], added: list[Case]) -> Edit:
    from scanner.cases.editing import Document, has_comments

    folded = Folded(before or b"", [bool(case.refreshed) for case in wanted.values()])
    old = store.parse(folded.text, path)
    if before is not None:  # A file whose cases were all deleted says that none are wanted.
        taken = {*wanted, *(case.id for case in old), *(old[0].offered if old else ())}
        added = [case for case in added if old and case.id not in taken]
    is_annotated = any(case.refreshed == "retired" for case in wanted.values()) and has_comments(before or b"")
    final = [_outcome(case, wanted.get(case.id, case), is_annotated) for case in old]
    expected = [store.as_written(case) for case in [*final, *added] if case]
    if not added and expected == list(map(store.as_written, old)) and (not old or tool == old[0].tool):
        return Edit(path, before, before)
    if not expected:
        return Edit(path, before, None)

    document = Document(folded.text, path)
    if tool:
        document.set_tool(tool)
    for index, (case, new) in reversed(list(enumerate(zip(old, final, strict=True)))):
        document.replace(index, case, new)
    if added:
        document.extend(added, offered=[*(old[0].offered if old else ()), *(case.id for case in added)])
    after = document.dump()
    if list(map(store.as_written, store.parse(after, path))) != expected:
        raise UsageError(
            f"{path}: cannot be updated without changing other cases, so nothing was written. "
            "Write out the anchors (`&name`) that its cases share."
        )
    return Edit(path, before, folded.unfold(after), added)


def _outcome(case: Case, new: Case, has_comments: bool) -> Case | None:
    """What stands in the file from now on. Only a case that no person had a hand in is ever deleted."""
    if new.refreshed == "retired":
        if store.is_unedited(case) and not has_comments:
            return None
        return case.model_copy(update={"stale": case.stale or new.refreshed_because + ADVICE})
    return case if holds_secret(new) and not holds_secret(case) else new


def _following_its_tool(edit: Edit, tool: str | None, config: Config, taken: set[str]) -> list[Edit]:
    """A file that was named after a renamed tool takes the new name, if that is free."""
    was = store.parse_file(edit.before, edit.path).tool if edit.before else None
    if not (was and tool and edit.after and store.group_of(edit.path, config) == stem(was)):
        return [edit]
    home = f"{config.cases_folder}/{stem(tool)}.yaml"
    if was == tool or home.casefold() in taken:
        return [edit]
    taken.add(home.casefold())
    return [Edit(home, None, edit.after, edit.added, edit.path), Edit(edit.path, edit.before, None)]


def with_fixtures(root: Path, path: str, fixtures: Json) -> Edit:
    """Of the config as it is on disk at this moment."""
    from scanner.cases.editing import Document

    before = _on_disk(root / path)
    document = Document(before or b"", path, header="")
    document.add_fixtures(fixtures)
    return Edit(path, before, document.dump())


def apply(root: Path, changes: list[Edit]) -> list[Edit]:
    """Returns the edits that were left out, because somebody has changed their files since they were read.

    Nothing is written unless every path is safe, and a moved file is written before it is removed.
    """
    for edit in changes:
        path = root / edit.path
        if path.resolve() != root.resolve() / edit.path:
            raise UsageError(f"{edit.path} is, or lies behind, a symbolic link. Replace the link with a real file.")
        if edit.before is None and path.exists() and edit.path not in Folder(root).paths:
            raise UsageError(f"{edit.path} exists but git ignores it. Take it out of .gitignore, or delete it.")
    changed = {edit.path for edit in changes if _on_disk(root / edit.path) != edit.before}
    moves = [{edit.path, edit.moved_from} for edit in changes if edit.moved_from]
    changed = changed.union(*(ends for ends in moves if ends & changed))
    for edit in (edit for edit in changes if edit.path not in changed):
        if edit.after is None:
            files.remove(root / edit.path)
        else:
            files.write(root / edit.path, edit.after)
    return [edit for edit in changes if edit.path in changed]


def _on_disk(path: Path) -> bytes | None:
    return files.read(path) if path.exists() else None


def describe(changes: list[Edit]) -> Iterator[str]:
    moved = {edit.moved_from for edit in changes}
    for edit in (edit for edit in changes if edit.path not in moved):
        what = "new" if edit.before is None else "removed" if edit.after is None else "changed"
        line = f"moved   {edit.moved_from} to {edit.path}" if edit.moved_from else f"{what:8}{edit.path}"
        ids = ", ".join(case.id for case in edit.added)
        yield f"{line}: {'' if what == 'new' and not edit.moved_from else 'added '}{ids}" if ids else line


def patch(revision: Revision, config: Config, cases: list[Case]) -> str:
    """The edits, for `git apply`."""
    return as_patch(edits(revision, config, cases, strict=False))


def as_patch(changes: list[Edit]) -> str:
    return "".join(line for edit in changes for line in _unified(edit))


def _unified(edit: Edit) -> Iterator[str]:
    old, new = _quoted(f"a/{edit.path}"), _quoted(f"b/{edit.path}")
    yield f"diff --git {old} {new}\n"
    if edit.before is None:
        old = "/dev/null"
        yield "new file mode 100644\n"
    if edit.after is None:
        new = "/dev/null"
        yield "deleted file mode 100644\n"
    before, after = (list(io.StringIO((data or b"").decode(), newline="\n")) for data in (edit.before, edit.after))
    for line in difflib.unified_diff(before, after, old, new):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _quoted(path: str) -> str:
    """As git writes a path that holds unusual characters."""
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
        for byte in path.encode(errors="surrogateescape")
    )
    return path if escaped == path and " " not in path else f'"{escaped}"'
