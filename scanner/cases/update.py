"""Turn refreshed and proposed cases into changes to the case files, on disk or as a patch."""

import difflib
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from scanner import files
from scanner.cases import store
from scanner.cases.places import Places, stem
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


def edits(revision: Revision, config: Config, cases: list[Case]) -> list[Edit]:
    """`cases` are the revision's own after a refresh, and proposed ones. A stored case that they omit is left alone."""
    sources = {path: revision.read(path) for path in store.paths(revision, config)}
    stored = {path: store.parse_file(data, path) for path, data in sources.items()}
    wanted: dict[str, dict[str, Case]] = defaultdict(dict)
    for case in cases:
        if case.origin == "committed" and case.file in stored:
            wanted[case.file][case.id] = case
    tools = {path: next((case.tool for case in wanted[path].values()), file.tool) for path, file in stored.items()}
    places = Places(tools, config)
    added: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        if case.origin == "proposed" and not holds_secret(case):
            case = places.placed(case)
            if case.file not in stored or _is_welcome(case, stored[case.file]):
                added[case.file].append(case)
                tools[case.file] = case.tool

    found = []
    homes = Places(dict.fromkeys(tools), config)  # Every name is taken, and no tool has a home yet.
    for path in sorted(tools):
        before = sources.get(path)
        after = _edited(before or b"", path, tools[path], wanted[path], added[path])
        was, now = stored[path].tool if path in stored else None, tools[path]
        if after and was and now and was != now and store.group_of(path, config) == stem(was):
            if (home := homes.path(now)) == f"{config.cases_folder}/{stem(now)}.yaml":  # The file follows its tool.
                found += [Edit(home, None, after, added[path]), Edit(path, before, None)]
                continue
        if after != before:
            found.append(Edit(path, before, after, added[path]))
    return found


def _is_welcome(case: Case, file: store.CaseFile) -> bool:
    """A file whose cases were all deleted says that none are wanted."""
    return bool(file.cases) and case.id not in file.offered and all(case.id != other.id for other in file.cases)


def _edited(data: bytes, path: str, tool: str | None, wanted: dict[str, Case], added: list[Case]) -> bytes | None:
    old = store.parse(data, path)
    pairs = [(case, wanted.get(case.id, case)) for case in old]
    if not added and not any(new.refreshed or new.stale != case.stale for case, new in pairs):
        return data

    from scanner.cases.editing import Document

    document = Document(data, path)
    if tool and (not old or tool != old[0].tool):
        document.set_tool(tool)
    kept: list[Case] = []
    for index, (case, new) in reversed(list(enumerate(pairs))):
        if new.refreshed == "retired":
            if store.is_unedited(case) and not document.has_comments:
                document.remove(index)
                continue
            new = new.model_copy(update={"stale": new.stale or new.refreshed_because + ADVICE})
        if holds_secret(new) and not holds_secret(case):
            new = case
        document.replace(index, case, new)
        kept.append(new)
    final = [*reversed(kept), *added]
    if not final:
        return None
    expected = list(map(store.as_written, final))
    if expected == list(map(store.as_written, old)) and tool == old[0].tool:
        return data
    for case in added:
        document.append(case)
    if added:
        document.set_offered([*(old[0].offered if old else ()), *(case.id for case in added)])
    result = document.dump()
    if list(map(store.as_written, store.parse(result, path))) != expected:
        raise UsageError(
            f"{path}: cannot be updated without changing other cases, so it was left alone. "
            "Write out the anchors (`&name`) that its cases share."
        )
    return result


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
            (root / edit.path).unlink()
        else:
            files.write(root / edit.path, edit.after)


def describe(edit: Edit) -> str:
    what = "new" if edit.before is None else "removed" if edit.after is None else "changed"
    return f"{what:8}{edit.path}" + (f": {', '.join(case.id for case in edit.added)}" if edit.added else "")


def patch(revision: Revision, config: Config, cases: list[Case]) -> str:
    """The edits, for `git apply`."""
    return "".join(line for edit in edits(revision, config, cases) for line in _unified(edit))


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
