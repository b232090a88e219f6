"""A tool's parameters, from a zod schema, a zod shape or a JSON Schema."""

from scanner.extract.typescript import zod
from scanner.extract.typescript.convert import ToJson
from scanner.extract.typescript.operations import options
from scanner.extract.typescript.paths import is_text
from scanner.extract.typescript.values import Either, Hit, Obj, Schema, Unknown, Value
from scanner.model.base import Json

_JSON_SCHEMA_KEYS = ("properties", "anyOf", "oneOf", "allOf")


def is_schema(value: Value) -> bool:
    return isinstance(value, Schema) or (isinstance(value, Obj) and (_is_json_schema(value) or _is_shape(value)))


def _is_json_schema(value: Obj) -> bool:
    keywords = (value.props.get(key) for key in _JSON_SCHEMA_KEYS)
    return is_text(value.props.get("type")) or any(isinstance(each, Obj | list) for each in keywords)


def _is_shape(value: Obj) -> bool:
    """`{ city: z.string() }`, as opposed to `{ readOnlyHint: true }`."""
    fields = [option for field in value.props.values() for option in options(field)]
    return any(isinstance(each, Schema) for each in fields) or all(isinstance(each, Unknown) for each in fields)


def parameters_of(value: Value, hit: Hit) -> tuple[Json, Unknown | None]:
    default = hit.site.rule.default_parameters
    if isinstance(value, Either):
        variants = [parameters_of(option, hit) for option in value.options if is_schema(option)]
        schema, gaps = _any_of([schema for schema, _ in variants]), [gap for _, gap in variants]
        gaps += [] if schema.get("properties") else value.options  # `given ?? {}` says nothing of what is given.
        return schema, next((gap for gap in gaps if isinstance(gap, Unknown)), None)
    if value is None or isinstance(value, Unknown):
        return default, value
    if isinstance(value, Obj) and not _is_json_schema(value):
        value = zod.object_of(value, hit.scope)
    converter = ToJson()
    schema = converter.object(value)
    schema.pop("$schema", None)
    if schema.setdefault("type", "object") != "object":
        return default, converter.gap or Unknown("its schema")
    return schema if set(schema) & set(_JSON_SCHEMA_KEYS) else schema | {"properties": {}}, converter.gap


def _any_of(variants: list[Json]) -> Json:
    """A schema chosen at run time has the parameters of every variant. An empty one only stands in for none."""
    first, *others = [variant for variant in variants if variant.get("properties")] or variants
    if not others or "properties" not in first:
        return first
    properties = {name: each for variant in [*others, first] for name, each in variant.get("properties", {}).items()}
    required = [
        name for name in first.get("required", []) if all(name in other.get("required", []) for other in others)
    ]
    return first | {"properties": properties, "required": required}


def is_evident_schema(value: Value) -> bool:
    """Plainly the schema of an object, whereas `{}` or `{ type: "string" }` beside a name could be anything."""
    if isinstance(value, Obj):
        fields = any(isinstance(each, Schema) for each in value.props.values())
        return (
            fields or value.props.get("type") in ("object", "OBJECT") or isinstance(value.props.get("properties"), Obj)
        )
    return isinstance(value, Schema) and (value.shape is not None or "type" not in value.json)
