"""Gemini's generateContent."""

import shop
from google.adk.agents import Agent
from google.adk.runners import InMemoryRunner
from google.adk.tools import AgentTool
from google.genai import types

billing = Agent(
    name="billing",
    description=shop.BILLING,
    instruction="You do billing.",
    model="gemini-flash-latest",
    tools=[shop.get_invoice, shop.issue_refund],
)
agent = Agent(
    name="support",
    instruction=shop.PROMPT,
    model="gemini-flash-latest",
    tools=[shop.get_order, shop.cancel_order, AgentTool(billing)],
)
runner = InMemoryRunner(agent, app_name="shop")


async def answer(message):
    session = await runner.session_service.create_session(app_name="shop", user_id="customer")
    said = types.Content(role="user", parts=[types.Part(text=message)])
    events = [event async for event in runner.run_async(user_id="customer", session_id=session.id, new_message=said)]
    return events[-1].content.parts[0].text


shop.serve(answer)
