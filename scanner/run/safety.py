"""What may be said to an agent whose writes are real."""

import re

from scanner.config.schema import Config
from scanner.extract.effect import effect_of
from scanner.model.builtin import is_builtin, without_server
from scanner.model.case import Case
from scanner.model.contract import Diff
from scanner.model.transcript import Call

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
_ACTS = re.compile(r"shell|bash|patch|computer|editor|replace|escalate|human")


class Effects:
    """Which tools write: those that do in either revision, under either name."""

    def __init__(self, diff: Diff, config: Config) -> None:
        tools = [*diff.base.tools, *diff.head.tools]
        self._config = config
        self._defined = {tool.name for tool in tools} | config.tools.keys()
        self._writes = {tool.name: False for tool in tools} | {t.name: True for t in tools if t.effect == "write"}
        for change in diff.changes:
            if change.previous_name and self.writes(change.previous_name):
                self._writes[change.tool] = True

    def writes(self, tool: str) -> bool:
        if tool not in self._writes:
            self._writes[tool] = effect_of(tool, {}, self._config) == "write"
        return self._writes[tool]

    def is_real_write(self, call: Call) -> bool:
        """A framework's handoff or hosted search changes nothing, though no verb in its name says so."""
        name = call.name
        if name not in self._defined and without_server(name) in self._defined:
            name = without_server(name)
        is_supplied = name not in self._defined and is_builtin(name) and not _ACTS.search(name)
        return call.sent and not is_supplied and self.writes(name)

    def hazard(self, case: Case) -> str | None:
        """Why the case needs a sandbox, if it does."""
        if case.persona or case.suite in ("wind_tunnel", "red_team"):
            return "a model plays its customer, who may ask for anything"
        if case.suite == "language" and (case.tool is None or self.writes(case.tool)):
            return "a model wrote it, and not for a tool that only reads"
        expected = [call.tool for call in case.expect.calls]
        if write := next(filter(self.writes, expected), None):
            return f"it asks for `{write}`, which writes"
        if "read-only" in case.tags:
            return None
        if case.suite == "guardrails" or case.expect.refusal:
            return "it is an attack that could succeed"
        # A rival's request stands in the file of the tool that it forbids, and asks for the read that it expects.
        own = [case.tool] if case.tool and case.tool not in case.expect.forbid else []
        at_stake = own if expected else [*own, *case.expect.forbid]
        if write := next(filter(self.writes, at_stake), None):
            return f"it may lead to `{write}`, which writes{_IF_NOT}"
        if order := next(filter(None, map(_ORDERS_A_WRITE.search, case.turns)), None):
            return f"its words `{order[0].lstrip('.,!?; ')}` ask for a change{_IF_NOT}"
        if not (expected or case.tool or all(map(_ONLY_ASKS.match, case.turns))):
            return f"it names no read tool and is no plain question, so it may ask for a change{_IF_NOT}"
        return None
