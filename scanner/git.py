"""Revisions of a repository, read without checking them out."""

import hashlib
import os
import posixpath
import subprocess
import weakref
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO, Protocol, cast

from scanner.errors import UsageError

MAX_FILE_BYTES = 16 * 2**20
_FILE, _SYMLINK, _SUBMODULE = "100644", "120000", "160000"
_MAX_LINK_CHAIN = 4
_MAX_NAMED_PATHS = 200  # On one command line.
_MAX_KEPT_BYTES = 32 * 2**20
_File = tuple[str, str]  # A path and its blob id.
_NEVER_WALKED = {".git", "node_modules", "__pycache__"}


class Revision(Protocol):
    """The regular files of a commit or a folder, by POSIX path from `root`."""

    root: Path

    @property
    def commit(self) -> str | None: ...

    @property
    def paths(self) -> Collection[str]: ...

    @property
    def symlinks(self) -> Mapping[str, str]:
        """Each with its target, as written. Like submodules, they are not among the `paths`."""

    @property
    def submodules(self) -> Mapping[str, str | None]:
        """Each with its commit, or None if it has edits."""

    def blob_id(self, path: str) -> str: ...

    def read(self, path: str) -> bytes:
        """Raises UsageError past MAX_FILE_BYTES."""

    def grep(self, words: Sequence[str], globs: Sequence[str]) -> set[str]:
        """The files that match a glob (`*.py`) and hold one of the words, as written."""


def _command(root: Path, *args: str) -> list[str]:
    # The Action runs as root in a checkout that belongs to the runner's user.
    return ["git", "-c", "safe.directory=*", "-c", "core.fsmonitor=false", "-C", str(root), *args]


def git(root: Path, *args: str, ok: Collection[int] = (0,), env: Mapping[str, str] | None = None) -> str:
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", **(env or {})}
    try:
        done = subprocess.run(_command(root, *args), capture_output=True, env=environment, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        raise UsageError("git was not found. Install it and put it on PATH.") from None
    if done.returncode not in ok:
        raise UsageError(f"git {args[0]} failed in {root}: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout)


def _listed(output: str) -> list[str]:
    return output.split("\0")[:-1]


def top_level(folder: Path) -> Path | None:
    found = git(folder, "rev-parse", "--show-toplevel", ok=(0, 128)).rstrip("\n")
    return Path(found) if found else None


def project_root() -> Path:
    return top_level(Path.cwd()) or Path.cwd()


def resolve(root: Path, ref: str) -> str | None:
    found = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}", ok=(0, 1, 128))
    return found.strip() or None


def merge_base(root: Path, one: str, other: str) -> str | None:
    return git(root, "merge-base", "--end-of-options", one, other, ok=(0, 1, 128)).strip() or None


def is_shallow(root: Path) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository").strip() == "true"


def parents(root: Path, ref: str) -> list[str]:
    """Even of a shallow commit, which has no `^1` but still names them."""
    header = git(root, "cat-file", "commit", ref).partition("\n\n")[0]
    return [line.removeprefix("parent ") for line in header.splitlines() if line.startswith("parent ")]


def changed_paths(base: Revision, head: Revision) -> set[str]:
    """Files, submodules and links. A file that a link leads to also changes under the link's path."""
    shared = set(base.paths) & set(head.paths)
    changed = {*base.paths, *head.paths} - {path for path in shared if base.blob_id(path) == head.blob_id(path)}
    changed |= {path for path, _ in base.submodules.items() ^ head.submodules.items()}
    changed |= {path for path, _ in base.symlinks.items() ^ head.symlinks.items()}
    targets = {link: posixpath.normpath(posixpath.join(link, "..", to)) for link, to in head.symlinks.items()}
    # A link to a folder above it would give paths without end.
    targets = {link: target for link, target in targets.items() if not link.startswith(f"{target}/")}
    found = changed
    for _ in range(_MAX_LINK_CHAIN):
        found = {
            link + path.removeprefix(target) if _is_within(path, target) else link
            for link, target in targets.items()
            for path in found
            if _is_within(path, target) or _is_within(target, path)
        }
        changed = changed | found
    return changed


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _entries(listing: str, id_field: int) -> dict[str, dict[str, str]]:
    """The object id of each path, by mode. Executable files count as regular ones."""
    by_mode: dict[str, dict[str, str]] = {mode: {} for mode in (_FILE, _SYMLINK, _SUBMODULE)}
    for header, path in (entry.split("\t", 1) for entry in _listed(listing)):
        fields = header.split()
        by_mode.get(fields[0], by_mode[_FILE])[path] = fields[id_field]
    return by_mode


def _grep(root: Path, words: Sequence[str], where: str, globs: Sequence[str]) -> list[str]:
    patterns = [f"-e{word}" for word in words]
    # --text, or a .gitattributes line in the pull request could hide a file.
    return _listed(git(root, "grep", "-lzF", "--text", "--no-color", *patterns, where, "--", *globs, ok=(0, 1)))


@lru_cache(maxsize=32)
def _earlier_search(words: tuple[str, ...], globs: tuple[str, ...]) -> tuple[set[_File], set[_File]]:
    """The files that were searched, and those that matched: two commits have most in common."""
    return set(), set()


class _KeptBlobs(dict[tuple[Path, str], bytes]):
    """Two commits share most files, and several stages read each. Asking git again costs a round trip."""

    size = 0

    def keep(self, key: tuple[Path, str], data: bytes) -> bytes:
        if self.size + len(data) <= _MAX_KEPT_BYTES:
            self[key] = data
            self.size += len(data)
        return data


_kept = _KeptBlobs()


def _too_large(path: str) -> UsageError:
    return UsageError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB. Split it.")


class Commit:
    def __init__(self, root: Path, ref: str) -> None:
        commit = resolve(root, ref)
        if commit is None:
            if not git(root, "rev-parse", "--git-dir", ok=(0, 128)):
                raise UsageError(f"{root} is not in a git repository. Run this inside the agent's checkout.")
            raise UsageError(f"`{ref}` is not a commit in this repository. Check the name, or fetch it first.")
        self.root, self.commit = root, commit

    @cached_property
    def _tree(self) -> dict[str, dict[str, str]]:
        return _entries(git(self.root, "ls-tree", "-rz", self.commit), id_field=2)

    @cached_property
    def _blobs(self) -> dict[str, str]:
        return self._tree[_FILE]

    @cached_property
    def symlinks(self) -> Mapping[str, str]:
        return {path: os.fsdecode(self._read(path, blob)) for path, blob in self._tree[_SYMLINK].items()}

    @property
    def submodules(self) -> Mapping[str, str | None]:
        return self._tree[_SUBMODULE]

    @property
    def paths(self) -> Collection[str]:
        return self._blobs.keys()

    def blob_id(self, path: str) -> str:
        return self._blobs[path]

    @cached_property
    def _reader(self) -> tuple[IO[bytes], IO[bytes]]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(_command(self.root, "cat-file", "--batch"), stdin=pipe, stdout=pipe)
        weakref.finalize(self, process.communicate)
        return cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

    def read(self, path: str) -> bytes:
        key = self.root, self._blobs[path]
        return _kept.get(key) or _kept.keep(key, self._read(path, self._blobs[path]))

    def _read(self, path: str, blob_id: str) -> bytes:
        requests, replies = self._reader
        requests.write(f"{blob_id}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            raise UsageError(f"{path} is missing from this clone at {self.commit[:7]}. Fetch that commit in full.")
        size = int(header[2])
        data = replies.read(size)
        replies.read(1)
        if size > MAX_FILE_BYTES:
            raise _too_large(path)
        return data

    def grep(self, words: Sequence[str], globs: Sequence[str]) -> set[str]:
        searched, hits = _earlier_search(tuple(words), tuple(globs))
        new = self._blobs.items() - searched
        if searched and len(new) <= _MAX_NAMED_PATHS:
            globs = [f":(literal){path}" for path, _ in new if any(fnmatchcase(path, glob) for glob in globs)]
        found = {hit.split(":", 1)[1] for hit in _grep(self.root, words, self.commit, globs)} if globs else set()
        hits |= {(path, self._blobs[path]) for path in found if path in self._blobs}
        searched |= new
        return {path for path, _ in hits & self._blobs.items()}


class Folder:
    """A working tree less what git ignores, or any other folder."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise UsageError(f"{root} is not a folder. Give the folder that holds the agent's source.")
        self.root = root

    @cached_property
    def commit(self) -> str | None:
        """HEAD, if the files are exactly that commit."""
        return resolve(self.root, "HEAD") if self._tracked and not self._dirty else None

    @cached_property
    def _index(self) -> dict[str, dict[str, str]]:
        return _entries(git(self.root, "ls-files", "-sz", ok=(0, 128)), id_field=1)

    @cached_property
    def _tracked(self) -> dict[str, str]:
        return self._index[_FILE]

    @cached_property
    def symlinks(self) -> Mapping[str, str]:
        files = {path: self.root / path for path in {*self._index[_SYMLINK], *(self._dirty if self._tracked else ())}}
        return {path: os.readlink(file) for path, file in files.items() if file.is_symlink()}  # noqa: PTH115 - As written.

    @cached_property
    def submodules(self) -> Mapping[str, str | None]:
        return {path: None if path in self._dirty else commit for path, commit in self._index[_SUBMODULE].items()}

    @cached_property
    def _dirty(self) -> set[str]:
        edited = git(self.root, "diff", "--name-only", "--relative", "--no-renames", "-z", "HEAD", "--", ok=(0, 128))
        return {*_listed(edited), *_listed(git(self.root, "ls-files", "-moz", "--exclude-standard"))}

    @cached_property
    def _blobs(self) -> dict[str, str | None]:
        """None stands for a file that git has not hashed."""
        if not self._tracked:
            return dict.fromkeys(self._walk())
        clean = {path: blob for path, blob in self._tracked.items() if path not in self._dirty}
        return {**clean, **dict.fromkeys(filter(self._is_regular, self._dirty))}

    def _walk(self) -> list[str]:
        found: list[str] = []
        for folder, below, names in os.walk(self.root):
            is_virtualenv = "pyvenv.cfg" in names
            below[:] = [] if is_virtualenv else sorted(set(below) - _NEVER_WALKED)
            found += (Path(folder, name).relative_to(self.root).as_posix() for name in sorted(names))
        return list(filter(self._is_regular, found))

    def _is_regular(self, path: str) -> bool:
        file = self.root / path
        return file.is_file() and file.resolve() == self.root.resolve() / path

    @property
    def paths(self) -> Collection[str]:
        return self._blobs.keys()

    def blob_id(self, path: str) -> str:
        if (blob := self._blobs[path]) is None:
            with (self.root / path).open("rb") as file:
                header = b"blob %d\0" % os.fstat(file.fileno()).st_size
                blob = self._blobs[path] = hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()
        return blob

    def read(self, path: str) -> bytes:
        try:
            with (self.root / path).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise UsageError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from None
        if len(data) > MAX_FILE_BYTES:
            raise _too_large(path)
        return data

    def grep(self, words: Sequence[str], globs: Sequence[str]) -> set[str]:
        if not self._tracked:
            return set(_grep(self.root, words, "--no-index", globs)) & self._blobs.keys()
        # --untracked alone would skip tracked files that .gitignore also matches.
        hits = {*_grep(self.root, words, "--no-untracked", globs)}
        if self._dirty - self._tracked.keys():
            hits.update(_grep(self.root, words, "--untracked", globs))
        return hits & self._blobs.keys()


def pull_request(base: str, head: str | None) -> tuple[Commit, Revision]:
    """What a pull request would compare: the head, and the base as it was when the head left it."""
    root = project_root()
    named = Commit(root, base)
    ours: Revision = Commit(root, head) if head else Folder(root)
    fork = merge_base(root, named.commit, head or "HEAD") or _shallow_fork(named, base, head or "HEAD")
    went_back = head is not None and fork == ours.commit  # The head is older than the base: take both as given.
    return named if fork in (None, named.commit) or went_back else Commit(root, fork or base), ours


def _shallow_fork(base: Commit, base_ref: str, head: str) -> str | None:
    """Without the merge base, all that the base has gained since would look removed."""
    if not is_shallow(base.root):
        return None
    if base.commit in parents(base.root, head):
        return base.commit
    raise UsageError(
        f"This clone is shallow, and lacks the commit where `{head}` left `{base_ref}`. "
        "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
    )
