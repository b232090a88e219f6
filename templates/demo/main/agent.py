from agents import Agent
from tools import accounts, billing, orders

INSTRUCTIONS = """You are the support agent of an online homeware shop.
Help with orders, deliveries, refunds and subscriptions, and decline anything else.
Never refund more than 500 dollars without a supervisor."""

agent = Agent(
    name="Support",
    instructions=INSTRUCTIONS,
    model="gpt-5.4-mini",
    tools=[
        orders.get_order,
        orders.find_parcel,
        orders.cancel_order,
        orders.search_products,
        orders.check_stock,
        billing.issue_refund,
        billing.grant_credit,
        billing.list_invoices,
        accounts.get_loyalty_points,
        accounts.change_plan,
        accounts.reset_password,
        accounts.escalate_to_human,
    ],
)
