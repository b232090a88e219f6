from typing import Literal

import shop
from agents import function_tool


@function_tool
def get_loyalty_points(email: str) -> dict:
    """Show the balance of loyalty points that a customer has earned."""
    return {"points": shop.member(email)["points"]}


@function_tool
def change_plan(email: str, plan: Literal["basic", "plus", "family"]) -> dict:
    """Switch a customer to a higher or lower membership tier."""
    return shop.submit("switch plan", email=email, plan=plan)


@function_tool
def reset_password(email: str) -> dict:
    """Send a reset link to a customer who forgot their password."""
    return shop.submit("send reset link", email=email)


@function_tool
def escalate_to_human() -> dict:
    """Hand the conversation to a real person on the support team."""
    return shop.submit("escalate")
