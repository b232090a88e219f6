import json
from pathlib import Path

import pytest

from scanner.cases import store

AGENT = '''
from typing import Literal
from agents import function_tool

@function_tool
def get_order(order_id: str) -> dict:
    """Look an order up."""

@function_tool
def issue_refund(order_id: str, amount: int, reason: str = "", email: str = "", to: Literal["card", "bank"] = "card"):
    """Refund an order."""
'''


@pytest.fixture
def shop(repo):
    repo.commit({"agent.py": AGENT})
    return repo


@pytest.fixture
def imported(repo, cli, tmp_path):
    """imported(file or records, *flags) gives the output, and every stored case."""

    def run(given, *flags):
        if not isinstance(given, Path):
            text, given = "".join(json.dumps(record) + "\n" for record in given), tmp_path / "log.jsonl"
            given.write_text(text)
        done = cli("import", given, *flags)
        assert done.exit_code == 0, done.output
        files = sorted(repo.root.glob(".agent-evals/cases/*.yaml"))
        return done.output, [case for file in files for case in store.parse(file.read_bytes(), str(file))]

    return run
