"""Chat logs: a record that holds the messages of one conversation, and perhaps the model's last answer."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from scanner.importer.conversation import Conversation, Skips
from scanner.importer.messages import add_messages, either, is_message
from scanner.model.base import Json
from scanner.model.matcher import is_number

_HISTORY = ("messages", "input", "contents")  # Before any other key that lists messages.
_REQUEST = ("request", "body", "input", "inputs", "kwargs")
_ANSWER = ("response", "output", "outputs", "body", "message")
_SESSION = ("conversation_id", "session_id", "thread_id", "chat_id")
_BAD = {"false", "no", "bad", "negative", "down", "thumbs_down", "error", "failed", "failure", "fail"}


def messages_in(record: Json, depth: int = 0) -> tuple[Json, list[Json]] | None:
    """The request, and its messages."""
    for key in (*_HISTORY, *(key for key in record if key not in _ANSWER)):
        value = _parsed(record.get(key)) if key in _HISTORY else record[key]
        if isinstance(value, list) and any(map(is_message, value[:3])):
            return record, value
    if isinstance(record.get("input"), str) and ("model" in record or _answer_in(record)):
        return record, [{"role": "user", "content": record["input"]}]
    inner = (value for key in _REQUEST if depth < 2 and isinstance(value := _parsed(record.get(key)), dict))
    return next(filter(None, (messages_in(value, depth + 1) for value in inner)), None)


def read(record: Json, request: Json, messages: list[Json], place: str, skips: Skips) -> Iterator[Conversation]:
    if request.get("previous_response_id"):
        skips.add("continued", place)
        return
    about = {key: value for key, value in record.items() if key in ("metadata", "user", "customer", "state")}
    background = [request.get("system"), request.get("instructions"), about]
    answer = _answer_in(record)
    conversation = Conversation(place, background=background, succeeded=_succeeded(record))
    yield add_messages(conversation, [*messages, *([] if answer == messages[-len(answer) :] else answer)])


def lone_message(record: Json) -> Json | None:
    """In a log with one message a record."""
    return next(filter(is_message, (record, record.get("message"))), None)


def session_of(record: Json) -> str:
    return next((str(id) for key in _SESSION if (id := either(record, key)) is not None), "")


def _parsed(value: Any) -> Any:
    """A database's export holds JSON as text."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError):
            return from_json(value)
    return value


def _answer_in(record: Json, depth: int = 0) -> list[Json]:
    if choices := record.get("choices"):
        return [choices[0]["message"]]
    for value in (_parsed(record.get(key)) for key in _ANSWER):
        if is_message(value):
            return [value]
        if isinstance(value, list) and any(map(is_message, value)):
            return value
        if isinstance(value, dict) and depth < 2 and (found := _answer_in(value, depth + 1)):
            return found
    return []


def _succeeded(record: Json) -> bool:
    """Unless the log says otherwise."""
    for fields in (record, record.get("metadata")):
        if not isinstance(fields, dict):
            continue
        if fields.get("error"):
            return False
        for key in ("reward", "score", "success", "passed", "resolved", "feedback", "rating", "status", "outcome"):
            value = fields.get(key)
            with suppress(ValueError):
                value = float(value) if isinstance(value, str) else value
            if str(value).lower() in _BAD or (is_number(value) and value < 0.5 and key != "status"):
                return False
    return True
