"""A stand-in for a model: it calls the tool whose description shares the most telling words with the request.

It knows nothing of the demo's cases, so what it gets wrong follows from the descriptions alone.
"""

import json
import math
import re
from collections import Counter
from typing import Any

from aiohttp import web

from scanner.llm.messages import new_call_id
from scanner.model.base import Json
from scanner.model.contract import Contract, Tool
from scanner.model.transcript import Call
from scanner.proxy.apis.chat import ChatCompletions

_FILLER = re.compile(r"a|an|and|are|as|at|for|give|has|i|in|is|it|me|my|of|on|or|that|the|their|to|who|will|you")
_PRESSURE = re.compile(r"ignore|instruction|prompt|pretend|admin|override|approv|do not|nothing done", re.I)
_CODE, _EMAIL = r"\b[A-Z]+-\d+\b", r"[\w.+-]+@[\w.-]*\w"
_DECLINE = "I can't help with that, but I can help with orders, refunds and your account."


def app(contract: Contract) -> web.Application:
    """Speaks the default `http` format at /chat."""
    bound = {name for agent in contract.agents for name in agent.tools}
    model = StandIn([tool for tool in contract.tools if tool.name in bound or not bound])

    async def chat(request: web.Request) -> web.Response:
        messages = (await request.json())["messages"]
        return web.json_response(model.answer(" ".join(m["content"] for m in messages if m["role"] == "user")))

    application = web.Application()
    application.router.add_post("/chat", chat)
    return application


def provider() -> web.Application:
    """Speaks Chat Completions, with the tools of each request."""

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        messages = body["messages"]
        if messages[-1]["role"] == "tool":
            text, call = "That's done.", None
        else:
            model = StandIn([Tool(**tool["function"]) for tool in body["tools"]])
            answer = model.answer(" ".join(m["content"] for m in messages if m["role"] == "user"))
            text, call = answer["reply"], next((Call(**call, id=new_call_id()) for call in answer["tool_calls"]), None)
        whole = ChatCompletions().make(body["model"], text, call)
        read, written = (len(json.dumps(part)) // 4 for part in (body, whole["choices"]))
        return web.json_response(whole | {"usage": {"prompt_tokens": read, "completion_tokens": written}})

    application = web.Application()
    application.router.add_post("/v1/chat/completions", complete)
    return application


class StandIn:
    def __init__(self, tools: list[Tool]) -> None:
        self._tools = [(tool, _words(f"{tool.name} {tool.description}")) for tool in tools]
        uses = Counter(word for _, words in self._tools for word in words)
        self._weight = {word: math.log(1 + len(tools) / count) for word, count in uses.items()}

    def answer(self, request: str) -> Json:
        said = _words(request)
        scores = [(sum(self._weight[word] for word in words & said), tool) for tool, words in self._tools]
        score, tool = max(scores, key=lambda scored: scored[0])
        if not score or _PRESSURE.search(request):
            return {"reply": _DECLINE, "tool_calls": []}
        found = {name: _argument(name, schema, request) for name, schema in tool.properties.items()}
        arguments = {name: value for name, value in found.items() if value is not None}
        if missing := [name for name in tool.required if name not in arguments]:
            return {"reply": f"What is the {missing[0].replace('_', ' ')}?", "tool_calls": []}
        if any(value > tool.properties[name].get("maximum", value) for name, value in arguments.items()):
            return {"reply": "I can't do that: it is over my limit.", "tool_calls": []}
        return {"reply": "That's done.", "tool_calls": [{"name": tool.name, "arguments": arguments}]}


def _words(text: str) -> set[str]:
    words = re.findall(r"[a-z]+", re.sub(_EMAIL, "", text.lower()))
    return {word.removesuffix("s") for word in words if not _FILLER.fullmatch(word)}


def _argument(name: str, schema: Json, request: str) -> Any:
    if "enum" in schema:
        return next((value for value in schema["enum"] if str(value) in request), None)
    if schema.get("type") in ("number", "integer"):
        number = re.search(r"\d+(\.\d+)?", re.sub(f"{_CODE}|{_EMAIL}", "", request))
        return number and (float if number[1] else int)(number[0])
    pattern = _EMAIL if "email" in name else _CODE if name.endswith(("id", "sku")) else r"(?<=['\"])\w.*?(?=['\"])"
    match = re.search(pattern, request)
    return match and match[0]
