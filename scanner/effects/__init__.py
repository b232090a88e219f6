"""Whether a tool reads, writes, or cannot be told to do either. A wrong "read" can touch a real customer."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, Self

from scanner.config.schema import Config
from scanner.effects import signs
from scanner.model.builtin import is_builtin, plain_name
from scanner.model.contract import Contract, Diff, Tool
from scanner.model.transcript import Call

__all__ = ["Effects", "seems_to_read", "tally", "with_effect"]

Known = Literal["read", "unknown", "write"]  # From the least to the most care that it takes.

_ORDER: tuple[Known, ...] = ("read", "unknown", "write")
_ACTS = re.compile(r"shell|bash|patch|computer|editor|replace|escalate|human")


class Effects:
    """Each tool's effect: the gravest that it has in either revision, under either name. Every stage asks here."""

    def __init__(self, diff: Diff | None = None, config: Config | None = None) -> None:
        self._config = config
        self._known: dict[str, Known] = {}
        self._defined = set(filter(config.declared_effect, config.tools) if config else ())
        if diff:
            self.learn(diff)

    @classmethod
    def of(cls, contract: Contract, config: Config | None = None) -> Self:
        return cls(Diff(base=contract, head=contract), config)

    def learn(self, diff: Diff) -> None:
        """Also for tools that only the running agent shows."""
        tools = sorted([*diff.base.tools, *diff.head.tools], key=lambda tool: _ORDER.index(tool.known_effect))
        self._defined |= {tool.name for tool in tools}
        self._known |= {tool.name: tool.known_effect for tool in tools}
        for change in diff.changes:
            if change.previous_name:
                self._known[change.tool] = max(self._of(change.tool), self._of(change.previous_name), key=_ORDER.index)

    @property
    def tools(self) -> list[str]:
        return sorted(self._defined)

    def knows(self, tool: str) -> bool:
        """The source or the config names it."""
        return tool in self._defined

    def reads(self, tool: str) -> bool:
        """Only such a tool may be asked for where writes are real."""
        return self._of(tool) == "read"

    def writes(self, tool: str) -> bool:
        """Only a call of such a tool is held against the agent."""
        return self._of(tool) == "write"

    def is_real_write(self, call: Call) -> bool:
        return call.sent and self._of_call(call) == "write"

    def is_unknown(self, call: Call) -> bool:
        return self._of_call(call) == "unknown"

    def _of(self, tool: str) -> Known:
        if tool not in self._known:
            self._known[tool] = _effect(Tool(name=tool), self._config)
        return self._known[tool]

    def _of_call(self, call: Call) -> Known:
        """A framework's handoff or hosted search changes nothing, though no verb in its name says so."""
        name = plain_name(call.name, self.knows)
        if not self.knows(name) and is_builtin(name):
            return "write" if _ACTS.search(name) else "read"
        return self._of(name)


def with_effect(tool: Tool, config: Config | None) -> Tool:
    effect = _effect(tool, config)
    return tool.model_copy(
        update={"effect": "read" if effect == "read" else "write", "effect_unknown": effect == "unknown"}
    )


def seems_to_read(tool: Tool) -> bool:
    """Its name or its description reads, and the other does not settle it, as with `weather`."""
    said = (signs.of_name(tool), signs.of_description(tool))
    return tool.effect_unknown and "read" in said and signs.of_parameters(tool) == "silent"


def tally(tools: Sequence[Tool]) -> str:
    counts = Counter(tool.known_effect for tool in tools)
    unknown = f", {counts['unknown']} unknown" if counts["unknown"] else ""
    return f"{counts['read']} read, {counts['write']} write{unknown}"


def _effect(tool: Tool, config: Config | None) -> Known:
    if config and (declared := config.declared_effect(tool.name)):
        return declared
    notes = tool.annotations
    read_only = notes.get("readOnlyHint", notes.get("read_only_hint"))
    if notes.get("needs_approval") or notes.get("needsApproval"):
        return "write"
    if isinstance(read_only, bool):
        return "read" if read_only else "write"
    if notes.get("destructiveHint") is True or notes.get("destructive_hint") is True:
        return "write"
    if signs.keeps_own_notes(tool):
        return "unknown"
    said = {signs.of_name(tool), signs.of_description(tool), signs.of_parameters(tool)}
    return "write" if "write" in said else "read" if said - {"silent"} == {"read"} else "unknown"
