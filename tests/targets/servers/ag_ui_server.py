"""Each graph behind AG-UI's LangGraph adapter: with its defaults, and under /outcome with the protocol's interrupts."""

import graphs
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langgraph.checkpoint.memory import InMemorySaver

app = FastAPI()
for name in ("agent", "reviewed", "nested", "breakpoint_graph"):
    graph = getattr(graphs, name).copy({"checkpointer": InMemorySaver()})
    path = "/" if name == "agent" else f"/{name}"
    add_langgraph_fastapi_endpoint(app, LangGraphAgent(name=name, graph=graph), path)
    add_langgraph_fastapi_endpoint(
        app, LangGraphAgent(name=name, graph=graph, emit_interrupt_outcome=True), f"/outcome/{name}"
    )
