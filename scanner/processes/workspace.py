"""One revision, ready to run its own code and not the checkout's."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scanner.errors import TargetError
from scanner.git import Revision
from scanner.log import hide
from scanner.processes.checkout import check_out, holds_own_code, is_dotenv, is_virtualenv
from scanner.processes.child import GRACE_SECONDS, Launch, if_we_die
from scanner.processes.environment import dotenv_settings, inherited, secrets_in
from scanner.processes.tool_errors import ToolErrors
from scanner.resources import TEMPLATES

SHORTEST_UNMISTAKABLE = 16  # A shorter secret, such as `postgres`, is hidden only in the agent's log.
_REMOVE = f'sleep {GRACE_SECONDS + 1}; rm -rf -- "$1"'
_FOLDER_VARIABLES = ("PYTHONPATH", "NODE_PATH", "CLASSPATH", "GITHUB_WORKSPACE")
_UV_FILES = ("pyproject.toml", "uv.lock")


@dataclass(frozen=True)
class Workspace:
    launch: Launch
    dotenv: Mapping[str, str]  # What its `.env` files set.
    tool_errors: ToolErrors
    _checkout: Path
    _strays: Path

    def note_strays(self, places: Iterable[Path]) -> None:
        """In any language, a command may name the user's checkout in place of its own folder."""
        outside = (place for place in places if not place.is_relative_to(self._strays.parent))
        if stray := next((place for place in outside if holds_own_code(self._checkout, place)), None):
            self._strays.write_text(str(stray.relative_to(self._checkout)), errors="replace")

    def stray_import(self) -> str | None:
        """A place in the user's checkout from which one of its processes took code."""
        return self._strays.read_text(errors="replace").partition("\n")[0] if self._strays.exists() else None


@contextmanager
def open_workspace(revision: Revision, env: Mapping[str, str], *, is_head: bool = True) -> Iterator[Workspace]:
    root = revision.root.resolve()
    with (
        tempfile.TemporaryDirectory(prefix="agent-evals-", ignore_cleanup_errors=True) as name,
        if_we_die(_REMOVE, name),
    ):
        scratch = Path(name).resolve()
        folder = scratch / "revision" / root.name  # Some frameworks name the agent after its folder.
        folder.mkdir(parents=True)
        try:
            check_out(revision, folder, is_head=is_head)
        except OSError as error:
            raise TargetError(f"The revision could not be copied to a temporary folder: {error}") from None
        entries = list(_entries(folder))
        child = inherited(env)
        child |= {key: _moved(child[key], root, folder) for key in _FOLDER_VARIABLES if key in child}
        child |= _python(child, root, folder, scratch) | _uv(entries, root, folder, scratch) | {"PWD": str(folder)}
        dotenv = dotenv_settings([entry for entry in entries if is_dotenv(entry) and not _is_example(entry)])
        secrets = {*secrets_in(child), *secrets_in(dotenv)}
        for secret in secrets:
            if len(secret) >= SHORTEST_UNMISTAKABLE:
                hide(secret)
        yield Workspace(
            Launch(folder, child, sorted(secrets)), dotenv, ToolErrors(scratch / "errors"), root, scratch / "strays"
        )


def _entries(folder: Path) -> Iterator[Path]:
    """Those that may be a `.env` or a `.venv`."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "node_modules"]
        yield from (Path(parent, name) for name in (*folders, *names) if "env" in name)


def _is_example(file: Path) -> bool:
    return any(word in file.name for word in ("example", "sample", "template", "dist"))


def _moved(paths: str, root: Path, folder: Path) -> str:
    entries = ((entry, Path(entry)) for entry in paths.split(os.pathsep))
    return os.pathsep.join(
        str(folder / path.resolve().relative_to(root))
        if path.is_absolute() and path.resolve().is_relative_to(root)
        else entry
        for entry, path in entries
    )


def _python(env: Mapping[str, str], root: Path, folder: Path, scratch: Path) -> dict[str, str]:
    """templates/python/sitecustomize.py puts the revision's folders first, in whichever Python the command runs."""
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(TEMPLATES / "python"), env.get("PYTHONPATH")])),
        "AGENT_EVALS_CHECKOUT": str(root),
        "AGENT_EVALS_REVISION": str(folder),
        "AGENT_EVALS_STRAYS": str(scratch / "strays"),
        "PYTHONHASHSEED": "0",  # Tools that pass through a set keep one order, so that requests repeat.
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def _uv(entries: list[Path], root: Path, folder: Path, scratch: Path) -> dict[str, str]:
    """`uv run` would sync the user's own `.venv` to this revision. It is used as it is, or uv builds another."""
    projects = [entry.parent for entry in entries if entry.is_symlink() and is_virtualenv(entry)]
    if not projects:
        return {}
    files = [project.relative_to(folder) / name for project in projects for name in _UV_FILES]
    if all(_content(root / file) == _content(folder / file) for file in files):
        return {"UV_NO_SYNC": "1"}
    return {"UV_PROJECT_ENVIRONMENT": str(scratch / "venv")}


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None
