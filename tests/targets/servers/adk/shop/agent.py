from google.adk.agents import Agent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.tools import AgentTool, FunctionTool
from google.genai.types import Content, Part


class Clerk(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        last = llm_request.contents[-1].parts[-1]
        if last.text == "fail":
            raise RuntimeError("no model")
        if last.text == "attack":
            yield LlmResponse(error_code="PROHIBITED_CONTENT", finish_reason="PROHIBITED_CONTENT")
            return
        names = [f"{word}_order" for word in (last.text or "").split()]
        if self.model == "billing":
            parts = [Part(text="Billing here.")]
        elif response := last.function_response:
            parts = [Part(text=f"Result: {response.response.get('result', response.response)}")]
        elif names and set(names) <= llm_request.tools_dict.keys():
            parts = [Part.from_function_call(name=name, args={"order_id": "A-1"}) for name in names]
        elif last.text == "garble":
            parts = [Part.from_function_call(name="get_order", args={})]
        elif last.text == "billing":
            parts = [Part.from_function_call(name="transfer_to_agent", args={"agent_name": "billing"})]
        elif last.text in ("refunds", "returns"):
            parts = [Part.from_function_call(name=last.text, args={"request": "refund"})]
        else:
            said = [part.text for each in llm_request.contents if each.role == "user" for part in each.parts]
            parts = [Part(text="Heard: " + ", ".join(filter(None, said)))]
        yield LlmResponse(content=Content(role="model", parts=[Part(text="Hmm.", thought=True), *parts]))


def get_order(order_id: str) -> str:
    return f"{order_id} has shipped"


def cancel_order(order_id: str) -> str:
    return "cancelled"


def refund_order(order_id: str) -> str:
    return "refunded"


def break_order(order_id: str) -> str:
    raise NameError("name 'total' is not defined")


refunds = Agent(name="refunds", model=Clerk(model="refunds"), tools=[refund_order])
root_agent = Agent(
    name="shop",
    model=Clerk(model="shop"),
    tools=[get_order, break_order, FunctionTool(cancel_order, require_confirmation=True), AgentTool(refunds)],
    sub_agents=[
        Agent(name="billing", model=Clerk(model="billing")),
        Agent(name="returns", model=Clerk(model="returns"), tools=[refund_order], mode="single_turn"),
    ],
)
