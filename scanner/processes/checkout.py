"""A revision in a folder of its own, with what git does not hold: `.env`, `.venv`, `node_modules`, data."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scanner.git import Commit, Revision, git, resolve, top_level

MOST_COPIED_BYTES, MOST_COPIED_FILES = 256 * 2**20, 5000  # Of one ignored file or folder. A larger one is linked.
_CODE = {".py", ".pyc", ".js", ".mjs", ".cjs", ".ts", ".class", ".jar", ".dll", ".so", ".wasm", ".beam", ".exe"}
_CACHES = {".git", "__pycache__", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".cache", ".vite"}
_SUBMODULE = "160000"


def check_out(revision: Revision, folder: Path, *, is_head: bool) -> None:
    """Built code comes along only for the revision that it was built from, or the base would run the head's."""
    root = revision.root
    if top_level(root) is None:
        _bring(root, folder, with_code=True, by_entry=True)
        return
    if isinstance(revision, Commit):
        _export(root, revision.commit, folder)
    else:
        for path in _listed(root, "--cached"):
            _bring(root / path, folder / path, with_code=True, by_entry=True)
    is_checked_out = is_head and (not isinstance(revision, Commit) or revision.commit == resolve(root, "HEAD"))
    ignored = set(_listed(root, "--others", "--directory", "--ignored", "--exclude-standard"))
    new = set(_listed(root, "--others", "--directory", "--exclude-standard"))
    for path in sorted(ignored | new):
        source = root / path
        if is_checked_out or path not in new or is_dotenv(source) or _is_installed(source):
            _bring(source, folder / path, with_code=is_checked_out, by_entry=path in new)


def holds_own_code(root: Path, path: Path) -> bool:
    """Whether a folder or program is the project's own, in the checkout at `root`, and no dependency."""
    with suppress(OSError):
        if path.is_relative_to(root) and not any(map(_is_installed, [path, *path.parents][: -len(root.parts)])):
            return path.is_dir() or _is_code(path)
    return False


def is_dotenv(path: Path) -> bool:
    return (path.name == ".env" or path.name.startswith(".env.") or path.suffix == ".env") and path.is_file()


def is_virtualenv(path: Path) -> bool:
    return (path / "pyvenv.cfg").is_file() or (path / "conda-meta").is_dir()


def _is_installed(path: Path) -> bool:
    return path.name == "node_modules" or is_virtualenv(path)


def _listed(root: Path, *which: str) -> list[str]:
    return [path.rstrip("/") for path in git(root, "ls-files", "-z", *which).split("\0")[:-1]]


def _export(root: Path, commit: str, folder: Path) -> None:
    """Through an index of our own: `git archive` obeys export-ignore, and a worktree would be registered."""
    folder.mkdir(parents=True, exist_ok=True)
    index = folder / ".agent-evals-index"
    settings = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.hooksPath=/dev/null"]
    env = {"GIT_INDEX_FILE": str(index)}
    git(root, *settings, "read-tree", commit, env=env)
    git(root, *settings, "checkout-index", "--all", "--force", f"--prefix={folder}/", env=env)
    staged = git(root, "ls-files", "-sz", env=env).split("\0")[:-1]
    index.unlink()
    for header, path in (entry.split("\t", 1) for entry in staged if entry.startswith(_SUBMODULE)):
        if (root / path / ".git").exists() and (pinned := resolve(root / path, header.split()[1])):
            _export(root / path, pinned, folder / path)


def _bring(source: Path, target: Path, *, with_code: bool, by_entry: bool = False) -> None:
    """Copies where it can, so that what the agent writes stays out of the user's tree."""
    is_taken = os.path.lexists(target) and not (by_entry and target.is_dir())
    if is_taken or source.name in _CACHES or not os.path.lexists(source) or target.resolve() != target:
        return  # The last: a link in the revision would lead the copy out of its folder.
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.name == "node_modules" and source.is_dir():
        _link_packages(source, target)
    elif is_virtualenv(source):
        target.symlink_to(source)
    elif source.is_symlink():
        link = source.readlink()
        # Git holds a link as written. An ignored one may lead out of the tree, to a `.env` that projects share.
        target.symlink_to(link if by_entry else source.resolve())
    elif by_entry and source.is_dir():
        target.mkdir(exist_ok=True)
        for entry in source.iterdir():
            _bring(entry, target / entry.name, with_code=with_code, by_entry=True)
    elif with_code or is_dotenv(source) or not any(map(_is_code, _files(source))):
        if not by_entry and _is_large(source):
            target.symlink_to(source)
        elif source.is_dir():
            _bring(source, target, with_code=True, by_entry=True)
        elif source.is_file() and os.access(source, os.R_OK):
            shutil.copy2(source, target)


def _link_packages(source: Path, target: Path) -> None:
    """One link for each package: an install then replaces links, and a workspace's own links stay in the revision."""
    target.mkdir(exist_ok=True)
    for entry in source.iterdir():
        copy = target / entry.name
        if entry.name in _CACHES or os.path.lexists(copy):
            continue
        if entry.is_symlink():
            copy.symlink_to(entry.readlink())
        elif entry.is_file():
            shutil.copy2(entry, copy)
        elif entry.name.startswith("@") or entry.name == ".bin":
            _link_packages(entry, copy)
        else:
            copy.symlink_to(entry)


def _files(path: Path) -> Iterator[Path]:
    return (file for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file())


def _is_code(file: Path) -> bool:
    return file.suffix in _CODE or (not file.suffix and bool(file.stat().st_mode & 0o111))


def _is_large(path: Path) -> bool:
    size = 0
    for count, file in enumerate(_files(path)):
        size += file.stat().st_size
        if count >= MOST_COPIED_FILES or size > MOST_COPIED_BYTES:
            return True
    return False
