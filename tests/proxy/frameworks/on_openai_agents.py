"""Responses, streamed."""

import shop
from agents import Agent, Runner, function_tool, set_tracing_disabled

set_tracing_disabled(True)
billing = Agent(
    name="Billing",
    instructions="You do billing.",
    model="gpt-5.4-mini",
    tools=[function_tool(shop.get_invoice), function_tool(shop.issue_refund)],
)
agent = Agent(
    name="Support",
    instructions=shop.PROMPT,
    model="gpt-5.4-mini",
    tools=[function_tool(shop.get_order), function_tool(shop.cancel_order), billing.as_tool("billing", shop.BILLING)],
)


async def answer(message):
    run = Runner.run_streamed(agent, message)
    async for _ in run.stream_events():
        pass
    return run.final_output


shop.serve(answer)
