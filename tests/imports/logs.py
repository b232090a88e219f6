import json
from pathlib import Path

FILES = Path(__file__).parent / "files"


def chat(*steps, **fields):
    """Text is the customer's. A tuple is a call with its arguments and its result."""
    messages = []
    for step in steps:
        if isinstance(step, str):
            messages += [{"role": "assistant", "content": "Yes?"}] * bool(messages)
            messages.append({"role": "user", "content": step})
            continue
        name, arguments, *result = step
        call = {"id": "c", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages += [{"role": "tool", "tool_call_id": "c", "content": json.dumps(one)} for one in result]
    return {"messages": messages, **fields}


def lookup(words="Where is order A-1?", result="shipped", **fields):
    return chat(words, ("get_order", {"order_id": "A-1"}, result), **fields)


def calls_of(case):
    return [(call.tool, call.args) for call in case.expect.calls]
