"""Cases that a model writes and judges: synthetic customers, attackers and language variants."""

import asyncio
from collections.abc import Sequence

from scanner.cases import store
from scanner.cases.paths import CasePaths
from scanner.cases.suites.slots import Slot, open_slots
from scanner.config.schema import Config
from scanner.llm import Models
from scanner.llm.briefing import briefing
from scanner.model.case import Case
from scanner.model.contract import Contract

SLOTS_PER_CALL = 10


async def propose(
    cases: list[Case], contract: Contract, config: Config, models: Models, only: set[str] | None
) -> list[Case]:
    """What the listed suites lack, for the tools in `only` or for the whole agent."""
    return await write(open_slots(cases, contract, config, only), cases, contract, config, models)


async def write(
    slots: Sequence[Slot], cases: list[Case], contract: Contract, config: Config, models: Models
) -> list[Case]:
    from scanner.cases.suites import language, personas

    calls = []
    for suite in dict.fromkeys(slot.suite for slot in slots):
        own = [slot for slot in slots if slot.suite == suite]
        for at in range(0, len(own), SLOTS_PER_CALL):
            batch = own[at : at + SLOTS_PER_CALL]
            agent = briefing(contract, config.domain, {slot.tool for slot in batch if slot.tool})
            calls.append((language if suite == "language" else personas).write(batch, agent, config.suites, models))
    places = CasePaths.among(cases, config)
    written = {case.name: case for batch in await asyncio.gather(*calls) for case in batch}
    return [places.placed(store.stamped(case)) for case in written.values()]
