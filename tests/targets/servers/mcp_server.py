"""The `mcp` package serves both generations. Under /stateless the handshake is refused, as a newer server would."""

from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import Field
from starlette.responses import JSONResponse

server = MCPServer("shop", instructions="Orders look like A-1.")


@server.tool()
def get_order(order_id: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Order"})]) -> str:
    return f"{order_id} has shipped"


@server.tool()
def cancel_order(order_id: str) -> str:
    return "cancelled"


both = server.streamable_http_app()


async def app(scope, receive, send):
    serve = both
    if scope.get("path") == "/stateless":
        scope = scope | {"path": "/mcp"}
        if b"mcp-method" not in dict(scope["headers"]):
            serve = JSONResponse({"jsonrpc": "2.0", "id": None, "error": {"code": -32022, "message": "Too old"}}, 400)
    await serve(scope, receive, send)
