"""The listed suites' missing cases, written only if they can be sent."""

from scanner.cases import suites
from scanner.cases.suites.slots import open_slots
from scanner.errors import BudgetError, ModelError
from scanner.model.case import Case
from scanner.pipeline.job import Job
from scanner.run.deployment import Deployment


async def suite_cases(job: Job, head: Deployment | None, known: list[Case], only: set[str] | None) -> list[Case]:
    """Adds what it writes to `known`. What is held back is given too, by name alone."""
    if head is None or job.options.case or job.options.cases:
        return []
    slots = open_slots(known, head.contract, job.config, only)
    slots = [slot for slot in slots if not job.options.suite or slot.suite in job.options.suite]
    held_back, sendable = [], []
    for number, slot in enumerate(slots, 1):
        if head.hazard(stand_in := slot.unwritten(number)):
            held_back.append(stand_in)
        else:
            sendable.append(slot)
    if not sendable:
        return held_back
    try:
        if job.options.shard:
            raise ModelError("Each shard would write different suites. Store them first with `agent-evals update`.")
        written = await suites.write(sendable, known, head.contract, job.config, head.require_models())
    except (ModelError, BudgetError) as error:
        job.report.gate.obstacles.append(str(error))
        return held_back
    known += written
    return [*written, *held_back]
