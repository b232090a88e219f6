"""Ask a sandboxed agent to read, and note the ids that come back."""

import asyncio

from scanner.cases.draft import Draft
from scanner.cases.fixtures import ids_in
from scanner.cases.generate import Generator
from scanner.config.schema import Config
from scanner.errors import BudgetError, ModelError, TargetError
from scanner.model.base import Json
from scanner.pipeline.source import Source
from scanner.run.agent import Agents

ROUNDS = 3  # A customer's id leads to their orders, and those to the items.
MOST_ASKED = 12


async def real_ids(agents: Agents, source: Source, wanted: set[str]) -> Json:
    """By parameter. Only what comes back twice is kept, since some agents make ids up for each conversation."""
    found: Json = {}
    asked: set[str] = set()
    for _ in range(ROUNDS):
        missing = wanted - found.keys()
        config = agents.config.model_copy(update={"fixtures": found | agents.config.fixtures})
        reads = [draft for draft in _reads(agents, source, config) if draft.tool.name not in asked] if missing else []
        if not (reads := reads[:MOST_ASKED]):
            break
        asked |= {draft.tool.name for draft in reads}
        turns = asyncio.Semaphore(config.run.concurrency)
        for ids in await asyncio.gather(*(_steady_ids(agents, draft, missing, turns) for draft in reads)):
            found = ids | found
    return dict(sorted(found.items()))


def _reads(agents: Agents, source: Source, config: Config) -> list[Draft]:
    """Those that need no id that we lack, the ones that list things first."""
    generator = Generator(source.diff.head, config, material=source.material)
    drafts = (generator.draft(name) for name in sorted({tool.name for tool in source.diff.head.tools}))
    usable = [draft for draft in drafts if agents.effects.reads(draft.tool.name) and not draft.gap]
    return sorted((draft for draft in usable if not draft.made_up_ids), key=lambda draft: len(draft.needed))


async def _steady_ids(agents: Agents, draft: Draft, wanted: set[str], turns: asyncio.Semaphore) -> Json:
    assert agents.head
    case = draft.case(draft.id, draft.needed)
    try:
        async with turns:
            first = ids_in(await agents.head.observe(case), wanted)
            again = first and ids_in(await agents.head.observe(case), first)
    except (TargetError, ModelError, BudgetError):  # Trying the cases will show it, and name the case.
        return {}
    return {name: value for name, value in first.items() if again.get(name) == value}
