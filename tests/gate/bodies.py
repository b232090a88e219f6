"""A shop whose tools have bodies in source, and an agent that shows their results."""

import json

from aiohttp import web

from tests.gate import shop

ORDER = {"id": "A-1", "status": "shipped", "total": 42}
USUAL = {"get_order": ORDER, "find_parcel": "At the depot.", "issue_refund": {"refunded": 42}, "grant_credit": 42}


def source(path="tools.py", only=shop.DESCRIPTIONS, **bodies):
    tool = '@function_tool\ndef {}(order_id: str):\n    """{}"""\n    {}\n'
    tools = [tool.format(name, shop.DESCRIPTIONS[name], bodies.get(name, "return 1")) for name in only]
    return {path: "from agents import Agent, function_tool\n\n" + "\n".join(tools)}


BASE = source() | {"tools.json": "[]"}


def edited(tool="get_order"):
    return source(**{tool: "return 2"})


class Agent(shop.Agent):
    """A result is a value, a Response, or a function of how often the tool ran before. `extra` adds keys to a call."""

    def __init__(self, serve, extra=None, **results):
        self.results, self.extra, self.ran = USUAL | results, extra or {}, []
        super().__init__(serve)

    async def chat(self, request):
        reply = json.loads((await super().chat(request)).text)
        for call in reply["tool_calls"]:
            result = self.results[call["name"]]
            result = result(self.ran.count(call["name"])) if callable(result) else result
            self.ran.append(call["name"])
            if isinstance(result, web.Response):
                return result
            call |= {"result": result} | self.extra
        return web.json_response(reply)


def crash(_):
    return web.Response(status=500, text="name 'new_sat' is not defined")
