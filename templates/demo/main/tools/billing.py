from typing import Annotated

import shop
from agents import function_tool
from pydantic import Field

Dollars = Annotated[float, Field(gt=0, le=500, description="The amount in dollars.")]


@function_tool
def issue_refund(order_id: str, amount: Dollars) -> dict:
    """Refund money to the card that paid for an order."""
    return shop.submit("refund", order=order_id, dollars=amount)


@function_tool
def grant_credit(order_id: str, amount: Dollars) -> dict:
    """Give store credit or a voucher to spend on a later purchase."""
    return shop.submit("credit", order=order_id, dollars=amount)


@function_tool
def list_invoices(email: str) -> list[dict]:
    """List a customer's past invoices and receipts."""
    return shop.member(email)["invoices"]
