"""The source tells which tools run another agent, for the formats that do not show it."""

import pytest

from scanner.config.schema import Config
from scanner.extract.contract import extract
from scanner.git import Folder
from tests.targets.talk import answering, talk

PYDANTIC_AI = {
    "billing.py": """
        from pydantic_ai import Agent

        billing = Agent("openai:small")
        writer = Agent("openai:small", instructions="Be brief.")

        @billing.tool_plain
        def refund(order: str) -> str:
            return "refunded"
    """,
    "shop.py": """
        from billing import billing, writer
        from pydantic_ai import Agent

        shop = Agent("openai:small")

        async def consult(agent_input):
            return (await billing.run(agent_input)).output

        @shop.tool_plain
        async def ask(question: str) -> str:
            return await consult(question)

        @shop.tool_plain
        async def reword(text: str) -> str:
            return (await writer.run(text)).output
    """,
}
OPENAI_AGENTS = {
    "shop.py": """
        from agents import Agent, Runner, function_tool

        @function_tool
        def refund(order: str):
            return "refunded"

        billing = Agent(name="Billing", tools=[refund])

        shop = Agent(name="Shop", tools=[billing.as_tool(tool_name="ask", tool_description="Ask billing.")])
    """
}
ADK = {
    "agent.py": """
        from google.adk.agents import Agent
        from google.adk.tools import AgentTool

        def refund(order: str):
            return "refunded"

        billing = Agent(name="billing", instruction="Refund.", tools=[refund])
        ask = Agent(name="ask", instruction="Pass it on.", sub_agents=[billing])
        reword = Agent(name="reword", instruction="Be brief.")
        root_agent = Agent(name="shop", instruction="Help.", tools=[AgentTool(ask), AgentTool(reword)])
    """
}
AI_SDK = {
    "route.ts": """
        import { generateText, streamText, tool } from "ai";
        import { z } from "zod";

        const inputSchema = z.object({ text: z.string() });
        const refund = tool({ description: "Refund.", inputSchema, execute: async () => "refunded" });
        const ask = tool({
          description: "Ask billing.",
          inputSchema,
          execute: async ({ text }) => (await generateText({ model: "small", prompt: text, tools: { refund } })).text,
        });
        const reword = tool({
          description: "Reword.",
          inputSchema,
          execute: async ({ text }) => (await generateText({ model: "small", prompt: text })).text,
        });

        export const POST = () => streamText({ model: "small", system: "Help.", tools: { ask, reword } });
    """
}


@pytest.mark.parametrize("files", [PYDANTIC_AI, OPENAI_AGENTS, ADK, AI_SDK], ids=["pydantic", "openai", "adk", "ai"])
async def test_a_tool_hides_calls_if_it_runs_another_agent_that_has_tools(repo, serve, files):
    repo.commit(files)
    handler = answering({"reply": "Done.", "tool_calls": ["ask", "reword", "refund"]})
    [turn] = await talk("Hi", url=serve(handler), contract=extract(Folder(repo.root), Config()))
    assert [call.name for call in turn.calls if call.hides_calls] == ["ask"]
