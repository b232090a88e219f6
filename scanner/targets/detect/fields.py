"""Where a reply has its text, its calls and their results, as the keys of an `http` target."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from scanner.model import dotted
from scanner.model.base import Json
from scanner.model.words import words_of
from scanner.targets.base import DONE, Reply
from scanner.targets.http.calls import CallFields
from scanner.targets.replies import DATA_STREAM

_REPLY_WORDS = (
    *("reply", "response", "answer", "output", "text", "content", "message", "result"),
    *("delta", "token", "chunk", "data"),
)
_KINDS = ("type", "role", "event", "kind")  # Fields that say what an event or item is.
_PLAIN = re.compile(r"[\w.:/-]{1,60}")
_NOT_SAID = re.compile(r"=[^\]]*(user|human|system|tool|function|think|reason|error|status|progress)|error", re.I)
_SAID = re.compile(r"=(ai|[^\]]*assistant[^\]]*)\]", re.I)
_RESULT = re.compile(r"=(tool|[^\]]*(tool|function)[^\]]*(result|output|end|response|return)[^\]]*)\]$", re.I)
_LAST = re.compile(r"(^|[._:-])(done|end|finish(ed)?|completed?|stop|close)$", re.I)
_USUAL = CallFields()
_DATA_STREAM_KEYS = {
    "reply_field": "[event=0].text",
    "tool_calls_field": "[event=9]",
    "tool_results_field": "[event=a]",
    "error_field": "[event=3].text",
    "stream_end": "[event=d]",
}


class Place(NamedTuple):
    path: str  # It leads to this value and to the others of its kind.
    key: str
    value: Any


def text_keys(reply: Reply, sent: str) -> Json | None:
    """`sent` is our own message, which many replies repeat."""
    if DATA_STREAM in reply.headers:
        return dict(_DATA_STREAM_KEYS)
    texts: dict[tuple[str, int], list[str]] = defaultdict(list)
    for path, key, value in _places(reply, newest=reply.events is None):
        words = words_of(key)[-1:]
        if isinstance(value, str) and words and words[0] in _REPLY_WORDS and not _NOT_SAID.search(path):
            texts[path, _REPLY_WORDS.index(words[0])].append(value)
    said = {place: text for place, pieces in texts.items() if (text := "".join(pieces).strip()) and text != sent}
    if not said:
        return None
    if reply.events is None:
        return {"reply_field": min(said, key=lambda place: place[1])[0]}
    # The whole text once: pieces may be cut short in a summary, and repeated in snapshots.
    whole = [place for place in said if sum(map(bool, texts[place])) == 1]
    agreed = [place for place in said if sum(text == said[place] for text in said.values()) > 1]
    best = max(said, key=lambda p: (bool(_SAID.search(p[0])), p in agreed, len(said[p]), p in whole, -p[1]))
    return {"reply_field": best[0]} | _end_keys(reply.events[-1], best[0])


def _end_keys(last: Json, text_path: str) -> Json:
    if last is DONE:
        return {"stream_end": DONE["type"]}
    key, kind = _kind(last)
    if _LAST.search(kind) and not dotted.values_at(last, text_path):
        return {"stream_end": f"[{key}={kind}]"}
    return {"stream_end": "done"} if last.get("done") is True else {}


def call_keys(reply: Reply, tools: Container[str]) -> Json | None:
    places = [place for place in _places(reply, newest=False) if isinstance(place.value, dict) and place.path]
    for position, (path, _, item) in enumerate(places):
        if (fields := _call_fields(item, tools)) is None:
            continue
        keys: Json = {"tool_calls_field": path.removesuffix(".*")}
        later = [place for place in places[position:] if not place.path.startswith(path)]
        if not _USUAL.all_in(item, "result") and (result := _result_of(item, later)):
            keys["tool_results_field"] = result.path.removesuffix(".*")
            if not _USUAL.all_in(result.value, "result"):
                fields |= _field("result", result.value, r"result|output", object)
        return keys | ({"call_fields": fields} if fields else {})
    return None


def _call_fields(item: Json, tools: Container[str]) -> Json | None:
    """None unless it is a call. One with a description is a tool's definition."""
    if "description" in item or dotted.values_at(item, "function.description"):
        return None
    name = _USUAL.first_in(item, "name")
    if isinstance(name, str) and _USUAL.all_in(item, "arguments"):
        return {}
    key = next((key for key, value in item.items() if isinstance(value, str) and value in tools), None)
    if key is None:
        return None
    arguments = {} if _USUAL.all_in(item, "arguments") else _field("arguments", item, r"arg|input|param", dict | str)
    return ({} if item[key] == name else {"name": key}) | arguments


def _field(part: str, item: Json, pattern: str, kind: Any) -> Json:
    inner = _walk(item, "", "", newest=False, filters=False)
    return next(({part: p.path} for p in inner if re.search(pattern, p.key, re.I) and isinstance(p.value, kind)), {})


def _result_of(call: Json, later: list[Place]) -> Place | None:
    id = _USUAL.first_in(call, "id")
    by_id = (place for place in later if id is not None and _USUAL.first_in(place.value, "id") == id)
    return next((place for place in later if _RESULT.search(place.path)), None) or next(by_id, None)


def _places(reply: Reply, newest: bool) -> Iterator[Place]:
    if reply.events is None:
        yield from _walk(reply.body, "", "", newest, filters=False)
    for event in reply.events or []:
        if event is not DONE:
            yield from _walk(event, "", "", newest, filters=True)


def _walk(value: Any, path: str, key: str, newest: bool, filters: bool) -> Iterator[Place]:
    """With `newest`, a list stands for its last item, where the newest message stays however long it grows."""
    if filters and isinstance(value, dict) and (kind := _kind(value))[0]:
        path += "[{}={}]".format(*kind)
    yield Place(path.lstrip("."), key, value)
    if isinstance(value, dict):
        for name, item in value.items():
            if not re.search(r"[.\[\]]", name):
                yield from _walk(item, f"{path}.{name}", name, newest, filters)
    elif isinstance(value, list) and newest:
        for back, item in enumerate(reversed(value), start=1):
            yield from _walk(item, f"{path}.-{back}", key, newest, filters)
    elif isinstance(value, list):
        for item in value:
            # A list of calls holds nothing else.
            if isinstance(item, dict) and _kind(item)[0] and "calls" not in words_of(key):
                yield from _walk(item, path, key, newest, filters=True)
            else:
                yield from _walk(item, f"{path}.*", key, newest, filters=False)


def _kind(item: Json) -> tuple[str, str]:
    named = ((key, item[key]) for key in _KINDS if isinstance(item.get(key), str) and _PLAIN.fullmatch(item[key]))
    return next(named, ("", ""))
