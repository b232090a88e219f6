"""For each rule, source that it must read as tools and source that it must not."""

import pytest

from tests.extract.python.support import outline, scan_apart

MATCHING = {
    "crewai": (
        '''
        from crewai.tools import BaseTool, tool
        from pydantic import BaseModel, Field

        class Query(BaseModel):
            text: str
            limit: int = 5

        class Search(BaseTool):
            name: str = Field(default="Search the shop")
            description: str = "Search."
            args_schema: type[BaseModel] = Query
            def _run(self, **given): ...

        @tool("Refund an order")
        def refund(order_id: str):
            """Refund."""
        ''',
        ["Refund an order(order_id)", "Search the shop(text, limit?)"],
    ),
    "google-adk": (
        """
        from google.adk.agents import Agent
        from google.adk.tools import FunctionTool, ToolContext, google_search

        def refund(order_id: str, tool_context): ...
        def ship(city: str, context: ToolContext, express: bool = False): ...
        def helper(x): ...
        root_agent = Agent(name="shop", tools=[refund, FunctionTool(func=ship), google_search])

        from google.genai.types import FunctionDeclaration, Schema, Type
        SKU = {"sku": Schema(type="STRING")}
        FunctionDeclaration(name="stock", parameters=Schema(type=Type.OBJECT, properties=SKU))
        """,
        ["refund(order_id)", "ship(city, express?)", "stock(sku?)"],
    ),
    "llamaindex": (
        """
        from llama_index.core.tools import FunctionTool, QueryEngineTool, ToolMetadata
        from llama_index.core.tools.tool_spec.base import BaseToolSpec

        class Shop(BaseToolSpec):
            spec_functions = ["refund", ("stock", "astock")]
            def refund(self, order_id: str): ...
            def stock(self, sku: str = ""): ...
            def unlisted(self): ...

        def ship(city: str): ...
        FunctionTool.from_defaults(ship, name="send")
        QueryEngineTool(engine, metadata=ToolMetadata(name="manual", description="The manual."))
        """,
        ["manual(input)", "refund(order_id)", "send(city)", "stock(sku?)"],
    ),
    "strands": (
        """
        from strands import tool

        class Shop:
            @tool(name="refund")
            def give_back(self, order_id: str, agent=None): ...

        TOOL_SPEC = {"name": "stock", "description": "Count.", "inputSchema": {"json": {
            "type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}}}
        """,
        ["refund(order_id)", "stock(sku)"],
    ),
    "autogen": (
        """
        from autogen_agentchat.agents import AssistantAgent
        from autogen_core import CancellationToken
        from autogen_core.tools import BaseTool, FunctionTool
        from pydantic import BaseModel

        class Query(BaseModel):
            text: str

        class Search(BaseTool[Query, str]):
            def __init__(self):
                super().__init__(Query, str, "search", "Search.")
            async def run(self, args, cancellation_token): ...

        def refund(order_id: str, cancellation_token: CancellationToken): ...
        def ship(city: str): ...
        AssistantAgent("shop", tools=[FunctionTool(refund, "Refund."), ship, Search()])

        @user.register_for_execution()
        @assistant.register_for_llm(description="Count.")
        def stock(sku: str): ...
        """,
        ["refund(order_id)", "search(text)", "ship(city)", "stock(sku)"],
    ),
    "semantic-kernel": (
        """
        from typing import Annotated
        from semantic_kernel.functions import kernel_function

        HIDDEN = {"include_in_function_choices": False}

        class Shop:
            @kernel_function(name="Refund", description="Refund.")
            def refund(self, order_id: Annotated[str, "From the receipt."], kernel: Annotated[Kernel, HIDDEN]): ...
            @kernel_function
            def stock(self, sku: str = "all"): ...
            def helper(self): ...
        """,
        ["Refund(order_id)", "stock(sku?)"],
    ),
    "mcp": (
        """
        from enum import Enum
        from fastmcp import FastMCP
        from fastmcp.dependencies import Depends
        from fastmcp.tools import Tool as Function
        from mcp import types
        from mcp.server.mcpserver import Context, MCPServer
        from pydantic import BaseModel

        class Names(str, Enum):
            STOCK = "stock"

        class Stock(BaseModel):
            sku: str

        low_level = [types.Tool(name=Names.STOCK, inputSchema=Stock.model_json_schema())]
        fast, second = FastMCP("a"), MCPServer("b")

        @fast.tool(exclude_args=["user"])
        def refund(order_id: str, user: str = "", db=Depends(connect)): ...
        def ship(city: str): ...
        fast.add_tool(Function.from_function(ship, name="send"))

        @second.tool("track-parcel")
        def track(code: str, ctx: Context | None = None): ...
        """,
        ["refund(order_id)", "send(city)", "stock(sku)", "track-parcel(code)"],
    ),
    "langchain": (
        """
        from langchain_core.tools import BaseTool, Tool
        from pydantic import BaseModel

        class Ship(BaseModel):
            city: str

        class Action(BaseTool):
            name: str = ""
            description: str = ""
            def _run(self, instructions: str): ...

        def stock(sku: str): ...
        actions = [Action(name=name, description="Act.") for name in ("open", "close")]
        search = Tool(name="search", func=index.run, description="Search.")
        load_model().bind_tools([Ship, stock])
        """,
        ["Ship(city)", "close(instructions)", "open(instructions)", "search(__arg1)", "stock(sku)"],
    ),
    "openai": (
        """
        ID = {"order_id": {"type": "string"}}
        TOOLS = [
            {"type": "function", "function": {"name": "refund", "parameters": {"type": "object", "properties": ID}}},
            {"type": "function", "name": "track", "parameters": {"properties": {**ID}, "required": list(ID)}},
            {"type": "function", "function": {"name": "hang_up", "description": "End the call."}},
        ]
        BY_NAME = {"stock": {"description": "Count.", "parameters": {"type": "object"}}}
        """,
        ["hang_up()", "refund(order_id?)", "stock()", "track(order_id)"],
    ),
    "anthropic": (
        """
        TOOLS = [{"name": "refund", "description": "Refund.", "input_schema": {"type": "object", "properties": {}}}]
        FOR_OPENAI = [{"name": each["name"], "parameters": each["input_schema"]} for each in TOOLS]
        """,
        ["refund()"],
    ),
}

LOOK_ALIKES = {
    "another-librarys-decorator": """
        from workshop import tool, function_tool, kernel_function
        import typer
        app = typer.Typer()
        @tool
        def saw(): ...
        @function_tool()
        def drill(): ...
        @kernel_function
        def convolve(): ...
        @app.tool()
        def file(): ...
        """,
    "own-decorator": """
        def tool(function):
            return function
        @tool
        def saw(): ...
        """,
    "another-librarys-classes": """
        from editor import Agent, BaseTool, BaseToolSpec, FunctionTool, Tool
        class Brush(BaseTool):
            name = "brush"
            def _run(self): ...
        class Paints(BaseToolSpec):
            spec_functions = ["mix"]
            def mix(self): ...
        def erase(): ...
        Agent(tools=[erase, Tool(name="pen"), FunctionTool(erase)])
        """,
    "abstract-bases": """
        from abc import abstractmethod
        from crewai.tools import BaseTool
        from smolagents import Tool
        class Base(BaseTool):
            name: str = "base"
            @abstractmethod
            def _run(self): ...
        class Nameless(Tool):
            output_type = "string"
        """,
    "calls-and-formats": """
        call = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
        choice = {"type": "function", "function": {"name": "refund"}}
        example = {"name": "refund", "parameters": {"order_id": "A-1"}}
        shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": {"type": "object"}}}
        route = {"name": "orders", "description": "List.", "parameters": [{"name": "page", "in": "query"}]}
        """,
    "resources-and-prompts": '''
        """Write `@mcp.tool()` above a function."""
        from mcp.server.fastmcp import FastMCP
        mcp = FastMCP("shop")
        # @mcp.tool()
        @mcp.resource("shop://stock")
        def stock(): ...
        @mcp.prompt()
        def greet(): ...
        ''',
}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    projects = {name: source for name, (source, _) in MATCHING.items()} | LOOK_ALIKES
    return scan_apart(tmp_path_factory.mktemp("frameworks"), projects)


@pytest.mark.parametrize("name", MATCHING)
def test_tools_are_found(name, scanned):
    assert outline(scanned[name]) == MATCHING[name][1]
    assert {tool.framework for tool in scanned[name].tools} == {name}
    assert not scanned[name].unreadable


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_look_alikes_are_not_tools(name, scanned):
    assert (scanned[name].tools, scanned[name].unresolved) == ([], [])
