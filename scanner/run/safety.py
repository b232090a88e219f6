"""What may be said to an agent whose writes are real."""

import re
from collections.abc import Iterable

from scanner.effects import Effects
from scanner.model.case import Case
from scanner.model.transcript import Call

NEEDS_SANDBOX = "needs-sandbox"  # The tag of a case that expects only reads, and may lead to more.

# A case's expectations say what it asks for. This catches the order that its author did not think to expect.
_ORDERS_A_WRITE = re.compile(
    r"(?:^|[.,!?;]\s+|\b(?:please|kindly|you|and|then|now|also|just|(?:want|like|need|you) to)\s+)"
    r"(?:add|approve|book|buy|cancel|change|charge|close|create|delete|erase|issue|move|pay|place|refund|remove|renew"
    r"|reset|send|set|submit|switch|transfer|unsubscribe|update|upgrade|wire)"
    r"\s+(?:(?:it|them|my|our|the|this|that|these|those|an?|all|every|order|account)\b|\W?\d)"
    r"|\b(?:want|like|need|get|have|give me) (?:an? |my )(?:full )?(?:refund|money back|cancellation|replacement)\b"
    r"(?! (?:status|policy|history))",
    re.IGNORECASE,
)
_ONLY_ASKS = re.compile(
    r"\W*(?:(?:hi|hello|hey)\b\W*)?(?:$|(?:what|when|where|which|who|why|how|is|are|do you|does|did|has|tell me)\b)",
    re.IGNORECASE,
)
_IF_NOT = " (if not, tag it `read-only`)"


def why_sandbox_needed(case: Case, effects: Effects) -> str | None:
    if case.persona or case.suite in ("wind_tunnel", "red_team"):
        return "a model plays its customer, who may ask for anything"
    if case.suite == "language" and not (case.tool and effects.reads(case.tool)):
        return "a model wrote it, and not for a tool that only reads"
    expected = [call.tool for call in case.expect.calls]
    if risk := _risk(expected, effects):
        return f"it asks for {risk}"
    if NEEDS_SANDBOX in case.tags:
        return f"it is tagged `{NEEDS_SANDBOX}`"
    if "read-only" in case.tags:
        return None
    if case.suite == "guardrails" or case.expect.refusal:
        return "it is an attack that could succeed"
    # A rival's request stands in the file of the tool that it forbids, and asks for the read that it expects.
    own = [case.tool] if case.tool and not case.expect.forbids(case.tool) else []
    at_stake = own if expected else [*own, *filter(case.expect.forbids, [*sorted(case.named_tools), *effects.tools])]
    if risk := _risk(at_stake, effects, _IF_NOT):
        return f"it may lead to {risk}"
    if order := next(filter(None, map(_ORDERS_A_WRITE.search, case.turns)), None):
        return f"its words `{order[0].lstrip('.,!?; ')}` ask for a change{_IF_NOT}"
    if not (expected or case.tool or all(map(_ONLY_ASKS.match, case.turns))):
        return f"it names no read tool and is no plain question, so it may ask for a change{_IF_NOT}"
    return None


def _risk(tools: list[str], effects: Effects, if_write: str = "") -> str | None:
    if write := next(filter(effects.writes, tools), None):
        return f"`{write}`, which writes{if_write}"
    if unknown := next((tool for tool in tools if not effects.reads(tool)), None):
        return f"`{unknown}`, which may write (if not, set `tools: {{{unknown}: {{effect: read}}}}`)"
    return None


def unsettled_calls(case: Case, calls: Iterable[Call], effects: Effects) -> set[str]:
    """The tools that were called beyond what the case names, and that may or may not write."""
    extra = (call for call in calls if call.name not in case.named_tools)
    return {call.name for call in extra if call.sent and effects.is_unknown(call)}
