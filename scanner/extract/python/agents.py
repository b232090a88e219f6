"""Which agent binds which tools, under what prompt and model."""

from dataclasses import replace

from scanner.extract.python.digests import hashed
from scanner.extract.python.mounts import prefix_of, server_of
from scanner.extract.python.sites import Site
from scanner.extract.python.syntax import Definition
from scanner.extract.python.tools import ToolResult, Tools
from scanner.extract.python.values import (
    Arguments,
    CallResult,
    Class,
    Function,
    Instance,
    Package,
    Partial,
    Unknown,
    Value,
    first,
    is_data,
    last_part,
    options,
    plain,
    text,
)
from scanner.model.contract import Agent, Contract, Prompt, Unresolved

MAX_NESTING = 4
_HELPERS = ["sub_agents", "handoffs", "managed_agents", "mcp_servers", "toolsets"]
_MODEL_KEYWORDS = ("model", "model_name", "model_id", "ai_model_id", "id")


class Agents:
    def __init__(self, tools: Tools) -> None:
        self.tools, self.finder = tools, tools.finder
        self.contract = Contract()
        self.outcomes: list[ToolResult] = []  # Tools that exist only because an agent lists them.
        self._registered: dict[int, list[Site]] = {}
        self._servers = {id(site.receiver): site for site in self.finder.found.sites if site.api.is_server}
        self._wrapping = {id(site.receiver): site for site in self.finder.found.sites if site.api.wraps}
        for site in self.finder.found.sites:
            if site.api.kind in ("decorator", "tool"):
                self._registered.setdefault(id(site.receiver), []).append(site)

    def read(self, site: Site) -> None:
        self.finder.reset_budget()
        api = site.api
        for source in [*(site.get([key]) for key in api.prompt), site.subject if api.kind == "prompt" else None]:
            prompts = self._prompts(source, site)
            if not prompts and isinstance(first(source), Unknown | CallResult) and source is not site.get(["messages"]):
                self._report(site, "this system prompt is known only at run time. List its file in `scan.prompts`")
            for prompt in prompts:
                file = self.finder.texts.get(prompt)
                self.contract.prompts.append(
                    Prompt(text=prompt, file=file or site.place.path, line=1 if file else site.place.line)
                )
        model = site.get(api.model) if api.model else None
        models = _model_ids(site.subject if model is None and api.kind == "agent" else model)
        self.contract.models += models
        listed = [value for key in api.tools if (value := site.get([key])) is not None]
        bound = [name for value in listed for name in self._names(value, site)]
        bound += [name for each in self._registered.get(id(site.receiver), []) for name in self._names(each, site)]
        if isinstance(site.receiver, Instance) and not api.is_server:  # An agent's class may hold its tools.
            bound += self._names(self._held_by(site.receiver), site)
        if (
            api.tools
            and not api.is_server
            and (bound or api.prompt)
            and (listed or bound or site.get(api.prompt[:1]) is not None)
        ):
            own_class = site.receiver.cls.node.name if isinstance(site.receiver, Instance) else None
            name = plain(site.get(api.name)) or own_class
            choices = options(site.get(["tool_choice", "function_call"]))
            agent = Agent(
                name=name if isinstance(name, str) and name else api.framework,
                file=site.place.path,
                line=site.place.line,
                tools=list(dict.fromkeys(filter(None, bound))),
                partial=None in bound or site.open,
                works_alone=not (bound or site.open) and site.get(_HELPERS) is None,
                is_forced=all(isinstance(option, dict) and _names_a_tool(option) for option in choices),
                model=models[0] if models else None,
                digest=self._settings(site),
            )
            self.contract.agents.append(agent)
            if agent.partial and not api.untyped:  # A bare request is usually handed its tools by a caller.
                self._report(site, f"some tools of `{agent.name}` come from another package or are chosen at run time")

    def listed_by(self, server: Site) -> list[Site]:
        """The tools that a server or toolset is made with."""
        listed = first(server.get(server.api.tools))
        items = [option for item in listed for option in options(item)] if isinstance(listed, list) else []
        return [site for item in items if (site := item if isinstance(item, Site) else self._as_tool(item, server))]

    def _report(self, site: Site, reason: str) -> None:
        self.contract.unresolved.append(Unresolved(file=site.place.path, line=site.place.line, reason=reason))

    def _names(self, value: Value, agent: Site, depth: int = 0) -> list[str | None]:
        """None stands for tools that cannot be told."""
        names: list[str | None] = []
        known = [option for option in options(value) if option is not None]
        for option in known:
            if depth > MAX_NESTING:
                names.append(None)
            elif isinstance(option, list):
                names += [name for item in option for name in self._names(item, agent, depth + 1)]
            elif isinstance(option, dict):
                names += self._dict_names(option, agent, depth)
            elif mount := self._wrapping.get(id(option)):
                prefix, inner = prefix_of(mount), self._names(server_of(mount), agent, depth)
                names += [f"{prefix}_{name}" if prefix and name else None for name in inner]
            elif server := self._servers.get(id(option)):
                held = [server.get(server.api.tools), self._registered.get(id(option))]
                names += self._names(held, agent, depth) or [None]  # Another file may fill it.
            elif registered := self._registered.get(id(option)):
                names += self._names(registered, agent, depth + 1)
            elif isinstance(option, Site):
                names.append(self.tools.name(option))
            elif site := self._as_tool(option, agent):
                outcomes = self.tools.of(site)
                self.outcomes += outcomes if site.api.kind == "tool" else []
                names += [outcome.tool.name if outcome.tool else None for outcome in outcomes]
            elif isinstance(option, CallResult) and "tools" in option.arguments.keywords:
                names += self._names(option.arguments.get(None, "tools"), agent, depth + 1)
            elif held := self._held_by(option):
                names += self._names(held, agent, depth + 1)
            else:
                names.append(None)
        return names

    def _held_by(self, holder: Value) -> list[Value]:
        """The tools of a plugin or a module that is bound whole."""
        if isinstance(holder, Instance):
            names = [node.name for cls in holder.cls.classes for node in cls.node.body if isinstance(node, Definition)]
            return [tool for name in names if isinstance(tool := self.finder.attribute(holder.cls, name), Site)]
        if isinstance(holder, Package):
            found = (self.finder.member(holder, name) for name in ("TOOL_SPEC", last_part(holder.name)))
            return [tool for tool in found if isinstance(tool, Site | dict)][:1]
        return []

    def _dict_names(self, entry: dict[Value, Value], agent: Site, depth: int) -> list[str | None]:
        if isinstance(name := plain(entry.get("name")), str):
            return [name]
        inner = [value for value in entry.values() if isinstance(first(value), dict | list | Function | CallResult)]
        return self._names(inner, agent, depth + 1) if inner else [text(entry.get("type", Unknown()))]

    def _as_tool(self, value: Value, agent: Site) -> Site | None:
        cls = value.cls if isinstance(value, Instance) else value
        if isinstance(cls, Class) and (api := self.finder.api_of_class(cls)):
            made = Site(api, cls.place, agent.scope, {}, value if api.kind == "class" else cls)
            return made if self.tools.of(made) else replace(made, subject=cls)
        if agent.api.handler and isinstance(value, Function | Partial | Class):
            api = agent.api.model_copy(update={"kind": "tool", "annotations": [], "approval": []})
            return Site(api, agent.place, agent.scope, {}, value, entry=agent.entry)
        return None

    def _prompts(self, value: Value, site: Site, depth: int = 0) -> list[str]:
        found = []
        for option in options(value) if depth < MAX_NESTING else []:
            match option:
                case str() if not (option.startswith("{") and option.find("}") == len(option) - 1) and option.strip():
                    found.append(str(option))
                case [str() as role, content] if role in ("system", "human", "user", "ai", "assistant", "placeholder"):
                    found += self._prompts(content, site, depth + 1) if role == "system" else []
                case list():
                    found += [prompt for item in option for prompt in self._prompts(item, site, depth + 1)]
                case dict() if plain(option.get("role", "system")) in ("system", "developer"):
                    found += self._prompts(option.get("content", option.get("text")), site, depth + 1)
                case Function():
                    found += self._prompts(
                        self.finder.invoke(option, Arguments(open=True), site.scope), site, depth + 1
                    )
        return found

    def _settings(self, site: Site) -> str:
        """A digest of the other arguments, such as temperature and handoffs. An edit to a function runs the sample."""
        apart = {*site.api.tools, *site.api.prompt, *site.api.name}
        given = {key: value for key, value in site.attributes.items() if key not in apart}
        return hashed([self._outline(given), self._outline(site.subject)])

    def _outline(self, value: Value, depth: int = 0) -> str:
        value = plain(value)
        if depth > MAX_NESTING or not self.finder.step():
            return ""
        match value:
            case dict():
                parts = {text(key): item for key, item in value.items()}
                ids = [key for key in _MODEL_KEYWORDS if isinstance(plain(parts.get(key)), str | Unknown)]
                return repr([(key, self._outline(parts[key], depth + 1)) for key in sorted(parts.keys() - ids)])
            case list():
                return repr([self._outline(item, depth + 1) for item in value])
            case CallResult() if (
                self.finder.catalog.named([value.name], "agent") and "tools" in value.arguments.keywords
            ):
                return text(value.arguments.get(0, "name"))  # Another agent, which is compared by itself.
            case CallResult():
                others = [item for item in value.arguments.positional if not isinstance(plain(item), str)]
                return value.name + self._outline([others, value.arguments.keywords], depth + 1)
        return repr(value) if is_data(value) else ""


def _names_a_tool(choice: dict[Value, Value]) -> bool:
    return "name" in choice or "function" in choice


def _model_ids(value: Value, depth: int = 0) -> list[str]:
    found = []
    for option in map(plain, options(value)) if depth < MAX_NESTING else []:
        if isinstance(option, CallResult):
            found += _model_ids(option.arguments.get(None, *_MODEL_KEYWORDS) or option.arguments.get(0), depth + 1)
        elif type(option) is str and option:
            found.append(option)
    return found
