"""Read a list of messages, in the dialect of any model API or of the GenAI conventions."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from scanner.importer.conversation import Conversation, Exchange
from scanner.llm.messages import read_anthropic, read_openai, read_responses, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call

_CUSTOMER, _AGENT = ("user", "human", "customer"), ("assistant", "model", "ai", "agent", "bot")
_OTHERS = ("system", "developer", "reasoning", "thinking")
_ATTACHMENTS = ("image", "audio", "file", "document", "video", "blob", "uri", "inline")
_RETOLD = "For context:"  # ADK tells a sub-agent what the others did, in the customer's role.


def either(given: Json, name: str) -> Any:
    """Protobuf and pydantic write a key as `tool_uses` or as `toolUses`."""
    if name in given:
        return given[name]
    first, *rest = name.split("_")
    return given.get(first + "".join(map(str.title, rest)))


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return isinstance(value.get("role"), str) or str(value.get("type")).endswith(("_call", "_call_output"))


def add_messages(conversation: Conversation, messages: Iterable[Json]) -> Conversation:
    for message in messages:
        role = _role(str(message.get("role") or ""))
        content = message["parts"] if "parts" in message and not message.get("content") else message.get("content")
        if not role:
            _add_item(conversation, message)
        elif role in ("tool", "function") and not any("tool_use_id" in block for block in _blocks(content)):
            failed = message.get("status") == "error" or bool(message.get("is_error"))
            _answer(conversation, either(message, "tool_call_id"), message.get("name"), content, failed)
        elif role in _AGENT:
            _add_step(conversation, message, _blocks(content))
        elif role in (*_CUSTOMER, "tool", "function"):
            _add_words(conversation, _blocks(content), is_customer=role in _CUSTOMER)
        elif role in _OTHERS:
            conversation.background.append(text_of(_blocks(content)))
        else:
            raise ValueError(role)  # Without this message, the conversation would be another.
    return conversation


@lru_cache(maxsize=64)
def _role(written: str) -> str:
    return normalize("NFKC", written).strip(" .:").lower()


def _blocks(content: Any) -> list[Json]:
    """In Anthropic's shape."""
    parts = content if isinstance(content, list) else [] if content is None else [content]
    return [_block(part) if isinstance(part, dict) else {"type": "text", "text": str(part)} for part in parts]


def _block(part: Json) -> Json:
    kind = part.get("type")
    if kind == "text" and "text" not in part:
        return {"type": "text", "text": part.get("content") or ""}
    if kind == "tool_call":
        return _use(part, part.get("arguments", part.get("args")))
    if kind == "tool_call_response":
        return _result(part, part.get("response", part.get("result")))
    if kind:
        return part
    if made := either(part, "function_call"):
        return _use(made, made.get("args"))
    if given := either(part, "function_response"):
        return _result(given, given.get("response"))
    return part | {"type": next((key for key, value in part.items() if value), "text")}


def _use(part: Json, arguments: Any) -> Json:
    return {"type": "tool_use", "id": part.get("id"), "name": part["name"], "input": arguments}


def _result(part: Json, result: Any) -> Json:
    return {"type": "tool_result", "tool_use_id": part.get("id"), "name": part.get("name"), "content": result}


def _add_words(conversation: Conversation, blocks: list[Json], is_customer: bool) -> None:
    results = [block for block in blocks if "tool_use_id" in block]
    for block in results:
        _answer(conversation, block["tool_use_id"], block.get("name"), block.get("content"), block.get("is_error"))
    text = "\n".join(filter(None, (block.get("text") for block in blocks))).replace("\r\n", "\n")
    text = normalize("NFC", text.replace("\u00a0", " ").strip())
    attached = any(kind in block["type"] for block in blocks for kind in _ATTACHMENTS)
    if results or not is_customer or text.startswith(_RETOLD):  # Text beside a result is the application's.
        conversation.background.append(text)
    elif text or attached:
        exchanges = conversation.exchanges
        if not exchanges or exchanges[-1].calls or exchanges[-1].reply:
            exchanges.append(Exchange(""))
        if text != exchanges[-1].said:  # Messages that follow each other are one turn, unless one was sent again.
            exchanges[-1].said = f"{exchanges[-1].said}\n{text}".strip()
        exchanges[-1].has_attachment |= attached


def _add_step(conversation: Conversation, message: Json, blocks: list[Json]) -> None:
    legacy = message.get("function_call")
    made = either(message, "tool_calls") or ([legacy] if legacy else [])
    if made:
        calls = read_openai({"tool_calls": list(map(_nested, made))}, None).calls
    else:
        calls = read_anthropic(blocks, None).calls if any("use" in block["type"] for block in blocks) else []
    _add_deeds(conversation, calls, text_of(blocks) or message.get("refusal") or "")


def _nested(made: Json) -> Json:
    """Loggers often leave out the `function` around a call's name and arguments."""
    inner = made.get("function") or made.get("custom") or made
    arguments = next((inner[key] for key in ("arguments", "args", "input") if key in inner), None)
    return {"id": made.get("id"), "function": {"name": inner["name"], "arguments": arguments}}


def _add_item(conversation: Conversation, item: Json) -> None:
    """One of the Responses API that is no message."""
    if item["type"].endswith("_call_output"):
        _answer(conversation, item.get("call_id"), None, item.get("output"))
    elif item["type"].endswith("_call"):
        id = item.get("call_id") or item.get("id")
        _add_deeds(conversation, read_responses([item | {"call_id": id}]).calls, "")


def _add_deeds(conversation: Conversation, calls: list[Call], text: str) -> None:
    if conversation.exchanges:
        conversation.exchanges[-1].calls += calls
        conversation.exchanges[-1].reply += text
    else:
        conversation.background += [text, *(call.arguments for call in calls)]


def _answer(conversation: Conversation, id: Any, name: Any, result: Any, failed: object = False) -> None:
    """Some logs give every call one id, or none."""
    calls = conversation.exchanges[-1].calls if conversation.exchanges else []
    waiting = [call for call in calls if call.ended == "unknown"]
    fitting = [call for call in waiting if call.id == str(id)] or [
        call for call in waiting if call.name == name or not (name or id)
    ]
    if fitting:
        fitting[0].answer(result, bool(failed))
    else:
        conversation.background.append(result)
