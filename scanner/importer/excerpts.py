"""The parts of a conversation that could each be a case. This runs on every conversation, so it is kept cheap."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from scanner.cases.schema import choices
from scanner.config.schema import Config
from scanner.effects import Effects
from scanner.importer.conversation import Conversation, Exchange, Skips, Why
from scanner.model.arguments import fault_of
from scanner.model.builtin import is_builtin, is_handoff, plain_name
from scanner.model.contract import Contract, Tool
from scanner.model.transcript import Call

MOST_TURNS, LONGEST = 30, 20_000  # And characters, in what the customer says.

_FRAMEWORKS_OWN = re.compile(r"transfer_to_agent|adk_\w+|final_(answer|result)|set_model_response")
_NUMBERED = re.compile(r"\b\w*\d\w*|\W+")


@dataclass
class Excerpt:
    conversation: Conversation
    tool: str | None
    exchanges: list[Exchange]  # From the first.
    expected: list[Call]
    key: str  # The same for customers who differ only in their numbers.
    is_unconfirmed: bool = False  # The log does not show how the call ended.
    burden: int = 0  # What else happened, that a preview would have to repeat or might do sooner.

    @property
    def is_test(self) -> bool:
        return self.conversation.expect is not None

    @property
    def rank(self) -> tuple[bool, int, str]:
        """The lowest is best. The key stands in for chance, so that the order of the files does not matter."""
        return self.is_unconfirmed, len(self.exchanges) + 3 * self.burden, self.key


class Tools:
    """The agent's tools. Where the source shows none, the logs are believed."""

    def __init__(self, contract: Contract, config: Config) -> None:
        self.contract, self.effects = contract, Effects.of(contract, config)
        self._defined: dict[str, list[Tool]] = {name: [] for name in config.tools}
        self._defined |= {name: [] for agent in contract.agents for name in agent.tools}
        for tool in contract.tools:
            self._defined.setdefault(tool.name, []).append(tool)
        self._choices = {
            (tool.name, name): choices(schema) for tool in contract.tools for name, schema in tool.properties.items()
        }

    def has(self, name: str) -> bool:
        return name in self._defined or not (self.contract.tools or _FRAMEWORKS_OWN.fullmatch(name))

    def named(self, called: str) -> str:
        return plain_name(called, self._defined.__contains__)

    def fitting(self, call: Call, is_partial: bool = False) -> Tool | None:
        """The definition that takes these arguments. A test need not name them all."""
        if call.malformed is not None:
            return None
        for tool in self._defined.get(call.name) or [Tool(name=call.name, partial=True)]:
            is_open = tool.parameters.get("additionalProperties") or call.arguments.keys() <= tool.properties.keys()
            schema = tool.parameters | {"required": []} if is_partial else tool.parameters
            if tool.partial or (is_open and not fault_of(call, schema)):
                return tool
        return None

    def features(self, excerpt: Excerpt) -> Iterator[str]:
        """The parameters and enum values that its tool is given."""
        for call in excerpt.expected:
            for name, value in call.arguments.items() if call.name == excerpt.tool else ():
                yield name
                allowed = self._choices.get((call.name, name), ())
                yield from (
                    f"{name}={one}" for one in (value if isinstance(value, list) else [value]) if one in allowed
                )


def excerpts(conversation: Conversation, tools: Tools, skips: Skips) -> list[Excerpt]:
    """With none, the reason is counted."""
    for call in conversation.calls:
        call.name = tools.named(call.name)
    faults: list[tuple[Why, str]] = []
    found: list[Excerpt] = []
    if not conversation.succeeded:
        faults.append(("unsuccessful", ""))
    elif not any(conversation.said):
        faults.append(("no_words", ""))
    else:
        read = _of_log if conversation.expect is None else _of_test
        found = list(read(conversation, tools, faults))
    if not found:
        why, name = faults[0] if faults else ("no_call", "")
        skips.add(why, conversation.place, name)
    return found


def _of_log(conversation: Conversation, tools: Tools, faults: list[tuple[Why, str]]) -> Iterator[Excerpt]:
    """For each tool, the conversation up to the turn in which it first worked."""
    all_writes = sum(tools.effects.writes(call.name) for call in conversation.calls)
    writes: list[Call] = []
    done: set[str] = set()
    failures = 0
    for count, exchange in enumerate(conversation.exchanges, 1):
        exchanges = conversation.exchanges[:count]
        if why := _why_unusable(exchanges):
            faults.append((why, ""))
            return
        worked = []
        for call in exchange.calls:
            if not tools.has(call.name):
                faults += [] if is_builtin(call.name) else [("unknown_tool", call.name)]
            elif call.ended not in ("answered", "unknown"):
                faults.append(("call_failed", call.name))
                failures += 1
            elif not tools.fitting(call):
                faults.append(("misfit", call.name))
                return
            else:
                worked.append(call)
        writes += [call for call in worked if tools.effects.writes(call.name)]
        firsts = [(call.came_back_empty, call) for call in worked if call.name not in done]
        for is_empty, call in sorted(firsts, key=lambda first: first[0]):
            if call.name not in done:
                done.add(call.name)
                is_write = tools.effects.writes(call.name)
                key = _digest([call.name, *(_NUMBERED.sub(" ", one.said.casefold()).split() for one in exchanges)])
                others = len(writes) - 1 if is_write else all_writes
                burden = others + failures + (is_empty and not is_write)
                expected = list(writes) if is_write else [*writes, call]
                yield Excerpt(conversation, call.name, exchanges, expected, key, call.ended == "unknown", burden)


def _of_test(test: Conversation, tools: Tools, faults: list[tuple[Why, str]]) -> Iterator[Excerpt]:
    """A person chose it, so it stays whole. It is filed under its last write, or else its last call."""
    own = [call for call in test.calls if tools.has(call.name) or not is_builtin(call.name)]
    faults += [("unknown_tool", call.name) for call in own if not tools.has(call.name)]
    faults += [("misfit", call.name) for call in own if not tools.fitting(call, is_partial=True)]
    if why := _why_unusable(test.exchanges):
        faults.append((why, ""))
    if not faults:
        main = [call for call in own if tools.effects.writes(call.name)] or own
        expected = own or [call for call in test.calls if is_handoff(call.name)]
        key = _digest([test.said, [(call.name, sorted(call.arguments)) for call in expected]])
        yield Excerpt(test, main[-1].name if main else None, test.exchanges, expected, key)


def _why_unusable(exchanges: list[Exchange]) -> Why | None:
    if any(exchange.has_attachment for exchange in exchanges):
        return "attachment"
    is_long = len(exchanges) > MOST_TURNS or sum(len(exchange.said) for exchange in exchanges) > LONGEST
    return "too_long" if is_long else None


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:8]
