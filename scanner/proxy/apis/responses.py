"""OpenAI's Responses API."""

import re
from collections.abc import Collection, Iterator, Sequence

from scanner.llm.messages import openai_call, text_of
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.proxy.apis.base import Answer, Api, Definition, Request, ToolResult
from scanner.proxy.apis.chat import output_schema
from scanner.targets.base import DONE

_CLOSING = ("response.completed", "response.incomplete", "response.failed")


class Responses(Api):
    vendor = "openai"
    path = re.compile(r"/responses$")
    names_events = True
    text_block = {"type": "input_text"}

    def read_request(self, body: Json, path: str) -> Request:
        items, tools = _input(body), body.get("tools") or []
        system = [text_of(item.get("content")) for item in items if item.get("role") in ("system", "developer")]
        defined = [each for tool in tools for each in (tool["tools"] if tool["type"] == "namespace" else [tool])]
        request = Request(
            model=body.get("model") or "",
            prompt="\n\n".join(filter(None, [body.get("instructions"), *system])),
            tools=[Definition.of(tool, "parameters") for tool in defined if tool["type"] in ("function", "custom")],
            streams=bool(body.get("stream")),
            output_schema=output_schema((body.get("text") or {}).get("format")),
            remote_tools=any(tool["type"] == "mcp" and tool.get("require_approval") != "always" for tool in tools),
            unreadable_answer="background" if body.get("background") else None,
        )
        for item in items:
            request.ids += [item[key] for key in ("id", "call_id") if item.get(key)]
            if item.get("role") == "user":
                request.said.append(text_of(item.get("content")))
            elif item.get("type", "").endswith("_call_output"):
                request.add_result(ToolResult(item, "output", item.get("call_id")))
            elif item.get("role") == "assistant" or _is_call(item):
                request.new_results.clear()
        return request

    def read_answer(self, whole: Json) -> Answer:
        usage = whole.get("usage") or {}
        is_whole = whole.get("status", "completed") == "completed"
        answer = Answer([], is_whole, usage.get("input_tokens") or 0, usage.get("output_tokens") or 0)
        for item in whole["output"]:
            if _is_call(item):
                name = item.get("name") or item["type"].removesuffix("_call")
                answer.calls.append(Call.read(name, item.get("arguments", item.get("input")), item["call_id"]))
            elif item["type"] == "mcp_call":
                answer.remote_calls.append(call := Call.read(item["name"], item.get("arguments"), item.get("id")))
                call.answer(item.get("error") or item.get("output"), bool(item.get("error")))
        return answer

    def must_wait(self, event: Json) -> bool:
        return event is DONE or event.get("type") in _CLOSING or _is_call(event.get("item") or {})

    def join(self, events: list[Json]) -> Json:
        closing = next((event["response"] for event in events if event.get("type") in _CLOSING), {"status": "failed"})
        done = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
        return closing | {"output": closing.get("output") or done}

    def events(self, whole: Json, sent: Sequence[Json] = ()) -> list[Json]:
        begun, ended = (
            {event.get("output_index") for event in sent if event.get("type") == f"response.output_item.{step}"}
            for step in ("added", "done")
        )
        opening = whole | {"status": "in_progress", "output": []}
        events: list[Json] = [] if sent else [{"type": "response.created", "response": opening}]
        for index, item in enumerate(whole["output"]):
            if index not in begun:
                events += (event | {"output_index": index} for event in _begin(item))
            if index not in ended:
                events.append({"type": "response.output_item.done", "output_index": index, "item": item})
        events.append({"type": f"response.{whole.get('status', 'completed')}", "response": whole})
        return [event | {"sequence_number": number} for number, event in enumerate(events, len(sent))]

    def without(self, whole: Json, held: Collection[int], text: str) -> Json:
        dropped = [item for at, item in enumerate(filter(_is_call, whole["output"])) if at in held]
        kept = [item for item in whole["output"] if item not in dropped]
        if not any(_is_call(item) or item["type"] == "message" for item in kept):
            kept.append(_message(dropped[0].get("id") or dropped[0]["call_id"], text))  # Clients send ids back.
        return whole | {"output": kept}

    def make(self, model: str, text: str, call: Call | None = None) -> Json:
        item = _message("msg_agent_evals", text)
        if call:
            item = {"type": "function_call", "id": call.id, "call_id": call.id, "status": "completed"}
            item |= openai_call(call)["function"]
        usage = {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}
        details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        envelope = {"id": f"resp_{item['id']}", "object": "response", "created_at": 1, "model": model}
        settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
        return envelope | settings | {"status": "completed", "output": [item], "usage": usage | details}

    def standalone(self, body: Json, earlier: Sequence[tuple[Json, Json]]) -> Json:
        made = {item.get("id"): item for _, answer in earlier for item in answer.get("output", [])}
        items = [made.get(item["id"], item) if item.get("type") == "item_reference" else item for item in _input(body)]
        for request, answer in reversed(earlier):
            if answer.get("id") == body.get("previous_response_id", ""):
                rest = {key: value for key, value in body.items() if key != "previous_response_id"}
                return rest | {"input": [*_input(request), *answer["output"], *items]}
        return body | {"input": items}

    def portable(self, body: Json) -> Json:
        items = [item for item in _input(body) if item.get("type") != "reasoning" or item.get("encrypted_content")]
        return body | {"input": [_anonymous(item) for item in items]}


def _input(body: Json) -> list[Json]:
    given = body.get("input") or []
    return [{"role": "user", "content": given}] if isinstance(given, str) else given


def _is_call(item: Json) -> bool:
    """One that the agent is to run. The provider's own have no `call_id`, or say who runs them."""
    return "call_id" in item and item.get("type", "").endswith("_call") and item.get("execution") != "server"


def _anonymous(item: Json) -> Json:
    is_complete = item.get("type", "message") in ("message", "function_call")
    return {key: value for key, value in item.items() if key != "id"} if is_complete else item


def _message(id: str, text: str) -> Json:
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": id, "role": "assistant", "status": "completed", "content": content}


def _begin(item: Json) -> Iterator[Json]:
    empty = {key: type(item[key])() for key in ("content", "arguments") if key in item}
    yield {"type": "response.output_item.added", "item": item | empty | {"status": "in_progress"}}
    place = {"item_id": item.get("id")}
    if item["type"] == "function_call":
        yield place | {"type": "response.function_call_arguments.delta", "delta": item["arguments"]}
        yield place | {"type": "response.function_call_arguments.done", "arguments": item["arguments"]}
    for index, part in enumerate(item["content"] if item["type"] == "message" else []):
        within = place | {"content_index": index}
        key = "text" if part["type"] == "output_text" else "refusal"
        yield within | {"type": "response.content_part.added", "part": part | {key: ""}}
        yield within | {"type": f"response.{part['type']}.delta", "delta": part[key], "logprobs": []}
        yield within | {"type": f"response.{part['type']}.done", key: part[key], "logprobs": []}
        yield within | {"type": "response.content_part.done", "part": part}
