"""The `target` and `baseline` sections: where an agent is, and what it speaks."""

import re
from fnmatch import fnmatchcase
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from scanner.log import redact_json
from scanner.model.base import Json, Many, Model

AddressedType = Literal[
    "http", "openai", "openai_responses", "anthropic", "vercel_ai", "ag_ui", "langgraph", "adk", "mcp"
]
TargetType = Literal[AddressedType, "dialogflow_cx", "cx_agent_studio", "simulated"]

# The key that names a Google agent, and the collection that ends its resource name.
_GOOGLE_RESOURCES = {"dialogflow_cx": ("agent", "agents"), "cx_agent_studio": ("app", "apps")}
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


class TargetConfig(Model):
    type: TargetType = "http"
    url: str | None = Field(None, description="May be left to `--target-url` or to a discovered preview.")
    path: str = Field("", description="Joined to the address of a discovered preview, or to a `url` with no path.")
    headers: dict[str, str] = {}
    body: Json = Field({}, description="Extra fields for each request.")
    timeout: float | None = Field(
        None, gt=0, description="Seconds for one reply: 30 for http and dialogflow_cx, otherwise 60."
    )
    sandboxed: bool = Field(False, description="Its writes reach no real customer, so cases may ask for them.")
    tool_calls: bool = Field(True, description="False for an agent that returns only text.")
    allowed_hosts: Many[str] = Field([], description="Hosts that may be sent requests, such as *-acme.vercel.app.")

    reply_field: str = Field("reply", description="http: the dotted path of the reply's text.")
    tool_calls_field: str = Field("tool_calls", description="http: the dotted path of the list of calls.")
    session_field: str | None = Field(None, description="http: the request field that takes the conversation's id.")

    base_url: str | None = Field(None, description="The address as an SDK takes it, in place of `url`.")
    model: str | None = None
    api_key_env: str | None = Field(None, description="The variable that holds the target's key.")
    system_prompt: str | None = None
    system_prompt_file: str | None = Field(None, description="Relative to the config.")

    agent: str | None = Field(
        None, description="dialogflow_cx: its resource name. langgraph: the assistant. simulated: the one to play."
    )
    environment: str = "draft"
    language_code: str = "en"
    app: str | None = Field(None, description="cx_agent_studio: its resource name. adk: the app's name.")
    deployment: str | None = None
    entry_agent: str | None = None
    use_tool_fakes: bool = False
    api_version: str = Field("v1", pattern=r"^(v\w+|\$\{.*)$")
    access_token: str | None = Field(None, description="In place of application default credentials.")
    quota_project: str | None = None
    endpoint: str | None = Field(None, description="In place of Google's own host.")

    _check_urls = field_validator("url", "base_url")(check_url)
    _check_variable = field_validator("api_key_env")(check_variable)

    @field_validator("endpoint")
    @classmethod
    def _check_endpoint(cls, endpoint: str | None) -> str | None:
        return check_url(f"https://{endpoint}" if endpoint and "://" not in endpoint else endpoint)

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

    @model_validator(mode="after")
    def _check_google_resource(self) -> Self:
        if self.is_google:
            key, collection = _GOOGLE_RESOURCES[self.type]
            name = getattr(self, key) or ""
            form = rf"projects/[\w.:-]+/locations/[a-z0-9-]+/{collection}/[\w-]+"
            if "${" not in name and not re.fullmatch(form, name):
                raise ValueError(f"type {self.type} needs `{key}: projects/PROJECT/locations/LOCATION/{collection}/ID`")
        return self

    @property
    def seconds(self) -> float:
        return self.timeout or (30 if self.type in ("http", "dialogflow_cx") else 60)

    @property
    def is_google(self) -> bool:
        return self.type in _GOOGLE_RESOURCES

    @property
    def is_sandboxed(self) -> bool:
        return self.sandboxed or self.type == "simulated"

    @property
    def is_located(self) -> bool:
        """False while it still waits for `--target-url` or a preview."""
        return bool(self.url or self.base_url) or self.is_google or self.type == "simulated"

    @property
    def carries_secrets(self) -> bool:
        """Whether its requests may hold a credential. Any unfamiliar header counts as one."""
        unfamiliar = {name.lower() for name in self.headers} - _HARMLESS_HEADERS
        sent = [self.body, self.path]
        return bool(unfamiliar or self.api_key_env or self.is_google) or redact_json(sent) != sent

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
