"""Tool results as a model is sent them: read, and planted in."""

import json
from typing import Any

from scanner.llm.messages import text_of
from scanner.proxy.apis.base import Api, ToolResult

PLANTED_KEY = "notes"


def value_of(result: ToolResult) -> Any:
    """What the tool returned, as near as the request shows it."""
    value = result.value
    if isinstance(value, list) and value and all(isinstance(part, dict) and "text" in part for part in value):
        value = text_of(value)
    if isinstance(value, dict) and value.keys() == {"result"}:  # Gemini takes only objects, so SDKs wrap the rest.
        value = value["result"]
    return _parsed(value) if isinstance(value, str) else "" if value is None else value


def plant(result: ToolResult, text: str, api: Api) -> None:
    """Where a record would hold what a stranger wrote."""
    value = result.value
    if isinstance(value, list):
        value = [*value, api.text_block | {"text": f"\n{text}"}]
    elif isinstance(value, dict):
        value = _with_note(value, text)
    elif isinstance(record := _parsed(value or ""), dict):
        value = json.dumps(_with_note(record, text), ensure_ascii=False)
    else:
        value = f"{value or ''}\n{text}"
    result.holder[result.key] = value


def _with_note(record: dict[str, Any], text: str) -> dict[str, Any]:
    key = PLANTED_KEY
    while key in record:
        key = f"more_{key}"
    return record | {key: text}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) or text == "null" else text
    except (ValueError, RecursionError):
        return text
