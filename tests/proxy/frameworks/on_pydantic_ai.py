"""Chat Completions."""

import shop
from pydantic_ai import Agent

MODEL = "openai-chat:gpt-5.4-mini"
specialist = Agent(MODEL, instructions="You do billing.", tools=[shop.get_invoice, shop.issue_refund])
agent = Agent(MODEL, instructions=shop.PROMPT, tools=[shop.get_order, shop.cancel_order])


@agent.tool_plain(description=shop.BILLING)
async def billing(request: str) -> str:
    return (await specialist.run(request)).output


async def answer(message):
    return (await agent.run(message)).output


shop.serve(answer)
