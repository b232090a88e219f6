"""The `start` command: an agent that listens on the port that we give it."""

import asyncio
import socket
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from scanner.errors import TargetError
from scanner.processes.child import Child, Launch, spawn

_LOOPBACK = {"127.0.0.1": "127.0.0.1", "::1": "[::1]"}  # Node binds `localhost` to the second.


class StartError(TargetError):
    def __init__(self, message: str, log: str) -> None:
        super().__init__(message)
        self.log = log  # Its last lines, redacted.


@dataclass(frozen=True)
class Server:
    address: str
    child: Child


@asynccontextmanager
async def start_server(
    command: str, launch: Launch, seconds: float, stop: threading.Event | None = None
) -> AsyncIterator[Server]:
    """Raises StartError unless it listens within `seconds`."""
    port = free_port()
    async with spawn(command, replace(launch, env={**launch.env, "PORT": str(port)})) as child:
        deadline = time.monotonic() + seconds
        while not (host := await _listener(port)):
            # A command that ends well may have left its server in the background.
            if (code := child.process.returncode) or (code == 0 and not child.has_survivors):
                message = f"The `start` command ended with exit code {code} before it listened on `$PORT`."
                raise StartError(message, child.log_tail())
            if stop and stop.is_set():
                raise StartError("The run was interrupted while the agent was starting. Run it again.", "")
            if time.monotonic() > deadline:
                raise StartError(
                    f"The `start` command did not listen on `$PORT` within {seconds:g} s. "
                    "Pass it that port, or raise `run.start_seconds`.",
                    child.log_tail(),
                )
            await asyncio.sleep(0.03)
        yield Server(f"http://{host}:{port}", child)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return int(holder.getsockname()[1])


async def _listener(port: int) -> str | None:
    for host, in_url in _LOOPBACK.items():
        try:
            _, writer = await asyncio.open_connection(host, port)
        except OSError:
            continue
        writer.close()
        return in_url
    return None
