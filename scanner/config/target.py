"""The `target` and `baseline` sections: where an agent is, and what it speaks."""

import json
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, PrivateAttr, ValidationError, field_validator, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError

from scanner.config import placeholders
from scanner.config.command import CommandLine
from scanner.config.requests import Address, FirstRequest, Headers, Keep, SetupStep, UrlPath
from scanner.config.requests import check_url as check_url
from scanner.files import did_you_mean
from scanner.log import excerpt, redact_json
from scanner.model.base import Json, Many, Model
from scanner.model.case import Case

# Each type is a module of scanner/targets, which declares everything else about it.
AddressedType = Literal[
    "http", "openai", "anthropic", "openai_responses", "vercel_ai", "ag_ui", "langgraph", "adk", "mcp"
]
TargetType = Literal[AddressedType, "dialogflow_cx", "cx_agent_studio", "simulated", "command"]

_HARMLESS_HEADERS = {"accept", "accept-language", "content-type", "user-agent"}
# What holds for the whole server, whichever of its agents is asked.
_NOT_BY_ROUTE = (
    *("url", "base_url", "start", "sandboxed", "tool_calls", "allowed_hosts", "optional", "routes"),
    *("proxy", "upstreams", "handoffs"),
)


def check_variable(name: str | None) -> str | None:
    if name and "${" not in name and not (name.isascii() and name.isidentifier()):
        raise ValueError("give the name of a variable, such as MY_API_KEY, and keep the key itself out of this file")
    return name


def shown_variable(name: str) -> str:
    """Anything but a name in capitals may be a key that was pasted in its place."""
    return f"`{name}`" if re.fullmatch(r"[A-Z]+[0-9]?(_[A-Z0-9]+)*", name) else "the variable in `api_key_env`"


@cache
def format_of(kind: str) -> Any:
    """A `targets.base.Format`. Formats are plug-ins, so a config loads only the one that it names."""
    return import_module(f"scanner.targets.{kind}").FORMAT


class UpstreamConfig(Model):
    """A model provider to which the proxy passes requests."""

    url: str = Field(pattern=r"\S", description="Its base address, as an SDK takes it.")
    url_env: str | None = Field(None, description="The variable from which the agent takes that address.")
    api_key_env: str | None = Field(None, description="The variable that holds its key.")

    _check_url = field_validator("url")(check_url)
    _check_variables = field_validator("url_env", "api_key_env")(check_variable)


class TargetConfig(Model):
    # The keys of any type. The others are declared and checked by the format's `Keys`.
    model_config = ConfigDict(extra="allow")

    start: str | None = Field(None, description="A shell command that serves the agent on `$PORT`.")
    proxy: bool | Annotated[int, Field(gt=0, le=65535)] = Field(
        True,
        description="False leaves a started agent's model calls alone. A port serves one that is not ours to start.",
    )
    upstreams: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], UpstreamConfig] = Field(
        {}, description="By name: openai, anthropic, gemini or one of your own."
    )
    handoffs: Many[str] = Field([], description="Tools that only run a sub-agent, which the proxy lets through.")
    type: TargetType = "http"
    url: Address = Field(None, description="May be left to `--target-url` or to a discovered preview.")
    path: UrlPath = Field("", description="Joined to the address of a discovered preview, or to a `url` with no path.")
    headers: Headers = {}
    body: Json = Field({}, description="Extra fields for each request. With {{message}} or {{messages}}, all of it.")
    setup: Many[SetupStep] = Field([], description="Requests before each conversation, in order.")
    first: FirstRequest | None = None
    keep: Keep = Field({}, description="By placeholder: a dotted path in each reply, or `header:Name`.")
    routes: dict[str, str | Json] = Field(
        {}, description="The server's other agents, by name: a path, or the keys that differ."
    )
    command: CommandLine | None = Field(None, description="For `type: command`, or an MCP server over stdio.")
    optional: bool = Field(False, description="With no address, a pull request is `static` and not `incomplete`.")
    timeout: float | None = Field(None, gt=0, description="Seconds for one reply. The default depends on the type.")
    sandboxed: bool = Field(False, description="Its writes reach no real customer, so cases may ask for them.")
    tool_calls: bool = Field(True, description="False for an agent that returns only text.")
    allowed_hosts: Many[str] = Field([], description="Hosts that may be sent requests, such as *-acme.vercel.app.")

    base_url: Address = Field(None, description="The address as an SDK takes it, in place of `url`.")
    model: str | None = None
    api_key_env: str | None = Field(None, description="The variable that holds the target's key.")
    system_prompt: str | None = None
    system_prompt_file: str | None = Field(None, description="Relative to the config.")

    _tool_routes: dict[str, str] = PrivateAttr({})

    _check_variable = field_validator("api_key_env")(check_variable)

    @field_validator("allowed_hosts")
    @classmethod
    def _keep_hosts(cls, patterns: list[str]) -> list[str]:
        """People paste whole addresses."""
        return [pattern.strip().lower().split("://")[-1].partition("/")[0] for pattern in patterns]

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        """Another type's keys are ignored, since a baseline inherits those of its target."""
        if isinstance(given, dict) and (extra := given.keys() - cls.model_fields.keys()):
            named = given.get("type", "http")
            if named in get_args(TargetType) and extra <= format_of(named).Keys.model_fields.keys():
                return given  # No other format need be imported.
            own = {kind: format_of(kind).Keys.model_fields for kind in get_args(TargetType)}
            known = [*own.get(str(given.get("type", "http")), ()), *cls.model_fields]
            strays = [str(key) for key in given if not any(key in keys for keys in (known, *own.values()))]
            unknown = PydanticCustomError("extra_forbidden", "Unknown key", {"known": known})
            if faults := [InitErrorDetails(type=unknown, loc=(key,), input=key) for key in strays]:
                raise ValidationError.from_exception_data("target", faults)
        return given

    @model_validator(mode="after")
    def _check_own_keys(self) -> Self:
        format_of(self.type).Keys.model_validate(self.model_extra)
        return self

    @model_validator(mode="after")
    def _check_placeholders(self) -> Self:
        known = list(placeholders.OURS)
        later = [*(name for step in self.setup for name in step.keep), *self.keep]
        faults: list[InitErrorDetails] = []
        for number, step in enumerate(self.setup):
            for key in ("url", "path", "headers", "body", "form"):
                faults += _unknown(("setup", number, key), getattr(step, key), known, later)
            known += step.keep
        opening = ("first", "path") if self.first and self.first.path else ("path",)
        faults += _unknown(opening, (self.first and self.first.path) or [self.url, self.path], known, later)
        for key in ("url", "path", "headers", "body", "command", "stdin"):
            faults += _unknown((key,), getattr(self, key, None), [*known, *self.keep])
        faults += _unknown(("first", "body"), self.first and self.first.body, known, later)
        if single := re.search(r'"\{(messages?)\}"', json.dumps(self.body, default=str)):
            faults.append(_details(("body",), f"a placeholder has two braces. Write `{{{{{single[1]}}}}}`"))
        if faults:
            raise ValidationError.from_exception_data("target", faults[:1])
        return self

    @model_validator(mode="after")
    def _check_command(self) -> Self:
        if self.type == "command" and not self.command:
            raise ValueError("type command needs `command`, such as `command: python agent.py`")
        if self.command and self.type not in ("command", "mcp"):
            raise fault_at(("command",), "it goes with `type: command` or `type: mcp`. A server is begun by `start`")
        if self.type == "command" and self.start:
            raise fault_at(("start",), "a command is run anew for each message, so there is no server to start")
        if self.type == "mcp" and any(placeholders.names_in(self.command)):
            raise fault_at(("command",), "one process serves every conversation, so it takes no placeholder")
        if self.setup and (self.runs_command or self.type == "simulated"):
            raise fault_at(("setup", 0), "this target has no server to send it to. Remove it")
        return self

    @model_validator(mode="after")
    def _check_routes(self) -> Self:
        for name, keys in self.routes.items():
            try:
                if isinstance(keys, dict) and (shared := next((key for key in _NOT_BY_ROUTE if key in keys), None)):
                    raise fault_at((shared,), "it holds for the whole server. Set it under `target` itself")
                if (routed := self.on_route(name)).type != self.type and not (self.is_agent and routed.is_agent):
                    raise fault_at(("type",), f"one server cannot be both `{self.type}` and `{routed.type}`")
            except ValidationError as error:
                fault = error.errors()[0]
                kind = PydanticCustomError(fault["type"], fault["msg"], fault.get("ctx"))
                details = InitErrorDetails(type=kind, loc=("routes", name, *fault["loc"]), input=name)
                raise ValidationError.from_exception_data("target", [details]) from None
        return self

    def route_problem(self, route: str) -> str | None:
        if route in self.routes:
            return None
        if not route.startswith("/"):
            fix = did_you_mean(route, list(self.routes)) or " Add it there, or give a path."
            return f"`{excerpt(route)}` is not under `target.routes`.{fix}"
        try:
            self.on_route(route)
        except ValidationError as error:
            return error.errors()[0]["msg"].removeprefix("Value error, ") + "."
        return None

    def permits_route(self, route: str) -> bool:
        """A case file is the pull request's to write, and any path may do something real."""
        return route in [*self.named_routes, *self.routes.values()] or self.is_sandboxed

    def assign_routes(self, by_tool: dict[str, str]) -> None:
        self._tool_routes = by_tool

    def route_of(self, case: Case) -> str | None:
        """Its file's, else that of the tool that it is about, expects or forbids."""
        tools = [case.tool or "", *(call.tool for call in case.expect.calls)]
        if not any(tools) and len({self._tool_routes.get(tool) for tool in case.expect.forbid}) == 1:
            tools = case.expect.forbid
        return case.route or next(filter(None, map(self._tool_routes.get, tools)), None)

    @property
    def named_routes(self) -> list[str]:
        """Those that the config knows."""
        return list(dict.fromkeys([*self.routes, *self._tool_routes.values()]))

    def on_route(self, route: str) -> "TargetConfig":
        """The target as one of its other agents. `route` is a name under `routes`, or a path."""
        given = self.routes.get(route, route)
        keys: Json = {"path": given} if isinstance(given, str) else given
        own = {key: value for key, value in self if key != "routes"}
        if "path" in keys and self.url and "${" not in self.url:
            own["url"] = urlsplit(self.url)._replace(path="").geturl()
        if isinstance(keys.get("headers"), dict):
            keys = keys | {"headers": self.headers | keys["headers"]}
        return TargetConfig.model_validate(own | keys)

    @property
    def own_keys(self) -> Any:
        """The type's own keys, with their defaults."""
        return format_of(self.type).Keys.model_validate(self.model_extra)

    @property
    def seconds(self) -> float:
        return self.timeout or float(format_of(self.type).usual_timeout)

    @property
    def needs_address(self) -> bool:
        return self.type in get_args(AddressedType) and not self.runs_command

    @property
    def runs_command(self) -> bool:
        """An MCP server's address, where one is given, takes the place of its command."""
        return bool(self.command) and (self.type == "command" or not self.url)

    @property
    def is_agent(self) -> bool:
        """An agent at an address, as against a server of tools."""
        return self.needs_address and self.type != "mcp"

    @property
    def spells_out_request(self) -> bool:
        """The config says where the customer's words go, so the format does not."""
        return placeholders.holds_message([self.body, self.path, self.url])

    @property
    def is_sandboxed(self) -> bool:
        return self.sandboxed or not format_of(self.type).has_side_effects

    @property
    def is_located(self) -> bool:
        """False while it still waits for `--target-url` or a preview."""
        return bool(self.url or self.base_url or self.start) or not self.needs_address

    @property
    def proxy_port(self) -> int | None:
        return None if isinstance(self.proxy, bool) else self.proxy

    @property
    def is_proxied(self) -> bool:
        """For two types we are the one who asks the model."""
        return self.type not in ("mcp", "simulated") and bool(self.proxy_port or (self.proxy and self.runs_own_code))

    @property
    def runs_own_code(self) -> bool:
        """We run the repository's code to reach it."""
        return bool(self.start) or self.runs_command

    @property
    def carries_secrets(self) -> bool:
        """Whether its requests may hold a credential. Any unfamiliar header counts as one."""
        unfamiliar = {name.lower() for name in self.headers} - _HARMLESS_HEADERS
        sent = [self.body, self.path, self.first and self.first.model_dump()]
        signs_in = unfamiliar or self.api_key_env or self.setup or format_of(self.type).signs_in
        routed = (self.on_route(name).carries_secrets for name in self.routes)
        return bool(signs_in) or redact_json(sent) != sent or any(routed)

    def allows(self, url: str) -> bool:
        """Whether `allowed_hosts` is unset or matches the address's host, with or without its port."""
        if not self.allowed_hosts:
            return True
        try:
            parts = urlsplit(check_url(url) or "")
            port = parts.port or (443 if parts.scheme == "https" else 80)
        except ValueError:
            return False
        names = (parts.hostname, f"{parts.hostname}:{port}") if parts.hostname else ()
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.allowed_hosts)


def _unknown(
    place: tuple[str | int, ...], template: Any, known: list[str], later: Collection[str] = ()
) -> Iterator[InitErrorDetails]:
    for name in placeholders.names_in(template):
        if name in known:
            continue
        if name in later:
            fix = "is not known yet when this is sent. Keep it in an earlier `setup` step, or give `first` without it"
        else:
            listed = ", ".join(f"{{{{{each}}}}}" for each in dict.fromkeys(known))
            fix = f"is no placeholder.{did_you_mean(name, known)} Use {listed}, or a name under `keep`. "
            fix += "To send the braces as they are, put a backslash before them"
        yield _details(place, f"`{{{{{name}}}}}` {fix}")


def _details(place: tuple[str | int, ...], message: str) -> InitErrorDetails:
    return InitErrorDetails(type="value_error", loc=place, input=None, ctx={"error": ValueError(message)})


def fault_at(place: tuple[str | int, ...], message: str) -> ValidationError:
    return ValidationError.from_exception_data("target", [_details(place, message)])
