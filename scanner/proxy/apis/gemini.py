"""Gemini's `generateContent`. Its requests may spell each key in either camel or snake case."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from pydantic.alias_generators import to_snake

from scanner.llm.messages import text_of
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.proxy.apis.base import Answer, Api, Definition, Request, ToolResult

_SCHEMA_KEYS = ("parametersJsonSchema", "parameters_json_schema", "parameters")
_RESPELT = {"any_of": "anyOf", "min_items": "minItems", "max_items": "maxItems"}


class GenerateContent(Api):
    vendor = "gemini"
    path = re.compile(r"/(?P<model>[^/]+):(?P<method>generateContent|streamGenerateContent)$")

    def read_request(self, body: Json, path: str) -> Request:
        place = self.path.search(path.rstrip("/"))
        assert place
        tools, settings = _listed(body.get("tools")), _get(body, "generationConfig") or {}
        declared = [
            Definition.of(it, *_SCHEMA_KEYS) for tool in tools for it in _get(tool, "functionDeclarations") or []
        ]
        request = Request(
            model=place["model"],
            prompt=text_of(_listed((_get(body, "systemInstruction") or {}).get("parts"))),
            tools=[Definition(tool.name, tool.description, _json_schema(tool.parameters)) for tool in declared],
            streams=place["method"] == "streamGenerateContent",
            output_schema=_json_schema(_get(settings, "responseJsonSchema") or _get(settings, "responseSchema")),
            remote_tools=any(_get(tool, "mcpServers") for tool in tools),
            unreadable_answer="candidateCount" if declared and (_get(settings, "candidateCount") or 1) > 1 else None,
        )
        for content in _listed(body["contents"]):
            parts = _listed(content.get("parts"))
            if content.get("role") == "model":
                request.new_results.clear()
                request.ids += [call["id"] for part in parts if (call := _get(part, "functionCall")) and call.get("id")]
                continue
            request.said.append(text_of(parts))
            for result in filter(None, (_get(part, "functionResponse") for part in parts)):
                request.add_result(ToolResult(result, "response", result.get("id"), result["name"]))
        return request

    def read_answer(self, whole: Json) -> Answer:
        usage = whole.get("usageMetadata") or {}
        made = [part["functionCall"] for part in _parts(whole) if _is_call(part)]
        return Answer(
            [Call.read(call["name"], call.get("args"), call.get("id")) for call in made],
            is_whole=bool(_candidate(whole).get("finishReason")),
            input_tokens=usage.get("promptTokenCount") or 0,
            output_tokens=(usage.get("candidatesTokenCount") or 0) + (usage.get("thoughtsTokenCount") or 0),
        )

    def must_wait(self, event: Json) -> bool:
        return bool(_candidate(event).get("finishReason")) or any(map(_is_call, _parts(event)))

    def join(self, events: list[Json]) -> Json:
        whole = {key: value for event in events for key, value in event.items()}
        candidate = {key: value for event in events for key, value in _candidate(event).items()}
        return _with_parts(whole | {"candidates": [candidate]}, [part for event in events for part in _parts(event)])

    def events(self, whole: Json, sent: Sequence[Json] = ()) -> list[Json]:
        return [_with_parts(whole, _parts(whole)[sum(len(_parts(event)) for event in sent) :] or [{"text": ""}])]

    def without(self, whole: Json, held: Collection[int], text: str) -> Json:
        calls = [part for part in _parts(whole) if _is_call(part)]
        others = [part for part in _parts(whole) if not _is_call(part)]
        if kept := [part for at, part in enumerate(calls) if at not in held]:
            # Only the first of parallel calls is signed, and the API refuses them back unsigned.
            kept[0] = kept[0] | {key: value for key, value in calls[0].items() if key == "thoughtSignature"}
        return _with_parts(whole, [*others, *(kept or ([] if text_of(others) else [{"text": text}]))])

    def make(self, model: str, text: str, call: Call | None = None) -> Json:
        part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": text}
        usage = {"promptTokenCount": 0, "candidatesTokenCount": 0, "totalTokenCount": 0}
        return _with_parts({"candidates": [{"finishReason": "STOP"}], "usageMetadata": usage}, [part])


def _get(given: Json, key: str) -> Any:
    return given.get(key) or given.get(to_snake(key))


def _listed(given: Json | list[Json] | None) -> list[Json]:
    return given if isinstance(given, list) else [given] if given else []


def _candidate(whole: Json) -> Json:
    candidates: list[Json] = whole.get("candidates") or [{}]
    return candidates[0]


def _parts(whole: Json) -> list[Json]:
    return (_candidate(whole).get("content") or {}).get("parts") or []


def _is_call(part: Json) -> bool:
    return bool(part.get("functionCall"))


def _with_parts(whole: Json, parts: list[Json]) -> Json:
    return whole | {"candidates": [_candidate(whole) | {"content": {"role": "model", "parts": parts}}]}


def _json_schema(schema: Any) -> Any:
    """Gemini's own dialect has types in capitals."""
    if isinstance(schema, list):
        return [_json_schema(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        _RESPELT.get(key, key): value.lower() if key == "type" and isinstance(value, str) else _json_schema(value)
        for key, value in schema.items()
    }
