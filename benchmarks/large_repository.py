"""A made-up agent repository of any size: `python -m benchmarks.large_repository FOLDER [TOOLS] [LINES]`."""

import subprocess
import sys
from pathlib import Path

from tests.support import Repo

TOOLS_PER_FILE = 10
LINES_PER_FILE = 400
VERBS = ["get", "list", "search", "find", "check", "create", "update", "cancel", "archive", "export"]
KINDS = [
    "order",
    "invoice",
    "refund",
    "parcel",
    "coupon",
    "ticket",
    "account",
    "address",
    "payment",
    "review",
    "product",
    "basket",
    "plan",
    "gift",
    "quote",
]
AREAS = "retail trade outlet partner online mobile export rental repair auction".split()  # noqa: SIM905

MODELS = """\
from typing import Literal

from pydantic import BaseModel, Field


class Filter(BaseModel):
    status: Literal["open", "closed"] = Field("open", description="Which ones to include.")
    limit: int = 20
"""
TOOL = '''

@function_tool
def {verb}_{thing}({thing}_id: str, where: Filter | None = None) -> str:
    """{Verb} a customer's {words}.

    Args:
        {thing}_id: The id of the {words}.
        where: Narrows the result.
    """
    return call("{verb}", {thing}_id, where)
'''
AGENT = """
agent = Agent(
    name="support",
    model="gpt-4.1-mini",
    instructions="Help customers with their accounts. Confirm before you change anything.",
    tools=[{tools}],
)
"""
FILLER = """\
def step_{number}(rows, factor):
    total = 0
    for row in rows:
        if row.amount > {number}:
            total += row.amount * factor
    return total


"""


def things(tools):
    """One for each file of tools: `retail_order`, `retail_invoice`, and so on."""
    for number in range(tools // TOOLS_PER_FILE):
        rest, kind = divmod(number, len(KINDS))
        series, area = divmod(rest, len(AREAS))
        yield f"{AREAS[area]}{series or ''}_{KINDS[kind]}"


def files(tools=300, lines=200_000):
    """Tools under app/tools/, bound in app/agent.py. Nothing of the agent imports backend/."""
    made = {
        "README.md": "# Shop\n",
        "app/__init__.py": "",
        "app/models.py": MODELS,
        "app/client.py": 'def call(action, key, where):\n    return f"{action} {key} {where}"\n',
        "app/tools/__init__.py": "",
    }
    imports = "from agents import function_tool\n\nfrom app.client import call\nfrom app.models import Filter\n"
    for thing in things(tools):
        words = thing.replace("_", " ")
        bodies = (TOOL.format(verb=verb, Verb=verb.title(), thing=thing, words=words) for verb in VERBS)
        made[f"app/tools/{thing}.py"] = imports + "".join(bodies)
    modules = "".join(f"from app.tools import {thing}\n" for thing in things(tools))
    bound = ", ".join(f"{thing}.{verb}_{thing}" for thing in things(tools) for verb in VERBS)
    made["app/agent.py"] = f"from agents import Agent\n\n{modules}{AGENT.format(tools=bound)}"
    missing = lines - sum(text.count("\n") for text in made.values())
    steps = LINES_PER_FILE // FILLER.count("\n")
    for module in range(-(-missing // LINES_PER_FILE)):
        text = "".join(FILLER.format(number=module * steps + step) for step in range(steps))
        made[f"backend/part_{module // 25}/module_{module}.py"] = text
    return made


def create(root, tools=300, lines=200_000):
    """A repository with one commit on `main`."""
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    repo = Repo(Path(root))
    repo.commit(files(tools, lines))
    return repo


if __name__ == "__main__":
    create(sys.argv[1], *map(int, sys.argv[2:]))
