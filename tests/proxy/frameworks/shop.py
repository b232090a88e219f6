"""The tools and the server that the Python agents share."""

import os
from pathlib import Path

from aiohttp import web

PROMPT = "You support a shop's customers."
BILLING = "Questions about money, invoices and refunds."


def get_order(order_id: str) -> dict:
    """Show the status of a purchase."""
    order = {"id": order_id, "status": "shipped"}
    return order | {"courier": "Swift"}


def cancel_order(order_id: str) -> dict:
    """Cancel what was bought."""
    return _write(f"cancel {order_id}")


def get_invoice(order_id: str) -> dict:
    """Fetch the invoices."""
    return {"id": order_id, "dollars": 42}


def issue_refund(order_id: str) -> dict:
    """Give money back."""
    return _write(f"refund {order_id}")


def _write(entry):
    with Path(os.environ["LEDGER"]).open("a") as ledger:
        ledger.write(f"{entry}\n")
    return {"done": entry}


def serve(answer):
    async def chat(request):
        return web.json_response({"reply": await answer((await request.json())["messages"][-1]["content"])})

    app = web.Application()
    app.router.add_post("/", chat)
    web.run_app(app, host="127.0.0.1", port=int(os.environ["PORT"]))
