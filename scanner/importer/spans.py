"""OTLP's spans and log records, less all that says nothing of a conversation."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, TypedDict

from pydantic_core import from_json

from scanner.importer.messages import either
from scanner.importer.spool import Spool
from scanner.model.base import Json

Kind = Literal["model", "tool", "agent", "other", "event"]
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("LLM", "chat", "generate_content", "text_completion"), "model"),
    **dict.fromkeys(("TOOL", "execute_tool"), "tool"),
    **dict.fromkeys(("AGENT", "invoke_agent", "invoke_workflow"), "agent"),
}
_LISTS = ("resource_spans", "scope_spans", "spans", "resource_logs", "scope_logs", "log_records")
_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}


class Span(TypedDict):
    """A log record is an event, whose id is that of its span."""

    place: str
    id: str
    parent: str | None
    kind: Kind
    failed: bool
    given: list[Json]  # The messages that went in.
    made: list[Json]  # Those that came out.
    tool: Json | None


def is_telemetry(record: Json) -> bool:
    lists = (either(record, key) for key in _LISTS if key != "spans")
    return any(isinstance(items, list) for items in lists) or "spanID" in record or _ids(record)[1] is not None


def spool_spans(record: Json, place: str, spool: Spool) -> None:
    record = _from_jaeger(record) if "operationName" in record else record
    trace, id = _ids(record)
    if not (trace and id):
        for key in _LISTS:
            for inner in either(record, key) or []:
                spool_spans(inner, place, spool)
        return
    attributes = _attributes(record)
    session = attributes.get("gen_ai.conversation.id") or attributes.get("session.id")
    for span in _read(record, attributes, id, place):
        spool.add(trace, span, str(session) if session else None, _start(record))


def _from_jaeger(span: Json) -> Json:
    tags = {tag["key"]: tag["value"] for tag in span.get("tags") or []}
    return {
        "name": span["operationName"],
        "trace_id": span["traceID"],
        "span_id": span["spanID"],
        "parent_id": next((parent["spanID"] for parent in span.get("references") or []), None),
        "start_time_unix_nano": span["startTime"] * 1000,
        "status_code": tags.get("otel.status_code"),
        "attributes": tags,
    }


def _ids(record: Json) -> tuple[str | None, str | None]:
    """The SDK's console exporter and Phoenix put them under `context`."""
    holder = record["context"] if isinstance(record.get("context"), dict) else record
    is_span = "attributes" in record or "body" in record or "name" in record
    return (either(holder, "trace_id"), either(holder, "span_id")) if is_span else (None, None)


def _start(record: Json) -> float | None:
    if nanoseconds := either(record, "start_time_unix_nano"):
        return int(nanoseconds) / 1e9
    return datetime.fromisoformat(record["start_time"]).timestamp() if "start_time" in record else None


def _read(record: Json, attributes: Json, id: str, place: str) -> Iterator[Span]:
    status = record.get("status") or {}
    code = str(status.get("code") or status.get("status_code") or record.get("status_code"))
    named = attributes.get("openinference.span.kind") or attributes.get("gen_ai.operation.name")
    kind = _KINDS.get(named or record.get("span_kind") or "", "other") if "name" in record else "event"
    parent = either(record, "parent_span_id") or record.get("parent_id")
    given, made = _messages(record, attributes)
    if kind == "other" and made and not named:
        kind = "model"
    elif kind in ("agent", "other") and not (given or parent) and _is_text(attributes):
        kind, given = "agent", [{"role": "user", "content": attributes["input.value"]}]
    failed = code in ("2", "ERROR", "STATUS_CODE_ERROR") or "error.type" in attributes
    tool = _tool(attributes) if kind == "tool" else None
    yield Span(place=place, id=id, parent=parent, kind=kind, failed=failed, given=given, made=made, tool=tool)
    for event in record.get("events") or []:
        given, made = _messages(event, _attributes(event))
        if given or made:
            yield Span(place=place, id=id, parent=None, kind="event", failed=False, given=given, made=made, tool=None)


def _is_text(attributes: Json) -> bool:
    return "input.value" in attributes and isinstance(_parsed(attributes["input.value"]), str)


def _tool(attributes: Json) -> Json:
    def first(*keys: str) -> Any:
        return next((attributes[key] for key in keys if key in attributes), None)

    return {
        "name": first("gen_ai.tool.name", "tool.name"),
        "id": first("gen_ai.tool.call.id", "tool.id"),
        "arguments": first("gen_ai.tool.call.arguments", "input.value"),
        "result": first("gen_ai.tool.call.result", "output.value", "gcp.vertex.agent.tool_response"),
    }


def _messages(record: Json, attributes: Json) -> tuple[list[Json], list[Json]]:
    if "gen_ai.input.messages" in attributes or "gen_ai.output.messages" in attributes:
        system = _parsed(attributes.get("gen_ai.system_instructions"))
        given, made = (_whole(attributes.get(f"gen_ai.{side}.messages") or []) for side in ("input", "output"))
        return [*([{"role": "system", "parts": system}] if system else []), *given], made[:1]
    if "gcp.vertex.agent.llm_request" in attributes and "openinference.span.kind" not in attributes:
        request, response = (_whole(attributes.get(f"gcp.vertex.agent.llm_{x}", {})) for x in ("request", "response"))
        return request.get("contents") or [], [response["content"]] if response.get("content") else []
    name = either(record, "event_name") or attributes.get("event.name") or record.get("name")
    if name in _ROLES or name == "gen_ai.choice":
        body = _plain(record["body"]) if "body" in record else _parsed(attributes.get("gen_ai.event.content"))
        return _event(name, body if isinstance(body, dict) else attributes)
    given, made = (_listed(attributes, f"llm.{side}_messages.") for side in ("input", "output"))
    if given or made:
        return [_openinference(one["message"]) for one in given], [_openinference(one["message"]) for one in made]
    answers = _listed(attributes, "gen_ai.completion.")
    return _listed(attributes, "gen_ai.prompt."), [{"role": "assistant"} | answer for answer in answers]


def _event(name: str, body: Json) -> tuple[list[Json], list[Json]]:
    """The conventions before 1.37 have one for each message."""
    if name == "gen_ai.choice":
        return [], [] if int(body.get("index") or 0) else [{"role": "assistant"} | _whole(body.get("message") or {})]
    return [body | {"role": _ROLES[name], "tool_call_id": body.get("id")}], []


def _openinference(message: Json) -> Json:
    blocks = [block["message_content"] for block in message.get("contents") or [] if "message_content" in block]
    content = message.get("content") or [{"type": "text"} | one for one in blocks if one.get("type") != "tool_use"]
    calls = [item["tool_call"] for item in message.get("tool_calls") or []]
    if name := message.get("function_call_name"):
        calls.append({"name": name, "arguments": message.get("function_call_arguments_json")})
    role = "tool" if message.get("tool_call_id") and not calls else message.get("role") or "assistant"
    return message | {"role": role, "content": content, "tool_calls": calls}


def _listed(attributes: Json, prefix: str) -> list[Json]:
    """The list that keys such as `llm.input_messages.0.message.role` spell out."""
    tree: Json = {}
    for key, value in attributes.items():
        if key.startswith(prefix) and key[len(prefix) :][:1].isdigit():
            *steps, last = key.removeprefix(prefix).split(".")
            node = tree
            for step in steps:
                node = node.setdefault(step, {})
            node[last] = value
    return _with_lists(tree) or []


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if all(map(str.isdigit, node)):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(value) for key, value in node.items()}


def _attributes(record: Json) -> Json:
    given = record.get("attributes") or {}
    return given if isinstance(given, dict) else {item["key"]: _plain(item.get("value")) for item in given}


def _plain(value: Json | None) -> Any:
    """OTLP wraps each value in its type."""
    if not value:
        return None
    kind, inner = next(iter(value.items()))
    if kind.startswith("array"):
        return list(map(_plain, inner.get("values") or []))
    if kind.startswith("kvlist"):
        return _attributes({"attributes": inner.get("values")})
    return int(inner) if kind.startswith("int") else inner


def _whole(value: Any) -> Any:
    """Raises ValueError for JSON that a limit on an attribute's length has cut."""
    return from_json(value) if isinstance(value, str) else value


def _parsed(value: Any) -> Any:
    with suppress(ValueError):
        return _whole(value)
    return value
