"""Tell each record's format by its shape, so that one file may hold several."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from scanner import files
from scanner.errors import UsageError
from scanner.importer import adk, chats, promptfoo, spans, traces
from scanner.importer.conversation import MALFORMED, Conversation, Skips
from scanner.importer.messages import add_messages, is_message
from scanner.importer.records import DEEPEST, records
from scanner.importer.spool import Spool

FORMATS = "OpenAI or Anthropic messages, OTLP traces as JSON, an ADK eval set or promptfoo tests"


def conversations(paths: Sequence[Path], skips: Skips) -> Iterator[Conversation]:
    """Traces come last, since a trace may lie in several files."""
    try:
        with closing(Spool()) as telemetry:
            for path in dict.fromkeys(paths):
                with closing(Spool()) as lone:
                    yield from _File(path, skips, telemetry, lone).conversations()
            for session in telemetry.sessions():
                yield from traces.read(session, skips)
    except sqlite3.OperationalError as error:
        raise UsageError(f"The temporary folder cannot be used ({error}). Free some space, or set TMPDIR.") from None


class _File:
    def __init__(self, path: Path, skips: Skips, telemetry: Spool, lone: Spool) -> None:
        self._path, self._skips, self._telemetry, self._lone = path, skips, telemetry, lone
        self._known = 0  # Records in a format that we read.
        self._prompts = 0  # Where lone messages have no id, each system prompt begins a conversation.

    def conversations(self) -> Iterator[Conversation]:
        has_values = False
        for place, value in self._records():
            has_values = True
            yield from self._read(value, place, 0)
        for [messages] in self._lone.sessions():
            yield from self._read([message for _, message in messages], messages[0][0], 0)
        if not self._known:
            cause = "no record has a known shape" if has_values else "it is empty, or is not JSON"
            raise UsageError(f"{self._path}: holds no conversation that can be read: {cause}. Give {FORMATS}.")

    def _records(self) -> Iterator[tuple[str, Any]]:
        path = self._path
        if path.suffix.lower() in (".yaml", ".yml"):
            yield str(path), files.read_yaml(path)
        elif path.suffix.lower() == ".csv":
            yield str(path), {"prompts": [], "tests": list(promptfoo.rows(path))}
        else:
            yield from records(path, self._skips)

    def _read(self, value: Any, place: str, depth: int) -> Iterator[Conversation]:
        try:
            found = self._recognised(value, place)
            self._known += found is not None
            yield from found or ()
        except MALFORMED:
            self._known += 1
            self._skips.add("broken", place)
            return
        if found is None:
            inner = _items(value) if depth < DEEPEST else []
            for number, item in enumerate(inner, 1):
                yield from self._read(item, f"{place} (item {number})" if len(inner) > 1 else place, depth + 1)
            if not inner:
                self._skips.add("unknown_format", place)

    def _recognised(self, value: Any, place: str) -> Iterator[Conversation] | None:
        skips = self._skips
        if isinstance(value, list) and value:
            if is_message(value[0]) and len({chats.session_of(item) for item in value}) == 1:
                return iter([add_messages(Conversation(place), value)])
            return adk.read({"data": value}, place, skips) if adk.is_old_turn(value[0]) else None
        if not isinstance(value, dict):
            return None
        if adk.is_test(value):
            return adk.read(value, place, skips)
        if adk.is_session(value):
            return adk.read_session(value, place)
        if promptfoo.is_config(value):
            return promptfoo.read(value, self._path, place, skips)
        if found := chats.messages_in(value):
            return chats.read(value, *found, place, skips)
        if promptfoo.is_test(value):
            return promptfoo.read({"tests": [value]}, self._path, place, skips)
        if message := chats.lone_message(value):
            self._prompts += message.get("role") == "system"
            self._lone.add(chats.session_of(value) or f"{self._prompts:09}", [place, message])
        elif spans.is_telemetry(value):
            spans.spool_spans(value, place, self._telemetry)
        else:
            return None
        return iter(())


def _items(value: Any) -> list[Any]:
    """What a list, or the object around one, holds."""
    if isinstance(value, dict):
        inner = [item for item in value.values() if isinstance(item, list | dict)]
        lists = [item for items in inner if isinstance(items, list) for item in items if isinstance(item, dict | list)]
        return lists or (inner if len(inner) in (1, len(value)) else [])
    return value if isinstance(value, list) else []
