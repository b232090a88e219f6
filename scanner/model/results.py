"""What a tool's result holds, whichever framework wrapped it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

LONGEST_LITERAL = 100_000
DEEPEST = 12

# Frameworks hand the model a sentence of their own when a tool raises, and few formats flag it.
_STOCK_ERROR = re.compile(
    r"""\W*(?:
        [\w.]*(?:error|exception)\s*[:(] | (?:\w+\ ){0,2}error\ (?:\w+ing|in|while|occurred)\b
      | (?:i\ )?encountered\ (?:an\ )?error | traceback\ \(most | failed\ to\ invoke | timed\ out\ after
      | tool\ execution\ (?:error|was\ interrupted) | tool\ '[^']+'\ (?:timed\ out|failed|not\ found)
      | (?:\d+|input|output|tool\ input)\ validation\ error | invalid\ input\ for\ tool | unknown\ (?:tool|function)\b
      | model\ tried\ to\ call | mcp\ error
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_STOCK_ENDINGS = ("Please fix your mistakes.", "Fix the errors and try again.")


def data_of(result: Any) -> Any:
    """Less the wrapping: JSON or a Python literal as text, text blocks, or a lone `result` key."""
    for _ in range(DEEPEST):
        match result:
            case str() if (parsed := _parsed(result.strip())) is not result.strip() and not isinstance(parsed, str):
                result = parsed
            case {"result": inner, **rest} if not rest:
                result = inner
            case {"content": list(blocks), **rest} if rest.keys() <= {"isError", "structuredContent", "_meta"}:
                if rest.get("isError"):
                    break
                result = rest.get("structuredContent") or blocks
            case [{"type": "text" | "input_text", "text": str(text)}]:
                result = text
            case _:
                break
    return result


def _parsed(text: str) -> Any:
    if text.startswith(("{", "[")) or text in ("null", "None"):
        with suppress(ValueError):
            return from_json(text)
        if len(text) < LONGEST_LITERAL:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return ast.literal_eval(text)
    return text


def is_error(result: Any) -> bool:
    data = data_of(result)
    if isinstance(data, str):
        return bool(_STOCK_ERROR.match(data[:200])) or data.rstrip().endswith(_STOCK_ENDINGS)
    if not isinstance(data, dict):
        return False
    flagged = any(data.get(key) for key in ("error", "__error__", "isError", "is_error"))
    unsuccessful = data.get("success") is False or data.get("ok") is False or str(data.get("status")).lower() == "error"
    return flagged or unsuccessful or [key for key, value in data.items() if value] == ["errors"]


def is_empty(result: Any) -> bool:
    """Zero and false are answers."""
    return all(value is None or value == "" for _, value in leaves(data_of(result), with_empty=False))


def leaves(data: Any, path: str = "", depth: int = 0, *, with_empty: bool = True) -> Iterator[tuple[str, Any]]:
    """Each plain value with its path, such as `items.0.price`."""
    if isinstance(data, dict | list | tuple) and depth < DEEPEST and (data or not with_empty):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(value, f"{path}.{key}" if path else str(key), depth + 1, with_empty=with_empty)
    else:
        yield path, data.strip() if isinstance(data, str) else data
