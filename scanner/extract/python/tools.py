"""From the use of an API to the tools that it defines."""

import ast
from dataclasses import dataclass, replace

from scanner.extract.python import signatures
from scanner.extract.python.digests import Code, Digests, hashed
from scanner.extract.python.dispatch import Handlers
from scanner.extract.python.schemas import Schemas
from scanner.extract.python.sites import Finder, Site
from scanner.extract.python.syntax import Definition
from scanner.extract.python.values import (
    MISSING,
    CallResult,
    Class,
    Function,
    IncompleteText,
    Instance,
    Place,
    Unknown,
    Value,
    first,
    is_data,
    options,
    plain,
    text,
)
from scanner.model.base import Json
from scanner.model.contract import Span, Tool, Unresolved


@dataclass
class ToolResult:
    """A tool, what is missing from it, or both."""

    site: Site
    tool: Tool | None
    gap: Unresolved | None = None

    @property
    def is_open(self) -> bool:
        """Whether the name or the function is missing."""
        return self.tool is None or isinstance(self.site.subject, Unknown)


class Tools:
    def __init__(self, finder: Finder, digests: Digests, handlers: Handlers) -> None:
        self.finder, self.digests, self.handlers = finder, digests, handlers
        self._built: dict[Site, list[ToolResult]] = {}

    def of(self, site: Site) -> list[ToolResult]:
        if site not in self._built:
            self.finder.reset_budget()
            self._built[site] = [replace(outcome, site=site) for outcome in self._build(site)]
        return self._built[site]

    def _build(self, site: Site) -> list[ToolResult]:
        match site.api.kind:
            case "class":
                return self._of_class(site)
            case "toolset":
                return self._of_toolset(site)
            case "dict":
                return [self.at(site, site.place)] if site.api.parameters and _declares_a_tool(site) else []
            case "decorator" | "tool":
                subject, _ = signatures.unwrapped(site.subject)
                is_named = isinstance(subject, Class) or isinstance(getattr(subject, "node", None), Definition)
                return [self.at(site, subject.place if is_named else site.place)]
        return []

    def _of_class(self, site: Site) -> list[ToolResult]:
        api, is_made = site.api, isinstance(site.subject, Instance)
        instance = site.subject if is_made else self.finder.instance(site.subject)
        cls = instance.cls
        keys = [*api.name, *api.description, *api.parameters, *api.inputs, *api.annotations, *api.approval]
        given = {key: value for key in keys if (value := self.finder.setting(instance, key)) is not None}
        methods = (first(self.finder.attribute(instance, name)) for name in api.methods)
        runs = [method for method in methods if isinstance(method, Function) and not method.is_marked("abstractmethod")]
        own = (Function(node, cls.body) for node in cls.node.body if isinstance(node, Definition))
        if any(method.is_marked("abstractmethod") for method in own):
            return []
        site = replace(site, attributes=given, subject=runs[0] if runs else None)
        name = plain(site.get(api.name))
        if is_made and name == plain(self.finder.setting(self.finder.instance(cls), api.name[0])):
            return []  # The class itself says as much.
        if not name or not is_data(name):
            reason = f"`{cls.node.name}` is given its name at run time"
            return [_missed(site, site.place, reason)] if runs else []
        # What the method says of itself is not what the model is told.
        site.attributes.setdefault(api.description[0], "")
        return [self.at(site, site.place, [(run.scope.module, run.node) for run in runs])]

    def _of_toolset(self, site: Site) -> list[ToolResult]:
        instance = self.finder.instance(site.subject)
        listed = self.finder.setting(instance, site.api.tools[0])
        outcomes = []
        for entry in self.finder.items(listed) if listed else []:
            name = plain(entry[0] if isinstance(entry, list) and entry else entry)
            method = first(self.finder.attribute(instance, name)) if isinstance(name, str) else None
            place = method.place if isinstance(method, Function) else site.place
            outcomes.append(self.at(replace(site, subject=method or Unknown(), attributes={"name": name}), place))
        return outcomes

    def at(self, site: Site, place: Place, code: list[Code] | None = None) -> ToolResult:
        finder, api, subject = self.finder, site.api, site.subject
        name = self._name(site)
        if type(name) is not str:
            what = f"the name `{name}`" if isinstance(name, IncompleteText) else "the name or function of a tool"
            return _missed(site, place, f"{what} is known only at run time")
        schemas = Schemas(finder, api)
        function, _ = signatures.unwrapped(subject)
        doc = signatures.docstring(finder, subject) if isinstance(function, Function | Class) else ""
        described = site.get(api.description)
        description = signatures.description_of(doc, site) if plain(described) is None else text(described)
        parameters = schemas.finish(self._parameters(site, doc, schemas))
        gaps = list(dict.fromkeys(schemas.gaps + ["some of its arguments"] * site.open))
        if code is None:
            is_code = isinstance(function, Function)
            code = [(function.scope.module, function.node)] if is_code else self.handlers.of(name, site)
        spans: set[Span] = set()
        implementation = self.digests.of(code, finder.files, spans)
        # A description that a setting may choose is still part of the tool.
        others = [option for option in options(described)[1:] if isinstance(option, str)]
        tool = Tool(
            name=name,
            description=str(description),
            parameters=parameters,
            file=place.path,
            line=place.line,
            framework=api.framework,
            annotations=self._annotations(site),
            implementation=hashed([implementation, *others]) if others else implementation,
            runs_agent=api.runs_agent,
            reaches=sorted(spans),
            partial=bool(gaps),
        )
        gaps += ["its description"] * (described is not None and not isinstance(plain(described), str | None))
        reason = f"`{name}`: cannot resolve {', '.join(gaps[:3])}"
        return ToolResult(site, tool, Unresolved(file=place.path, line=place.line, reason=reason) if gaps else None)

    def name(self, site: Site) -> str | None:
        """Without building the tool: an agent may bind hundreds, which their own files describe."""
        self.finder.reset_budget()
        return name if type(name := self._name(site)) is str else None

    def _name(self, site: Site) -> Value:
        name = plain(site.get(site.api.name))
        return self._name_of(site.subject) if name is None or name == "" else name

    def _name_of(self, subject: Value) -> Value:
        name = plain(self.finder.attribute(subject, "__name__"))
        function, _ = signatures.unwrapped(subject)
        return name if isinstance(name, str) or function is subject else self._name_of(function)

    def _parameters(self, site: Site, doc: str, schemas: Schemas) -> Json:
        function, given = signatures.unwrapped(site.subject)
        if plain(inputs := site.get(site.api.inputs)) is not None:
            return schemas.of_inputs(inputs, site.get(site.api.required) or [] if site.api.required else None)
        if plain(stated := site.get(site.api.parameters)) is not None:
            return schemas.given(stated, site.scope)
        if site.api.default_parameters:
            return schemas.given(site.api.default_parameters, site.scope)
        if isinstance(function, Instance):
            function = first(self.finder.attribute(function, "__call__"))
        if isinstance(function, Function):
            return signatures.schema_of(function, given, doc, site, schemas)
        if isinstance(function, Class):
            return schemas.given(function, site.scope)
        schemas.gaps += ["its function"] * (function is not None)
        return {}

    def _annotations(self, site: Site) -> Json:
        found: dict[Value, Value] = {}
        for key in site.api.annotations:
            value = first(site.get([key]))
            if isinstance(value, CallResult | dict):
                found |= value.arguments.keywords if isinstance(value, CallResult) else value
            elif value is not None:
                found[key] = True if isinstance(value, Function) else value
        approval = plain(site.get(site.api.approval))
        if isinstance(approval, Function) or (is_data(approval) and approval and approval != "never_require"):
            found["needs_approval"] = True
        literal = Schemas(self.finder, site.api).literal
        values = {_camel_case(key): literal(value) for key, value in found.items() if isinstance(key, str)}
        return {key: value for key, value in values.items() if value is not MISSING and value is not None}


def _camel_case(key: str) -> str:
    """The protocol's `readOnlyHint` is `read_only_hint` in some SDKs."""
    head, *rest = key.split("_")
    return head + "".join(map(str.title, rest)) if key.endswith("_hint") else key


def _missed(site: Site, place: Place, reason: str) -> ToolResult:
    return ToolResult(site, None, Unresolved(file=place.path, line=place.line, reason=reason))


def _declares_a_tool(site: Site) -> bool:
    """A call of a tool, and many a record that is no tool at all, also have a name and parameters."""
    schema = first(site.get(site.api.parameters))
    if site.attributes.keys() & {"arguments", "id", "in"}:
        return False
    is_described = site.get(site.api.description) is not None
    if isinstance(schema, dict):
        is_schema = plain(schema.get("type")) in ("object", "OBJECT") or schema.keys() & {"properties", "json"}
        return bool(is_schema) or (not schema and is_described and plain(site.attributes.get("type")) == "function")
    return (
        is_described and isinstance(schema, CallResult | Unknown) and not isinstance(site.scope.frame.node, ast.Lambda)
    )
