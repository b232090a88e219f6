"""What the targets that speak HTTP share."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import TYPE_CHECKING, Any

from yarl import URL

from scanner.config.placeholders import fill, holds_message
from scanner.config.target import TargetConfig, shown_variable
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.log import hide
from scanner.model.base import Json
from scanner.model.contract import Contract
from scanner.model.transcript import Call
from scanner.targets import faults
from scanner.targets.addresses import at_path
from scanner.targets.addresses import under as under
from scanner.targets.addresses import web_address as web_address
from scanner.targets.base import Closes, Format, Reply, Session
from scanner.targets.kept import keep_values, not_kept
from scanner.targets.steps import Stepped

if TYPE_CHECKING:
    from scanner.targets.transport import Reader, Transport

_VENDOR_KEYS = {"api.openai.com": "OPENAI_API_KEY", "api.anthropic.com": "ANTHROPIC_API_KEY"}


class Wire(Format):
    """A format: `url` is its endpoint, and `headers` carry its key."""

    usual_path = ""  # Where the format is served when the address gives no path.
    usual_headers: dict[str, str] = {}

    def __init__(self, transport: "Transport", contract: Contract) -> None:
        self.transport, self.config, self.contract = transport, transport.config, contract
        self.keys = self.config.own_keys
        self.url = self._endpoint()
        self._is_spelled_out = self.config.spells_out_request
        key = self._key()
        self.headers = self.usual_headers | (self._key_headers(key) if key else {})

    @classmethod
    @asynccontextmanager
    async def open(
        cls, config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]
    ) -> AsyncIterator[Any]:
        from scanner.targets.transport import Transport

        async with aclosing(Transport(config, env)) as transport:
            yield cls(transport, contract)

    @property
    def _place(self) -> str:
        return faults.shown(self.url)

    def _endpoint(self) -> URL:
        config = self.config
        url = web_address(config.url or config.base_url)
        if config.path and (url.path == "/" or "{{" in config.path):
            return at_path(url, config.path)
        if url.path == "/":
            return under(url, self.usual_path)
        # An SDK's base address stops at the version; Anthropic's stops before it.
        version, _, rest = self.usual_path.partition("/")
        path = url.path.rstrip("/")
        if version != "v1" or path.endswith(rest) or (config.url and not path.endswith("/v1")):
            return url
        return under(url, self.usual_path if config.type == "anthropic" and not path.endswith("/v1") else rest)

    def _key(self) -> str:
        """A vendor's usual variable is read only for that vendor's own host."""
        name = self.config.api_key_env
        vendor = _VENDOR_KEYS.get(self.url.host or "", "") if self.url.scheme == "https" else ""
        key = self.transport.env.get(name or vendor, "").strip()
        hide(key)
        if name and not (key and key.isprintable()):
            raise TargetError(
                f"The target has no key: {shown_variable(name)} is unset, empty or more than one line. "
                "Set it in the environment. Pull requests from forks and Dependabot get no secrets."
            )
        return key

    def _key_headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"}

    async def _post(self, session: Session, body: Json, closes: Closes | None = None, url: URL | None = None) -> Reply:
        """What the customer said: the format's `body` with the configured fields, or those alone if they hold it."""
        if session.unkept:
            raise session.unkept
        await self.transport.set_up(self.url, session, self.headers)
        url, given = url or self.url, self.config.body
        first = self.config.first if len(session.turns) == 1 else None
        if first and first.path:
            url = at_path(web_address(self.config.url or self.config.base_url), first.path)
        if first and first.body is not None:
            given = first.body
        extra = merged(self.own_fields(session), fill(given, session.values) if given else {})
        if self._is_spelled_out or (first and holds_message([given, first.path])):
            if session.sent_turns == len(session.turns):
                raise TargetError("`target.body` is the whole request, so nothing can answer what the agent waits for.")
            session.sent_turns, body = len(session.turns), {}
        body = merged({key: value for key, value in body.items() if value is not None}, extra)
        method = getattr(self.keys, "method", "POST")
        reply = await self.transport.send(
            url,
            None if method == "GET" else body,
            session,
            method=method,
            headers=self.headers,
            closes=closes,
            read=self._reader(session),
        )
        if missing := keep_values(self.config.keep, reply, session, self.config):
            session.unkept = not_kept(missing[0], self.config.keep, reply)
        return reply

    def own_fields(self, session: Session) -> Json:
        """Sent even when the config spells the request out."""
        return {}

    def _reader(self, session: Session) -> "Reader | None":
        """For a format whose replies are not just JSON or events of JSON."""
        return None

    def _object(self, reply: Reply) -> Json:
        """The reply of a request that is not streamed."""
        if reply.events is not None:
            raise faults.FormatError(
                f"{self._place} answered with an event stream, not with JSON. {faults.CHECK_FORMAT}"
            )
        if reply.body is None:
            raise TargetError(f"{self._place} gave an empty reply. {faults.READ_LOGS}")
        if isinstance(reply.body, dict) and reply.body.get("error"):
            raise faults.agent_failed(reply.body["error"])
        body: Json = reply.body
        return body

    def _stream(self, reply: Reply) -> list[Json]:
        if reply.events is None:
            said = faults.quoted(self._object(reply))
            raise faults.FormatError(f"{self._place} sent no event stream: {said}. {faults.CHECK_FORMAT}")
        return reply.events


class SteppedWire(Wire, Stepped):
    """A format that may leave calls to its client. They get made-up results, so that the turn can finish."""

    def may_go_on(self, session: Session, calls: list[Call]) -> bool:
        """The server may have run the write itself: an unsandboxed one is then sent nothing more."""
        if self._is_spelled_out:
            return False
        return self.config.is_sandboxed or not any(session.effects.writes(call.name) for call in calls)

    def may_decide(self) -> bool:
        """An agent may take any answer for a yes, so only a sandbox gets one."""
        return self.config.is_sandboxed and not self._is_spelled_out


def merged(ours: Json, extra: Json) -> Json:
    """Objects merge key by key; otherwise `extra` wins."""
    both = ours | extra
    for key in ours.keys() & extra.keys():
        if isinstance(ours[key], dict) and isinstance(extra[key], dict):
            both[key] = merged(ours[key], extra[key])
    return both
