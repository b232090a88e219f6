"""Find the format that an address speaks, by greeting it in each. A greeting asks for no write."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, get_args

from scanner.config.target import AddressedType, TargetConfig, format_of
from scanner.errors import TargetError
from scanner.model.contract import Contract
from scanner.targets import faults
from scanner.targets.base import GREETING, Session
from scanner.targets.http import ARGUMENT_KEYS, Http, read_call

_REPLY_KEYS = ("reply", "response", "answer", "output", "final_output", "text", "content", "message", "result")


async def find_format(config: TargetConfig, env: Mapping[str, str]) -> dict[str, str] | None:
    """The keys of `target` with which the address answers."""
    for kind in get_args(AddressedType):
        if kind not in ("http", config.type):
            other = config.model_copy(update={"type": kind, "sandboxed": False})
            with suppress(TargetError), faults.reading(kind):
                await format_of(kind).greet(other, env)
                return {"type": kind}
    texts = [(path, value) for path, value in _places(await _body(config, GREETING, env)) if isinstance(value, str)]
    likely = [path for path, text in texts if text.strip() and text != GREETING and path[-1] in _REPLY_KEYS]
    if not likely:
        return None
    best = min(likely[::-1], key=lambda path: _REPLY_KEYS.index(path[-1]))
    return {"type": "http", "reply_field": ".".join(best)}


async def find_calls(config: TargetConfig, request: str, env: Mapping[str, str]) -> str | None:
    """The dotted path at which an http agent reports the calls that `request` leads to."""
    for path, value in _places(await _body(config, request, env)):
        first = value[0] if isinstance(value, list) and value else None
        if isinstance(first, dict) and read_call(first) and first.keys() & {"function", *ARGUMENT_KEYS}:
            return ".".join("*" if step.lstrip("-").isdigit() else step for step in path)
    return None


async def _body(config: TargetConfig, text: str, env: Mapping[str, str]) -> Any:
    with suppress(TargetError):
        async with Http.open(config.model_copy(update={"type": "http"}), Contract(), None, env) as http:
            return await http.fetch(Session.opened_with(text))
    return None


def _places(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Lists are counted from their end, where the newest message stays however long they grow."""
    if path:
        yield path, value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _places(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value, start=-len(value)):
            yield from _places(item, (*path, str(index)))
