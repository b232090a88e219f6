"""Find how an address is spoken to, by trying. Only greetings are sent, and the requests that the caller gives."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import get_args

from pydantic_core import from_json

from scanner.config.target import AddressedType, TargetConfig, format_of
from scanner.errors import TargetError
from scanner.model.base import Json
from scanner.model.contract import Contract
from scanner.model.transcript import Turn
from scanner.targets import faults, open_target
from scanner.targets.addresses import at_path, web_address
from scanner.targets.base import GREETING, Reply, Session
from scanner.targets.detect import bodies, fields
from scanner.targets.detect.delivery import is_delivered
from scanner.targets.http import Http
from scanner.targets.replies import DATA_STREAM

MOST_PATHS = 6
MOST_REFUSALS = 5
_DOCUMENTS = ("/openapi.json", "/api/openapi.json", "/v3/api-docs", "/swagger/v1/swagger.json", "/api-json")
# A path that the user did not name is tried only if it ends in one of these. Any other may do something real.
_CONVERSES = re.compile(r"(.*/)?(chat|chatkit|invoke|stream|ask|agent|assistant|converse|completions)([_-]stream)?/?")
_CHATKIT_INPUT = {
    "content": [{"type": "input_text", "text": "{{message}}"}],
    "attachments": [],
    "inference_options": {},
}
_CHATKIT = {
    "first": {"body": {"type": "threads.create", "params": {"input": _CHATKIT_INPUT}}},
    "reply_field": "[type=thread.item.done].item[type=assistant_message].content.*.text",
    "keep": {"thread": "[type=thread.created].thread.id"},
    "body": {"type": "threads.add_user_message", "params": {"thread_id": "{{thread}}", "input": _CHATKIT_INPUT}},
}


@dataclass
class Hints:
    """What the project's source suggests."""

    keys: Json = field(default_factory=dict)  # A `type`, with its own keys.
    paths: list[str] = field(default_factory=list)
    requests: Sequence[str] = ()  # Messages that should lead to a call, and are safe to send.
    tools: Container[str] = ()


async def find_format(config: TargetConfig, env: Mapping[str, str], hints: Hints | None = None) -> Json | None:
    """The keys of `target` with which the address answers. A `path` among them replaces the address's own."""
    hints = hints or Hints()
    config = config.model_copy(update={"sandboxed": False})  # Nothing is resent.
    # The address as it stands comes first: a development server compiles a page for each other one.
    if found := await _known_format(config, env, hints, [{}]) or await _data_stream(config, env):
        return found
    document = await _openapi(config, env)
    paths = _other_paths(config, document, hints)
    if found := await _known_format(config, env, hints, [{"path": ""}] if config.path else [], paths):
        return found
    answering = None
    for path in [None, *paths]:
        keys = await _any_api(config, env, {"type": "http"} | ({"path": path} if path else {}), document)
        if keys is None:
            continue
        calls = await find_calls(with_keys(config, keys), env, hints)
        if calls or not hints.requests:
            return _changed(config, keys | (calls or {}))
        answering = answering or keys  # Another path may show the calls too.
    return answering and _changed(config, answering)


async def find_calls(config: TargetConfig, env: Mapping[str, str], hints: Hints) -> Json | None:
    """The keys with which an http agent's calls are read."""
    for request in hints.requests:
        reply, _ = await _fetch(config, request, env)
        if reply and (keys := fields.call_keys(reply, hints.tools)):
            return keys
    return None


def with_keys(config: TargetConfig, keys: Json) -> TargetConfig:
    return config.model_copy(update={"routes": {"": keys}}).on_route("")


def _changed(config: TargetConfig, keys: Json) -> Json:
    present = dict(config) | dict(config.own_keys)
    return {key: value for key, value in keys.items() if present.get(key) != value}


async def _data_stream(config: TargetConfig, env: Mapping[str, str]) -> Json | None:
    reply, _ = await _fetch(with_keys(config, {"type": "http"}), GREETING, env)
    keys = reply and DATA_STREAM in reply.headers and fields.text_keys(reply, GREETING)
    return _changed(config, {"type": "http"} | keys) if keys else None


async def _known_format(
    config: TargetConfig, env: Mapping[str, str], hints: Hints, places: list[Json], paths: Sequence[str] = ()
) -> Json | None:
    # LangGraph's server also speaks MCP, so that comes last.
    kinds = sorted(get_args(AddressedType), key=lambda kind: (kind == "mcp", kind != hints.keys.get("type")))
    plain: Json = {"body": {}, "first": None, "keep": {}} if config.spells_out_request else {}
    tries = [(kind, place) for kind in kinds for place in places]
    tries += [(kind, {"path": path}) for path in paths for kind in ("openai", "vercel_ai", "ag_ui")]
    for kind, place in tries:
        own = hints.keys if kind == hints.keys.get("type") else {}
        keys = {key: value for key, value in own.items() if key not in config.model_fields_set} | {"type": kind}
        if kind != "http" and (changed := _changed(config, keys | plain | place)):
            with suppress(TargetError), faults.reading(kind):
                await format_of(kind).greet(with_keys(config, changed), env)
                return changed
    return None


async def _any_api(config: TargetConfig, env: Mapping[str, str], base: Json, document: Json) -> Json | None:
    """The first request whose message arrives, or else the first that is answered."""
    answered = None
    tried: list[Json] = []
    refusals: list[tuple[int, bytes]] = []
    for request in _requests(with_keys(config, base), document, refusals):
        if request in tried:
            continue
        tried.append(request)
        reply, refusal = await _fetch(with_keys(config, base | request), GREETING, env)
        refusals.append(refusal)
        if refusal[0] in (401, 403, 404, 405) and len(tried) == 1:
            return None
        if reply and (text := fields.text_keys(reply, GREETING)):
            keys = base | request | text | request
            if await _arrives(with_keys(config, keys), reply, env):
                return keys
            answered = answered or keys
    return answered


def _requests(config: TargetConfig, document: Json, refusals: list[tuple[int, bytes]]) -> Iterator[Json]:
    """The likeliest first. The caller adds to `refusals` what the server said of each."""
    url = web_address(config.url or config.base_url)
    path = config.path if url.path == "/" else url.path
    if "chatkit" in path and not config.spells_out_request:
        yield _CHATKIT
    yield {}
    extra = {} if config.spells_out_request else config.body
    for body in bodies.bodies_for(bodies.body_schema(document, path) or {}, document):
        yield {"body": body | extra}
    schema: Json = {}
    for _ in range(MOST_REFUSALS):
        try:
            if not bodies.learn(schema, from_json(refusals[-1][1])):
                break
        except ValueError:
            break
        yield {"body": bodies.best_body(schema) | extra}
    for word in bodies.MESSAGE_WORDS[:6]:
        yield {"body": {word: "{{message}}"} | extra}


async def _arrives(config: TargetConfig, greeted: Reply, env: Mapping[str, str]) -> bool:
    with suppress(TargetError):
        async with (
            open_target(config, Contract(), None, env) as target,
            Http.open(config, Contract(), None, env) as http,
        ):

            async def ask(text: str) -> Turn:
                return await target.reply(Session.opened_with(text))

            with faults.reading("http"):
                return await is_delivered(ask, http.read(greeted, Session()), config, env)
    return False


async def _fetch(config: TargetConfig, text: str, env: Mapping[str, str]) -> tuple[Reply | None, tuple[int, bytes]]:
    """The reply, or else the status and body of the refusal."""
    async with Http.open(config, Contract(), None, env) as http:
        with suppress(TargetError):
            return await http.fetch(Session.opened_with(text)), (0, b"")
        return None, http.transport.refusal


async def _openapi(config: TargetConfig, env: Mapping[str, str]) -> Json:
    session = Session.opened_with(GREETING)
    async with Http.open(with_keys(config, {"type": "http"}), Contract(), None, env) as http:
        for path in _DOCUMENTS:
            with suppress(TargetError):
                url = at_path(http.url, path)
                reply = await http.transport.send(url, None, session, method="GET", headers=http.headers)
                if isinstance(reply.body, dict) and "paths" in reply.body:
                    return reply.body
    return {}


def _other_paths(config: TargetConfig, document: Json, hints: Hints) -> list[str]:
    """Those that may be the agent's, if the address names none."""
    if web_address(config.url or config.base_url).path != "/":
        return []
    return list(dict.fromkeys(_conversing([*bodies.operations(document), *hints.paths], config.path)))[:MOST_PATHS]


def _conversing(paths: list[str], tried: str) -> Iterator[str]:
    for path in sorted(paths or ["/chat", "/api/chat"], key=lambda path: path.count("/")):
        if converses(path) and path != tried:
            yield path


def converses(path: str) -> bool:
    return bool(_CONVERSES.fullmatch(path)) and not re.search(r"[{<:\[]", path)
