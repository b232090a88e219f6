"""Zod 3 and 4 schemas, as the JSON Schema of their input."""

import re
from dataclasses import replace

from scanner.extract.typescript import members
from scanner.extract.typescript.convert import as_json_schema
from scanner.extract.typescript.operations import (
    forced,
    is_primitive,
    options,
    settled,
    truth,
    unknown_from,
)
from scanner.extract.typescript.values import (
    CIRCULAR,
    NULL,
    Either,
    Func,
    Obj,
    Schema,
    Scope,
    Unknown,
    Value,
)
from scanner.model.base import Json

CONVERTER = re.compile(r"(?i)(zod\w*to|to)_?(json|mcp|input|tool)\w*schema")  # The library's or one's own.
MAX_CODE = 64

FORMATS = {
    "email": "email",
    "url": "uri",
    "httpUrl": "uri",
    "uuid": "uuid",
    "guid": "uuid",
    "uuidv4": "uuid",
    "datetime": "date-time",
    "date": "date",
    "time": "time",
    "duration": "duration",
    "ipv4": "ipv4",
    "ipv6": "ipv6",
}
_PLAIN: dict[str, Json] = {
    **{name: {"type": name} for name in ("string", "number", "boolean", "null")},
    **{name: {"type": "integer"} for name in ("int", "int32", "uint32", "int64", "bigint")},
    **{name: {"type": "number"} for name in ("float32", "float64")},
    **{name: {"type": "string"} for name in ("cuid", "cuid2", "ulid", "nanoid", "base64", "jwt", "stringbool", "hex")},
    **{name: {"type": "string", "format": format} for name, format in FORMATS.items()},
    **{name: {} for name in ("any", "unknown", "custom", "instanceof", "json", "function", "undefined", "void")},
    "never": {"not": {}},
}
_BOUNDS = {"string": ("minLength", "maxLength"), "array": ("minItems", "maxItems")}
_LIMITS = {"gt": "exclusiveMinimum", "lt": "exclusiveMaximum", "multipleOf": "multipleOf", "step": "multipleOf"}
_FIXED: dict[str, Json] = {
    "int": {"type": "integer"},
    "positive": {"exclusiveMinimum": 0},
    "negative": {"exclusiveMaximum": 0},
    "nonnegative": {"minimum": 0},
    "nonpositive": {"maximum": 0},
    "strict": {"additionalProperties": False},
    **{name: {"additionalProperties": True} for name in ("passthrough", "loose")},
    **{name: {"format": format} for name, format in FORMATS.items()},
}
_OBJECTS: dict[str, Json] = {"object": {}, "strictObject": _FIXED["strict"], "looseObject": _FIXED["loose"]}
_ON_DATA = frozenset({"parse", "safeParse", "parseAsync", "safeParseAsync", "isOptional", "isNullable"})


def is_builder(callee: Unknown) -> bool:
    return callee.package.partition("/")[0] == "zod" or "z" in callee.path[:-1]


def schema_of(value: Value) -> Schema:
    value = settled(forced(value))
    if isinstance(value, Either):
        return _union(list(value.options))
    if value is CIRCULAR:  # A recursive schema is spelt out once, and accepts anything where it recurs.
        return Schema({})
    return value if isinstance(value, Schema) else Schema({}, gap=unknown_from(value))


def object_of(shape: Value, scope: Scope, keywords: Json | None = None) -> Schema:
    given = members.entries(shape, scope)
    fields = {name: schema_of(value) for name, value in given.props.items() if value is not None}
    return Schema(keywords or {}, gap=given.gap, shape=fields, code=_code(list(fields.values())))


def build(callee: Unknown, arguments: list[Value], scope: Scope) -> Value:
    """`z.something(...)`"""
    name, first = callee.label, arguments[0]
    if name == "toJSONSchema":
        return as_json_schema(schema_of(first))
    if name in _PLAIN:
        json = _PLAIN["datetime" if name == "date" and "iso" not in callee.path else name]
        # Zod 3 calls a field optional when it would accept undefined.
        lenient = not json or ("coerce" in callee.path and name in ("string", "boolean"))
        schema = Schema(json, optional=name in ("undefined", "void") or (lenient and _is_zod_3(callee, scope)))
    elif name in _OBJECTS:
        schema = object_of(first, scope, _OBJECTS[name])
    else:
        schema = _composite(name, arguments, scope)
    settings = arguments[0 if name in _PLAIN else 1]
    if isinstance(settings, Obj) and isinstance(described := settings.props.get("description"), str):
        return _with(schema, description=described)
    return schema


def _composite(name: str, arguments: list[Value], scope: Scope) -> Schema:
    first, second = map(settled, arguments[:2])
    match name:
        case "enum" | "nativeEnum" if isinstance(first, Obj):  # A compiled enum also maps its numbers back to names.
            values = [forced(value) for key, value in first.props.items() if not key.isdecimal()]
            return _choice([*values, first.gap] if first.gap else values)
        case "enum" | "nativeEnum":
            return _choice(members.items(first, scope))
        case "literal":
            return _choice(first if isinstance(first, list) else [first])
        case "array" | "set":
            return Schema({"type": "array", "items": schema_of(first)}, code=_code([first]))
        case "tuple":
            fields = [schema_of(item) for item in members.items(first, scope)]
            return Schema({"type": "array", "prefixItems": fields, "minItems": len(fields), "maxItems": len(fields)})
        case "record" | "partialRecord" | "looseRecord" | "map":
            held = second if isinstance(second, Schema | Unknown) else first
            return Schema({"type": "object", "additionalProperties": schema_of(held)})
        case "union" | "xor" | "discriminatedUnion":
            return _union(members.items(second if name == "discriminatedUnion" else first, scope))
        case "intersection":
            return _both(schema_of(first), schema_of(second))
        case "lazy":
            return schema_of(scope.call(first, []))
        case "preprocess":
            return replace(schema_of(second), code=_code(arguments))
    # `z.optional(x)` is `x.optional()`.
    applied = apply(first, name, arguments[1:], scope) if isinstance(first, Schema) else Unknown(name)
    return schema_of(applied)


def _is_zod_3(callee: Unknown, scope: Scope) -> bool:
    if "/" in callee.package:
        return callee.package.startswith("zod/v3")
    declared = scope.run.project.resolver.declared_version("zod", scope.module.file.path, scope.run.files)
    return not re.search(r"(?<![\d.])4(\.|$)", declared)


def _choice(values: list[Value]) -> Schema:
    kinds = {
        "null" if v is NULL else {bool: "boolean", int: "number", float: "number"}.get(type(v), "string")
        for v in values
    }
    json: Json = {"type": kinds.pop()} if len(kinds) == 1 else {}
    if not all(map(is_primitive, values)):
        return Schema(json, gap=unknown_from(*values))
    return Schema(json | {"enum": values})


def _union(branches: list[Value]) -> Schema:
    schemas = [schema_of(branch) for branch in branches]
    optional = any(schema.optional for schema in schemas)
    if schemas and all(set(schema.json) == {"type", "enum"} for schema in schemas):
        return replace(_choice([value for schema in schemas for value in schema.json["enum"]]), optional=optional)
    return Schema({"anyOf": schemas}, optional, code=_code(list(schemas)))


def _both(one: Schema, other: Schema) -> Schema:
    if one.shape is None or other.shape is None:
        return Schema({"allOf": [one, other]})
    return replace(one, shape=one.shape | other.shape, gap=one.gap or other.gap, code=_code([one, other]))


def _code(values: list[Value]) -> tuple[Func, ...]:
    found = (value.code if isinstance(value, Schema) else (value,) for value in values)
    return tuple(dict.fromkeys(each for group in found for each in group if isinstance(each, Func)))[:MAX_CODE]


def _with(schema: Schema, **keywords: Value) -> Schema:
    return Schema(schema.json | keywords, schema.optional, schema.gap, schema.shape, schema.code)


def apply(schema: Schema, name: str, arguments: list[Value], scope: Scope) -> Value:
    """`schema.something(...)`. A method that is not listed leaves the accepted input as it is."""
    first = arguments[0]
    if name in _ON_DATA:
        return Unknown("input")
    if name in _FIXED:
        return _with(schema, **_FIXED[name])
    if name in _LIMITS:
        return _with(schema, **{_LIMITS[name]: first})
    low, high = _BOUNDS.get(str(schema.json.get("type")), ("minimum", "maximum"))
    match name:
        case "optional" | "exactOptional":
            return replace(schema, optional=True)
        case "nullable" | "nullish":
            notes = {key: value for key, value in schema.json.items() if key in ("description", "default")}
            inner = replace(schema, json={key: value for key, value in schema.json.items() if key not in notes})
            nullable = {"anyOf": [inner, {"type": "null"}], **notes}
            return Schema(nullable, schema.optional or name == "nullish", code=schema.code)
        case "default" | "prefault":
            default = scope.call(first, []) if isinstance(first, Func) else first
            return replace(_with(schema, default=default), optional=True)
        case "catch":
            return replace(schema, optional=True)
        case "unwrap" | "nonoptional" | "removeDefault":
            return replace(schema, optional=False)
        case "describe":
            return _with(schema, description=first)
        case "meta" | "openapi" if isinstance(first, Obj):
            kept = ("description", "title", "example", "examples")
            return _with(schema, **{key: first.props[key] for key in kept if key in first.props})
        case "min" | "gte" | "nonempty":
            return _with(schema, **{low: 1 if name == "nonempty" else first})
        case "max" | "lte":
            return _with(schema, **{high: first})
        case "length":
            return _with(schema, **{low: first, high: first})
        case "regex" if isinstance(first, Obj):
            return _with(schema, pattern=first.props.get("source"))
        case "array":
            return _composite(name, [schema, None], scope)
        case "or":
            return _union([schema, first])
        case "and" | "merge":
            other = schema_of(first)
            return _both(schema, other if other.shape is not None or name == "and" else replace(other, shape={}))
        case "catchall":
            return _with(schema, additionalProperties=schema_of(first))
        case "extract" | "exclude":
            listed = members.items(first, scope)
            return _choice([v for v in schema.json.get("enum", [Unknown()]) if (v in listed) == (name == "extract")])
        case "toJSONSchema":
            return as_json_schema(schema)
        case "shape":
            return members.member(schema, name, scope)
    return _reshaped(schema, name, first, scope) or replace(schema, code=_code([schema, *arguments]))


def _reshaped(schema: Schema, name: str, argument: Value, scope: Scope) -> Schema | None:
    shape = schema.shape or {}
    if name in ("extend", "safeExtend", "augment"):
        return _both(replace(schema, shape=shape), object_of(argument, scope))
    if name == "keyof":
        return _choice(list(shape))
    if name not in ("pick", "omit", "partial", "deepPartial", "required"):
        return None
    mask = members.entries(argument, scope)
    chosen = {key for key, on in mask.props.items() if any(map(truth, options(on)))} if argument else set(shape)
    if name in ("pick", "omit"):
        shape = {key: field for key, field in shape.items() if (key in chosen) == (name == "pick")}
    else:
        shape = shape | {key: replace(shape[key], optional=name != "required") for key in chosen & set(shape)}
    return replace(schema, shape=shape, gap=schema.gap or mask.gap)
