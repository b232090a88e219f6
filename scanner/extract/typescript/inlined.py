"""Libraries that a bundler has copied into the file. Zod's names may be gone, but its classes get telling arguments."""

import re
from dataclasses import replace

from scanner.extract.typescript import members, zod
from scanner.extract.typescript.operations import padded
from scanner.extract.typescript.sites import SDK_METHOD
from scanner.extract.typescript.values import Class, Func, Obj, Schema, Scope, Unknown, Value

_CLASS_NAME = re.compile(r"Zod[A-Z]\w+")
_CLASS = Unknown("class", package="zod/v4")
# The keys of a definition that hold its builder's arguments. Of two, the first is zod 4's and the second zod 3's.
_ARGUMENTS = {
    "object": ["shape"],
    "array": ["element type"],
    "enum": ["entries values"],
    "nativeEnum": ["values"],
    "literal": ["values value"],
    "union": ["options"],
    "discriminatedUnion": ["discriminator", "options"],
    "tuple": ["items"],
    "record": ["keyType", "valueType"],
    "intersection": ["left", "right"],
    "lazy": ["getter"],
    "effects": ["schema"],
    "pipe": ["out"],
}


def recognised(callee: Value, arguments: list[Value], scope: Scope) -> Value:
    """What a call gives, if it declares or constructs one of their classes. Otherwise None."""
    if isinstance(callee, Class) and SDK_METHOD in callee.methods:
        return Unknown("McpServer", added={})
    match arguments:
        case [str(name), Func(), *_] if _CLASS_NAME.fullmatch(name):
            return _CLASS
        case [Obj(props={"type": str(kind)}) as definition] if callee is _CLASS:
            return _defined(kind, definition, "zod/v4", scope)
        case [Obj(props={"typeName": str(name)}) as definition] if _CLASS_NAME.fullmatch(name):
            return _defined(name[3].lower() + name[4:], definition, "zod/v3", scope)
    return None


def _defined(kind: str, definition: Obj, package: str, scope: Scope) -> Schema:
    def read(keys: str) -> Value:
        return next((members.member(definition, key, scope) for key in keys.split() if key in definition.props), None)

    arguments = padded([read(keys) for keys in _ARGUMENTS.get(kind, ["innerType", "defaultValue"])])
    if kind == "object" and isinstance(arguments[0], Func):
        arguments[0] = scope.call(arguments[0], [])
    if kind in ("string", "number") and isinstance(format := read("format"), str):
        kind = "int" if "int" in format else format if format in zod.FORMATS else kind
    path = ("coerce" if read("coerce") is True else "iso" if "format" in definition.props else "z", kind)
    schema: Schema = zod.build(Unknown(kind, package=package, path=path), arguments, scope)
    described = read("description")
    return replace(schema, json=schema.json | {"description": described}) if isinstance(described, str) else schema
