"""Anthropic Messages, streamed."""

import shop
from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_core.tools import tool

model = ChatAnthropic(model="claude-haiku-5-5", streaming=True)
specialist = create_agent(model, tools=[shop.get_invoice, shop.issue_refund], system_prompt="You do billing.")


async def ask(whom, message):
    return (await whom.ainvoke({"messages": [("user", message)]}))["messages"][-1].text


@tool(description=shop.BILLING)
async def billing(request: str) -> str:
    return await ask(specialist, request)


agent = create_agent(model, tools=[shop.get_order, shop.cancel_order, billing], system_prompt=shop.PROMPT)
shop.serve(lambda message: ask(agent, message))
