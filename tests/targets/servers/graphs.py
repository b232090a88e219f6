"""Graphs for `langgraph dev` and for AG-UI's adapter. Their model calls the tool that a message names."""

from uuid import uuid4

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt


def answer(messages, tools):
    last = messages[-1]
    if last.content == "fail":
        raise RuntimeError("no model")
    names = [f"{word}_order" for word in last.content.split()] if last.type == "human" else []
    if names and set(names) <= set(tools):
        calls = [{"name": name, "args": {"order_id": "A-1"}, "id": uuid4().hex} for name in names]
        return AIMessage("", tool_calls=calls)
    said = ", ".join(message.content for message in messages if message.type == "human")
    text = f"Result: {last.content}" if last.type == "tool" else f"Heard: {said}"
    return AIMessage([{"type": "reasoning", "reasoning": "Hmm."}, {"type": "text", "text": text}])


class Clerk(BaseChatModel):
    tools: list[str] = []
    _llm_type = "clerk"

    def bind_tools(self, tools, **_):
        return Clerk(tools=[tool.name for tool in tools])

    def _generate(self, messages, *_, **__):
        return ChatResult(generations=[ChatGeneration(message=answer(messages, self.tools))])


def get_order(order_id: str) -> str:
    """Get an order."""
    return f"{order_id} has shipped"


def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    return "cancelled" if interrupt("Really?") else "kept"


def refund_order(order_id: str) -> str:
    """Refund an order."""
    return "refunded"


def break_order(order_id: str) -> str:
    """Raise."""
    raise NameError("name 'total' is not defined")


billing = create_agent(Clerk(), [refund_order, cancel_order], name="billing")


def delegate_order(order_id: str) -> str:
    """Ask billing for a refund."""
    return billing.invoke({"messages": "refund"})["messages"][-1].text


def escalate_order(order_id: str) -> str:
    """Ask billing to cancel."""
    return billing.invoke({"messages": "cancel"})["messages"][-1].text


def transfer_order(order_id: str, runtime: ToolRuntime) -> Command:
    """Hand over to billing."""
    messages = [*runtime.state["messages"], ToolMessage("Transferred.", tool_call_id=runtime.tool_call_id)]
    return Command(goto="billing", update={"messages": messages}, graph=Command.PARENT)


TOOLS = [get_order, cancel_order, refund_order, break_order, delegate_order, escalate_order, transfer_order]


def by_hand(**options):
    def clerk(state):
        return {"messages": answer(state["messages"], [tool.__name__ for tool in TOOLS])}

    builder = StateGraph(MessagesState).add_node(clerk).add_node(ToolNode(TOOLS))
    builder.set_entry_point("clerk").add_conditional_edges("clerk", tools_condition).add_edge("tools", "clerk")
    return builder.compile(**options)


def reviewed_in(mode):
    review = HumanInTheLoopMiddleware({"refund_order": True}, interrupt_mode=mode)
    return create_agent(Clerk(), TOOLS, middleware=[review], name="shop")


agent = by_hand()
breakpoint_graph = by_hand(interrupt_before=["tools"])
reviewed, reviewed_singly = reviewed_in("batched"), reviewed_in("per_call")
shop = create_agent(Clerk(), TOOLS, name="shop")
nested = StateGraph(MessagesState).add_node(shop).add_node(billing).set_entry_point("shop").compile()
