"""Put a conversation together from its spans. Each model call shows the conversation as it stood at that moment."""

from collections.abc import Iterable, Iterator

from scanner.importer.conversation import MALFORMED, Conversation, Exchange, Skips
from scanner.importer.messages import add_messages
from scanner.importer.spans import Span
from scanner.model.transcript import Call

RECENT = 20  # The conversations of one trace that a model call may continue.
LONGEST_SESSION = 200  # Turns.


def read(session: Iterable[list[Span]], skips: Skips) -> Iterator[Conversation]:
    whole: Conversation | None = None
    for spans in session:
        try:
            found = _in_trace(spans)
        except MALFORMED:
            skips.add("broken", spans[0]["place"])
            continue
        if not found and any(span["kind"] != "other" for span in spans):
            skips.add("no_content", spans[0]["place"])
        for conversation in found:
            if not (whole and len(found) == 1 and _continue(whole, conversation, is_new_turn=True)):
                yield from [whole] if whole else []
                whole = conversation
    yield from [whole] if whole else []


def _in_trace(spans: list[Span]) -> list[Conversation]:
    by_id = _with_events(spans)
    own = [span for span in by_id.values() if (span["given"] or span["made"]) and not _is_inside_tool(span, by_id)]
    found: list[Conversation] = []
    ran: list[tuple[Span, Exchange]] = []
    current: Conversation | None = None
    telling = {span["id"] for span in [span for span in own if span["kind"] in ("model", "event")] or own}
    for span in by_id.values():
        if span["id"] in telling:
            messages = [*span["given"], *span["made"]]
            seen = add_messages(Conversation(span["place"]), messages)
            if seen.exchanges:
                current = next((known for known in found[: -RECENT - 1 : -1] if _continue(known, seen)), seen)
                found += [seen] if current is seen else []
            elif current:  # The provider keeps the history, and is sent only the results.
                add_messages(current, messages)
        elif span["tool"] and current:
            ran.append((span, current.exchanges[-1]))
    _add_runs(ran)
    for conversation in found:
        conversation.succeeded = not any(span["failed"] and not span["parent"] for span in by_id.values())
    # A guardrail or a title is a model call too, and no conversation.
    return [conversation for conversation in found if conversation.calls] or found[:1]


def _with_events(spans: list[Span]) -> dict[str, Span]:
    """By id, each with the messages of its events unless it has its own. A file of logs has events alone."""
    by_id = {span["id"]: span for span in spans if span["kind"] != "event"}
    told = {id for id, span in by_id.items() if span["given"] or span["made"]}
    for event in spans:
        if event["kind"] == "event" and event["id"] not in told:
            span = by_id.setdefault(event["id"], event)
            if span is not event:
                span["given"] += event["given"]
                span["made"] += event["made"]
    return by_id


def _is_inside_tool(span: Span, by_id: dict[str, Span]) -> bool:
    """There the `user` is the calling agent."""
    for _ in range(100):  # Parents may form a circle.
        if (parent := by_id.get(span["parent"] or "")) is None:
            break
        if parent["kind"] == "tool":
            return True
        span = parent
    return False


def _continue(known: Conversation, seen: Conversation, is_new_turn: bool = False) -> bool:
    """Adds what is new in `seen`, if it begins with the turns that `known` ends with.

    A new trace of a session is a new turn, whether or not its model was sent the earlier ones.
    """
    before, now = known.said, seen.said
    most = min(len(before), len(now) - is_new_turn)
    shared = next((count for count in range(most, 0, -1) if before[-count:] == now[:count]), 0)
    # One that opens as this did, or comes after so many turns, is of another customer who was given the same session.
    is_next = is_new_turn and len(now) == 1 and now[0] != before[0] and len(before) < LONGEST_SESSION
    if not (shared or is_next):
        return False
    for old, new in zip(known.exchanges[len(before) - shared :], seen.exchanges, strict=False):
        _merge(old, new)
    known.exchanges += seen.exchanges[shared:]
    known.background += [item for item in seen.background if item not in known.background[-RECENT:]]
    known.succeeded &= seen.succeeded
    return True


def _merge(old: Exchange, new: Exchange) -> None:
    """A history may leave out calls that an earlier one showed."""
    spare = list(old.calls)
    for call in new.calls:
        same = next((one for one in spare if (one.name, one.arguments) == (call.name, call.arguments)), None)
        if same is None:
            old.calls.append(call)
            continue
        spare = [one for one in spare if one is not same]
        if same.ended == "unknown":
            same.result, same.ended = call.result, call.ended
    old.reply = new.reply or old.reply


def _add_runs(ran: list[tuple[Span, Exchange]]) -> None:
    """A tool's own span knows whether it raised, and may be all that shows the call."""
    matched: set[int] = set()
    for span, exchange in ran:
        tool = span["tool"] or {}
        named = [call for call in exchange.calls if call.name == tool["name"]]
        spare = [call for call in named if id(call) not in matched]
        call = next((call for call in named if call.id == tool["id"]), spare[0] if spare else None)
        if call is None and not named and tool["name"] and tool["arguments"] is not None:
            call = Call.read(tool["name"], tool["arguments"], tool["id"])
            exchange.calls.append(call)
        if call:
            matched.add(id(call))
            if span["failed"] or call.ended == "unknown":
                call.answer(tool["result"] if call.result is None else call.result, span["failed"])
