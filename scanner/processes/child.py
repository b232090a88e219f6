"""A process group that ends when we do, however we do."""

import asyncio
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from scanner.errors import TargetError
from scanner.log import COLOUR, REDACTED, redact

GRACE_SECONDS = 3  # Between SIGTERM and SIGKILL.
LONGEST_LINE = 16 * 2**20  # That a piped child may write.
TAIL_BYTES, TAIL_LINES, TAIL_WIDTH = 2**16, 15, 300
# The group, and the groups that its members started.
_END_GROUPS = f"""
groups=$(ps -A -o pid= -o ppid= -o pgid= | awk -v group="$1" '
  {{ parent[$1] = $2; of[$1] = $3 }}
  END {{ for (pid in of) for (up = pid; up + 0 > 1; up = parent[up]) if (of[up] == group) print of[pid] }}')
groups=$(printf '%s\\n' "$1" $groups | sort -u)
for group in $groups; do kill -TERM -"$group"; done; sleep {GRACE_SECONDS}
for group in $groups; do kill -KILL -"$group"; done
"""


@dataclass(frozen=True)
class Launch:
    """Where a revision's commands run, and with what."""

    folder: Path
    env: Mapping[str, str]
    secrets: Sequence[str] = ()  # The agent's own, which its log may repeat.


@dataclass
class Child:
    process: asyncio.subprocess.Process
    _log: IO[bytes]
    _secrets: Sequence[str]

    @property
    def has_survivors(self) -> bool:
        return any(map(_is_alive, _family(self.process)))

    def places(self) -> Iterator[Path]:
        """The folders that its processes run in, and the absolute paths in their commands."""
        for member in _family(self.process):
            with suppress(OSError, psutil.Error):
                yield from (path for path in map(Path, [member.cwd(), *member.cmdline()]) if path.is_absolute())

    def log_tail(self) -> str:
        """The last lines that it printed, redacted."""
        start = max(0, os.fstat(self._log.fileno()).st_size - TAIL_BYTES)
        text = os.pread(self._log.fileno(), TAIL_BYTES, start).decode(errors="replace")
        text = redact(COLOUR.sub("", text.partition("\n")[2] if start else text))  # A cut line may hold half a secret.
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, REDACTED)
        lines = [line.rstrip()[:TAIL_WIDTH] for line in text.splitlines() if line.strip()]
        return "\n".join(lines[-TAIL_LINES:])


@asynccontextmanager
async def spawn(command: str | Sequence[str], launch: Launch, *, piped: bool = False) -> AsyncIterator[Child]:
    """Text is run by the shell, and a list as it stands. With `piped`, only standard error goes to the log."""
    argv = [shutil.which("bash") or "sh", "-c", command] if isinstance(command, str) else command
    with tempfile.TemporaryFile("a+b") as log:
        try:
            process = await asyncio.create_subprocess_exec(
                *argv,
                cwd=launch.folder,
                env=launch.env,
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else log,
                stderr=log,
                limit=LONGEST_LINE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise TargetError(f"`{argv[0]}` could not be run ({cause}). Check the target's command.") from None
        with if_we_die(_END_GROUPS, str(process.pid)):
            try:
                yield Child(process, log, launch.secrets)
            finally:
                await _end(process)


@contextmanager
def if_we_die(script: str, argument: str) -> Iterator[None]:
    """Runs a shell script should we be killed inside the block: the pipe that its shell waits on then closes."""
    watcher = subprocess.Popen(
        ["/bin/sh", "-c", f"read -r _ || {{ {script}\n}}", "sh", argument],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        start_new_session=True,
    )
    try:
        yield
    finally:
        watcher.communicate(b"\n")


async def _end(process: asyncio.subprocess.Process) -> None:
    family = _family(process)
    try:
        _signal(process.pid, family, signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        while any(map(_is_alive, family)) and time.monotonic() < deadline:
            await asyncio.sleep(0.01)
    finally:
        _signal(process.pid, family, signal.SIGKILL)
    if process.stdin:
        process.stdin.close()
    with suppress(TimeoutError):  # `wait` also waits for pipes, which a process that left the family may hold.
        await asyncio.wait_for(process.wait(), 1)


def _family(process: asyncio.subprocess.Process) -> set[psutil.Process]:
    """The group, and what its members started in groups of their own."""
    family: set[psutil.Process] = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == process.pid and (member := psutil.Process(pid)) not in family:
                family.update([member, *member.children(recursive=True)])
    return family


def _signal(group: int, family: set[psutil.Process], number: signal.Signals) -> None:
    for member in family:
        with suppress(OSError, psutil.Error):
            if os.getpgid(member.pid) != group:  # Servers take a second SIGTERM as an order to skip their cleanup.
                member.send_signal(number)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _is_alive(member: psutil.Process) -> bool:
    try:
        return member.is_running() and member.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
