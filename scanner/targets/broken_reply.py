"""The calls in a reply that then broke off. No format's reader will take it, yet the tools may have run."""

from collections.abc import Iterator
from typing import Any

_CALL_TYPES = ("tool_use", "function_call", "mcp_call", "tool_call")


def called_in(received: list[Any]) -> list[str]:
    return list(dict.fromkeys(name for name in _names(received) if name and isinstance(name, str)))


def _names(value: Any, is_call: bool = False) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _names(item, is_call)
    elif isinstance(value, dict):
        yield value.get("toolName") or value.get("toolCallName")
        if is_call or value.get("type") in _CALL_TYPES:
            yield value.get("name")
            yield from _names(value.get("function"), is_call=True)
        else:
            for key, item in value.items():
                yield from _names(item, key in ("tool_calls", "functionCall"))
