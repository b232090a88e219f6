"""Read a reply's body, within a limit of size: JSON or server-sent events."""

import codecs
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json
from yarl import URL

from scanner.errors import TargetError
from scanner.model.base import Json
from scanner.targets import faults
from scanner.targets.base import DONE, Closes, Reply
from scanner.targets.sse import Event, EventParser

if TYPE_CHECKING:
    from aiohttp import ClientResponse

MAX_REPLY_BYTES = 8 * 2**20


async def read_reply(url: URL, response: "ClientResponse", closes: Closes | None, received: list[Any]) -> Reply:
    """Of a known format."""
    kind = response.headers.get("Content-Type", "").lower()
    # The formats' own clients read a stream whatever its label, so servers get away with a wrong one.
    if kind.startswith("text/event-stream") or (closes and "json" not in kind and "html" not in kind):
        events: list[Json] = []
        received.append(events)
        await _collect(events, url, response, closes)
        return Reply(response.headers, events=events)
    data = await whole(url, response)
    if not data.strip():
        return Reply(response.headers)
    received.append(parsed(url, kind, data))
    return Reply(response.headers, received[-1])


async def _collect(events: list[Json], url: URL, response: "ClientResponse", closes: Closes | None) -> None:
    async for data in events_of(url, response):
        if not data:
            continue
        event = DONE if data.strip() == b"[DONE]" else parsed(url, "", data)
        if not isinstance(event, dict):
            continue
        if event.get("error") and "jsonrpc" not in event:  # JSON-RPC's errors are answers.
            raise faults.agent_failed(event["error"])
        events.append(event)
        if closes and closes(event):
            return
    if closes:
        raise unclosed(faults.shown(url))


def events_of(url: URL, response: "ClientResponse") -> AsyncIterator[Event]:
    return _events(_chunks(url, response))


async def whole(url: URL, response: "ClientResponse") -> bytes:
    return b"".join([chunk async for chunk in _chunks(url, response)]).removeprefix(codecs.BOM_UTF8)


def unclosed(source: str) -> TargetError:
    return faults.FormatError(
        f"The stream from {source} ended without its closing event, so the reply was cut short. "
        f"{faults.READ_LOGS} If they show nothing: {faults.CHECK_FORMAT}",
        transient=True,
    )


async def _chunks(url: URL, response: "ClientResponse") -> AsyncIterator[bytes]:
    size = 0
    while chunk := await response.content.readany():
        if (size := size + len(chunk)) > MAX_REPLY_BYTES:
            raise TargetError(
                f"The reply from {faults.shown(url)} is larger than the limit of {MAX_REPLY_BYTES // 2**20} MiB. "
                "Leave large tool results out of it."
            )
        yield chunk


async def _events(chunks: AsyncIterator[bytes]) -> AsyncIterator[Event]:
    parser = EventParser()
    async for chunk in chunks:
        for event in parser.feed(chunk):
            yield event
    for event in parser.finish():
        yield event


def parsed(url: URL, kind: str, data: bytes) -> Any:
    try:
        return from_json(data)
    except ValueError:
        raise _not_json(url, kind, data) from None


def _not_json(url: URL, kind: str, data: bytes) -> TargetError:
    if kind.startswith("text/html") or data.lstrip().startswith(b"<"):
        return faults.web_page(url)
    return faults.FormatError(
        f"The reply from {faults.shown(url)} is not JSON, or is cut short: {faults.quoted(data)}. {faults.CHECK_FORMAT}"
    )
