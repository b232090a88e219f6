"""Follow a file to the places that rules located, and note what is registered at each."""

import ast
from dataclasses import dataclass, field, replace

from scanner.extract.python.apis import Api, Catalog, Kind
from scanner.extract.python.library import Evaluator
from scanner.extract.python.modules import Modules, first_line, flatten, lines_within
from scanner.extract.python.objects import parameters
from scanner.extract.python.schemas import Schemas
from scanner.extract.python.syntax import Definition, spelling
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
    Partial,
    Place,
    Super,
    Unknown,
    Value,
    dotted,
    either,
    first,
    force,
    is_data,
    last_part,
    options,
    plain,
)

_CALLED: tuple[Kind, ...] = ("decorator", "tool", "agent", "prompt", "mount")
OwnApis = dict[str, dict[int, Api]]  # By file and line: users' rules that name no API, and so mean what they match.


@dataclass(eq=False)
class Site:
    """One use of an API. As a value, it is the tool that the use returns."""

    api: Api
    place: Place
    scope: Namespace
    attributes: dict[str, Value]  # The arguments, by keyword.
    subject: Value = None  # The function, class or object that is made a tool.
    receiver: Value = None  # The server or agent that it is registered on, or that it makes.
    entry: Function | None = None  # The function that was followed to get here without knowing its arguments.
    open: bool = False

    def get(self, paths: list[str]) -> Value:
        """The first that is given. `agent.name` is the `name` with which the argument `agent` was made."""
        for outer, *keys in (path.removeprefix("*.").split(".") for path in paths):
            value = list(self.attributes.values()) if outer == "*" else force(self.attributes.get(outer))
            value = self.receiver if outer == "self" else value
            for key in keys:
                holder = first(value)
                holder = holder.arguments.keywords if isinstance(holder, CallResult) else holder
                value = force(holder.get(key)) if isinstance(holder, dict) else None
            if value is not None:
                return value
        return None


@dataclass(eq=False)
class Decorator:
    """`tool(name="x")`, waiting for its function."""

    site: Site
    applied: bool = False


@dataclass(eq=False)
class Findings:
    sites: list[Site] = field(default_factory=list)
    decorators: list[Decorator] = field(default_factory=list)
    loops_over_nothing: bool = False  # Over a registry, perhaps, that other files fill.


class Finder(Evaluator):
    def __init__(self, modules: Modules, catalog: Catalog, own: OwnApis, wrappers: frozenset[str]) -> None:
        super().__init__(modules, wrappers)
        self.catalog, self.own, self.found = catalog, own, Findings()
        self.object_types = catalog.object_types
        self._waiting: dict[ast.AST, Function] = {}
        self._invoked: set[ast.AST] = set()
        self._visited: set[tuple[str, int]] = set()
        self._instances: dict[Class, Instance] = {}
        self._entry: Function | None = None

    def survey(self, paths: list[str]) -> None:
        for scope in filter(None, map(self.module, paths)):
            self._follow_relevant(scope.module.tree, scope)
            self._follow_edits(scope)
        entered: set[ast.AST] = set()
        while due := [f for node, f in self._waiting.items() if node not in entered and f.place.path in paths]:
            # Callers first, so that a wrapper is seen with its real arguments.
            for function in sorted(due, key=lambda f: f.scope.module.is_called(f.name)):
                entered.add(function.node)
                if function.node not in self._invoked or self._has_unvisited(function):
                    self._enter(function)

    def _follow_relevant(self, owner: ast.Module | ast.ClassDef, scope: Namespace) -> None:
        for position, statement in enumerate(owner.body):
            if scope.module.is_relevant(statement):
                self.follow(position, scope)

    def _follow_edits(self, scope: Namespace) -> None:
        """`search.description = ...`, below the tool."""
        for position, statement in enumerate(scope.module.tree.body):
            match statement:
                case ast.Assign(targets=[ast.Attribute(attr="name" | "description" | "args_schema")]):
                    self.follow(position, scope)

    def _has_unvisited(self, function: Function) -> bool:
        """Whether its callers' arguments switched a definition off."""
        module, body = function.scope.module, vars(function.node)["body"]
        defined = (node for node in flatten(body) if isinstance(node, Definition) and node.decorator_list)
        return any(module.is_relevant(node) and (module.path, node.lineno) not in self._visited for node in defined)

    def _enter(self, function: Function) -> None:
        self.reset_budget()
        self._entry = function
        method = function
        if function.owner and not function.is_marked("staticmethod"):
            is_of_class = function.is_marked("classmethod")
            method = replace(function, receiver=function.owner if is_of_class else self.instance(function.owner))
        if function.name == "__init__" and isinstance(method.receiver, Instance):
            self.initialise(method.receiver)
        elif not self._framework_method(method.receiver, function.name):
            result = self.invoke(method, Arguments(open=True), function.scope, function.place.path)
            self._enter_lambda(result, function)
        self._entry = None

    def _enter_lambda(self, result: Value, maker: Function) -> None:
        last = vars(maker.node)["body"][-1]
        if isinstance(last, ast.Return) and isinstance(last.value, ast.Lambda) and isinstance(first(result), Function):
            self.invoke(first(result), Arguments(open=True), maker.scope, maker.place.path)

    def _enter_inherited(self, cls: Class) -> None:
        """A base class may declare a tool from what each subclass sets."""
        for base in cls.classes[1:]:
            for node in base.node.body:
                if isinstance(node, Definition) and base.body.module.has_relevant_body(node):
                    method = first(self.attribute(self.instance(cls), node.name))
                    if isinstance(method, Function) and method.node is node and node.name != "__init__":
                        self.invoke(method, Arguments(open=True), cls.body)

    def instance(self, cls: Class) -> Instance:
        """One that stands for all, made with unknown arguments."""
        return self._instances.setdefault(cls, Instance(cls, cls.place, Arguments(open=True), cls.place.path))

    def setting(self, instance: Instance, key: str) -> Value:
        """What `__init__` sets where that can be read, and otherwise the class's own value."""
        value = self.attribute(instance, key)
        if isinstance(first(value), Unknown | IncompleteText):
            default = self.attribute(Instance(instance.cls, instance.place, None), key)
            value = default if isinstance(plain(default), str | dict | Class) and plain(default) else value
        known = first(value)
        is_absent = (isinstance(known, External) and known.owner) or known == Unknown(key)
        return None if is_absent and key not in instance.attributes else value

    def json_schema(self, model: Value, scope: Namespace) -> Value:
        return Schemas(self, Api()).as_value(model, scope)

    def invoke(self, function: Function, arguments: Arguments, caller: Namespace, root: str = "") -> Value:
        self._invoked.add(function.node)
        return super().invoke(function, arguments, caller, root)

    def loop_items(self, node: ast.expr, body: ast.stmt | ast.expr, scope: Namespace) -> list[Value]:
        items = super().loop_items(node, body, scope)
        if not items and scope.module.is_relevant(body):
            self.found.loops_over_nothing = True
            return [Unknown("item")]  # To see what the loop would do with one.
        return items

    def decorate(self, subject: Value, node: Definition | ast.ClassDef, scope: Namespace) -> Value:
        self._visited.add((scope.module.path, node.lineno))
        if not scope.module.is_relevant(node):
            return super().decorate(subject, node, scope)
        own = self._own_api(node, scope)
        if isinstance(node, ast.ClassDef):
            self._follow_relevant(node, subject.body)
            if self.wrappers and subject.inherits(*self.wrappers):
                self._enter_inherited(subject)
            api = own.model_copy(update={"kind": "class"}) if own else self.api_of_class(subject)
            if api:
                self._note(Site(api, subject.place, scope, {}, subject))
            elif self._builds_itself(subject):
                self.initialise(self.instance(subject))
        elif scope.module.has_relevant_body(node):
            self._waiting.setdefault(node, subject)
        if own and isinstance(node, Definition):
            calls = [self.arguments(call, scope) for call in node.decorator_list if isinstance(call, ast.Call)]
            given = next((each for each in calls if each.keywords.keys() & {*own.name, *own.description}), None)
            arguments = given or (calls[0] if len(node.decorator_list) == len(calls) == 1 else Arguments())
            return self._register(self._site(own, arguments, None, node, scope), subject)
        return super().decorate(subject, node, scope)

    def _own_api(self, node: ast.expr | Definition | ast.ClassDef, scope: Namespace) -> Api | None:
        own, matched = self.own.get(scope.module.path, {}), scope.module.matched_lines
        lines = (matched[at] for at in lines_within(matched, first_line(node), node.lineno))
        return next((own[line] for line in lines if line in own), None)

    def _builds_itself(self, cls: Class) -> bool:
        """A subclass of a tool's or agent's class whose `__init__` needs nothing, and so supplies the parts."""
        method = first(self.local("__init__", cls.body))
        is_bare = isinstance(method, Function) and len(parameters(method.node.args)) == 1 and not method.node.args.kwarg
        return is_bare and self.catalog.named(map(dotted, cls.lineage[1:]), "tool", "agent") is not None

    def api_of_class(self, cls: Class) -> Api | None:
        return self.catalog.named(map(dotted, cls.lineage[1:]), "class", "toolset")

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Site) and name not in owner.attributes:
            if name in ("name", "__name__", "description", "__doc__"):
                given = owner.get(owner.api.name if "name" in name else owner.api.description)
                return given or self.attribute(owner.subject, "__name__" if "name" in name else "__doc__")
            return owner.subject if name in owner.api.handler else Unknown(name)
        value = self._framework_method(owner, name) or super().attribute(owner, name)
        if isinstance(owner, Super) and name == "__init__" and isinstance(value, Function) and value.owner:
            api = self.catalog.named(map(dotted, value.owner.lineage), "tool", "agent", "class")
            if api and api.is_from(dotted(value.owner)) and self.catalog.named([dotted(value.owner)], api.kind):
                return External(f"{dotted(value.owner)}.__init__", owner.receiver)
        return value

    def declared(self, label: str, annotation: ast.expr | None, scope: Namespace) -> Value:
        value = super().declared(label, annotation, scope)
        api = self.catalog.named([value.annotation], "context") if isinstance(value, Unknown) else None
        if api and isinstance(annotation, ast.Subscript):  # `Runtime[Settings]` carries a Settings.
            carried = super().declared(label, annotation.slice, scope)
            return CallResult(
                value.annotation, Arguments([], dict.fromkeys(api.positional, carried)), scope.place(annotation)
            )
        return value

    def _framework_method(self, owner: Value, name: str) -> External | None:
        """Even where a subclass wraps it."""
        if name in self.catalog.methods and isinstance(owner, Instance | Class):
            cls = owner.cls if isinstance(owner, Instance) else owner
            for method in (f"{dotted(ancestor)}.{name}" for ancestor in cls.lineage):
                if self.catalog.named([method], *_CALLED, is_method=True):
                    return External(method, owner)
        return None

    def dictionary(self, node: ast.Dict, scope: Namespace) -> Value:
        value = super().dictionary(node, scope)
        if scope.module.is_relevant(node):
            self._note_dict(value, node, scope)
            for key, row in zip(node.keys, node.values, strict=True):  # A table of tools by name.
                if isinstance(key, ast.Constant) and isinstance(row, ast.Dict) and key.value != "function":
                    entry = value[key.value] if isinstance(key.value, str) else {}
                    if isinstance(entry, dict) and "description" in entry and "name" not in entry:
                        self._note_dict(entry | {"name": key.value}, row, scope)
        return value

    def _note_dict(self, value: dict[Value, Value], node: ast.expr, scope: Namespace) -> None:
        inner = value.get("function") if value.get("type") == "function" else None
        if isinstance(inner, dict) and {"name", "description"} <= inner.keys() and _takes_nothing(inner):
            value = inner | {"parameters": {"type": "object"}}
        for api in self.catalog.dicts(scope.module.data):
            keys = api.prompt if api.prompt and plain(value.get("role")) in ("system", "developer") else api.parameters
            if value.keys() & keys and (api.prompt or value.keys() & api.name):
                self._note(Site(api, scope.place(node), scope, value, open=Unknown() in value))
                return

    def call(self, callee: Value, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value:
        if isinstance(callee, Decorator):
            callee.applied = True
            return self._register(callee.site, arguments.get(0))
        if isinstance(callee, Site):
            return Unknown(spelling(node))
        if dotted(callee) == "copy.copy" and isinstance(tool := arguments.get(0), Site):
            return replace(tool, attributes=dict(tool.attributes))  # Renaming the copy leaves the tool as it is.
        is_init = isinstance(callee, External) and callee.name.endswith(".__init__")
        if is_init and (api := self.catalog.named([callee.name.removesuffix(".__init__")], "class")):
            arguments = Arguments(
                [], dict(zip(api.positional, arguments.positional, strict=False)) | arguments.keywords
            )
        elif api := self._api_of(callee, node, scope):
            site = self._site(api, arguments, getattr(callee, "owner", None), node, scope)
            if api.kind in ("decorator", "tool", "prompt"):
                return _become(site.receiver, self._use(site)) if is_init else self._use(site)
            made = CallResult(dotted(callee) or spelling(node), arguments, site.place)
            result = super().call(callee, arguments, node, scope) if isinstance(callee, Class) or is_init else made
            alters_receiver = is_init or (api.kind == "mount" and not api.wraps)
            self._note(site if alters_receiver else replace(site, subject=site.receiver, receiver=result))
            return result
        result = super().call(callee, arguments, node, scope)
        if scope.module.is_relevant(node) and isinstance(node, ast.Call):
            self._note_result(result, callee, node, scope)
        return result

    def _note_result(self, result: Value, callee: Value, node: ast.Call, scope: Namespace) -> None:
        if dotted(callee) == "builtins.dict" and isinstance(result, dict):
            self._note_dict(result, node, scope)
        elif isinstance(callee, Class) and isinstance(result, Instance) and (node.args or node.keywords):
            api = self.api_of_class(callee)
            if api and api.kind == "class":  # One class may serve as many tools, each named when it is made.
                self._note(Site(api, scope.place(node), scope, {}, result))

    def _api_of(self, callee: Value, node: ast.expr, scope: Namespace) -> Api | None:
        callee = callee.origin if isinstance(callee, Generic) else callee
        own = self._own_api(node, scope) if self.own and isinstance(node, ast.Call) else None
        if own and scope.module.starts_match(node):
            return own
        match callee:
            case External(owner=str() | list() | dict()):
                return None
            case External():
                name = callee.name.removesuffix(".__init__")
                is_method = callee.owner is not None and name == callee.name
                return self.catalog.named([name], *_CALLED, is_method=is_method) or self.catalog.resembling(name)
            case Function():
                return self.catalog.named([dotted(callee)], *_CALLED)
            case Class():
                for cls in callee.lineage:
                    if api := self.catalog.named([dotted(cls)], *_CALLED):
                        return api
                    if isinstance(cls, Class) and "__init__" in cls.body.module.index(cls.node):
                        return None  # It is followed as far as `super().__init__`.
            case Unknown() if "." in callee.label or "." in spelling(node):
                return self.catalog.untyped(last_part(callee.label), scope.module.data)
        return None

    def _site(
        self, api: Api, arguments: Arguments, receiver: Value, node: ast.expr | ast.stmt, scope: Namespace
    ) -> Site:
        names = api.positional or [*api.handler[:1], *api.name[:1]]
        if api.kind == "decorator" and isinstance(plain(arguments.get(0)), str) and names[0] in api.handler:
            names = [api.name[0], api.handler[0]]  # `tool("name")`, as well as `tool(function)`.
        given = arguments.positional
        keywords = dict(zip(names, given, strict=False))
        if api.uses_positions:
            keywords = {str(at): given[at] for at in range(-len(given), len(given))} | (
                keywords if api.positional else {}
            )
        keywords |= arguments.keywords
        return Site(api, scope.place(node), scope, keywords, receiver=receiver, open=arguments.open)

    def _use(self, site: Site) -> Value:
        subject = site.get(site.api.handler)
        if site.api.kind == "tool" or any(map(_is_callable, options(subject))):
            return self._register(site, subject)
        if subject is not None:  # `tool(x)`: a name if it goes on to decorate, and otherwise a function.
            site.attributes.setdefault(site.api.name[0], subject)
        self.found.decorators.append(Decorator(replace(site, entry=self._entry)))
        return self.found.decorators[-1]

    def _register(self, site: Site, subject: Value) -> Value:
        results = []
        choices = [each for each in options(subject) if _is_callable(each)]
        if len(choices) > 1 and site.api.kind == "decorator":  # One picked from a namespace is no model class of it.
            choices = [each for each in choices if not (isinstance(each, Class) and each.inherits("BaseModel"))]
            subject = Unknown("function")
        for option in choices or [first(subject)]:
            if (
                isinstance(option, Site)
                and site.get(site.api.name) is None
                and option.receiver in (None, site.receiver)
            ):
                option.receiver = site.receiver  # `server.add_tool(Tool.from_function(f))` is one tool.
                results.append(option)
                continue
            option = option.subject if isinstance(option, Site) else option
            made = self._note(replace(site, subject=option, attributes=dict(site.attributes)))
            results.append(made if site.api.kind in ("decorator", "tool") else option)
        return either(results)

    def _note(self, site: Site) -> Site:
        self.reset_budget()
        site.entry = self._entry
        self.found.sites.append(site)
        return site


def _become(instance: Value, tool: Value) -> None:
    """After `super().__init__(f)`, what a subclass sets on itself is set on the tool."""
    if isinstance(instance, Instance) and isinstance(tool, Site):
        instance.attributes.update({key: [] for key in tool.api.excluded} | tool.attributes)
        tool.attributes = instance.attributes


def _is_callable(value: Value) -> bool:
    return isinstance(force(value), Function | Partial | Site | Class | Instance) and not is_data(value)


def _takes_nothing(function: dict[Value, Value]) -> bool:
    return function.keys() <= {"name", "description", "parameters"} and function.get("parameters") in (None, {})
