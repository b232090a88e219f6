import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from scanner.errors import TargetError
from scanner.processes.child import Launch, spawn
from scanner.processes.server import StartError, start_server

# A server, a helper that ignores SIGTERM, and another in a session of its own.
FAMILY = f"""
sh -c 'trap "" TERM; echo $$ >> pids; while :; do sleep 1; done' &
setsid sh -c 'echo $$ >> pids; exec sleep 600' &
echo $$ >> pids; exec {sys.executable} -m http.server --bind 127.0.0.1 $PORT
"""


def alive(folder):
    pids = [int(pid) for pid in (folder / "pids").read_text().split()]
    return [pid for pid in pids if psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE]


def until(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


async def test_the_whole_family_ends_with_the_block(tmp_path, monkeypatch):
    monkeypatch.setattr("scanner.processes.child.GRACE_SECONDS", 0.3)
    async with start_server(FAMILY, Launch(tmp_path, os.environ), 30):
        assert len(alive(tmp_path)) == 3
    assert until(lambda: not alive(tmp_path))


async def test_sigterm_comes_first(tmp_path):
    script = "trap 'echo tidy > ended; exit' TERM; echo ready; sleep 600 & wait"
    async with spawn(script, Launch(tmp_path, os.environ), piped=True) as child:
        await child.process.stdout.readline()
    assert (tmp_path / "ended").read_text() == "tidy\n"


def test_nothing_outlives_our_being_killed(repo, tmp_path):
    repo.commit({"agent.txt": "one"})
    program = f"""
import asyncio, os, pathlib
from scanner.git import Folder
from scanner.processes.server import start_server
from scanner.processes.workspace import open_workspace
async def main():
    with open_workspace(Folder(pathlib.Path.cwd()), os.environ) as workspace:
        async with start_server({f"cd {tmp_path}{FAMILY}"!r}, workspace.launch, 30):
            print(workspace.launch.folder, flush=True)
            await asyncio.sleep(600)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as ours:
        folder = ours.stdout.readline().strip()
        assert len(alive(tmp_path)) == 3
        ours.send_signal(signal.SIGKILL)
    assert until(lambda: not alive(tmp_path))
    assert until(lambda: not os.path.lexists(folder))


async def test_a_failed_start_gives_the_end_of_its_log_without_secrets(tmp_path):
    launch = Launch(tmp_path, os.environ, ["hunter2"])
    with pytest.raises(StartError, match="exit code 7") as failure:
        async with start_server("seq 1000; printf '\\033[31mlogin failed for hunter2\\n' >&2; exit 7", launch, 30):
            pass
    assert failure.value.log.splitlines()[-2:] == ["1000", "login failed for [redacted]"]
    assert len(failure.value.log.splitlines()) < 20


async def test_a_command_that_never_listens_is_ended(tmp_path):
    with pytest.raises(StartError, match=r"did not listen on `\$PORT`"):
        async with start_server("echo $$ > pids; exec sleep 600", Launch(tmp_path, os.environ), 0.5):
            pass
    assert not alive(tmp_path)


async def test_a_server_may_be_left_in_the_background(tmp_path):
    command = f"{sys.executable} -m http.server --bind 127.0.0.1 $PORT & echo $! > pids"
    async with start_server(command, Launch(tmp_path, os.environ), 30):
        assert alive(tmp_path)
    assert not alive(tmp_path)


async def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(TargetError, match="`no-such-agent` could not be run"):
        async with spawn(["no-such-agent"], Launch(tmp_path, os.environ)):
            pass
