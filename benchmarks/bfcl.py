"""The tool sets of the Berkeley Function Calling Leaderboard (Apache-2.0), as Contracts."""

import json
from dataclasses import dataclass
from pathlib import Path

from scanner.config.schema import Config
from scanner.effects import with_effect
from scanner.model.contract import Contract, Tool

TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


@dataclass
class ToolSet:
    id: str
    question: str
    answer: str  # The tool that the question needs.
    contract: Contract


def tool_sets(folder: Path) -> list[ToolSet]:
    found = []
    for name in ("BFCL_v4_multiple.json", "BFCL_v4_live_simple.json"):
        answers = {row["id"]: row["ground_truth"][0] for row in rows(folder / "possible_answer" / name)}
        for row in rows(folder / name):
            tools = [with_effect(Tool(**json_schema(function)), Config()) for function in row["function"]]
            question = row["question"][0][-1]["content"]
            found.append(ToolSet(row["id"], question, next(iter(answers[row["id"]])), Contract(tools=tools)))
    return found


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def json_schema(value):
    """BFCL writes Python's type names."""
    if not isinstance(value, dict):
        return value
    return {
        key: TYPES.get(item, item) if key == "type" and isinstance(item, str) else json_schema(item)
        for key, item in value.items()
    }
