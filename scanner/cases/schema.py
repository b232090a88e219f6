"""JSON Schemas as tools really write them."""

from typing import Any

from scanner.model.arguments import fault
from scanner.model.base import Json

_COMBINERS = ("anyOf", "oneOf", "allOf")
_TYPES = {"string", "integer", "number", "boolean", "array", "object", "null"}


def plain(schema: Any) -> Json:
    """One shape that the schema allows: the first alternative that is not null, with one `type`."""
    if not isinstance(schema, dict):
        return {"type": "string"}
    merged = {key: value for key, value in schema.items() if key not in _COMBINERS}
    parts = _parts(schema, "allOf")
    for key in ("anyOf", "oneOf"):
        options = [option for option in _parts(schema, key) if option.get("type") != "null"]
        if options and all("const" in option for option in options):
            merged["enum"] = [option["const"] for option in options]
        else:
            parts += options[:1]
    for part in parts:
        merged = _joined(merged, part)
    kinds = merged.get("type")
    usable = [kind for kind in (kinds if isinstance(kinds, list) else [kinds]) if isinstance(kind, str)]
    guessed = "object" if "properties" in merged else "array" if "items" in merged else "string"
    return merged | {"type": next((kind for kind in usable if kind in _TYPES - {"null"}), guessed)}


def _parts(schema: Json, key: str) -> list[Json]:
    parts = schema.get(key)
    return [part for part in parts if isinstance(part, dict)] if isinstance(parts, list) else []


def _joined(whole: Json, part: Json) -> Json:
    if any(key in part for key in _COMBINERS):
        part = plain(part)
    joined = part | whole
    if "properties" in joined:
        joined["properties"] = properties(part) | properties(whole)
        joined["required"] = [*required(whole), *required(part)]
    return joined


def properties(schema: Json) -> Json:
    found = schema.get("properties")
    return found if isinstance(found, dict) else {}


def required(schema: Json) -> list[str]:
    found = schema.get("required")
    return [name for name in found if isinstance(name, str)] if isinstance(found, list) else []


def is_nullable(schema: Any) -> bool:
    """Strict schemas require every parameter, and let the optional ones be null."""
    options = [schema, *_parts(schema, "anyOf"), *_parts(schema, "oneOf")] if isinstance(schema, dict) else []
    return any(
        kind == "null" or (isinstance(kind, list) and "null" in kind) for kind in (o.get("type") for o in options)
    )


def choices(schema: Any) -> list[Any]:
    """The enum values of a parameter, or of its items."""
    shape = plain(schema)
    values = (plain(shape.get("items")) if shape["type"] == "array" else shape).get("enum")
    return [value for value in values if value is not None] if isinstance(values, list) else []


def fits(value: Any, schema: Any) -> bool:
    return not isinstance(schema, dict) or fault(schema, value) is None


def is_json(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_json(item) for key, item in value.items())
    return all(map(is_json, value)) if isinstance(value, list) else isinstance(value, str | int | float | None)
