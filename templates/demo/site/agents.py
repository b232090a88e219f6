"""A stand-in for an agent framework, so that the demo needs none: a loop over Chat Completions."""

import inspect
import json
import os
from dataclasses import dataclass
from urllib.request import Request, urlopen

from pydantic import TypeAdapter


def function_tool(function):
    schema = TypeAdapter(function).json_schema()
    function.definition = {"name": function.__name__, "description": inspect.getdoc(function), "parameters": schema}
    return function


@dataclass
class Agent:
    name: str
    instructions: str
    model: str
    tools: list

    def run(self, messages):
        messages = [{"role": "system", "content": self.instructions}, *messages]
        while calls := (message := self._ask(messages)).get("tool_calls"):
            results = [{"role": "tool", "tool_call_id": call["id"], "content": self._call(call)} for call in calls]
            messages += [message, *results]
        return message["content"]

    def _ask(self, messages):
        tools = [{"type": "function", "function": tool.definition} for tool in self.tools]
        body = json.dumps({"model": self.model, "messages": messages, "tools": tools}).encode()
        url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY')}"}
        with urlopen(Request(url, body, headers)) as response:
            return json.load(response)["choices"][0]["message"]

    def _call(self, call):
        [tool] = [tool for tool in self.tools if tool.__name__ == call["function"]["name"]]
        try:
            return json.dumps(tool(**json.loads(call["function"]["arguments"])))
        except Exception as error:
            return f"An error occurred while running the tool. Please try again. Error: {error!r}"
