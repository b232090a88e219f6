"""Which address a role's calls go to, and with which key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from scanner.config.provider import Account
from scanner.config.target import shown_variable
from scanner.errors import ModelError
from scanner.log import hide


@dataclass(frozen=True)
class Vendor:
    address: str
    address_variable: str
    key_variables: tuple[str, ...]
    model: str


VENDORS = {
    "anthropic": Vendor("https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",), "claude-sonnet-5-6"),
    "openai": Vendor("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), "gpt-6.2-sol"),
    "gemini": Vendor(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "gemini-3.8-flash",
    ),
}
NO_KEY = "no-key"  # Both SDKs insist on one, and would otherwise look for their own.


@dataclass(frozen=True)
class Endpoint:
    name: str
    address: str
    key: str = field(default=NO_KEY, repr=False)
    key_variable: str | None = None
    vertexai: bool = False

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc.rpartition("@")[2]

    @property
    def has_vendor_key(self) -> bool:
        return self.key_variable in VENDORS[self.name].key_variables


def resolve(account: Account, env: Mapping[str, str]) -> Endpoint:
    """A vendor's usual key goes only to the vendor, or to the address that its SDK's own variable names."""
    if "${" in f"{account.base_url}{account.project}{account.location}":
        raise ModelError("The `provider` section uses a variable that is unset or empty. Set it in the environment.")
    if account.vertexai:
        return Endpoint(account.name, account.base_url or _vertex_address(account, env), vertexai=True)
    vendor = VENDORS[account.name]
    usual = env.get(vendor.address_variable, "").strip() or vendor.address
    address = account.base_url or usual
    if account.api_key_env:
        variables: tuple[str, ...] = (account.api_key_env,)
    elif urlsplit(address)[:2] in (urlsplit(usual)[:2], urlsplit(vendor.address)[:2]):
        variables = vendor.key_variables
    else:
        return Endpoint(account.name, address)
    for variable in variables:
        if key := env.get(variable, "").strip():
            hide(key)
            if not (key.isascii() and key.isprintable()):
                raise ModelError(f"`{variable}` holds a line break or an unusual character. Paste the key again.")
            return Endpoint(account.name, address, key, variable)
    if account.base_url and not account.api_key_env and urlsplit(address)[:2] != urlsplit(vendor.address)[:2]:
        return Endpoint(account.name, address)  # The SDK's variable allows a key there, and does not demand one.
    named = " or ".join(map(shown_variable, variables))
    raise ModelError(
        f"This needs a model, and there is no {account.name} key: {named} is unset or empty. Set it in the "
        "environment, or choose another `provider`. Pull requests from forks and Dependabot get no secrets."
    )


def _vertex_address(account: Account, env: Mapping[str, str]) -> str:
    project = account.project or env.get("GOOGLE_CLOUD_PROJECT")
    location = account.location or env.get("GOOGLE_CLOUD_LOCATION") or "global"
    if not project:
        raise ModelError("Vertex AI needs a project. Set `provider.project` or GOOGLE_CLOUD_PROJECT.")
    host = "aiplatform.googleapis.com" if location == "global" else f"{location}-aiplatform.googleapis.com"
    return f"https://{host}/v1/projects/{project}/locations/{location}/endpoints/openapi"
