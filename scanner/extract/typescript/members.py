"""Reading, writing and listing the properties of a value."""

from tree_sitter import Node

from scanner.extract.typescript import modules
from scanner.extract.typescript.convert import as_json_schema
from scanner.extract.typescript.operations import (
    as_text,
    derived,
    either,
    forced,
    is_known_text,
    is_nullish,
    is_open,
    is_primitive,
    options,
    plain_name,
    unknown_from,
)
from scanner.extract.typescript.syntax import field, has_keyword, parts, spelling, text
from scanner.extract.typescript.values import (
    CIRCULAR,
    MAX_ITEMS,
    Class,
    Either,
    Func,
    Method,
    Module,
    Obj,
    Schema,
    Scope,
    Text,
    Unknown,
    Value,
)

MAX_VARIANTS = 4  # A larger table is more likely a dispatcher's, which would be costly to try in full.
MODIFIERS = frozenset({"optional", "nullable", "nullish", "describe", "extend"})  # Tell that a value is a schema.
_NAMING_KEYS = ("name", "id", "method", "toolName")


def member(value: Value, key: str, scope: Scope) -> Value:
    if value is CIRCULAR and key in MODIFIERS | {"array"}:
        return Method(Schema({}), key)
    if isinstance(value, Unknown):
        if value.open and key in scope.run.assumed_methods:
            return scope.run.assumed_methods[key]
        if value.added and key in value.added:
            return _bound(value.added[key], value)
        return Unknown(key, value.open, value.package, (*(value.path or (value.label,))[-3:], key))
    if isinstance(value, Obj):
        return _of_object(value, key, scope)
    if isinstance(value, Schema):
        return _of_schema(value, key)
    if isinstance(value, Module):
        binding = modules.exported(value, key)
        return binding.get() if binding else Unknown(key)
    if isinstance(value, Either):
        return either(member(option, key, scope) for option in value.options if not is_nullish(option))
    if isinstance(value, Class):
        owner = next((cls for cls in value.lineage() if key in cls.statics.props), None)
        if owner is None:
            return text(field(value.node, "name")) if key == "name" else Unknown(key)
        return _bound(forced(owner.statics.props[key]), value)
    if isinstance(value, list | str):
        return _of_sequence(value, key)
    return None if is_nullish(value) else Method(value, key)


def _of_object(value: Obj, key: str, scope: Scope) -> Value:
    if value.is_map:
        return Unknown(key) if key == "size" else Method(value, key)
    if "ZodObject" in value.props:  # A bundler has copied the library into the file.
        return Unknown(key, package="zod", path=("z", key))
    if key in value.props:
        return _bound(forced(value.props[key]), value)
    if value.cls:
        if key == "constructor":
            return value.cls
        if method := method_of(value.cls, key, value):
            return scope.call(method, []) if has_keyword(method.node, "get") else method
    return Unknown(key, value.gap.open) if value.gap else None


def method_of(cls: Class, key: str, this: Value) -> Func | None:
    owner = next((each for each in cls.lineage() if key in each.methods), None)
    return Func(owner.methods[key], owner.scope, this, owner) if owner else None


def _bound(value: Value, this: Value) -> Value:
    unbound = isinstance(value, Func) and value.this is None and value.node.type != "arrow_function"
    return Func(value.node, value.scope, this, value.home) if unbound else value


def _of_sequence(value: list[Value] | str, key: str) -> Value:
    sure = is_known_text(value) or (isinstance(value, list) and not any(isinstance(i, Unknown) for i in value[-64:]))
    if key == "length":
        return len(value) if sure else Unknown(key)
    if not (key.isdecimal() and len(key) < 10):
        return Method(value, key)
    if int(key) >= len(value):
        return None if sure else Unknown("item")
    return derived(value[int(key)], value) if isinstance(value, str) else value[int(key)]


def indexed(value: Value, key: Value, scope: Scope) -> Value:
    if all(map(is_primitive, options(key))):
        return either(member(value, as_text(option), scope) for option in options(key))
    unknown = Unknown(unknown_from(value, key).label, is_open(value) or is_open(key))
    if isinstance(value, Obj) and not value.cls and len(value.props) <= MAX_VARIANTS:  # `byProvider[provider]`
        variants = (member(value, name, scope) for name in list(value.props))
        return either([*(each for each in variants if isinstance(each, Obj | Func | Schema | list)), unknown])
    return unknown


def put(target: Value, key: Value, value: Value, conditional: bool = False) -> None:
    if type(target) is Obj and type(key) is str and not conditional and key not in _NAMING_KEYS:
        target.props[key] = value  # Nearly always.
        return
    key = plain_name(key)
    if isinstance(target, Class):
        target = target.statics
    if isinstance(target, Either):
        for option in target.options:
            put(option, key, value, conditional)
    elif isinstance(target, Unknown) and target.added is not None and isinstance(value, Func):
        target.added[as_text(key)] = value
    elif isinstance(target, list) and key == len(target):
        target.append(value)
    elif isinstance(target, Obj) and not is_primitive(key):
        target.gap = target.gap or unknown_from(key)
    elif isinstance(target, Obj):
        name = as_text(key)
        if conditional and name in target.props:
            value = either([forced(target.props[name]), value])
        elif name in _NAMING_KEYS and isinstance(value, Text) and value.owner is None and not target.is_map:
            value = derived(value, value)
            value.owner = target
        target.props[name] = value


def entries(value: Value, scope: Scope) -> Obj:
    """Own properties, as a spread copies them."""
    result = Obj()
    for option in options(value):
        for key, item in _own(option, result, scope).items():
            put(result, key, forced(item), conditional=True)
    scope.run.spend(len(result.props) // 8)
    return result


def _own(value: Value, result: Obj, scope: Scope) -> dict[str, Value]:
    if isinstance(value, Class):
        value = value.statics
    if isinstance(value, Obj):
        result.gap, result.hit = result.gap or value.gap, value.hit
        return dict(value.props)
    if isinstance(value, Schema):
        result.gap = result.gap or value.gap
        return as_json_schema(value).props
    if isinstance(value, Module):
        return {name: member(value, name, scope) for name in modules.export_names(value)}
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value)}
    if isinstance(value, Unknown):
        result.gap = result.gap or value
    return {}


def merge(target: Obj, source: Value, scope: Scope) -> None:
    added = entries(source, scope)
    target.props.update(added.props)
    target.gap, target.hit = target.gap or added.gap, added.hit or target.hit


def items(value: Value, scope: Scope) -> list[Value]:
    """What iterating gives. One Unknown stands for any number of unknown items."""
    if isinstance(value, Either):
        found = list({id(item): item for option in value.options for item in items(option, scope)}.values())
    elif isinstance(value, Obj) and value.is_map:
        found = pairs(value)
    elif isinstance(value, list):
        found = list(value)
    else:
        found = [] if is_nullish(value) or value is False else [unknown_from(value)]
    scope.run.spend(len(found) // 8)
    return found if len(found) <= MAX_ITEMS else [Unknown("items")]


def pairs(holder: Obj) -> list[Value]:
    return [*([key, forced(item)] for key, item in holder.props.items()), *([holder.gap] if holder.gap else [])]


def spread_out(nodes: list[Node], scope: Scope) -> list[Value]:
    values = []
    for node in nodes:
        if node.type == "spread_element":
            values += items(scope.evaluate(parts(node)[0]), scope)
        else:
            values.append(scope.evaluate(node))
    return values


def key_of(node: Node | None, scope: Scope) -> Value:
    return scope.evaluate(parts(node)[0]) if node and node.type == "computed_property_name" else spelling(node)


def _of_schema(schema: Schema, key: str) -> Value:
    match key:
        case "shape":
            return schema.gap if schema.shape is None else Obj(dict(schema.shape), gap=schema.gap)
        case "description":
            return schema.json.get(key)
        case "options":
            return schema.json.get("enum") or schema.json.get("anyOf")
        case "enum" | "Enum" | "Values":
            return Obj({str(value): value for value in schema.json.get("enum", [])}, gap=schema.gap)
        case "value":
            return next(iter(schema.json.get("enum", [])), Unknown(key))
        case "element":
            return schema.json.get("items")
        case "_def" | "def":
            inside = {"schema": schema, "innerType": schema, "in": schema, "shape": Method(schema, "shape")}
            return Obj(inside, gap=Unknown(key))
    return Method(schema, key)
