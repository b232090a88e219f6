"""Turn refreshed and proposed cases into changes to the case files, on disk or as a patch."""

import difflib
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from scanner import files
from scanner.cases import store
from scanner.cases.paths import CasePaths, stem
from scanner.cases.propose import holds_secret
from scanner.cases.refresh import ADVICE
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.model.case import Case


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
    for path in sorted({*added, *(c.file for c in stored if c.refreshed or (c.advisory and c.generated))}):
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
    from scanner.cases.editing import Document

    old = store.parse(before or b"", path)
    if before is not None:  # A file whose cases were all deleted says that none are wanted.
        added = [case for case in added if old and case.id not in {*old[0].offered, *(other.id for other in old)}]
    document = Document(before or b"", path)
    final = [_outcome(case, wanted.get(case.id, case), document.has_comments) for case in old]
    expected = [store.as_written(case) for case in [*final, *added] if case]
    if not added and expected == list(map(store.as_written, old)) and (not old or tool == old[0].tool):
        return Edit(path, before, before)
    if not expected:
        return Edit(path, before, None)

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
    return Edit(path, before, after, added)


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


def apply(root: Path, changes: list[Edit]) -> None:
    """Nothing is written unless every path is safe, and a moved file is written before it is removed."""
    for edit in changes:
        path = root / edit.path
        if path.resolve() != root.resolve() / edit.path:
            raise UsageError(f"{edit.path} is, or lies behind, a symbolic link. Replace the link with a real file.")
        if edit.before is None and path.exists():
            raise UsageError(f"{edit.path} exists but git ignores it. Take it out of .gitignore, or delete it.")
    for edit in changes:
        if edit.after is None:
            files.remove(root / edit.path)
        else:
            files.write(root / edit.path, edit.after)


def describe(changes: list[Edit]) -> Iterator[str]:
    moved = {edit.moved_from for edit in changes}
    for edit in (edit for edit in changes if edit.path not in moved):
        what = "new" if edit.before is None else "removed" if edit.after is None else "changed"
        line = f"moved   {edit.moved_from} to {edit.path}" if edit.moved_from else f"{what:8}{edit.path}"
        ids = ", ".join(case.id for case in edit.added)
        yield f"{line}: {'' if what == 'new' and not edit.moved_from else 'added '}{ids}" if ids else line


def patch(revision: Revision, config: Config, cases: list[Case]) -> str:
    """The edits, for `git apply`."""
    return "".join(line for edit in edits(revision, config, cases, strict=False) for line in _unified(edit))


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
