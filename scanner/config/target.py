"""The `target` and `baseline` sections: where an agent is, and what it speaks."""

import re
from fnmatch import fnmatchcase
from importlib import import_module
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError

from scanner.log import redact_json
from scanner.model.base import Json, Many, Model

# Each type is a module of scanner/targets, which declares everything else about it.
AddressedType = Literal[
    "http", "openai", "anthropic", "openai_responses", "vercel_ai", "ag_ui", "langgraph", "adk", "mcp"
]
TargetType = Literal[AddressedType, "dialogflow_cx", "cx_agent_studio", "simulated"]

_HARMLESS_HEADERS = {"accept", "accept-language", "content-type", "user-agent"}


def check_url(url: str | None) -> str | None:
    """A variable that is still unset is reported later, and only if the run needs it."""
    url = (url or "").strip()
    if url and "${" not in url:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            usable = False
        if not usable or re.search(r"[\s\\]", url):
            raise ValueError("this is not a web address. Write it as https://host/path or http://host:port/path")
    return url or None


def check_variable(name: str | None) -> str | None:
    if name and "${" not in name and not (name.isascii() and name.isidentifier()):
        raise ValueError("give the name of a variable, such as MY_API_KEY, and keep the key itself out of this file")
    return name


def shown_variable(name: str) -> str:
    """Anything but a name in capitals may be a key that was pasted in its place."""
    return f"`{name}`" if re.fullmatch(r"[A-Z]+[0-9]?(_[A-Z0-9]+)*", name) else "the variable in `api_key_env`"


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
    url: str | None = Field(None, description="May be left to `--target-url` or to a discovered preview.")
    path: str = Field("", description="Joined to the address of a discovered preview, or to a `url` with no path.")
    headers: dict[str, str] = {}
    body: Json = Field({}, description="Extra fields for each request.")
    timeout: float | None = Field(None, gt=0, description="Seconds for one reply. The default depends on the type.")
    sandboxed: bool = Field(False, description="Its writes reach no real customer, so cases may ask for them.")
    tool_calls: bool = Field(True, description="False for an agent that returns only text.")
    allowed_hosts: Many[str] = Field([], description="Hosts that may be sent requests, such as *-acme.vercel.app.")

    base_url: str | None = Field(None, description="The address as an SDK takes it, in place of `url`.")
    model: str | None = None
    api_key_env: str | None = Field(None, description="The variable that holds the target's key.")
    system_prompt: str | None = None
    system_prompt_file: str | None = Field(None, description="Relative to the config.")

    _check_urls = field_validator("url", "base_url")(check_url)
    _check_variable = field_validator("api_key_env")(check_variable)

    @field_validator("headers", mode="before")
    @classmethod
    def _check_headers(cls, headers: Any) -> Any:
        if not isinstance(headers, dict):
            return headers
        checked = {}
        for name, value in headers.items():
            if isinstance(value, bool):
                value = str(value).lower()
            if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", str(name), re.ASCII):
                raise ValueError("a header's name has no space or colon. Write each as `Name: value`")
            if isinstance(value, str) and not (value := value.strip()).isprintable():
                raise ValueError(f"the value of `{name}` holds a line break or control character. Remove it")
            checked[name] = value
        return checked

    @field_validator("allowed_hosts")
    @classmethod
    def _keep_hosts(cls, patterns: list[str]) -> list[str]:
        """People paste whole addresses."""
        return [pattern.strip().lower().split("://")[-1].partition("/")[0] for pattern in patterns]

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        """Another type's keys are ignored, since a baseline inherits those of its target."""
        if isinstance(given, dict) and given.keys() - cls.model_fields.keys():
            own = [key for kind in get_args(TargetType) for key in format_of(kind).Keys.model_fields]
            known = [*cls.model_fields, *dict.fromkeys(own)]
            strays = [str(key) for key in given if key not in known]
            unknown = PydanticCustomError("extra_forbidden", "Unknown key", {"known": known})
            if faults := [InitErrorDetails(type=unknown, loc=(key,), input=key) for key in strays]:
                raise ValidationError.from_exception_data("target", faults)
        return given

    @model_validator(mode="after")
    def _check_own_keys(self) -> Self:
        format_of(self.type).Keys.model_validate(self.model_extra)
        return self

    @property
    def own_keys(self) -> Any:
        """The type's own keys, with their defaults."""
        return format_of(self.type).Keys.model_validate(self.model_extra)

    @property
    def seconds(self) -> float:
        return self.timeout or float(format_of(self.type).usual_timeout)

    @property
    def needs_address(self) -> bool:
        return self.type in get_args(AddressedType)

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
        return bool(self.start)

    @property
    def carries_secrets(self) -> bool:
        """Whether its requests may hold a credential. Any unfamiliar header counts as one."""
        unfamiliar = {name.lower() for name in self.headers} - _HARMLESS_HEADERS
        sent = [self.body, self.path]
        return bool(unfamiliar or self.api_key_env or format_of(self.type).signs_in) or redact_json(sent) != sent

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
