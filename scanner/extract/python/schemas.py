"""Annotations, models and literal schemas as JSON Schema, spelled as Pydantic spells it less the titles."""

import ast
import inspect
from dataclasses import dataclass, replace

from pydantic import alias_generators

from scanner.extract.lists import as_keyword, tools_in
from scanner.extract.python.apis import Api
from scanner.extract.python.library import Evaluator
from scanner.extract.python.objects import FIELD_MAKERS, declared_fields
from scanner.extract.python.type_names import ARRAYS, JSON_TYPES, LIMITS, MAPS, SETS, SIMPLE, TRANSPARENT
from scanner.extract.python.values import (
    MISSING,
    CallResult,
    Class,
    External,
    Generic,
    Instance,
    Member,
    Namespace,
    Unknown,
    Value,
    dotted,
    first,
    is_data,
    last_part,
    plain,
    text,
    truth,
)
from scanner.model.base import Json

MAX_PARTS = 20_000  # Of one schema: models that each hold the next twice multiply without taking space.
MAX_NESTING = 40
_TYPES = (Class, Generic, External)
_ALIASES = {"to_camel": alias_generators.to_camel, "to_pascal": alias_generators.to_pascal}


@dataclass
class Field:
    """A parameter of a function, or a field of a model."""

    name: str
    annotation: Value
    scope: Namespace
    default: Value = MISSING
    description: str = ""
    optional: bool = False


@dataclass(frozen=True)
class Gap(Unknown):
    """As a key of a model's schema, what could not be resolved in it."""

    reason: str = ""


class Schemas:
    """Builds one tool's schema, and lists in `gaps` what it could not resolve."""

    def __init__(self, evaluator: Evaluator, api: Api) -> None:
        self.evaluator, self.api = evaluator, api
        self.gaps: list[str] = []
        self._inside: list[Class] = []
        self._recursive: dict[str, Json] = {}
        self._parts = self._nesting = 0

    def finish(self, schema: Json) -> Json:
        definitions = {"$defs": self._recursive} if self._recursive else {}
        return {"type": "object", "properties": {}} | schema | definitions

    def as_value(self, model: Value, scope: Namespace) -> dict[Value, Value]:
        """A model's schema as a dict that the code may go on to edit."""
        return {**self.finish(self.of_type(model, scope)), **{Gap(reason=gap): None for gap in self.gaps}}

    def given(self, value: Value, scope: Namespace) -> Json:
        """A schema that is stated outright: a model, or a dict."""
        value = first(value)
        if isinstance(value, dict) and value.keys() == {"json"}:
            value = first(value["json"])
        if isinstance(value, dict) and value and all(isinstance(first(kind), _TYPES) for kind in value.values()):
            return self.of_fields([Field(text(name), kind, scope) for name, kind in value.items()])
        is_type = isinstance(value, _TYPES) or last_part(dotted(value)) == "create_model"
        schema = self.of_type(value, scope) if is_type else self.literal(value)
        if not isinstance(schema, dict) or schema.get("type", "object") != "object":
            self.gaps.append("its schema")
            return {}
        if not isinstance(value, dict):
            schema.pop("description", None)
        return tools_in({"name": "any", "inputSchema": schema})[0].parameters  # With its references inlined.

    def literal(self, value: Value) -> Value:
        """A value as JSON, or MISSING."""
        value = plain(value)
        if not self._descend():
            return MISSING
        try:
            if isinstance(value, CallResult) and last_part(value.name) == "Schema":  # JSON Schema, spelled as keywords.
                kind = text(value.arguments.get(None, "type", default="object")).strip("{}").lower()
                value = value.arguments.keywords | {"type": kind}
            if isinstance(value, dict):
                self.gaps += [_gap_in(key) for key in value if not is_data(key)]
                pairs = ((str(key), self._part(key, item)) for key, item in value.items() if is_data(key))
                return {key: item for key, item in pairs if item is not MISSING}
            if isinstance(value, list):
                items = [self.literal(item) for item in value]
                return MISSING if any(item is MISSING for item in items) else items
            return str(value) if isinstance(value, str) else value if is_data(value) else MISSING
        finally:
            self._nesting -= 1

    def _part(self, key: Value, item: Value) -> Value:
        value = self.literal(item)
        if value is MISSING and key == "description":
            return str(text(item))
        if value is MISSING and key not in ("default", "examples"):
            self.gaps.append(f"`{key}`")
            return MISSING if key in LIMITS.values() or key in ("enum", "required", "type", "properties") else {}
        return as_keyword(key, value)

    def _descend(self) -> bool:
        self._parts += 1
        if self._parts > MAX_PARTS or self._nesting >= MAX_NESTING:
            self.gaps.append("a schema this large")
            return False
        self._nesting += 1
        return True

    def of_fields(self, fields: list[Field]) -> Json:
        properties, required = {}, []
        for field in fields:
            if self.is_hidden(field):
                continue
            kind = self.evaluator.annotation(field.annotation, field.scope)
            notes = [note for note in [*self._notes(kind), first(field.default)] if _is_field(note)]
            schema = self.of_type(kind, field.scope)
            if field.description:
                schema.setdefault("description", field.description)
            if _is_field(default := first(field.default)):
                self._annotate(schema, default)
            defaults = [value for note in notes if (value := _default_in(note)) is not MISSING]
            defaults += [default] if default not in (MISSING, ...) and not _is_field(default) else []
            if defaults and (value := Schemas(self.evaluator, self.api).literal(defaults[-1])) is not MISSING:
                schema["default"] = value
            aliases = [plain(note.arguments.get(None, "validation_alias", "alias")) for note in notes]
            name = next((alias for alias in aliases if isinstance(alias, str)), field.name)
            properties[name] = schema
            marker = last_part(dotted(kind))
            if marker == "Required" or not (defaults or field.optional or marker == "NotRequired"):
                required.append(name)
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def is_hidden(self, field: Field) -> bool:
        hidden = {*self.api.hidden_types, "ClassVar", "SkipJsonSchema"}
        waiting = [self.evaluator.annotation(field.annotation, field.scope)]
        if isinstance(default := first(field.default), CallResult):
            waiting.append(default)
        for _, kind in zip(range(MAX_NESTING), waiting, strict=False):  # The list grows as it is read.
            if isinstance(kind, dict) and kind.get(self.api.hidden_unless) is False:
                return True
            if isinstance(kind, Instance):
                kind = kind.cls
            name = last_part(kind.label if isinstance(kind, Unknown) else dotted(kind))
            if (kind.inherits(*hidden) if isinstance(kind, Class) else name in hidden) and not self._is_namesake(kind):
                return True
            if isinstance(kind, Generic):
                waiting.append(kind.origin)
                if name in ("Optional", "Union", "Annotated"):
                    parts = kind.arguments[:1] if name == "Annotated" else kind.arguments
                    inner = [self.evaluator.annotation(part, kind.scope) for part in parts]
                    waiting += [part for part in inner if last_part(dotted(part)) != "SkipJsonSchema"] + self._notes(
                        kind
                    )
        return False

    def _is_namesake(self, kind: Value) -> bool:
        """A class of the user's own that happens to be called `Context`."""
        return isinstance(kind, Class) and not any(self.api.is_from(dotted(ancestor)) for ancestor in kind.lineage)

    def _notes(self, kind: Value) -> list[Value]:
        """What `Annotated` adds to a type."""
        if not isinstance(kind, Generic) or last_part(dotted(kind)) != "Annotated" or not kind.arguments:
            return []
        inner = first(kind.arguments[0])
        return [*(self._notes(inner) if inner is not kind else []), *map(first, kind.arguments[1:])]

    def of_type(self, value: Value, scope: Namespace) -> Json:
        if not self._descend():
            return {}
        try:
            return self._of_type(self.evaluator.annotation(value, scope), scope)
        finally:
            self._nesting -= 1

    def _of_type(self, kind: Value, scope: Namespace) -> Json:
        if kind is None:
            return {"type": "null"}
        if isinstance(kind, Class):
            return self._of_class(kind)
        name = last_part(dotted(kind))
        if isinstance(kind, Generic):
            if isinstance(kind.origin, Class | Generic):
                return self.of_type(kind.origin, scope)
            return self._of_generic(name, kind.arguments, kind.scope)
        if isinstance(kind, CallResult) and name in ("NewType", "TypeAliasType"):
            return self.of_type(kind.arguments.get(1), scope)
        if isinstance(kind, CallResult) and name == "create_model":
            return self._created(kind, scope)
        if isinstance(kind, CallResult) and isinstance(members := first(kind.arguments.get(1)), dict):
            if name == "TypedDict":
                return self.of_fields([Field(text(key), annotation, scope) for key, annotation in members.items()])
            if name.endswith("Enum"):
                return self._choices(list(members.values()))
        if isinstance(kind, CallResult) and name.startswith("con"):
            schema = self._of_generic(name, kind.arguments.positional, scope)
            self._annotate(schema, kind)
            return schema
        return self._of_generic(name, [], scope, kind)

    def _of_generic(self, name: str, arguments: list[Value], scope: Namespace, kind: Value = None) -> Json:
        if name == "Literal":
            spread = [item for value in arguments for item in self._literal_values(first(value))]
            return self._choices(spread, const=True)
        if name in TRANSPARENT and arguments:
            schema = self.of_type(arguments[0], scope)
            for note in map(first, arguments[1:]):
                self._annotate(schema, note)
            return schema
        if name in ("Optional", "Union"):
            shown = [value for value in arguments if last_part(dotted(first(value))) != "SkipJsonSchema"]
            return _union([self.of_type(value, scope) for value in [*shown, *[None] * (name == "Optional")]])
        if name in ("tuple", "Tuple") and arguments and first(arguments[-1]) is not ...:
            items = [self.of_type(value, scope) for value in arguments]
            return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}
        if name in ARRAYS | SETS | {"tuple", "Tuple"}:
            unique = {"uniqueItems": True} if name in SETS else {}
            return {"type": "array", "items": self.of_type(arguments[0], scope) if arguments else {}} | unique
        if name in MAPS:
            values = self.of_type(arguments[1], scope) if len(arguments) == 2 else {}
            return {"type": "object", "additionalProperties": values or True}
        if name in SIMPLE:
            return dict(SIMPLE[name])
        self.gaps.append(f"the type `{name or text(kind).strip('{}')}`")
        return {"type": "object"} if dotted(kind).startswith(self.evaluator.object_types) else {}

    def _literal_values(self, value: Value) -> list[Value]:
        return list(value.arguments) if isinstance(value, Generic) else value if isinstance(value, list) else [value]

    def _choices(self, values: list[Value], *, const: bool = False) -> Json:
        choices = self.literal(values)
        if choices is MISSING:
            self.gaps.append("the values of an enum")
            return {}
        types = {JSON_TYPES.get(type(choice)) for choice in choices}
        typed = {"type": types.pop()} if len(types) == 1 and None not in types else {}
        return ({"const": choices[0]} if const and len(choices) == 1 else {"enum": choices}) | typed

    def _of_class(self, cls: Class) -> Json:
        doc = ast.get_docstring(cls.node)
        described = {"description": doc} if doc else {}
        if cls.is_enum:
            return (
                self._choices([member for member in self.evaluator.items(cls) if isinstance(member, Member)])
                | described
            )
        outside = [ancestor.name for ancestor in cls.lineage if isinstance(ancestor, External)]
        if primitive := next((name for name in outside if name in ("builtins.str", "builtins.int")), None):
            return dict(SIMPLE[last_part(primitive)])
        if cls.inherits("RootModel") and (root := [field for field in self.fields_of(cls) if field.name == "root"]):
            return self.of_type(root[0].annotation, root[0].scope) | described
        if cls in self._inside:
            self._recursive.setdefault(cls.node.name, {})
            return {"$ref": f"#/$defs/{cls.node.name}"}
        for name in outside:
            if not name.startswith(
                ("pydantic", "typing", "abc.", "builtins.", "langchain_core.pydantic_v1", "sqlmodel")
            ):
                self.gaps.append(f"the base class of `{cls.node.name}`")
        self._inside.append(cls)
        config = first(self.evaluator.attribute(cls, "model_config"))
        settings = (
            config.arguments.keywords if isinstance(config, CallResult) else config if isinstance(config, dict) else {}
        )
        fields = self.fields_of(cls)
        if rename := _ALIASES.get(last_part(dotted(first(settings.get("alias_generator"))))):
            fields = [replace(field, name=rename(field.name)) for field in fields]
        schema = self.of_fields(fields) | described
        self._inside.pop()
        if (extra := plain(settings.get("extra"))) in ("forbid", "allow"):
            schema["additionalProperties"] = extra == "allow"
        if cls.node.name in self._recursive:
            self._recursive[cls.node.name] = dict(schema)
        return schema

    def fields_of(self, model: Class) -> list[Field]:
        fields = {}
        for cls in reversed(model.classes):
            partly = any(word.arg == "total" and not getattr(word.value, "value", True) for word in cls.node.keywords)
            for name, node in declared_fields(cls).items():
                if not name.startswith("_") and name != "model_config":
                    # A field may be named as its type is, as in `date: date`.
                    is_shadowed = any(
                        isinstance(part, ast.Name) and part.id == name for part in ast.walk(node.annotation)
                    )
                    scope = cls.body.parent if is_shadowed and cls.body.parent else cls.body
                    default = self.evaluator.evaluate(node.value, cls.body) if node.value else MISSING
                    fields[name] = Field(
                        name, self.evaluator.evaluate(node.annotation, scope), scope, default, optional=partly
                    )
        return list(fields.values())

    def _created(self, model: CallResult, scope: Namespace) -> Json:
        base = first(model.arguments.get(None, "__base__"))
        fields = self.fields_of(base) if isinstance(base, Class) else []
        for name, value in model.arguments.keywords.items():
            if not name.startswith("__"):
                pair = first(value)
                annotation, default = pair if isinstance(pair, list) and len(pair) == 2 else (pair, MISSING)
                fields.append(Field(name, annotation, scope, default))
        self.gaps += ["some fields of a model"] * model.arguments.open
        return self.of_fields(fields)

    def _annotate(self, schema: Json, note: Value) -> None:
        if isinstance(note, str) and self.api.annotated_text:
            schema["description"] = str(note)
        if not isinstance(note, CallResult):
            return
        if (description := note.arguments.get(None, "description")) is not None:
            schema["description"] = str(text(description))
        elif last_part(note.name) == "Doc":
            schema["description"] = inspect.cleandoc(text(note.arguments.get(0)))
        branches = [branch for branch in schema.get("anyOf", []) if branch.get("type") != "null"]
        target = branches[0] if len(branches) == 1 else schema
        for keyword, key in LIMITS.items():
            if (limit := plain(note.arguments.get(None, keyword))) is not None and is_data(limit):
                unit = {"array": "Items", "object": "Properties"}.get(target.get("type", ""), "Length")
                target[key.replace("Length", unit)] = limit
        if isinstance(examples := self.literal(note.arguments.get(None, "examples")), list):
            schema["examples"] = examples
        if isinstance(extra := self.literal(note.arguments.get(None, "json_schema_extra")), dict):
            schema.update(extra)

    def of_inputs(self, inputs: Value, required: Value = None) -> Json:
        """Properties that are listed alone, with a list of those required, or else each required unless `nullable`."""
        listed = self.literal(inputs)
        if not isinstance(listed, dict):
            self.gaps.append("its inputs")
            return {}
        properties = {name: spec for name, spec in listed.items() if isinstance(spec, dict)}
        for spec in properties.values():
            if spec.get("type") in ("any", "image", "audio"):
                spec["type"] = "string"  # Not types of JSON Schema; a model writes a string for each.
        if required is None:
            required = [name for name, spec in properties.items() if not truth(spec.get("nullable"))]
        elif not isinstance(required := self.literal(required), list):
            self.gaps.append("`required`")
            required = []
        return {"properties": properties} | ({"required": required} if required else {})


def _gap_in(key: Value) -> str:
    return key.reason if isinstance(key, Gap) else "some keys of a dict"


def _is_field(value: Value) -> bool:
    return isinstance(value, CallResult) and last_part(value.name) in FIELD_MAKERS


def _default_in(field: CallResult) -> Value:
    if "default_factory" in field.arguments.keywords:
        return Unknown()
    value = field.arguments.get(0, "default", default=None if "default" in field.arguments.keywords else ...)
    return MISSING if value is ... else value


def _union(branches: list[Json]) -> Json:
    flat = [inner for branch in branches for inner in (branch["anyOf"] if branch.keys() == {"anyOf"} else [branch])]
    distinct = list({repr(branch): branch for branch in flat}.values())
    distinct.sort(key=lambda branch: branch == {"type": "null"})
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}
