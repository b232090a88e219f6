"""Read a call's arguments by its tool's schema, which comes from the pull request and is not trusted."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from scanner.model.base import Json
from scanner.model.matcher import is_number, searcher
from scanner.model.transcript import Call

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

_as_key = json.JSONEncoder(default=str).encode  # `json.dumps` would build an encoder for each call.
_JSON_TYPES: dict[str, Any] = {"integer": int, "number": (int, float), "boolean": bool, "array": list, "object": dict}


def with_defaults(schema: Any, value: Any) -> Any:
    """Leaving an argument out is the same as giving its default, at any depth."""
    for shape in _shapes(schema):
        value = shape.get("default") if value is None else value
    for shape in _shapes(schema):
        if isinstance(value, list):
            value = [with_defaults(shape.get("items"), item) for item in value]
        elif isinstance(value, dict | None) and isinstance(fields := shape.get("properties"), dict):
            filled = {name: with_defaults(field, (value or {}).get(name)) for name, field in fields.items()}
            if filled := {name: item for name, item in filled.items() if item is not None}:
                value = (value or {}) | filled
    return value


def coerced(schema: Any, value: Any, accepted: bool = False) -> Any:
    """As most frameworks hand it to the tool: "5" for an integer is 5. Few take 5 for a text, unless seen to."""
    shapes = _shapes(schema)
    types = [kind for shape in shapes for kind in _listed(shape.get("type")) if isinstance(kind, str)]
    if isinstance(value, str) and "string" not in types:
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value.lower() if "boolean" in types else value)
            value = parsed if any(isinstance(parsed, _JSON_TYPES.get(kind, ())) for kind in types) else value
    elif accepted and is_number(value) and set(types) - {"null"} == {"string"}:
        value = str(value)
    for shape in shapes:
        if isinstance(value, list):
            value = [coerced(shape.get("items"), item, accepted) for item in value]
        elif isinstance(value, dict) and isinstance(fields := shape.get("properties"), dict):
            value = {name: coerced(fields.get(name), item, accepted) for name, item in value.items()}
    return value


def _shapes(schema: Any) -> list[Json]:
    """The schema, and the alternatives that it offers."""
    if not isinstance(schema, dict):
        return []
    options = (option for key in ("anyOf", "oneOf", "allOf") for option in _listed(schema.get(key)))
    return [schema, *(option for option in options if isinstance(option, dict))]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def fault_of(call: Call, schema: Any) -> str | None:
    """A value of another type is no fault where the tool would convert it, unless the call failed."""
    found = fault(schema, call.arguments)
    if found is None or call.failed:
        return found
    return fault(schema, coerced(schema, call.arguments, accepted=call.ended == "answered"))


def fault(schema: Any, value: Any) -> str | None:
    """Why the value does not fit. A schema that cannot be applied rules nothing out."""
    return _fault(_as_key(schema), _as_key(value))


@lru_cache(maxsize=4096)  # Further trials repeat the same call.
def _fault(schema: str, arguments: str) -> str | None:
    validator = _validator(schema)
    try:
        error = next(iter(validator.iter_errors(json.loads(arguments))), None) if validator else None
    except Exception:  # jsonschema raises whatever a broken schema leads to: a dangling $ref, an unknown type, a loop.
        return None
    if error is None:
        return None
    place = ".".join(map(str, error.absolute_path))
    return f"`{place}`: {error.message}" if place else error.message


@lru_cache(maxsize=1024)
def _validator(schema: str) -> "Validator | None":
    from referencing import Registry

    if '"patternProperties"' in schema:  # jsonschema searches these with backtracking.
        return None
    parsed = json.loads(schema, object_hook=_without_dialect)  # `$schema` would swap our keywords for the stock ones.
    validator: Validator = _dialect()(parsed, registry=Registry())  # An empty registry fetches nothing.
    return validator


def _without_dialect(schema: Json) -> Json:
    return {key: value for key, value in schema.items() if key != "$schema"}


@cache
def _dialect() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    stock = Draft202012Validator.VALIDATORS

    def pattern(_: Any, expected: str, value: Any, schema: Json) -> Iterator[ValidationError]:
        if isinstance(value, str) and (search := searcher(expected)) and not search(value):
            yield ValidationError(f"{value!r} does not match {expected!r}")

    def properties(validator: Any, listed: Json, value: Any, schema: Json) -> Any:
        if isinstance(value, dict):  # Strict mode sends null for an optional parameter that it leaves out.
            required = schema.get("required", ())
            value = {name: item for name, item in value.items() if item is not None or name in required}
        return stock["properties"](validator, listed, value, schema)

    def type_(validator: Any, expected: Any, value: Any, schema: Json) -> Any:
        return () if value is None and schema.get("nullable") else stock["type"](validator, expected, value, schema)

    keywords = {"pattern": pattern, "properties": properties, "type": type_, "multipleOf": _multiple_of}
    return validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]


def _multiple_of(validator: Any, step: float, value: Any, schema: Json) -> Iterator[Exception]:
    """In decimal: in binary, 19.99 is no multiple of 0.01."""
    from decimal import Decimal

    from jsonschema import ValidationError

    if validator.is_type(value, "number") and Decimal(str(value)) % Decimal(str(step)):
        yield ValidationError(f"{value!r} is not a multiple of {step!r}")
