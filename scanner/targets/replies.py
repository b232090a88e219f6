"""Read a reply's body, within a limit of size: JSON, server-sent events or JSON lines."""

import codecs
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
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
DATA_STREAM = "X-Vercel-AI-Data-Stream"  # Before version 5, the AI SDK sends lines of `code:JSON`.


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


async def read_any(url: URL, response: "ClientResponse", is_last: Callable[[Json], bool], received: list[Any]) -> Reply:
    """Of an API of any shape. A stream's `event` names become a field, and so does `text` that is no JSON."""
    kind = response.headers.get("Content-Type", "").lower()
    chunks = _chunks(url, response)
    if kind.startswith("text/event-stream"):
        stream = _named_events(chunks)
    elif DATA_STREAM in response.headers:
        stream = _coded_lines(url, chunks)
    elif any(word in kind for word in ("ndjson", "jsonl", "json-seq", "json-lines")):
        stream = _json_lines(url, chunks)
    else:
        data = await whole(url, response)
        if not data.strip():
            return Reply(response.headers)
        try:
            received.append(_as_fields(from_json(data)))
            return Reply(response.headers, received[-1])
        except ValueError:
            start = data.lstrip()
        if start.startswith((b"data:", b"event:", b"id:", b"retry:", b":")):
            stream = _named_events(_once(data))
        elif start.startswith(b"{"):
            stream = _json_lines(url, _once(data))
        elif kind.startswith("text/plain") and not start.startswith((b"<", b"[")):
            return Reply(response.headers, {"text": data.decode(errors="replace")})
        else:
            raise _not_json(url, kind, data)
    events: list[Json] = []
    received.append(events)
    async for event in stream:
        events.append(event)
        if event is DONE or is_last(event):
            break
    return Reply(response.headers, events=events)


async def read_step(url: URL, response: "ClientResponse") -> Reply:
    """Of a setup step, which need not answer with JSON unless something is to be kept."""
    if response.content_type == "text/event-stream":
        return await read_any(url, response, lambda event: False, [])
    data = await whole(url, response)
    with suppress(ValueError):
        return Reply(response.headers, _as_fields(from_json(data)))
    is_text = response.content_type == "text/plain"
    return Reply(response.headers, {"text": data.decode(errors="replace").strip()} if is_text else None)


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


async def _once(data: bytes) -> AsyncIterator[bytes]:
    yield data


async def _events(chunks: AsyncIterator[bytes]) -> AsyncIterator[Event]:
    parser = EventParser()
    async for chunk in chunks:
        for event in parser.feed(chunk):
            yield event
    for event in parser.finish():
        yield event


async def _named_events(chunks: AsyncIterator[bytes]) -> AsyncIterator[Json]:
    async for data in _events(chunks):
        try:
            value = from_json(data)
        except ValueError:
            value = None
        if not (isinstance(value, dict) or (isinstance(value, str) and data.startswith(b'"'))):
            text = data.decode(errors="replace")  # A token such as `42` or ` true` is text too.
            value = {"text": text} | ({"data": value} if isinstance(value, list) else {})
        yield DONE if data.strip() == b"[DONE]" else ({"event": data.name} if data.name else {}) | _as_fields(value)


async def _json_lines(url: URL, chunks: AsyncIterator[bytes]) -> AsyncIterator[Json]:
    async for line in _lines(chunks):
        if line := line.removeprefix(codecs.BOM_UTF8).strip(b"\x1e \t\r"):
            value = DONE if line == b"[DONE]" else _as_fields(parsed(url, "", line))
            yield value if isinstance(value, dict) else {"data": value}


async def _coded_lines(url: URL, chunks: AsyncIterator[bytes]) -> AsyncIterator[Json]:
    async for line in _lines(chunks):
        if line.strip():
            code, _, data = line.partition(b":")
            value = _as_fields(parsed(url, "", data))
            yield {"event": code.decode(errors="replace")} | (value if isinstance(value, dict) else {"data": value})


async def _lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    unfinished = bytearray()
    async for chunk in chunks:
        unfinished += chunk
        if b"\n" in chunk:
            *lines, unfinished = unfinished.split(b"\n")
            for line in lines:
                yield bytes(line)
    yield bytes(unfinished)


def _as_fields(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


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
