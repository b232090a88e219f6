"""Where model requests go, and the keys that the agent never sees. Only our environment and config name a host."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from scanner.config.target import UpstreamConfig, check_url
from scanner.errors import TargetError, UsageError
from scanner.log import hide
from scanner.targets.faults import is_this_machine


@dataclass(frozen=True)
class Vendor:
    url: str
    version: str  # The first step of its paths, which some clients leave to the base address and some add.
    url_variables: tuple[str, ...]
    key_variables: tuple[str, ...]


VENDORS = {
    "openai": Vendor("https://api.openai.com/v1", "", ("OPENAI_BASE_URL", "OPENAI_API_BASE"), ("OPENAI_API_KEY",)),
    "anthropic": Vendor(
        "https://api.anthropic.com",
        "v1",
        ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"),
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    ),
    "gemini": Vendor(
        "https://generativelanguage.googleapis.com",
        "v1beta",
        ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"),
        ("GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
    ),
}
SHORTEST_KEY = 12  # A shorter one, such as `ollama`, is a placeholder and also a word.
_OTHER = Vendor("", "", (), ())
_VERSIONS = ("v1", "v1beta", "v1alpha")


@dataclass
class Upstream:
    name: str
    url: URL
    vendor: Vendor
    url_variables: tuple[str, ...]
    keys: dict[str, str] = field(default_factory=dict)  # From the made-up key to the real one.

    @cached_property
    def network_proxy(self) -> str | None:
        host = self.url.host or ""
        return None if is_this_machine(host) or proxy_bypass(host) else getproxies().get(self.url.scheme)

    def address(self, path: str, query: str) -> URL:
        """`path` and `query` are as the agent encoded them."""
        base, rest = self.url.raw_path.rstrip("/"), path.lstrip("/")
        first, _, after = rest.partition("/")
        if first in _VERSIONS and (base.rpartition("/")[2] in _VERSIONS or self.name == "openai"):
            rest = after
        elif first not in (*_VERSIONS, "upload") and self.vendor.version and base.rpartition("/")[2] not in _VERSIONS:
            rest = f"{self.vendor.version}/{rest}"
        if ".." in unquote(rest).split("/"):
            raise ValueError("a path may not lead out of the upstream's own")
        whole_query = "&".join(filter(None, [self.url.raw_query_string, self.with_real_keys(query)]))
        return URL.build(
            scheme=self.url.scheme,
            authority=self.url.raw_authority,
            path=f"{base}/{rest}",
            query_string=whole_query,
            encoded=True,
        )

    def with_real_keys(self, text: str) -> str:
        for made_up, real in self.keys.items():
            text = text.replace(made_up, real)
        return text

    def without_real_keys(self, data: bytes) -> bytes:
        """A provider may quote the key in an error."""
        for made_up, real in self.keys.items():
            if len(real) >= SHORTEST_KEY:
                data = data.replace(real.encode(), made_up.encode())
        return data


class Upstreams:
    def __init__(
        self, configured: Mapping[str, UpstreamConfig], env: Mapping[str, str], port: int | None = None
    ) -> None:
        """`port` is the proxy's own, to which our environment may point for the agent's sake."""
        self._port = port
        self._made_up: dict[str, str] = {}  # By real key.
        self._key_variables: set[str] = set()
        self._by_default: list[str] = []
        self._all = {name: self._read(name, configured.get(name), env) for name in {**VENDORS, **configured}}

    def _read(self, name: str, config: UpstreamConfig | None, env: Mapping[str, str]) -> Upstream:
        vendor = VENDORS.get(name, _OTHER)
        url = config.url if config else next(filter(self._is_elsewhere, _named_in(env, vendor.url_variables)), None)
        if not url:
            self._by_default.append(name)
        own_url, own_key = (config.url_env, config.api_key_env) if config else (None, None)
        upstream = Upstream(name, URL(url or vendor.url), vendor, (*vendor.url_variables, *filter(None, [own_url])))
        hide(upstream.url.password or "")
        for variable in filter(None, [*vendor.key_variables, own_key]):
            if real := env.get(variable, "").strip():
                hide(real)
                self._key_variables.add(variable)
                upstream.keys[self._made_up.setdefault(real, f"sk-made-up-{secrets.token_hex(16)}")] = real
        return upstream

    def _is_elsewhere(self, address: str) -> bool:
        url = URL(address)
        return not (url.port == self._port and is_this_machine(url.host or ""))

    def __getitem__(self, name: str) -> Upstream:
        return self._all[name]

    def __contains__(self, name: str) -> bool:
        return name in self._all

    def redirect(self, env: Mapping[str, str], proxy: str) -> dict[str, str]:
        """The agent's environment, pointing at the proxy and holding no real key under any name."""
        child = dict(env)
        for real, made_up in self._made_up.items():
            for name, value in child.items():
                if len(real) >= SHORTEST_KEY or (name in self._key_variables and value.strip() == real):
                    child[name] = made_up if value.strip() == real else value.replace(real, made_up)
        for upstream in self._all.values():
            address = f"{proxy}/{upstream.name}{'/v1' if upstream.name == 'openai' else ''}"
            child |= dict.fromkeys(upstream.url_variables, address)
        direct = ",".join(filter(None, [env.get("no_proxy") or env.get("NO_PROXY"), "127.0.0.1"]))
        return child | {"AGENT_EVALS_PROXY": proxy, "NO_PROXY": direct, "no_proxy": direct}

    def refuse_misdirection(self, dotenv: Mapping[str, str]) -> None:
        """Our variables win over `.env`, so a gateway's key that stands there would go to the vendor."""
        for name in self._by_default:
            for variable in self[name].url_variables:
                if variable in dotenv and f"//{self[name].url.host}" not in dotenv[variable]:
                    raise TargetError(
                        f"A `.env` file sets `{variable}`, and the proxy takes no address from the repository. "
                        f"Set `{variable}` in the environment too, or give `target.upstreams.{name}.url`."
                    )


def _named_in(env: Mapping[str, str], variables: tuple[str, ...]) -> Iterator[str]:
    for variable in variables:
        try:
            if url := check_url(env.get(variable)):
                yield url
        except ValueError as error:
            raise UsageError(f"{variable}: {error}.") from None
