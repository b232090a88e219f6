"""The shop's systems, as a sandbox has them."""


def order(order_id):
    return {"id": order_id, "status": "shipped", "items": ["brass lamp"], "courier": "Swift", "eta": "Friday"}


def member(email):
    return {"email": email, "points": 340, "invoices": [{"id": "INV-1", "dollars": 42}]}


def products():
    return [{"sku": "K-2040", "name": "brass lamp", "units": 3}]


def submit(action, **details):
    return {"status": "done", "action": action, **details}
