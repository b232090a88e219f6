"""Start the servers in servers/, each on its own framework and in a process of its own."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

SERVERS = Path(__file__).with_name("servers")
BIN = SERVERS.parents[2] / ".venv-targets/bin"
OFFLINE = {"LANGSMITH_TRACING": "false", "LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "1"}
LANGGRAPH = {
    "langgraph": [BIN / "langgraph", "dev", "--no-reload", "--n-jobs-per-worker", "8"],
    "langgraph_js": [SERVERS / "node_modules/.bin/langgraphjs", "dev", "--config", "langgraph_js.json"],
}


def copy_servers(folder):
    shutil.copytree(SERVERS, folder, ignore=shutil.ignore_patterns("node_modules", "__pycache__"), dirs_exist_ok=True)
    Path(folder, "node_modules").symlink_to(SERVERS / "node_modules")


@contextmanager
def running(name, model_url=""):
    with TemporaryDirectory() as copy:  # Some keep their threads beside their code.
        copy_servers(copy)
        with running_in(copy, name, model_url) as url:
            yield url


@contextmanager
def running_in(folder, name, model_url=""):
    env = os.environ | OFFLINE | {"MODEL_URL": model_url}
    if name not in LANGGRAPH:
        command = ["node", "vercel.js"] if name == "vercel_ai" else [BIN / "python", "serve.py", name]
        with _process(command, folder, env, stdout=subprocess.PIPE) as process:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}"
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*LANGGRAPH[name], "--no-browser", "--host", "127.0.0.1", "--port", str(port)]
    with _process(command, folder, env, stdout=subprocess.DEVNULL) as process:
        while not _is_up(f"http://127.0.0.1:{port}/ok"):
            assert process.poll() is None
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"


def _is_up(url):
    try:
        return urlopen(url).close() is None
    except OSError:
        return False


@contextmanager
def _process(command, folder, env, stdout):
    with subprocess.Popen(command, cwd=folder, stdout=stdout, env=env, process_group=0) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)
