"""Which edits reach a tool's implementation digest."""

import pytest

from tests.extract.python.support import scan_apart

PROJECT = {
    "app.py": """
from mcp.server.fastmcp import FastMCP
from mcp.types import Tool
import money
mcp = FastMCP("shop")

@mcp.tool()
def refund(amount: float):
    '''Refund.'''
    total = money.with_fee(amount)
    return total

def register_late():
    @mcp.tool()
    def late():
        return "eventually"

EVERYTHING = [refund, register_late]

@mcp.tool()
def delegate():
    return len(EVERYTHING)

@mcp.tool()
def refund_twice():
    return refund(1) + refund(1)

class Bank:
    def __init__(self):
        self.host = "bank"
    def pay(self):
        return self._post("payments")
    def statement(self):
        return "monthly"
    def _post(self, path):
        return "POST", self.host, path

def bank():
    return Bank()

@mcp.tool()
def pay():
    return bank().pay()

@mcp.tool()
def anything(action):
    return getattr(bank(), action)()

class Stock:
    def __init__(self):
        self.limit = 10
        mcp.add_tool(self.count)
    def count(self):
        return self._shelves()[: self.limit]
    def _shelves(self):
        return ["north"]

DECLARED = [Tool(name=name, inputSchema={}) for name in ("open", "close")]

@server.call_tool()
def call(name):
    if name == "open":
        result = "opened"
        return result
    match name:
        case "close":
            result = money.with_fee(0)
            return result
""",
    "money.py": "FEE = 2\nUNUSED = 3\ndef with_fee(amount):\n    return amount + FEE\n",
}
TOOLS = {"refund", "refund_twice", "late", "delegate", "pay", "anything", "count", "open", "close"}
EDITS = {
    "comment": ("return total", "return (total)  # Done.", set()),
    "docstring": ("Refund.", "Give back.", set()),
    "local-name": ("total", "owed", set()),
    "helper-name": ("with_fee", "plus_fee", set()),
    "constant-name": ("FEE", "CHARGE", set()),
    "unused-constant": ("UNUSED = 3", "UNUSED = 4", set()),
    "body": ("return total", "return -total", {"refund", "refund_twice"}),
    "constant-behind-a-helper": ("FEE = 2", "FEE = 5", {"refund", "refund_twice", "close"}),
    "method": ("north", "south", {"count"}),
    "attribute": ("limit = 10", "limit = 20", {"count"}),
    "tool-in-a-registry": ("eventually", "never", {"late"}),
    "method-of-a-client": ("POST", "PUT", {"pay", "anything"}),
    "other-method-of-a-client": ("monthly", "weekly", {"anything"}),
    "constructor-of-a-client": ('"bank"', '"broker"', {"pay", "anything"}),
    "branch": ("opened", "ajar", {"open"}),
}


@pytest.fixture(scope="module")
def digests(tmp_path_factory):
    projects = {
        name: {path: source.replace(old, new) for path, source in PROJECT.items()}
        for name, (old, new, _) in EDITS.items()
    }
    scanned = scan_apart(tmp_path_factory.mktemp("digests"), projects | {"original": PROJECT})
    return {name: {tool.name: tool.implementation for tool in each.tools} for name, each in scanned.items()}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_reaches_only_the_tools_that_run_it(edit, digests):
    assert digests[edit].keys() == TOOLS
    assert {name for name, digest in digests[edit].items() if digest != digests["original"][name]} == EDITS[edit][2]
