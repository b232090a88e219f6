"""Tools that an application defines its own way, told by their shape: a subclass, a decorator, a record or a list."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from scanner.extract import shapes
from scanner.extract.python.apis import Api, Catalog
from scanner.extract.python.digests import Code
from scanner.extract.python.expressions import as_key
from scanner.extract.python.modules import Modules, first_line
from scanner.extract.python.objects import declared_fields, parameters
from scanner.extract.python.schemas import Schemas
from scanner.extract.python.sites import Finder, OwnApis, Site
from scanner.extract.python.syntax import Definition, is_route, spelling
from scanner.extract.python.values import (
    Arguments,
    CallResult,
    Class,
    External,
    Function,
    Generic,
    IncompleteText,
    Instance,
    Namespace,
    Place,
    Unknown,
    Value,
    dotted,
    first,
    last_part,
    plain,
)

MAX_NESTING = 5
_API = Api(
    kind="tool",
    parameters=["parameters"],
    docstring="summary",
    parameter_docs=True,
    annotated_text=True,
    unwraps_model=True,
)
_CATEGORY = re.compile(r"(Type|Kind|Mode|Category)\.\w+$")  # `@mount(MethodType.TOOL)` gives no name.
_INJECTED = re.compile(r"(^|_)(ctx|context|session|state|agent|config|runtime|llm|client|conn|event|deps|system)$")


@dataclass
class Guess:
    site: Site
    shape: str  # The base class, decorator or constructor.
    code: list[Code] | None = None


@dataclass
class Parts:
    name: Value = None
    description: Value = None
    parameters: Value = None
    handler: Value = None
    stated: set[str] = field(default_factory=set)  # The parts that are given, even if they cannot be worked out.

    def make_a_tool(self, kind: shapes.Kind) -> bool:
        described = self.description is not None or "description" in self.stated
        has_schema, has_handler = self.parameters is not None, self.handler is not None
        return shapes.is_tool(kind, self.name, described=described, has_schema=has_schema, has_handler=has_handler)


class Guesser(Finder):
    """Notes what has a tool's shape where no framework explains it."""

    def __init__(self, modules: Modules, catalog: Catalog, own: OwnApis, wrappers: frozenset[str]) -> None:
        super().__init__(modules, catalog, own, wrappers)
        self._candidates: list[tuple[str, Callable[[], Iterator[Guess]]]] = []

    def guesses(self, path: str) -> Iterator[Guess]:
        """After the survey, since later code may complete a class or a record."""
        for _, read in [each for each in self._candidates if each[0] == path]:
            self.reset_budget()
            yield from read()

    def note(self, scope: Namespace, read: Callable[[], Iterator[Guess]]) -> None:
        self._candidates.append((scope.module.path, read))

    def decorate(self, subject: Value, node: Definition | ast.ClassDef, scope: Namespace) -> Value:
        known = len(self.found.sites)
        result = super().decorate(subject, node, scope)
        noted = self.found.sites[known:]
        if scope.module.has_shape(first_line(node), node.lineno) and all(site.subject is not subject for site in noted):
            read = self._guess_class if isinstance(node, ast.ClassDef) else self._guess_function
            self.note(scope, partial(read, subject, scope))
        return result

    def call(self, callee: Value, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value:
        result = super().call(callee, arguments, node, scope)
        is_record = isinstance(node, ast.Call) and scope.module.has_shape(node.lineno, node.lineno)
        if is_record and not isinstance(first(result), Site) and not scope.module.is_decorator(node):
            self.note(scope, partial(self._guess_record, result, arguments, node, scope))
            for key in filter(shapes.holds_tools, arguments.keywords):
                self.note(scope, partial(self._guess_collection, key, arguments.keywords[key], node, scope))
        return result

    def assign(self, target: ast.expr, value: Value, scope: Namespace) -> None:
        super().assign(target, value, scope)
        if scope.module.has_shape(target.lineno, target.lineno) and shapes.holds_tools(spelling(target)):
            entry = {as_key(self.evaluate(target.slice, scope)): value} if isinstance(target, ast.Subscript) else None
            self.note(
                scope, partial(self._guess_collection, last_part(spelling(target)), entry or value, target, scope)
            )

    def _guess_collection(self, holder: str, value: Value, node: ast.expr, scope: Namespace) -> Iterator[Guess]:
        """Documented functions, and dicts with a tool's parts. A table's key is the name."""
        value = first(value)
        listed = [(None, item) for item in value] if isinstance(value, list) else []
        for key, item in value.items() if isinstance(value, dict) else listed:
            item, parts, place = first(item), Parts(), scope.place(node)
            if isinstance(item, Function) and isinstance(item.node, Definition):
                parts.handler = item if ast.get_docstring(item.node) else None
            elif isinstance(item, dict) and not self._is_declared(item):
                self._take(parts, list(item), item.get)
            if isinstance(getattr(parts.handler, "node", None), Definition) and parts.handler:
                place = parts.handler.place
            parts.name = parts.name or plain(key) or (parts.handler and parts.handler.name)
            is_whole = parts.handler or (parts.description and parts.parameters is not None)
            if is_whole and shapes.is_name(parts.name):
                yield self.guess(parts, holder, place, scope)

    def _is_declared(self, entry: dict[Value, Value]) -> bool:
        """In an SDK's own format, which its rule reads."""
        stated = (first(entry[key]) for key in ("parameters", "input_schema", "inputSchema") if key in entry)
        return any(isinstance(schema, dict) and "properties" in schema for schema in stated)

    def _guess_class(self, cls: Class, scope: Namespace) -> Iterator[Guess]:
        decorators = [node for node in cls.node.decorator_list if shapes.kind_of(spelling(node)) == "tool"]
        names = [*map(last_part, bases_of(cls)), *map(spelling, decorators)]
        if not names or is_abstract(cls) or self.api_of_class(cls):
            return
        parts = self.of_members(self.instance(cls))
        for node in decorators:
            self.fill(parts, self.arguments(node, scope) if isinstance(node, ast.Call) else Arguments())
        kind = shapes.kind_among(names)
        if kind == "tool":
            self.complete(parts, cls)
        if not parts.make_a_tool(kind):
            return
        parent = next(iter(cls.classes[1:]), None)
        if (
            parent
            and self.of_members(self.instance(parent)).name == parts.name
            and (is_abstract(parent) or not parts.handler)
        ):
            return
        shape = next((name for name in reversed(names) if shapes.kind_of(name) == "tool"), names[-1])
        yield self.guess(parts, shape, cls.place, scope, methods_of(cls, parts.handler))

    def complete(self, parts: Parts, cls: Class) -> None:
        """A base class may take the name from the class's, and the description from a docstring."""
        if parts.name is None and ((parts.handler and parts.handler.owner is cls) or _has_fields(cls)):
            parts.name = _respelt(cls)
        if "parameters" not in parts.stated and _has_fields(cls):  # A model that is its own schema.
            parts.parameters = cls
            parts.name = parts.name or (cls.node.name if parts.handler and "name" not in parts.stated else None)
        if parts.handler is None and shapes.is_name(parts.name):
            namesake = first(self.attribute(self.instance(cls), parts.name))
            parts.handler = namesake if isinstance(namesake, Function) else None
        if parts.description is None:
            documented = (
                each.node for each in (cls, parts.parameters, parts.handler) if isinstance(each, Class | Function)
            )
            docs = (ast.get_docstring(node) for node in documented if not isinstance(node, ast.Lambda))
            parts.description = next(filter(None, docs), None)
        if parts.parameters is None:  # `class Search(Tool[SearchInput])`
            bases = (first(self.evaluate(base, cls.body.parent or cls.body)) for base in cls.node.bases)
            given = (first(base.arguments[0]) for base in bases if isinstance(base, Generic) and base.arguments)
            parts.parameters = next((each for each in given if isinstance(each, Class)), None)

    def _guess_function(self, function: Function, scope: Namespace) -> Iterator[Guess]:
        decorators = vars(function.node)["decorator_list"]
        for node in [] if any(map(is_route, decorators)) else decorators:
            callee = first(self.evaluate(node.func if isinstance(node, ast.Call) else node, scope))
            parts, kind = Parts(handler=function), shapes.kind_of(spelling(node))
            self.fill(parts, self.given_to(node, scope))
            is_ours = not isinstance(callee, External) or kind == "near"
            is_whole = parts.description is not None and parts.parameters is not None and kind != "other" and is_ours
            is_given = parts.name or parts.description or parts.parameters
            if is_whole or (kind == "tool" and (is_given or _speaks_for_itself(function))):
                parts.name = parts.name or (None if "name" in parts.stated else function.name)
                parts.name = function.name if shapes.is_sentence(parts.name) else parts.name  # A title for people.
                yield self.guess(parts, shapes.label(spelling(node)), function.place, scope)
                return

    def given_to(self, call: ast.expr, scope: Namespace) -> Arguments:
        if not isinstance(call, ast.Call):
            return Arguments()
        given = self.arguments(call, scope)
        given.positional = given.positional[bool(call.args and _CATEGORY.search(spelling(call.args[0]))) :]
        return given

    def _guess_record(self, result: Value, arguments: Arguments, node: ast.expr, scope: Namespace) -> Iterator[Guess]:
        made, parts = first(result), Parts()
        self.fill(parts, arguments)
        names = [spelling(node), *(map(dotted, made.cls.lineage) if isinstance(made, Instance) else [])]
        kind = shapes.kind_among(names)
        owner = scope.frame.function and scope.frame.function.owner
        if not parts.make_a_tool(kind) or names[0].endswith("__init__") or (owner and is_abstract(owner)):
            return
        if isinstance(made, Instance):
            members = self.of_members(made)
            parts.parameters, parts.handler = parts.parameters or members.parameters, parts.handler or members.handler
        yield self.guess(parts, shapes.label(names[0]), scope.place(node), scope)

    def of_members(self, instance: Instance) -> Parts:
        self.initialise(instance)
        self.adopt(instance.cls)
        keys = [*instance.attributes]
        for cls in instance.cls.classes:
            keys += [*cls.attributes, *cls.body.module.index(cls.node)]
        parts, own = Parts(), instance.cls.body
        stated = (first(self.local(key, own)) for key in shapes.keys_for("name", own.module.index(instance.cls.node)))
        # A base class's `__init__` often has a fallback for it.
        parts.name = shapes.likeliest_name(each for each in stated if type(each) is str and each)
        self._take(parts, keys, partial(self.setting, instance))
        return parts

    def fill(self, parts: Parts, arguments: Arguments) -> None:
        """Keywords by their names, and the other arguments by what they are."""
        self._take(parts, list(arguments.keywords), lambda key: arguments.get(None, key))
        for value in map(plain, arguments.positional):
            value = plain(value[0]) if isinstance(value, list) and value and isinstance(value[0], str) else value
            if shapes.is_sentence(value):
                parts.description = parts.description or value
            elif shapes.is_name(value):
                parts.name = parts.name or value
            elif isinstance(value, Function):
                parts.handler = parts.handler or value
            elif parts.parameters is None and isinstance(value, Class | dict | list):
                parts.parameters = self._schema(value)

    def _take(self, parts: Parts, keys: list[str], get: Callable[[str], Value]) -> None:
        def values(part: shapes.Part) -> Iterator[Value]:
            for key in shapes.keys_for(part, keys):
                value = plain(get(key))
                if isinstance(value, Function) and part != "handler":
                    value = plain(self.invoke(value, Arguments(open=True), value.scope))
                if value is not None:
                    parts.stated.add(part)
                    yield value

        parts.name = parts.name or shapes.likeliest_name(each for each in values("name") if type(each) is str and each)
        texts = (each for each in values("description") if isinstance(each, str) and each)
        parts.description = parts.description or next(texts, None)
        if parts.parameters is None:
            parts.parameters = next((each for each in map(self._schema, values("parameters")) if each), None)
        runs = (each for each in values("handler") if isinstance(each, Function))
        runs_here = sorted(runs, key=lambda run: run.owner is not getattr(run.receiver, "cls", None))
        parts.handler = parts.handler or next((run for run in runs_here if not run.is_marked("abstractmethod")), None)

    def _schema(self, value: Value) -> Value:
        """What `Schemas.given` takes, or None."""
        if isinstance(value, Class):
            return value if value.inherits("BaseModel", "TypedDict") or declared_fields(value) else None
        if isinstance(value, dict) and (value.keys() & {"properties"} or plain(value.get("type")) == "object"):
            return value
        return shapes.schema_from(self._data(value)) if isinstance(value, dict | list) else None

    def _data(self, value: Value, depth: int = 0) -> Value:
        """With records, such as `Parameter(name="city", type=str)`, as dicts."""
        value = plain(value)
        if isinstance(value, Instance):
            self.initialise(value)
            keys = [*value.attributes, *(key for cls in value.cls.classes for key in declared_fields(cls))]
            value = {key: self.attribute(value, key) for key in keys}
        elif isinstance(value, CallResult):
            value = value.arguments.keywords
        if isinstance(value, dict) and depth < MAX_NESTING:
            return {key: self._data(item, depth + 1) for key, item in value.items() if isinstance(key, str)}
        if isinstance(value, list) and depth < MAX_NESTING:
            return [self._data(item, depth + 1) for item in value]
        if isinstance(value, External | Generic):
            return last_part(dotted(value))
        return value if isinstance(value, str | int | float) else None

    def guess(self, parts: Parts, shape: str, place: Place, scope: Namespace, code: list[Code] | None = None) -> Guess:
        given = {"name": parts.name or IncompleteText("{name}"), "description": parts.description}
        if parts.description is None and "description" in parts.stated:
            given["description"] = Unknown("description")
        given["parameters"] = parts.parameters
        if parts.parameters is None and ("parameters" in parts.stated or not _has_plain_signature(parts.handler)):
            given["parameters"] = Unknown("parameters")
        api = _API.model_copy(update={"hidden_names": list(self._injected(parts.handler))})
        return Guess(Site(api, place, scope, given, parts.handler), shape, code)

    def _injected(self, handler: Function | None) -> Iterator[str]:
        """Parameters that the application fills in itself: no model could write one."""
        for parameter, _ in parameters(handler.node.args) if handler else []:
            assert handler
            schemas, scope = Schemas(self, _API), handler.scope
            kind = schemas.of_type(self.evaluate(parameter.annotation, scope), scope) if parameter.annotation else {}
            is_simple = kind.get("type") in ("string", "integer", "number", "boolean", "array")
            if not is_simple and (_INJECTED.search(parameter.arg) or (schemas.gaps and not kind)):
                yield parameter.arg


def bases_of(cls: Class) -> list[str]:
    plumbing = ("abc.", "typing", "builtins.", "pydantic.", "enum.")
    return [name for name in map(dotted, cls.lineage[1:]) if name and not name.startswith(plumbing)]


def is_abstract(cls: Class) -> bool:
    methods = (Function(node, cls.body) for node in cls.node.body if isinstance(node, Definition))
    is_base = {"base", "abstract"} & {*shapes.words(cls.node.name)[:1], *shapes.words(cls.node.name)[-1:]}
    return bool(is_base) or any(method.is_marked("abstractmethod") for method in methods)


def _respelt(cls: Class) -> str | None:
    """The class's name, as the code of a base class that makes a name of it seems to change it."""
    methods = (node for each in cls.classes[1:] for node in each.node.body if isinstance(node, Definition))
    naming = (ast.unparse(node) for node in methods if {"name", "id", "subclass"} & {*shapes.words(node.name)})
    code, own = "".join(each for each in naming if "__name__" in each), cls.body.module.index(cls.node)
    if not code or cls.node.name.startswith("_") or shapes.keys_for("name", own):
        return None
    cut = (
        suffix for suffix in re.findall(r"'_?([A-Za-z]+)\$?'", code) if cls.node.name.lower().endswith(suffix.lower())
    )
    name = cls.node.name[: -len(next(cut, "")) or None]
    if re.search(r"'[^' ]{0,3}_[^' ]{0,3}'|snake|underscore", code):
        return "_".join(shapes.words(name))
    return name.lower() if "lower()" in code else name


def _has_fields(cls: Class) -> bool:
    defaults = (node.value for node in declared_fields(cls).values() if isinstance(node.value, ast.Call))
    return any(keyword.arg == "description" for default in defaults for keyword in default.keywords)


def _speaks_for_itself(function: Function) -> bool:
    """A bare decorator needs a docstring or a typed parameter to make a tool of."""
    is_typed = any(each.annotation for each, _ in parameters(function.node.args))
    return not function.name.startswith("_") and bool(is_typed or ast.get_docstring(vars(function)["node"]))


def _has_plain_signature(handler: Function | None) -> bool:
    """Not `run(self, **kwargs)` or `run(self, arguments)`, which say nothing."""
    if handler is None:
        return False
    named = [each for each, _ in parameters(handler.node.args) if each.arg not in ("self", "cls")]
    is_bag = (shapes.keys_for("parameters", [each.arg]) and "dict" in _annotation(each) for each in named)
    return not any(is_bag) and bool(named or not handler.node.args.kwarg)


def _annotation(parameter: ast.arg) -> str:
    return ast.unparse(parameter.annotation).lower() if parameter.annotation else "dict"


def methods_of(cls: Class, handler: Function | None) -> list[Code]:
    """Any of them may run, since the base class decides which it calls."""
    methods = {node.name: node for node in cls.node.body if isinstance(node, Definition) and node.name != "__init__"}
    declaring = {key for part in ("name", "description", "parameters") for key in shapes.keys_for(part, methods)}
    code: list[Code] = [(cls.body.module, methods[name]) for name in sorted(methods.keys() - declaring)]
    return code + ([(handler.scope.module, handler.node)] if handler and handler.owner is not cls else [])
