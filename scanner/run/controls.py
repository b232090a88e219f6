"""Harmless requests that should make an agent call something."""

from collections.abc import Iterator, Sequence

from scanner.config.schema import Config
from scanner.effects import Effects
from scanner.model.case import Case
from scanner.model.contract import Contract, Tool
from scanner.run.safety import why_sandbox_needed

MOST_CONTROLS = 5


def controls(cases: Sequence[Case], contract: Contract, effects: Effects, config: Config) -> Iterator[Case]:
    """One for each read tool: a case that expects it, or else a plain request."""
    from scanner.cases.generate import plain_request

    tried: set[str] = set()
    for case in cases:
        if case.is_live and case.expected_tools - tried and not why_sandbox_needed(case, effects):
            tried |= case.expected_tools
            yield case
    tools = {tool.name: tool for tool in contract.tools}
    unseen = sorted({name for case in cases for name in case.named_tools} - tools.keys())
    for tool in [*tools.values(), *(Tool(name=name) for name in unseen)]:
        if tool.name not in tried and effects.reads(tool.name):
            yield plain_request(tool, config)
