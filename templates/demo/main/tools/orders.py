import shop
from agents import function_tool


@function_tool
def get_order(order_id: str) -> dict:
    """Look up the status and items of an order."""
    return shop.order(order_id)


@function_tool
def find_parcel(order_id: str) -> dict:
    """Find where a parcel is and when the courier will deliver it."""
    order = shop.order(order_id)
    return {"courier": order["courier"], "arrives": order["eta"]}


@function_tool
def cancel_order(order_id: str) -> dict:
    """Cancel an order that has not shipped yet."""
    return shop.submit("cancel", order=order_id)


@function_tool
def search_products(query: str) -> list[dict]:
    """Search the catalogue for products that the shop sells."""
    return [product for product in shop.products() if product["name"] in query]


@function_tool
def check_stock(sku: str) -> dict:
    """Check how many units are left in stock at the warehouse."""
    return {"units": sum(product["units"] for product in shop.products() if product["sku"] == sku)}
