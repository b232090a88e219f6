"""Cases from real material: files → conversations → excerpts → a bounded pool of drafts → a few for each tool."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scanner.config.schema import Config
from scanner.importer.choice import Choice
from scanner.importer.conversation import MALFORMED, Skips
from scanner.importer.drafts import Draft, Drafter
from scanner.importer.excerpts import Tools, excerpts
from scanner.importer.formats import conversations
from scanner.importer.pool import Pool
from scanner.model.case import Case
from scanner.model.contract import Contract

MOST = {False: 3, True: 20}  # For each tool: from logs, and from tests that people wrote.


@dataclass
class Imported:
    drafts: list[Draft] = field(default_factory=list)
    skips: Skips = field(default_factory=Skips)
    read: int = 0  # Conversations and tests.
    usable: int = 0
    known: int = 0  # The drafts that the case files hold, or once held.
    unseen: list[str] = field(default_factory=list)  # The tools that no conversation could give a case.


def import_cases(
    paths: Sequence[Path],
    contract: Contract,
    config: Config,
    stored: list[Case],
    per_tool: int | None = None,
    keeps_personal: bool = False,
) -> Imported:
    most = dict.fromkeys(MOST, per_tool) if per_tool else MOST
    done, tools = Imported(), Tools(contract, config)
    pool = Pool(tools, Drafter(tools, config, keeps_personal), most, done.skips)
    with_results: set[str] = set()
    for conversation in conversations(paths, done.skips):
        done.read += 1
        try:
            found = excerpts(conversation, tools, done.skips)
            done.usable += bool(found) and pool.offer(found)
        except MALFORMED:
            done.skips.add("broken", conversation.place)
        if conversation.expect is None:
            with_results.update(call.name for call in conversation.calls if call.ended != "unknown")
        elif conversation.rubric and not config.provider:
            done.skips.add("rubric", conversation.place)
    entries, choice = pool.entries(with_results), Choice(stored, most)
    cases = [entry.draft.case for held in entries.values() for entry in held]
    done.known = sum(map(choice.has, cases))
    done.drafts = list(choice.drafts(entries))
    called = {name for case in cases for name in case.expected_tools}
    done.unseen = sorted({tool.name for tool in contract.tools} - called)
    return done
