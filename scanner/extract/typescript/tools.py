"""The tool that one arrival at a site defines."""

import re
from dataclasses import dataclass, replace

from scanner.extract import shapes
from scanner.extract.shapes import folder_of
from scanner.extract.typescript import members
from scanner.extract.typescript.convert import ToJson
from scanner.extract.typescript.digest import Code
from scanner.extract.typescript.guesses import guess_at
from scanner.extract.typescript.naming import TOOL_NAME, adapted_from, holder_name
from scanner.extract.typescript.operations import (
    as_text,
    is_known_text,
    is_open,
    options,
    origin_of,
    plain_name,
    settled,
)
from scanner.extract.typescript.parameters import is_evident_schema, is_schema, parameters_of
from scanner.extract.typescript.paths import candidates, is_text, pick
from scanner.extract.typescript.syntax import Place, parts
from scanner.extract.typescript.values import Func, Hit, Obj, Schema, Text, Unknown, Value
from scanner.model.base import Json
from scanner.model.contract import Tool


@dataclass(frozen=True)
class ToolResult:
    """A tool, a reason why there is none to show, or a tool and the reason why it is partial."""

    place: Place
    tool: Tool | None = None
    problem: str = ""
    open: bool = False  # A caller of the function around the site may know more.
    code: tuple[Value, ...] = ()
    guess: bool = False
    vague: bool = False  # Part of the description is unknown.
    bound: bool = False  # An agent or a server takes it under this name.
    unnamed: bool = False  # It has no name of its own, and goes by a key's or an export's.


def read_tool(hit: Hit, key: str | None = None) -> ToolResult | None:
    """None for a look-alike. `key` is the name under which an agent binds it."""
    shape = folder_of(hit.site.path) if "description" in hit.site.rule.requires else None
    if hit.site.rule.by_shape:
        if (guess := guess_at(hit)) is None:
            return None
        hit, shape = guess.hit, guess.shape
    rule = hit.site.rule
    # An unknown last argument is the handler, and must not be taken for an unknown schema too.
    fields = replace(hit, arguments=hit.arguments[:-1]) if rule.handler[:1] == ["-1"] and hit.arguments[1:] else hit
    name, description = plain_name(pick(fields, rule.name, is_text)), pick(fields, rule.description, is_text)
    if shape and is_known_text(name):
        name = shapes.likeliest_name([name, *filter(is_known_text, candidates(fields, ["0.id"]))])
    schema = pick(fields, rule.parameters, is_schema)
    if rule.is_guess and not _is_convincing(hit, name, description, schema):
        return None
    place = _place(hit, name, description)
    if rule.named_by_key and name is None and place == hit.site.place:
        place, name = adapted_from(description, place) or (place, name)
    if rule.named_by_key and not is_known_text(name) and not is_open(name):
        is_factory = isinstance(description, Unknown) and description.open  # Its own name says nothing of the tool.
        name = (not is_factory and holder_name(place, hit.scope.run)) or Unknown("key", is_factory)
    if name is None:
        return None
    owner = name.owner if isinstance(name, Text) else None
    defined_as = _as_written(name) if owner and not rule.named_by_key else name
    shown = next(filter(is_known_text, (key, name, defined_as)), None)
    if shown is None:
        problem = f"the name of a tool is known only at run time: `{as_text(name)}`"
        return ToolResult(place, problem=problem, open=is_open(name) or is_open(description))
    code = _code(hit, None, schema) if description is None and schema is None else True
    if rule.kind == "tool" and not code and key is None:
        return None  # `names.registerTool(name, source)` only speaks of a tool.
    parameters, gap = parameters_of(schema, hit)
    tool = Tool(
        name=str(shown),
        description="" if description is None else str(as_text(description)),
        parameters=parameters,
        file=place.path,
        line=place.line,
        framework=rule.framework,
        annotations=_annotations(hit),
        runs_agent=rule.runs_agent,
        partial=gap is not None,
        defined_as=str(as_text(defined_as)),
        guess="tool" if shape else "name" if rule.named_by_key and key is None else None,
        shape=shape,
    )
    return ToolResult(
        place,
        tool,
        _problem(shown, key or name, description, gap),
        open=any(map(is_open, (name, description, gap))),
        code=_code(hit, owner, schema),
        guess=rule.is_guess,
        vague=not is_known_text(description),
        unnamed=rule.named_by_key and not rule.name,
    )


def _as_written(name: Text) -> Value:
    """Before any prefix that a wrapper added."""
    held = name.owner.props.values() if name.owner else ()
    return next((each for each in held if isinstance(each, Text) and each.owner is name.owner and each in name), name)


def _is_convincing(hit: Hit, name: Value, description: Value, schema: Value) -> bool:
    present = {
        "description": description is not None,
        "parameters": any(is_evident_schema(option) for option in options(schema)),
        "handler": any(map(_is_function, candidates(hit, hit.site.rule.handler))),
    }
    rule = hit.site.rule
    # `ask_${name}` beside a schema that is written out is a tool, if one that can only be reported.
    is_template = isinstance(name, Text) and not name.whole and present["parameters"]
    spelt = re.sub(r"\{.*?\}", "_", str(name)) if is_template else name
    named = rule.named_by_key or (is_known_text(spelt) and bool(TOOL_NAME.fullmatch(str(spelt))))
    return named and all(map(present.get, rule.requires)) and not any(True for _ in candidates(hit, rule.without))


def _problem(shown: str, name: Value, description: Value, gap: Unknown | None) -> str:
    if not is_known_text(name):
        return f"`{shown}` is registered as `{as_text(name)}`, known only at run time"
    if gap:  # Without the name, since the file that binds the tool reports the same under another.
        return f"this tool's parameters depend on `{gap.label}`, known only at run time"
    return "this tool's description is known only at run time" if isinstance(description, Unknown) else ""


def _is_function(value: Value) -> bool:
    return isinstance(value, Func)


def _annotations(hit: Hit) -> Json:
    given = (value for value in candidates(hit, hit.site.rule.annotations) if isinstance(value, Obj))
    annotations = ToJson().object(next((value for value in given if not is_schema(value)), None))
    approval = next(candidates(hit, hit.site.rule.approval), None)
    if approval is True or isinstance(approval, Func):
        annotations["needs_approval"] = True
    return annotations


def _place(hit: Hit, name: Value, description: Value) -> Place:
    """Where a reader would look for the definition: not in the wrapper or the loop that registers it."""
    owner = name.owner if isinstance(name, Text) else None
    site = hit.site.place
    if owner and owner.place and owner.place.node and "description" in owner.props and not hit.site.rule.named_by_key:
        site = owner.place
    origins = list(filter(None, map(origin_of, (name, description))))
    for candidate in (site, *reversed(hit.callers)):
        if any(candidate.holds(origin) for origin in origins):
            return candidate
    return site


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
    if not code and not hit.site.rule.is_guess and hit.site.rule.kind == "tool":
        code = [Code(node, hit.scope)] if any(isinstance(each, Unknown) for each in handlers) else []
    return (*code, *(schema.code if isinstance(schema, Schema) else ())) if code else ()


def _functions_of(owner: Obj, hit: Hit) -> list[Value]:
    methods = [name for cls in owner.cls.lineage() for name in cls.methods] if owner.cls else []
    values = (
        settled(members.member(owner, key, hit.scope)) for key in sorted({*owner.props, *methods} - {"constructor"})
    )
    return list(filter(_is_function, values))
