"""Between the evaluator's values and JSON."""

from math import isfinite
from typing import Any

from scanner.extract.lists import as_keyword
from scanner.extract.typescript.operations import (
    as_text,
    forced,
    is_known_text,
    settled,
    unknown_from,
    written,
)
from scanner.extract.typescript.syntax import Place
from scanner.extract.typescript.values import NULL, Either, Func, Obj, Schema, Unknown, Value
from scanner.model.base import Json

MAX_VALUES = 50_000
MAX_LEVELS = 48
_ABSENT = object()
_TYPES = ("object", "array", "string", "number", "integer", "boolean")
# Without one of these a parameter may be missing or mistyped. An unknown default or bound loses less.
_STRUCTURE = frozenset({"properties", "required", "items", "type", "anyOf", "oneOf", "allOf", "enum"})


def from_json(data: Any, origin: Place | None) -> Value:
    if isinstance(data, dict):
        return Obj({key: from_json(value, origin) for key, value in data.items()}, origin)
    if isinstance(data, list):
        return [from_json(item, origin) for item in data]
    return NULL if data is None else written(data, origin) if isinstance(data, str) else data


class ToJson:
    """One conversion. What is unknown is left out, and `gap` then says so."""

    def __init__(self) -> None:
        self.gap: Unknown | None = None
        self._left = MAX_VALUES

    def object(self, value: Value) -> Json:
        data = self.convert(value)
        return data if isinstance(data, dict) else {}

    def convert(self, value: Value, key: str = "type", level: int = 0) -> Any:
        value = settled(forced(value))
        self._left -= 1
        if self._left < 0 or level > MAX_LEVELS:
            return self._missing(Unknown("nesting"))
        if isinstance(value, Schema):
            self.gap = self.gap or value.gap
            return self._entries(schema_keywords(value), key, level)
        if isinstance(value, Obj):
            self.gap = self.gap or value.gap
            return self._entries(value.props, key, level)
        if isinstance(value, dict):
            return self._entries(value, key, level)
        if isinstance(value, list):
            items = [self.convert(item, key, level + 1) for item in value]
            known = [item for item in items if item is not _ABSENT]
            return _ABSENT if key == "enum" and len(known) < len(items) else known
        return self._scalar(value, key)

    def _scalar(self, value: Value, key: str) -> Any:
        if isinstance(value, Unknown | Either):
            if key == "type" and isinstance(value, Unknown) and value.package and value.label.lower() in _TYPES:
                return value.label.lower()  # Gemini's `Type.STRING`.
            if key == "description":
                return as_text(value)
            return self._missing(unknown_from(value)) if key in _STRUCTURE else _ABSENT
        if isinstance(value, str):
            return as_keyword(key, str(value)) if key == "description" or is_known_text(value) else _ABSENT
        if isinstance(value, int | float) and isfinite(value):
            return value
        return None if value is NULL else _ABSENT

    def _entries(self, entries: dict[str, Value], holder: str, level: int) -> Json:
        data = {}
        for key, value in entries.items():
            if holder != "properties":
                converted = self.convert(value, key, level + 1)
            elif forced(value) is None:
                continue
            elif (converted := self.convert(value, "type", level + 1)) is _ABSENT:
                converted = {}  # The parameter exists, whatever its schema.
            if converted is not _ABSENT and not isinstance(value, Func):
                data[str(key)] = converted
        return data

    def _missing(self, cause: Unknown) -> Any:
        self.gap = self.gap or cause
        return _ABSENT


def schema_keywords(schema: Schema) -> Json:
    if schema.shape is None:
        return schema.json
    required = [name for name, field in schema.shape.items() if not field.optional]
    return {"type": "object", "properties": schema.shape, **({"required": required} if required else {}), **schema.json}


def as_json_schema(schema: Schema) -> Obj:
    converter = ToJson()
    result: Obj = from_json(converter.object(schema_keywords(schema)), None)
    result.gap = schema.gap or converter.gap
    return result
