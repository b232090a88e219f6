"""Definitions that are spread over constants, files, loops, wrappers and classes."""

import pytest

from tests.extract.python.support import outline, scan, scan_apart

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
    "edited-by-a-subclass": (
        """
        from google.adk.tools import FunctionTool
        class Bound(FunctionTool):
            def __init__(self, f):
                super().__init__(func=f)
                self._ignore_params.append("db")
                self.name = "give_back"
        def refund(id, db): ...
        Bound(refund)
        """,
        ["give_back(id)"],
    ),
    "subclass-inside-the-framework": (
        {
            "src/google/adk/base.py": "class FunctionTool:\n    def __init__(self, func): ...",
            "src/google/adk/shop.py": "from .base import FunctionTool\nclass Bound(FunctionTool):\n"
            "    def __init__(self, func):\n        super().__init__(func)\n        self._ignore_params.append('db')\n"
            "def refund(id, db): ...\nBound(func=refund)  # google.adk",
        },
        ["refund(id)"],
    ),
    "renamed-afterwards": (
        "import copy\nfrom langchain_core.tools import tool\ndef refund(id): ...\nmade = tool(refund)\n"
        "made.name = 'give_back'\nother = copy.copy(made)\nother.name = 'copy'",
        ["give_back(id)"],
    ),
    "edited-schema": (
        """
        from mcp.types import Tool
        from pydantic import BaseModel, ConfigDict
        from pydantic.alias_generators import to_camel
        class Order(BaseModel):
            model_config = ConfigDict(alias_generator=to_camel)
            order_id: str
        Tool(name="a", inputSchema={**Order.model_json_schema(), "additionalProperties": False})
        Tool(name="b", inputSchema={"properties": Order.model_json_schema()["properties"]})
        """,
        ["a(orderId)", "b(orderId?)"],
    ),
    "fixed-only-if-given": (
        SERVER
        + """
from functools import partial
UNSET = object()
def refund(id, reason=""): ...
def add(reason=UNSET):
    fixed = {}
    if reason is not UNSET:
        fixed["reason"] = reason
    mcp.tool(partial(refund, **fixed))
""",
        ["refund(id, reason?)"],
    ),
    "records-and-enums": (
        SERVER
        + """
import dataclasses, enum
class Name(enum.Enum):
    BACK = "give_back"
@dataclasses.dataclass
class Entry:
    name: str
    run: object = None
def refund(id): ...
entry = dataclasses.replace(Entry("give_back"), run=refund)
mcp.tool(entry.run, name=Name(entry.name).value)
""",
        ["give_back(id)"],
    ),
    "declared-by-a-toolset": (
        "from pydantic_ai.tools import ToolDefinition\n"
        "ToolDefinition(name='refund', parameters_json_schema={'properties': {'id': {}}})",
        ["refund(id?)"],
    ),
    "runnable": (
        "from langchain_core.runnables import RunnableLambda\nclass Order:\n    id: str\n"
        "RunnableLambda(print).as_tool(Order, name='refund')",
        ["refund(id)"],
    ),
    "named-context": ("from strands import tool\n@tool(context='call')\ndef refund(id, call): ...", ["refund(id)"]),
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
    "prefixed-toolsets": (
        {
            "kits.py": "from pydantic_ai import FunctionToolset, Tool\ndef now(): ...\ndef later(): ...\n"
            "clock, sky = FunctionToolset([now, Tool(later)]), FunctionToolset()\n@sky.tool_plain\ndef rain(): ...",
            "app.py": "from pydantic_ai import Agent, PrefixedToolset\nfrom kits import clock, sky\n"
            "Agent('m', toolsets=[PrefixedToolset(clock, 'utc'), sky.prefixed('uk').prefixed('v1')])",
        },
        ["utc_later()", "utc_now()", "v1_uk_rain()"],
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
    "newer-syntax-over-lines": (
        SERVER + "@mcp.tool\ndef refund(id):\n    return (\n        f\"{'\\n'.join(id)}\"\n        '.'\n    )",
        ["refund(id)"],
    ),
    "lone-cr": (
        {"app.py": (SERVER + "@mcp.tool\ndef refund(id): ...").replace("\n", "\r").encode()},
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
    "attribute-from-itself": ("def f(): 'a {x}'\nf.__doc__ = f.__doc__.format(x=1)\nD = f.__doc__", "a 1"),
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
    "one-caller-unknown": {
        "core.py": SERVER + "def expose(f):\n    mcp.tool(f)",
        "app.py": "from core import expose\ndef refund(): ...\ndef a(): expose(refund)\ndef b(x): expose(x.load())",
    },
    "gap-in-a-model": "from mcp.types import Tool\nfrom pydantic import BaseModel, RootModel\n"
    "from vendor import Money\nclass Tags(RootModel):\n    root: list[str]\n"
    "class Order(BaseModel):\n    total: Money\n    tags: Tags\n"
    "Tool(name='refund', inputSchema=Order.model_json_schema())",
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


def test_an_agent_binds_the_prefixed_names(scanned):
    [agent] = scanned["prefixed-toolsets"].agents
    assert (agent.tools, agent.partial) == (["utc_now", "utc_later", "v1_uk_rain"], False)


def test_one_resolved_caller_does_not_hide_another(scanned):
    contract = scanned["one-caller-unknown"]
    assert outline(contract) == ["refund()"]
    assert [item.line for item in contract.unresolved] == [4]


def test_a_models_schema_keeps_its_gaps(scanned):
    contract = scanned["gap-in-a-model"]
    assert contract.tools[0].properties == {"total": {}, "tags": {"type": "array", "items": {"type": "string"}}}
    assert contract.tools[0].partial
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


def test_a_home_made_schema_builder_gives_each_parameter_its_own_type(tmp_path):
    source = """
    import inspect
    from mcp.types import Tool
    def schema_of(f):
        properties, required = {}, []
        for name, parameter in inspect.signature(f).parameters.items():
            kind = "string"
            if parameter.annotation == int:
                kind = "integer"
            elif parameter.annotation is bool:
                kind = "boolean"
            properties[name] = {"type": kind}
            if parameter.default == inspect.Parameter.empty:
                required.append(name)
        return {"type": "object", "properties": properties, "required": required}
    def edit(path: str, line: int, note: str | None = None, is_dry: bool = False): ...
    TOOL = Tool(name="edit", description="Edit a file.", inputSchema=schema_of(edit))
    """
    [tool] = scan(tmp_path, {"app.py": source}).tools
    kinds = {name: shape["type"] for name, shape in tool.properties.items()}
    assert kinds == {"path": "string", "line": "integer", "note": "string", "is_dry": "boolean"}
    assert tool.required == ["path", "line"]
