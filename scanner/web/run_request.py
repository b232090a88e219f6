"""What the page asks of one run, and how that is laid over the config without mixing anyone's keys."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field, field_validator
from yarl import URL

from scanner import files
from scanner.config.options import Options
from scanner.config.provider import Provider
from scanner.config.schema import Config
from scanner.config.secrets import secrets_of
from scanner.config.target import AddressedType, TargetConfig
from scanner.errors import UsageError
from scanner.llm.endpoint import NO_KEY, VENDORS
from scanner.log import redact_json
from scanner.model.base import Many, Model
from scanner.model.case import Suite
from scanner.web.fields import MODEL_KEY, OF_MODEL, OF_TARGET, TARGET_KEY

# What says how to speak to the agent. Never its headers, its key or the promise of a sandbox.
_INHERITED = {"path", "body", "timeout", "tool_calls", "reply_field", "tool_calls_field", "session_field"}
_INHERITED |= {"model", "agent", "app"}


class TypedTarget(Model):
    url: str = Field(pattern=r"\S")
    type: AddressedType = "http"  # Not the Google types, which would sign requests with the server's own credentials.
    sandboxed: bool = False
    key: str = Field("", repr=False)
    headers: dict[str, str] = Field({}, repr=False)
    tool_calls: bool | None = None
    reply_field: str | None = None
    tool_calls_field: str | None = None
    model: str | None = None


class TypedProvider(Model):
    name: Literal["anthropic", "openai", "gemini"] | None = None  # None keeps the config's.
    key: str = Field("", repr=False)
    base_url: str | None = None
    model: str | None = None


class RunRequest(Model):
    """Nothing in it is ever expanded: `${VAR}` typed in the page is just text."""

    target: TypedTarget | None = None
    provider: TypedProvider = Field(default_factory=TypedProvider)
    suite: Many[Suite] = []
    case: Many[str] = []
    personas: int | None = Field(None, ge=1, le=1000)
    probes: int | None = Field(None, ge=1, le=1000)

    @field_validator("suite", mode="before")
    @classmethod
    def _as_the_flag_spells_it(cls, value: Any) -> Any:
        listed = [value] if isinstance(value, str) else value
        return [str(name).replace("-", "_") for name in listed] if isinstance(listed, list) else value

    def options(self, server: Options) -> Options:
        return server.model_copy(update={key: getattr(self, key) for key in ("suite", "case", "personas", "probes")})

    @property
    def keys(self) -> dict[str, str]:
        """The typed keys, for this run's environment."""
        return {TARGET_KEY: self.target.key if self.target else "", MODEL_KEY: self.provider.key or NO_KEY}

    @property
    def labels(self) -> dict[str, str]:
        """The fields that stand for config keys in this run."""
        return OF_MODEL | (OF_TARGET if self.target else {})

    def secrets(self) -> Iterator[str]:
        """Besides the keys: whatever would be one if the config held it."""
        typed = self.model_dump(include={"target", "provider"}, exclude_none=True)
        return secrets_of({}, typed, {})

    def over(self, config: Config) -> Config:
        # Ticking a suite chooses a default provider, which must not be sent a key that was meant for another.
        written = config.provider if config.provider and config.provider != Provider() else None
        config = config.model_copy(update={"provider": _provider(self.provider, written) or config.provider})
        if self.target:
            config.target, config.baseline = _target(self.target, config.target), None
        if self.target or self.provider.base_url:
            # Both end up in what is sent, and may have been expanded from a secret.
            config.fixtures = {name: value for name, value in config.fixtures.items() if redact_json(value) == value}
            config.domain = redact_json(config.domain)
        # A variable that only a replaced section used is no longer missed.
        remaining = str(config.model_dump(exclude={"unset", "attached"}))
        config.unset = [name for name in config.unset if f"${{{name}}}" in remaining]
        return config


def _target(typed: TypedTarget, configured: TargetConfig | None) -> TargetConfig:
    fields = typed.model_dump(exclude={"key"}, exclude_none=True)
    if configured:
        same_format = configured.model_dump(include=_INHERITED) if configured.type == typed.type else {}
        inherited = {key: value for key, value in same_format.items() if _is_plain(value)}
        fields = inherited | fields | {"allowed_hosts": configured.allowed_hosts}
    target = files.validate(TargetConfig, fields | {"api_key_env": TARGET_KEY if typed.key else None}, "The target")
    try:
        host = URL(target.url or "").host
    except ValueError:
        raise UsageError("The target's address is not a web address. Write it as https://host/path.") from None
    # With no key of its own, such a target would be sent the one in the server's environment.
    if not typed.key and host in {URL(vendor.address).host for vendor in VENDORS.values()}:
        raise UsageError(f"Type a key for `{host}`. The server's own keys never go to an address typed here.")
    return target


def _is_plain(value: object) -> bool:
    return redact_json(value) == value and "${" not in str(value)


def _provider(typed: TypedProvider, configured: Provider | None) -> Provider | None:
    # Naming a variable, even for no key, keeps the server's own key from a typed address.
    key = {"api_key_env": MODEL_KEY} if typed.key or typed.base_url else {}
    models = {"models": dict.fromkeys(("generator", "simulator", "judge"), typed.model)} if typed.model else {}
    if typed.name:
        return files.validate(Provider, {"name": typed.name, "base_url": typed.base_url} | key | models, "The model")
    if typed.base_url or (configured is None and (key or models)):
        raise UsageError("Choose the provider to which the model's key, name or address belongs.")
    return configured and configured.model_copy(update=key | models)
