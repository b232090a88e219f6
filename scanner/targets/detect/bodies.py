"""The request that a server wants, from its OpenAPI document or from what it says of a body that it refused."""

import re
from collections.abc import Iterator
from typing import Any

from scanner.config.placeholders import holds_message
from scanner.model import dotted
from scanner.model.base import Json
from scanner.model.words import words_of

MOST_DEPTH = 6
# What APIs call the customer's words, the likeliest first.
MESSAGE_WORDS = ("message", "question", "query", "prompt", "input", "text", "content", "msg", "utterance")
_CONVERSATION = re.compile(r"(thread|session|conversation|chat)( id)?")
_EMPTY = {"integer": 1, "number": 1, "boolean": False, "array": [], "object": {}}
# Words of pydantic's and zod's error types.
_WANTED = {"list": "array", "array": "array", "dict": "object", "model": "object", "object": "object"}
_WANTED |= {"int": "integer", "float": "number", "number": "number", "bool": "boolean", "boolean": "boolean"}


def body_schema(document: Json, path: str) -> Json | None:
    """Of the operation that takes a POST to `path`."""
    for template, item in sorted(operations(document).items(), key=lambda pair: pair[0].count("{")):
        pattern = "[^/]+".join(map(re.escape, re.split(r"\{[^/]*?\}", template.rstrip("/"))))
        if re.fullmatch(pattern, path.rstrip("/")):
            content = _resolved(item.get("requestBody"), document).get("content")
            return next(iter(dotted.values_at(content, "[application/json].schema")), None)
    return None


def operations(document: Json) -> dict[str, Json]:
    """Each POST, by path."""
    paths = document.get("paths")
    posts = {path: dotted.values_at(item, "post") for path, item in paths.items()} if isinstance(paths, dict) else {}
    return {path: found[0] for path, found in posts.items() if found and isinstance(found[0], dict)}


def bodies_for(schema: Json, document: Json) -> Iterator[Json]:
    """With our own id for the conversation, and then without it, for a server that takes only its own."""
    for names_session in (True, False):
        if holds_message(body := _body(schema, document, names_session, True, 0)):
            yield body


def best_body(schema: Json) -> Json:
    """Even one with no place for the message yet, whose refusal may name that place."""
    return _body(schema, {}, True, True, 0)


def _body(schema: Any, document: Json, names_session: bool, takes_message: bool, depth: int) -> Json:
    schema = _resolved(schema, document)
    listed, required = schema.get("properties"), schema.get("required")
    if depth > MOST_DEPTH or not isinstance(listed, dict):
        return {}
    required = required if isinstance(required, list) else []
    fields = {name: _resolved(field, document) for name, field in listed.items()}
    body: Json = {}
    for name in sorted(fields, key=lambda name: _rank(name, name in required)) if takes_message else ():
        field, is_named = fields[name], _rank(name, True)[0] < len(MESSAGE_WORDS)
        if field.get("type") == "array" and "messages" in words_of(name):
            body[name] = "{{messages}}"
        elif "properties" in field:
            if holds_message(inner := _body(field, document, names_session, True, depth + 1)):
                body[name] = inner
        elif _is_free_text(field) and (is_named or name in required) and "id" not in words_of(name):
            body[name] = "{{message}}"
        if body:
            break
    for name, field in fields.items():
        is_session = _is_free_text(field) and bool(_CONVERSATION.fullmatch(" ".join(words_of(name))))
        if name in body or not (name in required or (is_session and names_session)):
            continue
        body[name] = _body(field, document, names_session, False, depth + 1) if "properties" in field else _value(field)
    return body


def _rank(name: str, is_required: bool) -> tuple[int, bool]:
    words = [word.removesuffix("s") for word in words_of(name)]
    known = [MESSAGE_WORDS.index(word) for word in words if word in MESSAGE_WORDS and "system" not in words]
    return min(known, default=len(MESSAGE_WORDS)), not is_required


def _is_free_text(field: Json) -> bool:
    return field.get("type", "string") == "string" and not field.keys() & {"enum", "const", "properties"}


def _value(field: Json) -> Any:
    given = [value for path in ("const", "default", "enum.0") for value in dotted.values_at(field, path)]
    return given[0] if given else _EMPTY.get(str(field.get("type")), "{{session}}")


def _resolved(schema: Any, document: Json) -> Json:
    """Past references, and to the first choice that is not null."""
    for _ in range(MOST_DEPTH):
        if not isinstance(schema, dict):
            break
        choices = [each for key in ("anyOf", "oneOf", "allOf") for each in dotted.values_at(schema, f"{key}.*")]
        if isinstance(reference := schema.get("$ref"), str):
            schema = document
            for key in reference.split("/")[1:]:
                schema = schema.get(key) if isinstance(schema, dict) else None
        elif choices and "properties" not in schema:
            schema = next((each for each in choices if each != {"type": "null"}), None)
        elif isinstance(kinds := schema.get("type"), list):
            return schema | {"type": next((kind for kind in kinds if kind != "null"), "string")}
        else:
            return schema
    return {}


def learn(schema: Json, refusal: Any) -> bool:
    """Adds to `schema` what a validator's errors ask for. False if they ask for nothing new."""
    before = repr(schema)
    for steps, error in _errors(refusal):
        field = schema
        for step in steps:
            field["required"] = list(dict.fromkeys([*field.get("required", []), step]))
            field = field.setdefault("properties", {}).setdefault(step, {})
        wanted = str(error.get("expected") or error.get("type")).split("_")[0]
        named = re.findall(r"'([^']*)'", " ".join(map(str, dotted.values_at(error, "ctx.expected"))))
        if choices := named or error.get("values") or error.get("options"):
            field["enum"] = choices
        elif wanted in _WANTED:
            field["type"] = _WANTED[wanted]
        elif steps and steps[-1] == "messages":
            field["type"] = "array"
    return repr(schema) != before


def _errors(said: Any) -> Iterator[tuple[list[str], Json]]:
    """Each with the place in the body that it is about."""
    if isinstance(said, dict) and isinstance(place := said.get("loc", said.get("path")), list):
        steps = place[1:] if place[:1] == ["body"] and "loc" in said else place
        is_elsewhere = "loc" in said and place[:1] in (["query"], ["header"], ["path"], ["cookie"]) and len(place) > 1
        is_extra = said.get("type") == "extra_forbidden"
        if all(isinstance(step, str) for step in steps) and len(steps) <= MOST_DEPTH and not (is_elsewhere or is_extra):
            yield steps, said
    elif isinstance(said, dict | list):
        for item in said.values() if isinstance(said, dict) else said:
            yield from _errors(item)
