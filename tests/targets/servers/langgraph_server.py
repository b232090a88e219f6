"""A real graph behind a stand-in route, which takes only requests that the official client would send."""

import json

import httpx
from fastapi import FastAPI, Request
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt
from langgraph_sdk.client import LangGraphClient


def get_order(order_id: str) -> str:
    """Get an order."""
    return f"{order_id} has shipped"


def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    return interrupt("Really?")


def clerk(state):
    last = state["messages"][-1]
    if last.content == "fail":
        raise RuntimeError("no model")
    if last.content in ("get", "cancel"):
        calls = [{"name": f"{last.content}_order", "args": {"order_id": "A-1"}, "id": last.id}]
        return {"messages": AIMessage("", tool_calls=calls)}
    said = ", ".join(message.content for message in state["messages"] if message.type == "human")
    text = f"Result: {last.content}" if last.type == "tool" else f"Heard: {said}"
    return {"messages": AIMessage([{"type": "reasoning", "reasoning": "Hmm."}, {"type": "text", "text": text}])}


builder = StateGraph(MessagesState).add_node(clerk).add_node(ToolNode([get_order, cancel_order]))
builder.set_entry_point("clerk").add_conditional_edges("clerk", tools_condition).add_edge("tools", "clerk")
graph = builder.compile(InMemorySaver())
app = FastAPI()


async def official_request(thread, body):
    def echo(request):
        return httpx.Response(200, json={"path": request.url.path, "body": json.loads(request.content)})

    client = LangGraphClient(httpx.AsyncClient(base_url="http://echo.invalid", transport=httpx.MockTransport(echo)))
    return await client.runs.wait(thread, **body)


@app.post("/threads/{thread}/runs/wait")
async def wait(thread: str, request: Request):
    body = await request.json()
    assert await official_request(thread, body) == {"path": request.url.path, "body": body}
    try:
        return await graph.ainvoke(body["input"], {"configurable": {"thread_id": thread}})
    except RuntimeError as error:
        return {"__error__": {"error": type(error).__name__, "message": str(error)}}
