import json
from functools import partial

import pytest

from tests.gate import shop


@pytest.fixture
def agent(serve):
    return partial(shop.Agent, serve)


@pytest.fixture
def ask(cli):
    """The JSON report of a command, with its exit code, and each committed case's result by name."""

    def ask(*args):
        done = cli(*args, "--json")
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        by_name = {r["case"]: r for r in report["results"] if r["definition"].get("origin") != "proposed"}
        return report | {"exit": done.exit_code, "status": report["gate"]["status"], "by_name": by_name}

    return ask


@pytest.fixture
def check(repo, ask):
    """check(head files, *flags, base=extra base files) commits both revisions and runs the job."""

    def check(head, *flags, base=None):
        start = repo.commit(shop.files() | (base or {}))
        repo.commit(head)
        return ask("check", "--base", start, *flags)

    return check
