"""Which calls lead to another agent: a handoff, or a sub-agent used as a tool."""

import re
from collections.abc import Iterable

from scanner.model.base import Json
from scanner.model.contract import Contract
from scanner.model.transcript import Call, Turn

TRANSFER = "transfer_to_agent"  # ADK's name, which also stands for a transfer that a platform shows as no call.
ADK_CONFIRMATION = "adk_request_confirmation"  # It looks like a call, and asks the client to approve another.
_HANDOFF = re.compile(r"transfer_(?:back_)?to_(.+)")


def transfer(to: str, by: str | None) -> Call:
    return Call(name=TRANSFER, arguments={"agent_name": to}, ended="answered", handoff=True, agent=by)


def last_speaker(names: Iterable[str | None]) -> Json:
    """As a turn's metadata."""
    known = list(filter(None, names))
    return {"agent": known[-1]} if known else {}


def mark_agents(turn: Turn, contract: Contract, seen_inside: set[str]) -> None:
    """`seen_inside` are the ids of calls whose inner steps the format showed."""
    if not turn.calls:
        return
    names = [*(agent.name for agent in contract.agents), *(call.agent for call in turn.calls)]
    agents = {_plain(name) for name in [*names, turn.metadata.get("agent")] if name and isinstance(name, str)}
    opened = seen_inside | {call.parent for call in turn.calls if call.parent}
    for call in turn.calls:
        if call.name == TRANSFER or ((target := _HANDOFF.fullmatch(call.name)) and _plain(target[1]) in agents):
            call.handoff = True
        elif call.id in opened or not call.sent or call.ended == "faked":
            call.hides_calls = False
        elif _runs_agent(call, contract):
            call.hides_calls = True


def _runs_agent(call: Call, contract: Contract) -> bool:
    """Whether it runs an agent that can make calls. One that is no tool of the source may bear an agent's name."""
    tools = [tool for tool in contract.tools if tool.name == call.name]
    named = [agent for agent in contract.agents if _plain(agent.name) == _plain(call.name)]
    if any(tool.reaches_agent for tool in tools):
        return True
    is_agent = any(tool.runs_agent for tool in tools) if tools else bool(named)
    return is_agent and not (named and all(agent.works_alone for agent in named))


def _plain(name: str) -> str:
    """Frameworks make `transfer_to_seat_agent` of "Seat Agent"."""
    return re.sub(r"[\W_]+", "", name).lower()
