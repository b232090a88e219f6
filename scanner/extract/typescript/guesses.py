"""Tools that an application defines its own way, told by their shape: a subclass, an object or a call."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from scanner.extract import shapes
from scanner.extract.shapes import folder_of
from scanner.extract.typescript import calls, members, reach
from scanner.extract.typescript.convert import ToJson, from_json
from scanner.extract.typescript.naming import put_into_map
from scanner.extract.typescript.operations import is_known_text, options, plain_name, settled
from scanner.extract.typescript.parameters import is_evident_schema
from scanner.extract.typescript.syntax import (
    CALLS,
    CLASSES,
    WRAPPERS,
    ancestors,
    field,
    own_name,
    parts,
    spelling,
    text,
)
from scanner.extract.typescript.values import Class, Func, Hit, Obj, Scope, Unknown, Value

_PATHS = {part: [f"0.{part}"] for part in ("name", "description", "parameters", "handler")}
_PARAMETER = re.compile(r"@param +(?:\{(.*?)\} +)?(\[?)(\w+)\S* *-? *(.*)")
_AROUND = WRAPPERS | {"array", "arguments", "return_statement", "statement_block"}


@dataclass(frozen=True)
class Guess:
    hit: Hit  # With one argument, that holds each part under its usual key.
    shape: str  # The base class, type, function, table or folder.


def guess_at(hit: Hit) -> Guess | None:
    node, found = hit.site.node, dict[str, Value]()
    for argument in hit.arguments:
        found = _parts_of(settled(argument), hit.scope) | found
    names, entry, in_family = _names_for(hit), entry_of(node), hit.site.rule.in_family
    entry = entry if entry and (shapes.holds_tools(entry[0]) or in_family) else None
    if in_family and node.parent and node.parent.type == "decorator":
        found = _parts_in(documentation_of(node.parent)) | found
    if (method := _decorated(node)) and "description" in found:
        found = {"name": own_name(method), "handler": Func(method, hit.scope)} | found
    elif entry:
        is_argument = entry[1] and entry[1].parent and entry[1].parent.type == "arguments"
        key = plain_name(hit.scope.evaluate(entry[1])) if is_argument else members.key_of(entry[1], hit.scope)
        names, found = ["tool"], {"name": key} | found
    if in_family and not found.get("name"):
        found["name"] = leading_name(node)
    kind, name = "tool" if in_family else shapes.kind_among(names), found.get("name")
    if "handler" in found and "parameters" not in found and _is_beside_a_schema(node):
        found["parameters"] = Obj({})
    has_schema, has_handler = "parameters" in found, "handler" in found
    # A page that lists tools has their names and descriptions too.
    if not (shapes.is_name(name) and (has_schema or has_handler or node.type in CLASSES or in_family)):
        return None
    is_described = "description" in found and kind != "command"  # A command line's, or a chat's slash command.
    if not shapes.is_tool(kind, name, described=is_described, has_schema=has_schema, has_handler=has_handler):
        return None
    found.setdefault("parameters", Unknown("parameters"))
    site = replace(hit.site, rule=hit.site.rule.model_copy(update=_PATHS))
    shared = names[:-1] if node.type == "object" else names  # A variable's name is one tool's alone.
    shape = entry[0] if entry else next((each for each in shared if shapes.kind_of(each) == kind), None)
    return Guess(replace(hit, site=site, arguments=[Obj(found)]), shape or folder_of(hit.site.path))


def _is_beside_a_schema(node: Node) -> bool:
    """Where the others in a list declare parameters, one that does not takes none."""
    others = parts(node.parent) if node.parent and node.parent.type == "array" else []
    return any("parameters" in shapes.parts_among(own_name(key) or "" for key in parts(each)) for each in others)


def leading_name(literal: Node) -> str:
    """What has code to run and no key for a name, as `{ type: "refund", ... }`, starts with it."""
    first = next((field(each, "value") for each in parts(literal)), None) if literal.type == "object" else None
    has_code = "handler" in shapes.parts_among(own_name(each) or "" for each in parts(literal))
    return spelling(first) if has_code and first and first.type == "string" else ""


def _decorated(node: Node) -> Node | None:
    """The method below `@action({ description })` or `@action("description")`."""
    call = node.parent.parent if node.parent and node.parent.type == "arguments" else node
    if not (call and call.parent and call.parent.type == "decorator"):
        return None
    below = (each for each in parts(call.parent.parent) if each.start_byte >= call.end_byte)
    member = next((each for each in below if each.type != "decorator"), None)
    return member if member and member.type == "method_definition" else None


def entry_of(node: Node) -> tuple[str, Node | None] | None:
    """The table and the key, for `const TOOLS = { refund: define({ ... }) }` or `tools.set("refund", { ... })`."""
    for holder in ancestors(node):
        if put := put_into_map(holder):
            return put
        if holder.type == "pair" and holder.parent:
            outer = next((each for each in ancestors(holder.parent) if each.type not in WRAPPERS), None)
            name = own_name(outer) if outer else None
            return (name, field(holder, "key")) if name else None
        if holder.type not in WRAPPERS | {"arguments", "call_expression"}:
            break
    return None


def _parts_of(value: Value, scope: Scope, depth: int = 0) -> dict[str, Value]:
    """An argument by what it is, and its members by their names."""
    if isinstance(value, str):
        return {"name" if shapes.is_name(value) else "description": value}
    if isinstance(value, Func):
        return {"handler": value}
    if is_evident_schema(value) and not (isinstance(value, Obj) and shapes.keys_for("parameters", value.props)):
        return {"parameters": value}
    if not isinstance(value, Obj):
        return {}
    found: dict[str, Value] = {}
    for key in shapes.WRAPPERS if not depth else ():
        if key in _keys(value):
            inner = settled(reach.result_of(members.member(value, key, scope), scope))
            found |= _parts_of(inner, scope, 1) if isinstance(inner, Obj) else {}
    stated = list(_members(value, "parameters", scope))
    own = {
        "name": shapes.likeliest_name(filter(is_known_text, map(plain_name, _members(value, "name", scope)))),
        "description": next(filter(_may_be_text, _members(value, "description", scope)), None),
        "parameters": next((schema for each in stated if (schema := _schema(each)) is not None), None),
        "handler": next((each for each in _members(value, "handler", scope) if isinstance(each, Func)), None),
    }
    return found | {part: each for part, each in own.items() if each is not None}


def _keys(holder: Obj) -> list[str]:
    classes = holder.cls.lineage() if holder.cls else []
    return [*holder.props, *(key for cls in classes for key in (*cls.methods, *cls.statics.props))]


def _members(holder: Obj, part: shapes.Part, scope: Scope) -> Iterator[Value]:
    for key in shapes.keys_for(part, _keys(holder)):
        is_static = holder.cls is not None and any(key in cls.statics.props for cls in holder.cls.lineage())
        value = settled(members.member(holder.cls if is_static else holder, key, scope))
        yield value if part == "handler" else settled(reach.result_of(value, scope))


def _may_be_text(value: Value) -> bool:
    return any(isinstance(option, Unknown) or (isinstance(option, str) and option) for option in options(value))


def _schema(value: Value) -> Value:
    if any(map(is_evident_schema, options(value))):
        return value
    schema = shapes.schema_from(ToJson().convert(value)) if isinstance(value, Obj | list) else None
    return None if schema is None else from_json(schema, None)


def _names_for(hit: Hit) -> list[str]:
    """What the code calls it, likeliest to be shared with its like first."""
    node, instance = hit.site.node, hit.arguments[0] if hit.arguments else None
    if node.type in CALLS:
        return [_dotted(calls.target_of(node))]
    if node.type in CLASSES and isinstance(instance, Obj) and isinstance(instance.cls, Class):
        return [name for cls in instance.cls.lineage()[::-1] for name in names_around(cls.node)]
    return names_around(node)


def _parts_in(documentation: str) -> dict[str, Value]:
    """JSDoc's text, and its `@param` lines."""
    listed = {
        name: {"type": kind, "description": about, "optional": bool(bracket)}
        for kind, bracket, name, about in _PARAMETER.findall(documentation)
    }
    description = re.split(r"(?m)^\s*@", documentation)[0].strip()
    return {"description": description} | (
        {"parameters": from_json(shapes.schema_from(listed), None)} if listed else {}
    )


def documentation_of(decorator: Node) -> str:
    """The JSDoc above a decorated method."""
    above = decorator.prev_sibling
    while above and above.type == "decorator":
        above = above.prev_sibling
    is_doc = decorator.parent and decorator.parent.type == "class_body" and text(above).startswith("/**")
    return re.sub(r"(?m)^\s*(/\*\*|\*/|\*) ?|\*/$", "", text(above)).strip() if is_doc else ""


def names_around(node: Node) -> list[str]:
    """A class's bases. For an object: the functions that take it and its types, then what holds it."""
    if node.type in CLASSES:
        heritage = (part for part in parts(node) if part.type == "class_heritage")
        return [_dotted(base) for part in heritage for clause in parts(part) for base in parts(clause)[:1]][::-1]
    names: list[str] = []
    for holder in ancestors(node):
        if holder.type in CALLS:
            names.append(_dotted(calls.target_of(holder)))
        elif holder.type in ("as_expression", "satisfies_expression"):
            names.append(_dotted(parts(holder)[-1]))
        elif holder.type not in _AROUND:
            stated = field(holder, "type") or field(holder, "return_type")
            names += [_dotted(stated)] if stated else []
            if holder.type != "arrow_function":
                return [*names, (own_name(holder) or "").removesuffix("List").removesuffix("s").removesuffix("S")]
    return names


def _dotted(node: Node) -> str:
    """`Tool` for `: Tool<Input>[]`."""
    return text(node)[:200].lstrip(": ").partition("<")[0].partition("[")[0].partition("(")[0].strip()
