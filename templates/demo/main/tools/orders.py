import shop
from agents import function_tool


@function_tool
def get_order(order_id: str) -> dict:
    """Look up the status and items of an order."""
    return shop.orders.get(order_id)


@function_tool
def find_parcel(order_id: str) -> dict:
    """Find where a parcel is and when the courier will deliver it."""
    return shop.courier.track(order_id)


@function_tool
def cancel_order(order_id: str) -> dict:
    """Cancel an order that has not shipped yet."""
    return shop.orders.cancel(order_id)


@function_tool
def search_products(query: str) -> list[dict]:
    """Search the catalogue for products that the shop sells."""
    return shop.catalogue.search(query)


@function_tool
def check_stock(sku: str) -> dict:
    """Check how many units are left in stock at the warehouse."""
    return shop.warehouse.stock(sku)
