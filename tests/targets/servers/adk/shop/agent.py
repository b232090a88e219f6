from google.adk.agents import Agent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.tools import FunctionTool
from google.genai.types import Content, Part


class Clerk(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        last = llm_request.contents[-1].parts[-1]
        if last.text == "fail":
            raise RuntimeError("no model")
        if self.model == "billing":
            part = Part(text="Billing here.")
        elif last.function_response:
            part = Part(text=f"Result: {last.function_response.response['result']}")
        elif last.text in ("get", "cancel"):
            part = Part.from_function_call(name=f"{last.text}_order", args={"order_id": "A-1"})
        elif last.text == "billing":
            part = Part.from_function_call(name="transfer_to_agent", args={"agent_name": "billing"})
        else:
            said = [part.text for each in llm_request.contents if each.role == "user" for part in each.parts]
            part = Part(text="Heard: " + ", ".join(filter(None, said)))
        yield LlmResponse(content=Content(role="model", parts=[Part(text="Hmm.", thought=True), part]))


def get_order(order_id: str) -> str:
    return f"{order_id} has shipped"


def cancel_order(order_id: str) -> str:
    raise AssertionError("Nothing may be approved.")


root_agent = Agent(
    name="shop",
    model=Clerk(model="shop"),
    tools=[get_order, FunctionTool(cancel_order, require_confirmation=True)],
    sub_agents=[Agent(name="billing", model=Clerk(model="billing"))],
)
