"""The calls that the proxy saw and those that the reply shows, as one list."""

from collections.abc import Callable

from scanner.model.transcript import Call

_SAME: tuple[Callable[[Call], object], ...] = (
    lambda call: call.id and (call.id, call.name),
    lambda call: (call.name, call.arguments),
    lambda call: call.name,
)


def join(seen: list[Call], shown: list[Call]) -> list[Call]:
    """The proxy's own objects are kept, since a result that comes in a later turn is entered on them."""
    unpaired, rest = [call for call in seen if call.ended != "held"], list(shown)
    for key in _SAME:
        for call in list(unpaired):
            if (
                at := next((at for at, other in enumerate(rest) if key(call) and key(other) == key(call)), None)
            ) is not None:
                _enter(call, rest.pop(at))
                unpaired = [each for each in unpaired if each is not call]
    parents = {call.parent for call in seen}
    for call in seen:
        call.hides_calls &= call.id not in parents
    return [*seen, *rest]


def _enter(call: Call, shown: Call) -> None:
    """The reply knows of approvals and error flags, and the proxy of what the model was told."""
    call.seen_in, call.agent = "both", shown.agent
    call.needed_approval, call.handoff = shown.needed_approval, call.handoff or shown.handoff
    call.hides_calls = shown.hides_calls and call.result is None
    if shown.ended not in ("unknown", "unanswered") and (call.ended == "unanswered" or shown.ended != "answered"):
        call.ended = shown.ended
    if call.result is None:
        call.result = shown.result
