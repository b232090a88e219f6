"""The tool that one arrival at a site defines."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from scanner.extract.typescript import members, modules, zod
from scanner.extract.typescript.convert import ToJson
from scanner.extract.typescript.digest import Code
from scanner.extract.typescript.paths import candidates, is_text, pick
from scanner.extract.typescript.scopes import Hit
from scanner.extract.typescript.syntax import FUNCTIONS, Place, ancestors, contains, own_name, parts
from scanner.extract.typescript.values import (
    Either,
    Func,
    Obj,
    Schema,
    Text,
    Unknown,
    Value,
    as_text,
    is_known_text,
    is_open,
    options,
    settled,
)
from scanner.model.base import Json
from scanner.model.contract import Tool

TOOL_NAME = re.compile(r"[\w./:-]{1,128}")
_JSON_SCHEMA_KEYS = ("properties", "anyOf", "oneOf", "allOf")


@dataclass(frozen=True)
class Found:
    """A tool, a reason why there is none to show, or a tool and the reason why it is partial."""

    place: Place
    tool: Tool | None = None
    problem: str = ""
    open: bool = False  # A caller of the function around the site may know more.
    code: tuple[Value, ...] = ()
    guess: bool = False


def read_tool(hit: Hit, key: str | None = None) -> Found | None:
    """None for a look-alike. `key` is the name under which an agent binds it."""
    rule = hit.site.rule
    handler = pick(hit, rule.handler[:1], _is_function)
    if isinstance(handler, Unknown) and len(hit.arguments) > 1 and rule.handler[0] == "-1":
        hit = replace(hit, arguments=[*hit.arguments[:-1], None])  # So that it is taken for nothing else.
    name, description = pick(hit, rule.name, is_text), pick(hit, rule.description, is_text)
    schema = pick(hit, rule.parameters, is_schema)
    place = _place(hit, name, description)
    if rule.guess and not (is_text(description) and any(map(is_schema, options(schema))) and is_known_text(name)):
        return None
    if rule.named_by_key and not is_known_text(name) and (name is None or not is_open(name)):
        name = _holder_name(place, hit) or Unknown()
    if name is None or (rule.guess and not TOOL_NAME.fullmatch(name)):
        return None
    opened = is_open(name) or (is_open(description) and isinstance(description, Unknown))
    if not is_known_text(key or name):
        return Found(place, problem=f"the name of a tool is known only at run time: `{as_text(name)}`", open=opened)
    parameters, gap = _parameters(schema, hit)
    problem = f"the parameters of `{key or name}` depend on `{gap.label}`, known only at run time" if gap else ""
    if isinstance(description, Unknown) and not gap:
        problem = f"the description of `{key or name}` is known only at run time"
    owner = name.owner if isinstance(name, Text) else None
    tool = Tool(
        name=str(key or name),
        description="" if description is None else str(as_text(description)),
        parameters=parameters,
        file=place.path,
        line=place.line,
        framework=rule.framework,
        annotations=_annotations(hit),
        partial=gap is not None,
        defined_as=str(as_text(owner.props.get("name", name) if owner and not rule.named_by_key else name)),
    )
    opened = opened or is_open(description) or is_open(gap)
    return Found(place, tool, problem, opened, _code(hit, owner, schema), rule.guess)


def _is_function(value: Value) -> bool:
    return isinstance(value, Func)


def is_schema(value: Value) -> bool:
    return isinstance(value, Schema) or (isinstance(value, Obj) and (_is_json_schema(value) or _is_shape(value)))


def _is_json_schema(value: Obj) -> bool:
    keywords = (value.props.get(key) for key in _JSON_SCHEMA_KEYS)
    return is_text(value.props.get("type")) or any(isinstance(each, Obj | list) for each in keywords)


def _is_shape(value: Obj) -> bool:
    """`{ city: z.string() }`, as opposed to `{ readOnlyHint: true }`."""
    fields = [option for field in value.props.values() for option in options(field)]
    return any(isinstance(each, Schema) for each in fields) or all(isinstance(each, Unknown) for each in fields)


def _parameters(value: Value, hit: Hit) -> tuple[Json, Unknown | None]:
    default = hit.site.rule.default_parameters
    if isinstance(value, Either):  # Such as a schema, or an empty one in its place.
        value = max(filter(is_schema, value.options), key=lambda each: len(str(_parameters(each, hit)[0])))
    if value is None or isinstance(value, Unknown):
        return default, value
    if isinstance(value, Obj) and not _is_json_schema(value):
        value = zod.object_of(value, hit.scope)
    converter = ToJson()
    schema = converter.object(value)
    schema.pop("$schema", None)
    if schema.setdefault("type", "object") != "object":
        return default, converter.gap
    return schema if set(schema) & set(_JSON_SCHEMA_KEYS) else schema | {"properties": {}}, converter.gap


def _annotations(hit: Hit) -> Json:
    given = (value for value in candidates(hit, hit.site.rule.annotations) if isinstance(value, Obj))
    annotations = ToJson().object(next((value for value in given if not is_schema(value)), None))
    approval = next(candidates(hit, ["*.needsApproval", "*.requireApproval"]), None)
    if approval is True or isinstance(approval, Func):
        annotations["needs_approval"] = True
    return annotations


def _place(hit: Hit, name: Value, description: Value) -> Place:
    """Where a reader would look for the definition: not in the wrapper or the loop that registers it."""
    owner = name.owner if isinstance(name, Text) else None
    site = hit.site.place
    if owner and owner.place and owner.place.node and "description" in owner.props and not hit.site.rule.named_by_key:
        site = owner.place
    origins = [value.origin for value in (name, description) if isinstance(value, Text) and value.origin]
    for candidate in (site, *reversed(hit.callers)):
        if any(_holds(candidate, origin) for origin in origins):
            return candidate
    return site


def _holds(outer: Place, inner: Place) -> bool:
    return outer.path == inner.path and bool(outer.node and inner.node and contains(outer.node, inner.node))


def _holder_name(place: Place, hit: Hit) -> str | None:
    """The key, variable or function that holds a tool which has no name of its own."""
    module = hit.scope.run.modules[place.path]
    names: list[str] = []
    for holder in ancestors(place.node) if place.node else ():
        name = own_name(holder)
        if name and (holder.type in ("pair", "assignment_expression") and not names):
            return name if name not in ("default", "exports") else PurePosixPath(place.path).stem
        if name:
            names.append(name)
        # `const made = tool(...); return made` is known by the name of the function.
        if names and (holder.type in FUNCTIONS or not _is_returned(names[0], holder)):
            return modules.exported_as(module, names[-1])
        if holder.type == "export_statement":
            return PurePosixPath(place.path).stem
    return names[0] if names else None


def _is_returned(name: str, holder: Value) -> bool:
    block = next((each for each in [holder, *ancestors(holder)] if each.type == "statement_block"), None)
    last = parts(block)[-1] if block and parts(block) else None
    return bool(last and last.type == "return_statement" and [each.text for each in parts(last)] == [name.encode()])


def _code(hit: Hit, owner: Obj | None, schema: Value) -> tuple[Value, ...]:
    """The handler, or else the functions that are defined beside the name."""
    handlers = [each for value in candidates(hit, hit.site.rule.handler) for each in options(value)]
    code: list[Value] = list(filter(_is_function, handlers))[:1]
    node = hit.site.node
    if not code and node.parent and node.parent.type == "decorator":
        method = next((each for each in parts(node.parent.parent) if each.start_byte >= node.end_byte), None)
        code = [Code(method, hit.scope)] if method else []
    if not code and owner:
        code = _functions_of(owner, hit)
    if not code and not hit.site.rule.guess and hit.site.rule.kind == "tool":
        code = [Code(node, hit.scope)] if any(isinstance(each, Unknown) for each in handlers) else []
    return (*code, *(schema.code if isinstance(schema, Schema) else ())) if code else ()


def _functions_of(owner: Obj, hit: Hit) -> list[Value]:
    methods = [name for cls in owner.cls.lineage() for name in cls.methods] if owner.cls else []
    values = (
        settled(members.member(owner, key, hit.scope)) for key in sorted({*owner.props, *methods} - {"constructor"})
    )
    return list(filter(_is_function, values))
