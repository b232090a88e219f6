"""Real git repositories, loopback servers and the real command, for every test."""

import os
import subprocess

import pytest
from click.testing import CliRunner
from hypothesis import settings

from scanner import log
from scanner.cli import main
from tests.support import Repo, Servers

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    """No test sees a real key, workflow or cache, or another test's secrets."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "GITHUB_", "INPUT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    yield
    for secret in list(log._spellings):
        log.forget(secret)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty repository on `main`, which is also the working directory."""
    root = tmp_path / "repo"
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    monkeypatch.chdir(root)
    return Repo(root)


@pytest.fixture
def serve():
    """serve(app) or serve(handler) gives the address of a loopback server that lives as long as the test."""
    with Servers() as servers:
        yield servers.start


@pytest.fixture
def cli():
    """cli("scan", "--json") runs the command in this process. A traceback fails the test."""
    return lambda *args, **kwargs: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False, **kwargs)
