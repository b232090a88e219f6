"""Validate a call's arguments against its tool's schema, which comes from the pull request and is not trusted."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from scanner.model.base import Json
from scanner.model.matcher import searcher

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

_as_key = json.JSONEncoder(default=str).encode  # `json.dumps` would build an encoder for each call.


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
