"""Definitions that are spread over constants, files, loops, wrappers and classes."""

import pytest

from tests.extract.python.support import outline, scan_apart

SERVER = "from fastmcp import FastMCP\nmcp = FastMCP('shop')\n"
REGISTERED = {
    "loop-over-a-table": (
        {
            "app.py": SERVER + "import orders\nfor f, name in orders.table():\n    mcp.tool(name=name.lower())(f)",
            "orders.py": "def refund(id): ...\ndef ship(city=''): ...\ndef table(): return (refund, 'A'), (ship, 'B')",
        },
        ["a(id)", "b(city?)"],
    ),
    "wrapper-in-another-file": (
        {
            "core.py": SERVER + "def expose(prefix):\n    return lambda f: mcp.tool(f, name=f'{prefix}_{f.__name__}')",
            "orders.py": "from core import expose\n@expose('order')\ndef refund(id): ...",
        },
        ["order_refund(id)"],
    ),
    "registry": (
        {
            "app.py": SERVER + "from registry import ALL\nfor f in ALL:\n    mcp.tool(f)",
            "registry.py": "ALL = []\ndef register(f):\n    ALL.append(f)\n    return f",
            "orders.py": "from registry import register\n@register\ndef refund(id): ...",
        },
        ["refund(id)"],
    ),
    "chosen-at-run-time": (
        SERVER + "def refund(id): ...\ndef ship(): ...\nAREAS = {'a': [(refund, 1, 2)], 'b': [(ship, 3)]}\n"
        "def main(areas):\n    for area in areas:\n        for f, *_ in AREAS[area]:\n            mcp.tool(f)",
        ["refund(id)", "ship()"],
    ),
    "untyped-server": ("def register(server):\n    @server.tool()\n    def refund(id): ...", ["refund(id)"]),
    "switched-off": (
        SERVER + "def add(writes=False):\n    if writes:\n        @mcp.tool\n        def refund(id): ...\nadd()",
        ["refund(id)"],
    ),
    "partial": (
        SERVER + "from functools import partial\ndef refund(db, id, user): ...\nmcp.tool(partial(refund, 1, user=2))",
        ["refund(id)"],
    ),
    "injected-argument": (
        SERVER
        + """
import functools, inspect
def with_db(f):
    @functools.wraps(f)
    def wrapper(*args, **kwargs): ...
    signature = inspect.signature(f)
    wrapper.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
    return wrapper
@mcp.tool
@with_db
def refund(db, id): ...
""",
        ["refund(id)"],
    ),
    "subclass-of-a-constructor": (
        "from google.adk.tools import FunctionTool\nclass Refund(FunctionTool):\n"
        "    def __init__(self): super().__init__(self.refund)\n    def refund(self, id): ...",
        ["refund(id)"],
    ),
    "mounts": (
        {
            "shop/__init__.py": "",
            "shop/sub.py": SERVER,
            "shop/orders.py": "from .sub import mcp\n@mcp.tool\ndef refund(id): ...",
            "shop/app.py": SERVER + "from . import sub\nmcp.mount(sub.mcp, prefix='orders')\n"
            "top = FastMCP()\ntop.mount('v1', mcp)",
        },
        ["v1_orders_refund(id)"],
    ),
    "re-exported-decorator": (
        {
            "src/kit/__init__.py": "from .compat import *",
            "src/kit/compat.py": "from langchain_core.tools import tool as as_tool",
            "app.py": "import kit\n@kit.as_tool\ndef refund(id): ...",
        },
        ["refund(id)"],
    ),
    "base-class-in-another-file": (
        {
            "base.py": "from mcp.types import Tool\nclass Handler:\n"
            "    def describe(self): return Tool(name=self.name, inputSchema=self.schema())",
            "orders.py": "from base import Handler\nclass Refund(Handler):\n    name = 'refund'\n"
            "    def schema(self): return {'properties': {'id': {}}}",
        },
        ["refund(id?)"],
    ),
    "import-cycle": (
        {"app.py": SERVER + "from b import X\n@mcp.tool\ndef refund(id: X): ...", "b.py": "from app import X"},
        ["refund(id)"],
    ),
    "newer-syntax": (
        SERVER + 'type Id = str\n@mcp.tool\ndef refund[T](id: Id):\n    return f"{id["a"]}"',
        ["refund(id)"],
    ),
    "bom-and-crlf": (
        {"app.py": b"\xef\xbb\xbf" + (SERVER + "@mcp.tool\ndef refund(id): ...").replace("\n", "\r\n").encode()},
        ["refund(id)"],
    ),
}
DESCRIBED = {
    "sum": ("A = 'a'\nA += 'b'\nD = A + f'{1 + 2}' + '%s!' % A", "ab3ab!"),
    "rebinding": ("A = 'first'\nD = A\nA = 'second'", "first"),
    "join": (
        "from enum import Enum\nclass E(Enum):\n    A = 'a'\n    B = 'b'\nD = ', '.join(e.value for e in E)",
        "a, b",
    ),
    "dedent": ("import textwrap\nD = textwrap.dedent('''\n    a {x}\n''').strip().format(x=1)", "a 1"),
    "setting": ("import os\nD = os.getenv('TEXT', 'default')", "default"),
    "hole": ("import datetime\nanything = datetime.date.today()\nD = f'As of {anything}.'", "As of {today}."),
    "function": ("def d(x, y='b'):\n    if not x:\n        return 'none'\n    return x + y\nD = d('a')", "ab"),
    "doubling": ("D = 'ab'\nfor _ in range(30):\n    D = D + D", None),
    "recursion": ("def d(): return d() + d()\nD = d()", None),
    "endless": ("D = ''\nwhile True:\n    D += 'a'", None),
}
OTHERS = {
    "unknown": SERVER + "from vendor import Money, load\n@mcp.tool\ndef refund(amount: Money): ...\nmcp.tool(load())",
    "broken-import": {
        "app.py": SERVER + "from models import Order\n@mcp.tool\ndef refund(order: Order): ...",
        "models.py": "class Order(:",
    },
    "recursive-model": SERVER + "from pydantic import BaseModel\nclass Node(BaseModel):\n    below: list['Node']\n"
    "@mcp.tool\ndef plant(tree: Node): ...",
    "multiplying-models": SERVER
    + "class M0: x: int\n"
    + "".join(f"class M{n + 1}:\n    a: M{n}\n    b: M{n}\n" for n in range(40))
    + "@mcp.tool\ndef big(m: M40): ...",
    "annotations": SERVER + "from mcp.types import ToolAnnotations\nREAD = ToolAnnotations(read_only_hint=True)\n"
    "@mcp.tool(annotations=READ)\ndef refund(): ...",
}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    projects = {name: source for name, (source, _) in REGISTERED.items()} | OTHERS
    for name, (source, _) in DESCRIBED.items():
        projects[name] = f"{SERVER}{source}\n@mcp.tool(description=D)\ndef refund(): ..."
    return scan_apart(tmp_path_factory.mktemp("evaluator"), projects)


@pytest.mark.parametrize("name", REGISTERED)
def test_registrations_are_followed(name, scanned):
    assert outline(scanned[name]) == REGISTERED[name][1]
    assert name == "import-cycle" or not scanned[name].unresolved


@pytest.mark.parametrize("name", DESCRIBED)
def test_text_is_worked_out_within_bounds(name, scanned):
    [tool] = scanned[name].tools
    assert DESCRIBED[name][1] in (tool.description, None)
    assert len(tool.description) <= 1_000_000


def test_what_cannot_be_told_is_listed(scanned):
    contract = scanned["unknown"]
    assert [(tool.properties, tool.partial) for tool in contract.tools] == [({"amount": {}}, True)]
    assert [item.line for item in contract.unresolved] == [5, 6]
    assert "`Money`" in contract.unresolved[0].reason


def test_a_broken_import_is_unreadable_and_its_users_partial(scanned):
    contract = scanned["broken-import"]
    assert contract.unreadable == ["broken-import/models.py"]
    assert [tool.partial for tool in contract.tools] == [True]


def test_a_recursive_model_keeps_a_reference(scanned):
    [tool] = scanned["recursive-model"].tools
    assert tool.properties["tree"]["properties"]["below"]["items"] == {"$ref": "#/$defs/Node"}
    assert tool.parameters["$defs"]["Node"]["required"] == ["below"]


def test_models_that_multiply_are_cut_short(scanned):
    assert [tool.partial for tool in scanned["multiplying-models"].tools] == [True]


def test_annotations_take_the_protocols_spelling(scanned):
    assert scanned["annotations"].tools[0].annotations == {"readOnlyHint": True}
