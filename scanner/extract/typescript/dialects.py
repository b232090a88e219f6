"""TypeBox and Valibot, in terms of the zod builders and methods that mean the same."""

from dataclasses import replace

from scanner.extract.typescript import zod
from scanner.extract.typescript.operations import padded
from scanner.extract.typescript.values import Method, Obj, Schema, Scope, Unknown, Value

_TYPEBOX = {"Integer": "int", "Enum": "nativeEnum"}
_TYPEBOX_OPERANDS = {
    **dict.fromkeys(("String", "Number", "Integer", "Boolean", "Null", "Any", "Unknown"), 0),
    **dict.fromkeys(("Object", "Array", "Tuple", "Union", "Literal", "Enum", "Optional", "Partial"), 1),
    "Record": 2,
}
_VALIBOT = {"picklist": "enum", "enum_": "enum", "null_": "null", "variant": "discriminatedUnion"}
_VALIBOT_SCHEMAS = frozenset(
    {"string", "number", "boolean", "null", "any", "unknown", "literal", "enum", "array", "tuple", "record", "union"}
    | {"object", "strictObject", "looseObject", "lazy", "optional", "nullable", "nullish", "partial", *_VALIBOT}
)
_VALIBOT_ACTIONS = {
    "description": "describe",
    "integer": "int",
    **dict.fromkeys(("minLength", "minValue"), "min"),
    **dict.fromkeys(("maxLength", "maxValue"), "max"),
    "nonEmpty": "nonempty",
}


def build(callee: Unknown, arguments: list[Value], scope: Scope) -> Value:
    """None for a call that belongs to neither."""
    if callee.label in _TYPEBOX_OPERANDS and callee.package and ("Type" in callee.path or "typebox" in callee.package):
        return _typebox(callee.label, arguments, scope)
    return _valibot(callee.label, arguments, scope) if callee.package == "valibot" else None


def _as_zod(name: str, arguments: list[Value], scope: Scope) -> Schema:
    return zod.schema_of(zod.build(Unknown(name, package="zod/v4"), padded(arguments), scope))


def _typebox(name: str, arguments: list[Value], scope: Scope) -> Schema:
    """After its operands, a builder takes JSON Schema keywords."""
    count = _TYPEBOX_OPERANDS[name]
    schema, keywords = _as_zod(_TYPEBOX.get(name, name.lower()), arguments[:count], scope), arguments[count]
    return replace(schema, json=schema.json | keywords.props) if isinstance(keywords, Obj) else schema


def _valibot(name: str, arguments: list[Value], scope: Scope) -> Value:
    first, second = arguments[:2]
    if name == "pipe":
        schema = zod.schema_of(first)
        for action in (each for each in arguments[1:] if isinstance(each, Method)):
            schema = zod.schema_of(zod.apply(schema, action.name, action.receiver, scope))
        return schema
    if name not in _VALIBOT_SCHEMAS:  # An action, which waits with its arguments for a pipe.
        return Method(arguments, _VALIBOT_ACTIONS.get(name, name)) if not isinstance(first, Schema) else None
    schema = _as_zod(_VALIBOT.get(name, name), arguments, scope)
    has_default = name in ("optional", "nullish") and second is not None
    return zod.apply(schema, "default", [second], scope) if has_default else schema
