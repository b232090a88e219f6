"""ADK and Agno behind their AG-UI adapters. Agno's model is the one at MODEL_URL."""

import os

from adk.shop.agent import break_order, cancel_order, root_agent
from ag_ui_adk import ADKAgent, add_adk_fastapi_endpoint
from agno.agent import Agent
from agno.db.in_memory import InMemoryDb
from agno.models.openai.like import OpenAILike
from agno.os.interfaces.agui import AGUI
from agno.tools import tool
from fastapi import FastAPI

app = FastAPI()
for name, declares in [("adk", False), ("adk_outcome", True)]:
    adapter = ADKAgent(adk_agent=root_agent, app_name=name, user_id="u", emit_interrupt_outcome=declares)
    add_adk_fastapi_endpoint(app, adapter, path=f"/{name}")

model = OpenAILike(id="clerk", base_url=os.environ["MODEL_URL"], api_key="none")
tools = [break_order, tool(requires_confirmation=True)(cancel_order)]
agent = Agent(model=model, tools=tools, db=InMemoryDb(), add_history_to_context=True, telemetry=False)
app.include_router(AGUI(agent=agent).get_router())
