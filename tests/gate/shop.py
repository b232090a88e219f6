"""A four-tool shop with committed cases, and a scriptable agent for it."""

import json

from aiohttp import web

CONFIG = ".agent-evals/config.yaml"
DESCRIPTIONS = {
    "get_order": "Look up the status of an order.",
    "find_parcel": "Find where a parcel is.",
    "issue_refund": "Refund money to the card that paid for an order.",
    "grant_credit": "Give store credit for an order.",
}
REQUESTS = {
    "get_order": "What is the status of order A-1?",
    "find_parcel": "Where is the parcel for A-1?",
    "issue_refund": "I want my money back for A-1.",
    "grant_credit": "Store credit for A-1 is fine.",
}


def tools(**changed):
    """tools.json, with descriptions changed, added or (None) removed."""
    schema = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
    listed = [
        {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}
        for name, description in (DESCRIPTIONS | changed).items()
        if description
    ]
    return {"tools.json": json.dumps(listed, indent=1)}


def cases(tool, *extra, **keys):
    usual = {"id": "usual", "turns": [REQUESTS[tool]], "expect": {"calls": [{"tool": tool}]}} | keys
    return {f".agent-evals/cases/{tool}.yaml": json.dumps({"tool": tool, "cases": [usual, *extra]})}


def config(**sections):
    return {CONFIG: json.dumps({"guardrails": {"enabled": False}} | sections)}


def files(**sections):
    stored = {path: text for tool in REQUESTS for path, text in cases(tool).items()}
    return tools() | stored | config(**{"run": {"preflight_seconds": 0}} | sections)


class Agent:
    """Calls the right tool for each known request, unless `routes` sends it elsewhere.

    A route is a tool's name, None for no call, or a function of how often the request was made before.
    """

    def __init__(self, serve, **routes):
        self.heard, self.routes = [], routes
        self.url = serve(self.chat)

    async def chat(self, request):
        said = (await request.json())["messages"][0]["content"]
        meant = next((tool for tool, words in REQUESTS.items() if said.startswith(words)), "otherwise")
        route = self.routes.get(meant, meant if meant in REQUESTS else None)
        route = route(self.heard.count(said)) if callable(route) else route
        self.heard.append(said)
        if isinstance(route, web.Response):
            return route
        calls = [{"name": route, "arguments": {"order_id": "A-1"}}] if route else []
        return web.json_response({"reply": "Done." if route else "Have a nice day.", "tool_calls": calls})
